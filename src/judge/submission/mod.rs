//! Programs to be judged: finding them, and building them into something to run.
//!
//! | Step | Files |
//! |---|---|
//! | Find the submissions | `find` for `--solution`; `class` and `course_sites` for a download |
//! | Lay one's files out | `unpack` |
//! | Choose what to build | `work_files` and `main_file` give its `sources`, to which a `driver` may be added |
//! | Build it | `build` drives `compile` in a `workspace`, with a `toolchain` and perhaps a `precompiled` header |
//! | Run it on a case | `program`, with an `invocation` and a `run_folder` |
//!
//! `sandbox` says what a build or a run may read. The languages are data, in `problem/`.

mod build;
mod class;
mod command;
mod compile;
mod course_sites;
mod driver;
mod find;
mod invocation;
mod java;
mod kinds;
mod log;
mod main_file;
mod precompiled;
mod program;
mod run_folder;
mod sandbox;
mod sources;
mod tool;
mod toolchain;
mod unpack;
mod work_file;
mod work_files;
mod workspace;

pub use build::{AddedFile, BuildSettings, Builder, Built};
pub use class::{find_class, find_project};
pub use find::{SubmissionError, find_submissions};
pub use invocation::Invocation;
pub use kinds::is_program;
pub use program::{Program, ProgramRun};
pub use sandbox::{Sandbox, SandboxError};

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

    fn from_file(path: PathBuf) -> Submission {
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
