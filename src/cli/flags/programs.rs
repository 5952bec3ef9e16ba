//! The flags that name programs and their limits.

use std::ffi::OsString;
use std::path::PathBuf;

use super::flag;
use crate::cli::terminal::note;
use crate::format::problem::{Mebibytes, Problem, Seconds};
use crate::judge::submission::{Submission, SubmissionError, SubmissionKind, find_submissions};
use crate::runner::Limits;

#[derive(clap::Args)]
#[command(next_help_heading = "Program")]
pub struct ProgramArgs {
    /// An executable, a source file (see `tilejudge problems --languages`), or a folder of them; may be repeated
    #[arg(long, value_name = "PATH", conflicts_with = "command")]
    solution: Vec<PathBuf>,

    /// CPU time for one case; a sleeping program is stopped at twice that plus 1 s [default: the problem's, else 2]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<Seconds>,

    /// Resident memory [default: the problem's, else 256]
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<Mebibytes>,

    /// Output on stdout [default: the problem's, else 64]
    #[arg(long, value_name = "MIB")]
    output_limit: Option<Mebibytes>,

    /// The program and its arguments, which no shell sees
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl ProgramArgs {
    pub fn limits(&self, problem: &Problem) -> Limits {
        Limits {
            cpu: self.time_limit.unwrap_or(problem.limits.time).0,
            memory_kib: self.memory_limit.unwrap_or(problem.limits.memory).0 << 10,
            output_bytes: self.output_limit.unwrap_or(problem.limits.output).0 << 20,
        }
    }

    /// The flags that run `submission` under these limits, for a command line that is printed.
    pub fn as_given(&self, submission: Option<&Submission>) -> Vec<OsString> {
        let limits = [
            self.time_limit.map(|time| flag("time-limit", time.0.as_secs_f64().to_string())),
            self.memory_limit.map(|mib| flag("memory-limit", mib.0.to_string())),
            self.output_limit.map(|mib| flag("output-limit", mib.0.to_string())),
        ];
        let mut flags: Vec<OsString> = limits.into_iter().flatten().collect();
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
    pub fn submissions(&self, problem: &Problem) -> Result<Vec<Submission>, SubmissionError> {
        if !self.command.is_empty() {
            return Ok(vec![Submission::command(self.command.clone())]);
        }
        let mut submissions = Vec::new();
        for path in &self.solution {
            submissions.extend(find_submissions(path, problem.languages.all(), note)?);
        }
        Ok(submissions)
    }
}
