//! A submission that is ready to run.

use std::ffi::OsString;
use std::fs::{File, Permissions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::Invocation;
use super::log::LogCleaner;
use super::run_folder::{RunFolder, RunFolders, environment};
use super::sandbox::{Access, refusal_hint};
use crate::judge::build::toolchain::Toolchain;
use crate::judge::check::Finding;
use crate::runner::{FinishedRun, Limits, RunError, RunSpec, Runner, Stderr};
use crate::support::{ScratchFolder, StoredBytes};

/// How many of the last lines of stderr a finding shows.
const STDERR_LINES: usize = 12;

pub struct Program {
    limits: Limits,
    pub command: Vec<OsString>,
    /// Whether it runs in tilejudge's own folder, as a command does. A run's folder then only holds its input.
    pub stays_in_our_folder: bool,
    /// The folder with its sources, and what was built from them.
    pub built_files: Option<ScratchFolder>,
    pub run_folders: Option<RunFolders>,
    /// What it may read, if it runs in the sandbox.
    pub access: Option<Access>,
    /// `None` if we did not build it.
    pub toolchain: Option<Arc<Toolchain>>,
    pub log_cleaner: LogCleaner,
    /// The likely cause of any failure, if its source gives one away.
    pub hint: Option<String>,
    /// The files that make up the program, as they were before its first run.
    files: Vec<(PathBuf, FileState)>,
}

/// One run of a program. Its folder lasts as long as this does.
pub struct ProgramRun<'a> {
    pub finished: FinishedRun,
    spec: RunSpec,
    folder: Option<RunFolder<'a>>,
}

impl ProgramRun<'_> {
    /// A plain file that the run left in its folder. A link is none, as it could lead to the expected file.
    pub fn open_file(&self, name: &str) -> Option<File> {
        let path = self.folder.as_ref()?.path().join(name);
        if path.symlink_metadata().ok()?.is_file() { File::open(path).ok() } else { None }
    }
}

impl Program {
    pub fn new(command: Vec<OsString>, limits: Limits) -> Program {
        Program {
            limits,
            command,
            stays_in_our_folder: false,
            built_files: None,
            run_folders: None,
            access: None,
            toolchain: None,
            log_cleaner: LogCleaner::default(),
            hint: None,
            files: Vec::new(),
        }
    }

    /// Notes the state of the files that the command names at or below `root`, to tell if a run changes them.
    pub fn watch_files_below(&mut self, root: &Path) -> io::Result<()> {
        for named in self.command.iter().map(Path::new).filter(|word| word.starts_with(root)) {
            for entry in WalkDir::new(named).into_iter().flatten() {
                if entry.path().is_file() {
                    self.files.push((entry.path().into(), FileState::of(entry.path())?));
                }
            }
        }
        Ok(())
    }

    /// Its limits, with `time` in place of the problem's if that is given, and its language's time factor.
    pub fn limits(&self, time: Option<Duration>) -> Limits {
        match (time, &self.toolchain) {
            (None, _) => self.limits,
            (Some(cpu), None) => Limits { cpu, ..self.limits },
            (Some(time), Some(toolchain)) => {
                Limits { cpu: time.mul_f64(toolchain.language.time_factor), ..self.limits }
            }
        }
    }

    pub fn run(
        &self,
        runner: &mut Runner,
        invocation: &Invocation<'_>,
    ) -> Result<ProgramRun<'_>, RunError> {
        let run = self.run_once(runner, invocation)?;
        // A program that kills itself will do so again. If something else did, it gets a fair run.
        if run.finished.ending.is_from_outside() {
            return self.run_once(runner, invocation);
        }
        Ok(run)
    }

    fn run_once(
        &self,
        runner: &mut Runner,
        invocation: &Invocation<'_>,
    ) -> Result<ProgramRun<'_>, RunError> {
        let result = self.start_and_wait(runner, invocation);
        // This follows every run, a right one too. A program that removes itself then has the same
        // result however many of its runs happened to be under way.
        if matches!(result, Err(RunError::Cancelled(_))) || self.is_unchanged() {
            return result;
        }
        Err(RunError::Host(
            "the program was removed or changed while it was being graded, perhaps by itself"
                .into(),
        ))
    }

    fn start_and_wait(
        &self,
        runner: &mut Runner,
        invocation: &Invocation<'_>,
    ) -> Result<ProgramRun<'_>, RunError> {
        let mut spec = RunSpec {
            command: self.command.clone(),
            environment: Vec::new(),
            folder: None,
            stdin: StoredBytes::default(),
            stderr: Stderr::KeepTail,
            limits: self.limits(invocation.time),
            sandbox: self.access.as_ref().map(|access| access.confinement.clone()),
        };
        let folder = self.run_folders.as_ref().map(RunFolders::take).transpose()?;
        invocation.apply(&mut spec, folder.as_ref().map(RunFolder::path))?;
        if let Some(folder) = &folder
            && !self.stays_in_our_folder
        {
            spec.folder = Some(folder.path().into());
            if self.toolchain.is_some() || self.access.is_some() {
                spec.environment = environment(folder.path(), self.access.as_ref());
            }
        }
        Ok(ProgramRun { finished: runner.run(&spec)?, spec, folder })
    }

    fn is_unchanged(&self) -> bool {
        self.files.iter().all(|(path, before)| FileState::of(path).is_ok_and(|now| now == *before))
    }

    /// Call this before a failed run is held against the program. It fails if the host may be to blame.
    pub fn rule_out_host(&self, runner: &mut Runner, run: &ProgramRun<'_>) -> Result<(), RunError> {
        runner.rule_out_shortage(&run.spec, &run.finished, &run.finished.stderr_tail)?;
        match &self.toolchain {
            Some(toolchain) if run.finished.ending.is_crash() => {
                toolchain.rule_out_breakage(runner)
            }
            _ => Ok(()),
        }
    }

    /// Adds to the `finding` on a failed run the end of its stderr, and a better hint if there is one.
    pub fn explain(&self, run: &ProgramRun<'_>, finding: &mut Finding) {
        let stderr = &run.finished.stderr_tail;
        let lines = self.log_cleaner.lines(stderr);
        finding.log = lines[lines.len().saturating_sub(STDERR_LINES)..].join("\n");
        let refusal = if self.access.is_some() { refusal_hint(stderr) } else { None };
        finding.hint = self.hint.clone().or(refusal).or(finding.hint.take());
    }
}

#[derive(PartialEq, Eq)]
struct FileState {
    len: u64,
    modified: SystemTime,
    permissions: Permissions,
}

impl FileState {
    fn of(path: &Path) -> io::Result<FileState> {
        let file = path.metadata()?;
        Ok(FileState {
            len: file.len(),
            modified: file.modified()?,
            permissions: file.permissions(),
        })
    }
}
