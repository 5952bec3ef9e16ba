//! The one tokenizer. It says what each character means, under a problem's spelling.
//!
//! Lines, the rows of grids, a table's fields, advice and the boards that programs print all go
//! through it. Most bytes are settled by one look-up, and `look_closer` has the rules for the rest.

use std::ops::Range;

use super::cause::Cause;
use super::cells::{BLANK, Cells, JUNK, NAMED, ROW_END, SPACE, Symbol, tile_of};
use super::characters::{
    ZERO_WIDTH, first_char, is_hidden_number, plain_chars, plain_form, starts_with_error_value,
};
use crate::problem::{Spelling, is_usual_blank, splits_cells, splits_rows};
use crate::support::escape::excerpt;

// These never reach a `Cells`.
const LINE_END: Symbol = 0x80;
const COMMENT: Symbol = 0x81;
const INVISIBLE: Symbol = 0x82;
const LOOK_CLOSER: Symbol = 0x83;

/// Which signs start a comment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comments {
    Usual,
    /// `#` may be a cell, so it starts a comment only if words follow it.
    HashNeedsWords,
    None,
}

#[derive(Clone)]
pub struct Tokenizer {
    /// What each ASCII character means on its own.
    ascii: [Symbol; 128],
    /// The same for every byte, with `LOOK_CLOSER` where the bytes around it matter.
    quick: [Symbol; 256],
    /// The problem's blank, unless it is one ASCII character.
    long_blank: Vec<char>,
    /// The problem's character for each tile, or nothing if tiles are numbers.
    tiles: Vec<char>,
    pub comments: Comments,
}

/// The text between two separators.
pub struct Word<'t> {
    pub text: &'t [u8],
    pub cells: Cells,
}

impl Tokenizer {
    /// A tokenizer for files of boards. Those may use digits, whatever the problem's own tiles are.
    pub fn new(spelling: &Spelling) -> Tokenizer {
        let has_hash = spelling.blank.contains('#') || spelling.tiles.contains(&'#');
        let comments = if has_hash { Comments::HashNeedsWords } else { Comments::Usual };
        let mut tiles = (1..).zip(&spelling.tiles);
        let moves_a_digit =
            tiles.any(|(tile, c)| c.to_digit(10).is_some_and(|digit| digit != tile));
        Tokenizer::with(spelling, comments, !moves_a_digit)
    }

    /// A tokenizer for what programs print. That has no comments, and only the problem's own tiles.
    pub fn for_output(spelling: &Spelling) -> Tokenizer {
        Tokenizer::with(spelling, Comments::None, spelling.tiles.is_empty())
    }

    fn with(spelling: &Spelling, comments: Comments, reads_digits: bool) -> Tokenizer {
        let mut ascii: [Symbol; 128] = std::array::from_fn(|index| match index as u8 {
            b'\n' | b'\r' => LINE_END,
            digit @ b'0'..=b'9' if reads_digits => digit - b'0',
            byte if is_usual_blank(byte) => BLANK,
            byte if splits_rows(byte) => ROW_END,
            byte if splits_cells(byte) => SPACE,
            _ => JUNK,
        });
        let mut name = |c: char, tile: u8| {
            if let Some(symbol) = ascii.get_mut(c as usize).filter(|symbol| **symbol != tile) {
                *symbol = NAMED + tile;
            }
        };
        let tiles: Vec<char> = spelling.tiles.iter().copied().map(plain_form).collect();
        (1..NAMED).zip(&tiles).for_each(|(tile, &c)| name(c, tile));
        let mut long_blank: Vec<char> = plain_chars(spelling.blank.as_bytes()).collect();
        if let [c @ '\0'..='\x7F'] = long_blank[..] {
            name(c, 0);
            long_blank.clear();
        }
        let quick = std::array::from_fn(|index| {
            let c = char::from(index as u8);
            let is_unclear =
                matches!(c, '#' | '/' | '.' | '\u{80}'..) || long_blank.first() == Some(&c);
            if is_unclear || ascii[index] == JUNK { LOOK_CLOSER } else { ascii[index] }
        });
        Tokenizer { ascii, quick, long_blank, tiles, comments }
    }

    /// What `byte` means on its own. Any byte beyond ASCII is junk.
    pub fn symbol_of(&self, byte: u8) -> Symbol {
        self.ascii.get(usize::from(byte)).copied().unwrap_or(JUNK)
    }

    pub fn long_blank(&self) -> String {
        self.long_blank.iter().collect()
    }

    pub fn no_cells(&self) -> Cells {
        Cells::new(!self.tiles.is_empty())
    }

    /// Adds the first line of `text` to `cells`. Returns the index of its comment, or else of its end.
    pub fn add_line(&self, text: &[u8], cells: &mut Cells) -> usize {
        let mut at = 0;
        loop {
            let symbols = text[at..].iter().map(|&byte| self.quick[usize::from(byte)]);
            at += cells.push_tiles_and_separators(symbols.take_while(|&symbol| symbol < LINE_END));
            if matches!(text.get(at), None | Some(b'\n' | b'\r')) {
                return at;
            }
            let has_ended;
            (at, has_ended) = self.add_unclear(text, at, cells);
            if has_ended {
                return at;
            }
        }
    }

    /// Adds the bytes from index `at` that need a closer look. Returns where they end, and whether a comment starts there.
    #[inline(never)]
    fn add_unclear(&self, text: &[u8], mut at: usize, cells: &mut Cells) -> (usize, bool) {
        while text.get(at).is_some_and(|&byte| self.quick[usize::from(byte)] == LOOK_CLOSER) {
            let (symbol, len) = self.look_closer(text, at);
            match symbol {
                COMMENT => return (at, true),
                INVISIBLE => {}
                _ => cells.push(symbol),
            }
            at += len;
        }
        (at, false)
    }

    /// Adds a table's field to `cells`. Each of its lines is a row.
    #[inline(always)]
    pub fn add_field(&self, mut text: &[u8], cells: &mut Cells) {
        loop {
            let end = self.add_line(text, cells);
            match text[end..].iter().position(|byte| matches!(byte, b'\n' | b'\r')) {
                Some(line_end) => text = &text[end + line_end + 1..],
                None => return cells.push(SPACE),
            }
            cells.push(ROW_END);
        }
    }

    pub fn cells(&self, text: &[u8]) -> Cells {
        let mut cells = self.no_cells();
        self.add_field(text, &mut cells);
        cells
    }

    pub fn before_comment<'t>(&self, line: &'t [u8]) -> &'t [u8] {
        &line[..self.add_line(line, &mut self.no_cells())]
    }

    /// The symbols of `text` up to its first comment, each with its byte range.
    pub fn symbols(&self, text: &[u8]) -> impl Iterator<Item = (Symbol, Range<usize>)> {
        let mut at = 0;
        let all = std::iter::from_fn(move || {
            text.get(at)?;
            let (symbol, len) = self.symbol_at(text, at);
            at += len;
            Some((if symbol == LINE_END { ROW_END } else { symbol }, at - len..at))
        });
        all.take_while(|(symbol, _)| *symbol != COMMENT).filter(|(symbol, _)| *symbol != INVISIBLE)
    }

    pub fn words<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = Word<'t>> {
        let mut symbols = self.symbols(text);
        std::iter::from_fn(move || {
            let (first, mut range) = symbols.find(|(symbol, _)| *symbol < SPACE)?;
            let mut cells = self.no_cells();
            cells.push(first);
            for (symbol, more) in symbols.by_ref().take_while(|(symbol, _)| *symbol < SPACE) {
                cells.push(symbol);
                range.end = more.end;
            }
            Some(Word { text: &text[range], cells })
        })
    }

    /// Whether `line` is only drawn, as `-----` and `+--+--+` are.
    pub fn is_rule(&self, line: &[u8]) -> bool {
        self.symbols(line).all(|(symbol, range)| {
            let (c, len) = first_char(&line[range.clone()]);
            let is_stroke = "-=+~:".contains(c) && len == range.len();
            symbol >= SPACE || is_stroke && tile_of(symbol).is_none_or(|tile| tile == 0)
        })
    }

    /// The cause for `text`, in which there is junk.
    #[cold]
    pub fn stray_word(&self, text: &[u8]) -> Cause {
        let word =
            self.words(text).find(|word| word.cells.has_junk()).map_or(text, |word| word.text);
        let has_exponent = word.iter().any(|byte| b"eE".contains(byte))
            && word[0].is_ascii_digit()
            && String::from_utf8_lossy(word).parse::<f64>().is_ok();
        if has_exponent {
            "a number with an exponent may have lost digits: save boards as text, or with all their digits".into()
        } else {
            Cause::Other(format!("{} is not a tile", excerpt(word)))
        }
    }

    /// The symbol that starts at `text[at]`, and its length.
    #[inline(always)]
    fn symbol_at(&self, text: &[u8], at: usize) -> (Symbol, usize) {
        match self.quick[usize::from(text[at])] {
            LOOK_CLOSER => self.look_closer(text, at),
            symbol => (symbol, 1),
        }
    }

    #[inline(always)]
    fn look_closer(&self, text: &[u8], at: usize) -> (Symbol, usize) {
        let rest = &text[at..];
        if !self.long_blank.is_empty()
            && let Some(len) = self.long_blank_len(rest)
        {
            return (BLANK, len);
        }
        let (c, len) = first_char(rest);
        let symbol = match c {
            '#' if self.hash_starts_comment(rest, len) => COMMENT,
            '/' if self.comments != Comments::None && rest[len..].starts_with(&rest[..len]) => {
                COMMENT
            }
            '.' if let Some(fraction) = self.zero_fraction_len(&text[..at], &rest[len..]) => {
                return (SPACE, len + fraction);
            }
            '\0'..='\x7F' => self.ascii[c as usize],
            ZERO_WIDTH => INVISIBLE,
            _ => match self.tiles.iter().position(|&tile| tile == c) {
                Some(index) => NAMED + 1 + index as u8,
                None => JUNK,
            },
        };
        (symbol, len)
    }

    fn long_blank_len(&self, text: &[u8]) -> Option<usize> {
        let mut at = 0;
        for &wanted in &self.long_blank {
            text.get(at)?;
            let (c, len) = first_char(&text[at..]);
            if c != wanted {
                return None;
            }
            at += len;
        }
        Some(at)
    }

    /// Whether the `#` that `text` starts with, in `len` bytes, starts a comment.
    ///
    /// A spreadsheet's error value is no comment. To skip it would shift every later answer.
    fn hash_starts_comment(&self, text: &[u8], len: usize) -> bool {
        match self.comments {
            _ if starts_with_error_value(text) => false,
            Comments::Usual => true,
            Comments::HashNeedsWords => {
                let ends = |byte: &u8| matches!(byte, b'#' | b'/' | b'\n' | b'\r');
                let following = text[len..].split(ends).next().unwrap_or_default();
                let is_letter =
                    |&byte: &u8| byte.is_ascii_alphabetic() && self.symbol_of(byte) == JUNK;
                // One letter among tiles is a mistyped board.
                let has_a_tile = following.iter().any(|&byte| self.symbol_of(byte) < JUNK);
                following.iter().filter(|byte| is_letter(byte)).count() > usize::from(has_a_tile)
                    || is_hidden_number(&text[..text.len().min(3)])
            }
            Comments::None => false,
        }
    }

    /// The length of what follows a point, if that adds nothing to a word, as in `3.0` and NumPy's `3.000e+00`.
    #[inline(always)]
    fn zero_fraction_len(&self, before: &[u8], after: &[u8]) -> Option<usize> {
        let zeros = after.iter().take_while(|&&byte| byte == b'0').count();
        let has_exponent =
            after[zeros..].get(..4).is_some_and(|end| end.eq_ignore_ascii_case(b"e+00"));
        let len = if has_exponent { zeros + 4 } else { zeros };
        let follows_a_cell = before.last().is_some_and(|&byte| self.symbol_of(byte) < SPACE);
        let ends_word = || match &after[len..] {
            [] | [b'#', ..] => true,
            rest => {
                u8::try_from(first_char(rest).0).is_ok_and(|byte| self.symbol_of(byte) >= SPACE)
            }
        };
        // Under some spellings `.` or `0` is a tile, and then `.0` is two cells.
        let is_free = |byte: u8| tile_of(self.symbol_of(byte)) == Some(0);
        if zeros > 0 && follows_a_cell && ends_word() && is_free(b'0') && is_free(b'.') {
            Some(len)
        } else {
            None
        }
    }
}
