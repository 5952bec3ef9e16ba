//! A download as people and their files.

pub mod class;
pub mod course_sites;
pub mod find;
pub mod kinds;
pub mod unpack;

pub use class::{find_class, find_project};
pub use find::{SubmissionError, find_submissions};
pub use kinds::is_program;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::support::escape;
use unpack::Work;

pub struct Submission {
    /// Safe to print.
    pub name: String,
    /// What the course site knows the person by. It is empty if there is no site, and `None` outside a class.
    pub id: Option<String>,
    pub kind: SubmissionKind,
}

pub enum SubmissionKind {
    /// A program and its arguments.
    Command(Vec<OsString>),
    /// A source file or an executable, which is used where it is.
    File(PathBuf),
    /// One person's files, which are copied.
    Work(Work),
}

impl Submission {
    pub fn command(words: Vec<OsString>) -> Submission {
        let name = escape::escaped(words.join(" ".as_ref()).as_encoded_bytes());
        Submission { name, id: None, kind: SubmissionKind::Command(words) }
    }

    pub fn from_file(path: PathBuf) -> Submission {
        Submission { name: escape::path(&path), id: None, kind: SubmissionKind::File(path) }
    }

    /// The files and folders that it is read from. For a command, those are the words that name a file,
    /// as in `python3 mine.py`.
    pub fn files(&self) -> Vec<&Path> {
        match &self.kind {
            SubmissionKind::Command(words) => {
                words.iter().map(Path::new).filter(|word| word.is_file()).collect()
            }
            SubmissionKind::File(path) => vec![path],
            SubmissionKind::Work(work) => work.files(),
        }
    }
}
