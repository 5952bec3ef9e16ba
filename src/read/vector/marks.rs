//! What is known of each byte of a window, and the ways of finding it out that all forms share.

use super::bits::Bits;

pub struct Marks {
    pub kept: Bits,
    /// The kept bytes that stand for a longer text: a number, a string, or a blank of several bytes.
    pub stand_ins: Bits,
    /// The kept bytes that have no space before them. This tells `12` from `1 2`.
    pub joined: Bits,
    /// The bytes that only the dialect's own rules can judge. The vector path stops before their lines.
    pub doubtful: Bits,
    pub line_ends: Bits,
    /// The bytes of which an empty line may consist.
    pub filler: Bits,
}

/// The first byte of each line.
#[inline(always)]
pub fn line_starts(line_ends: Bits) -> Bits {
    let mut starts = line_ends.next();
    starts.0[0] |= 1;
    starts
}

/// The bytes that follow the first, in each match of `len` bytes.
#[inline(always)]
pub fn rest_of(starts: Bits, len: usize) -> Bits {
    let mut rest = Bits::NONE;
    for _ in 1..len {
        rest = (starts | rest).next();
    }
    rest
}

/// Walks along all rows at once, a field at a time. Returns the bytes of the wanted fields, and the
/// delimiters that were passed on the way.
#[inline(always)]
pub fn wanted_fields(
    line_starts: Bits,
    delimiters: Bits,
    line_ends: Bits,
    is_wanted: &[bool],
) -> (Bits, Bits) {
    let in_fields = !(delimiters | line_ends);
    let (mut starts, mut wanted_starts, mut passed) = (line_starts, Bits::NONE, Bits::NONE);
    for (index, &is_wanted) in is_wanted.iter().enumerate() {
        if index > 0 {
            let ends = starts.skip(in_fields) & delimiters;
            (starts, passed) = (ends.next(), passed | ends);
        }
        if is_wanted {
            wanted_starts |= starts;
        }
    }
    (wanted_starts.spread(in_fields), passed)
}
