//! What to grade, and how.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use crate::judge::build::BuildSettings;
use crate::judge::cases::{AuditRules, Cases};
use crate::judge::roster::Submission;
use crate::problem::Problem;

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
