//! The boards of a stress test, as a function of their number.

use std::ops::Range;
use std::sync::OnceLock;

use super::{Amount, StressPlan};
use crate::format::problem::Problem;
use crate::generate::{DepthSampler, GenError, Random, Sampler, suite};
use crate::puzzle::{MAX_RANKED_CELLS, Puzzle};
use crate::search::Solver;

pub struct Rounds<'a> {
    /// How many boards there are in all.
    pub count: u64,
    problem: &'a Problem,
    seed: u64,
    order: Order,
    /// It takes a search to make, and a test of all boards needs it only to shrink a failure.
    depth_sampler: OnceLock<DepthSampler>,
}

enum Order {
    All(Sampler),
    /// These first, then random ones of every depth.
    SuiteThenRandom(Vec<Puzzle>),
}

impl<'a> Rounds<'a> {
    pub fn new(plan: &'a StressPlan, solver: &mut Solver) -> Result<Rounds<'a>, GenError> {
        let (problem, seed) = (&plan.problem, plan.seed);
        let Amount::Boards(count) = plan.amount else {
            let all = Sampler::all(problem, MAX_RANKED_CELLS)?;
            return Ok(Rounds {
                count: all.count,
                problem,
                seed,
                order: Order::All(all),
                depth_sampler: OnceLock::new(),
            });
        };
        let depth_sampler = DepthSampler::new(problem);
        let cases = suite(problem, &depth_sampler, seed, solver)?;
        let single_boards = cases.into_iter().filter(|case| case.puzzles.len() == 1);
        let order = Order::SuiteThenRandom(single_boards.flat_map(|case| case.puzzles).collect());
        Ok(Rounds { count, problem, seed, order, depth_sampler: depth_sampler.into() })
    }

    pub fn depth_sampler(&self) -> &DepthSampler {
        self.depth_sampler.get_or_init(|| DepthSampler::new(self.problem))
    }

    /// The boards with these numbers, counting from 0.
    pub fn puzzles(
        &self,
        numbers: Range<u64>,
        solver: &mut Solver,
    ) -> Result<Vec<Puzzle>, GenError> {
        let suite = match &self.order {
            Order::All(sampler) => return sampler.range(numbers, solver),
            Order::SuiteThenRandom(suite) => suite,
        };
        let puzzle = |nth: u64| match suite.get(nth as usize) {
            Some(&puzzle) => Ok(puzzle),
            None => self.depth_sampler().draw(&mut Random::new(self.seed).fork(nth), solver),
        };
        numbers.map(puzzle).collect()
    }
}
