//! The command line: flags in, events out to the terminal. Only this module knows the terminal.
//!
//! A command's file parses its flags, calls one function below `cli`, and prints. Scheduling,
//! scoring and what to do about an error are decided there, not here.

mod commands;
mod exit;
mod flags;
mod signals;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use crate::runner;
use commands::{Cli, protocol};
use exit::Status;

/// Runs the command that the process's arguments name.
pub fn run_command_line() -> ExitCode {
    if let Some(succeeded) = runner::supervise_if_asked() {
        return if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let result = match Cli::try_parse() {
        Ok(cli) => cli.run(),
        Err(usage) => {
            let status =
                if usage.use_stderr() { protocol::announce_fault() } else { Status::RIGHT };
            _ = usage.print();
            Ok(status)
        }
    };
    let status = result.unwrap_or_else(|error| {
        let status = protocol::announce_fault();
        terminal::note(format_args!("tilejudge: {error:#}"));
        status
    });
    signals::received().unwrap_or(status).into()
}
