//! Search with no tables: the estimate is the sum of each tile's distance from its goal cell.
//!
//! It needs no setting up, so it answers a shallow board in microseconds.

use super::budget::{Budget, Halt};
use crate::puzzle::{MAX_CELLS, Move, Puzzle};

#[derive(Clone, Copy, Default)]
struct Place {
    row: u8,
    col: u8,
}

impl Place {
    fn distance(self, other: Place) -> u8 {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }
}

pub struct Manhattan {
    /// The place of each cell.
    places: [Place; MAX_CELLS],
    /// The goal place of each tile.
    homes: [Place; MAX_CELLS],
    /// For each cell and move, the cell that the blank goes to.
    neighbours: [[Option<u8>; 4]; MAX_CELLS],
    /// The tile in each cell. The entry for the blank's cell is out of date, and never read.
    tiles: [u8; MAX_CELLS],
    blank: usize,
    /// No path is shorter than this.
    pub estimate: u8,
}

impl Manhattan {
    pub fn new(Puzzle { board, goal }: Puzzle) -> Manhattan {
        let (rows, cols) = (board.size().rows() as u8, board.size().cols() as u8);
        let mut search = Manhattan {
            places: Default::default(),
            homes: Default::default(),
            neighbours: Default::default(),
            tiles: std::array::from_fn(|cell| board.tile(cell)),
            blank: board.blank(),
            estimate: 0,
        };
        for row in 0..rows {
            for col in 0..cols {
                let cell = usize::from(row * cols + col);
                search.places[cell] = Place { row, col };
                search.homes[usize::from(goal.tile(cell))] = Place { row, col };
                search.neighbours[cell] =
                    Move::ALL.map(|step| board.size().neighbour(cell, step).map(|to| to as u8));
            }
        }
        for (tile, place) in board.tiles().zip(search.places).filter(|&(tile, _)| tile != 0) {
            search.estimate += place.distance(search.homes[usize::from(tile)]);
        }
        search
    }

    /// The first path of `bound` moves, given that none is shorter.
    pub fn round(&self, bound: u8, budget: &mut Budget<'_>) -> Result<Option<Vec<Move>>, Halt> {
        let reversed_path = Vec::with_capacity(bound.into());
        let mut round = Round { board: self, tiles: self.tiles, reversed_path, budget };
        if round.descend(self.blank, self.blank, self.estimate, bound)? {
            round.reversed_path.reverse();
            return Ok(Some(round.reversed_path));
        }
        Ok(None)
    }
}

struct Round<'a, 'b> {
    board: &'a Manhattan,
    tiles: [u8; MAX_CELLS],
    reversed_path: Vec<Move>,
    budget: &'a mut Budget<'b>,
}

impl Round<'_, '_> {
    /// Whether the goal is within `moves_left`.
    fn descend(
        &mut self,
        blank: usize,
        came_from: usize,
        estimate: u8,
        moves_left: u8,
    ) -> Result<bool, Halt> {
        if estimate == 0 {
            return Ok(true);
        }
        let Manhattan { places, homes, neighbours, .. } = self.board;
        for (step, cell) in Move::ALL.into_iter().zip(neighbours[blank]) {
            let Some(cell) = cell.map(usize::from) else { continue };
            if cell == came_from {
                continue;
            }
            self.budget.spend(1)?;
            let tile = self.tiles[cell];
            let home = homes[usize::from(tile)];
            let estimate = estimate + places[blank].distance(home) - places[cell].distance(home);
            if estimate >= moves_left {
                continue;
            }
            self.tiles[blank] = tile;
            if self.descend(cell, blank, estimate, moves_left - 1)? {
                self.reversed_path.push(step);
                return Ok(true);
            }
            self.tiles[cell] = tile;
        }
        Ok(false)
    }
}
