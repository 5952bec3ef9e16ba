//! A request for boards, checked, as a function from a number to a board.

use std::ops::Range;

use super::atlas::{Atlas, Depths};
use super::{GenError, Random};
use crate::format::Problem;
use crate::format::safe::counted;
use crate::puzzle::{Board, Puzzle, Size, factorial};
use crate::search::Solver;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub seed: u64,
    pub count: u64,
    pub depths: Option<Depths>,
    pub unsolvable_share: f64,
    pub distinct: bool,
}

enum Way {
    Shuffled,
    ByDepth(Atlas, Depths),
    /// Every arrangement, in the order of their indices.
    All,
    AllSolvable,
    /// Every board at these depths, and then every unsolvable one.
    AllByDepth(Atlas, Depths),
}

pub struct Sampler {
    pub count: u64,
    pub distinct: bool,
    size: Size,
    /// With its parity. `None` gives each board a random goal.
    goal: Option<(Board, u32)>,
    way: Way,
    random: Random,
    unsolvable_share: f64,
}

fn impossible<T>(reason: String) -> Result<T, GenError> {
    Err(GenError::Impossible(reason))
}

impl Sampler {
    pub fn new(problem: &Problem, request: Request) -> Result<Sampler, GenError> {
        let Request { seed, count, depths, unsolvable_share, distinct } = request;
        if unsolvable_share > 0.0 && !problem.boards.unsolvable {
            return impossible("this problem has no unsolvable boards".into());
        }
        let size = problem.size_or_default();
        let way = match allowed(depths, problem.boards.max_depth)? {
            Some(depths) => Way::ByDepth(atlas_for(problem, &depths)?, depths),
            None => Way::Shuffled,
        };
        let goal = problem.goal.fixed(size).map(|goal| (goal, goal.parity()));
        let sampler = Sampler {
            count,
            distinct,
            size,
            goal,
            way,
            random: Random::new(seed),
            unsolvable_share,
        };
        let exist = sampler.population(true).saturating_add(sampler.population(false));
        if distinct && count > exist {
            let which = match &sampler.way {
                Way::ByDepth(_, depths) if depths.start() == depths.end() => {
                    format!("of depth {}", depths.end())
                }
                Way::ByDepth(_, depths) => {
                    format!("of depth {} to {}", depths.start(), depths.end())
                }
                _ => "of that kind".into(),
            };
            return impossible(format!(
                "cannot make {count} distinct boards: {size} has only {} {which}",
                counted(exist, "board")
            ));
        }
        Ok(sampler)
    }

    /// Every arrangement that the problem allows, once. Refused above `max_cells`, which is 12 at most.
    pub fn all(problem: &Problem, max_cells: usize) -> Result<Sampler, GenError> {
        let mut sampler = Sampler::new(problem, Request::default())?;
        let (size, unsolvable) = (sampler.size, problem.boards.unsolvable);
        if sampler.goal.is_none() {
            return impossible(
                "--all could not finish with paired goals: every board has every goal".into(),
            );
        }
        if size.cells() > max_cells {
            let all = factorial(size.cells());
            return impossible(format!("--all could not finish: {size} has {all} arrangements"));
        }
        let half = factorial(size.cells()) / 2;
        let (way, solvable) = match sampler.way {
            Way::ByDepth(atlas, depths) => match atlas.count(&depths) {
                Some(count) => (Way::AllByDepth(atlas, depths), count),
                None => {
                    return impossible(format!(
                        "--all could not finish: {size} boards are too many to sort by depth"
                    ));
                }
            },
            _ => (if unsolvable { Way::All } else { Way::AllSolvable }, half),
        };
        (sampler.way, sampler.count) = (way, solvable + if unsolvable { half } else { 0 });
        Ok(sampler)
    }

    /// How many boards of one kind the request can give; `u64::MAX` if too many to know.
    pub fn population(&self, solvable: bool) -> u64 {
        let goals = |per_blank| if self.goal.is_some() { 1 } else { per_blank };
        match &self.way {
            _ if self.unsolvable_share == f64::from(u8::from(solvable)) => 0,
            Way::ByDepth(atlas, depths) if solvable => atlas
                .count(depths)
                .unwrap_or(u64::MAX)
                .saturating_mul(goals(factorial(self.size.cells() - 1))),
            _ => (factorial(self.size.cells()) / 2)
                .saturating_mul(goals(factorial(self.size.cells()))),
        }
    }

    /// How many boards are worth making as one job.
    pub fn grain(&self) -> u64 {
        match &self.way {
            Way::ByDepth(atlas, depths) if atlas.count(depths).is_none() => 1,
            _ => 2048,
        }
    }

    /// The boards with these numbers, counting from 0.
    pub fn range(&self, numbers: Range<u64>, solver: &mut Solver) -> Result<Vec<Puzzle>, GenError> {
        let (Way::Shuffled, Size::EIGHT_PUZZLE, Some((goal, parity))) =
            (&self.way, self.size, self.goal)
        else {
            return numbers.map(|nth| self.nth(nth, solver)).collect();
        };
        // The same boards as `nth` gives, from a loop that the compiler can unroll.
        let shuffle = |nth| {
            let (mut random, solvable) = self.start(nth);
            Puzzle { board: random.board(Size::EIGHT_PUZZLE, parity ^ u32::from(!solvable)), goal }
        };
        Ok(numbers.map(shuffle).collect())
    }

    /// The generator for place `nth`, and whether its board is to be solvable.
    #[inline]
    fn start(&self, nth: u64) -> (Random, bool) {
        let mut random = self.random.fork(nth);
        let solvable = !random.chance(self.unsolvable_share);
        (random, solvable)
    }

    fn nth(&self, nth: u64, solver: &mut Solver) -> Result<Puzzle, GenError> {
        let (mut random, solvable) = self.start(nth);
        match (&self.way, self.goal) {
            (Way::All, Some((goal, _))) => {
                Ok(Puzzle { board: Board::nth(self.size, nth as u32), goal })
            }
            (Way::AllSolvable, Some((goal, _))) => Ok(of_pair(nth, goal, true)),
            (Way::AllByDepth(atlas, depths), Some((goal, _))) => {
                let unsolvable = || of_pair(nth - atlas.count(depths).unwrap_or(0), goal, false);
                Ok(atlas.nth(depths, nth, &mut random).unwrap_or_else(unsolvable))
            }
            _ => self.draw(solvable, &mut random, solver),
        }
    }

    /// Another board for place `nth`, whose earlier attempts were all repeats.
    pub fn retry(
        &self,
        nth: u64,
        attempt: u64,
        solvable: bool,
        solver: &mut Solver,
    ) -> Result<Puzzle, GenError> {
        self.draw(solvable, &mut self.random.fork(nth).fork(attempt), solver)
    }

    fn draw(
        &self,
        solvable: bool,
        random: &mut Random,
        solver: &mut Solver,
    ) -> Result<Puzzle, GenError> {
        if let Way::ByDepth(atlas, depths) = &self.way
            && solvable
        {
            return atlas.draw(depths, random, solver);
        }
        let (goal, parity) = self.goal.unwrap_or_else(|| {
            let goal = random.any_board(self.size);
            (goal, goal.parity())
        });
        Ok(Puzzle { board: random.board(self.size, parity ^ u32::from(!solvable)), goal })
    }
}

/// Of the `nth` pair of twins, the one that can reach `goal`, or the one that cannot.
fn of_pair(nth: u64, goal: Board, solvable: bool) -> Puzzle {
    let board = Board::nth(goal.size(), 2 * nth as u32);
    Puzzle { board: if board.can_reach(goal) == solvable { board } else { board.twin() }, goal }
}

/// The depths that were asked for and that the problem allows.
fn allowed(depths: Option<Depths>, max_depth: Option<u8>) -> Result<Option<Depths>, GenError> {
    match (depths, max_depth) {
        (Some(depths), Some(most)) if *depths.start() > most => {
            impossible(format!("this problem's boards need {most} moves at most"))
        }
        (Some(depths), Some(most)) => Ok(Some(*depths.start()..=most.min(*depths.end()))),
        (depths, most) => Ok(depths.or(most.map(|most| 0..=most))),
    }
}

fn atlas_for(problem: &Problem, depths: &Depths) -> Result<Atlas, GenError> {
    let size = problem.size_or_default();
    let atlas = Atlas::new(size, problem.goal, *depths.end());
    match atlas.deepest() {
        Some(deepest) if deepest < *depths.start() => impossible(format!(
            "no {size} board needs {} moves: the deepest need {deepest}",
            depths.start()
        )),
        _ => Ok(atlas),
    }
}
