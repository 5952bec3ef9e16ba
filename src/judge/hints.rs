//! The likely cause of wrong answers, where the evidence fits one.

use super::reply::{Fault, Wrong, count_in, path_in, replay};
use crate::format::safe::excerpt;
use crate::format::{AnswerKind, OutputForm};
use crate::puzzle::{Board, Goal, MAX_RANKED_CELLS, Move, Puzzle};
use crate::search::{Answer, Solver};

const NOT_SHORTEST: &str =
    "the search is not optimal: an estimate that overshoots, or states closed too early";

/// A wrong answer, with its board and the truth.
pub struct Evidence {
    pub puzzle: Puzzle,
    pub truth: Answer,
    pub wrong: Wrong,
}

impl Evidence {
    fn count(&self) -> Option<u64> {
        count_in(&self.wrong.said)
    }

    fn says_unsolvable(&self, form: &OutputForm) -> bool {
        self.wrong.said.trim_ascii() == form.unsolvable_text().as_bytes()
    }

    fn solves(&self, path: impl IntoIterator<Item = Move>) -> bool {
        replay(self.puzzle.board, path) == Ok(self.puzzle.goal)
    }
}

/// `wrong` starts with the first wrong answer; `right` is a sample of the others.
pub fn likely_cause(
    form: &OutputForm,
    wrong: &[Evidence],
    right: &[(Puzzle, Answer)],
    solver: &mut Solver,
) -> Option<String> {
    let first = wrong.first()?;
    if first.wrong.fault == Fault::Missing {
        return (!right.is_empty())
            .then(|| "the output was cut short, or the program stops early".into());
    }
    not_text(&first.wrong.said)
        .or_else(|| off_by_one(form, wrong, right))
        .or_else(|| misspelled_path(form, first))
        .or_else(|| other_goal(form, wrong, right, solver))
        .or_else(|| single_answer(form, first))
}

fn not_text(said: &[u8]) -> Option<String> {
    // What was said may be cut inside a character.
    let not_utf8 = str::from_utf8(said).is_err_and(|error| error.error_len().is_some());
    if said.contains(&0) || not_utf8 {
        return Some("the output is not text: it is binary, or in an unknown encoding".into());
    }
    said.contains(&0x1B).then(|| "the output holds terminal escapes, such as colours".into())
}

fn off_by_one(form: &OutputForm, wrong: &[Evidence], right: &[(Puzzle, Answer)]) -> Option<String> {
    let any_right = right.iter().any(|(_, truth)| truth.moves().is_some_and(|moves| moves > 0));
    let excess = |seen: &Evidence| Some(seen.count()? as i64 - i64::from(seen.truth.moves()?));
    let first = excess(&wrong[0]).filter(|_| form.answer == AnswerKind::Count && !any_right)?;
    let always = if wrong.len() > 1 { "always " } else { "" };
    match first {
        _ if wrong.iter().any(|seen| excess(seen) != Some(first)) => None,
        1 => Some(format!("{always}one too many: it counts the boards on the path, not the moves")),
        -1 => Some(format!("{always}one too few: the first or last move is not counted")),
        _ => None,
    }
}

fn misspelled_path(form: &OutputForm, first: &Evidence) -> Option<String> {
    if form.answer != AnswerKind::Moves || first.truth == Answer::Moves(0) {
        return None;
    }
    let said = &first.wrong.said;
    let Some(path) = path_in(said, form) else {
        let letters: Vec<u8> = said.iter().copied().filter(u8::is_ascii_alphabetic).collect();
        if path_in(&letters, form).is_some_and(|path| first.solves(path)) {
            return Some("the moves must be one word, with nothing between them".into());
        }
        let other_case: Vec<u8> = said.iter().map(|letter| letter ^ 0x20).collect();
        let letters =
            [Move::Up, Move::Down, Move::Left, Move::Right].map(|step| form.letters.of(step));
        return first
            .solves(path_in(&other_case, form)?)
            .then(|| format!("the letters must be {}", excerpt(letters)));
    };
    let (forward, backward) = (path.iter().copied(), path.iter().copied().rev());
    if first.solves(forward.clone()) {
        None
    } else if first.solves(forward.map(Move::opposite)) {
        Some("the letters name the tile's move, but they must name the blank's move".into())
    } else if first.solves(backward.clone()) {
        Some("the path is written backward".into())
    } else {
        first
            .solves(backward.map(Move::opposite))
            .then(|| "the path leads from the goal to the board".into())
    }
}

fn other_goal(
    form: &OutputForm,
    wrong: &[Evidence],
    right: &[(Puzzle, Answer)],
    solver: &mut Solver,
) -> Option<String> {
    let size = wrong[0].puzzle.board.size();
    let counts = form.answer == AnswerKind::Count;
    // "Unsolvable" alone says nothing: half of all boards are, for any goal. And a large board may
    // be very far from another goal.
    if wrong.iter().all(|seen| seen.says_unsolvable(form))
        || counts && size.cells() > MAX_RANKED_CELLS
    {
        return None;
    }
    let mut explains = |goal: Board| {
        let mut answer = |board: Board| solver.answer(Puzzle { board, goal }, None).ok();
        let mut fits = |seen: &Evidence| match (&seen.wrong.fault, seen.count()) {
            _ if seen.says_unsolvable(form) => !seen.puzzle.board.can_reach(goal),
            (Fault::Differs, Some(count)) if counts => {
                answer(seen.puzzle.board).and_then(Answer::moves).map(u64::from) == Some(count)
            }
            _ => path_in(&seen.wrong.said, form).is_some_and(|path| {
                !counts && !path.is_empty() && replay(seen.puzzle.board, path) == Ok(goal)
            }),
        };
        wrong.iter().all(|seen| seen.puzzle.goal != goal && fits(seen))
            && right.iter().all(|&(puzzle, truth)| !counts || answer(puzzle.board) == Some(truth))
    };
    let (name, _) =
        Goal::NAMED.into_iter().find(|(_, goal)| goal.fixed(size).is_some_and(&mut explains))?;
    // One count in ten fits by chance.
    let hedge = if counts && wrong.len() == 1 { "perhaps by chance, " } else { "" };
    Some(format!("{hedge}it is right for another goal: --goal {name}"))
}

fn single_answer(form: &OutputForm, first: &Evidence) -> Option<String> {
    let (said, counts) = (&first.wrong.said, form.answer == AnswerKind::Count);
    let is_path = !said.is_empty() && path_in(said, form).is_some();
    Some(match (first.truth, first.count(), &first.wrong.fault) {
        (_, _, Fault::Prefix(_)) => return None,
        (_, _, Fault::Longer) => NOT_SHORTEST.into(),
        (Answer::Unsolvable, count, _) if count.is_some() || is_path => "no check for unsolvable boards".into(),
        (Answer::Unsolvable, ..) => {
            format!("this problem says {} for an unsolvable board (see --unsolvable-text)", excerpt(form.unsolvable_text()))
        }
        (Answer::Moves(0), ..) => "the board is already solved, which needs no move".into(),
        _ if first.says_unsolvable(form) => {
            "it gives up on a solvable board: a wrong parity check, a missing move or a depth cap".into()
        }
        (_, None, _) if counts && is_path => "it prints a path where a count is due (see --answer)".into(),
        (_, Some(_), _) if !counts => "it prints a count where a path is due (see --answer)".into(),
        (Answer::Moves(moves), Some(count), _) if count < moves.into() => {
            "no path is that short: it makes illegal moves, as around the end of a row, or stops early".into()
        }
        (Answer::Moves(moves), Some(count), _) if (count - u64::from(moves)).is_multiple_of(2) => NOT_SHORTEST.into(),
        _ => return None,
    })
}
