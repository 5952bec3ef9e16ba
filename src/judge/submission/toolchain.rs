//! One language's tools on this machine, and whether they work.
//!
//! A missing header, a half-installed compiler, a `java` that is older than its `javac` or a mistyped
//! flag would fail every submission, each with a message of its own. So before the first failure in a
//! language becomes a verdict, its sample program is built and run. If that fails too, the host is at fault.

use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::compile::{BuildError, Source, compile};
use super::log::LogCleaner;
use super::program::own_environment;
use crate::format::problem::{Language, Placeholder};
use crate::runner::{Ending, FinishedRun, Limits, RunError, RunSpec, Runner, Stderr};
use crate::support::{ScratchFolder, StoredBytes, cannot_write_temporary_files, escape};

const TOOL_LIMITS: Limits =
    Limits { cpu: Duration::from_secs(30), memory_kib: 2 << 20, output_bytes: 16 << 20 };
const TOOL_LOG_BYTES: u64 = 16 << 10;

pub struct Toolchain {
    pub language: Language,
    /// Those of its programs, with the language's time factor.
    pub limits: Limits,
    /// Each of these is found out once, by whichever worker needs it first.
    interpreter: Mutex<Option<OsString>>,
    sample_works: Mutex<Option<Result<(), RunError>>>,
}

impl Toolchain {
    pub fn new(language: &Language, limits: Limits) -> Toolchain {
        Toolchain {
            language: language.clone(),
            limits: Limits { cpu: limits.cpu.mul_f64(language.time_factor), ..limits },
            interpreter: Mutex::new(None),
            sample_works: Mutex::new(None),
        }
    }

    /// What `{interpreter}` stands for; empty if the language's commands do not use it.
    pub fn interpreter(&self, runner: &mut Runner) -> Result<OsString, RunError> {
        let command = match &self.language.interpreter {
            Some(command) if self.language.uses(Placeholder::Interpreter) => command,
            _ => return Ok(OsString::new()),
        };
        let mut known = self.interpreter.lock();
        if let Some(path) = &*known {
            return Ok(path.clone());
        }
        let scratch = ScratchFolder::new()?;
        let tool =
            run_tool(runner, command.fill(|_| OsString::new()), scratch.path(), Stderr::KeepTail)?;
        match str::from_utf8(tool.log.trim_ascii()) {
            Ok(path) if tool.run.ending == Ending::Exit(0) && !path.is_empty() => {
                Ok(known.insert(path.into()).clone())
            }
            _ => Err(self.broken("find its interpreter", &tool.run.stderr_tail)),
        }
    }

    /// Call this before a failed build or a crash is held against a submission. It fails if the
    /// language's sample fails too.
    pub fn rule_out_breakage(self: &Arc<Self>, runner: &mut Runner) -> Result<(), RunError> {
        if self.language.sample.is_empty() {
            return Ok(());
        }
        self.sample_works.lock().get_or_insert_with(|| self.try_sample(runner)).clone()
    }

    fn try_sample(self: &Arc<Self>, runner: &mut Runner) -> Result<(), RunError> {
        let scratch = ScratchFolder::new()?;
        let name = &self.language.sample_name();
        let path = &scratch.path().join(name);
        fs::write(path, &self.language.sample)
            .map_err(|error| cannot_write_temporary_files(&error))?;
        let program = match compile(
            Source { path, name: &escape::escaped(name), file_name: name },
            self,
            runner,
        ) {
            Ok(program) => program,
            Err(BuildError::DoesNotCompile(finding)) => {
                return Err(self.broken("build its sample program", finding.log.as_bytes()));
            }
            Err(BuildError::NotRun(error)) => return Err(error),
        };
        let mut run = program.run(runner, &StoredBytes::default())?.finished;
        // Limits that are too tight even for the sample are the problem's choice, not a fault.
        if !run.ending.is_crash() {
            return Ok(());
        }
        let mut log = run.stderr_tail;
        run.output.by_ref().take(TOOL_LOG_BYTES).read_to_end(&mut log)?;
        Err(self.broken("run its sample program", &log))
    }

    fn broken(&self, task: &str, log: &[u8]) -> RunError {
        let name = escape::escaped(&self.language.name);
        let mut lines = LogCleaner::default().lines(log);
        lines.truncate(3);
        RunError::Host(format!(
            "the {name} toolchain cannot {task} ({}); repair it, or the table [language.{name}]",
            lines.join(" | ")
        ))
    }
}

/// A finished run of a compiler or another tool.
pub struct ToolRun {
    pub spec: RunSpec,
    pub run: FinishedRun,
    /// The start of its output.
    pub log: Vec<u8>,
}

pub fn run_tool(
    runner: &mut Runner,
    command: Vec<OsString>,
    folder: &Path,
    stderr: Stderr,
) -> Result<ToolRun, RunError> {
    let spec = RunSpec {
        command,
        environment: own_environment(folder),
        folder: Some(folder.into()),
        stdin: StoredBytes::default(),
        stderr,
        limits: TOOL_LIMITS,
    };
    let mut run = runner.run(&spec)?;
    if run.ending.is_from_outside() {
        let tool = escape::escaped(spec.command[0].as_encoded_bytes());
        return Err(RunError::Host(format!(
            "`{tool}` was killed by something other than tilejudge"
        )));
    }
    let mut log = Vec::new();
    run.output.by_ref().take(TOOL_LOG_BYTES).read_to_end(&mut log)?;
    Ok(ToolRun { spec, run, log })
}
