//! `tilejudge completions`.

use anyhow::Result;
use clap_complete::Shell;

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

/// `command` describes the whole command line.
pub fn run(args: Args, mut command: clap::Command) -> Result<Status> {
    // Given stdout itself, the generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "tilejudge", &mut script);
    Destination::Stdout.write_or_exit(&script);
    Ok(Status::RIGHT)
}
