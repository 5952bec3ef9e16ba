//! The folders of one submission, from its sources to a program.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compile::{Build, BuildError};
use super::sources::Sources;
use super::toolchain::Toolchain;
use crate::judge::program::log::LogCleaner;
use crate::judge::program::program::Program;
use crate::judge::program::run_folder::RunFolders;
use crate::runner::Runner;
use crate::support::ScratchFolder;

pub struct Workspace {
    /// It holds the sources, and what is built from them. Runs may read it, so their folders are beside it.
    files: ScratchFolder,
    parent: ScratchFolder,
    pub log_cleaner: LogCleaner,
    /// A source that is used where it is.
    pub outside_source: Option<PathBuf>,
}

impl Workspace {
    pub fn new() -> io::Result<Workspace> {
        let parent = ScratchFolder::new()?;
        Ok(Workspace {
            files: parent.subfolder()?,
            parent,
            log_cleaner: LogCleaner::default(),
            outside_source: None,
        })
    }

    pub fn folder(&self) -> &Path {
        self.files.path()
    }

    /// The program lasts only as long as this workspace, which `finish` gives it.
    pub fn compile(
        &self,
        sources: &Sources,
        toolchain: &Arc<Toolchain>,
        runner: &mut Runner,
    ) -> Result<Program, BuildError> {
        let tools = toolchain.tools(runner)?;
        let own_files: Vec<&Path> =
            self.outside_source.as_deref().into_iter().chain([self.folder()]).collect();
        let access = tools.sandbox.as_ref().map(|access| access.and_reading(&own_files));
        let log_cleaner = &self.log_cleaner;
        let build =
            Build { sources, toolchain, tools: &tools, access: access.as_ref(), log_cleaner };
        let command = build.compile(runner)?;
        let mut program = Program::new(command, toolchain.limits);
        (program.toolchain, program.access) = (Some(toolchain.clone()), access);
        Ok(program)
    }

    /// `data_files` are below `folder`, and each run gets them in its own.
    pub fn finish(
        self,
        mut program: Program,
        folder: &Path,
        data_files: &[PathBuf],
    ) -> io::Result<Program> {
        // The run bit is lost in copying, and a linker sets it with chmod, which the sandbox refuses.
        self.files.make_files_executable()?;
        // In the sandbox, no run can change these.
        if program.access.is_none() {
            program.watch_files_below(self.files.path())?;
        }
        program.run_folders = Some(RunFolders::inside(self.parent).with_data(folder, data_files));
        program.log_cleaner = self.log_cleaner;
        program.built_files = Some(self.files);
        Ok(program)
    }
}
