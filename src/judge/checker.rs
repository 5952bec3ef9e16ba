//! An output against the solver's answers. `compare`, `grade` and `stress` all judge through this.

use std::io::{self, Read};
use std::sync::Arc;

use super::hints::{Evidence, likely_cause};
use super::reply::{Fault, Replies, Wrong};
use super::{Finding, Verdict};
use crate::format::safe::{counted, excerpt};
use crate::format::{AnswerWriter, Solved, Tokens};
use crate::puzzle::{Move, Puzzle};
use crate::search::{Answer, Solver};

/// How many right answers, and how many wrong ones, the hints are drawn from.
const EVIDENCE: usize = 12;

/// A board, and where it stands.
struct Place {
    file: Arc<str>,
    line: u64,
    case: u64,
    expected: String,
    puzzle: Puzzle,
}

pub struct Checker<'a, R> {
    writer: &'a AnswerWriter,
    replies: Replies<'a, R>,
    is_empty: bool,
    boards: u64,
    wrong: u64,
    first_wrong: Option<Place>,
    right_answers: Vec<(Puzzle, Answer)>,
    wrong_answers: Vec<Evidence>,
}

impl<'a, R: Read> Checker<'a, R> {
    /// `output` must be decoded already.
    pub fn new(writer: &'a AnswerWriter, output: R) -> Checker<'a, R> {
        let mut tokens = Tokens::new(output);
        Checker {
            writer,
            is_empty: tokens.peek().is_empty(),
            replies: Replies { form: writer.form(), tokens },
            boards: 0,
            wrong: 0,
            first_wrong: None,
            right_answers: Vec::new(),
            wrong_answers: Vec::new(),
        }
    }

    /// Judges the next answers. `text` is what the writer makes of `solved`.
    pub fn feed(&mut self, solved: &Solved, text: &[u8]) {
        self.boards += solved.answers.len() as u64;
        // Most outputs are right and written just as ours, so one comparison settles a whole batch.
        let text = text.trim_ascii();
        // An empty path at the end would match anything, even a longer path that has yet to be read.
        let ends_open =
            self.writer.needs_paths() && solved.answers.last() == Some(&Answer::Moves(0).pack());
        if !ends_open && !text.is_empty() && self.replies.tokens.eat([text], true) {
            let room = EVIDENCE - self.right_answers.len();
            let sample = solved.boards().filter_map(|(item, truth, _)| Some((item.puzzle?, truth)));
            return self.right_answers.extend(sample.take(room));
        }
        for (case, (item, truth, best)) in (solved.batch.first + 1..).zip(solved.boards()) {
            let Some(puzzle) = item.puzzle else { continue };
            match self.replies.judge(case, puzzle, truth, best) {
                Ok(()) if self.right_answers.len() < EVIDENCE => {
                    self.right_answers.push((puzzle, truth))
                }
                Ok(()) => {}
                Err(wrong) => {
                    self.record(solved, (case, item.line), Evidence { puzzle, truth, wrong }, best)
                }
            }
        }
    }

    fn record(
        &mut self,
        solved: &Solved,
        (case, line): (u64, u64),
        evidence: Evidence,
        best: &[Move],
    ) {
        self.wrong += 1;
        self.first_wrong.get_or_insert_with(|| {
            let (file, expected) =
                (solved.batch.file.clone(), self.writer.bare(evidence.truth, best));
            Place { file, line, case, expected, puzzle: evidence.puzzle }
        });
        if self.wrong_answers.len() < EVIDENCE {
            self.wrong_answers.push(evidence);
        }
    }

    /// The verdict on all that was fed. Fails if the output could not be read.
    pub fn finish(mut self, solver: &mut Solver) -> io::Result<Finding> {
        let extra = self.replies.tokens.take_line();
        let mut finding = Finding::accepted();
        if let Some(place) = &self.first_wrong {
            let mut message = format!(
                "board {} ({}:{}): {}",
                place.case,
                place.file,
                place.line,
                self.describe(place)
            );
            if self.boards > 1 {
                message += &format!("; {} of {} wrong", self.wrong, counted(self.boards, "answer"));
            }
            let hint =
                likely_cause(self.replies.form, &self.wrong_answers, &self.right_answers, solver);
            finding = Finding {
                hint,
                puzzle: Some(place.puzzle),
                ..Finding::new(Verdict::WrongAnswer, message)
            };
        } else if !extra.is_empty() {
            let message = format!(
                "extra output after {}: {}",
                counted(self.boards, "answer"),
                excerpt(extra)
            );
            finding = Finding::new(Verdict::WrongAnswer, message);
            if let [(puzzle, truth)] = self.right_answers[..] {
                let silent = self.writer.needs_paths() && truth == Answer::Moves(0);
                finding.hint =
                    silent.then(|| "the board is already solved, so its path is empty".into());
                finding.puzzle = Some(puzzle);
            }
        }
        self.replies.tokens.finish().map(|()| finding)
    }

    fn describe(&self, place: &Place) -> String {
        let Evidence { wrong: Wrong { said, fault }, truth, .. } = &self.wrong_answers[0];
        let got = if said.is_empty() { "the empty path".into() } else { excerpt(said) };
        let expected = match truth {
            Answer::Moves(0) if self.writer.needs_paths() => "the empty path".into(),
            Answer::Moves(_) if self.writer.needs_paths() => {
                format!("a path such as `{}`", place.expected)
            }
            _ => excerpt(&place.expected),
        };
        let shortest = truth.moves().unwrap_or(0);
        let why = match fault {
            Fault::Missing if self.is_empty => {
                return format!("expected {expected}, but the output is empty");
            }
            Fault::Missing => return format!("expected {expected}, but the output ends"),
            Fault::Prefix(prefix) => {
                return format!("expected {} first, got {got}", excerpt(prefix));
            }
            Fault::Differs => return format!("expected {expected}, got {got}"),
            Fault::TooLong => "too long to judge: the limit is 1 MiB".into(),
            Fault::Miscounted(claim) => format!("valid, but its length is not `{claim}`"),
            Fault::OffBoard(nth) => format!("move {nth} leaves the board"),
            Fault::EndsAt(board) => format!("it ends at {board}, not at the goal"),
            Fault::Longer => format!(
                "valid but longer than needed, {} moves where {shortest} will do",
                said.len()
            ),
            Fault::OverLimit(limit) => {
                format!("valid but {} moves where the limit is {limit}", said.len())
            }
            Fault::NotFirst => "shortest, but not the alphabetically first".into(),
        };
        format!("expected {expected}, got {got}: {why}")
    }
}
