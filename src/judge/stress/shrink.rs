//! A failure made as small as it can be: the fewest boards, then the shallowest.
//!
//! Candidates are tried from the smallest up, and the first to fail is kept. So however slow a
//! failing run is, each step pays for only one.

use std::time::{Duration, Instant};

use super::StressError;
use super::rounds::Rounds;
use super::tester::{Failure, Tester};
use crate::generate::{GenError, Random};
use crate::puzzle::Puzzle;
use crate::search::Solver;

/// A depth with more boards than this is sampled.
const TRIES_PER_DEPTH: u64 = 64;
/// How often a failure must come back to count as repeatable.
const REPEATS: usize = 2;

pub struct Shrunk {
    pub failure: Failure,
    pub shrinking: Shrinking,
}

/// How shrinking ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shrinking {
    Complete,
    /// By its deadline, a signal or a fault of the host's, so a smaller failure may exist.
    CutShort,
    /// The same input passed at another try. The failure is the one that was first found.
    DidNotRepeat,
}

/// Takes ten time limits at most, or 10 s if that is more, and then the runs under way. `on_pass` is
/// called for each candidate that did not fail.
pub fn shrink(
    tester: &Tester<'_>,
    rounds: &Rounds<'_>,
    found: Failure,
    on_pass: &mut (dyn FnMut() + Send),
) -> Result<Shrunk, StressError> {
    match shrink_if_repeatable(tester, rounds, &found, on_pass) {
        Ok(Some(shrunk)) => Ok(shrunk),
        Ok(None) => Ok(Shrunk { failure: found, shrinking: Shrinking::DidNotRepeat }),
        // A failure is worth keeping, even if shrinking it was interrupted.
        Err(StressError::Cancelled(_) | StressError::NotRun(_)) => {
            Ok(Shrunk { failure: found, shrinking: Shrinking::CutShort })
        }
        Err(error) => Err(error),
    }
}

fn shrink_if_repeatable(
    tester: &Tester<'_>,
    rounds: &Rounds<'_>,
    found: &Failure,
    on_pass: &mut (dyn FnMut() + Send),
) -> Result<Option<Shrunk>, StressError> {
    if !repeats(tester, found)? {
        return Ok(None);
    }
    let time_limit = match tester.program {
        Some(program) => program.limits(None).cpu,
        None => tester.plan.settings.limits.cpu,
    };
    let deadline = Instant::now() + (10 * time_limit).max(Duration::from_secs(10));
    let mut shrinker = Shrinker { tester, rounds, failure: found.clone(), deadline, on_pass };
    shrinker.drop_boards()?;
    for place in 0..shrinker.failure.puzzles.len() {
        if shrinker.has_time() {
            shrinker.move_along_path(place)?;
            shrinker.try_shallower_boards(place)?;
        }
    }
    let shrinking = if shrinker.has_time() { Shrinking::Complete } else { Shrinking::CutShort };
    let failure = shrinker.failure;
    if failure.puzzles != found.puzzles && !repeats(tester, &failure)? {
        return Ok(None);
    }
    Ok(Some(Shrunk { failure, shrinking }))
}

fn repeats(tester: &Tester<'_>, failure: &Failure) -> Result<bool, StressError> {
    for _ in 0..REPEATS {
        if tester.try_boards(&mut tester.pool.any_worker(), failure.puzzles.clone())?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

struct Shrinker<'a> {
    tester: &'a Tester<'a>,
    rounds: &'a Rounds<'a>,
    /// The smallest so far.
    failure: Failure,
    deadline: Instant,
    on_pass: &'a mut (dyn FnMut() + Send),
}

impl Shrinker<'_> {
    fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    /// Keeps the first candidate that fails, and says whether there was one.
    fn try_each<J>(
        &mut self,
        candidates: impl Iterator<Item = J> + Send,
        boards_for: impl Fn(J, &mut Solver) -> Result<Vec<Puzzle>, GenError> + Sync,
    ) -> Result<bool, StressError> {
        let in_time = candidates.take_while(|_| Instant::now() < self.deadline);
        let Some(failure) = self.tester.first_failure(in_time, boards_for, |_| (self.on_pass)())?
        else {
            return Ok(false);
        };
        self.failure = failure;
        Ok(true)
    }

    /// Delta debugging: cut the list into ever more pieces, and try each alone and all but each.
    fn drop_boards(&mut self) -> Result<(), StressError> {
        let mut pieces = 2;
        while self.failure.puzzles.len() > 1 && self.has_time() {
            let all = self.failure.puzzles.clone();
            let width = all.len().div_ceil(pieces);
            let ranges =
                (0..all.len()).step_by(width).map(|start| start..all.len().min(start + width));
            let alone = ranges.clone().map(|range| all[range].to_vec());
            let without = ranges.map(|range| [&all[..range.start], &all[range.end..]].concat());
            // Of two pieces, all but one is just the other.
            let without = without.take(if pieces == 2 { 0 } else { pieces });
            let is_smaller = self.try_each(alone.chain(without), |puzzles, _| Ok(puzzles))?;
            if is_smaller && self.failure.puzzles.len() <= width {
                pieces = 2;
            } else if is_smaller {
                pieces = (pieces - 1).max(2);
            } else if width > 1 {
                pieces *= 2;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Replaces the board at `place` with one from its own shortest path, which is quick to try.
    fn move_along_path(&mut self, place: usize) -> Result<(), StressError> {
        let puzzles = self.failure.puzzles.clone();
        let Puzzle { mut board, goal } = puzzles[place];
        let path = self.tester.pool.any_worker().solver.shortest_path(puzzles[place])?;
        let mut simpler = Vec::new();
        match path {
            Some(path) => {
                for step in path {
                    board = board.moved(step).expect("the solver's moves are legal");
                    simpler.push(board);
                }
                simpler.reverse();
            }
            None if board == goal.with_other_parity() => simpler.push(goal),
            None => simpler.extend([goal, goal.with_other_parity()]),
        }
        self.try_each(simpler.into_iter(), |board, _| {
            Ok(replaced(&puzzles, place, Puzzle { board, goal }))
        })?;
        Ok(())
    }

    /// Replaces the board at `place` with any shallower one, trying some of each depth.
    fn try_shallower_boards(&mut self, place: usize) -> Result<(), StressError> {
        let puzzles = self.failure.puzzles.clone();
        let Some(own_depth) = self.tester.pool.any_worker().solver.distance(puzzles[place])? else {
            return Ok(());
        };
        let by_depth = &self.rounds.depth_sampler().by_depth;
        let random = Random::new(self.tester.plan.seed);
        let boards_at = |depth: u8| by_depth.count(&(depth..=depth)).unwrap_or(u64::MAX);
        let tries = (0..own_depth).flat_map(|depth| {
            (0..boards_at(depth).min(TRIES_PER_DEPTH)).map(move |nth| (depth, nth))
        });
        self.try_each(tries, |(depth, nth), solver| {
            let random = &mut random.fork(depth.into()).fork(nth);
            let puzzle = if boards_at(depth) <= TRIES_PER_DEPTH {
                by_depth.nth(&(depth..=depth), nth, random).expect("it is below the count")
            } else {
                by_depth.draw(&(depth..=depth), random, solver)?
            };
            Ok(replaced(&puzzles, place, puzzle))
        })?;
        Ok(())
    }
}

fn replaced(puzzles: &[Puzzle], place: usize, puzzle: Puzzle) -> Vec<Puzzle> {
    let mut puzzles = puzzles.to_vec();
    puzzles[place] = puzzle;
    puzzles
}
