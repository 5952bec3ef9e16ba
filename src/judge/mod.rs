//! Verdicts: checking outputs, finding and grading cases, stress-testing, and reports.

mod audit;
mod cases;
mod checker;
mod compare;
mod coverage;
mod cross_check;
mod desk;
mod hints;
mod pairing;
mod reply;
pub mod report;
mod saving;
mod shrink;
mod stress;
mod submission;
mod trial;
mod verdict;

pub use audit::{Audit, Auditor};
pub use cases::{Case, Cases};
pub use compare::{Comparison, Output};
pub use coverage::{Coverage, Covered, Summary};
pub use desk::Desk;
pub use shrink::Shrunk;
pub use stress::{Failure, Plan, Stress, StressError};
pub use submission::Submission;
pub use trial::{Grader, Prepared};
pub use verdict::{Finding, Outcome, Tally, Verdict};
