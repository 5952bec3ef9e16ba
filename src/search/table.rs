//! The `table` engine: one BFS outward from the goal, paused between boards.
//!
//! The visited buffer keeps each board's distance and its first move toward the goal, in one byte.
//! The search resumes only as deep as a board needs, and every later board costs one look-up.

use std::hint::select_unpredictable;

use super::frontier::Frontier;
use super::steps::{Steps, slot};
use super::{Answer, PackedAnswer};
use crate::puzzle::{Board, Move, Rank};

/// An entry is `distance << 2 | move`. No board of 10 cells is more than 55 moves from its goal.
const UNSEEN: u8 = u8::MAX;

const WALKERS_AT_ONCE: usize = 128;

/// A board on its way to the goal, and where its next move is written.
#[derive(Clone, Copy)]
struct Walker {
    index: u32,
    blank: u32,
    place: usize,
}

pub struct DistanceTable {
    pub goal: Board,
    parity: u32,
    steps: Steps,
    visited: Vec<u8>,
    frontier: Frontier,
}

impl DistanceTable {
    pub fn new(goal: Board) -> DistanceTable {
        let (steps, rank) = (Steps::new(goal.size()), Rank::of(goal));
        let mut visited = vec![UNSEEN; steps.slots()];
        visited[slot(rank.index())] = 0;
        let mut frontier = Frontier::default();
        frontier.restart(&steps, rank.index());
        DistanceTable { goal, parity: rank.parity(), steps, visited, frontier }
    }

    /// The distance of a board that can reach the goal.
    pub fn distance(&mut self, index: u32) -> u8 {
        while self.visited[slot(index)] == UNSEEN {
            self.deepen();
        }
        self.visited[slot(index)] >> 2
    }

    fn deepen(&mut self) {
        let (visited, depth) = (self.visited.as_mut_slice(), self.frontier.depth + 1);
        self.frontier.expand(&self.steps, move |index, back| {
            let entry = &mut visited[slot(index)];
            let new = *entry == UNSEEN;
            *entry = (*entry).min(depth << 2 | back as u8);
            new
        });
    }

    /// Appends an answer for each of `ranks`.
    pub fn answer_all(&mut self, ranks: &[Rank], answers: &mut Vec<PackedAnswer>) {
        let (start, unseen) = (answers.len(), Answer::Moves(UNSEEN >> 2).pack());
        // The look-ups get a loop of their own: the shorter it is, the more cache misses overlap,
        // and the rest is vectorised.
        let visited = self.visited.as_slice();
        let entries: Vec<u8> = ranks.iter().map(|rank| visited[slot(rank.index())]).collect();
        let parity = self.parity as u8;
        answers.extend(entries.iter().zip(ranks).map(|(entry, rank)| {
            let solvable = rank.parity() as u8 == parity;
            select_unpredictable(
                solvable,
                Answer::Moves(entry >> 2).pack(),
                Answer::Unsolvable.pack(),
            )
        }));
        // Boards that the search has not reached yet are rare. `fold` is vectorised; `any` is not.
        if answers[start..].iter().fold(false, |any, &answer| any | (answer == unseen)) {
            for (answer, rank) in answers[start..].iter_mut().zip(ranks) {
                if *answer == unseen {
                    *answer = Answer::Moves(self.distance(rank.index())).pack();
                }
            }
        }
    }

    /// Appends the paths of boards whose distances have been asked for.
    ///
    /// Each move's look-up waits for the one before it, so many paths are followed side by side.
    pub fn paths(&self, indices: impl Iterator<Item = u32>, paths: &mut Vec<Move>) {
        let mut end = paths.len();
        let mut walkers = Vec::new();
        for index in indices {
            let moves = usize::from(self.visited[slot(index)] >> 2);
            if moves > 0 {
                walkers.push(Walker { index, blank: self.steps.blank(index) as u32, place: end });
                end += moves;
            }
        }
        paths.resize(end, Move::Down);
        for group in walkers.chunks_mut(WALKERS_AT_ONCE) {
            let mut walking = group.len();
            while walking > 0 {
                let mut kept = 0;
                for nth in 0..walking {
                    let Walker { index, blank, place } = group[nth];
                    let entry = self.visited[slot(index)];
                    paths[place] = Move::ALL[usize::from(entry & 3)];
                    let step = self
                        .steps
                        .get(blank as usize, paths[place])
                        .expect("the BFS came by this move");
                    group[kept] = Walker {
                        index: step.apply(index),
                        blank: step.to as u32,
                        place: place + 1,
                    };
                    // A walker that has arrived is overwritten by the next, without a branch.
                    kept += usize::from(entry >> 2 > 1);
                }
                walking = kept;
            }
        }
    }

    #[cfg(test)]
    pub fn buffer_address(&self) -> usize {
        self.visited.as_ptr().addr()
    }
}
