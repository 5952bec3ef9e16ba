//! The temporary files that exist now, for a process that has to exit without running destructors.

use std::fs;
use std::path::PathBuf;

use parking_lot::Mutex;

pub(super) static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes every temporary file. Call it only just before exiting: the list stays locked, so that
/// another thread cannot start a new file.
pub fn remove_temporary_files() {
    let paths = TEMPORARY_FILES.lock();
    for path in paths.iter() {
        _ = fs::remove_file(path);
    }
    std::mem::forget(paths);
}
