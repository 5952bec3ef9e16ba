//! The submissions that `--solution` names.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::kinds::is_archive;
use super::{Submission, is_program};
use crate::problem::Language;
use crate::read::{Level, Notice};
use crate::support::escape;

#[derive(Debug, thiserror::Error)]
pub enum SubmissionError {
    #[error("cannot read {file}: {error}")]
    Unreadable { file: String, error: io::Error },
    #[error("no submission in {0}; if each person has a folder or a zip there, use --class")]
    NoProgram(String),
    #[error("no submission in {0}")]
    EmptyFolder(String),
    #[error("{0} is a pipe or a device: a submission is read more than once, so save it as a file")]
    NotAFile(String),
    #[error(
        "{0} is an archive, which --solution does not open. One person's zip is for --project, and a whole class's for --class"
    )]
    Archive(String),
}

impl SubmissionError {
    pub fn unreadable(path: &Path, error: io::Error) -> SubmissionError {
        SubmissionError::Unreadable { file: escape::path(path), error }
    }
}

/// The submission that `path` is, or those in it if it is a folder. `warn` is told of its other entries.
pub fn find_submissions(
    path: &Path,
    languages: &[Language],
    mut warn: impl FnMut(Notice),
) -> Result<Vec<Submission>, SubmissionError> {
    let unreadable = |error| SubmissionError::unreadable(path, error);
    let kind = path.metadata().map_err(unreadable)?;
    if !kind.is_dir() {
        if !kind.is_file() {
            return Err(SubmissionError::NotAFile(escape::path(path)));
        }
        if is_archive(path) && !is_program(path, languages) {
            return Err(SubmissionError::Archive(escape::path(path)));
        }
        return Ok(vec![Submission::from_file(path.into())]);
    }
    let mut submissions = Vec::new();
    for entry in visible_entries(path).map_err(unreadable)? {
        if is_program(&entry, languages) || is_forbidden(&entry) {
            submissions.push(Submission::from_file(entry));
        } else {
            warn(not_graded(&entry));
        }
    }
    if submissions.is_empty() {
        return Err(SubmissionError::NoProgram(escape::path(path)));
    }
    Ok(submissions)
}

/// A file that we may not read could be a program. It stays a submission, so that its owner gets a
/// row that says why there is no score.
fn is_forbidden(entry: &Path) -> bool {
    let opened = match entry.metadata() {
        Ok(kind) if kind.is_file() => fs::File::open(entry).map(drop),
        other => other.map(drop),
    };
    opened.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
}

/// The entries of `folder` that are not hidden, in natural order.
fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            entries.push(entry.path());
        }
    }
    entries.sort_by(|a, b| alphanumeric_sort::compare_str(escape::path(a), escape::path(b)));
    Ok(entries)
}

fn not_graded(entry: &Path) -> Notice {
    let why = if entry.is_dir() {
        "--solution takes files, and --class takes a folder or a zip for each person"
    } else {
        "it is no executable, and no source file of a language that the problem has; --class gives every entry a row"
    };
    Notice {
        level: Level::Warning,
        file: escape::path(entry).into(),
        line: None,
        text: format!("not graded: {why}"),
    }
}
