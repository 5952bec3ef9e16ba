//! What the reader has to say about an input.

use std::fmt;
use std::sync::Arc;

/// How much a [`Notice`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Note,
    Warning,
    /// The number above the boards is not their count. It is shown as a warning.
    WrongCount,
    /// One board is invalid; its place is kept.
    Invalid,
    /// The file, or the rest of it, could not be read.
    Failure,
}

/// Something to tell the user about an input. Its text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub level: Level,
    pub file: Arc<str>,
    pub line: Option<u64>,
    pub text: String,
}

impl Notice {
    pub fn is_error(&self) -> bool {
        matches!(self.level, Level::Invalid | Level::Failure)
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = match self.line {
            Some(line) => format!(":{line}"),
            None => String::new(),
        };
        let level = match self.level {
            Level::Note => "note: ",
            Level::Warning | Level::WrongCount => "warning: ",
            Level::Invalid | Level::Failure => "",
        };
        write!(f, "{}{line}: {level}{}", self.file, self.text)
    }
}
