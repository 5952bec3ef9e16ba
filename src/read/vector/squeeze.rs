//! A window of text with all that does not matter dropped from it.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x32, u64x4};

use super::bits::{Bits, MAX_PATTERN, WINDOW, WORDS, Window};
use super::marks::line_starts;
use super::select::Selection;
use super::template::{JOINED, PADDING, STAND_IN};
use crate::puzzle::Vectors;

pub struct Squeezed {
    text: Box<[u8; WINDOW + PADDING]>,
    len: usize,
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
        let mut empty_lines = Bits::NONE;
        if !selection.keeps_empty_lines {
            empty_lines =
                line_starts(marks.line_ends).skip(marks.filler) & marks.line_ends & usable;
        }
        (self.kept, self.line_ends) = (marks.kept & usable & !empty_lines, marks.line_ends);
        self.is_cut_short = doubt.is_some();
        self.find_gaps(&empty_lines);

        let (has_stand_ins, has_joined) = (marks.stand_ins.any(), (marks.joined & self.kept).any());
        let (mut len, text) = (0, &mut *self.text);
        for at in (0..WINDOW).step_by(32) {
            let half_of = |bits: &Bits| bits.0[at / 64] >> (at % 64) & u64::from(u32::MAX);
            let mut bytes = window.load(at);
            if has_stand_ins {
                bytes = mask8x32::from_bitmask(simd, half_of(&marks.stand_ins))
                    .select(u8x32::splat(simd, STAND_IN), bytes);
            }
            if has_joined {
                bytes = mask8x32::from_bitmask(simd, half_of(&marks.joined))
                    .select(bytes | JOINED, bytes);
            }
            len = append_kept(bytes, half_of(&self.kept) as u32, text, len);
        }
        self.len = len;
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
    #[inline(always)]
    pub fn len_of_lines(&self, mut lines: usize) -> usize {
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

/// Writes the bytes whose bits are set in `kept` to `text[len..]`, and returns the new length.
///
/// It moves eight bytes at a time. That is quicker than the library's `compress`, which also joins them.
#[inline(always)]
fn append_kept(
    bytes: u8x32<Vectors>,
    kept: u32,
    text: &mut [u8; WINDOW + PADDING],
    mut len: usize,
) -> usize {
    /// For each set of kept bytes among eight, their indices.
    static INDICES: [u64; 256] = {
        let (mut table, mut kept) = ([0; 256], 1);
        while kept < 256 {
            table[kept] = table[kept & (kept - 1)] << 8 | kept.trailing_zeros() as u64;
            kept += 1;
        }
        table
    };
    const SECOND_HALF: u64 = 0x0808_0808_0808_0808;
    let [a, b, c, d] = kept.to_le_bytes();
    let indices = [a, b, c, d].map(|kept| INDICES[usize::from(kept)]);
    let indices = u64x4::simd_from(bytes.simd, indices)
        | u64x4::simd_from(bytes.simd, [0, SECOND_HALF, 0, SECOND_HALF]);
    let moved: u64x4<Vectors> =
        bytes.swizzle_dyn_within_blocks(indices.bitcast::<u8x32<Vectors>>()).bitcast();
    for (eight, kept) in moved.to_array().into_iter().zip([a, b, c, d]) {
        // The remainder changes nothing, but spares the bounds check.
        text[len % WINDOW..][..8].copy_from_slice(&eight.to_le_bytes());
        len += kept.count_ones() as usize;
    }
    len
}
