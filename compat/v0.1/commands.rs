//! Runs `commands.txt`, with the command that `AIRLIGHT` names.

use std::{env, fs, path::Path, process::Command};

#[test]
fn every_command_line_still_works() {
    let airlight = env::var_os("AIRLIGHT").expect("run this as `cargo xtask test-compat`");
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("v0.1/scenes")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    for (line, result) in include_str!("commands.txt").lines().skip(1).map(|line| line.split_once(" => ").unwrap()) {
        let output = Command::new(&airlight).current_dir(&folder).args(line.split(' ')).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        let is_printed = !line.contains(" -o ") && String::from_utf8_lossy(&output.stdout).contains(result);
        assert!(is_printed || folder.path().join(result).is_file(), "{line}");
    }
}
