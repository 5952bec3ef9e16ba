//! The command line: flags, progress, colour and exit codes. Only this module knows the terminal.

mod exit;
mod generate;
mod notices;
mod options;
mod output;
mod progress;
mod solve;
mod stats;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use exit::Status;

/// A fast batch solver and judge for the 8-puzzle and other sliding-tile puzzles
#[derive(Parser)]
#[command(name = "tilejudge", version, max_term_width = 100, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str = "\
Exit codes:
  0  done, and everything judged is right
  1  something judged is wrong
  2  the job itself is at fault: usage, I/O, an invalid board, wrong test data

Run `tilejudge COMMAND --help` for a command's flags and examples.";

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Gen(generate::Args),
}

/// Runs the command that the process's arguments name.
pub fn run_command_line() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Solve(args) => solve::run(args),
        Command::Gen(args) => generate::run(args),
    };
    outcome
        .unwrap_or_else(|error| {
            progress::note(format_args!("tilejudge: {error:#}"));
            Status::Fault
        })
        .into()
}
