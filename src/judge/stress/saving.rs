//! Failures kept as cases that `grade` reads back.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{StressError, StressPlan};
use crate::format::write::AnswerWriter;
use crate::generate::GeneratedCase;
use crate::puzzle::Puzzle;
use crate::search::{Engine, Solver};
use crate::support::{AtomicFile, cannot_write};

pub const FAILURE_FILE: &str = "failure.in";
const DEFAULT_FOLDER: &str = "stress-failures";

/// Saves `puzzles` and their answers under names that are not taken, and gives the input's.
pub fn save_failure(plan: &StressPlan, puzzles: &[Puzzle]) -> Result<PathBuf, StressError> {
    // A failure is worth keeping even after a signal, when the workers' solvers refuse to search.
    let solver = &mut Solver::new(Engine::Auto);
    let case = GeneratedCase::new(&plan.problem, puzzles, FAILURE_FILE, solver)?;
    let folder = match &plan.save_in {
        // With `./` before it, the path cannot be taken for a flag in the command that we print.
        Some(folder) => Path::new(".").join(folder),
        None => new_numbered_folder()?,
    };
    let path = write_input(&folder, &case.input)?;
    let answers = AnswerWriter::plain(&plan.problem.output).text(&case.solved);
    AtomicFile::write_new(&path.with_extension("ans"), &answers)?;
    Ok(path)
}

fn write_input(folder: &Path, input: &[u8]) -> io::Result<PathBuf> {
    let mut number = 0;
    loop {
        number += 1;
        let path = match number {
            1 => folder.join(FAILURE_FILE),
            _ => folder.join(format!("failure-{number}.in")),
        };
        let is_taken = |extension| path.with_extension(extension).symlink_metadata().is_ok();
        if ["in", "ans", "out"].into_iter().any(is_taken) {
            continue;
        }
        match AtomicFile::write_new(&path, input) {
            Ok(()) => return Ok(path),
            // Another stress test took the name just now.
            Err(error) if error.kind() == ErrorKind::AlreadyExists && path.exists() => {}
            Err(error) => return Err(error),
        }
    }
}

fn new_numbered_folder() -> io::Result<PathBuf> {
    let root = Path::new(DEFAULT_FOLDER);
    fs::create_dir_all(root).map_err(|error| cannot_write(root, &error))?;
    let mut number = 1;
    loop {
        let folder = root.join(number.to_string());
        match fs::create_dir(&folder) {
            Ok(()) => return Ok(folder),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(cannot_write(&folder, &error)),
        }
    }
}
