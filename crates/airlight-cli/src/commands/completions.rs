//! `airlight completions`

use crate::{args::Cli, report::Report};
use clap::CommandFactory;
use clap_complete::Shell;

pub fn run(shell: Shell) -> Report {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "airlight", &mut script);
    let text = String::from_utf8_lossy(&script).into_owned();
    Report { json: text.as_str().into(), text }
}
