//! What stands around the boards of a record, as steps that are quick to follow.

use super::outline::Outline;
use super::wildcard::Wildcard;

/// A longer record is left to the general parser, which has a limit on the length of lines.
const MAX_RECORD_BYTES: usize = 4096;
/// A board's text is copied in pieces of this length, as a copy of fixed length is much quicker.
const COPY_BYTES: usize = 32;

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

/// What a frame has taken from some records.
#[derive(Default)]
pub struct Gathered {
    /// The boards' texts, side by side.
    pub boards: Vec<u8>,
    /// Where each record ends.
    pub ends: Vec<usize>,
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

    /// Follows up to `most` records, and replaces the contents of `gathered` with theirs.
    pub fn gather_boards(&self, text: &[u8], most: usize, gathered: &mut Gathered) {
        // As local variables, the two lists keep their lengths in registers.
        let Gathered { mut boards, mut ends } = std::mem::take(gathered);
        let bytes_each = self.boards_each * self.board_len;
        boards.resize(most * bytes_each + COPY_BYTES, 0);
        ends.clear();
        let mut at = 0;
        while ends.len() < most
            && let Some(end) = self.follow(text, at, &mut boards[ends.len() * bytes_each..])
        {
            ends.push(end);
            at = end;
        }
        boards.truncate(ends.len() * bytes_each);
        *gathered = Gathered { boards, ends };
    }

    /// The end of the record at `start`, if it fits. Its boards' texts are copied to `boards`.
    #[inline(always)]
    fn follow(&self, text: &[u8], start: usize, boards: &mut [u8]) -> Option<usize> {
        let (mut at, mut copied) = (start, 0);
        for step in &self.steps {
            if u64::from_le_bytes(*text.get(at..)?.first_chunk()?) & step.mask != step.literal {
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
