//! A case made ready for programs: what they get on stdin, and the answers that they must give.
//!
//! The input is copied before it is audited, and its file is never read again. So every submission
//! is judged on the bytes that were audited, whatever a program or a person does to the file.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use super::solve::solve_case;
use super::{Audit, Auditor, Case, CaseData, Coverage};
use crate::format::Solved;
use crate::format::problem::Problem;
use crate::format::read::{Words, copy_as_plain_text};
use crate::format::write::{Format, InputWriter};
use crate::generate::GeneratedCase;
use crate::judge::check::{CheckError, Finding};
use crate::puzzle::{MAX_RANKED_CELLS, Puzzle};
use crate::search::Solver;
use crate::support::{ByteStore, Cancelled, StoredBytes, escape};

/// A case with more boards than this is not checked for its form, and is solved anew for each program.
const MAX_BOARDS: usize = 1024;
/// Small boards are solved so quickly that the answers to only this many are worth their memory.
const MAX_KEPT_SMALL_BOARDS: usize = 8;

pub struct PreparedCase {
    pub name: Arc<str>,
    /// An error says that the case is faulty, or that the host could not keep it. No program is run
    /// on such a case.
    pub content: Result<SoundCase, Arc<Finding>>,
}

pub struct SoundCase {
    pub stdin: StoredBytes,
    /// Whether its file differs, beyond white space, from how the problem writes these boards.
    pub is_off_form: bool,
    answers: Answers,
}

enum Answers {
    Kept(Vec<Solved>),
    SolvedAnew(Case),
}

impl PreparedCase {
    /// Copies the input of `case` into `store`, audits it, and keeps what programs will need.
    pub fn new(
        mut case: Case,
        store: &ByteStore,
        auditor: &Auditor<'_>,
        solver: &mut Solver,
    ) -> Result<(Audit, PreparedCase), Cancelled> {
        let name = case.name.clone();
        if let CaseData::Files { input, .. } = &case.data {
            match copy_input(input, store) {
                Ok(copy) => case.input_copy = Some(copy),
                Err(fault) => {
                    let audit = Audit {
                        case,
                        finding: None,
                        notices: Vec::new(),
                        coverage: Coverage::default(),
                    };
                    return Ok((audit, PreparedCase { name, content: Err(fault) }));
                }
            }
        }
        let mut batches = Vec::new();
        let mut boards = 0;
        let audit = auditor.audit(case, solver, |solved| {
            boards += solved.answers.len();
            if boards <= MAX_BOARDS {
                batches.push(solved);
            }
        })?;
        let content = match &audit.finding {
            Some(finding) if !finding.is_accepted() => {
                Err(Arc::new(finding.clone().about_expected_file(&audit.case.expected_name())))
            }
            _ => Ok(SoundCase::new(&audit.case, boards, batches, auditor.problem)),
        };
        Ok((audit, PreparedCase { name, content }))
    }
}

fn copy_input(path: &Path, store: &ByteStore) -> Result<StoredBytes, Arc<Finding>> {
    let mut writer = store.writer();
    match File::open(path).and_then(|file| copy_as_plain_text(file, &mut writer)) {
        Ok(()) => writer.finish().map_err(|error| Finding::not_run(error).into()),
        Err(error) if writer.has_failed => Err(Finding::not_run(error).into()),
        Err(error) => {
            Err(Finding::case_faulty(format!("{}: cannot read it: {error}", escape::path(path)))
                .into())
        }
    }
}

impl From<GeneratedCase> for SoundCase {
    fn from(GeneratedCase { input, solved }: GeneratedCase) -> SoundCase {
        SoundCase { stdin: input.into(), is_off_form: false, answers: Answers::Kept(vec![solved]) }
    }
}

impl SoundCase {
    /// `batches` holds the answers to all `boards`, unless there are more than [`MAX_BOARDS`].
    fn new(case: &Case, boards: usize, batches: Vec<Solved>, problem: &Problem) -> SoundCase {
        let has_all = boards <= MAX_BOARDS;
        let in_form = || text_in_form(&batches, problem);
        let (stdin, is_off_form) = match &case.input_copy {
            Some(copy) => (copy.clone(), has_all && !has_same_words(copy, &in_form())),
            // A table's row has no file of its own.
            None => (in_form().into(), false),
        };
        let is_large =
            puzzles_in(&batches).any(|puzzle| puzzle.board.size().cells() > MAX_RANKED_CELLS);
        let answers = if has_all && (is_large || boards <= MAX_KEPT_SMALL_BOARDS) {
            Answers::Kept(batches)
        } else {
            Answers::SolvedAnew(case.clone())
        };
        SoundCase { stdin, is_off_form, answers }
    }

    /// Gives `sink` the right answers, batch by batch.
    pub fn right_answers(
        &self,
        problem: &Problem,
        solver: &mut Solver,
        mut sink: impl FnMut(&Solved),
    ) -> Result<(), CheckError> {
        match &self.answers {
            Answers::Kept(batches) => {
                batches.iter().for_each(sink);
                Ok(())
            }
            Answers::SolvedAnew(case) => solve_case(case, problem, solver, |solved| sink(&solved)),
        }
    }

    /// The case's board, if it has just one.
    pub fn only_puzzle(&self) -> Option<Puzzle> {
        let Answers::Kept(batches) = &self.answers else { return None };
        let mut puzzles = puzzles_in(batches);
        match (puzzles.next(), puzzles.next()) {
            (Some(puzzle), None) => Some(puzzle),
            _ => None,
        }
    }
}

fn puzzles_in(batches: &[Solved]) -> impl Iterator<Item = Puzzle> {
    batches.iter().flat_map(|solved| solved.batch.items()).filter_map(|item| item.puzzle)
}

/// The boards as the problem writes them.
fn text_in_form(batches: &[Solved], problem: &Problem) -> Vec<u8> {
    let puzzles: Vec<Puzzle> = puzzles_in(batches).collect();
    let size = puzzles.first().map(|puzzle| puzzle.board.size());
    InputWriter::new(&Problem { size, ..problem.clone() }, Format::Text).file(&puzzles)
}

fn has_same_words(input: &StoredBytes, text: &[u8]) -> bool {
    let mut words = Words::new(input.reader());
    let wanted = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.skip(wanted, true) && words.peek().is_empty()
}
