//! What a worker does with a batch: it searches, and formats the answers.

use std::time::Duration;

use parking_lot::Mutex;

use super::pool::Pool;
use super::reader::{JobSizes, Reader};
use super::source::Input;
use super::stopwatch::Stopwatch;
use crate::read::{Batch, Entry, Goals, ReadOptions};
use crate::search::{Answer, Engine, SolveError, Solver};
use crate::support::Cancelled;
use crate::write::{AnswerWriter, Solved};

pub fn solve_batch(
    solver: &mut Solver,
    batch: Batch,
    with_paths: bool,
) -> Result<Solved, Cancelled> {
    let mut answers = Vec::with_capacity(batch.len());
    let mut paths = Vec::new();
    for entry in &batch.entries {
        let paths = if with_paths { Some(&mut paths) } else { None };
        match entry {
            Entry::Ranked(boards) => match boards.goals {
                Goals::Shared(goal) => {
                    solver.answer_ranked(&boards.ranks, goal, &mut answers, paths)?
                }
                Goals::Paired(size) => {
                    solver.answer_pairs(boards.ranks.as_chunks().0, size, &mut answers, paths)?
                }
            },
            Entry::One(item) => match item.puzzle {
                Some(puzzle) => answers.push(solver.answer(puzzle, paths)?.pack()),
                None => answers.push(Answer::Invalid.pack()),
            },
        }
    }
    Ok(Solved { batch, answers, paths })
}

/// Turns whole inputs into answers, on a pool.
pub struct BatchSolver<'a> {
    pub options: &'a ReadOptions,
    /// The engine of the pool's solvers.
    pub engine: Engine,
    pub writer: &'a AnswerWriter,
}

impl BatchSolver<'_> {
    /// Gives `sink` every batch of `inputs` in order, with its answers as text.
    ///
    /// The pool's solvers must have no `Cancel` that can be set. A worker may be blocked on a pipe,
    /// where it could not see one, so the commands that read streams end by exiting instead.
    pub fn run<E: From<SolveError> + Send>(
        &self,
        pool: &Pool<Solver>,
        inputs: Vec<Input<'_>>,
        sink: impl FnMut(&Solved, &[u8]) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        self.run_measured(pool, inputs, |_| {}, sink)?;
        Ok(())
    }

    /// Like `run`, but each worker also shows its batches to `count`, in no order. Returns the time
    /// spent on what only one worker can do at a time, the sink included.
    pub fn run_measured<E: From<SolveError> + Send>(
        &self,
        pool: &Pool<Solver>,
        inputs: Vec<Input<'_>>,
        count: impl Fn(&Solved) + Sync,
        mut sink: impl FnMut(&Solved, &[u8]) -> Result<(), E> + Send,
    ) -> Result<Duration, E> {
        let sizes = JobSizes {
            engine: self.engine,
            most_boards: self.writer.batch_size(),
            workers: pool.workers().len(),
        };
        let sequential = Stopwatch::default();
        // A new buffer for a block's text would cost a page fault for every 4 KiB.
        let spare_texts: Mutex<Vec<Vec<u8>>> = Mutex::default();
        let work = |solver: &mut Solver, batch: Batch| {
            if let Some(size) = batch.size() {
                self.engine.check_size(size)?;
            }
            let solved = solve_batch(solver, batch, self.writer.needs_paths())
                .expect("these solvers cannot be cancelled");
            count(&solved);
            let mut text = spare_texts.lock().pop().unwrap_or_default();
            text.clear();
            self.writer.write(&solved, &mut text);
            Ok::<_, SolveError>((solved, text))
        };
        let mut write = |result: Result<(Solved, Vec<u8>), SolveError>| {
            let (solved, text) = result?;
            sink(&solved, &text)?;
            spare_texts.lock().push(text);
            Ok::<_, E>(())
        };
        let reader = Reader::new(inputs, self.options, sizes, &sequential);
        pool.run(reader, work, |result| sequential.time(|| write(result)))?;
        Ok(sequential.total())
    }
}
