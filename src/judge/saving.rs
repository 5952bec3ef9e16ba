//! Failures kept as cases that `grade` reads back.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::format::{WholeFile, cannot_write};

pub const FAILURE_FILE: &str = "failure.in";
const DEFAULT_FOLDER: &str = "stress-failures";

/// Writes the pair of files under names that are not taken, and gives the input's.
pub fn save_failure(folder: Option<&Path>, input: &[u8], answers: &[u8]) -> io::Result<PathBuf> {
    let folder = folder.map_or_else(new_folder, |folder| Ok(Path::new(".").join(folder)))?;
    let is_free = |path: &PathBuf| {
        ["in", "ans", "out"].iter().all(|end| path.with_extension(end).symlink_metadata().is_err())
    };
    let names =
        std::iter::once(FAILURE_FILE.into()).chain((2u64..).map(|nth| format!("failure-{nth}.in")));
    for path in names.map(|name| folder.join(name)).filter(is_free) {
        match WholeFile::write_new(&path, input) {
            // Another stress test took the name just now.
            Err(error) if error.kind() == ErrorKind::AlreadyExists && path.exists() => {}
            written => {
                return written
                    .and_then(|()| WholeFile::write_new(&path.with_extension("ans"), answers))
                    .map(|()| path);
            }
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

fn new_folder() -> io::Result<PathBuf> {
    let root = Path::new(DEFAULT_FOLDER);
    fs::create_dir_all(root).map_err(|error| cannot_write(root, &error))?;
    for folder in (1u64..).map(|nth| root.join(nth.to_string())) {
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            made => return made.map_err(|error| cannot_write(&folder, &error)).map(|()| folder),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}
