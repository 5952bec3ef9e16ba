//! Boards spread evenly over depths, for stress tests: only 0.4% of uniform 3x3 boards need 10
//! moves or fewer.

use super::{BoardsByDepth, GenError, Random};
use crate::format::problem::Problem;
use crate::puzzle::{MAX_RANKED_CELLS, Puzzle};
use crate::search::Solver;

/// Judges send no deeper 15-puzzles than this, as ordinary solutions would run out of time.
const DEEPEST_LARGE: u8 = 45;
/// A depth with fewer boards than this is drawn less often, to spare repeats.
const FULL_WEIGHT: u64 = 32;
const UNSOLVABLE_SHARE: f64 = 0.1;

pub struct DepthSampler {
    pub by_depth: BoardsByDepth,
    /// The greatest depth that is drawn.
    pub deepest: u8,
    /// Each depth, as many times as its weight.
    depths: Vec<u8>,
    unsolvable: bool,
}

impl DepthSampler {
    pub fn new(problem: &Problem) -> DepthSampler {
        let size = problem.size_or_default();
        let usual = if size.cells() > MAX_RANKED_CELLS { DEEPEST_LARGE } else { u8::MAX };
        let most = problem.boards.max_depth.unwrap_or(usual);
        let by_depth = BoardsByDepth::new(size, problem.goal, most);
        let deepest = most.min(by_depth.within_reach());
        let weight =
            |depth| by_depth.count(&(depth..=depth)).unwrap_or(FULL_WEIGHT).min(FULL_WEIGHT);
        let depths = (0..=deepest)
            .flat_map(|depth| std::iter::repeat_n(depth, weight(depth) as usize))
            .collect();
        DepthSampler { by_depth, deepest, depths, unsolvable: problem.boards.unsolvable }
    }

    pub fn draw(&self, random: &mut Random, solver: &mut Solver) -> Result<Puzzle, GenError> {
        if self.unsolvable && random.chance(UNSOLVABLE_SHARE) {
            let goal = self.by_depth.random_goal(random);
            return Ok(Puzzle { board: random.board(goal.size(), goal.parity() ^ 1), goal });
        }
        let depth = self.depths[random.below(self.depths.len() as u64) as usize];
        self.by_depth.draw(&(depth..=depth), random, solver)
    }
}
