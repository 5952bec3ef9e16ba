//! 3x3 boards on which known mistakes show, fitted to any goal.
//!
//! Up to turning the board and renaming its tiles, which change no search, there are three goals: the
//! blank is in a corner, on an edge, or in the centre. Only boards are kept here, never their answers.

use crate::puzzle::{Board, Puzzle, Size};

/// A name, a board and its goal.
const TRAPS: &[(&str, &str, &str)] = &[
    // From `scripts/find_traps.rs`: each catches a flawed A* under most ways of breaking ties.
    ("estimate-counts-blank", "74856x231", "12345678x"),
    ("linear-conflicts", "47638x152", "12345678x"),
    ("closed-too-early", "8617x4352", "12345678x"),
    ("estimate-counts-blank", "74613582x", "1234567x8"),
    ("linear-conflicts", "48675123x", "1234567x8"),
    ("closed-too-early", "8427361x5", "1234567x8"),
    ("estimate-counts-blank", "6574231x8", "1234x5678"),
    ("linear-conflicts", "2x4835716", "1234x5678"),
    ("closed-too-early", "41278536x", "1234x5678"),
    // From public bug reports.
    ("reported-estimate", "763508241", "123804765"),
    ("reported-closed-early", "48x375621", "12345678x"),
    ("reported-first-cell", "x23156478", "12345678x"),
    ("reported-other-goal", "103245678", "123804765"),
    ("reported-cost-zero", "187432650", "123456780"),
    ("reported-inversions", "103245678", "123456780"),
];

/// The traps that suit `goal`, each with its name.
pub fn traps(goal: Board) -> Vec<(&'static str, Puzzle)> {
    let mut fitting = Vec::new();
    if goal.size() != Size::EIGHT_PUZZLE {
        return fitting;
    }
    for &(name, board, its_goal) in TRAPS {
        let [board, its_goal] =
            [board, its_goal].map(|text| text.parse::<Board>().expect("a valid board"));
        let mut turns = goal.size().symmetries();
        if let Some(turn) = turns.find(|turn| usize::from(turn[its_goal.blank()]) == goal.blank()) {
            let turned =
                Puzzle { board: board.transformed(turn), goal: its_goal.transformed(turn) };
            fitting.push((name, turned.relabelled(goal)));
        }
    }
    fitting
}
