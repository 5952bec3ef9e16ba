//! The estimate of a board's distance, kept up to date move by move.
//!
//! In the hot methods, a `%` changes no index. It lets the compiler drop the bounds checks.

use super::layouts::{Layouts, cells_of, rank};
use super::pattern::Pattern;
use crate::puzzle::{MAX_CELLS, Puzzle};

/// The smallest groups have four tiles.
const MAX_GROUPS: usize = MAX_CELLS / 4;

/// One group's tiles on the board.
#[derive(Clone, Copy, Default)]
pub struct TileGroup {
    set: u16,
    order: u16,
}

/// One board in one view: where each group is, and how many moves it needs.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    groups: [TileGroup; MAX_GROUPS],
    distances: [u8; MAX_GROUPS],
}

impl Estimate {
    #[inline]
    pub fn total(&self) -> u8 {
        // The product adds all four bytes up in its top byte.
        (u32::from_le_bytes(self.distances).wrapping_mul(0x0101_0101) >> 24) as u8
    }
}

/// An estimate after one tile has moved.
pub struct Slide<'a> {
    pub group: TileGroup,
    /// Where the table has that group's distance. It is not read yet, as it is seldom in the cache.
    pub entry: &'a u8,
    /// The other groups' distances stand, since for them the blank stays within one free region.
    pub other_distances: u8,
}

/// What the tables hold about one tile.
#[derive(Clone, Copy)]
struct Tile<'a> {
    group: usize,
    layouts: &'a Layouts,
    distances: &'a [u8],
}

/// The puzzle as the tables see it, under one turn or reflection.
pub struct View<'a> {
    /// The cell that each cell of the board is seen as.
    turn: [u8; MAX_CELLS],
    tiles: [Tile<'a>; MAX_CELLS],
    /// The estimate of the puzzle's own board.
    pub start: Estimate,
}

impl<'a> View<'a> {
    pub fn new(puzzle: Puzzle, turn: [u8; MAX_CELLS], patterns: &'a [Pattern]) -> View<'a> {
        let (board, goal) = (puzzle.board.transformed(turn), puzzle.goal.transformed(turn));
        let tile_of = |group: usize| Tile {
            group,
            layouts: &patterns[group].layouts,
            distances: patterns[group].distances(),
        };
        let mut view = View { turn, tiles: [tile_of(0); MAX_CELLS], start: Estimate::default() };
        for (nth, pattern) in patterns.iter().enumerate() {
            let tiles: Vec<u8> = cells_of(pattern.homes).map(|home| goal.tile(home)).collect();
            let mut set = 0;
            let mut order = Vec::new();
            for (cell, tile) in board.tiles().enumerate() {
                if let Some(place) = tiles.iter().position(|&own| own == tile) {
                    view.tiles[usize::from(tile)] = tile_of(nth);
                    set |= 1 << cell;
                    order.push(place as u8);
                }
            }
            let order = rank(&order);
            view.start.groups[nth] = TileGroup { set, order };
            view.start.distances[nth] =
                pattern.distances()[pattern.layouts.state(set, order, board.blank())];
        }
        view
    }

    /// What becomes of `old` when `tile` slides from `from` into the blank at `to`.
    #[inline]
    pub fn slide(&self, old: &Estimate, tile: u8, from: usize, to: usize) -> Slide<'a> {
        let Tile { group, layouts, distances } = self.tiles[usize::from(tile) % MAX_CELLS];
        let TileGroup { set, order } = old.groups[group % MAX_GROUPS];
        let [from, to] = [from, to].map(|cell| usize::from(self.turn[cell % MAX_CELLS]));
        let (set, order) = layouts.slide(set, order, from, to);
        Slide {
            group: TileGroup { set, order },
            entry: &distances[layouts.state(set, order, from)],
            other_distances: old.total() - old.distances[group % MAX_GROUPS],
        }
    }

    #[inline]
    pub fn update(&self, estimate: &mut Estimate, tile: u8, group: TileGroup, distance: u8) {
        estimate.groups[self.group_of(tile)] = group;
        estimate.distances[self.group_of(tile)] = distance;
    }

    #[inline]
    fn group_of(&self, tile: u8) -> usize {
        self.tiles[usize::from(tile) % MAX_CELLS].group % MAX_GROUPS
    }
}
