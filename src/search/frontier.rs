//! One layer of a BFS, grouped by where the blank is.
//!
//! Grouping lets the inner loop apply one and the same move to a long list of boards, without a
//! branch that could be mispredicted.

use super::steps::Steps;
use crate::puzzle::{MAX_RANKED_CELLS, Move};

type Layer = [Vec<u32>; MAX_RANKED_CELLS];

#[derive(Default)]
pub struct Frontier {
    current: Layer,
    next: Layer,
    pub depth: u8,
}

impl Frontier {
    pub fn restart(&mut self, steps: &Steps, index: u32) {
        self.current.iter_mut().for_each(Vec::clear);
        self.current[steps.blank(index)].push(index);
        self.depth = 0;
    }

    pub fn len(&self) -> usize {
        self.current.iter().map(Vec::len).sum()
    }

    /// Moves one layer out, keeping the neighbours for which `visit` says yes. `visit` also gets the
    /// move that leads back, and meets each board's ways back in alphabetical order.
    #[inline]
    pub fn expand(&mut self, steps: &Steps, mut visit: impl FnMut(u32, Move) -> bool) {
        self.next.iter_mut().for_each(Vec::clear);
        for back in Move::ALL {
            for (blank, boards) in self.current.iter().enumerate().filter(|(_, b)| !b.is_empty()) {
                let Some(step) = steps.get(blank, back.opposite()) else { continue };
                let found = &mut self.next[step.to];
                let mut len = found.len();
                found.resize(len + boards.len(), 0);
                let room = found.as_mut_slice();
                for &index in boards {
                    let neighbour = step.apply(index);
                    room[len] = neighbour;
                    len += usize::from(visit(neighbour, back));
                }
                found.truncate(len);
            }
        }
        std::mem::swap(&mut self.current, &mut self.next);
        self.depth += 1;
    }

    /// Frees the room that the next `expand` would reuse. After this there can be no `retreat`.
    pub fn shrink(&mut self) {
        self.next = Layer::default();
        self.current.iter_mut().for_each(Vec::shrink_to_fit);
    }

    /// Takes back the last `expand`.
    pub fn retreat(&mut self) {
        std::mem::swap(&mut self.current, &mut self.next);
        self.depth -= 1;
    }
}
