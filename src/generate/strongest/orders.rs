//! Bugs that show or hide with the order in which a search tries the moves.

use std::collections::BTreeMap;

use crate::puzzle::{Board, Move, Size};

pub type Order = [Move; 4];

/// For each board's key, the searches that fail on it, a bit each.
pub type FailuresByBoard = BTreeMap<u64, u64>;

pub fn orders() -> impl Iterator<Item = Order> {
    let all = (0..256usize).map(|digits| [0, 2, 4, 6].map(|shift| Move::ALL[digits >> shift & 3]));
    all.filter(|order| Move::ALL.iter().all(|step| order.contains(step)))
}

/// A few boards that together catch every search that fails on any, best first.
pub fn covering_boards(failures: &FailuresByBoard, size: Size) -> Vec<Board> {
    let mut chosen = Vec::new();
    let mut covered = 0;
    while let Some((&key, &searches)) =
        failures.iter().max_by_key(|&(_, searches)| (searches & !covered).count_ones())
        && searches & !covered != 0
    {
        chosen.push(Board::from_key(size, key));
        covered |= searches;
    }
    chosen
}
