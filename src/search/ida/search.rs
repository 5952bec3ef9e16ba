//! The depth-first search, deepened until it finds the goal.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use super::budget::{Budget, Halt, SearchLimits};
use super::cache::{PatternCache, SearchStats};
use super::view::{Change, View};
use crate::puzzle::{MAX_CELLS, Move, Puzzle};
use crate::support::Cancelled;

/// How many nodes pass between two checks of the budget.
const CHECK_EVERY: u64 = 8192;
const NO_CELL: u8 = u8::MAX;

/// The first shortest path of a solvable puzzle, or `None` if the timeout passes first.
pub fn search(
    cache: &PatternCache,
    puzzle: Puzzle,
    limits: &SearchLimits,
) -> Result<Option<Vec<Move>>, Cancelled> {
    // Tables are kept for the goal's blank in one quarter of the board; the puzzle is turned to match.
    let (size, goal_blank) = (puzzle.board.size(), puzzle.goal.blank());
    let home = size.symmetries().map(|turn| turn[goal_blank]).fold(u8::MAX, u8::min);
    let turns: Vec<_> = size.symmetries().filter(|turn| turn[goal_blank] == home).take(2).collect();
    let set = &cache.set_for(size, home.into());
    let neighbours = std::array::from_fn(|cell| {
        Move::ALL.map(|step| match size.neighbour(cell, step) {
            Some(neighbour) => neighbour as u8,
            None => NO_CELL,
        })
    });
    let mut bound = 0;
    let mut time_spent = Duration::ZERO;
    loop {
        let tier = cache.best_tier(set);
        let patterns = cache.patterns(set, tier);
        let started = Instant::now();
        let deadline = limits.timeout.map(|timeout| started + timeout.saturating_sub(time_spent));
        let mut search = Search {
            views: turns.iter().map(|&turn| View::new(puzzle, turn, patterns)).collect(),
            tiles: std::array::from_fn(|cell| puzzle.board.tile(cell)),
            neighbours,
            reversed_path: Vec::new(),
            nodes: 0,
            budget: Budget { cache, set, tier, cancel: &limits.cancel, deadline, counted_nodes: 0 },
        };
        let halt = search.deepen(puzzle.board.blank(), &mut bound);
        let searching = started.elapsed();
        search.budget.count(search.nodes);
        cache.add_stats(SearchStats { nodes: search.nodes, searching, building: Duration::ZERO });
        match halt {
            Halt::Found => return Ok(Some(search.reversed_path.into_iter().rev().collect())),
            Halt::TimedOut => return Ok(None),
            Halt::Cancelled => return Err(Cancelled),
            Halt::BetterTables => time_spent += searching,
        }
    }
}

struct Search<'a> {
    views: Vec<View<'a>>,
    /// The tile in each cell. The entry for the blank's cell is out of date, and never read.
    tiles: [u8; MAX_CELLS],
    neighbours: [[u8; 4]; MAX_CELLS],
    reversed_path: Vec<Move>,
    /// Boards generated, as published figures count them.
    nodes: u64,
    budget: Budget<'a>,
}

impl Search<'_> {
    /// Searches for paths of `bound` moves, then ever longer ones. `bound` is raised as lengths are
    /// ruled out, so that a search with better tables can go on from there.
    fn deepen(&mut self, blank: usize, bound: &mut u8) -> Halt {
        *bound = self.views.iter().map(|view| view.estimate).fold(*bound, u8::max);
        loop {
            let flow = match self.views.len() {
                1 => self.descend::<1>(blank, NO_CELL, *bound),
                _ => self.descend::<2>(blank, NO_CELL, *bound),
            };
            if let Break(halt) = flow {
                return halt;
            }
            // Every move changes an estimate by one, so path lengths have the estimate's parity.
            *bound += 2;
        }
    }

    fn descend<const VIEWS: usize>(
        &mut self,
        blank: usize,
        came_from: u8,
        moves_left: u8,
    ) -> ControlFlow<Halt> {
        if self.views[0].estimate == 0 {
            return Break(Halt::Found);
        }
        if self.nodes - self.budget.counted_nodes >= CHECK_EVERY {
            self.budget.check(self.nodes)?;
        }
        'moves: for (step, cell) in Move::ALL.into_iter().zip(self.neighbours[blank % MAX_CELLS]) {
            if cell == NO_CELL || cell == came_from {
                continue;
            }
            self.nodes += 1;
            let cell = usize::from(cell) % MAX_CELLS;
            let (tile, mut changes) = (self.tiles[cell], [Change::default(); VIEWS]);
            for (change, view) in changes.iter_mut().zip(&self.views[..VIEWS]) {
                *change = view.change(tile, cell, blank);
                if change.estimate >= moves_left {
                    continue 'moves;
                }
            }
            self.tiles[blank % MAX_CELLS] = tile;
            self.swap_views(&mut changes);
            if let Break(halt) = self.descend::<VIEWS>(cell, blank as u8, moves_left - 1) {
                self.reversed_path.push(step);
                return Break(halt);
            }
            self.swap_views(&mut changes);
            self.tiles[cell] = tile;
        }
        Continue(())
    }

    /// Applies a move's changes to the views. A second call takes them back.
    #[inline(always)]
    fn swap_views<const VIEWS: usize>(&mut self, changes: &mut [Change; VIEWS]) {
        for (view, change) in self.views[..VIEWS].iter_mut().zip(changes) {
            view.swap(change);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::puzzle::{Board, Size, factorial};
    use crate::search::{Engine, Solver};
    use crate::testing::seeded;

    /// Each tier by itself, as a short run would never reach the higher ones.
    #[test]
    fn every_tier_agrees_with_the_table_on_small_boards() {
        let mut table = Solver::new(Engine::Table);
        for (size, tier) in Size::all()
            .filter(|size| size.cells() <= 10)
            .flat_map(|size| (0..4).map(move |tier| (size, tier)))
        {
            let (cache, all) =
                (PatternCache::starting_at(size, tier), factorial(size.cells()) as u32);
            let table = std::cell::RefCell::new(&mut table);
            let cases = if tier == 0 && size.cells() == 10 { 4 } else { 40 };
            proptest!(seeded(cases), |(board in 0..all, goal in 0..all)| {
                let (board, goal) = (Board::nth(size, board), Board::nth(size, goal));
                let board = if board.can_reach(goal) { board } else { board.with_other_parity() };
                let right = table.borrow_mut().solve(board, goal).unwrap();
                prop_assert_eq!(search(&cache, Puzzle { board, goal }, &SearchLimits::default()), Ok(right));
            });
        }
    }
}
