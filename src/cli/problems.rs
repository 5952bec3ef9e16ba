//! `tilejudge problems`.

use anyhow::{Context, Result};

use super::exit::Status;
use super::output::Output;
use crate::format::safe::excerpt;
use crate::format::{PRESETS, Problem, preset};

/// List the presets, or print one as TOML
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tilejudge problems
  tilejudge problems poj1077 > mine.toml    # edit it, then pass --problem mine.toml")]
pub struct Args {
    /// The preset to print
    name: Option<String>,
}

pub fn run(args: Args) -> Result<Status> {
    let mut output = Output::open(None)?;
    if let Some(name) = args.name {
        let unknown =
            || format!("no preset is named {}; `tilejudge problems` lists them", excerpt(&name));
        output.put(preset(&name).with_context(unknown)?.as_bytes());
        return Ok(Status::Right);
    }
    for (name, text) in PRESETS {
        let problem = Problem::from_toml(name, text)?;
        output.put(
            format!("{name:<12} {}  {}\n", problem.size_or_default(), problem.title).as_bytes(),
        );
    }
    Ok(Status::Right)
}
