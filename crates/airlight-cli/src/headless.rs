//! Keeps standard error clean on Linux machines with no desktop, such as render nodes.

use std::{env, os::unix::process::CommandExt, process::Command};

/// Mesa's device-selection layer looks for a Wayland session, and prints "error: XDG_RUNTIME_DIR is invalid" where
/// there is none. Only the environment turns it off, and the safe way to change that is to start again.
pub fn silence_mesa() {
    let leave_alone = ["XDG_RUNTIME_DIR", "NODEVICE_SELECT", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    if leave_alone.iter().all(|name| env::var_os(name).is_none())
        && let Ok(program) = env::current_exe()
    {
        // This returns only if it fails, and the command then runs as it is.
        let _ = Command::new(program).args(env::args_os().skip(1)).env("NODEVICE_SELECT", "1").exec();
    }
}
