//! One program on one case.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::audit::{Audit, Auditor};
use super::cases::{Case, Data};
use super::checker::Checker;
use super::submission::abnormal;
use super::{Desk, Finding, Outcome};
use crate::format::read::{copy_as_plain_text, decoded};
use crate::format::{Format, InputWriter, Problem, Solved, Tokens};
use crate::generate::MadeCase;
use crate::puzzle::{MAX_RANKED_CELLS, Puzzle};
use crate::runner::{Limits, Program, RunError};

/// A case with more small boards than this is solved anew for each program instead of kept in memory.
const MAX_KEPT_BOARDS: usize = 1024;

/// A case that is ready for programs.
pub struct Prepared {
    pub name: String,
    /// What is wrong with the case itself.
    pub fault: Option<Finding>,
    /// Whether its file differs, beyond white space, from how the problem writes these boards.
    pub is_off_form: bool,
    stdin: Stdin,
    key: Key,
}

enum Stdin {
    File(PathBuf),
    Bytes(Vec<u8>),
}

/// Where the right answers come from.
enum Key {
    Kept(Vec<Solved>),
    SolvedAnew(Case),
}

impl Stdin {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Stdin::File(path) => copy_as_plain_text(File::open(path)?, out),
            Stdin::Bytes(bytes) => out.write_all(bytes),
        }
    }
}

impl Prepared {
    pub(super) fn generated(MadeCase { input, solved }: MadeCase) -> Prepared {
        Prepared {
            name: String::new(),
            fault: None,
            is_off_form: false,
            stdin: Stdin::Bytes(input),
            key: Key::Kept(vec![solved]),
        }
    }

    /// The outcome of a submission that the system would not start, which says nothing of its answers.
    pub fn not_judged(&self, error: &RunError) -> Outcome {
        let finding = Finding::judge_error(error);
        Outcome { case: self.name.clone(), finding, usage: None }
    }

    fn only_puzzle(&self) -> Option<Puzzle> {
        let Key::Kept(answers) = &self.key else { return None };
        let mut items = answers.iter().flat_map(|solved| solved.batch.items());
        items.next()?.puzzle.filter(|_| items.next().is_none())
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
        let (mut answers, mut cheap_boards) = (Vec::new(), 0);
        let mut audit = self.auditor.audit(desk, case, |solved| {
            let first = solved.batch.items().next().and_then(|item| item.puzzle);
            if first.is_some_and(|puzzle| puzzle.board.size().cells() <= MAX_RANKED_CELLS) {
                cheap_boards += solved.answers.len();
            }
            answers.extend((cheap_boards <= MAX_KEPT_BOARDS).then_some(solved));
        });
        let case = &audit.case;
        let fault = audit.finding.take().filter(|finding| !finding.is_accepted());
        let fault = fault.map(|finding| finding.blamed_on_judge(&case.expected_name()));
        let key = if cheap_boards <= MAX_KEPT_BOARDS {
            Key::Kept(answers)
        } else {
            Key::SolvedAnew(case.clone())
        };
        let in_form = match &key {
            Key::Kept(answers) if fault.is_none() => Some(self.in_form(answers)),
            _ => None,
        };
        let (stdin, is_off_form) = match &case.data {
            Data::Row(_) => (Stdin::Bytes(in_form.unwrap_or_default()), false),
            Data::Files { input, .. } => (
                Stdin::File(input.clone()),
                in_form.is_some_and(|text| !has_same_words(input, &text)),
            ),
        };
        let prepared = Prepared { name: case.name.clone(), fault, is_off_form, stdin, key };
        (audit, prepared)
    }

    /// The boards as the problem writes them.
    fn in_form(&self, answers: &[Solved]) -> Vec<u8> {
        let puzzles: Vec<Puzzle> = answers
            .iter()
            .flat_map(|solved| solved.batch.items())
            .filter_map(|item| item.puzzle)
            .collect();
        let problem = Problem {
            size: puzzles.first().map(|puzzle| puzzle.board.size()),
            ..self.problem.clone()
        };
        InputWriter::new(&problem, Format::Text).file(&puzzles)
    }

    /// `program` is an error if it did not compile.
    pub fn judge(
        &self,
        desk: &mut Desk,
        program: Result<&Program, &Finding>,
        case: &Prepared,
    ) -> Result<Outcome, RunError> {
        let outcome = |finding, usage| Outcome { case: case.name.clone(), finding, usage };
        let program = match case.fault.as_ref().map_or(program, Err) {
            Ok(program) => program,
            Err(finding) => return Ok(outcome(finding.clone(), None)),
        };
        let mut run = desk.runner.run(program, self.limits, |stdin| case.stdin.write(stdin))?;
        if let Some(finding) = abnormal(&run, self.limits) {
            return Ok(outcome(Finding { puzzle: case.only_puzzle(), ..finding }, Some(run.usage)));
        }
        let (writer, output) = (&self.auditor.writer, decoded(&mut run.output));
        let finding = match &case.key {
            Key::Kept(answers) => {
                let mut checker = Checker::new(writer, output);
                answers.iter().for_each(|solved| checker.feed(solved, &writer.text(solved)));
                checker.finish(&mut desk.solver)?
            }
            Key::SolvedAnew(case) => {
                self.auditor.check(desk, case, writer, ("the output", output), drop)
            }
        };
        Ok(outcome(finding, Some(run.usage)))
    }
}

fn has_same_words(path: &Path, text: &[u8]) -> bool {
    File::open(path).is_ok_and(|file| {
        let mut tokens = Tokens::new(decoded(file));
        let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        tokens.eat(words, true) && tokens.peek().is_empty()
    })
}
