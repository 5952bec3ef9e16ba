//! Programs to be judged: finding them, and building them into something to run.
//!
//! `build` decides what a submission is. A source file goes to `compile`, with the `toolchain` of its
//! language, and comes back as a `program`. The languages themselves are data, in `format/problem/`.
//! `sandbox` says what each of them may read, if they are confined.

mod build;
mod command;
mod compile;
mod find;
mod java;
mod kinds;
mod log;
mod program;
mod sandbox;
mod setting;
mod tool;
mod toolchain;

pub use build::{Builder, Built};
pub use find::{SubmissionError, find_submissions};
pub use kinds::is_program;
pub use program::{Program, ProgramRun};
pub use sandbox::{Sandbox, SandboxError};

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::support::escape;

pub struct Submission {
    /// Safe to print.
    pub name: String,
    pub kind: SubmissionKind,
}

pub enum SubmissionKind {
    /// A program and its arguments.
    Command(Vec<OsString>),
    /// A source file or an executable.
    File(PathBuf),
}

impl Submission {
    pub fn command(words: Vec<OsString>) -> Submission {
        let name = escape::escaped(words.join(" ".as_ref()).as_encoded_bytes());
        Submission { name, kind: SubmissionKind::Command(words) }
    }

    fn from_file(path: PathBuf) -> Submission {
        Submission { name: escape::path(&path), kind: SubmissionKind::File(path) }
    }

    /// The submission's file, or each word of its command that names one, as in `python3 mine.py`.
    pub fn files(&self) -> Vec<&Path> {
        match &self.kind {
            SubmissionKind::Command(words) => {
                words.iter().map(Path::new).filter(|word| word.is_file()).collect()
            }
            SubmissionKind::File(path) => vec![path],
        }
    }
}
