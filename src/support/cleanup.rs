//! The temporary files and folders that exist now, for a process that has to exit without running destructors.

use std::fs;
use std::path::PathBuf;

use parking_lot::Mutex;

use super::scratch::remove_folder;

pub(super) static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes them all. Call it only just before exiting: the list stays locked, so that
/// another thread cannot start a new file.
pub fn remove_temporary_files() {
    let paths = TEMPORARY_FILES.lock();
    for path in paths.iter() {
        if path.is_dir() {
            remove_folder(path);
        } else {
            _ = fs::remove_file(path);
        }
    }
    std::mem::forget(paths);
}
