//! Grading: a [`Plan`] goes into [`run()`], [`Event`]s come out as it works, and a [`Gradebook`] at the end.
//!
//! `stress` shares the stages that build a submission and judge it on a case.

mod builds;
mod events;
mod gradebook;
mod grader;
mod groups;
mod plan;
mod points;
mod preparer;
mod run;
#[cfg(all(test, unix))]
mod tests;
mod worker;

pub use builds::{BUILDS_AHEAD, LazyBuild};
pub use events::{Event, Progress};
pub use gradebook::{CaseResult, Grade, Gradebook, Look, Tally};
pub use grader::Grader;
pub use groups::runs_of;
pub use plan::Plan;
pub use points::{GroupGrade, Hundredths};
pub use preparer::{EASY_DEPTHS, Preparer};
pub use run::run;
pub use worker::Worker;
