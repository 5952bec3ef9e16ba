//! A whole output, checked as the right answers come. A plain one takes bounded memory.

use std::io::{self, Read};

use super::among_text::{TextCheck, read_text};
use super::extract::Extractor;
use super::hints::{Evidence, likely_cause};
use super::message::describe;
use super::verify::{Truth, WrongAnswer, verify};
use super::{Finding, Verdict};
use crate::format::Solved;
use crate::format::read::decoded;
use crate::format::write::AnswerWriter;
use crate::puzzle::Puzzle;
use crate::search::{Answer, Solver};
use crate::support::escape::excerpt;
use crate::support::{Cancelled, counted};

/// How many right answers, and how many wrong ones, the hints are drawn from.
const MAX_EVIDENCE: usize = 12;

/// Takes the right answers, batch by batch, each with the text that the writer makes of it.
pub type AnswerSink<'a> = dyn FnMut(&Solved, &[u8]) + Send + 'a;

/// Why an output got no verdict.
#[derive(Debug)]
pub enum CheckError {
    /// The test data is at fault, as this finding says.
    CaseFaulty(Box<Finding>),
    UnreadableOutput(io::Error),
    Cancelled,
}

impl From<Cancelled> for CheckError {
    fn from(_: Cancelled) -> CheckError {
        CheckError::Cancelled
    }
}

impl CheckError {
    pub fn case_faulty(cause: impl ToString) -> CheckError {
        CheckError::CaseFaulty(Box::new(Finding::case_faulty(cause)))
    }

    /// The finding on a file called `name` whose check ended in this error.
    pub fn into_finding(self, name: &str) -> Result<Finding, Cancelled> {
        match self {
            CheckError::CaseFaulty(finding) => Ok(*finding),
            CheckError::UnreadableOutput(error) => {
                Ok(Finding::case_faulty(format!("cannot read {name}: {error}")))
            }
            CheckError::Cancelled => Err(Cancelled),
        }
    }
}

/// Whose answers are judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Program,
    /// An expected file may hold a plain answer, even where programs must print more around theirs.
    ExpectedFile,
}

/// Judges `output`, which must be in the form of `writer`.
///
/// `right_answers` is called once, and gives all of the case's answers to the sink, in order.
pub fn check(
    writer: &AnswerWriter,
    author: Author,
    output: impl Read + Send,
    solver: &mut Solver,
    right_answers: impl FnOnce(&mut Solver, &mut AnswerSink<'_>) -> Result<(), CheckError>,
) -> Result<Finding, CheckError> {
    let Some(find) = writer.form().patterns() else {
        return check_plain(writer, output, solver, right_answers);
    };
    let (mut solved, mut boards) = (Solved::default(), 0);
    right_answers(solver, &mut |batch, _| {
        boards += batch.answers.len();
        if boards == 1 && !batch.answers.is_empty() {
            solved = batch.clone();
        }
    })?;
    if boards > 1 {
        let cause =
            format!("the input has {boards} boards, but [output.find] means one board a case");
        return Err(CheckError::case_faulty(cause));
    }
    let text = read_text(output)?;
    let found = TextCheck { form: writer.form(), find, solved: &solved }.judge(&text, solver)?;
    if found.is_accepted() || author == Author::Program {
        return Ok(found);
    }
    let plain = check_plain(writer, text.as_bytes(), solver, |_, sink| {
        sink(&solved, &writer.text(&solved));
        Ok(())
    })?;
    let is_meant_as_plain = plain.is_accepted() || text.split_whitespace().nth(1).is_none();
    Ok(if is_meant_as_plain { plain } else { found })
}

/// Like [`check`], for an output that holds answers and nothing else.
pub(super) fn check_plain(
    writer: &AnswerWriter,
    output: impl Read + Send,
    solver: &mut Solver,
    right_answers: impl FnOnce(&mut Solver, &mut AnswerSink<'_>) -> Result<(), CheckError>,
) -> Result<Finding, CheckError> {
    let mut extractor = Extractor::new(writer.form(), decoded(output));
    let mut checker = Checker {
        writer,
        output_is_empty: extractor.is_at_end(),
        extractor,
        boards: 0,
        wrong_boards: 0,
        first_mistake: String::new(),
        right: Vec::new(),
        wrong: Vec::new(),
    };
    right_answers(solver, &mut |solved, text| checker.check_batch(solved, text))?;
    checker.finish(solver)
}

struct Checker<'a, R> {
    writer: &'a AnswerWriter,
    extractor: Extractor<'a, R>,
    output_is_empty: bool,
    boards: u64,
    wrong_boards: u64,
    /// Where the first wrong answer stands, and what is wrong with it.
    first_mistake: String,
    /// The first few right answers and wrong ones, for the hints.
    right: Vec<(Puzzle, Answer)>,
    wrong: Vec<WrongAnswer>,
}

impl<R: Read> Checker<'_, R> {
    fn check_batch(&mut self, solved: &Solved, right_text: &[u8]) {
        self.boards += solved.answers.len() as u64;
        if self.skip_if_identical(solved, right_text) {
            let boards =
                solved.boards().filter_map(|(item, answer, _)| Some((item.puzzle?, answer)));
            self.right.extend(boards.take(MAX_EVIDENCE - self.right.len()));
            return;
        }
        let form = self.writer.form();
        for (number, (item, answer, path)) in (solved.batch.first + 1..).zip(solved.boards()) {
            let Some(puzzle) = item.puzzle else { continue };
            let truth = Truth { puzzle, answer, path };
            let claim = self.extractor.next_claim(number, puzzle, answer != Answer::Unsolvable);
            if verify(&claim, truth, form).is_ok() {
                if self.right.len() < MAX_EVIDENCE {
                    self.right.push((puzzle, answer));
                }
                continue;
            }
            self.wrong_boards += 1;
            let (claim, text) = self.extractor.skip_wrong_answer(claim);
            if self.wrong.len() < MAX_EVIDENCE
                && let Err(mistake) = verify(&claim, truth, form)
            {
                let wrong = WrongAnswer { puzzle, truth: answer, text: text.to_vec(), mistake };
                if self.wrong.is_empty() {
                    let what = describe(&wrong, path, self.writer, self.output_is_empty);
                    self.first_mistake =
                        format!("board {number} ({}:{}): {what}", solved.batch.file, item.line);
                }
                self.wrong.push(wrong);
            }
        }
    }

    /// Most outputs are right and written just as ours, so one comparison settles a whole batch.
    fn skip_if_identical(&mut self, solved: &Solved, right_text: &[u8]) -> bool {
        let right_text = right_text.trim_ascii();
        // An empty path at the end would match anything, even a longer path that has yet to be read.
        let ends_in_empty_path =
            self.writer.needs_paths() && solved.answers.last() == Some(&Answer::Moves(0).pack());
        !ends_in_empty_path && !right_text.is_empty() && self.extractor.skip_exactly(right_text)
    }

    fn finish(self, solver: &mut Solver) -> Result<Finding, CheckError> {
        let extra = self.extractor.finish().map_err(CheckError::UnreadableOutput)?;
        let answers = counted(self.boards, "answer");
        if let Some(first) = self.wrong.first() {
            let mut finding = Finding::judged(Verdict::WrongAnswer, self.first_mistake);
            if self.boards > 1 {
                finding.message += &format!("; {} of {answers} wrong", self.wrong_boards);
            }
            let evidence = Evidence {
                form: self.writer.form(),
                first,
                wrong: &self.wrong,
                right: &self.right,
            };
            finding.hint = likely_cause(&evidence, solver)?;
            finding.puzzle = Some(first.puzzle);
            return Ok(finding);
        }
        if extra.is_empty() {
            return Ok(Finding::accepted());
        }
        let message = format!("extra output after {answers}: {}", excerpt(extra));
        let mut finding = Finding::judged(Verdict::WrongAnswer, message);
        if let [(puzzle, answer)] = self.right[..] {
            finding.puzzle = Some(puzzle);
            if self.writer.needs_paths() && answer == Answer::Moves(0) {
                finding.hint = Some("the board is already solved, so its path is empty".into());
            }
        }
        Ok(finding)
    }
}
