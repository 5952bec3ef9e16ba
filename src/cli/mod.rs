//! The command line: flags, progress, colour and exit codes. Only this module knows the terminal.

mod compare;
mod generate;
mod grade;
mod problems;
mod solve;
mod stress;

mod exit;
mod notices;
mod options;
mod output;
mod programs;
mod progress;
mod reports;
mod results;
mod screen;
mod stats;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::runner;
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
    Compare(compare::Args),
    Grade(grade::Args),
    Stress(stress::Args),
    Gen(generate::Args),
    Problems(problems::Args),
}

/// Runs the command that the process's arguments name.
pub fn run_command_line() -> ExitCode {
    // Before anything else is touched, so that a supervisor stays small.
    if std::env::args_os().nth(1).is_some_and(|first| first == runner::SUPERVISOR_FLAG) {
        return runner::supervise().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let outcome = match Cli::parse().command {
        Command::Solve(args) => solve::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Gen(args) => generate::run(args),
        Command::Problems(args) => problems::run(args),
    };
    let status = outcome.unwrap_or_else(|error| {
        progress::note(format_args!("tilejudge: {error:#}"));
        Status::Fault
    });
    exit::stopped_by().unwrap_or(status).into()
}
