//! The submissions that `--solution` names.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Submission, is_submission};
use crate::format::read::{Level, Notice};
use crate::support::escape;

#[derive(Debug, thiserror::Error)]
pub enum SubmissionError {
    #[error("cannot read {file}: {error}")]
    Unreadable { file: String, error: io::Error },
    #[error("no submission in {0}")]
    EmptyFolder(String),
}

/// The submission that `path` is, or those in it if it is a folder. `warn` is told of its other entries.
pub fn find_submissions(
    path: &Path,
    mut warn: impl FnMut(Notice),
) -> Result<Vec<Submission>, SubmissionError> {
    let unreadable = |error| SubmissionError::Unreadable { file: escape::path(path), error };
    if !path.is_dir() {
        fs::File::open(path).map_err(unreadable)?;
        return Ok(vec![Submission::from_file(path.into())]);
    }
    let mut submissions = Vec::new();
    for entry in visible_entries(path).map_err(unreadable)? {
        if is_submission(&entry) {
            submissions.push(Submission::from_file(entry));
        } else {
            warn(not_graded(&entry));
        }
    }
    if submissions.is_empty() {
        return Err(SubmissionError::EmptyFolder(escape::path(path)));
    }
    Ok(submissions)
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
        "a submission is one file, and subfolders are not searched"
    } else {
        "it is no source file and no executable"
    };
    Notice {
        level: Level::Warning,
        file: escape::path(entry).into(),
        line: None,
        text: format!("not graded: {why}"),
    }
}
