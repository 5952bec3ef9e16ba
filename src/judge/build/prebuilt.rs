//! Programs that need no build: a command, or an executable file.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::BuildSettings;
use super::toolchain::Toolchain;
use crate::judge::program::{Program, RunFolders, Tool, refused_call_in};
use crate::problem::{CasePart, Problem};
use crate::runner::{RunError, Runner};

/// Linux reads no more of a script's first line than this.
const FIRST_LINE_BYTES: u64 = 256;
/// The names of the calls that a binary makes are near its start.
const MAX_SEARCHED_BYTES: u64 = 64 << 10;

pub struct Prebuilt<'a> {
    pub settings: &'a BuildSettings,
    pub toolchains: &'a [Arc<Toolchain>],
}

impl Prebuilt<'_> {
    pub fn command(
        &self,
        words: &[OsString],
        problem: &Problem,
        runner: &mut Runner,
    ) -> Result<Program, RunError> {
        let mut program = Program::new(words.to_vec(), self.settings.limits);
        // Runs in one folder would read each other's output files.
        program.stays_in_our_folder =
            self.settings.sandbox.is_none() && problem.output_file().is_none();
        if !program.stays_in_our_folder {
            let tool = self.find_tool(&words[0], runner)?;
            let (command, script) = with_full_paths(words, tool.as_ref());
            program.command = command;
            if let Some(sandbox) = &self.settings.sandbox {
                let script = script.as_deref().filter(|script| !sandbox.hides(script));
                program.access = Some(sandbox.access_with(&tool).and_reading(script.as_slice()));
            }
        }
        if !program.stays_in_our_folder || problem.uses(CasePart::Input) {
            program.run_folders = Some(RunFolders::empty()?);
        }
        Ok(program)
    }

    /// In the sandbox, it may read `own_files`.
    pub fn executable(
        &self,
        path: &Path,
        own_files: &Path,
        runner: &mut Runner,
    ) -> Result<Program, RunError> {
        let mut program = Program::new(vec![path.into()], self.settings.limits);
        program.watch(path)?;
        if let Some(sandbox) = &self.settings.sandbox {
            // Only a language's tool is granted, or a script could choose what becomes readable.
            let is_known = |name: &str| {
                self.toolchains.iter().any(|toolchain| toolchain.language.tools().contains(name))
            };
            let tool = match interpreter_of(path) {
                Some(name) if is_known(&name) => self.find_tool(name.as_ref(), runner)?,
                _ => None,
            };
            let access = sandbox.access_with(&tool).and_reading(&[own_files]);
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_SEARCHED_BYTES).read_to_end(&mut bytes)?;
            program.refused_call = refused_call_in(&bytes, &access);
            program.access = Some(access);
        }
        Ok(program)
    }

    /// A wrapper on `PATH` would not work in the sandbox, so a language that can see past it is asked first.
    fn find_tool(&self, name: &OsStr, runner: &mut Runner) -> Result<Option<Tool>, RunError> {
        for toolchain in self.toolchains {
            if let Some(tool) = toolchain.locate(&name.to_string_lossy(), runner)? {
                return Ok(Some(tool));
            }
        }
        Ok(Tool::on_path(name))
    }
}

/// The command for a run in a folder other than ours. Its first word is `tool`, and each other word that names a
/// file gets its full path.
///
/// Also gives the script that it runs: `mine.py` in `python3 mine.py data.txt`, but none in `./mine data.txt`.
fn with_full_paths(words: &[OsString], tool: Option<&Tool>) -> (Vec<OsString>, Option<PathBuf>) {
    let mut words = words.to_vec();
    let mut is_interpreter = Path::new(&words[0]).parent() == Some("".as_ref());
    if let Some(tool) = tool {
        is_interpreter |= tool.path.parent().is_some_and(|folder| folder.ends_with("bin"));
        words[0] = tool.path.clone().into();
    }
    let mut script = None;
    for word in &mut words[1..] {
        if let Ok(path) = std::path::absolute(&word)
            && path.is_file()
        {
            if is_interpreter && script.is_none() {
                script = Some(path.clone());
            }
            *word = path.into();
        }
    }
    (words, script)
}

/// `NAME`, for a script that starts with `#!/usr/bin/env NAME`.
fn interpreter_of(script: &Path) -> Option<String> {
    let mut line = String::new();
    BufReader::new(File::open(script).ok()?.take(FIRST_LINE_BYTES)).read_line(&mut line).ok()?;
    let mut words = line.strip_prefix("#!")?.split_whitespace();
    if !words.next()?.ends_with("/env") {
        return None;
    }
    words.find(|word| !word.starts_with('-')).map(String::from)
}
