//! The fast path for tables.
//!
//! Other columns vary in width, but the board's do not. So each simple row is skimmed to where its
//! board starts, the boards are copied side by side, and a [`Template`] reads them as one run.

use std::ops::Range;

use super::template::{MAX_TEMPLATE_BYTES, Template};
use crate::puzzle::{Board, Rank};

/// Rows are skimmed in rounds that double up to this, so a mismatch wastes little work.
const MAX_ROUND: usize = 512;
const BYTES: u64 = 0x0101_0101_0101_0101;

pub struct RowTemplate {
    skimmer: Skimmer,
    board: Template,
    staged: Vec<u8>,
    ends: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Skimmer {
    delimiter: u8,
    fields_before: usize,
    board_len: usize,
}

impl Skimmer {
    /// The first delimiter, quote or line end from `at` on, eight bytes at a time.
    #[inline]
    fn next_special(self, text: &[u8], mut at: usize) -> Option<usize> {
        loop {
            let word = u64::from_le_bytes(*text.get(at..)?.first_chunk()?);
            let below = |word: u64, limit: u8| word.wrapping_sub(BYTES * u64::from(limit)) & !word;
            let equal = |byte: u8| below(word ^ (BYTES * u64::from(byte)), 1);
            let found = (equal(self.delimiter) | equal(b'"') | below(word, b'\r' + 1)) & BYTES << 7;
            if found != 0 {
                return Some(at + found.trailing_zeros() as usize / 8);
            }
            at += 8;
        }
    }

    /// Where the field at `start` ends, if it is bare, or quoted with nothing special inside.
    #[inline]
    fn field_end(self, text: &[u8], start: usize) -> Option<usize> {
        let at = self.next_special(text, start)?;
        if text[at] != b'"' || at > start {
            return Some(at);
        }
        self.next_special(text, at + 1).filter(|&close| text[close] == b'"').map(|close| close + 1)
    }

    #[inline]
    fn skip_fields(self, text: &[u8], mut at: usize, count: usize) -> Option<usize> {
        for _ in 0..count {
            at =
                self.field_end(text, at).filter(|&end| text.get(end) == Some(&self.delimiter))? + 1;
        }
        Some(at)
    }

    /// Where the board of the row at `row` starts, and where the next row does.
    #[inline]
    fn skim(self, text: &[u8], row: usize) -> Option<(usize, usize)> {
        let board = self.skip_fields(text, row, self.fields_before)?;
        let mut at = board + self.board_len;
        while *text.get(at)? == self.delimiter {
            at = self.field_end(text, at + 1)?;
        }
        let next = match *text.get(at..at + 2)? {
            [b'\r', b'\n'] => at + 2,
            [b'\n' | b'\r', _] => at + 1,
            _ => return None,
        };
        // A comment is for the general reader to recognise, as is any very long row.
        (!matches!(text[row], b'#' | b'/' | b' ' | b'\t' | 0x80..) && next - row < 4096)
            .then_some((board, next))
    }
}

impl RowTemplate {
    /// The template of `row`, whose adjacent `columns` the general reader has read as `board`.
    pub fn learn(
        row: &[u8],
        delimiter: u8,
        columns: Range<usize>,
        board: Board,
    ) -> Option<RowTemplate> {
        let row = [row, &[b'\n'; 9]].concat();
        let mut skimmer = Skimmer { delimiter, fields_before: columns.start, board_len: 0 };
        let start = skimmer.skip_fields(&row, 0, columns.start)?;
        let last = skimmer.skip_fields(&row, start, columns.len() - 1)?;
        let end = match row[last] {
            b'"' => last + 2 + memchr::memchr(b'"', &row[last + 1..])?,
            _ => skimmer.field_end(&row, last)?,
        };
        skimmer.board_len = end - start;
        let text =
            Some(&row[start..end]).filter(|text| memchr::memchr2(b'\n', b'\r', text).is_none())?;
        let board = Template::learn(text, board).filter(|_| skimmer.skim(&row, 0).is_some())?;
        Some(RowTemplate { skimmer, board, staged: Vec::new(), ends: Vec::new() })
    }

    /// Ranks rows from the start of `text` for as long as they match; also gives the bytes used.
    pub fn scan(&mut self, text: &[u8]) -> (Vec<Rank>, usize) {
        let (skimmer, len) = (self.skimmer, self.skimmer.board_len);
        self.staged.resize((MAX_ROUND + 1) * MAX_TEMPLATE_BYTES, 0);
        let (mut ranks, mut used, mut round) = (Vec::new(), 0, 1);
        loop {
            self.ends.clear();
            let mut row = used;
            while self.ends.len() < round
                && let Some((board, next)) = skimmer.skim(text, row)
            {
                let place = &mut self.staged[self.ends.len() * len..];
                match text[board..].first_chunk::<32>() {
                    // A copy of fixed length is a few instructions; the next board overwrites the excess.
                    Some(chunk) if len <= 32 => place[..32].copy_from_slice(chunk),
                    _ => place[..len].copy_from_slice(&text[board..board + len]),
                }
                self.ends.push(next);
                row = next;
            }
            let matched = self.board.scan(&self.staged[..self.ends.len() * len]);
            used = self.ends[..matched.len()].last().map_or(used, |&end| end);
            ranks.extend_from_slice(&matched);
            if matched.len() < round {
                return (ranks, used);
            }
            round = (2 * round).min(MAX_ROUND);
        }
    }
}
