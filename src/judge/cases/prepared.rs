//! A case made ready for programs: what they get on stdin, and the answers that they must give.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use super::solve::solve_case;
use super::{Audit, Auditor, Case, CaseData};
use crate::format::Solved;
use crate::format::problem::Problem;
use crate::format::read::{Words, copy_as_plain_text, decoded};
use crate::format::write::{Format, InputWriter};
use crate::generate::GeneratedCase;
use crate::judge::check::{CheckError, Finding};
use crate::puzzle::{MAX_RANKED_CELLS, Puzzle};
use crate::runner::Stdin;
use crate::search::Solver;
use crate::support::Cancelled;

/// A case with more small boards than this is solved anew for each program, not kept in memory.
/// The answers to large boards are always kept, as each takes a long search.
const MAX_KEPT_BOARDS: usize = 1024;

pub struct PreparedCase {
    pub name: Arc<str>,
    /// An error says what is wrong with the case. No program is run on such a case, since none must
    /// be blamed for wrong test data.
    pub content: Result<SoundCase, Arc<Finding>>,
}

pub struct SoundCase {
    pub stdin: Stdin,
    /// Whether its file differs, beyond white space, from how the problem writes these boards.
    pub is_off_form: bool,
    answers: Answers,
}

enum Answers {
    Kept(Vec<Solved>),
    SolvedAnew(Case),
}

impl PreparedCase {
    /// Audits `case`, and keeps what programs will need.
    pub fn new(
        case: Case,
        auditor: &Auditor<'_>,
        solver: &mut Solver,
    ) -> Result<(Audit, PreparedCase), Cancelled> {
        let mut kept = Vec::new();
        let mut small_boards = 0;
        let audit = auditor.audit(case, solver, |solved| {
            if solved.batch.size().is_some_and(|size| size.cells() <= MAX_RANKED_CELLS) {
                small_boards += solved.answers.len();
            }
            if small_boards <= MAX_KEPT_BOARDS {
                kept.push(solved);
            }
        })?;
        let case = &audit.case;
        let name = case.name.clone();
        if let Some(finding) = &audit.finding
            && !finding.is_accepted()
        {
            let fault = finding.clone().about_expected_file(&case.expected_name());
            return Ok((audit, PreparedCase { name, content: Err(Arc::new(fault)) }));
        }
        let is_kept = small_boards <= MAX_KEPT_BOARDS;
        let in_form = || text_in_form(&kept, auditor.problem);
        let (stdin, is_off_form) = match &case.data {
            CaseData::Row(_) => (Stdin::Bytes(in_form()), false),
            CaseData::Files { input, .. } => {
                let stdin = Stdin::File(input.clone(), |file, out| copy_as_plain_text(file, out));
                (stdin, is_kept && !has_same_words(input, &in_form()))
            }
        };
        let answers = if is_kept { Answers::Kept(kept) } else { Answers::SolvedAnew(case.clone()) };
        Ok((audit, PreparedCase { name, content: Ok(SoundCase { stdin, is_off_form, answers }) }))
    }
}

impl From<GeneratedCase> for SoundCase {
    fn from(GeneratedCase { input, solved }: GeneratedCase) -> SoundCase {
        SoundCase {
            stdin: Stdin::Bytes(input),
            is_off_form: false,
            answers: Answers::Kept(vec![solved]),
        }
    }
}

impl SoundCase {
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

fn has_same_words(path: &Path, text: &[u8]) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let mut words = Words::new(decoded(file));
    let wanted = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.skip(wanted, true) && words.peek().is_empty()
}
