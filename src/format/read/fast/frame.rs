//! What stands around the boards of a record, as steps that are quick to follow.
//!
//! Each wildcard takes only the plainest text of its kind. The rest is for the general parser.

use super::outline::Outline;
use crate::format::read::cells::starts_comment;

/// A longer record is left to the general parser, which has a limit on the length of lines.
const MAX_RECORD_BYTES: usize = 4096;
/// A board's text is copied in pieces of this length, as a copy of fixed length is much quicker.
const COPY_BYTES: usize = 32;
/// A 1 in each byte.
const ONES: u64 = 0x0101_0101_0101_0101;

#[derive(Clone, Copy, Debug)]
pub enum Wildcard {
    /// A table's field, before this delimiter. If it is quoted, it holds no quote and no line end.
    Field(u8),
    /// A field of a table that is split by white space.
    Word,
    /// No text, before a field that does not make the row a comment.
    NoComment,
    JsonNumber,
    /// One with no escape in it.
    JsonString,
    LineEnd,
    /// Spaces, perhaps a comment, and the line end.
    RestOfLine,
}

/// The eight bytes from `at` on, the first lowest.
#[inline(always)]
fn eight_bytes(text: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*text.get(at..at + 8)?.first_chunk()?))
}

/// The first byte from `at` on that is below `limit` or is one of `stops`, eight bytes at a time.
#[inline(always)]
fn find<const N: usize>(text: &[u8], mut at: usize, limit: u8, stops: [u8; N]) -> Option<usize> {
    // The subtraction borrows, and so sets the top bit, first at the lowest byte below the limit.
    let below = |bytes: u64, limit: u8| bytes.wrapping_sub(ONES * u64::from(limit)) & !bytes;
    loop {
        let bytes = eight_bytes(text, at)?;
        let mut found = below(bytes, limit);
        for stop in stops {
            found |= below(bytes ^ (ONES * u64::from(stop)), 1);
        }
        found &= ONES << 7;
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize / 8);
        }
        at += 8;
    }
}

/// The end of the digits from `at` on, if there is at least one.
#[inline(always)]
fn skip_digits(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    loop {
        // A digit becomes 0 to 9, which alone stays below 128 when 118 is added.
        let values = eight_bytes(text, at)? ^ (ONES * u64::from(b'0'));
        let others = (values | values.wrapping_add(ONES * 118)) & ONES << 7;
        at += others.trailing_zeros() as usize / 8;
        if others != 0 {
            return if at > start { Some(at) } else { None };
        }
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

impl Wildcard {
    /// Where the text that fits this ends, if that at `at` does.
    #[inline(always)]
    pub fn skip(self, text: &[u8], at: usize) -> Option<usize> {
        let first = *text.get(at)?;
        let quoted = |end: usize| if text[end] == b'"' { Some(end + 1) } else { None };
        match self {
            Wildcard::Field(_) if first == b'"' => quoted(find(text, at + 1, b' ', [b'"'])?),
            Wildcard::Field(delimiter) => find(text, at, b' ', [delimiter]),
            Wildcard::Word if first > b' ' => find(text, at, b' ' + 1, []),
            Wildcard::NoComment if first > b' ' && first != b'#' && first != b'/' => Some(at),
            Wildcard::JsonString if first == b'"' => quoted(find(text, at + 1, b' ', *b"\"\\")?),
            Wildcard::JsonNumber => skip_json_number(text, at + usize::from(first == b'-')),
            Wildcard::LineEnd => skip_line_end(text, at),
            Wildcard::RestOfLine => skip_rest_of_line(text, at),
            Wildcard::Word | Wildcard::NoComment | Wildcard::JsonString => None,
        }
    }
}

#[inline(always)]
fn skip_json_number(text: &[u8], start: usize) -> Option<usize> {
    let end = skip_digits(text, start)?;
    if text[start] == b'0' && end > start + 1 {
        return None;
    }
    if text[end] == b'.' { skip_digits(text, end + 1) } else { Some(end) }
}

#[inline(always)]
fn skip_rest_of_line(text: &[u8], mut at: usize) -> Option<usize> {
    // The first few spaces are counted without a branch, as their number may be random.
    at += (eight_bytes(text, at)? ^ (ONES * u64::from(b' '))).trailing_zeros() as usize / 8;
    if let Some(end) = skip_line_end(text, at) {
        return Some(end);
    }
    while matches!(text.get(at)?, b' ' | b'\t') {
        at += 1;
    }
    // The comment must not be cut short, or `#N` could turn out to be `#N/A`. Its line end shows that.
    if starts_comment(&text[at..]) {
        at = find(text, at, b'\r' + 1, [])?;
    }
    skip_line_end(text, at)
}

/// Up to eight bytes that must be as they were, and what follows them.
struct FrameStep {
    literal: u64,
    mask: u64,
    literal_len: usize,
    then: Then,
}

enum Then {
    MoreLiteral,
    Board,
    Wildcard(Wildcard),
}

pub struct Frame {
    steps: Vec<FrameStep>,
    /// The length of a board's text, from its first cell to its last.
    board_len: usize,
    boards_each: usize,
}

impl Frame {
    /// `None` if the outline's parts overlap, or its boards differ in length.
    pub fn new(record: &[u8], outline: &Outline) -> Option<Frame> {
        let boards = outline.cells.as_chunks::<9>().0;
        let board_len = (boards.first()?[8] + 1).checked_sub(boards[0][0])?;
        let mut parts = Vec::new();
        for cells in boards {
            parts.push((cells[0]..cells[0] + board_len, Then::Board));
        }
        for (place, wildcard) in &outline.wildcards {
            parts.push((place.clone(), Then::Wildcard(*wildcard)));
        }
        parts.sort_by_key(|(place, _)| place.start);

        let (mut steps, mut at) = (Vec::new(), 0);
        for (place, then) in parts {
            let mut literal = record.get(at..place.start)?;
            while literal.len() > 8 {
                steps.push(FrameStep::new(&literal[..8], Then::MoreLiteral));
                literal = &literal[8..];
            }
            steps.push(FrameStep::new(literal, then));
            at = place.end;
        }
        Some(Frame { steps, board_len, boards_each: boards.len() })
    }

    /// Follows up to `most` records. Gives their boards' texts side by side, and where each record ends.
    pub fn gather_boards(&self, text: &[u8], most: usize) -> (Vec<u8>, Vec<usize>) {
        let bytes_each = self.boards_each * self.board_len;
        let mut boards = vec![0; most * bytes_each + COPY_BYTES];
        let (mut ends, mut at) = (Vec::with_capacity(most), 0);
        while ends.len() < most
            && let Some(end) = self.follow(text, at, &mut boards[ends.len() * bytes_each..])
        {
            ends.push(end);
            at = end;
        }
        boards.truncate(ends.len() * bytes_each);
        (boards, ends)
    }

    /// The end of the record at `start`, if it fits. Its boards' texts are copied to `boards`.
    #[inline(always)]
    fn follow(&self, text: &[u8], start: usize, boards: &mut [u8]) -> Option<usize> {
        let (mut at, mut copied) = (start, 0);
        for step in &self.steps {
            if eight_bytes(text, at)? & step.mask != step.literal {
                return None;
            }
            at += step.literal_len;
            match step.then {
                Then::MoreLiteral => {}
                Then::Wildcard(wildcard) => at = wildcard.skip(text, at)?,
                Then::Board => {
                    // The next board overwrites what is copied in excess.
                    let mut offset = 0;
                    while offset < self.board_len {
                        let piece: &[u8; COPY_BYTES] = text.get(at + offset..)?.first_chunk()?;
                        *boards.get_mut(copied + offset..)?.first_chunk_mut()? = *piece;
                        offset += COPY_BYTES;
                    }
                    at += self.board_len;
                    copied += self.board_len;
                }
            }
        }
        if at - start <= MAX_RECORD_BYTES { Some(at) } else { None }
    }
}

impl FrameStep {
    fn new(literal: &[u8], then: Then) -> FrameStep {
        let (mut bytes, mut mask) = ([0; 8], [0; 8]);
        bytes[..literal.len()].copy_from_slice(literal);
        mask[..literal.len()].fill(0xFF);
        let (literal_len, mask) = (literal.len(), u64::from_le_bytes(mask));
        FrameStep { literal: u64::from_le_bytes(bytes), mask, literal_len, then }
    }
}
