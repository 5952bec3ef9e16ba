//! Generated boards against a program, or against the engines, until one fails.
//!
//! `boards` chooses the boards and `tester` tries them. `history` holds what the runs have shown. A
//! failure is kept as a case by `saving`, and then made as small as it can be in `shrink`.

mod boards;
mod cross_check;
mod history;
mod run;
mod saving;
mod shrink;
mod tester;

pub use run::run;
pub use shrink::{Shrinking, Shrunk};
pub use tester::Failure;

use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::check::Finding;
use super::grade::Progress;
use crate::generate::GenError;
use crate::judge::build::BuildSettings;
use crate::judge::roster::Submission;
use crate::problem::Problem;
use crate::support::Cancelled;

/// What to stress-test, and how.
pub struct StressPlan {
    pub problem: Problem,
    /// With none, the engines are tested against each other.
    pub submissions: Vec<Submission>,
    pub settings: BuildSettings,
    pub jobs: NonZero<usize>,
    pub amount: Amount,
    pub seed: u64,
    pub boards_per_run: u64,
    /// `None` makes a new folder for each failure.
    pub save_in: Option<PathBuf>,
}

/// How many boards each submission gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Amount {
    Boards(u64),
    /// As many as it gets through in this time.
    Time(Duration),
    /// Every board that the problem allows.
    All,
}

/// What a stress test tells its listener. A `submission` of `None` stands for the engines.
pub enum StressEvent<'a> {
    Progress(Progress),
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

#[derive(Debug, thiserror::Error)]
pub enum StressError {
    #[error(transparent)]
    Generate(GenError),
    #[error("--batch needs several boards a run, but this problem has one because of {0}")]
    OneBoardARun(&'static str),
    /// The host could not make a run. That ends the test of one submission, not of the others.
    #[error("{}", .0.message)]
    NotRun(Box<Finding>),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<GenError> for StressError {
    fn from(error: GenError) -> StressError {
        match error {
            GenError::Cancelled(cancelled) => cancelled.into(),
            other => StressError::Generate(other),
        }
    }
}
