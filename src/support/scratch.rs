//! Temporary folders for other people's programs.

use std::fs::{self, DirBuilder, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::cleanup::TEMPORARY_FILES;
use super::escape;
use permissions::{create_private_folder, is_private, make_private};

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

    fn inside(parent: &Path) -> io::Result<ScratchFolder> {
        // `tempfile` only picks the name: its own errors would show that name, which helps nobody.
        let mut names = tempfile::Builder::new();
        names.prefix("tilejudge-").disable_cleanup(true);
        match names.make_in(std::path::absolute(parent)?, create_private_folder) {
            Ok(made) => Ok(ScratchFolder { path: made.path().into() }),
            Err(error) => Err(cannot_write_temporary_files(&error)),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is still empty, and still ours alone to use.
    pub fn is_as_new(&self) -> bool {
        let is_empty = self.path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        is_empty && self.path.symlink_metadata().is_ok_and(|folder| is_private(&folder))
    }

    /// Gives each file below it the mode 0700, which has the run bit. No link is followed.
    pub fn make_files_executable(&self) -> io::Result<()> {
        for entry in WalkDir::new(&self.path).into_iter().flatten() {
            if entry.file_type().is_file() {
                make_private(entry.path())?;
            }
        }
        Ok(())
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        remove_folder(&self.path);
        TEMPORARY_FILES.lock().retain(|other| other.as_os_str() != self.path.as_os_str());
    }
}

/// Removes as much of `folder` as can be removed.
pub(super) fn remove_folder(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() {
        flatten(folder);
        _ = fs::remove_dir_all(folder);
    }
}

/// Unlocks each folder below `root`, and moves it up to there. A program may have taken away our right to
/// empty its folders, or nested them too deeply to be named or held open. No link is followed.
fn flatten(root: &Path) {
    if !root.symlink_metadata().is_ok_and(|file| file.is_dir()) {
        return;
    }
    _ = make_private(root);
    let mut pending = vec![root.to_owned()];
    let mut moved = 0;
    while let Some(folder) = pending.pop() {
        let entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
        for entry in
            entries.iter().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        {
            moved += 1;
            let place = root.join(format!(".moved-{}-{moved}", std::process::id()));
            if make_private(&entry.path()).and_then(|()| fs::rename(entry.path(), &place)).is_ok() {
                pending.push(place);
            }
        }
    }
}

#[cfg(unix)]
mod permissions {
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt};

    use super::*;

    /// The owner may do anything, and others nothing.
    const PRIVATE: u32 = 0o700;

    pub fn create_private_folder(path: &Path) -> io::Result<()> {
        DirBuilder::new().mode(PRIVATE).create(path)
    }

    pub fn make_private(path: &Path) -> io::Result<()> {
        fs::set_permissions(path, PermissionsExt::from_mode(PRIVATE))
    }

    pub fn is_private(folder: &Metadata) -> bool {
        folder.is_dir() && folder.permissions().mode() & 0o777 == PRIVATE
    }
}

#[cfg(not(unix))]
mod permissions {
    use super::*;

    pub fn create_private_folder(path: &Path) -> io::Result<()> {
        DirBuilder::new().create(path)
    }

    pub fn make_private(_: &Path) -> io::Result<()> {
        Ok(())
    }

    pub fn is_private(folder: &Metadata) -> bool {
        folder.is_dir()
    }
}
