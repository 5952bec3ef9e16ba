//! Temporary folders for other people's programs.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::cleanup::{TEMPORARY_FILES, remove_folder};
use super::escape;
use super::permissions::{create_private_folder, is_private, make_private};

const PREFIX: &str = "tilejudge-";
const RANDOM_CHARS: usize = 6;

/// Whether a [`ScratchFolder`] could be called so.
pub fn is_scratch_name(name: &OsStr) -> bool {
    name.len() == PREFIX.len() + RANDOM_CHARS
        && name.as_encoded_bytes().starts_with(PREFIX.as_bytes())
}

/// An error that names the system's temporary folder, and what to do about it.
pub fn cannot_write_temporary_files(error: &io::Error) -> io::Error {
    let folder = escape::path(&std::env::temp_dir());
    let remedy = match error.kind() {
        io::ErrorKind::FileTooLarge => "grade in a shell where `ulimit -f` does not cap files",
        _ => "make room there, or set TMPDIR to another folder",
    };
    io::Error::new(error.kind(), format!("cannot write in {folder}: {error}; {remedy}"))
}

/// A folder that only this user can enter. Dropping it removes it, with whatever was left in it.
pub struct ScratchFolder {
    /// Absolute.
    path: PathBuf,
    /// Whether it stays when this is dropped, until the folder around it is removed.
    is_lasting: bool,
}

impl ScratchFolder {
    /// A new folder in the system's temporary folder.
    pub fn new() -> io::Result<ScratchFolder> {
        let mut temporary_files = TEMPORARY_FILES.lock();
        let folder = ScratchFolder::inside(&std::env::temp_dir())?;
        temporary_files.push(folder.path.clone());
        Ok(folder)
    }

    /// A new folder inside this one.
    pub fn subfolder(&self) -> io::Result<ScratchFolder> {
        ScratchFolder::inside(&self.path)
    }

    /// The same, but it lasts as long as this one does.
    pub fn lasting_subfolder(&self) -> io::Result<ScratchFolder> {
        let mut folder = self.subfolder()?;
        folder.is_lasting = true;
        Ok(folder)
    }

    fn inside(parent: &Path) -> io::Result<ScratchFolder> {
        // `tempfile` only picks the name: its own errors would show that name, which helps nobody.
        let mut names = tempfile::Builder::new();
        names.prefix(PREFIX).rand_bytes(RANDOM_CHARS).disable_cleanup(true);
        match names.make_in(std::path::absolute(parent)?, create_private_folder) {
            Ok(made) => Ok(ScratchFolder { path: made.path().into(), is_lasting: false }),
            Err(error) => Err(cannot_write_temporary_files(&error)),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its path, unless a program has put something else there, or let others in.
    pub fn checked_path(&self) -> io::Result<&Path> {
        if is_private(&self.path.symlink_metadata()?) {
            Ok(&self.path)
        } else {
            Err(io::Error::other("a program has replaced or changed the folder that it was given"))
        }
    }

    /// Gives each file below it the mode 0700, which has the run bit. No link is followed.
    pub fn make_files_executable(&self) -> io::Result<()> {
        for entry in WalkDir::new(self.checked_path()?).into_iter().flatten() {
            if entry.file_type().is_file() {
                make_private(entry.path())?;
            }
        }
        Ok(())
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        if self.is_lasting {
            return;
        }
        remove_folder(&self.path);
        TEMPORARY_FILES.lock().retain(|other| other.as_os_str() != self.path.as_os_str());
    }
}
