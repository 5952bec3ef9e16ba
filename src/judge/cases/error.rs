//! Why the paths on a command line give no cases.

use std::fmt::Display;
use std::path::Path;

use crate::read::Notice;
use crate::support::escape;

#[derive(Debug, thiserror::Error)]
pub enum CasesError {
    #[error("cannot read {file}: {cause}")]
    Unreadable { file: String, cause: String },
    #[error("{0} is a program, not a case: put --solution before it")]
    IsProgram(String),
    #[error(
        "no case in {0}: looked for N.in, inputN.txt, files in an input/ folder, or a table's rows"
    )]
    NoCase(String),
    #[error(
        "{0} is no table, so it has no --expected-column: name its board's column with --column"
    )]
    NoTable(String),
    #[error("{0}")]
    BadTable(Notice),
}

impl CasesError {
    pub(super) fn unreadable(path: &Path, cause: impl Display) -> CasesError {
        CasesError::Unreadable { file: escape::path(path), cause: cause.to_string() }
    }
}
