//! The parts of a record that may vary, other than its cells.
//!
//! Each wildcard takes only the plainest text of its kind. The rest is for the general parser. Text
//! is looked at 16 bytes at a time, so none can start within that distance of its end.

use wide::u8x16;

use crate::read::cells::starts_comment;

#[derive(Clone, Copy, Debug)]
pub enum Wildcard {
    /// A table's field, before this delimiter. If it is quoted, it holds no quote and no line end.
    Field(u8),
    /// The same at the start of a row, where it must not make the row a comment.
    FirstField(u8),
    /// Any number of such fields, and the line end. It stands after a delimiter.
    RestOfRow(u8),
    /// A field of a table that is split by white space.
    Word,
    /// The same at the start of a row.
    FirstWord,
    JsonNumber,
    /// One with no escape in it.
    JsonString,
    LineEnd,
    /// Spaces, perhaps a comment, and the line end.
    RestOfLine,
}

impl Wildcard {
    /// Where the text that fits this ends, if that at `at` does.
    #[inline(always)]
    pub fn skip(self, text: &[u8], at: usize) -> Option<usize> {
        let first = *text.get(at..)?.first_chunk::<16>()?.first()?;
        let may_be_a_comment = first <= b' ' || first == b'#' || first == b'/';
        match self {
            Wildcard::FirstField(_) | Wildcard::FirstWord if may_be_a_comment => None,
            Wildcard::Field(_) | Wildcard::FirstField(_) if first == b'"' => skip_quoted(text, at),
            Wildcard::Field(delimiter) | Wildcard::FirstField(delimiter) => {
                find(text, at, |bytes| is_line_end(bytes) | bytes.simd_eq(delimiter))
            }
            Wildcard::RestOfRow(delimiter) => skip_rest_of_row(text, at, delimiter),
            Wildcard::Word if first <= b' ' => None,
            Wildcard::Word | Wildcard::FirstWord => find(text, at, |bytes| bytes.simd_le(b' ')),
            Wildcard::JsonNumber => skip_json_number(text, at + usize::from(first == b'-')),
            Wildcard::JsonString if first != b'"' => None,
            Wildcard::JsonString => skip_json_string(text, at),
            Wildcard::LineEnd => skip_line_end(text, at),
            Wildcard::RestOfLine => skip_rest_of_line(text, at),
        }
    }
}

/// The first byte from `at` on that `is_wanted` marks.
#[inline(always)]
fn find(text: &[u8], mut at: usize, is_wanted: impl Fn(u8x16) -> u8x16) -> Option<usize> {
    loop {
        let wanted = is_wanted(u8x16::from_array(*text.get(at..)?.first_chunk()?)).to_bitmask();
        if wanted != 0 {
            return Some(at + wanted.trailing_zeros() as usize);
        }
        at += 16;
    }
}

#[inline(always)]
fn is_line_end(bytes: u8x16) -> u8x16 {
    bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')
}

#[inline(always)]
fn find_quote_or_line_end(text: &[u8], at: usize) -> Option<usize> {
    find(text, at, |bytes| is_line_end(bytes) | bytes.simd_eq(b'"'))
}

#[inline(always)]
fn skip_quoted(text: &[u8], opening_quote: usize) -> Option<usize> {
    let end = find_quote_or_line_end(text, opening_quote + 1)?;
    if text[end] == b'"' { Some(end + 1) } else { None }
}

#[inline(always)]
fn skip_rest_of_row(text: &[u8], mut at: usize, delimiter: u8) -> Option<usize> {
    loop {
        at = find_quote_or_line_end(text, at)?;
        if let Some(end) = skip_line_end(text, at) {
            return Some(end);
        }
        if text[at] != b'"' || text[at - 1] != delimiter {
            return None;
        }
        at = skip_quoted(text, at)?;
    }
}

#[inline(always)]
fn skip_line_end(text: &[u8], at: usize) -> Option<usize> {
    match *text.get(at..at + 2)? {
        [b'\n', _] => Some(at + 1),
        [b'\r', b'\n'] => Some(at + 2),
        [b'\r', _] => Some(at + 1),
        _ => None,
    }
}

#[inline(always)]
fn skip_rest_of_line(text: &[u8], at: usize) -> Option<usize> {
    let at = find(text, at, |bytes| !(bytes.simd_eq(b' ') | bytes.simd_eq(b'\t')))?;
    if let Some(end) = skip_line_end(text, at) {
        return Some(end);
    }
    // The comment must not be cut short, or `#N` could turn out to be `#N/A`. Its line end shows that.
    if starts_comment(&text[at..]) {
        skip_line_end(text, find(text, at, is_line_end)?)
    } else {
        None
    }
}

#[inline(always)]
fn skip_json_string(text: &[u8], opening_quote: usize) -> Option<usize> {
    let is_special =
        |bytes: u8x16| bytes.simd_lt(b' ') | bytes.simd_eq(b'"') | bytes.simd_eq(b'\\');
    let end = find(text, opening_quote + 1, is_special)?;
    if text[end] == b'"' { Some(end + 1) } else { None }
}

#[inline(always)]
fn skip_json_number(text: &[u8], start: usize) -> Option<usize> {
    let end = skip_digits(text, start)?;
    if text[start] == b'0' && end > start + 1 {
        return None;
    }
    if text[end] == b'.' { skip_digits(text, end + 1) } else { Some(end) }
}

/// The end of the digits from `start` on, if there is at least one.
#[inline(always)]
fn skip_digits(text: &[u8], start: usize) -> Option<usize> {
    let end = find(text, start, |bytes| bytes.simd_lt(b'0') | bytes.simd_gt(b'9'))?;
    if end > start { Some(end) } else { None }
}
