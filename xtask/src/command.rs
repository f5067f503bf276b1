//! Runs other programs.

use std::process::Command;

/// An error is a message for the user.
pub type Result<T = ()> = std::result::Result<T, String>;

/// Shows the command, then runs it on this terminal.
pub fn run(command: &mut Command) -> Result {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    let status = command.status().map_err(|error| format!("cannot run `{line}`: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("`{line}` failed ({status})")) }
}
