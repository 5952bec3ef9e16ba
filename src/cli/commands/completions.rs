//! `tilejudge completions`.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::cli::exit::Status;
use crate::cli::terminal::Destination;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(tilejudge completions bash)
  tilejudge completions fish > ~/.config/fish/completions/tilejudge.fish")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> Result<Status> {
    // Given stdout itself, the generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "tilejudge", &mut script);
    Destination::Stdout.write_or_exit(&script);
    Ok(Status::RIGHT)
}
