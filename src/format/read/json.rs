//! A line of JSON Lines as a table's row: the keys name its columns.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

/// An object's keys, each with the text of its value.
pub type Object<'a> = BTreeMap<String, &'a RawValue>;

/// Whether `line` opens an object and has a key. Braces around the rows of a board do neither.
pub fn starts_object(line: &[u8]) -> bool {
    let Some(inside) = line.trim_ascii_start().strip_prefix(b"{") else { return false };
    inside.trim_ascii_start().starts_with(b"\"") && inside.contains(&b':')
}

pub fn object(line: &str) -> Result<Object<'_>, String> {
    serde_json::from_str(line).map_err(|error| {
        // Its line number is always 1, which would mislead beside the file's.
        format!("this is not a JSON object: {error}").replace("at line 1 column", "at column")
    })
}

/// A value as a table's field would hold it.
pub fn field(value: &RawValue) -> Cow<'_, str> {
    match value.get() {
        "null" => "".into(),
        text if text.starts_with('"') => match serde_json::from_str::<String>(text) {
            Ok(unquoted) => unquoted.into(),
            Err(_) => text.into(),
        },
        text => text.into(),
    }
}
