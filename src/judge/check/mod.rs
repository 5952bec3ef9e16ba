//! An output against the right answers. `compare`, `grade` and `stress` all judge through [`check`].
//!
//! For each board, `extract` finds what the output claims, and `verify` says whether that is right.
//! Once the output has been read, `message` words the first mistake and `hints` looks for its cause.

mod checker;
mod compare;
mod extract;
mod hints;
mod message;
mod verdict;
mod verify;

pub use checker::{AnswerSink, CheckError, check};
pub use compare::{Comparison, NamedOutput};
pub use verdict::{Finding, Outcome, Severity, Verdict};
