//! A submission, made into a program or into the finding that stands for all its cases.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use super::command::{confine_command, interpreter_of};
use super::compile::{BuildError, Source, compile};
use super::kinds::candidates;
use super::sandbox::Sandbox;
use super::tool::Tool;
use super::toolchain::Toolchain;
use super::{Program, Submission, SubmissionKind};
use crate::format::problem::Language;
use crate::judge::check::Finding;
use crate::runner::{Limits, RunError, Runner};
use crate::support::{Cancelled, escape};

pub enum Built {
    Ready(Box<Program>),
    /// It does not compile, or the host could not build it.
    Failed(Arc<Finding>),
}

pub struct Builder<'a> {
    languages: &'a [Language],
    /// One for each of `languages`.
    toolchains: Vec<Arc<Toolchain>>,
    limits: Limits,
    sandbox: Option<Arc<Sandbox>>,
}

impl<'a> Builder<'a> {
    /// `limits` are those that programs will run under, before any language's time factor.
    pub fn new(
        languages: &'a [Language],
        limits: Limits,
        sandbox: Option<Arc<Sandbox>>,
    ) -> Builder<'a> {
        let toolchain = |language| Arc::new(Toolchain::new(language, limits, sandbox.clone()));
        Builder {
            languages,
            toolchains: languages.iter().map(toolchain).collect(),
            limits,
            sandbox,
        }
    }

    pub fn build(&self, submission: &Submission, runner: &mut Runner) -> Result<Built, Cancelled> {
        let built = match &submission.kind {
            SubmissionKind::Command(words) => {
                self.prepare_command(words, runner).map_err(BuildError::NotRun)
            }
            SubmissionKind::File(path) => self.build_file(path, runner),
        };
        match built {
            Ok(program) => Ok(Built::Ready(program.into())),
            Err(BuildError::DoesNotCompile(finding)) => Ok(Built::Failed(finding.into())),
            Err(BuildError::NotRun(RunError::Host(cause))) => {
                Ok(Built::Failed(Finding::not_run(cause).into()))
            }
            Err(BuildError::NotRun(RunError::Cancelled(cancelled))) => Err(cancelled),
        }
    }

    fn build_file(&self, path: &Path, runner: &mut Runner) -> Result<Program, BuildError> {
        let name = &escape::path(path);
        if let Err(error) = File::open(path) {
            return Err(RunError::Host(format!("cannot read {name}: {error}")).into());
        }
        let path = &std::path::absolute(path)?;
        let mut first_failure = None;
        for candidate in candidates(path, self.languages) {
            let toolchain = &self.toolchains[candidate.language];
            let source = Source { path, name, file_name: &candidate.file_name };
            match compile(source, toolchain, runner) {
                Err(BuildError::DoesNotCompile(finding)) => {
                    toolchain.rule_out_breakage(runner)?;
                    first_failure.get_or_insert(finding);
                }
                other => return other,
            }
        }
        match first_failure {
            Some(finding) => Err(BuildError::DoesNotCompile(finding)),
            // No language claims the file.
            None => Ok(self.prepare_executable(path, runner)?),
        }
    }

    fn prepare_command(
        &self,
        words: &[OsString],
        runner: &mut Runner,
    ) -> Result<Program, RunError> {
        let Some(sandbox) = &self.sandbox else {
            return Ok(Program::in_our_folder(words.to_vec(), self.limits));
        };
        let tool = self.find_tool(&words[0], runner)?;
        let (words, access) = confine_command(words, tool.as_ref(), sandbox);
        Ok(Program::in_own_folders(words, self.limits, Some(access))?)
    }

    fn prepare_executable(&self, path: &Path, runner: &mut Runner) -> Result<Program, RunError> {
        let Some(sandbox) = &self.sandbox else {
            return Ok(Program::executable(path, self.limits, None)?);
        };
        let tool = match interpreter_of(path) {
            Some(name) => self.find_tool(name.as_ref(), runner)?,
            None => None,
        };
        let access = sandbox.access_with(&tool).and_reading(&[path]);
        Ok(Program::executable(path, self.limits, Some(access))?)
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
