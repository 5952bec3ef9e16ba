//! One source file, built with one language's commands in a folder of its own.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::log::LogCleaner;
use super::program::Origin;
use super::sandbox::{Access, refusal_hint};
use super::toolchain::{ToolRun, Toolchain, Tools, run_tool};
use super::{Program, java};
use crate::format::problem::{CommandTemplate, Placeholder};
use crate::judge::check::{Finding, Verdict};
use crate::runner::{Ending, RunError, Runner, Stderr};
use crate::support::{ScratchFolder, cannot_write_temporary_files, escape};

const MAX_SOURCE_BYTES: u64 = 256 << 20;
/// How many of the first lines of a compiler's log a finding shows.
const LOG_LINES: usize = 24;
/// What a runtime such as the JVM needs beside its heap.
const RUNTIME_OVERHEAD_MIB: u64 = 64;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// Absolute.
    pub path: &'a Path,
    /// What messages call it.
    pub name: &'a str,
    /// The name by which its language claimed it.
    pub file_name: &'a str,
}

pub enum BuildError {
    DoesNotCompile(Box<Finding>),
    NotRun(RunError),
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

pub fn compile(
    source: Source<'_>,
    toolchain: &Arc<Toolchain>,
    runner: &mut Runner,
) -> Result<Program, BuildError> {
    let scratch = ScratchFolder::new()?;
    // Runs may read this folder, so their own folders are beside it and not in it.
    let folder = scratch.subfolder()?;
    let copy = PrivateCopy::make(source, folder.path())?;
    let tools = toolchain.tools(runner)?;
    let own_files = [source.path, folder.path()];
    let build = Build {
        source,
        folder: folder.path(),
        sandbox: tools.sandbox.as_ref().map(|access| access.and_reading(&own_files)),
        tools: &tools,
        toolchain,
        log_cleaner: LogCleaner::new(source.name, &[source.path, &copy.path]),
        copy,
    };
    build.try_alternatives(runner)?;
    let command = build.fill(&toolchain.language.run);
    let Build { log_cleaner, sandbox, .. } = build;
    if sandbox.is_some() {
        // A linker sets the run bit with chmod, which the sandbox refuses.
        folder.make_files_executable()?;
    }
    let origin = Origin { toolchain: toolchain.clone(), folder, log_cleaner };
    Ok(Program::built(command, origin, scratch, sandbox)?)
}

/// The copy of a source file that `{main}` stands for. Alone in its folder and under a name of ours,
/// it cannot import another submission, or itself, in place of a library.
struct PrivateCopy {
    path: PathBuf,
    /// The Java class that has `main`; empty in other languages.
    main_class: String,
}

impl PrivateCopy {
    fn make(source: Source<'_>, folder: &Path) -> Result<PrivateCopy, BuildError> {
        let mut text = Vec::new();
        File::open(source.path)
            .and_then(|file| file.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut text))
            .map_err(|error| RunError::Host(format!("cannot read {}: {error}", source.name)))?;
        if text.len() as u64 > MAX_SOURCE_BYTES {
            let finding =
                Finding::judged(Verdict::CompileError, "the source is larger than 256 MiB");
            return Err(BuildError::DoesNotCompile(finding.into()));
        }
        let mut main_class = String::new();
        let file_name = match source.file_name.rsplit_once('.') {
            Some((stem, "java")) => {
                // javac rejects a byte-order mark, and bytes of another encoding even in a comment.
                let (decoded, _, _) = encoding_rs::UTF_8.decode(&text);
                let names = java::Names::of(&decoded, stem);
                text = decoded.into_owned().into_bytes();
                main_class = names.main;
                format!("{}.java", names.file)
            }
            Some((_, extension)) => format!("solution.{extension}"),
            None => source.file_name.into(),
        };
        let path = folder.join(file_name);
        fs::write(&path, text).map_err(|error| cannot_write_temporary_files(&error))?;
        Ok(PrivateCopy { path, main_class })
    }
}

struct Build<'a> {
    source: Source<'a>,
    copy: PrivateCopy,
    folder: &'a Path,
    sandbox: Option<Access>,
    tools: &'a Tools,
    toolchain: &'a Toolchain,
    log_cleaner: LogCleaner,
}

impl Build<'_> {
    /// Runs the build commands until one succeeds. If none does, the first one's message stands.
    fn try_alternatives(&self, runner: &mut Runner) -> Result<(), BuildError> {
        let mut first_failure = None;
        let mut missing_tool = None;
        for command in &self.toolchain.language.build {
            let (command, sandbox) = (self.fill(command), self.sandbox.as_ref());
            let tool = match run_tool(runner, command, self.folder, Stderr::MixWithOutput, sandbox)
            {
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
        let hint = if self.sandbox.is_some() { refusal_hint(&tool.log) } else { None };
        Finding { log: lines.join("\n"), hint, ..Finding::judged(Verdict::CompileError, reason) }
    }

    /// Fails if the compiler was refused a file, such as a header, that we may not read either.
    fn rule_out_forbidden_include(&self, log: &[u8]) -> Result<(), RunError> {
        for line in String::from_utf8_lossy(log).lines() {
            // The line ends as in `a.c:1:10: fatal error: board.h: Permission denied`.
            if let Some((_, file)) =
                line.strip_suffix(": Permission denied").and_then(|rest| rest.rsplit_once(": "))
                && let path = self.source.path.with_file_name(file)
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

    fn fill(&self, command: &CommandTemplate) -> Vec<OsString> {
        let limits = self.toolchain.limits;
        let memory = limits.memory_kib >> 10;
        let mut words = command.fill(|placeholder| match placeholder {
            Placeholder::Main => self.copy.path.clone().into(),
            Placeholder::Source => self.source.path.into(),
            Placeholder::Program => self.folder.join("solution").into(),
            Placeholder::Folder => self.folder.into(),
            Placeholder::Class => self.copy.main_class.clone().into(),
            Placeholder::Memory => memory.to_string().into(),
            Placeholder::Heap => memory
                .saturating_sub(RUNTIME_OVERHEAD_MIB)
                .max(memory / 2)
                .max(8)
                .to_string()
                .into(),
            Placeholder::Stack => (limits.stack_bytes() >> 20).to_string().into(),
        });
        if let Some(tool) = self.tools.by_name.get(&words[0]) {
            words[0] = tool.path.clone().into();
        }
        // `./a.out` is what the build made, although each run has another folder.
        if Path::new(&words[0]).starts_with(".") {
            words[0] = self.folder.join(&words[0]).into();
        }
        words
    }
}
