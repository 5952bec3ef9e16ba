//! Temporary folders for other people's programs.

use std::fs::{self, DirBuilder};
use std::io;
use std::path::{Path, PathBuf};

use super::cleanup::TEMPORARY_FILES;
use super::escape;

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
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        remove_folder(&self.path);
        TEMPORARY_FILES.lock().retain(|other| other.as_os_str() != self.path.as_os_str());
    }
}

#[cfg(unix)]
fn create_private_folder(path: &Path) -> io::Result<()> {
    std::os::unix::fs::DirBuilderExt::mode(&mut DirBuilder::new(), 0o700).create(path)
}

#[cfg(not(unix))]
fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().create(path)
}

/// Removes as much of `folder` as can be removed.
pub(super) fn remove_folder(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() {
        unlock_folders(folder);
        _ = fs::remove_dir_all(folder);
    }
}

/// Gives us back the right to empty `root` and the folders below it, which a program may have taken
/// away. No link is followed.
#[cfg(unix)]
fn unlock_folders(root: &Path) {
    use std::os::unix::fs::PermissionsExt;

    let mut pending = vec![root.to_owned()];
    while let Some(path) = pending.pop() {
        if path.symlink_metadata().is_ok_and(|file| file.is_dir()) {
            _ = fs::set_permissions(&path, PermissionsExt::from_mode(0o700));
            if let Ok(entries) = fs::read_dir(&path) {
                pending.extend(entries.flatten().map(|entry| entry.path()));
            }
        }
    }
}

#[cfg(not(unix))]
fn unlock_folders(_: &Path) {}
