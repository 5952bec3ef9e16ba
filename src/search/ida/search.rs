//! The depth-first search, deepened until it finds the goal.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::layouts::{cells_of, rank};
use super::library::{Library, Shelf};
use super::pattern::Pattern;
use crate::puzzle::{MAX_CELLS, Move, Puzzle};

/// How many nodes pass between looks at the clock and the library.
const CHECK_EVERY: u64 = 8192;
const NO_CELL: u8 = u8::MAX;

/// When to give up on a board.
#[derive(Clone, Copy, Debug, Default)]
pub struct Patience {
    /// Time spent on tables, which serve every board, does not count.
    pub timeout: Option<Duration>,
    pub stop: Option<&'static AtomicBool>,
}

/// The first shortest path of a solvable puzzle, unless patience runs out.
pub fn search(library: &Library, puzzle: Puzzle, mut patience: Patience) -> Option<Vec<Move>> {
    // Tables are kept for the goal's blank in one quarter of the board; the puzzle is turned to match.
    let (size, goal_blank) = (puzzle.board.size(), puzzle.goal.blank());
    let home = size.symmetries().map(|turn| turn[goal_blank]).min()?;
    let turns: Vec<_> = size.symmetries().filter(|turn| turn[goal_blank] == home).take(2).collect();
    let shelf = &library.shelf(size, home.into());
    let neighbours = std::array::from_fn(|cell| {
        Move::ALL.map(|step| size.neighbour(cell, step).map_or(NO_CELL, |to| to as u8))
    });
    let mut bound = 0;
    loop {
        let tier = library.earn(shelf, 0);
        let patterns = library.patterns(shelf, tier);
        let mut search = Search {
            views: turns.iter().map(|&turn| View::new(puzzle, turn, patterns)).collect(),
            tiles: std::array::from_fn(|cell| puzzle.board.tile(cell)),
            neighbours,
            reversed_path: Vec::new(),
            nodes: 0,
            meter: Meter { library, shelf, tier, patience, started: Instant::now(), counted: 0 },
        };
        let halt = search.deepen(puzzle.board.blank(), &mut bound);
        let spent = search.meter.started.elapsed();
        library.earn(shelf, search.nodes - search.meter.counted);
        library.record(|effort| {
            (effort.nodes, effort.searching) =
                (effort.nodes + search.nodes, effort.searching + spent)
        });
        match halt {
            Halt::Found => return Some(search.reversed_path.into_iter().rev().collect()),
            Halt::GaveUp => return None,
            Halt::BetterTables => {
                patience.timeout = patience.timeout.map(|left| left.saturating_sub(spent))
            }
        }
    }
}

enum Halt {
    Found,
    GaveUp,
    BetterTables,
}

/// One group's tiles on the board, and how many moves they need.
#[derive(Clone, Copy, Default)]
struct Group {
    set: u16,
    order: u16,
    distance: u8,
}

/// The board as the tables see it, under one turn or reflection.
struct View<'a> {
    turn: [u8; MAX_CELLS],
    patterns: &'a [Pattern],
    group_of: [u8; MAX_CELLS],
    groups: [Group; MAX_CELLS],
    estimate: u8,
}

/// What a move does to a view.
#[derive(Clone, Copy, Default)]
struct Change {
    nth: usize,
    group: Group,
    estimate: u8,
}

impl<'a> View<'a> {
    fn new(puzzle: Puzzle, turn: [u8; MAX_CELLS], patterns: &'a [Pattern]) -> View<'a> {
        let (board, goal) = (puzzle.board.transformed(turn), puzzle.goal.transformed(turn));
        let mut view = View {
            turn,
            patterns,
            group_of: [0; MAX_CELLS],
            groups: Default::default(),
            estimate: 0,
        };
        for (nth, pattern) in patterns.iter().enumerate() {
            let tiles: Vec<u8> = cells_of(pattern.homes).map(|home| goal.tile(home)).collect();
            tiles.iter().for_each(|&tile| view.group_of[usize::from(tile)] = nth as u8);
            let place = |(cell, tile)| {
                Some((1u16 << cell, tiles.iter().position(|&own| own == tile)? as u8))
            };
            let (cells, order): (Vec<u16>, Vec<u8>) =
                board.tiles().enumerate().filter_map(place).unzip();
            let (set, order) = (cells.iter().sum(), rank(&order));
            view.groups[nth] =
                Group { set, order, distance: pattern.distance(set, order, board.blank()) };
            view.estimate += view.groups[nth].distance;
        }
        view
    }

    /// The effect of `tile` sliding from `from` into the blank at `to`. The other groups' distances
    /// stand, since for them the blank stays within one free region.
    #[inline(always)]
    fn change(&self, tile: u8, from: usize, to: usize) -> Change {
        let nth = usize::from(self.group_of[usize::from(tile) % MAX_CELLS]) % MAX_CELLS;
        let (pattern, old) = (&self.patterns[nth], self.groups[nth]);
        let [from, to] = [from, to].map(|cell| usize::from(self.turn[cell % MAX_CELLS]));
        let (set, reordering) = pattern.layouts.slide(old.set, from, to);
        let order = reordering.map_or(old.order, |reordering| reordering[usize::from(old.order)]);
        let distance = pattern.distance(set, order, from);
        Change {
            nth,
            group: Group { set, order, distance },
            estimate: self.estimate - old.distance + distance,
        }
    }

    /// Applies `change`, and leaves in it the change that takes it back.
    #[inline(always)]
    fn swap(&mut self, change: &mut Change) {
        std::mem::swap(&mut self.groups[change.nth % MAX_CELLS], &mut change.group);
        std::mem::swap(&mut self.estimate, &mut change.estimate);
    }
}

/// Decides whether a search may go on.
struct Meter<'a> {
    library: &'a Library,
    shelf: &'a Shelf,
    tier: usize,
    patience: Patience,
    started: Instant,
    /// The nodes that the library has been told of.
    counted: u64,
}

impl Meter<'_> {
    #[cold]
    fn check(&mut self, nodes: u64) -> ControlFlow<Halt> {
        let Patience { timeout, stop } = self.patience;
        let new = nodes - std::mem::replace(&mut self.counted, nodes);
        if self.library.earn(self.shelf, new) > self.tier {
            return Break(Halt::BetterTables);
        }
        let late = timeout.is_some_and(|timeout| self.started.elapsed() > timeout);
        if late || stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) {
            Break(Halt::GaveUp)
        } else {
            Continue(())
        }
    }
}

struct Search<'a> {
    views: Vec<View<'a>>,
    /// The blank's cell holds a stale tile.
    tiles: [u8; MAX_CELLS],
    neighbours: [[u8; 4]; MAX_CELLS],
    reversed_path: Vec<Move>,
    /// Boards generated, as published figures count them.
    nodes: u64,
    meter: Meter<'a>,
}

impl Search<'_> {
    /// Searches to `bound`, and ever deeper. No path is shorter than `bound` is left.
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
        if self.nodes - self.meter.counted >= CHECK_EVERY {
            self.meter.check(self.nodes)?;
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
            self.views[..VIEWS]
                .iter_mut()
                .zip(&mut changes)
                .for_each(|(view, change)| view.swap(change));
            if let Break(halt) = self.descend::<VIEWS>(cell, blank as u8, moves_left - 1) {
                self.reversed_path.push(step);
                return Break(halt);
            }
            self.views[..VIEWS]
                .iter_mut()
                .zip(&mut changes)
                .for_each(|(view, change)| view.swap(change));
            self.tiles[cell] = tile;
        }
        Continue(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::puzzle::{Board, Size, factorial};
    use crate::search::{Engine, Solver};
    use crate::testing::seeded;

    /// Each tier by itself, as a short run would never earn the higher ones.
    #[test]
    fn every_tier_agrees_with_the_table_on_small_boards() {
        let mut table = Solver::new(Engine::Table);
        for (size, tier) in Size::all()
            .filter(|size| size.cells() <= 10)
            .flat_map(|size| (0..4).map(move |tier| (size, tier)))
        {
            let (library, all) = (Library::primed(size, tier), factorial(size.cells()) as u32);
            let table = std::cell::RefCell::new(&mut table);
            let cases = if tier == 0 && size.cells() == 10 { 4 } else { 40 };
            proptest!(seeded(cases), |(board in 0..all, goal in 0..all)| {
                let (board, goal) = (Board::nth(size, board), Board::nth(size, goal));
                let board = if board.can_reach(goal) { board } else { board.twin() };
                let right = table.borrow_mut().solve(board, goal).unwrap();
                prop_assert_eq!(search(&library, Puzzle { board, goal }, Patience::default()), right);
            });
        }
    }
}
