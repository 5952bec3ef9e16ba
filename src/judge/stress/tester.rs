//! Trying lists of boards on one program, or on the engines.

use super::cross_check::cross_check;
use super::saving::FAILURE_FILE;
use super::{StressError, StressPlan};
use crate::batch::{InOrder, Pool};
use crate::generate::{GenError, GeneratedCase};
use crate::judge::check::{Finding, Outcome};
use crate::judge::grade::{Grader, Worker};
use crate::judge::submission::Program;
use crate::puzzle::Puzzle;
use crate::search::Solver;

/// How many passed runs may wait behind a slow one, for each worker. They are wasted if it fails.
const AHEAD: usize = 16;

/// One run's boards, and what was wrong.
#[derive(Clone, Debug)]
pub struct Failure {
    pub puzzles: Vec<Puzzle>,
    pub finding: Finding,
}

pub struct Tester<'a> {
    pub plan: &'a StressPlan,
    pub pool: &'a Pool<Worker>,
    pub grader: &'a Grader<'a>,
    /// `None` sets the engines against each other.
    pub program: Option<&'a Program>,
}

/// Why a search for a failure ended early.
enum EarlyEnd {
    Found(Box<Failure>),
    Error(StressError),
}

impl Tester<'_> {
    /// Makes one run of `puzzles`.
    pub fn try_boards(
        &self,
        worker: &mut Worker,
        puzzles: &[Puzzle],
    ) -> Result<Finding, StressError> {
        let Some(program) = self.program else {
            return Ok(cross_check(worker, puzzles)?);
        };
        let case =
            GeneratedCase::new(&self.plan.problem, puzzles, FAILURE_FILE, &mut worker.solver)?;
        let (finding, _) = self.grader.judge(worker, program, &case.into())?;
        if finding.outcome == Outcome::NotRun {
            return Err(StressError::NotRun(finding.into()));
        }
        Ok(finding)
    }

    /// Makes a run for each job, in parallel, of the boards that `boards_for` gives for it. The first
    /// to fail is the same at any `-j`. `on_pass` gets the number of boards in each run before it.
    pub fn first_failure<J>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        boards_for: impl Fn(J, &mut Solver) -> Result<Vec<Puzzle>, GenError> + Sync,
        mut on_pass: impl FnMut(u64) + Send,
    ) -> Result<Option<Failure>, StressError> {
        let try_job = |worker: &mut Worker, job| {
            let puzzles = boards_for(job, &mut worker.solver)?;
            Ok((self.try_boards(worker, &puzzles)?, puzzles))
        };
        let ended = self.pool.run(InOrder::new(jobs, AHEAD), try_job, |tried| {
            let (finding, puzzles) = tried.map_err(EarlyEnd::Error)?;
            if !finding.is_accepted() {
                return Err(EarlyEnd::Found(Box::new(Failure { puzzles, finding })));
            }
            on_pass(puzzles.len() as u64);
            Ok(())
        });
        match ended {
            Ok(()) => Ok(None),
            Err(EarlyEnd::Found(failure)) => Ok(Some(*failure)),
            Err(EarlyEnd::Error(error)) => Err(error),
        }
    }
}
