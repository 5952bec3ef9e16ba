//! What a set of cases covers, and what it misses.

use std::collections::BTreeMap;

use crate::format::{Problem, Solved};
use crate::generate::Atlas;
use crate::puzzle::{Goal, MAX_RANKED_CELLS, Size};
use crate::search::Answer;

/// So many boards of one size and answer, with the blank in these cells.
pub struct Sighting {
    size: Size,
    answer: Answer,
    blanks: u16,
    boards: u64,
}

impl Sighting {
    pub(super) fn add_all(solved: &Solved, sightings: &mut Vec<Sighting>) {
        for (item, answer, _) in solved.boards() {
            let Some(board) = item.puzzle.map(|puzzle| puzzle.board) else { continue };
            let blank = 1 << board.blank();
            match sightings.iter_mut().find(|seen| seen.answer == answer) {
                Some(seen) => (seen.blanks, seen.boards) = (seen.blanks | blank, seen.boards + 1),
                None => sightings.push(Sighting {
                    size: board.size(),
                    answer,
                    blanks: blank,
                    boards: 1,
                }),
            }
        }
    }
}

/// The coverage of one size.
pub struct Covered {
    pub size: Size,
    /// How many boards need each number of moves.
    pub depths: BTreeMap<u8, u64>,
    pub unsolvable: u64,
    blanks: u16,
}

#[derive(Default)]
pub struct Coverage(pub Vec<Covered>);

impl Coverage {
    pub fn add(&mut self, sightings: &[Sighting]) {
        for &Sighting { size, answer, blanks, boards } in sightings {
            let position =
                self.0.iter().position(|covered| covered.size == size).unwrap_or_else(|| {
                    self.0.push(Covered {
                        size,
                        depths: BTreeMap::new(),
                        unsolvable: 0,
                        blanks: 0,
                    });
                    self.0.len() - 1
                });
            let covered = &mut self.0[position];
            covered.blanks |= blanks;
            match answer.moves() {
                Some(moves) => *covered.depths.entry(moves).or_default() += boards,
                None => covered.unsolvable += boards,
            }
        }
    }
}

/// What is covered and what is missed, each as a list of phrases.
pub struct Summary {
    pub covers: Vec<String>,
    pub misses: Vec<String>,
    /// The greatest depth that a case could have, or else that one has.
    pub deepest: u8,
}

impl Covered {
    pub fn boards(&self) -> u64 {
        self.depths.values().sum::<u64>() + self.unsolvable
    }

    pub fn summary(&self, problem: &Problem) -> Summary {
        // The standard goal stands for paired ones: none has deeper boards than a blank in a corner.
        let goal = if problem.goal == Goal::Paired { Goal::Standard } else { problem.goal };
        let listed = (self.size.cells() <= MAX_RANKED_CELLS)
            .then(|| Atlas::new(self.size, goal, u8::MAX).deepest());
        let possible = listed.flatten().into_iter().chain(problem.boards.max_depth).min();
        let deepest =
            possible.into_iter().chain(self.depths.keys().last().copied()).max().unwrap_or(0);

        let [mut misses, mut covers] = [false, true].map(|covered| {
            let depths =
                ranges((0..=deepest).filter(|depth| self.depths.contains_key(depth) == covered));
            let cells = (0..self.size.cells() as u8)
                .filter(|cell| (self.blanks >> cell & 1 == 1) == covered);
            let blanks = ranges(cells.map(|cell| cell + 1))
                .map(|cells| format!("the blank in cell {cells}"));
            depths
                .map(|depths| format!("depth {depths}"))
                .into_iter()
                .chain(blanks)
                .collect::<Vec<_>>()
        });
        let mut sort = |covered: bool, what: String| {
            if covered { covers.push(what) } else { misses.push(what) }
        };
        sort(self.depths.contains_key(&0), "the solved board".into());
        if problem.boards.unsolvable {
            sort(self.unsolvable > 0, "an unsolvable board".into());
        }
        if let Some(depth) = possible {
            sort(self.depths.contains_key(&depth), format!("the deepest ({depth} moves)"));
        }
        Summary { covers, misses, deepest }
    }
}

/// "1-3, 7" for 1, 2, 3, 7.
fn ranges(numbers: impl Iterator<Item = u8>) -> Option<String> {
    let numbers: Vec<u8> = numbers.collect();
    let range = |run: &[u8]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<String> = numbers.chunk_by(|a, b| b - a == 1).map(range).collect();
    (!runs.is_empty()).then(|| runs.join(", "))
}
