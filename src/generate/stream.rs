//! A sampler's boards as text, made in parallel and written in order.

use std::collections::HashSet;
use std::ops::Range;

use super::{GenError, Sampler};
use crate::batch::{InOrder, Pool, ranges};
use crate::format::InputWriter;
use crate::puzzle::Puzzle;
use crate::search::Solver;

/// Gives `sink` the text of all boards, piece by piece, each with its number of boards.
pub fn write_boards<E: From<GenError> + Send>(
    pool: &Pool<Solver>,
    sampler: &Sampler,
    writer: &InputWriter,
    mut sink: impl FnMut(&[u8], u64) -> Result<(), E> + Send,
) -> Result<(), E> {
    sink(writer.header(sampler.count).as_bytes(), 0)?;
    let grain = sampler.grain();
    let jobs = InOrder::new(ranges(sampler.count, grain), if grain == 1 { 256 } else { 4 });
    if !sampler.distinct {
        let work = |solver: &mut Solver, numbers: Range<u64>| {
            let puzzles = sampler.range(numbers, solver)?;
            Ok::<_, GenError>((writer.text(&puzzles), puzzles.len() as u64))
        };
        return pool.run(jobs, work, |made| {
            made.map_err(E::from).and_then(|(text, count)| sink(&text, count))
        });
    }
    let mut distinct =
        Distinct { sampler, seen: Default::default(), solver: pool.any_worker().sibling() };
    let work =
        |solver: &mut Solver, numbers: Range<u64>| (numbers.start, sampler.range(numbers, solver));
    pool.run(jobs, work, |(first, drawn)| {
        let admitted = (first..).zip(drawn?).map(|(nth, puzzle)| distinct.admit(nth, puzzle));
        let puzzles: Vec<Puzzle> = admitted.collect::<Result<_, _>>()?;
        sink(&writer.text(&puzzles), puzzles.len() as u64)
    })
}

/// Replaces repeats, in order, so that the result does not depend on the thread count.
struct Distinct<'a> {
    sampler: &'a Sampler,
    /// The unsolvable boards so far, and the solvable ones, by their keys.
    seen: [HashSet<(u64, u64)>; 2],
    solver: Solver,
}

impl Distinct<'_> {
    fn admit(&mut self, nth: u64, mut puzzle: Puzzle) -> Result<Puzzle, GenError> {
        let mut attempt = 0;
        loop {
            let solvable = puzzle.is_solvable();
            let seen = &mut self.seen[usize::from(solvable)];
            if seen.insert((puzzle.board.key(), puzzle.goal.key())) {
                return Ok(puzzle);
            }
            let used_up = seen.len() as u64 >= self.sampler.population(solvable);
            puzzle = self.sampler.retry(nth, attempt, solvable != used_up, &mut self.solver)?;
            attempt += 1;
        }
    }
}
