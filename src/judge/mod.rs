//! Verdicts: checking outputs, finding and grading cases, stress-testing, and reports.

mod audit;
mod cases;
mod checker;
mod compare;
mod coverage;
mod hints;
mod pairing;
mod reply;
pub mod report;
mod verdict;

pub use audit::{Audit, Auditor, Desk};
pub use cases::Cases;
pub use compare::{Comparison, Output};
pub use coverage::{Coverage, Covered, Summary};
pub use verdict::{Finding, Outcome, Tally, Verdict};
