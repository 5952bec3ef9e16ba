//! The command line: flags, progress, colour and exit codes. Only this module knows the terminal.

mod compare;
mod completions;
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
mod protocol;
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
    Completions(completions::Args),
}

/// Runs the command that the process's arguments name.
pub fn run_command_line() -> ExitCode {
    // Before anything else is touched, so that a supervisor stays small.
    if std::env::args_os().nth(1).is_some_and(|first| first == runner::SUPERVISOR_FLAG) {
        return runner::supervise().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let status = match Cli::try_parse() {
        Ok(cli) => run(cli.command).unwrap_or_else(|error| {
            progress::note(format_args!("tilejudge: {error:#}"));
            fault()
        }),
        Err(usage) => {
            _ = usage.print();
            if usage.use_stderr() { fault() } else { Status::Right }
        }
    };
    exit::stopped_by().unwrap_or(status).into()
}

fn run(command: Command) -> anyhow::Result<Status> {
    match command {
        Command::Solve(args) => solve::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Gen(args) => generate::run(args),
        Command::Problems(args) => problems::run(args),
        Command::Completions(args) => completions::run(args),
    }
}

/// The status for an error. It goes by the raw arguments, as the error may be that they do not parse.
fn fault() -> Status {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let names_testlib = |(nth, arg): (usize, &std::ffi::OsString)| {
        arg == "--protocol=testlib"
            || arg == "--protocol" && args.get(nth + 1).is_some_and(|next| next == "testlib")
    };
    let is_checker = args.first().is_some_and(|command| command == "compare")
        && args.iter().enumerate().any(names_testlib);
    if is_checker { protocol::TESTLIB_FAULT } else { Status::Fault }
}
