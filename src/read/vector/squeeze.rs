//! A window of text with all that does not matter dropped from it.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x16, u8x32};

use super::bits::{Bits, MAX_PATTERN, WINDOW, WORDS, Window};
use super::marks::line_starts;
use super::select::Selection;
use super::template::{JOINED, PADDING, STAND_IN};
use crate::puzzle::Vectors;

pub struct Squeezed {
    text: Box<[u8; WINDOW + PADDING]>,
    len: usize,
    /// The window with its stand-ins put in, and its joined bytes marked.
    marked: Box<[u8; WINDOW + MAX_PATTERN]>,
    /// For each empty line that was dropped, the index in `text` at which it stood.
    gaps: Vec<u32>,
    /// The bytes of the window that were kept, and those that end its lines.
    kept: Bits,
    line_ends: Bits,
    /// Whether a doubtful byte has ended the text.
    pub is_cut_short: bool,
}

impl Default for Squeezed {
    fn default() -> Squeezed {
        let text = Box::new([0; WINDOW + PADDING]);
        Squeezed {
            text,
            len: 0,
            marked: Box::new([0; WINDOW + MAX_PATTERN]),
            gaps: Vec::new(),
            kept: Bits::NONE,
            line_ends: Bits::NONE,
            is_cut_short: false,
        }
    }
}

impl Squeezed {
    /// Squeezes the start of `text`, which must be the start of a line.
    #[inline(never)]
    pub fn squeeze(&mut self, simd: Vectors, selection: &Selection, text: &[u8]) {
        simd.vectorize(
            #[inline(always)]
            || self.squeeze_window(simd, selection, text),
        );
    }

    #[inline(always)]
    fn squeeze_window(&mut self, simd: Vectors, selection: &Selection, text: &[u8]) {
        let mut padded;
        let bytes = match text.first_chunk() {
            Some(bytes) => bytes,
            None => {
                padded = [b'\n'; WINDOW + MAX_PATTERN];
                padded[..text.len()].copy_from_slice(text);
                &padded
            }
        };
        let window = Window::new(simd, bytes);
        let mut marks = selection.mark(window);
        // Bytes that could pass for a stand-in or a joined byte are doubtful too.
        if window.lowest <= STAND_IN as i8 {
            marks.doubtful |=
                !window.find_range(STAND_IN + 1, JOINED - 1) & marks.kept & !marks.stand_ins;
        }
        // The window's last byte may be a CR whose LF is outside it.
        let len = text.len().min(WINDOW - 1);
        let doubt = marks.doubtful.first_set().filter(|&at| at < len);
        let usable = Bits::first(doubt.unwrap_or(len));
        let (starts, mut empty_lines) = (line_starts(marks.line_ends), Bits::NONE);
        if !selection.keeps_empty_lines && (starts & (marks.filler | marks.line_ends)).any() {
            empty_lines = starts.skip(marks.filler) & marks.line_ends & usable;
        }
        (self.kept, self.line_ends) = (marks.kept & usable & !empty_lines, marks.line_ends);
        self.is_cut_short = doubt.is_some();
        self.find_gaps(&empty_lines);

        let (has_stand_ins, has_joined) = (marks.stand_ins.any(), (marks.joined & self.kept).any());
        if has_stand_ins || has_joined {
            for at in (0..WINDOW).step_by(32) {
                let mask_of = |bits: &Bits| bits.0[at / 64] >> (at % 64);
                let mut bytes = window.load(at);
                if has_stand_ins {
                    let mask = mask8x32::from_bitmask(simd, mask_of(&marks.stand_ins));
                    bytes = mask.select(u8x32::splat(simd, STAND_IN), bytes);
                }
                if has_joined {
                    let mask = mask8x32::from_bitmask(simd, mask_of(&marks.joined));
                    bytes = mask.select(bytes | JOINED, bytes);
                }
                bytes.store_slice(&mut self.marked[at..at + 32]);
            }
        }
        let bytes = if has_stand_ins || has_joined { &*self.marked } else { bytes };
        self.len = copy_kept(simd, bytes, &self.kept, &mut self.text);
    }

    #[inline(always)]
    fn find_gaps(&mut self, empty_lines: &Bits) {
        self.gaps.clear();
        if !empty_lines.any() {
            return;
        }
        let mut kept_before = 0;
        for index in 0..WORDS {
            let (mut rest, kept) = (empty_lines.0[index], self.kept.0[index]);
            while rest != 0 {
                self.gaps.push(kept_before + (kept & (rest - 1) & !rest).count_ones());
                rest &= rest - 1;
            }
            kept_before += kept.count_ones();
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The text, followed by bytes that mean nothing.
    pub fn padded_text(&self) -> &[u8] {
        &self.text[..]
    }

    pub fn gaps(&self) -> &[u32] {
        &self.gaps
    }

    /// The index in the squeezed text of the window's byte `at`, if that was kept.
    pub fn index_of(&self, at: usize) -> Option<usize> {
        let before = (self.kept & Bits::first(at)).0.map(u64::count_ones);
        if self.kept.0[at / 64] >> (at % 64) & 1 == 1 {
            Some(before.iter().sum::<u32>() as usize)
        } else {
            None
        }
    }

    /// The length of the window's first `lines` lines.
    pub fn len_of_lines(&self, simd: Vectors, lines: usize) -> usize {
        // Counting bits takes one instruction only where the vector instructions may be used.
        simd.vectorize(
            #[inline(always)]
            || self.end_of_line(lines),
        )
    }

    #[inline(always)]
    fn end_of_line(&self, mut lines: usize) -> usize {
        for (index, &word) in self.line_ends.0.iter().enumerate() {
            let in_word = word.count_ones() as usize;
            if (1..=in_word).contains(&lines) {
                let last = (1..lines).fold(word, |rest, _| rest & (rest - 1));
                return 64 * index + last.trailing_zeros() as usize + 1;
            }
            lines = lines.saturating_sub(in_word);
        }
        0
    }
}

/// Copies the bytes that are `kept` to the start of `text`, and returns their number.
///
/// It moves eight bytes at a time. The library's `compress` does that too, but then spends time on joining them.
#[inline(always)]
fn copy_kept(
    simd: Vectors,
    bytes: &[u8; WINDOW + MAX_PATTERN],
    kept: &Bits,
    text: &mut [u8; WINDOW + PADDING],
) -> usize {
    /// For each set of kept bytes among eight, their indices.
    static INDICES: [[u8; 16]; 256] = {
        let (mut table, mut kept) = ([[0; 16]; 256], 1);
        while kept < 256 {
            let after_first = u128::from_le_bytes(table[kept & (kept - 1)]);
            table[kept] = (after_first << 8 | kept.trailing_zeros() as u128).to_le_bytes();
            kept += 1;
        }
        table
    };
    let mut len = 0;
    for index in 0..WORDS {
        for (eighth, kept) in kept.0[index].to_le_bytes().into_iter().enumerate() {
            let from = u8x16::from_slice(simd, &bytes[64 * index + 8 * eighth..][..16]);
            let moved =
                from.swizzle_dyn_within_blocks(u8x16::simd_from(simd, INDICES[usize::from(kept)]));
            // The remainder changes nothing, but spares the bounds check.
            moved.store_slice(&mut text[len % WINDOW..][..16]);
            len += kept.count_ones() as usize;
        }
    }
    len
}
