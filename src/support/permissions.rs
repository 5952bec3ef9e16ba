//! Files and folders that only their owner may use, where the system has such a thing.

use std::fs::{DirBuilder, Metadata};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;

/// The owner may read, write and run, and others may do nothing.
#[cfg(unix)]
const PRIVATE: u32 = 0o700;

#[cfg(unix)]
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(PRIVATE).create(path)
}

#[cfg(unix)]
pub fn make_private(path: &Path) -> io::Result<()> {
    std::fs::set_permissions(path, PermissionsExt::from_mode(PRIVATE))
}

#[cfg(unix)]
pub fn is_private(folder: &Metadata) -> bool {
    folder.is_dir() && folder.permissions().mode() & 0o777 == PRIVATE
}

#[cfg(not(unix))]
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().create(path)
}

#[cfg(not(unix))]
pub fn make_private(_: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
pub fn is_private(folder: &Metadata) -> bool {
    folder.is_dir()
}
