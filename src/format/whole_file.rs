//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::safe;

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the files that are still being written, for a process that ends without unwinding.
/// No file can be started afterwards.
pub fn abandon_unfinished_files() {
    let unfinished = unfinished();
    unfinished.iter().for_each(|path| _ = fs::remove_file(path));
    std::mem::forget(unfinished);
}

/// An error that names the file that could not be written.
pub fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", safe::path(path)))
}

/// A file that takes its name only once it is finished. Its errors name it.
pub struct WholeFile {
    target: PathBuf,
    body: Body,
}

enum Body {
    Pending(NamedTempFile),
    /// A device or a pipe, which renaming would replace instead of write to.
    Direct(File),
}

impl WholeFile {
    pub fn create(path: &Path) -> io::Result<WholeFile> {
        WholeFile::open(path).map_err(|error| cannot_write(path, &error))
    }

    /// Creates `path`, and the folders above it, without replacing anything.
    pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = WholeFile::create_with_folders(path)?;
        file.write_all(bytes)?;
        file.finish_new()
    }

    pub fn create_with_folders(path: &Path) -> io::Result<WholeFile> {
        fs::create_dir_all(folder_of(path)).map_err(|error| cannot_write(path, &error))?;
        WholeFile::create(path)
    }

    fn open(path: &Path) -> io::Result<WholeFile> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(WholeFile { target: path.into(), body: Body::Direct(File::create(path)?) });
        }
        // Write through a symbolic link, even one whose target is still to be made.
        let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
        let target =
            std::iter::successors(Some(path.into()), follow).take(40).last().unwrap_or_default();
        let mut unfinished = unfinished();
        // Opening it ourselves gives it the usual permissions, and errors that name no temporary path.
        let open = |path: &Path| File::create_new(path);
        let file =
            tempfile::Builder::new().prefix(".tilejudge-").make_in(folder_of(&target), open)?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        unfinished.push(file.path().into());
        Ok(WholeFile { target, body: Body::Pending(file) })
    }

    pub fn finish(self) -> io::Result<()> {
        self.persist(true)
    }

    /// Like `finish`, but fails if the name has been taken.
    pub fn finish_new(self) -> io::Result<()> {
        self.persist(false)
    }

    fn persist(self, replace: bool) -> io::Result<()> {
        let Body::Pending(file) = self.body else { return Ok(()) };
        let pending = file.path().to_owned();
        let kept =
            if replace { file.persist(&self.target) } else { file.persist_noclobber(&self.target) };
        unfinished().retain(|other| *other != pending);
        kept.map(drop).map_err(|failure| cannot_write(&self.target, &failure.error))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref())
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = match &mut self.body {
            Body::Pending(file) => file.as_file_mut(),
            Body::Direct(file) => file,
        };
        file.write(bytes).map_err(|error| cannot_write(&self.target, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
