//! What a stress test tells its listener.

use std::path::Path;

use super::Shrunk;
use crate::judge::check::Finding;
use crate::judge::grade::Progress;
use crate::judge::roster::Submission;

/// A `submission` of `None` stands for the engines.
pub enum StressEvent<'a> {
    Progress(Progress),
    /// What was chosen or left out on the way to the submission's program.
    Notes {
        submission: &'a Submission,
        notes: &'a [String],
    },
    /// The submission was right on all boards that it got, or could not be tested, as `finding` says.
    Finished {
        submission: Option<&'a Submission>,
        finding: &'a Finding,
    },
    /// The submission failed its run with this number, counting from 1. The failure is saved at `path`.
    Failed {
        submission: Option<&'a Submission>,
        run: u64,
        shrunk: &'a Shrunk,
        path: &'a Path,
    },
}
