//! A submission, made into a program or into the finding that stands for all its cases.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use super::compile::{BuildError, Source, compile};
use super::kinds::candidates;
use super::toolchain::Toolchain;
use super::{Program, Submission, SubmissionKind};
use crate::format::problem::Language;
use crate::judge::check::Finding;
use crate::runner::{Limits, RunError, Runner};
use crate::support::{Cancelled, escape};

pub enum Built {
    Ready(Program),
    /// It does not compile, or the host could not build it.
    Failed(Arc<Finding>),
}

pub struct Builder<'a> {
    languages: &'a [Language],
    /// One for each of `languages`.
    toolchains: Vec<Arc<Toolchain>>,
    limits: Limits,
}

impl<'a> Builder<'a> {
    /// `limits` are those that programs will run under, before any language's time factor.
    pub fn new(languages: &'a [Language], limits: Limits) -> Builder<'a> {
        let toolchains =
            languages.iter().map(|language| Arc::new(Toolchain::new(language, limits))).collect();
        Builder { languages, toolchains, limits }
    }

    pub fn build(&self, submission: &Submission, runner: &mut Runner) -> Result<Built, Cancelled> {
        let built = match &submission.kind {
            SubmissionKind::Command(words) => Ok(Program::command(words.clone(), self.limits)),
            SubmissionKind::File(path) => self.build_file(path, runner),
        };
        match built {
            Ok(program) => Ok(Built::Ready(program)),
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
            None => Ok(Program::executable(path, self.limits)?),
        }
    }
}
