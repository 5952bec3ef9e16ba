//! What would make some text readable that is no board as it stands. Mostly that is a flag.

use std::collections::BTreeSet;

use super::cells::to_ascii;
use super::columns::HEADER_DELIMITERS;
use super::{ReadOptions, columns, json};
use crate::problem::{is_separator, tile_of};
use crate::puzzle::Size;
use crate::support::escape::shell_word;

/// The end of a message about `text`, or nothing if no remedy is known.
pub fn of(text: &[u8], options: &ReadOptions) -> String {
    if json::starts_with_key(text) {
        let remedy = "put each object on one line, as `jq -c '.[]'` does with an array";
        return format!("; if the file is indented JSON, {remedy}");
    }
    if options.spelling.is_usual()
        && let Some(flags) =
            parts_of(text).iter().find_map(|part| spelling_flags(part, options.size))
    {
        return format!("; if that is how it spells a board, use {flags}");
    }
    if options.column.is_none()
        && let Some(columns) = columns::find_board(text, options)
    {
        return format!("; if the other fields are not part of the board, use --column {columns}");
    }
    String::new()
}

/// The same for a line that is skipped as a title.
pub fn of_title(text: &[u8], options: &ReadOptions) -> String {
    let starts_a_name =
        |pair: &[u8]| HEADER_DELIMITERS.contains(&pair[0]) && pair[1].is_ascii_alphabetic();
    let remedy = of(text, options);
    if remedy.is_empty() && text.windows(2).any(starts_a_name) {
        return "; if it is a header, name the board's column with --column".into();
    }
    remedy
}

/// The whole text, and each field that it would have as a row of a table or of JSON Lines.
fn parts_of(text: &[u8]) -> Vec<Vec<u8>> {
    let mut parts = vec![text.to_vec()];
    if let Ok(object) = json::object(&String::from_utf8_lossy(text)) {
        parts.extend(object.into_values().map(|value| json::field(value).as_bytes().to_vec()));
    }
    for delimiter in HEADER_DELIMITERS {
        parts.extend(columns::split(text, delimiter).iter().map(<[u8]>::to_vec));
    }
    parts
}

pub fn is_board_with_hash_blank(text: &[u8]) -> bool {
    text.contains(&b'#') && odd_blank(&cells_of(text)).is_some_and(|blank| blank == "#")
}

fn spelling_flags(text: &[u8], size: Option<Size>) -> Option<String> {
    let cells = cells_of(text);
    let is_a_likely_count = match size {
        Some(size) => cells.len() == size.cells(),
        None => cells.len() == 9 || cells.len() == 16,
    };
    if !is_a_likely_count {
        return None;
    }
    let flag = |name: &str, value: &str| format!("--{name} {}", shell_word(value.as_ref()));
    if let Some(blank) = odd_blank(&cells) {
        return if is_usual_blank(blank) { None } else { Some(flag("blank", blank)) };
    }
    let (blank, tiles) = lettered_tiles(&cells)?;
    if is_usual_blank(blank) {
        return Some(flag("tiles", &tiles));
    }
    Some(format!("{} {}", flag("blank", blank), flag("tiles", &tiles)))
}

fn is_usual_blank(cell: &str) -> bool {
    matches!(to_ascii(cell.as_bytes())[..], [byte] if tile_of(byte) == Some(0))
}

/// The words of `text`, or its characters if it has too few words to be a spaced board.
fn cells_of(text: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(&text[..text.len().min(256)]);
    let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
    if words.len() <= 4 && words.iter().all(|word| word.len() == words[0].len()) {
        return words.concat().chars().map(String::from).collect();
    }
    words.into_iter().map(String::from).collect()
}

/// The one cell that is left over, if the others are 1, 2, … up to their number.
fn odd_blank(cells: &[String]) -> Option<&str> {
    let tile = |cell: &str| cell.parse().ok().filter(|tile| (1..cells.len()).contains(tile));
    let tiles: BTreeSet<usize> = cells.iter().filter_map(|cell| tile(cell)).collect();
    if !Size::all().any(|size| size.cells() == cells.len()) || tiles.len() + 1 != cells.len() {
        return None;
    }
    cells.iter().map(String::as_str).find(|cell| tile(cell).is_none())
}

/// The blank and the tiles, if those are the first letters of the alphabet, or the digits and then
/// the first letters.
fn lettered_tiles(cells: &[String]) -> Option<(&str, String)> {
    ["abcdefghijklmno", "ABCDEFGHIJKLMNO", "123456789abcdef", "123456789ABCDEF"]
        .into_iter()
        .map(|alphabet| &alphabet[..cells.len() - 1])
        .find_map(|tiles| {
            let has_each = tiles.chars().all(|tile| cells.contains(&tile.to_string()));
            let blank = cells.iter().find(|cell| !tiles.contains(cell.as_str()))?;
            if has_each { Some((blank.as_str(), tiles.to_string())) } else { None }
        })
}
