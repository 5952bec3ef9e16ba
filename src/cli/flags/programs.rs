//! The flags that name programs and their limits.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use super::{flag, seconds};
use crate::cli::terminal::note;
use crate::judge::submission::{Submission, SubmissionError, SubmissionKind, find_submissions};
use crate::runner::Limits;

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

    /// The flags that run `submission` under these limits, for a command line that is printed.
    pub fn as_given(&self, submission: Option<&Submission>) -> Vec<OsString> {
        let mut flags = Vec::new();
        for (name, value, default) in [
            ("time-limit", self.time_limit.as_secs_f64().to_string(), SECONDS),
            ("memory-limit", self.memory_limit.to_string(), MEMORY_MIB),
            ("output-limit", self.output_limit.to_string(), OUTPUT_MIB),
        ] {
            if value != default {
                flags.push(flag(name, value));
            }
        }
        match submission.map(|submission| &submission.kind) {
            Some(SubmissionKind::File(path)) => flags.push(flag("solution", path)),
            Some(SubmissionKind::Command(words)) => {
                flags.push("--".into());
                flags.extend_from_slice(words);
            }
            None => {}
        }
        flags
    }

    /// Empty if no program was named.
    pub fn submissions(&self) -> Result<Vec<Submission>, SubmissionError> {
        if !self.command.is_empty() {
            return Ok(vec![Submission::command(self.command.clone())]);
        }
        let mut submissions = Vec::new();
        for path in &self.solution {
            submissions.extend(find_submissions(path, note)?);
        }
        Ok(submissions)
    }
}
