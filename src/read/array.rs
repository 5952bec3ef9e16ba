//! A JSON array of boards or of records, rewritten with one item on each line.

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::json;
use super::lines::{Text, Unfinished, count_line_ends};
use super::one_board::is_too_large;
use super::options::MAX_LINE_BYTES;
use super::record::Notation;
use super::tokenizer::Tokenizer;
use crate::puzzle::{MAX_CELLS, Size};

/// Whether `text`, which starts with a bracket, is one JSON value and no mere line of a board.
pub fn is_document(text: Text<'_>, notation: &Notation<'_>) -> Result<bool, Unfinished> {
    let start = json::as_str(&text.bytes[..text.bytes.len().min(MAX_LINE_BYTES)]);
    // A number that is cut off, as in `1.`, would be an error of another kind.
    let parsed =
        serde_json::from_str::<IgnoredAny>(start.trim_end_matches(['.', 'e', 'E', '+', '-']));
    let is_unfinished = parsed.as_ref().is_err_and(serde_json::Error::is_eof);
    let is_cut_off = start.len() == MAX_LINE_BYTES;
    if (parsed.is_ok() || is_unfinished) && !is_cut_off && !text.is_last {
        return Err(Unfinished);
    }
    // Only the text up to an error counts, since what follows it may not have come yet.
    let parsed_len = parsed.as_ref().err().map_or(start.len(), |error| {
        let lines_above = start.split_inclusive('\n').take(error.line().saturating_sub(1));
        (lines_above.map(str::len).sum::<usize>() + error.column()).min(start.len())
    });
    let brackets = start.len() - start.trim_start().trim_start_matches('[').len();
    let has_records = json::starts_object(&start.as_bytes()[brackets.min(parsed_len)..parsed_len]);
    let is_one_line = count_line_ends(start.trim().as_bytes()) == 0;
    Ok(has_records
        || is_unfinished && is_cut_off
        || parsed.is_ok() && !(is_one_line && is_one_board(&start, notation)))
}

/// Whether `document` is one board, perhaps a mistyped one, and no list of boards.
fn is_one_board(document: &str, notation: &Notation<'_>) -> bool {
    let Notation { options, tokenizer, .. } = notation;
    let most_cells =
        options.size.map_or(MAX_CELLS, Size::cells) * (1 + usize::from(options.is_paired())) + 1;
    let mut words = tokenizer.words(document.as_bytes()).enumerate();
    words.all(|(index, word)| index < most_cells && word.cells.len() <= "null".len())
        || document.len() < MAX_LINE_BYTES && is_too_large(document.as_bytes(), tokenizer)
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
    pub fn of(document: &'t str, notation: &Notation<'_>) -> Result<Items<'t>, (u64, String)> {
        let is_array = document.trim_start().starts_with('[')
            && (document.contains('{') || !is_one_board(document, notation));
        let items: Result<Vec<&RawValue>, _> = if is_array {
            serde_json::from_str(document)
        } else {
            serde_json::Deserializer::from_str(document).into_iter().collect()
        };
        let items = items.map_err(|error| {
            let cause = json::describe(&error, document);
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

        // In a string, a line end parts rows.
        let line_end = if item.get().starts_with('"') { b';' } else { b' ' };
        let item = json::unquoted(item.get().as_bytes());
        let has_a_cell =
            item.iter().take(4).take_while(|byte| !b"#/".contains(byte)).any(u8::is_ascii_digit);
        if item.starts_with(b"{\"") || has_a_cell || !tokenizer.is_rule(&item) {
            text.extend(
                item.iter()
                    .map(|&byte| if byte == b'\n' || byte == b'\r' { line_end } else { byte }),
            );
        } else {
            // An empty line would be skipped, but an empty cell keeps its place.
            text.extend(b"\"\"");
        }
        text.push(b'\n');
        true
    }
}
