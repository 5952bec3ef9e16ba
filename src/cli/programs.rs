//! The flags that name programs and their limits, and building what they name.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::value_parser;
use tempfile::TempDir;

use super::options::{flag, seconds};
use super::progress::{Progress, When, note};
use crate::batch::{InOrder, Pool};
use crate::format::safe;
use crate::judge::{Desk, Finding, Submission};
use crate::runner::{Limits, Program, RunError};

const SECONDS: &str = "2";
const MEMORY_MIB: &str = "256";
const OUTPUT_MIB: &str = "64";
const MAX_MIB: u64 = 1 << 24;

#[derive(clap::Args)]
#[command(next_help_heading = "Program (these are limits, not a security sandbox)")]
pub struct ProgramArgs {
    /// An executable, a source file (C, C++, Java, Python, Rust), or a folder of them; may be repeated
    #[arg(long, value_name = "PATH", conflicts_with = "command")]
    solution: Vec<PathBuf>,

    /// CPU time for one case; the clock stops a program at twice that plus 1 s
    #[arg(long, value_name = "SECONDS", default_value = SECONDS, value_parser = seconds)]
    time_limit: Duration,

    /// Resident memory
    #[arg(long, value_name = "MIB", default_value = MEMORY_MIB, value_parser = value_parser!(u64).range(1..=MAX_MIB))]
    memory_limit: u64,

    /// Output on stdout
    #[arg(long, value_name = "MIB", default_value = OUTPUT_MIB, value_parser = value_parser!(u64).range(1..=MAX_MIB))]
    output_limit: u64,

    /// The program and its arguments, which no shell sees
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl ProgramArgs {
    pub fn limits(&self) -> Limits {
        Limits {
            cpu: self.time_limit,
            memory_kib: self.memory_limit << 10,
            output_bytes: self.output_limit << 20,
        }
    }

    /// The flags that run `submission` under these limits, for a command that is printed.
    pub fn flags(&self, submission: Option<&Submission>) -> Vec<OsString> {
        let limits = [
            ("time-limit", self.time_limit.as_secs_f64(), SECONDS),
            ("memory-limit", self.memory_limit as f64, MEMORY_MIB),
            ("output-limit", self.output_limit as f64, OUTPUT_MIB),
        ];
        let changed = limits.into_iter().filter(|(_, value, usual)| value.to_string() != *usual);
        let mut flags: Vec<_> =
            changed.map(|(name, value, _)| flag(name, value.to_string())).collect();
        match submission.map(Submission::file) {
            Some(Some(path)) => flags.push(flag("solution", path)),
            Some(None) => flags.extend(["--".into()].into_iter().chain(self.command.clone())),
            None => {}
        }
        flags
    }

    /// Empty if no program was named.
    pub fn submissions(&self) -> Result<Vec<Submission>> {
        if !self.command.is_empty() {
            return Ok(vec![Submission::command(self.command.clone())]);
        }
        let mut all = Vec::new();
        for path in &self.solution {
            let (name, mut skipped) = (safe::path(path), Vec::new());
            let found = Submission::find(path, &mut skipped)
                .with_context(|| format!("cannot read {name}"))?;
            for path in skipped {
                let why = if path.is_dir() {
                    "a submission is one file, and subfolders are not searched"
                } else {
                    "it is no source file and no executable"
                };
                note(format_args!("{}: warning: not graded: {why}", safe::path(&path)));
            }
            if found.is_empty() {
                bail!("no submission in {name}");
            }
            all.extend(found);
        }
        Ok(all)
    }
}

/// Built submissions, whose files last as long as this does.
pub struct Programs {
    /// An error is the finding that the submission did not compile.
    pub built: Vec<Result<Program, Finding>>,
    _scratch: TempDir,
}

impl Programs {
    /// Fails if a compiler is missing, which is no submission's fault.
    pub fn build(
        pool: &Pool<Desk>,
        submissions: &[Submission],
        limits: Limits,
        bar: When,
    ) -> Result<Programs, RunError> {
        let scratch = tempfile::Builder::new().prefix("tilejudge-").tempdir()?;
        let folder = std::path::absolute(scratch.path())?;
        let progress = Progress::start(bar, Some(submissions.len() as u64), "builds");
        let mut built = Vec::new();
        let build = |desk: &mut Desk, (nth, submission): (usize, &Submission)| {
            submission.build(&mut desk.runner, &folder.join(nth.to_string()), limits)
        };
        pool.run(InOrder::new(submissions.iter().enumerate(), 1024), build, |program| {
            progress.advance(1, 1);
            program.map(|program| built.push(program))
        })?;
        Ok(Programs { built, _scratch: scratch })
    }
}
