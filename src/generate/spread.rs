//! Boards spread evenly over depths, for stress tests: only 0.4% of uniform 3x3 boards need 10
//! moves or fewer.

use super::{Atlas, GenError, Random};
use crate::format::Problem;
use crate::puzzle::{MAX_RANKED_CELLS, Puzzle};
use crate::search::Solver;

/// Judges send no deeper 15-puzzles than this, as ordinary solutions would run out of time.
const DEEPEST_LARGE: u8 = 45;
/// A depth with fewer boards than this is drawn less often, to spare repeats.
const FULL_WEIGHT: u64 = 32;
const UNSOLVABLE_SHARE: f64 = 0.1;

pub struct Spread {
    pub atlas: Atlas,
    /// The greatest depth that is drawn.
    pub deepest: u8,
    /// Each depth, as many times as its weight.
    depths: Vec<u8>,
    unsolvable: bool,
}

impl Spread {
    pub fn new(problem: &Problem) -> Spread {
        let size = problem.size_or_default();
        let usual = if size.cells() > MAX_RANKED_CELLS { DEEPEST_LARGE } else { u8::MAX };
        let most = problem.boards.max_depth.unwrap_or(usual);
        let atlas = Atlas::new(size, problem.goal, most);
        let deepest = most.min(atlas.within_reach());
        let weight = |depth| atlas.count(&(depth..=depth)).unwrap_or(FULL_WEIGHT).min(FULL_WEIGHT);
        let depths = (0..=deepest)
            .flat_map(|depth| std::iter::repeat_n(depth, weight(depth) as usize))
            .collect();
        Spread { atlas, deepest, depths, unsolvable: problem.boards.unsolvable }
    }

    pub fn draw(&self, random: &mut Random, solver: &mut Solver) -> Result<Puzzle, GenError> {
        if self.unsolvable && random.chance(UNSOLVABLE_SHARE) {
            let goal = self.atlas.random_goal(random);
            return Ok(Puzzle { board: random.board(goal.size(), goal.parity() ^ 1), goal });
        }
        let depth = self.depths[random.below(self.depths.len() as u64) as usize];
        self.atlas.draw(&(depth..=depth), random, solver)
    }
}
