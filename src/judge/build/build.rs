//! A submission, made into a program or into the finding that stands for all its cases.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::compile::BuildError;
use super::driver;
use super::sources::{self, Sources};
use super::toolchain::Toolchain;
use super::workspace::Workspace;
use crate::judge::check::Finding;
use crate::judge::entry::work_files::WorkFiles;
use crate::judge::program::Program;
use crate::judge::program::command::{interpreter_of, with_full_paths};
use crate::judge::program::run_folder::RunFolders;
use crate::judge::program::sandbox::{Access, Sandbox};
use crate::judge::program::tool::Tool;
use crate::judge::roster::kinds::{candidates, looks_executable};
use crate::judge::roster::unpack::Work;
use crate::judge::roster::{Submission, SubmissionError, SubmissionKind};
use crate::problem::{CasePart, Problem};
use crate::runner::{Limits, RunError, Runner};
use crate::support::{Cancelled, ScratchFolder, escape};

/// With fewer submissions than this, a precompiled header would cost more time than it saves.
const LEAST_FOR_A_PRECOMPILED_HEADER: usize = 12;

/// What the flags add to a problem about how programs are built and run.
pub struct BuildSettings {
    /// Before any language's time factor.
    pub limits: Limits,
    /// `None` runs programs with the user's own rights.
    pub sandbox: Option<Arc<Sandbox>>,
    pub added_files: Vec<AddedFile>,
}

/// A file of the teacher's, which is added to each submission.
pub struct AddedFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl AddedFile {
    pub fn read(path: &Path) -> Result<AddedFile, SubmissionError> {
        if path.exists() && !path.is_file() {
            return Err(SubmissionError::unreadable(
                path,
                io::Error::other("--with and `with` take files, one by one"),
            ));
        }
        let bytes = fs::read(path).map_err(|error| SubmissionError::unreadable(path, error))?;
        Ok(AddedFile {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            bytes,
        })
    }
}

pub enum Built {
    Ready(Box<Program>),
    /// It does not compile, or the host could not build it.
    Failed(Arc<Finding>),
}

pub struct Builder<'a> {
    problem: &'a Problem,
    settings: &'a BuildSettings,
    /// One for each of the problem's languages.
    toolchains: Vec<Arc<Toolchain>>,
}

impl<'a> Builder<'a> {
    pub fn new(
        problem: &'a Problem,
        settings: &'a BuildSettings,
        submissions: usize,
    ) -> Builder<'a> {
        let precompiles = submissions >= LEAST_FOR_A_PRECOMPILED_HEADER;
        let toolchain = |language| Arc::new(Toolchain::new(language, settings, precompiles));
        Builder {
            problem,
            settings,
            toolchains: problem.languages.all().iter().map(toolchain).collect(),
        }
    }

    pub fn build(&self, submission: &Submission, runner: &mut Runner) -> Result<Built, Cancelled> {
        let built = match &submission.kind {
            SubmissionKind::Command(words) => self.prepare_command(words, runner),
            SubmissionKind::File(path) => self.build_file(path, runner),
            SubmissionKind::Work(work) => self.build_work(work, runner),
        };
        match built {
            Ok(program) => Ok(Built::Ready(program.into())),
            Err(BuildError::DoesNotCompile(finding) | BuildError::NoProgram(finding)) => {
                Ok(Built::Failed(finding.into()))
            }
            Err(BuildError::NotRun(RunError::Host(cause))) => {
                Ok(Built::Failed(Finding::not_run(cause).into()))
            }
            Err(BuildError::NotRun(RunError::Cancelled(cancelled))) => Err(cancelled),
        }
    }

    fn build_file(&self, path: &Path, runner: &mut Runner) -> Result<Program, BuildError> {
        // The teacher's files must be beside it, so it has to be copied.
        if !self.settings.added_files.is_empty() {
            return self.build_work(&Work::of(path), runner);
        }
        let name = &escape::path(path);
        if let Err(error) = File::open(path) {
            return Err(RunError::Host(format!("cannot read {name}: {error}")).into());
        }
        let path = &std::path::absolute(path)?;
        let mut workspace = Workspace::new()?;
        let ways =
            sources::of_lone_file(path, name, workspace.folder(), self.problem.languages.all())?;
        if ways.is_empty() {
            if Tool::on_path(path).is_none() && !looks_executable(path) {
                let remedy =
                    "a problem file can add a language (see `tilejudge problems --languages`)";
                return Err(RunError::Host(format!(
                    "{name} is no executable, and in no known language; {remedy}"
                ))
                .into());
            }
            let mut program = self.executable(path, path, runner)?;
            program.run_folders = Some(RunFolders::inside(ScratchFolder::new()?));
            program.watch_files_below(path)?;
            return Ok(program);
        }
        workspace.log_cleaner.rename(path, name);
        ways.iter().for_each(|sources| workspace.log_cleaner.rename(&sources.main, name));
        workspace.outside_source = Some(path.into());
        let (program, sources) = self.first_to_build(ways, &mut workspace, runner)?;
        Ok(workspace.finish(program, &sources.folder, &[])?)
    }

    /// Each way starts from a fresh copy of the work, since a build that failed may have left a link
    /// or a pipe in place of a source. If no way succeeds, the first compiler's error stands.
    fn build_work(&self, work: &Work, runner: &mut Runner) -> Result<Program, BuildError> {
        let is_source =
            |name: &str| !candidates(name.as_ref(), self.problem.languages.all()).is_empty();
        let mut failure =
            BuildError::NoProgram(Finding::not_run("there is nothing to build").into());
        for nth in 0.. {
            let mut workspace = Workspace::new()?;
            let root = &workspace.folder().to_owned();
            let mut files = WorkFiles::read(root, work.unpack(root, is_source)?, self.problem)?;
            files.add_teachers(&self.settings.added_files)?;
            let ways = files.ways_to_build(work.is_named_for_its_owner)?;
            let Some(way) = ways.into_iter().nth(nth) else { break };
            match self.first_to_build(vec![way], &mut workspace, runner) {
                Ok((program, sources)) => {
                    let data_files = files.data_files(&sources.folder);
                    return Ok(workspace.finish(program, &sources.folder, &data_files)?);
                }
                Err(error @ BuildError::NotRun(_)) => return Err(error),
                Err(error) if matches!(failure, BuildError::NoProgram(_)) => failure = error,
                Err(_) => {}
            }
        }
        Err(failure)
    }

    /// If no way succeeds, the first compiler's error stands.
    fn first_to_build(
        &self,
        ways: Vec<Sources>,
        workspace: &mut Workspace,
        runner: &mut Runner,
    ) -> Result<(Program, Sources), BuildError> {
        let root = workspace.folder().to_owned();
        for folder in [root.join(".driver/"), root.join("")] {
            workspace.log_cleaner.rename(&folder, "");
        }
        let mut failure =
            BuildError::NoProgram(Finding::not_run("there is nothing to build").into());
        for sources in ways {
            match self.build_one_way(&sources, workspace, runner) {
                Ok(program) => return Ok((program, sources)),
                Err(error @ BuildError::NotRun(_)) => return Err(error),
                Err(error) if matches!(failure, BuildError::NoProgram(_)) => failure = error,
                Err(_) => {}
            }
        }
        Err(failure)
    }

    fn build_one_way(
        &self,
        sources: &Sources,
        workspace: &Workspace,
        runner: &mut Runner,
    ) -> Result<Program, BuildError> {
        let Some(language) = sources.language else {
            return Ok(self.executable(&sources.main, workspace.folder(), runner)?);
        };
        let toolchain = &self.toolchains[language];
        let hint = driver::hint_if_missing(&sources.main, &toolchain.language);
        let sources = match &toolchain.language.driver {
            Some(text) => &driver::use_as_main_file(text, sources.clone())?,
            None => sources,
        };
        match workspace.compile(sources, toolchain, runner) {
            Ok(mut program) => {
                program.hint = hint;
                Ok(program)
            }
            Err(BuildError::DoesNotCompile(mut finding)) => {
                toolchain.rule_out_breakage(runner)?;
                finding.hint = hint.or(finding.hint);
                Err(BuildError::DoesNotCompile(finding))
            }
            // A command of the problem's that makes no program would fail everyone.
            Err(BuildError::NoProgram(finding)) => {
                toolchain.rule_out_breakage(runner)?;
                Err(BuildError::NoProgram(finding))
            }
            Err(other) => Err(other),
        }
    }

    fn prepare_command(
        &self,
        words: &[OsString],
        runner: &mut Runner,
    ) -> Result<Program, BuildError> {
        let mut program = Program::new(words.to_vec(), self.settings.limits);
        // Runs in one folder would read each other's output files.
        program.stays_in_our_folder =
            self.settings.sandbox.is_none() && self.problem.output_file().is_none();
        if !program.stays_in_our_folder {
            let tool = self.find_tool(&words[0], runner)?;
            let (command, script) = with_full_paths(words, tool.as_ref());
            program.command = command;
            if let Some(sandbox) = &self.settings.sandbox {
                let script = script.as_deref().filter(|script| !sandbox.hides(script));
                program.access = Some(sandbox.access_with(&tool).and_reading(script.as_slice()));
            }
        }
        if !program.stays_in_our_folder || self.problem.uses(CasePart::Input) {
            program.run_folders = Some(RunFolders::inside(ScratchFolder::new()?));
        }
        Ok(program)
    }

    /// In the sandbox, it may read `own_files`.
    fn executable(
        &self,
        path: &Path,
        own_files: &Path,
        runner: &mut Runner,
    ) -> Result<Program, RunError> {
        let mut program = Program::new(vec![path.into()], self.settings.limits);
        if let Some(sandbox) = &self.settings.sandbox {
            program.access =
                Some(self.access_for_script(path, sandbox, runner)?.and_reading(&[own_files]));
        }
        Ok(program)
    }

    /// Only a tool of the problem's languages is granted, or a script could choose what becomes readable.
    fn access_for_script(
        &self,
        path: &Path,
        sandbox: &Sandbox,
        runner: &mut Runner,
    ) -> Result<Access, RunError> {
        let is_known = |name: &str| {
            self.problem.languages.all().iter().any(|language| language.tools().contains(name))
        };
        let tool = match interpreter_of(path) {
            Some(name) if is_known(&name) => self.find_tool(name.as_ref(), runner)?,
            _ => None,
        };
        Ok(sandbox.access_with(&tool))
    }

    /// A wrapper on `PATH` would not work in the sandbox, so a language that can see past it is asked first.
    fn find_tool(&self, name: &OsStr, runner: &mut Runner) -> Result<Option<Tool>, RunError> {
        for toolchain in &self.toolchains {
            if let Some(tool) = toolchain.locate(&name.to_string_lossy(), runner)? {
                return Ok(Some(tool));
            }
        }
        Ok(Tool::on_path(name))
    }
}
