//! A JSON array of boards or of records, rewritten with one item on each line.

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::json;
use super::lines::{Text, Unfinished, count_line_ends};
use super::options::MAX_LINE_BYTES;
use super::record::Notation;
use super::tokenizer::Tokenizer;

/// A row of a board has at most this many cells.
const MAX_ROW_CELLS: usize = 8;

/// Whether `text`, which starts with a bracket, is one JSON value that holds boards or records.
pub fn is_document(text: Text<'_>, notation: &Notation<'_>) -> Result<bool, Unfinished> {
    let start = json::as_str(&text.bytes[..text.bytes.len().min(MAX_LINE_BYTES)]);
    let is_cut_off = start.len() == MAX_LINE_BYTES;
    let parsed = serde_json::from_str::<IgnoredAny>(&start);
    let may_go_on = parsed.as_ref().err().is_none_or(serde_json::Error::is_eof);
    if may_go_on && !is_cut_off && !text.is_last {
        return Err(Unfinished);
    }
    let inside = start.trim_start().strip_prefix('[').unwrap_or(&start);
    if json::starts_object(inside.as_bytes()) {
        return Ok(true);
    }
    let Some(Ok(first)) =
        serde_json::Deserializer::from_str(inside).into_iter::<&RawValue>().next()
    else {
        // The first item is a bare number, which `serde_json` will not end at a comma.
        return Ok(may_go_on && first_number_is_a_board(inside)
            || parsed.is_ok() && is_one_board(&start, &notation.tokenizer));
    };
    let cells = notation.tokenizer.cells(&json::unquoted(first.get().as_bytes()));
    let is_no_row = cells.len() > MAX_ROW_CELLS && cells.words() != MAX_ROW_CELLS
        || cells.shows_rows()
        || notation.options.size.is_some_and(|size| cells.fit(size, false));
    Ok(may_go_on && is_no_row || parsed.is_ok() && is_one_board(&start, &notation.tokenizer))
}

fn first_number_is_a_board(items: &str) -> bool {
    items.trim_start().bytes().take_while(u8::is_ascii_digit).count() >= MAX_ROW_CELLS
}

fn is_one_board(document: &str, tokenizer: &Tokenizer) -> bool {
    document.len() < MAX_LINE_BYTES
        && !tokenizer.cells(document.replace(['\n', '\r'], " ").as_bytes()).sizes(false).is_empty()
}

/// The items of a document, each of which becomes a line.
pub struct Items<'t> {
    document: &'t str,
    items: std::vec::IntoIter<&'t RawValue>,
    pub are_objects: bool,
    /// Where the last item started, and the lines above that in the document and in the new text.
    at: usize,
    lines_read: u64,
    lines_written: u64,
}

impl<'t> Items<'t> {
    /// `document` is an array, or objects that follow each other. The error has its line and its cause.
    pub fn of(document: &'t str, tokenizer: &Tokenizer) -> Result<Items<'t>, (u64, String)> {
        let is_array = document.trim_start().starts_with('[') && !is_one_board(document, tokenizer);
        let items: Result<Vec<&RawValue>, _> = if is_array {
            serde_json::from_str(document)
        } else {
            serde_json::Deserializer::from_str(document).into_iter().collect()
        };
        let items = items.map_err(|error| {
            let cause =
                error.to_string().replace(&format!("at line {} column", error.line()), "at column");
            (
                error.line().saturating_sub(1) as u64,
                format!("the JSON is damaged, so no board is read: {cause}"),
            )
        })?;
        let are_objects = items.first().is_some_and(|item| item.get().starts_with('{'));
        Ok(Items {
            document,
            items: items.into_iter(),
            are_objects,
            at: 0,
            lines_read: 0,
            lines_written: 0,
        })
    }

    /// Appends the next item to `text` as a line, or returns false if there is none.
    ///
    /// An item keeps its line number where it can. One that shares its line moves to the next free one.
    pub fn write_next(&mut self, text: &mut Vec<u8>, tokenizer: &Tokenizer) -> bool {
        let Some(item) = self.items.next() else { return false };
        let start = json::range_of(item, self.document).start;
        self.lines_read += count_line_ends(&self.document.as_bytes()[self.at..start]);
        self.at = start;
        let empty_lines = self.lines_read.saturating_sub(self.lines_written);
        text.resize(text.len() + empty_lines as usize, b'\n');
        self.lines_written += empty_lines + 1;

        let item = json::unquoted(item.get().as_bytes());
        let has_a_cell =
            item.iter().take(4).take_while(|byte| !b"#/".contains(byte)).any(u8::is_ascii_digit);
        if item.starts_with(b"{\"") || has_a_cell || !tokenizer.is_rule(&item) {
            text.extend(
                item.iter().map(|&byte| if byte == b'\n' || byte == b'\r' { b' ' } else { byte }),
            );
        } else {
            // An empty line would be skipped, but an empty cell keeps its place.
            text.extend(b"\"\"");
        }
        text.push(b'\n');
        true
    }
}
