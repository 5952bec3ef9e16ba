//! The template match and the rank in AVX2, for 32 boards at a time.
//!
//! Each board's nine cells are shuffled together and the 32 boards are transposed, so that a register
//! holds one cell of every board. From there, checking the tiles and computing the Lehmer code are
//! plain byte-wise operations that each serve 32 boards, with no table in memory.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::array::from_fn;
use std::mem::transmute;

use crate::puzzle::Rank;

const GROUP: usize = 32;
const WINDOW: usize = 16;
const NONE: u8 = 0x80;

pub struct Scanner {
    len: usize,
    blanks: [u8; 6],
    /// The template and its mask of fixed bytes, repeated for a whole group.
    model: Vec<[u8; 32]>,
    fixed: Vec<[u8; 32]>,
    /// Offsets of 16-byte loads that cover the cells, each with the shuffle that picks its cells.
    windows: Vec<(usize, [u8; WINDOW])>,
}

impl Scanner {
    /// A scanner for boards spelled as `text` is, with their cells at the offsets `cells`.
    ///
    /// `None` if the processor has no AVX2, or if the offsets do not rise within `text`, which the
    /// unchecked loads rely on.
    pub fn new(text: &[u8], fixed: &[u8], cells: [usize; 9], blanks: [u8; 6]) -> Option<Scanner> {
        let offsets_fit = cells.is_sorted_by(|a, b| a < b) && cells[8] < text.len();
        if !offsets_fit || fixed.len() != text.len() || !is_x86_feature_detected!("avx2") {
            return None;
        }
        let mut windows: Vec<(usize, [u8; WINDOW])> = Vec::new();
        for (cell, at) in cells.into_iter().enumerate() {
            if windows.last().is_none_or(|(start, _)| at >= start + WINDOW) {
                windows.push((at, [NONE; WINDOW]));
            }
            let (start, shuffle) = windows.last_mut()?;
            shuffle[cell] = (at - *start) as u8;
        }
        let repeated = |bytes: &[u8]| bytes.repeat(GROUP).as_chunks().0.to_vec();
        Some(Scanner {
            len: text.len(),
            blanks,
            model: repeated(text),
            fixed: repeated(fixed),
            windows,
        })
    }

    /// Ranks whole groups from the start of `text`, up to the first with anything wrong in it.
    pub fn scan(&self, text: &[u8], ranks: &mut Vec<Rank>) {
        // SAFETY: a scanner exists only if the processor has AVX2.
        unsafe {
            match self.windows.len() {
                1 => self.scan_groups::<1>(text, ranks),
                2 => self.scan_groups::<2>(text, ranks),
                3 => self.scan_groups::<3>(text, ranks),
                _ => {}
            }
        }
    }

    #[target_feature(enable = "avx2")]
    fn scan_groups<const WINDOWS: usize>(&self, mut text: &[u8], ranks: &mut Vec<Rank>) {
        let len = self.len;
        let windows: [_; WINDOWS] =
            from_fn(|nth| (self.windows[nth].0, both_lanes(self.windows[nth].1)));
        while text.len() >= GROUP * len + WINDOW {
            let mut wrong = _mm256_setzero_si256();
            for ((bytes, model), fixed) in
                text.as_chunks().0.iter().zip(&self.model).zip(&self.fixed)
            {
                let changed = _mm256_xor_si256(load(bytes), load(model));
                wrong = _mm256_or_si256(wrong, _mm256_and_si256(changed, load(fixed)));
            }
            let row = |board: usize| {
                let mut row = _mm256_setzero_si256();
                for (start, shuffle) in windows {
                    // SAFETY: `new` checked that a window starts inside its board, and the loop's
                    // condition leaves a window's length of text after the group's last board.
                    let bytes = unsafe {
                        let low = text.as_ptr().add(board * len + start);
                        _mm256_loadu2_m128i(low.add(4 * len).cast(), low.cast())
                    };
                    row = _mm256_or_si256(row, _mm256_shuffle_epi8(bytes, shuffle));
                }
                row
            };
            // Boards are dealt to the two lanes in fours, which the widening in `rank` undoes.
            #[rustfmt::skip]
            let rows = [
                row(0), row(1), row(2), row(3), row(8), row(9), row(10), row(11),
                row(16), row(17), row(18), row(19), row(24), row(25), row(26), row(27),
            ];
            let group = rank(transpose(rows), self.blanks, &mut wrong);
            if _mm256_testz_si256(wrong, wrong) == 0 {
                return;
            }
            ranks.reserve(text.len() / len);
            // SAFETY: a `Rank` is a transparent `u32`, and the two arrays have the same size.
            ranks.extend(unsafe { transmute::<[__m256i; 4], [Rank; GROUP]>(group) });
            text = &text[GROUP * len..];
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(bytes: &[u8; 32]) -> __m256i {
    // SAFETY: the reference covers the 32 bytes, and the load needs no alignment.
    unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn both_lanes(bytes: [u8; 16]) -> __m256i {
    load(&from_fn(|at| bytes[at % 16]))
}

/// From a board per row to a cell per row, within each lane.
#[inline]
#[target_feature(enable = "avx2")]
fn transpose(rows: [__m256i; 16]) -> [__m256i; 9] {
    // Four perfect shuffles transpose 16 by 16; the compiler drops what the nine cells do not need.
    let shuffle = |rows: [__m256i; 16]| {
        let mut mixed = rows;
        for nth in 0..8 {
            mixed[2 * nth] = _mm256_unpacklo_epi8(rows[nth], rows[nth + 8]);
            mixed[2 * nth + 1] = _mm256_unpackhi_epi8(rows[nth], rows[nth + 8]);
        }
        mixed
    };
    let [a, b, c, d, e, f, g, h, i, ..] = shuffle(shuffle(shuffle(shuffle(rows))));
    [a, b, c, d, e, f, g, h, i]
}

/// The 32 ranks. Sets bits of `wrong` unless every board has one blank and each tile once.
#[inline]
#[target_feature(enable = "avx2")]
fn rank(cells: [__m256i; 9], blanks: [u8; 6], wrong: &mut __m256i) -> [__m256i; 4] {
    let (zero, all) = (_mm256_setzero_si256(), |byte: u8| _mm256_set1_epi8(byte as i8));
    let is_tile = |cell| _mm256_cmpgt_epi8(all(0x80 + 8), _mm256_add_epi8(cell, all(0x80 - b'1')));

    // Take out the first cell that is no tile, and close the gap.
    let (mut before_blank, mut blank_at, mut blank) = (all(0xFF), zero, cells[0]);
    let mut tiles = [zero; 8];
    for nth in 0..8 {
        before_blank = _mm256_and_si256(before_blank, is_tile(cells[nth]));
        blank_at = _mm256_sub_epi8(blank_at, before_blank);
        blank = _mm256_blendv_epi8(blank, cells[nth + 1], before_blank);
        tiles[nth] = _mm256_blendv_epi8(cells[nth + 1], cells[nth], before_blank);
    }
    let mut is_blank = zero;
    for symbol in blanks {
        is_blank = _mm256_or_si256(is_blank, _mm256_cmpeq_epi8(blank, all(symbol)));
    }
    // A bit for each tile: the saturating add sends any other byte to an index that gives 0.
    let bits = both_lanes([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
    let mut seen = zero;
    for tile in tiles {
        let index = _mm256_adds_epu8(_mm256_sub_epi8(tile, all(b'1')), all(0x70));
        seen = _mm256_or_si256(seen, _mm256_shuffle_epi8(bits, index));
    }
    *wrong = _mm256_or_si256(*wrong, _mm256_xor_si256(_mm256_and_si256(seen, is_blank), all(0xFF)));

    let (mut digits, mut parity) = ([zero; 7], zero);
    for nth in 0..7 {
        for &later in &tiles[nth + 1..] {
            digits[nth] = _mm256_sub_epi8(digits[nth], _mm256_cmpgt_epi8(tiles[nth], later));
        }
        parity = _mm256_xor_si256(parity, digits[nth]);
    }
    // The blank, the digits and the parity have bases 9, 8, 7, 6, 5, 4, 3, 2 and 2. Join them into
    // bytes of bases 72, 42, 20 and 12, those into words of bases 3024 and 240, and those into ranks.
    let join = |high, base: i16, low| {
        _mm256_add_epi8(_mm256_mullo_epi16(high, _mm256_set1_epi16(base)), low)
    };
    let a = join(blank_at, 8, digits[0]);
    let b = join(digits[1], 6, digits[2]);
    let c = join(digits[3], 4, digits[4]);
    let d = join(join(digits[5], 2, digits[6]), 2, _mm256_and_si256(parity, all(1)));
    let words = |high, base: i16, low| {
        let weights = _mm256_set1_epi16(base << 8 | 1);
        [_mm256_unpacklo_epi8(low, high), _mm256_unpackhi_epi8(low, high)]
            .map(|pairs| _mm256_maddubs_epi16(pairs, weights))
    };
    let (high, low, weights) = (words(a, 42, b), words(c, 12, d), _mm256_set1_epi32(240 << 16 | 1));
    [
        _mm256_madd_epi16(_mm256_unpacklo_epi16(low[0], high[0]), weights),
        _mm256_madd_epi16(_mm256_unpackhi_epi16(low[0], high[0]), weights),
        _mm256_madd_epi16(_mm256_unpacklo_epi16(low[1], high[1]), weights),
        _mm256_madd_epi16(_mm256_unpackhi_epi16(low[1], high[1]), weights),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_that_would_lead_outside_a_board_are_refused() {
        let (text, fixed) = (b"12345678x\n", [0; 10]);
        let sound = Scanner::new(text, &fixed, [0, 1, 2, 3, 4, 5, 6, 7, 8], [b'x'; 6]);
        assert_eq!(sound.is_some(), is_x86_feature_detected!("avx2"));
        assert!(Scanner::new(text, &fixed, [0, 1, 2, 3, 4, 5, 6, 7, 10], [b'x'; 6]).is_none());
        assert!(Scanner::new(text, &fixed, [4000, 1, 2, 3, 4, 5, 6, 7, 8], [b'x'; 6]).is_none());
        assert!(Scanner::new(text, &fixed[1..], [0, 1, 2, 3, 4, 5, 6, 7, 8], [b'x'; 6]).is_none());
    }
}
