//! Finding an answer among other text, by a problem's `[output.find]`. Nothing here knows the right one.

use std::ops::Range;

use super::printed_boards::boards_in;
use crate::problem::{Find, Moving, OutputForm, Pattern};
use crate::puzzle::{Board, Move, Puzzle};
use crate::support::escape::{ending, excerpt};

/// What an output says about its one board.
pub enum Found {
    Unsolvable,
    Solution {
        /// As it was written.
        count: Option<String>,
        /// One from the moves, and one from the boards, as far as the problem asks for them.
        paths: Vec<Vec<Move>>,
    },
}

/// The error says what is missing from `text`, or cannot be followed.
pub fn find_answer(
    text: &str,
    form: &OutputForm,
    find: &Find,
    puzzle: Puzzle,
) -> Result<Found, String> {
    let count = find.count.as_ref().map(|pattern| last_answer(pattern, text));
    let moves = find.moves.as_ref().map(|pattern| last_answer(pattern, text));
    let answers: Vec<&Range<usize>> = [&count, &moves].into_iter().flatten().flatten().collect();
    if says_unsolvable(text, form, find, puzzle, &answers) {
        return Ok(Found::Unsolvable);
    }
    let count = count.transpose()?.map(|place| text[place].trim().to_owned());
    let mut paths = Vec::new();
    if let Some(place) = moves.transpose()? {
        let moves = moves_in(&text[place], form, find)?;
        if moves.is_empty() && puzzle.board != puzzle.goal {
            return Err(format!("the path is empty in the output, which {}", how_it_ends(text)));
        }
        paths.push(moves);
    }
    if find.boards {
        let boards = boards_in(text, puzzle.board.size(), &find.spelling);
        if boards.is_empty() && puzzle.board != puzzle.goal {
            return Err(format!(
                "no board of the path is in the output, which {}",
                how_it_ends(text)
            ));
        }
        let stated_moves = count.as_ref().and_then(|count| count.parse().ok());
        paths.push(path_through(boards, puzzle, stated_moves)?);
    }
    Ok(Found::Solution { count, paths })
}

/// Where the first bracket of the last match is.
fn last_answer(pattern: &Pattern, text: &str) -> Result<Range<usize>, String> {
    let Some(last) = pattern.0.find_iter(text).last() else {
        return Err(not_found(pattern, text));
    };
    let brackets = pattern.0.captures_at(text, last.start());
    let first = brackets.and_then(|brackets| brackets.iter().skip(1).flatten().next());
    Ok(match first {
        Some(answer) => answer.range(),
        None => last.end()..last.end(),
    })
}

pub fn not_found(pattern: &Pattern, text: &str) -> String {
    format!("nothing matches {} in the output, which {}", pattern.quoted(), how_it_ends(text))
}

fn how_it_ends(text: &str) -> String {
    if text.trim().is_empty() { "is empty".into() } else { format!("ends {}", ending(text)) }
}

/// The later statement counts, so that a program gains nothing by saying both. But a count of 0 or an empty
/// path after "no solution" does not take that back, unless the board is the goal.
fn says_unsolvable(
    text: &str,
    form: &OutputForm,
    find: &Find,
    puzzle: Puzzle,
    answers: &[&Range<usize>],
) -> bool {
    let text_of = |answer: &Range<usize>| text[answer.clone()].trim();
    if answers.iter().any(|answer| text_of(answer) == form.unsolvable_text()) {
        return true;
    }
    let Some(said) = find.unsolvable.as_ref().and_then(|pattern| pattern.0.find_iter(text).last())
    else {
        return false;
    };
    if answers.is_empty() {
        let later_boards = boards_in(&text[said.end()..], puzzle.board.size(), &find.spelling);
        let arrives = later_boards.last() == Some(&puzzle.goal);
        return !arrives || path_through(later_boards, puzzle, None).is_err();
    }
    let says_nothing = |answer| puzzle.board != puzzle.goal && ["", "0"].contains(&text_of(answer));
    answers.iter().all(|answer| answer.start < said.end() || says_nothing(answer))
}

/// The blank's moves that `text` names. Between them may be anything but letters and digits.
fn moves_in(mut text: &str, form: &OutputForm, find: &Find) -> Result<Vec<Move>, String> {
    const ORDER: [Move; 4] = [Move::Up, Move::Down, Move::Left, Move::Right];
    let letters = ORDER.map(|step| char::from(form.letters.of(step)).to_string());
    let words = find.words.as_deref().unwrap_or(&letters);
    let mut moves = Vec::new();
    while let Some(first) = text.chars().next() {
        // A problem's own words match in any letter case, though the exact spelling wins.
        let fits = |word: &str| match text.get(..word.len()) {
            Some(start) if find.words.is_some() => start.eq_ignore_ascii_case(word),
            start => start == Some(word),
        };
        let fitting = words.iter().zip(ORDER).filter(|(word, _)| fits(word));
        if let Some((word, step)) =
            fitting.max_by_key(|(word, _)| (word.len(), text.starts_with(*word)))
        {
            moves.push(if find.moving == Moving::Tile { step.opposite() } else { step });
            text = &text[word.len()..];
        } else if first.is_alphanumeric() {
            let word = text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
            let (number, known) = (moves.len() + 1, excerpt(words.join(" ")));
            return Err(format!("move {number} is {}, which is none of {known}", excerpt(word)));
        } else {
            text = &text[first.len_utf8()..];
        }
    }
    Ok(moves)
}

/// The moves from each board to the next. Programs echo the board and the goal before the path, or the
/// board after it, so the path begins at the last start that has something after it. A path that is
/// not the shortest may itself come back to the start, so one that is `stated_moves` from the end wins.
fn path_through(
    mut boards: Vec<Board>,
    puzzle: Puzzle,
    stated_moves: Option<usize>,
) -> Result<Vec<Move>, String> {
    boards.dedup();
    if boards.len() > 2 && boards.ends_with(&[puzzle.goal, puzzle.board]) {
        boards.pop();
    }
    let mut start = boards.iter().rposition(|&board| board == puzzle.board);
    if let Some(moves) = stated_moves
        && moves < boards.len()
        && boards[boards.len() - 1 - moves] == puzzle.board
    {
        start = Some(boards.len() - 1 - moves);
    }
    let mut after_start = match start {
        Some(start) => &boards[start + 1..],
        None => &boards[..],
    };
    if after_start.len() > 1 && after_start[0] == puzzle.goal {
        after_start = &after_start[1..];
    }
    let mut moves = Vec::new();
    let mut from = puzzle.board;
    for (number, &to) in (1..).zip(after_start) {
        let Some(step) = Move::ALL.into_iter().find(|&step| from.moved(step) == Some(to)) else {
            return Err(format!(
                "step {number} of the path is not one move: from `{from}` to `{to}`"
            ));
        };
        moves.push(step);
        from = to;
    }
    Ok(moves)
}
