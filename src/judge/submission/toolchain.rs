//! One language's tools on this machine, and whether they work.
//!
//! A missing header, a half-installed compiler, a `java` that is older than its `javac` or a mistyped
//! flag would fail every submission, each with a message of its own. So before the first failure in a
//! language becomes a verdict, its sample program is built and run. If that fails too, the host is at fault.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::compile::{BuildError, Source, compile};
use super::log::LogCleaner;
use super::sandbox::{Access, Sandbox};
use super::setting::environment;
use super::tool::Tool;
use crate::format::problem::Language;
use crate::runner::{Confinement, Ending, FinishedRun, Limits, RunError, RunSpec, Runner, Stderr};
use crate::support::{ScratchFolder, StoredBytes, cannot_write_temporary_files, escape};

const TOOL_LIMITS: Limits =
    Limits { cpu: Duration::from_secs(30), memory_kib: 2 << 20, output_bytes: 16 << 20 };
/// A low disk limit is meant for programs, and would leave no room for a compiler's own files.
const LEAST_TOOL_DISK_BYTES: u64 = 256 << 20;
const TOOL_LOG_BYTES: u64 = 16 << 10;

pub struct Toolchain {
    pub language: Language,
    /// Those of its programs, with the language's time factor.
    pub limits: Limits,
    sandbox: Option<Arc<Sandbox>>,
    /// Each of these is found out once, by whichever worker needs it first.
    tools: Mutex<Option<Arc<Tools>>>,
    sample_works: Mutex<Option<Result<(), RunError>>>,
}

/// The tools that a language's commands start with.
pub struct Tools {
    /// A name that is not here is left for the system to look up.
    pub by_name: BTreeMap<OsString, Tool>,
    /// What they need in the sandbox.
    pub sandbox: Option<Access>,
}

impl Toolchain {
    pub fn new(language: &Language, limits: Limits, sandbox: Option<Arc<Sandbox>>) -> Toolchain {
        Toolchain {
            language: language.clone(),
            limits: Limits { cpu: limits.cpu.mul_f64(language.time_factor), ..limits },
            sandbox,
            tools: Mutex::new(None),
            sample_works: Mutex::new(None),
        }
    }

    pub fn tools(&self, runner: &mut Runner) -> Result<Arc<Tools>, RunError> {
        let mut known = self.tools.lock();
        if let Some(tools) = &*known {
            return Ok(tools.clone());
        }
        let mut by_name = BTreeMap::new();
        for name in self.language.tools() {
            let tool = match self.locate(name, runner)? {
                None if self.sandbox.is_some() => Tool::on_path(name),
                located => located,
            };
            if let Some(tool) = tool {
                by_name.insert(name.into(), tool);
            }
        }
        let sandbox = self.sandbox.as_ref().map(|sandbox| sandbox.access_with(by_name.values()));
        Ok(known.insert(Arc::new(Tools { by_name, sandbox })).clone())
    }

    /// Where the tool `name` really is, if the language's `locate` command is about that tool. The command
    /// is the teacher's and sees no submission, so it runs outside the sandbox.
    pub fn locate(&self, name: &str, runner: &mut Runner) -> Result<Option<Tool>, RunError> {
        let command = match &self.language.locate {
            Some(command) if command.tool() == Some(name) => command.fill(|_| OsString::new()),
            _ => return Ok(None),
        };
        let scratch = ScratchFolder::new()?;
        let asked = run_tool(runner, command, scratch.path(), Stderr::KeepTail, None)?;
        match Tool::located(name, &String::from_utf8_lossy(&asked.log)) {
            Some(tool) if asked.run.ending == Ending::Exit(0) => Ok(Some(tool)),
            _ => Err(self.broken("say where it is", &[asked.run.stderr_tail, asked.log].concat())),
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
        let in_sandbox = match self.sandbox {
            Some(_) => ", or let the sandbox read the rest of it with --allow-read",
            None => "",
        };
        RunError::Host(format!(
            "the {name} toolchain cannot {task} ({}); repair it, or the table [language.{name}]{in_sandbox}",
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
    sandbox: Option<&Access>,
) -> Result<ToolRun, RunError> {
    let spec = RunSpec {
        command,
        environment: environment(folder, sandbox),
        folder: Some(folder.into()),
        stdin: StoredBytes::default(),
        stderr,
        limits: TOOL_LIMITS,
        sandbox: sandbox.map(|access| Confinement {
            disk_bytes: access.confinement.disk_bytes.max(LEAST_TOOL_DISK_BYTES),
            ..access.confinement.clone()
        }),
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
