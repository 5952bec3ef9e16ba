//! Which bytes of a window of JSON Lines matter.

use super::bits::{Bits, Window};
use super::marks::{Marks, line_starts, rest_of, wanted_fields};

/// Keeps all but the values of other fields, where those are valid: a string, a number or a constant
/// leaves a stand-in, and a list of them its brackets. So a record is valid JSON if its model is.
/// Returns the bytes of the wanted fields.
#[inline(always)]
pub fn mark_json(window: Window<'_>, is_wanted: &[bool], returns: Bits, marks: &mut Marks) -> Bits {
    let (quotes, spaces) = (window.find(b'"'), window.find(b' '));
    let quoted = quotes.between_pairs();
    let (colons, commas) = (window.find(b':') & !quoted, window.find(b',') & !quoted);
    let (wanted, _) =
        wanted_fields(line_starts(marks.line_ends), colons, marks.line_ends, is_wanted);
    let closers = window.find_either_case(b']') & !quoted;
    let list_starts = window.find(b'[') & !quoted & !wanted;
    let (mut lists, mut before_values) = (Bits::NONE, colons);
    if list_starts.any() {
        let openers = window.find_either_case(b'[') & !quoted;
        lists = list_starts.next().spread(!(openers | closers | marks.line_ends));
        before_values = colons | list_starts | commas & lists;
    }
    let starts = before_values.next().skip(spaces) & !wanted;
    let values = json_values(window, starts, quotes, quoted, marks);

    let goes_on = values.next() & !values & !(commas | closers);
    marks.doubtful |= goes_on | window.find_range(0, 0x1F) & quoted;
    if lists.any() {
        let lacks_a_value = (commas & lists).next().skip(spaces) & !values | starts & commas;
        marks.doubtful |= lacks_a_value | lists & !(values | commas | spaces);
    }
    let escapes = window.find(b'\\');
    if escapes.any() {
        marks.doubtful |= escapes & !window.find(b'n').previous();
    }
    marks.stand_ins = starts & values & !lists;
    marks.filler = spaces | returns & !marks.line_ends;
    marks.kept = !(values | lists | returns & !marks.line_ends) | marks.stand_ins;
    wanted
}

/// The bytes of the strings, numbers and constants that begin at `starts`.
#[inline(always)]
fn json_values(
    window: Window<'_>,
    starts: Bits,
    quotes: Bits,
    quoted: Bits,
    marks: &mut Marks,
) -> Bits {
    let digits = window.find_range(b'0', b'9');
    let before_digits = digits.previous();
    let signs = starts & window.find(b'-') & before_digits;
    let first_digits = starts & digits | signs.next();
    marks.doubtful |= first_digits & window.find(b'0') & before_digits;
    let mut values = signs | first_digits.spread(digits);
    let points = values.next() & window.find(b'.') & before_digits;
    if points.any() {
        values |= points | points.next().spread(digits);
    }
    if (starts & quotes).any() {
        let strings = (starts & quotes).spread(quoted);
        values |= strings | strings.next();
    }
    let others = starts & !values;
    if others.any() {
        let short = others & (window.find_text(b"true") | window.find_text(b"null"));
        let long = others & window.find_text(b"false");
        values =
            values | short | long | rest_of(short | long, 4) | long.next().next().next().next();
    }
    values
}
