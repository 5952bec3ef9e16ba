//! A submission that is ready to run.

use std::ffi::OsString;
use std::fs::Permissions;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use walkdir::WalkDir;

use super::log::LogCleaner;
use super::sandbox::{Access, refusal_hint};
use super::setting::{RunFolder, RunFolders, environment};
use super::toolchain::Toolchain;
use crate::judge::check::Finding;
use crate::runner::{FinishedRun, Limits, RunError, RunSpec, Runner, Stderr};
use crate::support::{ScratchFolder, StoredBytes};

/// How many of the last lines of stderr a finding shows.
const STDERR_LINES: usize = 12;

pub struct Program {
    pub limits: Limits,
    command: Vec<OsString>,
    /// Without these, runs are in our own folder.
    run_folders: Option<RunFolders>,
    sandbox: Option<Access>,
    /// `None` if we did not build the program.
    origin: Option<Origin>,
    /// The files that make up the program, as they were before its first run.
    files: Vec<(PathBuf, FileState)>,
}

/// The build that made a program.
pub(super) struct Origin {
    pub toolchain: Arc<Toolchain>,
    pub folder: ScratchFolder,
    pub log_cleaner: LogCleaner,
}

/// One run of a program. Its folder lasts as long as this does.
pub struct ProgramRun<'a> {
    pub finished: FinishedRun,
    spec: RunSpec,
    _folder: Option<RunFolder<'a>>,
}

impl Program {
    pub(super) fn in_our_folder(command: Vec<OsString>, limits: Limits) -> Program {
        Program {
            limits,
            command,
            run_folders: None,
            sandbox: None,
            origin: None,
            files: Vec::new(),
        }
    }

    pub(super) fn in_own_folders(
        command: Vec<OsString>,
        limits: Limits,
        sandbox: Option<Access>,
    ) -> io::Result<Program> {
        let run_folders = Some(RunFolders::inside(ScratchFolder::new()?));
        Ok(Program { run_folders, sandbox, ..Program::in_our_folder(command, limits) })
    }

    /// It runs from where it is, as it may need files beside it. `path` must be absolute.
    pub(super) fn executable(
        path: &Path,
        limits: Limits,
        sandbox: Option<Access>,
    ) -> io::Result<Program> {
        let program = Program::in_own_folders(vec![path.into()], limits, sandbox)?;
        Ok(Program { files: vec![(path.into(), FileState::of(path)?)], ..program })
    }

    /// `scratch` holds the folder of `origin`.
    pub(super) fn built(
        command: Vec<OsString>,
        origin: Origin,
        scratch: ScratchFolder,
        sandbox: Option<Access>,
    ) -> io::Result<Program> {
        let mut files = Vec::new();
        let is_built = |word: &&Path| word.starts_with(origin.folder.path());
        for named in command.iter().map(Path::new).filter(is_built) {
            for entry in WalkDir::new(named).follow_root_links(false).into_iter().flatten() {
                if entry.file_type().is_file() {
                    files.push((entry.path().into(), FileState::of(entry.path())?));
                }
            }
        }
        Ok(Program {
            limits: origin.toolchain.limits,
            command,
            run_folders: Some(RunFolders::inside(scratch)),
            sandbox,
            origin: Some(origin),
            files,
        })
    }

    pub fn run(
        &self,
        runner: &mut Runner,
        stdin: &StoredBytes,
    ) -> Result<ProgramRun<'_>, RunError> {
        let run = self.run_once(runner, stdin)?;
        // A program that kills itself will do so again. If something else did, it gets a fair run.
        if run.finished.ending.is_from_outside() {
            return self.run_once(runner, stdin);
        }
        Ok(run)
    }

    fn run_once(
        &self,
        runner: &mut Runner,
        stdin: &StoredBytes,
    ) -> Result<ProgramRun<'_>, RunError> {
        let result = self.run_in_empty_folder(runner, stdin);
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

    fn run_in_empty_folder(
        &self,
        runner: &mut Runner,
        stdin: &StoredBytes,
    ) -> Result<ProgramRun<'_>, RunError> {
        let mut spec = RunSpec {
            command: self.command.clone(),
            environment: Vec::new(),
            folder: None,
            stdin: stdin.clone(),
            stderr: Stderr::KeepTail,
            limits: self.limits,
            sandbox: self.sandbox.as_ref().map(|access| access.confinement.clone()),
        };
        let folder = self.run_folders.as_ref().map(RunFolders::take).transpose()?;
        if let Some(folder) = &folder {
            spec.folder = Some(folder.path().into());
            if self.origin.is_some() || self.sandbox.is_some() {
                spec.environment = environment(folder.path(), self.sandbox.as_ref());
            }
        }
        Ok(ProgramRun { finished: runner.run(&spec)?, spec, _folder: folder })
    }

    fn is_unchanged(&self) -> bool {
        self.files.iter().all(|(path, before)| FileState::of(path).is_ok_and(|now| now == *before))
    }

    /// Call this before a failed run is held against the program. It fails if the host may be to blame.
    pub fn rule_out_host(&self, runner: &mut Runner, run: &ProgramRun<'_>) -> Result<(), RunError> {
        runner.rule_out_shortage(&run.spec, &run.finished, &run.finished.stderr_tail)?;
        match &self.origin {
            Some(origin) if run.finished.ending.is_crash() => {
                origin.toolchain.rule_out_breakage(runner)
            }
            _ => Ok(()),
        }
    }

    /// Adds to the `finding` on a failed run the end of its stderr, and what that suggests.
    pub fn add_stderr(&self, run: &ProgramRun<'_>, finding: &mut Finding) {
        let stderr = &run.finished.stderr_tail;
        let lines = match &self.origin {
            Some(origin) => origin.log_cleaner.lines(stderr),
            None => LogCleaner::default().lines(stderr),
        };
        finding.log = lines[lines.len().saturating_sub(STDERR_LINES)..].join("\n");
        if self.sandbox.is_some()
            && let Some(hint) = refusal_hint(stderr)
        {
            finding.hint = Some(hint);
        }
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
