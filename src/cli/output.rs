//! Where results go. A file appears whole or not at all, and is never one of the inputs.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use same_file::Handle;
use tempfile::NamedTempFile;

use super::exit::{self, Status};
use super::progress::{When, note};
use crate::format::safe;

/// A file that takes its name only once it is finished.
pub struct WholeFile {
    target: PathBuf,
    body: Body,
}

enum Body {
    Pending(NamedTempFile),
    /// A device or a pipe, which renaming would replace instead of write to.
    Direct(File),
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", safe::path(path))
}

impl WholeFile {
    pub fn create(path: &Path) -> Result<WholeFile> {
        WholeFile::open(path).with_context(|| cannot_write(path))
    }

    fn open(path: &Path) -> io::Result<WholeFile> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(WholeFile { target: path.into(), body: Body::Direct(File::create(path)?) });
        }
        // Write through a symbolic link, even one whose target is still to be made.
        let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let target =
            std::iter::successors(Some(path.into()), follow).take(40).last().unwrap_or_default();
        let folder =
            target.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref());
        let mut unfinished = exit::unfinished();
        // Opening it ourselves gives it the usual permissions, and errors that name no temporary path.
        let file = tempfile::Builder::new()
            .prefix(".tilejudge-")
            .make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        unfinished.push(file.path().into());
        Ok(WholeFile { target, body: Body::Pending(file) })
    }

    pub fn finish(self) -> Result<()> {
        self.persist(true)
    }

    /// Like `finish`, but fails if the name has been taken.
    pub fn finish_new(self) -> Result<()> {
        self.persist(false)
    }

    fn persist(self, replace: bool) -> Result<()> {
        let Body::Pending(file) = self.body else { return Ok(()) };
        let pending = file.path().to_owned();
        let kept =
            if replace { file.persist(&self.target) } else { file.persist_noclobber(&self.target) };
        exit::forget_unfinished(&pending);
        kept.map(drop).map_err(|failure| failure.error).with_context(|| cannot_write(&self.target))
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.body {
            Body::Pending(file) => file.as_file_mut().write(bytes),
            Body::Direct(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Fails if `output` (`None`: stdout) is the same regular file as one of `inputs` (`-`: stdin).
pub fn refuse_to_overwrite<'a>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    // Only a regular file may be opened to be looked at: a pipe would block.
    let regular = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|data| data.is_file());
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
        path.filter(|&path| path != "-").map(WholeFile::create).transpose().map(Output)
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
            None => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        };
        match written {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::BrokenPipe => exit::now(Status::Right),
            Err(error) => {
                let target = self
                    .0
                    .as_ref()
                    .map_or("standard output".as_ref(), |file| file.target.as_path());
                note(format_args!("tilejudge: {}: {error}", cannot_write(target)));
                exit::now(Status::Fault)
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        self.0.map_or(Ok(()), WholeFile::finish)
    }
}
