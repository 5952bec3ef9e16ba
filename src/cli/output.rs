//! Where results go.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

use anyhow::{Result, bail};
use same_file::Handle;

use super::exit::{self, Status};
use super::progress::{When, note};
use crate::format::{WholeFile, cannot_write, safe};

/// Fails if `output` (`None`: stdout) is the same regular file as one of `inputs` (`-`: stdin).
pub fn refuse_to_overwrite<'a>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    // Only a regular file may be opened to be looked at: a pipe would block.
    let regular = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|data| data.is_file());
    let output = output.filter(|&path| path != "-");
    let Some(written) = output.map_or_else(|| Handle::stdout().ok().filter(is_file), regular)
    else {
        return Ok(());
    };
    for input in inputs {
        let read = if input == "-" { Handle::stdin().ok() } else { regular(input) };
        if read.as_ref() == Some(&written) {
            bail!("{} is both an input and the output", safe::path(output.unwrap_or(input)));
        }
    }
    Ok(())
}

/// The stream of a command's results: `-o FILE`, or stdout.
pub struct Output(Option<WholeFile>);

impl Output {
    pub fn open(path: Option<&Path>) -> Result<Output> {
        Ok(Output(path.filter(|&path| path != "-").map(WholeFile::create).transpose()?))
    }

    /// A bar would be torn up by results on the same terminal.
    pub fn progress(&self, asked: When) -> When {
        if asked == When::Auto && self.0.is_none() && io::stdout().is_terminal() {
            When::Never
        } else {
            asked
        }
    }

    /// Writes `bytes` through, or ends the process: quietly, if nobody reads them any more.
    pub fn put(&mut self, bytes: &[u8]) {
        let written = match &mut self.0 {
            Some(file) => file.write_all(bytes),
            None => io::stdout()
                .write_all(bytes)
                .and_then(|()| io::stdout().flush())
                .map_err(|error| cannot_write("standard output".as_ref(), &error)),
        };
        match written {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::BrokenPipe => exit::now(Status::Right),
            Err(error) => {
                note(format_args!("tilejudge: {error}"));
                exit::now(Status::Fault)
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.0.map_or(Ok(()), WholeFile::finish)?)
    }
}
