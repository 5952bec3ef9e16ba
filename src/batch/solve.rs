//! Reading, solving and formatting, put together.

use super::feed::Batches;
use super::pool::Pool;
use super::source::Input;
use crate::format::read::{Batch, Entry, Rules};
use crate::format::{AnswerWriter, Solved};
use crate::search::{Answer, Engine, SolveError, Solver};

pub fn solve_batch(
    solver: &mut Solver,
    batch: Batch,
    with_paths: bool,
) -> Result<Solved, SolveError> {
    let (mut answers, mut paths) = (Vec::with_capacity(batch.len()), Vec::new());
    for entry in &batch.entries {
        let paths = Some(&mut paths).filter(|_| with_paths);
        match entry {
            Entry::Run(run) => solver.answer_ranked(&run.ranks, run.goal, &mut answers, paths)?,
            Entry::One(item) => {
                let answer = item.puzzle.map(|puzzle| solver.answer(puzzle, paths)).transpose()?;
                answers.push(answer.unwrap_or(Answer::Invalid).pack());
            }
        }
    }
    Ok(Solved { batch, answers, paths })
}

/// How to turn inputs into answers.
pub struct Solving<'a> {
    pub rules: &'a Rules,
    /// The engine of the pool's solvers.
    pub engine: Engine,
    pub writer: &'a AnswerWriter,
}

impl Solving<'_> {
    /// Gives `sink` every batch of `inputs` in order, with its answers as text.
    pub fn run<E: From<SolveError> + Send>(
        &self,
        pool: &Pool<Solver>,
        inputs: Vec<Input<'_>>,
        mut sink: impl FnMut(Solved, Vec<u8>) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let grain = |size| self.engine.grain(size).min(self.writer.grain());
        let work = |solver: &mut Solver, batch| {
            let solved = solve_batch(solver, batch, self.writer.needs_paths())?;
            let text = self.writer.text(&solved);
            Ok::<_, SolveError>((solved, text))
        };
        pool.run(Batches::new(inputs, self.rules, grain), work, |result| {
            let (solved, text) = result?;
            sink(solved, text)
        })
    }
}
