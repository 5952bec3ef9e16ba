//! Seeded randomness that is the same on every machine and in every release.
//!
//! The generator is SplitMix64 and the sampling is our own, since a library's may change. Each board
//! has a generator of its own, keyed by its number, so the thread count cannot matter.

use std::hash::{BuildHasher, RandomState};

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::puzzle::{Board, Size, factorial};

/// A seed for a run that was given none: short enough to retype.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(0) >> 32
}

#[derive(Clone)]
pub struct Random(SplitMix64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(SplitMix64::seed_from_u64(seed))
    }

    /// An independent generator for each `key`.
    #[inline]
    pub fn fork(&self, key: u64) -> Random {
        Random::new(Random::new(self.clone().next() ^ key).next())
    }

    #[inline]
    fn next(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A 64-bit fraction whose multiple by `bound` is exactly uniform (Lemire's rejection method).
    #[inline]
    fn fraction(&mut self, bound: u64) -> u64 {
        loop {
            let fraction = self.next();
            let low = fraction.wrapping_mul(bound);
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return fraction;
            }
        }
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        take_digit(&mut self.fraction(bound), bound)
    }

    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        ((self.next() >> 11) as i64 as f64) < probability * (1u64 << 53) as f64
    }

    pub fn any_board(&mut self, size: Size) -> Board {
        let parity = self.below(2) as u32;
        self.board(size, parity)
    }

    /// A uniform board of `size` whose [`Board::parity`] is `parity`.
    #[inline(always)]
    pub fn board(&mut self, size: Size, parity: u32) -> Board {
        // One draw gives the blank and every digit of the tile order's Lehmer code.
        let mut fraction = self.fraction(factorial(size.cells()) / 2);
        let blank = take_digit(&mut fraction, size.cells() as u64) as usize;
        Board::with_parity(size, blank, parity, |base| take_digit(&mut fraction, base))
    }
}

/// The next digit of `fraction` in `base`; the rest stays behind.
#[inline]
fn take_digit(fraction: &mut u64, base: u64) -> u64 {
    let product = u128::from(*fraction) * u128::from(base);
    *fraction = product as u64;
    (product >> 64) as u64
}
