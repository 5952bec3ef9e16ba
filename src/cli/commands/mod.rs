//! A file for each command.

mod compare;
mod completions;
mod generate;
mod grade;
mod problems;
pub mod protocol;
mod solve;
mod stress;

use clap::{Parser, Subcommand};

use super::exit::Status;

/// A fast batch solver and judge for the 8-puzzle and other sliding-tile puzzles
#[derive(Parser)]
#[command(name = "tilejudge", version, max_term_width = 100, after_help = EXIT_CODES)]
pub struct Cli {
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

impl Cli {
    pub fn run(self) -> anyhow::Result<Status> {
        match self.command {
            Command::Solve(args) => solve::run(args),
            Command::Compare(args) => compare::run(args),
            Command::Grade(args) => grade::run(args),
            Command::Stress(args) => stress::run(args),
            Command::Gen(args) => generate::run(args),
            Command::Problems(args) => problems::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}
