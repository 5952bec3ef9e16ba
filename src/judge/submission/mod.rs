//! Programs to be judged: finding them, and building them into something to run.

mod build;
mod find;
mod java;
mod program;

pub use build::{Built, is_submission};
pub use find::{SubmissionError, find_submissions};
pub use program::{Program, log_lines};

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

    pub fn file(&self) -> Option<&Path> {
        match &self.kind {
            SubmissionKind::Command(_) => None,
            SubmissionKind::File(path) => Some(path),
        }
    }
}
