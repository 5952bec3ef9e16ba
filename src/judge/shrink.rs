//! A failure made as small as it can be: the fewest boards, then the shallowest.
//!
//! Candidates are tried from the smallest up, and the first to fail is kept. So however slow a
//! failing run is, each step pays for only one.

use std::time::{Duration, Instant};

use super::stress::{Failure, Stress, StressError};
use crate::generate::{GenError, Random};
use crate::puzzle::Puzzle;
use crate::search::Solver;

/// A depth with more boards than this is sampled.
const TRIES_PER_DEPTH: u64 = 64;
/// How often a failure must come back to count as repeatable.
const REPEATS: usize = 2;

pub struct Shrunk {
    pub failure: Failure,
    /// If not, `failure` is the one that was first found.
    pub repeats: bool,
    pub out_of_time: bool,
}

struct Shrinker<'a> {
    stress: &'a Stress<'a>,
    failure: Failure,
    deadline: Instant,
    tried: &'a (dyn Fn(u64) + Sync),
}

impl Stress<'_> {
    /// Takes ten time limits at most, or 10 s if that is more, and then the runs under way.
    /// `tried` is told of each run that passed.
    pub fn shrink(
        &self,
        found: &Failure,
        tried: impl Fn(u64) + Sync,
    ) -> Result<Shrunk, StressError> {
        let unsteady = Shrunk { failure: found.clone(), repeats: false, out_of_time: false };
        if !self.repeats(found)? {
            return Ok(unsteady);
        }
        let deadline =
            Instant::now() + (10 * self.grader().limits.cpu).max(Duration::from_secs(10));
        let mut shrinker =
            Shrinker { stress: self, failure: found.clone(), deadline, tried: &tried };
        shrinker.drop_boards()?;
        for place in 0..shrinker.failure.puzzles.len() {
            if Instant::now() < deadline {
                shrinker.simplify(place)?;
            }
        }
        let (failure, out_of_time) = (shrinker.failure, Instant::now() >= deadline);
        let steady = failure.puzzles == found.puzzles || self.repeats(&failure)?;
        Ok(if steady { Shrunk { failure, repeats: true, out_of_time } } else { unsteady })
    }

    fn repeats(&self, failure: &Failure) -> Result<bool, StressError> {
        for _ in 0..REPEATS {
            if self.attempt(&mut self.pool.any_worker(), &failure.puzzles)?.is_accepted() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Shrinker<'_> {
    /// Keeps the first candidate that fails, and says whether there was one.
    fn try_each<J>(
        &mut self,
        jobs: impl Iterator<Item = J> + Send,
        make: impl Fn(J, &mut Solver) -> Result<Vec<Puzzle>, GenError> + Sync,
    ) -> Result<bool, StressError> {
        let in_time = jobs.take_while(|_| Instant::now() < self.deadline);
        let found = self.stress.first_failure(in_time, make, self.tried)?;
        Ok(found.map(|(_, failure)| self.failure = failure).is_some())
    }

    /// Delta debugging: cut the list into ever more pieces, and try each alone and all but each.
    fn drop_boards(&mut self) -> Result<(), StressError> {
        let mut pieces = 2;
        while let len @ 2.. = self.failure.puzzles.len()
            && Instant::now() < self.deadline
        {
            let (all, width) = (self.failure.puzzles.clone(), len.div_ceil(pieces));
            let ranges = (0..len).step_by(width).map(|start| start..len.min(start + width));
            let alone = ranges.clone().map(|range| all[range].to_vec());
            let without = ranges
                .filter(|_| pieces > 2)
                .map(|range| [&all[..range.start], &all[range.end..]].concat());
            pieces = match self.try_each(alone.chain(without), |puzzles, _| Ok(puzzles))? {
                true if self.failure.puzzles.len() <= width => 2,
                true => (pieces - 1).max(2),
                false if width == 1 => break,
                false => 2 * pieces,
            };
        }
        Ok(())
    }

    /// Puts a shallower board at `place`: first one from its own path, which is quick, then any.
    fn simplify(&mut self, place: usize) -> Result<(), StressError> {
        let others = self.failure.puzzles.clone();
        let with = |puzzle| [&others[..place], &[puzzle], &others[place + 1..]].concat();
        let Puzzle { board, goal } = others[place];
        let on_the_way: Vec<_> = match self.stress.pool.any_worker().solver.solve(board, goal)? {
            Some(path) => path
                .iter()
                .scan(board, |board, &step| {
                    *board = board.moved(step)?;
                    Some(*board)
                })
                .collect(),
            None => [goal.twin(), goal].into_iter().filter(|&simpler| simpler != board).collect(),
        };
        self.try_each(on_the_way.into_iter().rev(), |board, _| Ok(with(Puzzle { board, goal })))?;

        let depth =
            self.stress.pool.any_worker().solver.answer(self.failure.puzzles[place], None)?.moves();
        let (atlas, random) =
            (&self.stress.plan.spread().atlas, Random::new(self.stress.plan.seed));
        let listed =
            |depth: u8| atlas.count(&(depth..=depth)).filter(|&count| count <= TRIES_PER_DEPTH);
        let tries = (0..depth.unwrap_or(0)).flat_map(|depth| {
            (0..listed(depth).unwrap_or(TRIES_PER_DEPTH)).map(move |nth| (depth, nth))
        });
        self.try_each(tries, |(depth, nth), solver| {
            let random = &mut random.fork(depth.into()).fork(nth);
            let each = listed(depth).and_then(|_| atlas.nth(&(depth..=depth), nth, random));
            each.map_or_else(|| atlas.draw(&(depth..=depth), random, solver), Ok).map(with)
        })?;
        Ok(())
    }
}
