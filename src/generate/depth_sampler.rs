//! Boards spread evenly over depths, for stress tests: only 0.4% of uniform 3x3 boards need 10
//! moves or fewer.

use super::by_depth::Depths;
use super::sampler::{allowed_depths, boards_at};
use super::{BoardsByDepth, GenError, Random};
use crate::problem::Problem;
use crate::puzzle::{MAX_RANKED_CELLS, Puzzle};
use crate::search::Solver;

/// Judges send no deeper 15-puzzles than this, as ordinary solutions would run out of time.
const DEEPEST_LARGE: u8 = 45;
/// A depth with fewer boards than this is drawn less often, to spare repeats.
const FULL_WEIGHT: u64 = 32;
const UNSOLVABLE_SHARE: f64 = 0.1;

pub struct DepthSampler {
    pub by_depth: BoardsByDepth,
    /// The least depth that is drawn, and the greatest.
    pub shallowest: u8,
    pub deepest: u8,
    /// Each depth, as many times as its weight.
    depths: Vec<u8>,
    /// Whether unsolvable boards are drawn too.
    pub unsolvable: bool,
    /// The depths that a board may have. Those beyond `deepest` are too costly to look for.
    pub allowed: Depths,
}

impl DepthSampler {
    pub fn new(problem: &Problem) -> DepthSampler {
        let size = problem.size_or_default();
        let usual = if size.cells() > MAX_RANKED_CELLS { DEEPEST_LARGE } else { u8::MAX };
        let by_depth =
            BoardsByDepth::new(size, problem.goal, problem.boards.max_depth.unwrap_or(usual));
        let allowed = 0..=problem.boards.max_depth.unwrap_or(u8::MAX);
        let deepest = problem.boards.max_depth.unwrap_or(usual).min(by_depth.within_reach());
        DepthSampler::with(by_depth, allowed, deepest, problem.boards.unsolvable)
    }

    /// One that draws only boards at `depths`, and so no unsolvable ones.
    pub fn at_depths(problem: &Problem, depths: Depths) -> Result<DepthSampler, GenError> {
        let allowed =
            allowed_depths(Some(depths), problem.boards.max_depth)?.expect("depths were given");
        let by_depth = boards_at(problem, &allowed)?;
        let deepest = by_depth.within_reach().clamp(*allowed.start(), *allowed.end());
        Ok(DepthSampler::with(by_depth, allowed, deepest, false))
    }

    fn with(
        by_depth: BoardsByDepth,
        allowed: Depths,
        deepest: u8,
        unsolvable: bool,
    ) -> DepthSampler {
        let shallowest = *allowed.start();
        let weight =
            |depth| by_depth.count(&(depth..=depth)).unwrap_or(FULL_WEIGHT).min(FULL_WEIGHT);
        let depths = (shallowest..=deepest)
            .flat_map(|depth| std::iter::repeat_n(depth, weight(depth) as usize))
            .collect();
        DepthSampler { by_depth, shallowest, deepest, depths, unsolvable, allowed }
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
