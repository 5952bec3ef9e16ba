//! The likely cause of wrong answers, where the evidence fits one.
//!
//! Each hint is a function of the [`Evidence`]. To add one, write it and give it a place in
//! [`likely_cause`], which takes the first that fits.

use super::extract::count_in;
use super::verify::{Mistake, WrongAnswer};
use crate::format::problem::{AnswerKind, OutputForm};
use crate::puzzle::{Board, Goal, MAX_RANKED_CELLS, Move, Puzzle};
use crate::search::{Answer, Solver};
use crate::support::Cancelled;
use crate::support::escape::excerpt;

const NOT_SHORTEST: &str =
    "the search is not optimal: an estimate that overshoots, or states closed too early";
const GIVES_UP: &str =
    "it gives up on a solvable board: a wrong parity check, a missing move or a depth cap";
const TOO_SHORT: &str =
    "no path is that short: it makes illegal moves, as around the end of a row, or stops early";

/// The first few answers of one output, of which at least one is wrong.
pub struct Evidence<'a> {
    pub form: &'a OutputForm,
    /// The first of `wrong`.
    pub first: &'a WrongAnswer,
    pub wrong: &'a [WrongAnswer],
    pub right: &'a [(Puzzle, Answer)],
}

impl Evidence<'_> {
    fn wants_counts(&self) -> bool {
        self.form.answer == AnswerKind::Count
    }

    fn says_unsolvable(&self, wrong: &WrongAnswer) -> bool {
        wrong.text.trim_ascii() == self.form.unsolvable_text().as_bytes()
    }
}

pub fn likely_cause(
    evidence: &Evidence<'_>,
    solver: &mut Solver,
) -> Result<Option<String>, Cancelled> {
    if evidence.first.mistake == Mistake::Missing {
        return Ok(stops_early(evidence));
    }
    for hint in [not_text, off_by_one, misspelled_path, path_in_wrong_direction] {
        if let Some(cause) = hint(evidence) {
            return Ok(Some(cause));
        }
    }
    if let Some(cause) = other_goal(evidence, solver)? {
        return Ok(Some(cause));
    }
    Ok(guess_from_first_answer(evidence))
}

fn stops_early(evidence: &Evidence<'_>) -> Option<String> {
    if evidence.right.is_empty() {
        return None;
    }
    Some("the output was cut short, or the program stops early".into())
}

fn not_text(evidence: &Evidence<'_>) -> Option<String> {
    let text = &evidence.first.text;
    // Only the start of a long line is kept, so the text may end inside a character.
    let not_utf8 = str::from_utf8(text).is_err_and(|error| error.error_len().is_some());
    if text.contains(&0) || not_utf8 {
        Some("the output is not text: it is binary, or in an unknown encoding".into())
    } else if text.contains(&0x1B) {
        Some("the output holds terminal escapes, such as colours".into())
    } else {
        None
    }
}

fn off_by_one(evidence: &Evidence<'_>) -> Option<String> {
    let has_a_right_count =
        evidence.right.iter().any(|(_, answer)| matches!(answer, Answer::Moves(1..)));
    if !evidence.wants_counts() || has_a_right_count {
        return None;
    }
    let excess =
        |wrong: &WrongAnswer| Some(count_in(&wrong.text)? as i64 - i64::from(wrong.truth.moves()?));
    let all_are_off_by = |amount| evidence.wrong.iter().all(|wrong| excess(wrong) == Some(amount));
    let always = if evidence.wrong.len() > 1 { "always " } else { "" };
    if all_are_off_by(1) {
        Some(format!("{always}one too many: it counts the boards on the path, not the moves"))
    } else if all_are_off_by(-1) {
        Some(format!("{always}one too few: the first or last move is not counted"))
    } else {
        None
    }
}

fn solves(puzzle: Puzzle, path: impl IntoIterator<Item = Move>) -> bool {
    puzzle.board.after(path) == Ok(puzzle.goal)
}

/// Whether the first wrong answer stands where a path of one move or more is due.
fn needs_moves(evidence: &Evidence<'_>) -> bool {
    evidence.form.answer == AnswerKind::Moves && evidence.first.truth != Answer::Moves(0)
}

fn misspelled_path(evidence: &Evidence<'_>) -> Option<String> {
    let Evidence { form, first, .. } = evidence;
    if !needs_moves(evidence) || form.path_in(&first.text).is_some() {
        return None;
    }
    let is_right =
        |word: Vec<u8>| form.path_in(&word).is_some_and(|path| solves(first.puzzle, path));
    let letters_only = first.text.iter().copied().filter(u8::is_ascii_alphabetic).collect();
    let other_letter_case = first.text.iter().map(|letter| letter ^ 0x20).collect();
    if is_right(letters_only) {
        Some("the moves must be one word, with nothing between them".into())
    } else if is_right(other_letter_case) {
        let letters =
            [Move::Up, Move::Down, Move::Left, Move::Right].map(|step| form.letters.of(step));
        Some(format!("the letters must be {}", excerpt(letters)))
    } else {
        None
    }
}

fn path_in_wrong_direction(evidence: &Evidence<'_>) -> Option<String> {
    let puzzle = evidence.first.puzzle;
    let path = evidence.form.path_in(&evidence.first.text)?;
    let forward = || path.iter().copied();
    if !needs_moves(evidence) || solves(puzzle, forward()) {
        None
    } else if solves(puzzle, forward().map(Move::opposite)) {
        Some("the letters name the tile's move, but they must name the blank's move".into())
    } else if solves(puzzle, forward().rev()) {
        Some("the path is written backward".into())
    } else if solves(puzzle, forward().rev().map(Move::opposite)) {
        Some("the path leads from the goal to the board".into())
    } else {
        None
    }
}

fn other_goal(evidence: &Evidence<'_>, solver: &mut Solver) -> Result<Option<String>, Cancelled> {
    let size = evidence.first.puzzle.board.size();
    // "Unsolvable" alone says nothing: half of all boards are, for any goal.
    let only_unsolvable = evidence.wrong.iter().all(|wrong| evidence.says_unsolvable(wrong));
    // A large board may be so far from another goal that the search would take minutes.
    let too_slow = evidence.wants_counts() && size.cells() > MAX_RANKED_CELLS;
    if only_unsolvable || too_slow {
        return Ok(None);
    }
    for (name, goal) in Goal::NAMED {
        if let Some(goal) = goal.fixed(size)
            && is_all_right_for(goal, evidence, solver)?
        {
            // One count in ten fits by chance.
            let is_weak = evidence.wants_counts() && evidence.wrong.len() == 1;
            let doubt = if is_weak { "perhaps by chance, " } else { "" };
            return Ok(Some(format!("{doubt}it is right for another goal: --goal {name}")));
        }
    }
    Ok(None)
}

/// Whether the answers would be right if the goal were `goal`.
fn is_all_right_for(
    goal: Board,
    evidence: &Evidence<'_>,
    solver: &mut Solver,
) -> Result<bool, Cancelled> {
    for wrong in evidence.wrong {
        let puzzle = Puzzle { board: wrong.puzzle.board, goal };
        let fits = if wrong.puzzle.goal == goal {
            false
        } else if evidence.says_unsolvable(wrong) {
            !puzzle.is_solvable()
        } else if !evidence.wants_counts() {
            let path = evidence.form.path_in(&wrong.text);
            path.is_some_and(|path| !path.is_empty() && solves(puzzle, path))
        } else if let (Mistake::Differs, Some(count)) = (&wrong.mistake, count_in(&wrong.text)) {
            solver.distance(puzzle)?.map(u64::from) == Some(count)
        } else {
            false
        };
        if !fits {
            return Ok(false);
        }
    }
    if evidence.wants_counts() {
        for &(puzzle, answer) in evidence.right {
            if solver.answer(Puzzle { goal, ..puzzle }, None)? != answer {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn guess_from_first_answer(evidence: &Evidence<'_>) -> Option<String> {
    let first = evidence.first;
    match first.mistake {
        Mistake::WithoutPrefix(_) => return None,
        Mistake::NotShortest => return Some(NOT_SHORTEST.into()),
        _ => {}
    }
    let count = count_in(&first.text);
    let is_path = !first.text.is_empty() && evidence.form.path_in(&first.text).is_some();
    let Answer::Moves(moves) = first.truth else {
        if count.is_some() || is_path {
            return Some("no check for unsolvable boards".into());
        }
        let text = excerpt(evidence.form.unsolvable_text());
        return Some(format!(
            "this problem says {text} for an unsolvable board (see --unsolvable-text)"
        ));
    };
    if moves == 0 {
        return Some("the board is already solved, which needs no move".into());
    }
    if evidence.says_unsolvable(first) {
        return Some(GIVES_UP.into());
    }
    let cause = match count {
        None if is_path && evidence.wants_counts() => {
            "it prints a path where a count is due (see --answer)"
        }
        Some(_) if !evidence.wants_counts() => {
            "it prints a count where a path is due (see --answer)"
        }
        Some(count) if count < u64::from(moves) => TOO_SHORT,
        // Two paths between the same boards always differ by an even number of moves.
        Some(count) if (count - u64::from(moves)).is_multiple_of(2) => NOT_SHORTEST,
        _ => return None,
    };
    Some(cause.into())
}
