//! Test cases themselves judged: is the input valid, and is the expected file right?

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::atomic::Ordering;

use super::cases::{Case, Data};
use super::checker::Checker;
use super::coverage::Sighting;
use super::{Desk, Finding, Verdict};
use crate::batch::{Input, read_batches, solve_batch};
use crate::format::read::{Batch, Level, Notice, Rules, decoded};
use crate::format::{AnswerWriter, Format, Occurring, Problem, Solved, WholeFile, safe};
use crate::search::Answer;

/// What auditing one case found.
pub struct Audit {
    pub case: Case,
    /// On the expected file; `None` if the input is sound and there is no such file.
    pub finding: Option<Finding>,
    /// The reader's notes and warnings.
    pub notices: Vec<Notice>,
    /// Each kind of board in the case, once.
    pub sightings: Vec<Sighting>,
}

impl Audit {
    /// The finding, for an audit in which every case needs an expected answer.
    pub fn finding_or_missing(&mut self) -> Finding {
        self.finding.take().unwrap_or_else(|| {
            let message = match &self.case.data {
                Data::Files { expected: Ok(place) | Err(place), .. } => {
                    format!(
                        "no expected file, such as {} (--write-expected creates it)",
                        safe::path(place)
                    )
                }
                Data::Row(_) => "no expected answer in this row".into(),
            };
            Finding::judge_error(message)
        })
    }
}

pub struct Auditor {
    pub(super) writer: AnswerWriter,
    /// For a table's cells.
    bare_writer: AnswerWriter,
    rules: Rules,
    occurring: Occurring,
    write_expected: bool,
}

impl Auditor {
    pub fn new(problem: &Problem, write_expected: bool) -> Auditor {
        let writer = |form| AnswerWriter::new(form, Format::Text, false);
        let bare = problem.output.bare();
        Auditor {
            writer: writer(&problem.output),
            bare_writer: writer(&bare),
            rules: problem.rules(),
            occurring: problem.boards.clone(),
            write_expected,
        }
    }

    /// Audits `case`; `keep` gets its answers, batch by batch.
    pub fn audit(&self, desk: &mut Desk, case: Case, mut keep: impl FnMut(Solved)) -> Audit {
        let (mut notices, mut sightings) = (Vec::new(), Vec::new());
        let mut watch = |mut solved: Solved| {
            notices.append(&mut solved.batch.notices);
            Sighting::add_all(&solved, &mut sightings);
            keep(solved);
        };
        let finding = match &case.data {
            Data::Files { expected: Ok(path), .. } => Some(match File::open(path) {
                Ok(file) => {
                    self.check(desk, &case, &self.writer, (&safe::path(path), decoded(file)), watch)
                }
                Err(error) => Finding::unreadable(&safe::path(path), &error),
            }),
            Data::Files { expected: Err(place), .. } if self.write_expected => {
                Some(self.write(desk, &case, place, watch).unwrap_or_else(Finding::judge_error))
            }
            Data::Row(row) if self.has_answer(row) => Some(self.check(
                desk,
                &case,
                &self.bare_writer,
                (&case.name, row.expected[0].as_bytes()),
                watch,
            )),
            _ => self.solve(desk, &case, &mut watch).err().map(Finding::judge_error),
        };
        Audit { case, finding, notices, sightings }
    }

    /// An empty cell is no answer, except as a solved board's path.
    fn has_answer(&self, row: &Batch) -> bool {
        let solved =
            || row.items().filter_map(|item| item.puzzle).any(|puzzle| puzzle.board == puzzle.goal);
        row.expected
            .first()
            .is_some_and(|cell| !cell.is_empty() || self.writer.needs_paths() && solved())
    }

    /// Judges the named `output` as the answers to `case`, which `watch` gets.
    pub(super) fn check(
        &self,
        desk: &mut Desk,
        case: &Case,
        writer: &AnswerWriter,
        (name, output): (&str, impl Read),
        mut watch: impl FnMut(Solved),
    ) -> Finding {
        let mut checker = Checker::new(writer, output);
        let solved = self.solve(desk, case, |solved| {
            checker.feed(&solved, &writer.text(&solved));
            watch(solved);
        });
        match solved {
            Ok(()) => checker
                .finish(&mut desk.solver)
                .unwrap_or_else(|error| Finding::unreadable(name, &error)),
            Err(cause) => Finding::judge_error(cause),
        }
    }

    fn write(
        &self,
        desk: &mut Desk,
        case: &Case,
        place: &Path,
        mut watch: impl FnMut(Solved),
    ) -> Result<Finding, String> {
        let (mut file, mut written) =
            (WholeFile::create_with_folders(place).map_err(|error| error.to_string())?, Ok(()));
        self.solve(desk, case, |solved| {
            if written.is_ok() {
                written = file.write_all(&self.writer.text(&solved));
            }
            watch(solved);
        })?;
        written.and_then(|()| file.finish_new()).map_err(|error| error.to_string())?;
        Ok(Finding::new(Verdict::Accepted, format!("wrote {}", safe::path(place))))
    }

    /// What the input does that the problem promises it will not, and that a program may rely on.
    fn broken_rule(&self, solved: &Solved) -> Option<String> {
        let miscount = solved
            .batch
            .notices
            .iter()
            .find(|notice| notice.level == Level::Warning && self.rules.counted);
        if let Some(notice) = miscount {
            return Some(Notice { level: Level::Failure, ..notice.clone() }.to_string());
        }
        let flaw = |answer: Answer| match (answer.moves(), self.occurring.max_depth) {
            (None, _) if !self.occurring.unsolvable => Some("is unsolvable".into()),
            (Some(moves), Some(most)) if moves > most => Some(format!("needs {moves} moves")),
            _ => None,
        };
        let (nth, flaw) = solved
            .answers
            .iter()
            .enumerate()
            .find_map(|(nth, answer)| Some((nth, flaw(answer.get())?)))?;
        let line = solved.batch.items().nth(nth)?.line;
        Some(format!(
            "{}:{line}: this board {flaw}, which the problem rules out",
            solved.batch.file
        ))
    }

    /// Gives `sink` the case's answers, or says what is wrong with its input.
    fn solve(
        &self,
        desk: &mut Desk,
        case: &Case,
        mut sink: impl FnMut(Solved),
    ) -> Result<(), String> {
        let Desk { solver, block, stop, .. } = desk;
        let mut boards = 0;
        let mut solve = |batch: Batch| {
            batch.first_error().map_or(Ok(()), Err)?;
            let solved = solve_batch(solver, batch, self.writer.needs_paths())
                .map_err(|error| error.to_string())?;
            if solved.timeouts() > 0 || stop.load(Ordering::Relaxed) {
                return Err("the search was stopped".into());
            }
            self.broken_rule(&solved).map_or(Ok(()), Err)?;
            boards += solved.answers.len();
            sink(solved);
            Ok::<_, String>(())
        };
        match &case.data {
            Data::Files { input, .. } => {
                read_batches(Input::File(input), &self.rules, block).try_for_each(solve)?
            }
            Data::Row(row) => solve(Batch::clone(row))?,
        }
        if boards == 0 { Err("the input has no board".into()) } else { Ok(()) }
    }
}
