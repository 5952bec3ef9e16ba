//! Trying lists of boards on one program, or on the engines.

use super::cross_check::cross_check;
use super::saving::FAILURE_FILE;
use super::{StressError, StressPlan};
use crate::batch::{InOrder, Pool};
use crate::generate::{GenError, GeneratedCase};
use crate::judge::cases::SoundCase;
use crate::judge::check::{Finding, Outcome};
use crate::judge::grade::{Grader, Worker, runs_of};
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
    /// The group that judged it so.
    pub group: Option<String>,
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
    /// Runs `puzzles` as one case, for each group that selects it, until it fails.
    pub fn try_boards(
        &self,
        worker: &mut Worker,
        puzzles: Vec<Puzzle>,
    ) -> Result<Option<Failure>, StressError> {
        let Some(program) = self.program else {
            let finding = cross_check(worker, &puzzles)?;
            return Ok(if finding.is_accepted() {
                None
            } else {
                Some(Failure { puzzles, finding, group: None })
            });
        };
        let problem = &self.plan.problem;
        let case = SoundCase::from(GeneratedCase::new(
            problem,
            &puzzles,
            FAILURE_FILE,
            &mut worker.solver,
        )?);
        for groups in runs_of(problem, None, case.facts) {
            let judged = self.grader.judge(worker, program, &case, &groups)?;
            for (finding, group) in judged.findings.into_iter().zip(groups) {
                if finding.outcome == Outcome::NotRun {
                    return Err(StressError::NotRun(finding.into()));
                }
                if !finding.is_accepted() {
                    let group = group.map(|nth| problem.groups[nth].name.clone());
                    return Ok(Some(Failure { puzzles, finding, group }));
                }
            }
        }
        Ok(None)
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
            Ok((puzzles.len() as u64, self.try_boards(worker, puzzles)?))
        };
        let ended = self.pool.run(InOrder::new(jobs, AHEAD), try_job, |tried| {
            let (boards, failure) = tried.map_err(EarlyEnd::Error)?;
            if let Some(failure) = failure {
                return Err(EarlyEnd::Found(failure.into()));
            }
            on_pass(boards);
            Ok(())
        });
        match ended {
            Ok(()) => Ok(None),
            Err(EarlyEnd::Found(failure)) => Ok(Some(*failure)),
            Err(EarlyEnd::Error(error)) => Err(error),
        }
    }
}
