//! Programs to be judged: finding them, building them, and the verdict on how a run ended.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::{Finding, Verdict};
use crate::format::safe;
use crate::runner::{
    Build, Built, Ending, Limits, Program, Run, RunError, Runner, is_submission, signal_name,
};

const LOG_LINES: usize = 12;

pub struct Submission {
    pub name: String,
    source: Source,
}

enum Source {
    Command(Vec<OsString>),
    File(PathBuf),
}

impl Submission {
    pub fn command(words: Vec<OsString>) -> Submission {
        let name = safe::escaped(words.join(" ".as_ref()).as_encoded_bytes());
        Submission { name, source: Source::Command(words) }
    }

    pub fn file(&self) -> Option<&Path> {
        match &self.source {
            Source::Command(_) => None,
            Source::File(path) => Some(path),
        }
    }

    /// The submission that `path` is, or those in it if it is a folder. Its other entries go to `skipped`.
    pub fn find(path: &Path, skipped: &mut Vec<PathBuf>) -> io::Result<Vec<Submission>> {
        let file =
            |path: PathBuf| Submission { name: safe::path(&path), source: Source::File(path) };
        if !path.is_dir() {
            return fs::File::open(path).map(|_| vec![file(path.into())]);
        }
        let mut entries =
            fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        entries.retain(|entry| {
            entry.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
        });
        entries.sort_by(|a, b| alphanumeric_sort::compare_str(safe::path(a), safe::path(b)));
        let (programs, others): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| is_submission(entry));
        skipped.extend(others);
        Ok(programs.into_iter().map(file).collect())
    }

    /// The program, or the finding that it did not compile. `scratch` is a folder to create.
    pub fn build(
        &self,
        runner: &mut Runner,
        scratch: &Path,
        limits: Limits,
    ) -> Result<Result<Program, Finding>, RunError> {
        let source = match &self.source {
            Source::Command(words) => return Ok(Ok(Program::new(words))),
            Source::File(source) => source,
        };
        fs::create_dir(scratch)?;
        Ok(match (Build { source, scratch, limits }).run(runner)? {
            Built::Ready(program) => Ok(program),
            Built::Failed { reason, log } => {
                let log =
                    log_lines(&log).into_iter().take(2 * LOG_LINES).collect::<Vec<_>>().join("\n");
                Err(Finding { log, ..Finding::new(Verdict::CompileError, reason) })
            }
        })
    }
}

fn log_lines(log: &[u8]) -> Vec<String> {
    let lines = log.trim_ascii_end().split(|&byte| byte == b'\n');
    lines
        .map(|line| safe::cut(safe::escaped(line.trim_ascii_end()).replace("\\t", "    "), 200))
        .collect()
}

/// The finding on a run that did not end as it should; `None` leaves the verdict to its output.
pub(super) fn abnormal(run: &Run, limits: Limits) -> Option<Finding> {
    let (seconds, mib) = (limits.cpu.as_secs_f64(), limits.memory_kib / 1024);
    let heap_is_full =
        || memchr::memmem::find(&run.stderr_tail, b"java.lang.OutOfMemoryError").is_some();
    let (verdict, message) = match run.ending {
        Ending::Exit(0) => return None,
        Ending::Exit(_) if heap_is_full() => {
            (Verdict::MemoryLimit, format!("the Java heap outgrew the limit of {mib} MiB"))
        }
        Ending::Exit(code) => (Verdict::RuntimeError, format!("exit code {code}")),
        Ending::Signal(signal) => {
            (Verdict::RuntimeError, format!("killed by {}", signal_name(signal)))
        }
        Ending::CpuLimit => (Verdict::TimeLimit, format!("more than {seconds} s of CPU time")),
        Ending::WallLimit => (
            Verdict::TimeLimit,
            format!(
                "still running after {} s on the clock: asleep or blocked",
                limits.wall().as_secs_f64()
            ),
        ),
        Ending::MemoryLimit => (Verdict::MemoryLimit, format!("more than {mib} MiB of memory")),
        Ending::OutputLimit => {
            (Verdict::OutputLimit, format!("more than {} MiB of output", limits.output_bytes >> 20))
        }
    };
    let lines = log_lines(&run.stderr_tail);
    Some(Finding {
        log: lines[lines.len().saturating_sub(LOG_LINES)..].join("\n"),
        ..Finding::new(verdict, message)
    })
}
