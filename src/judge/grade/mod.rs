//! Grading: a [`Plan`] goes into [`run()`], [`Event`]s come out as it works, and a [`Gradebook`] at the end.
//!
//! `stress` shares the stages that build a submission and judge it on a case.

mod builds;
mod events;
mod gradebook;
mod grader;
mod groups;
mod points;
mod run;
#[cfg(all(test, unix))]
mod tests;
mod worker;

pub use builds::{BUILDS_AHEAD, LazyBuild};
pub use events::{Event, Progress};
pub use gradebook::{CaseResult, Grade, Gradebook, Tally};
pub use grader::Grader;
pub use groups::runs_of;
pub use points::{GroupGrade, Hundredths};
pub use run::run;
pub use worker::Worker;

use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::cases::{AuditRules, Cases};
use crate::judge::build::BuildSettings;
use crate::judge::roster::Submission;
use crate::problem::Problem;

/// What to grade, and how.
pub struct Plan {
    pub problem: Problem,
    pub cases: Cases,
    /// With none, the cases' expected files are graded in their place.
    pub submissions: Vec<Submission>,
    pub settings: BuildSettings,
    pub jobs: NonZero<usize>,
    pub audit_rules: AuditRules,
    /// Whether the gradebook keeps the result of every case, and not only their count.
    pub keep_results: bool,
}

impl Plan {
    pub fn is_audit(&self) -> bool {
        self.submissions.is_empty()
    }

    /// Every file that grading may read.
    pub fn input_files(&self) -> Vec<&Path> {
        let mut files = self.cases.files();
        files.extend(self.problem.file.as_deref());
        files.extend(self.problem.program.with.iter().map(PathBuf::as_path));
        files.extend(self.submissions.iter().flat_map(Submission::files));
        files
    }
}
