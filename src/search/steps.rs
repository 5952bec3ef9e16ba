//! Moves applied straight to a board's index, with no board in between.
//!
//! A vertical move rotates `cols` neighbouring tiles of the tile order. That changes only their own
//! digits of the Lehmer code, by an amount that depends on those digits alone. So a move is: cut the
//! digits out with two multiplications, look up the change in a table that fits the L1 cache, add.

use crate::puzzle::{Move, Size, factorial};

/// One move from one blank position.
pub struct Step {
    pub direction: Move,
    /// Where the blank ends up.
    pub to: usize,
    /// 2^64 over the period of the digits, so that a wrapping product drops the higher ones.
    reciprocal: u64,
    changes: Vec<u32>,
}

impl Step {
    fn new(size: Size, from: usize, direction: Move) -> Option<Step> {
        let to = size.neighbour(from, direction)?;
        let tiles = size.cells() - 1;
        let blank_shift =
            (to as u32).wrapping_sub(from as u32).wrapping_mul(factorial(tiles) as u32);
        if matches!(direction, Move::Left | Move::Right) {
            return Some(Step { direction, to, reciprocal: 0, changes: vec![blank_shift] });
        }
        let remaining = tiles - from.min(to);
        let (period, unit) = (factorial(remaining), factorial(remaining - size.cols()));
        let change = |digits: u32| {
            let rotated = rotate(digits, remaining as u32, size.cols(), direction);
            rotated.wrapping_sub(digits).wrapping_mul(unit as u32).wrapping_add(blank_shift)
        };
        let changes = (0..(period / unit) as u32).map(change).collect();
        Some(Step { direction, to, reciprocal: u64::MAX / period + 1, changes })
    }

    #[inline]
    pub fn apply(&self, index: u32) -> u32 {
        let fraction = self.reciprocal.wrapping_mul(index.into());
        let digits = (u128::from(fraction) * self.changes.len() as u128) >> 64;
        index.wrapping_add(self.changes[digits as usize])
    }
}

/// Rotates the `width` tiles that `digits` picks out of `remaining`, and gives their new digits.
fn rotate(mut digits: u32, remaining: u32, width: usize, direction: Move) -> u32 {
    let mut picks = [0; 8];
    let picks = &mut picks[..width];
    for nth in (0..width).rev() {
        let base = remaining - nth as u32;
        (picks[nth], digits) = (digits % base, digits / base);
        let pick = picks[nth];
        for later in &mut picks[nth + 1..] {
            if *later >= pick {
                *later += 1;
            }
        }
    }
    if direction == Move::Down {
        picks.rotate_right(1)
    } else {
        picks.rotate_left(1)
    }
    (0..width).fold(0, |digits, nth| {
        let used = picks[..nth].iter().filter(|&&earlier| earlier < picks[nth]).count();
        digits * (remaining - nth as u32) + picks[nth] - used as u32
    })
}

/// Every move on one size of board.
pub struct Steps {
    by_blank: Vec<[Option<Step>; 4]>,
    orders: u32,
}

impl Steps {
    pub fn new(size: Size) -> Steps {
        let from = |blank| Move::ALL.map(|direction| Step::new(size, blank, direction));
        let orders = factorial(size.cells() - 1) as u32;
        Steps { by_blank: (0..size.cells()).map(from).collect(), orders }
    }

    /// How many boards can reach any one goal; a board's slot is half its index.
    pub fn slots(&self) -> usize {
        self.by_blank.len() * self.orders as usize / 2
    }

    pub fn blank(&self, index: u32) -> usize {
        (index / self.orders) as usize
    }

    #[inline]
    pub fn get(&self, blank: usize, direction: Move) -> Option<&Step> {
        self.by_blank[blank][direction as usize].as_ref()
    }

    /// The moves from `blank`, in alphabetical order.
    pub fn from(&self, blank: usize) -> impl Iterator<Item = &Step> {
        self.by_blank[blank].iter().flatten()
    }
}

/// A board's place in a visited buffer.
#[inline]
pub fn slot(index: u32) -> usize {
    (index >> 1) as usize
}
