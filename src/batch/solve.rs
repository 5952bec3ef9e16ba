//! Reading, solving and formatting, put together.

use super::batches::Batches;
use super::pool::Pool;
use super::source::Input;
use crate::format::Solved;
use crate::format::read::{Batch, Entry, ReadOptions};
use crate::format::write::AnswerWriter;
use crate::search::{Answer, Engine, SolveError, Solver};
use crate::support::Cancelled;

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
            Entry::Ranked(boards) => {
                solver.answer_ranked(&boards.ranks, boards.goal, &mut answers, paths)?
            }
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
        mut sink: impl FnMut(Solved, Vec<u8>) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let batch_size = |size| self.engine.batch_size(size).min(self.writer.batch_size());
        let work = |solver: &mut Solver, batch: Batch| {
            if let Some(size) = batch.size() {
                self.engine.check_size(size)?;
            }
            let solved = solve_batch(solver, batch, self.writer.needs_paths())
                .expect("these solvers cannot be cancelled");
            let text = self.writer.text(&solved);
            Ok::<_, SolveError>((solved, text))
        };
        pool.run(Batches::new(inputs, self.options, batch_size), work, |result| {
            let (solved, text) = result?;
            sink(solved, text)
        })
    }
}
