//! One program on one case.

use std::fs::File;
use std::io::{self, Write};

use super::audit::{Audit, Auditor, Desk};
use super::cases::{Case, Data};
use super::checker::Checker;
use super::submission::abnormal;
use super::{Finding, Outcome, Verdict};
use crate::format::read::{copy_as_plain_text, decoded};
use crate::format::{Format, InputWriter, Problem, Solved};
use crate::puzzle::{MAX_RANKED_CELLS, Puzzle};
use crate::runner::{Limits, Program, RunError};

/// A case with more small boards than this is solved anew for each program instead of kept in memory.
const MAX_KEPT_BOARDS: usize = 1024;

/// A case that is ready for programs.
pub struct Prepared {
    case: Case,
    /// What is wrong with the case itself.
    pub fault: Option<Finding>,
    answers: Option<Vec<Solved>>,
}

impl Prepared {
    pub fn name(&self) -> &str {
        &self.case.name
    }

    /// A case that we made up, and which has no file.
    pub(super) fn generated(solved: Solved) -> Prepared {
        let case = Case { name: String::new(), data: Data::Boards(Box::new(solved.batch.clone())) };
        Prepared { case, fault: None, answers: Some(vec![solved]) }
    }

    /// The outcome of a submission that the system would not start, which says nothing of its answers.
    pub fn not_judged(&self, error: &RunError) -> Outcome {
        let finding = Finding::new(Verdict::JudgeError, error.to_string());
        Outcome { case: self.name().into(), finding, usage: None }
    }

    fn only_puzzle(&self) -> Option<Puzzle> {
        match self.answers.as_deref()? {
            [solved] if solved.answers.len() == 1 => solved.batch.items().next()?.puzzle,
            _ => None,
        }
    }
}

pub struct Grader<'a> {
    pub problem: &'a Problem,
    pub auditor: &'a Auditor,
    pub limits: Limits,
}

impl Grader<'_> {
    /// Audits the case, since a program must not be blamed for wrong test data.
    pub fn prepare(&self, desk: &mut Desk, case: Case) -> (Audit, Prepared) {
        let (mut answers, mut cheap_boards) = (Some(Vec::new()), 0);
        let mut audit = self.auditor.audit(desk, case.clone(), |solved| {
            let first = solved.batch.items().next().and_then(|item| item.puzzle);
            if first.is_some_and(|puzzle| puzzle.board.size().cells() <= MAX_RANKED_CELLS) {
                cheap_boards += solved.answers.len();
            }
            answers.take_if(|_| cheap_boards > MAX_KEPT_BOARDS);
            if let Some(answers) = &mut answers {
                answers.push(solved);
            }
        });
        let fault = audit.finding.take().filter(|finding| !finding.is_accepted());
        let fault = fault.map(|finding| finding.blamed_on_judge(&case.expected_name()));
        (audit, Prepared { case, fault, answers })
    }

    /// `program` is an error if it did not compile.
    pub fn judge(
        &self,
        desk: &mut Desk,
        program: Result<&Program, &Finding>,
        case: &Prepared,
    ) -> Result<Outcome, RunError> {
        let outcome = |finding, usage| Outcome { case: case.name().into(), finding, usage };
        let program = match case.fault.as_ref().map_or(program, Err) {
            Ok(program) => program,
            Err(finding) => return Ok(outcome(finding.clone(), None)),
        };
        let mut run =
            desk.runner.run(program, self.limits, |stdin| self.write_input(&case.case, stdin))?;
        if let Some(finding) = abnormal(&run, self.limits) {
            return Ok(outcome(Finding { puzzle: case.only_puzzle(), ..finding }, Some(run.usage)));
        }
        let (writer, output) = (&self.auditor.writer, decoded(&mut run.output));
        let finding = match &case.answers {
            Some(answers) => {
                let mut checker = Checker::new(writer, output);
                answers.iter().for_each(|solved| checker.feed(solved, &writer.text(solved)));
                checker.finish(&mut desk.solver)?
            }
            None => self.auditor.check(desk, &case.case, writer, ("the output", output), drop),
        };
        Ok(outcome(finding, Some(run.usage)))
    }

    fn write_input(&self, case: &Case, stdin: &mut dyn Write) -> io::Result<()> {
        match &case.data {
            Data::Files { input, .. } => copy_as_plain_text(File::open(input)?, stdin),
            Data::Boards(batch) => {
                let puzzles: Vec<Puzzle> = batch.items().filter_map(|item| item.puzzle).collect();
                let size = puzzles.first().map(|puzzle| puzzle.board.size());
                let problem = Problem { size, ..self.problem.clone() };
                stdin.write_all(&InputWriter::new(&problem, Format::Text).file(&puzzles))
            }
        }
    }
}
