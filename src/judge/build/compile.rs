//! One set of sources, built with one language's commands.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::precompiled::PrecompiledHeader;
use super::sources::Sources;
use super::toolchain::{ToolRun, Toolchain, Tools, run_tool};
use crate::judge::check::{Finding, Verdict};
use crate::judge::program::log::LogCleaner;
use crate::judge::program::sandbox::{Access, refusal_hint};
use crate::judge::roster::kinds::looks_executable;
use crate::problem::{CommandTemplate, Placeholder};
use crate::runner::{Ending, RunError, Runner, Stderr};
use crate::support::escape;

/// How many of the first lines of a compiler's log a finding shows.
const LOG_LINES: usize = 24;
const PROGRAM_NAME: &str = "tilejudge-program";

pub enum BuildError {
    DoesNotCompile(Box<Finding>),
    /// The build succeeded, but there is no telling what to run.
    NoProgram(Box<Finding>),
    NotRun(RunError),
}

impl BuildError {
    pub fn compile_error(message: impl Into<String>) -> BuildError {
        BuildError::DoesNotCompile(Finding::judged(Verdict::CompileError, message).into())
    }
}

impl From<RunError> for BuildError {
    fn from(error: RunError) -> BuildError {
        BuildError::NotRun(error)
    }
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> BuildError {
        BuildError::NotRun(error.into())
    }
}

pub struct Build<'a> {
    pub sources: &'a Sources,
    pub toolchain: &'a Toolchain,
    pub tools: &'a Tools,
    /// What it may read, if it is in the sandbox.
    pub access: Option<&'a Access>,
    pub log_cleaner: &'a LogCleaner,
}

impl Build<'_> {
    /// Gives the command that runs what was built.
    pub fn compile(&self, runner: &mut Runner) -> Result<Vec<OsString>, BuildError> {
        let language = &self.toolchain.language;
        let program = self.sources.folder.join(PROGRAM_NAME);
        self.precompile_header(runner);
        let before = if language.builds_others { self.executables() } else { Vec::new() };
        self.try_alternatives(&program, runner)?;
        if program.exists() || !language.run.uses(Placeholder::Program) {
            return Ok(self.fill(&language.run, &program));
        }
        let mut made = self.executables();
        made.retain(|file| !before.contains(file));
        if let [(only, _)] = &made[..] {
            return Ok(self.fill(&language.run, only));
        }
        let (name, count) = (escape::escaped(&language.name), made.len());
        let message = format!(
            "the build made {count} executables, and none is {{program}}: `run` under [language.{name}] must name one. Only one command of `build` is run, the first that succeeds"
        );
        Err(BuildError::NoProgram(Finding::judged(Verdict::CompileError, message).into()))
    }

    /// Each with the time at which it was made. Shared libraries are left out.
    fn executables(&self) -> Vec<(PathBuf, Option<SystemTime>)> {
        let files = WalkDir::new(&self.sources.folder).into_iter().flatten();
        let paths = files.filter(|file| file.file_type().is_file()).map(|file| file.into_path());
        let is_executable = |path: &PathBuf| {
            looks_executable(path) && path.extension().is_none_or(|end| end != "so")
        };
        let with_time = |path: PathBuf| {
            let modified = path.metadata().and_then(|file| file.modified()).ok();
            (path, modified)
        };
        paths.filter(is_executable).map(with_time).collect()
    }

    /// The header is the system's, and no submission has a part in building it, so it needs no sandbox.
    fn precompile_header(&self, runner: &mut Runner) {
        let (Some(header), Some(command)) =
            (&self.toolchain.header, self.toolchain.language.build.first())
        else {
            return;
        };
        if !self.sources.all.iter().any(|source| PrecompiledHeader::is_wanted_by(source)) {
            return;
        }
        header.make_once(|folder, sources, output| {
            let command = self.with_tool(command.fill(|placeholder| match placeholder {
                Placeholder::Sources => sources.clone(),
                Placeholder::Includes => Vec::new(),
                other => self.values_of(other, &output),
            }));
            let compiled = run_tool(runner, command, folder, Stderr::MixWithOutput, None);
            compiled.is_ok_and(|tool| tool.run.ending == Ending::Exit(0))
        });
    }

    /// Runs the build commands until one succeeds. If none does, the first one's message stands.
    fn try_alternatives(&self, program: &Path, runner: &mut Runner) -> Result<(), BuildError> {
        let mut first_failure = None;
        let mut missing_tool = None;
        for command in &self.toolchain.language.build {
            let command = self.fill(command, program);
            // The header may have become ready since the last command, so this comes after `fill`.
            let header_folder = self.header_folder();
            let access = self.access.map(|access| access.and_reading(header_folder.as_slice()));
            let tool = match run_tool(
                runner,
                command,
                &self.sources.folder,
                Stderr::MixWithOutput,
                access.as_ref(),
            ) {
                Ok(tool) => tool,
                Err(RunError::Host(cause)) => {
                    missing_tool.get_or_insert(cause);
                    continue;
                }
                Err(cancelled) => return Err(cancelled.into()),
            };
            if tool.run.ending == Ending::Exit(0) {
                return Ok(());
            }
            runner.rule_out_shortage(&tool.spec, &tool.run, &tool.log)?;
            self.rule_out_forbidden_include(&tool.log)?;
            first_failure.get_or_insert_with(|| self.compile_error(&tool));
            // Other flags would hardly mend a build that passed a limit, and each try would take as long.
            if !tool.run.ending.is_crash() && tool.run.ending != Ending::OutputLimit {
                break;
            }
        }
        match (missing_tool, first_failure) {
            // The command that could not be run might have succeeded.
            (Some(cause), _) => Err(RunError::Host(cause).into()),
            (None, Some(failure)) => Err(BuildError::DoesNotCompile(failure.into())),
            (None, None) => Ok(()),
        }
    }

    fn compile_error(&self, tool: &ToolRun) -> Finding {
        let reason = match tool.run.ending {
            Ending::CpuLimit | Ending::ClockLimit => "the build took more than 30 s",
            Ending::MemoryLimit => "the build took more than 2 GiB",
            Ending::DiskLimit => "the build wrote too much to the disk",
            Ending::ProcessLimit => "the build started too many processes",
            _ => "the build failed",
        };
        let mut lines = self.log_cleaner.lines(&tool.log);
        lines.truncate(LOG_LINES);
        let lacks_library =
            |line: &String| line.contains("error: package ") && line.ends_with("does not exist");
        let hint = if lines.iter().any(lacks_library) {
            Some("it needs a library: --with FILE.jar gives one to every submission".into())
        } else if self.access.is_some() {
            refusal_hint(&tool.log)
        } else {
            None
        };
        Finding { log: lines.join("\n"), hint, ..Finding::judged(Verdict::CompileError, reason) }
    }

    /// Fails if the compiler was refused a file, such as a header, that we may not read either.
    fn rule_out_forbidden_include(&self, log: &[u8]) -> Result<(), RunError> {
        // What has been copied we could read, so only a source that is used where it is can meet this.
        if self.sources.source.starts_with(&self.sources.folder) {
            return Ok(());
        }
        for line in String::from_utf8_lossy(log).lines() {
            // The line ends as in `a.c:1:10: fatal error: board.h: Permission denied`.
            if let Some((_, file)) =
                line.strip_suffix(": Permission denied").and_then(|rest| rest.rsplit_once(": "))
                && let path = self.sources.source.with_file_name(file)
                && path.is_file()
                && let Err(error) = File::open(&path)
                && error.kind() == ErrorKind::PermissionDenied
            {
                return Err(RunError::Host(format!(
                    "cannot read {}: {error}",
                    escape::path(&path)
                )));
            }
        }
        Ok(())
    }

    fn header_folder(&self) -> Option<&Path> {
        self.toolchain.header.as_ref()?.folder()
    }

    fn fill(&self, command: &CommandTemplate, program: &Path) -> Vec<OsString> {
        self.with_tool(command.fill(|placeholder| self.values_of(placeholder, program)))
    }

    /// Replaces the first word by the path of what it names.
    fn with_tool(&self, mut words: Vec<OsString>) -> Vec<OsString> {
        if let Some(tool) = self.tools.by_name.get(&words[0]) {
            words[0] = tool.path.clone().into();
        }
        // `./a.out` is what the build made, although each run has another folder.
        if Path::new(&words[0]).starts_with(".") {
            words[0] = self.sources.folder.join(&words[0]).into();
        }
        words
    }

    fn values_of(&self, placeholder: Placeholder, program: &Path) -> Vec<OsString> {
        let (sources, limits) = (self.sources, self.toolchain.limits);
        let value: OsString = match placeholder {
            Placeholder::Sources => return sources.all.iter().map(OsString::from).collect(),
            Placeholder::Includes => return self.include_flags(),
            Placeholder::Main => sources.main.clone().into(),
            Placeholder::Source => sources.source.clone().into(),
            Placeholder::Program => program.into(),
            Placeholder::Folder => sources.folder.clone().into(),
            Placeholder::Class => sources.main_class.clone().into(),
            Placeholder::ClassPath => {
                let paths = [&sources.folder].into_iter().chain(&sources.jars);
                paths.map(OsString::from).collect::<Vec<_>>().join(":".as_ref())
            }
            Placeholder::Memory => (limits.memory_kib >> 10).to_string().into(),
            Placeholder::Heap => limits.heap_mib().to_string().into(),
            Placeholder::Stack => (limits.stack_bytes() >> 20).to_string().into(),
        };
        vec![value]
    }

    /// A person's own folders come after the system's, so that their `queue.h` cannot hide a real one.
    fn include_flags(&self) -> Vec<OsString> {
        let precompiled = self.header_folder().map(|folder| ["-I".into(), folder.into()]);
        let own =
            self.sources.header_folders.iter().map(|folder| ["-idirafter".into(), folder.into()]);
        precompiled.into_iter().chain(own).flatten().collect()
    }
}
