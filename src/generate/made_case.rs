//! Generated boards as a case: the input file, and its answers.

use super::GenError;
use crate::batch::solve_batch;
use crate::format::read::{Parser, Rules};
use crate::format::{Format, InputWriter, Problem, Solved};
use crate::puzzle::Puzzle;
use crate::search::Solver;

pub struct MadeCase {
    pub input: Vec<u8>,
    pub solved: Solved,
}

impl MadeCase {
    /// `file` is what messages will call the input.
    pub fn new(
        problem: &Problem,
        puzzles: &[Puzzle],
        file: &str,
        solver: &mut Solver,
    ) -> Result<MadeCase, GenError> {
        let input = InputWriter::new(problem, Format::Text).file(puzzles);
        // Reading the input back gives each board the line that it has in the file.
        let rules = Rules { size: Some(problem.size_or_default()), ..problem.rules() };
        let batch = Parser::new(file.into(), &rules).read_whole(&input);
        let solved = solve_batch(solver, batch, rules.expects_paths)?;
        if solved.timeouts() > 0 { Err(GenError::Stopped) } else { Ok(MadeCase { input, solved }) }
    }
}
