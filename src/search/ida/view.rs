//! The estimate of a board's distance, kept up to date move by move.
//!
//! In the hot methods, `% MAX_CELLS` changes no index. It lets the compiler drop the bounds checks.

use super::layouts::{cells_of, rank};
use super::pattern::Pattern;
use crate::puzzle::{MAX_CELLS, Puzzle};

/// One group's tiles on the board, and how many moves they need.
#[derive(Clone, Copy, Default)]
struct TileGroup {
    set: u16,
    order: u16,
    distance: u8,
}

/// The board as the tables see it, under one turn or reflection.
pub struct View<'a> {
    /// The cell that each cell of the board is seen as.
    turn: [u8; MAX_CELLS],
    patterns: &'a [Pattern],
    /// For each tile, its place in `patterns` and `groups`.
    group_of: [u8; MAX_CELLS],
    groups: [TileGroup; MAX_CELLS],
    pub estimate: u8,
}

/// What a move does to a view.
#[derive(Clone, Copy, Default)]
pub struct Change {
    /// Which group the moved tile is in.
    nth: usize,
    group: TileGroup,
    pub estimate: u8,
}

impl<'a> View<'a> {
    pub fn new(puzzle: Puzzle, turn: [u8; MAX_CELLS], patterns: &'a [Pattern]) -> View<'a> {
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
            let mut set = 0;
            let mut order = Vec::new();
            for (cell, tile) in board.tiles().enumerate() {
                if let Some(place) = tiles.iter().position(|&own| own == tile) {
                    view.group_of[usize::from(tile)] = nth as u8;
                    set |= 1 << cell;
                    order.push(place as u8);
                }
            }
            let order = rank(&order);
            view.groups[nth] =
                TileGroup { set, order, distance: pattern.distance(set, order, board.blank()) };
            view.estimate += view.groups[nth].distance;
        }
        view
    }

    /// The effect of `tile` sliding from `from` into the blank at `to`. The other groups' distances
    /// stand, since for them the blank stays within one free region.
    #[inline(always)]
    pub fn change(&self, tile: u8, from: usize, to: usize) -> Change {
        let nth = usize::from(self.group_of[usize::from(tile) % MAX_CELLS]) % MAX_CELLS;
        let (pattern, old) = (&self.patterns[nth], self.groups[nth]);
        let [from, to] = [from, to].map(|cell| usize::from(self.turn[cell % MAX_CELLS]));
        let (set, reordering) = pattern.layouts.slide(old.set, from, to);
        let order = match reordering {
            Some(reordering) => reordering[usize::from(old.order)],
            None => old.order,
        };
        let distance = pattern.distance(set, order, from);
        Change {
            nth,
            group: TileGroup { set, order, distance },
            estimate: self.estimate - old.distance + distance,
        }
    }

    /// Applies `change`, and leaves in it the change that takes it back.
    #[inline(always)]
    pub fn swap(&mut self, change: &mut Change) {
        std::mem::swap(&mut self.groups[change.nth % MAX_CELLS], &mut change.group);
        std::mem::swap(&mut self.estimate, &mut change.estimate);
    }
}
