//! Generated boards against a program, or against the engines, until one fails.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::cross_check::cross_check;
use super::saving::{FAILURE_FILE, save_failure};
use super::{Desk, Finding, Grader, Prepared};
use crate::batch::{InOrder, Pool, ranges};
use crate::generate::{GenError, MadeCase, Random, Sampler, Spread, suite};
use crate::puzzle::{MAX_RANKED_CELLS, Puzzle};
use crate::runner::{Program, RunError};
use crate::search::{SolveError, Solver};

#[derive(Debug, thiserror::Error)]
pub enum StressError {
    #[error(transparent)]
    Generate(#[from] GenError),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Solve(#[from] SolveError),
    #[error(transparent)]
    Save(#[from] std::io::Error),
}

/// One run's boards, and what was wrong.
#[derive(Clone, Debug)]
pub struct Failure {
    pub puzzles: Vec<Puzzle>,
    pub finding: Finding,
}

/// The boards of a stress test, as a function of their number.
pub struct Plan<'a> {
    pub count: u64,
    pub seed: u64,
    grader: &'a Grader<'a>,
    spread: OnceLock<Spread>,
    boards: Boards,
}

enum Boards {
    All(Sampler),
    /// These first, then random ones.
    Suite(Vec<Puzzle>),
}

impl<'a> Plan<'a> {
    pub fn all(grader: &'a Grader<'a>, seed: u64) -> Result<Plan<'a>, GenError> {
        let sampler = Sampler::all(grader.problem, MAX_RANKED_CELLS)?;
        Ok(Plan {
            count: sampler.count,
            seed,
            grader,
            spread: OnceLock::new(),
            boards: Boards::All(sampler),
        })
    }

    pub fn random(
        grader: &'a Grader<'a>,
        seed: u64,
        count: u64,
        solver: &mut Solver,
    ) -> Result<Plan<'a>, GenError> {
        let spread = Spread::new(grader.problem);
        let single = suite(grader.problem, &spread, seed, solver)?
            .into_iter()
            .filter(|case| case.puzzles.len() == 1);
        let boards = Boards::Suite(single.flat_map(|case| case.puzzles).collect());
        Ok(Plan { count, seed, grader, spread: spread.into(), boards })
    }

    pub(super) fn spread(&self) -> &Spread {
        self.spread.get_or_init(|| Spread::new(self.grader.problem))
    }

    fn puzzles(&self, numbers: Range<u64>, solver: &mut Solver) -> Result<Vec<Puzzle>, GenError> {
        match &self.boards {
            Boards::All(sampler) => sampler.range(numbers, solver),
            Boards::Suite(first) => {
                let mut random =
                    |nth| self.spread().draw(&mut Random::new(self.seed).fork(nth), solver);
                numbers
                    .map(|nth| {
                        first.get(nth as usize).map_or_else(|| random(nth), |&puzzle| Ok(puzzle))
                    })
                    .collect()
            }
        }
    }
}

/// Why a search for a failure ended early.
enum Halt {
    Found(u64, Box<Failure>),
    Error(StressError),
}

pub struct Stress<'a> {
    pub pool: &'a Pool<Desk>,
    pub plan: &'a Plan<'a>,
    /// `None` sets the engines against each other.
    pub program: Option<&'a Program>,
}

impl Stress<'_> {
    pub(super) fn grader(&self) -> &Grader<'_> {
        self.plan.grader
    }

    /// The first failure, with the number of runs before it. `passed` is told of each run's boards.
    pub fn hunt(
        &self,
        batch: u64,
        passed: impl Fn(u64) + Sync,
    ) -> Result<Option<(u64, Failure)>, StressError> {
        let rounds = ranges(self.plan.count, batch);
        self.first_failure(rounds, |numbers, solver| self.plan.puzzles(numbers, solver), passed)
    }

    /// Tries what `make` makes of each job, in parallel. The first to fail is the same at any `-j`.
    pub(super) fn first_failure<J>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        make: impl Fn(J, &mut Solver) -> Result<Vec<Puzzle>, GenError> + Sync,
        passed: impl Fn(u64) + Sync,
    ) -> Result<Option<(u64, Failure)>, StressError> {
        let work = |desk: &mut Desk, job| {
            let puzzles = make(job, &mut desk.solver)?;
            Ok(Failure { finding: self.attempt(desk, &puzzles)?, puzzles })
        };
        let mut runs = 0;
        let halt =
            self.pool.run(InOrder::new(jobs, 16), work, |tried: Result<Failure, StressError>| {
                let tried = tried.map_err(Halt::Error)?;
                if !tried.finding.is_accepted() {
                    return Err(Halt::Found(runs, Box::new(tried)));
                }
                runs += 1;
                passed(tried.puzzles.len() as u64);
                Ok(())
            });
        match halt {
            Ok(()) => Ok(None),
            Err(Halt::Found(runs, failure)) => Ok(Some((runs, *failure))),
            Err(Halt::Error(error)) => Err(error),
        }
    }

    pub(super) fn attempt(
        &self,
        desk: &mut Desk,
        puzzles: &[Puzzle],
    ) -> Result<Finding, StressError> {
        let Some(program) = self.program else {
            let mut findings = puzzles.iter().map(|&puzzle| cross_check(desk, puzzle));
            let first = findings.find(|finding| !finding.as_ref().is_ok_and(Finding::is_accepted));
            return first.unwrap_or_else(|| Ok(Finding::accepted()));
        };
        let made = MadeCase::new(self.grader().problem, puzzles, FAILURE_FILE, &mut desk.solver)?;
        Ok(self.grader().judge(desk, Ok(program), &Prepared::generated(made))?.finding)
    }

    /// Saves `puzzles` with their answers, and gives the input's path.
    pub fn save(&self, puzzles: &[Puzzle], folder: Option<&Path>) -> Result<PathBuf, StressError> {
        let made = MadeCase::new(
            self.grader().problem,
            puzzles,
            FAILURE_FILE,
            &mut self.pool.any_worker().solver,
        )?;
        Ok(save_failure(folder, &made.input, &self.grader().auditor.writer.text(&made.solved))?)
    }
}
