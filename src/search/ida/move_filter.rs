//! Which moves are worth trying next, given the last few.
//!
//! A depth-first search keeps no list of the boards it has seen, so it would search below the same
//! board again and again. But many repeats show in the moves alone: `lr` changes nothing, and
//! `rdlurd` does what `druldr` does. A sequence is redundant if another has the same effect and is
//! shorter, or as long and alphabetically earlier. The first shortest path holds no such sequence.
//!
//! A BFS from each cell finds the redundant sequences up to some length. They become an automaton
//! that follows the search move by move (Taylor and Korf, 1993).

use std::collections::HashSet;

use crate::puzzle::{Board, MAX_CELLS, Move, Size};

/// The blank's cell, and as much of the last moves as could still become a redundant sequence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct History(u32);

impl History {
    /// Stands for a move that leaves the board or is redundant.
    pub const BLOCKED: History = History(u32::MAX);

    /// No move has been made yet.
    pub fn start(blank: usize) -> History {
        History::new(blank, blank)
    }

    fn new(state: usize, blank: usize) -> History {
        History((state * MAX_CELLS + blank) as u32)
    }

    #[inline]
    pub fn blank(self) -> usize {
        self.0 as usize % MAX_CELLS
    }
}

pub struct MoveFilter {
    /// For each state, what each move leads to. The first states are those of [`History::start`].
    next: Vec<[History; 4]>,
}

/// Moves from some cell, with nothing redundant in them. The `u32`s are places in a list of these.
struct Sequence {
    first_cell: u8,
    /// What the moves make of a board with its tiles in order.
    board: Board,
    without_last_move: u32,
    without_first_move: u32,
    with_one_more: [Option<u32>; 4],
    /// Whether some redundant sequence starts this way, and holds no shorter one.
    is_watched: bool,
}

impl MoveFilter {
    /// A filter for the redundant sequences of up to `length` moves.
    pub fn new(size: Size, length: usize) -> MoveFilter {
        let sequences = all_sequences(size, length);
        let mut states = vec![0; sequences.len()];
        let watched = || (0..sequences.len()).filter(|&nth| sequences[nth].is_watched);
        for (state, nth) in watched().enumerate() {
            states[nth] = state;
        }
        let history_of = |sequence: Option<u32>| {
            let Some(mut nth) = sequence.map(|nth| nth as usize) else { return History::BLOCKED };
            while !sequences[nth].is_watched {
                nth = sequences[nth].without_first_move as usize;
            }
            History::new(states[nth], sequences[nth].board.blank())
        };
        MoveFilter {
            next: watched().map(|nth| sequences[nth].with_one_more.map(history_of)).collect(),
        }
    }

    /// The history after each of [`Move::ALL`].
    #[inline]
    pub fn after(&self, history: History) -> [History; 4] {
        self.next[history.0 as usize / MAX_CELLS]
    }
}

/// Every sequence of up to `length` moves that is not redundant, shortest first.
fn all_sequences(size: Size, length: usize) -> Vec<Sequence> {
    let no_move = |cell: usize| Sequence {
        first_cell: cell as u8,
        board: Board::ordered(size, cell),
        without_last_move: cell as u32,
        without_first_move: cell as u32,
        with_one_more: [None; 4],
        is_watched: true,
    };
    let mut sequences: Vec<Sequence> = (0..size.cells()).map(no_move).collect();
    let mut seen: Vec<HashSet<u64>> =
        sequences.iter().map(|empty| HashSet::from([empty.board.key()])).collect();
    let mut longest = 0..sequences.len();
    for moves in 0..length {
        for nth in longest.clone() {
            let Sequence { first_cell, board, without_first_move, .. } = sequences[nth];
            for step in Move::ALL {
                let Some(board) = board.moved(step) else { continue };
                let tail = match moves {
                    0 => Some(board.blank() as u32),
                    _ => sequences[without_first_move as usize].with_one_more[step as usize],
                };
                // With no tail, the new sequence ends in a shorter redundant one.
                let Some(tail) = tail else { continue };
                if !seen[usize::from(first_cell)].insert(board.key()) {
                    watch(&mut sequences, nth);
                    continue;
                }
                sequences[nth].with_one_more[step as usize] = Some(sequences.len() as u32);
                sequences.push(Sequence {
                    first_cell,
                    board,
                    without_last_move: nth as u32,
                    without_first_move: tail,
                    with_one_more: [None; 4],
                    is_watched: false,
                });
            }
        }
        longest = longest.end..sequences.len();
    }
    sequences
}

/// Marks a sequence, and every one that it starts with.
fn watch(sequences: &mut [Sequence], mut nth: usize) {
    while !sequences[nth].is_watched {
        sequences[nth].is_watched = true;
        nth = sequences[nth].without_last_move as usize;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The counts of boards by distance from the corner are those of OEIS A089484.
    #[test]
    fn within_its_length_each_board_is_reached_once() {
        let filter = MoveFilter::new(Size::FIFTEEN_PUZZLE, 10);
        let mut level = vec![History::start(0)];
        for boards in [2, 4, 10, 24, 54, 107, 212, 446, 946, 1948] {
            level = level.into_iter().flat_map(|history| filter.after(history)).collect();
            level.retain(|&history| history != History::BLOCKED);
            assert_eq!(level.len(), boards);
        }
    }
}
