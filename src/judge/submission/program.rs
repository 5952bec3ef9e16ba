//! A submission that is ready to run.

use std::ffi::OsString;
use std::fs::Permissions;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use walkdir::WalkDir;

use super::log::LogCleaner;
use super::toolchain::Toolchain;
use crate::runner::{FinishedRun, Limits, RunError, RunSpec, Runner, Stderr};
use crate::support::{ScratchFolder, StoredBytes};

/// How many of the last lines of stderr a finding shows.
const STDERR_LINES: usize = 12;

pub struct Program {
    pub limits: Limits,
    command: Vec<OsString>,
    /// It holds what was built, and a new folder for each run. Without it, runs are in our own folder.
    scratch: Option<ScratchFolder>,
    /// `None` if we did not build the program.
    toolchain: Option<Arc<Toolchain>>,
    /// The files that make up the program, as they were before its first run.
    files: Vec<(PathBuf, FileState)>,
    log_cleaner: LogCleaner,
}

/// One run of a program. Its folder lasts as long as this does.
pub struct ProgramRun {
    pub finished: FinishedRun,
    spec: RunSpec,
    _folder: Option<ScratchFolder>,
}

/// The variables for a compiler, or for a program that we built, which runs in `folder`. The locale
/// is fixed so that the grader's own cannot change how text is encoded, or how numbers are written.
pub(super) fn own_environment(folder: &Path) -> Vec<(OsString, OsString)> {
    vec![
        ("TMPDIR".into(), folder.into()),
        ("LC_ALL".into(), "C.UTF-8".into()),
        ("LANGUAGE".into(), "".into()),
    ]
}

impl Program {
    pub(super) fn command(command: Vec<OsString>, limits: Limits) -> Program {
        Program {
            limits,
            command,
            scratch: None,
            toolchain: None,
            files: Vec::new(),
            log_cleaner: LogCleaner::default(),
        }
    }

    /// It runs from where it is, as it may need files beside it. `path` must be absolute.
    pub(super) fn executable(path: &Path, limits: Limits) -> io::Result<Program> {
        Ok(Program {
            scratch: Some(ScratchFolder::new()?),
            files: vec![(path.into(), FileState::of(path)?)],
            ..Program::command(vec![path.into()], limits)
        })
    }

    pub(super) fn built(
        command: Vec<OsString>,
        scratch: ScratchFolder,
        toolchain: Arc<Toolchain>,
        log_cleaner: LogCleaner,
    ) -> io::Result<Program> {
        let mut files = Vec::new();
        for named in command.iter().map(Path::new).filter(|word| word.starts_with(scratch.path())) {
            for entry in WalkDir::new(named)
                .into_iter()
                .flatten()
                .filter(|entry| entry.file_type().is_file())
            {
                files.push((entry.path().into(), FileState::of(entry.path())?));
            }
        }
        Ok(Program {
            limits: toolchain.limits,
            command,
            scratch: Some(scratch),
            toolchain: Some(toolchain),
            files,
            log_cleaner,
        })
    }

    pub fn run(&self, runner: &mut Runner, stdin: &StoredBytes) -> Result<ProgramRun, RunError> {
        let run = self.run_once(runner, stdin)?;
        // A program that kills itself will do so again. If something else did, it gets a fair run.
        if run.finished.ending.is_from_outside() {
            return self.run_once(runner, stdin);
        }
        Ok(run)
    }

    fn run_once(&self, runner: &mut Runner, stdin: &StoredBytes) -> Result<ProgramRun, RunError> {
        let result = self.run_in_new_folder(runner, stdin);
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

    fn run_in_new_folder(
        &self,
        runner: &mut Runner,
        stdin: &StoredBytes,
    ) -> Result<ProgramRun, RunError> {
        let mut spec = RunSpec {
            command: self.command.clone(),
            environment: Vec::new(),
            folder: None,
            stdin: stdin.clone(),
            stderr: Stderr::KeepTail,
            limits: self.limits,
        };
        // Each run has an empty folder, so that runs cannot trip over each other's files.
        let folder = self.scratch.as_ref().map(ScratchFolder::subfolder).transpose()?;
        if let Some(folder) = &folder {
            spec.folder = Some(folder.path().into());
            if self.toolchain.is_some() {
                spec.environment = own_environment(folder.path());
            }
        }
        Ok(ProgramRun { finished: runner.run(&spec)?, spec, _folder: folder })
    }

    fn is_unchanged(&self) -> bool {
        self.files.iter().all(|(path, before)| FileState::of(path).is_ok_and(|now| now == *before))
    }

    /// Call this before a failed run is held against the program. It fails if the host may be to blame.
    pub fn rule_out_host(&self, runner: &mut Runner, run: &ProgramRun) -> Result<(), RunError> {
        runner.rule_out_shortage(&run.spec, &run.finished, &run.finished.stderr_tail)?;
        match &self.toolchain {
            Some(toolchain) if run.finished.ending.is_crash() => {
                toolchain.rule_out_breakage(runner)
            }
            _ => Ok(()),
        }
    }

    /// The end of what `run` wrote on stderr, safe to print.
    pub fn stderr_log(&self, run: &ProgramRun) -> String {
        let lines = self.log_cleaner.lines(&run.finished.stderr_tail);
        lines[lines.len().saturating_sub(STDERR_LINES)..].join("\n")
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
