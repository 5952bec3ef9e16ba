//! A line of JSON Lines as a table's row: the keys name its columns.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

/// An object's keys, each with the text of its value.
pub type Object<'a> = BTreeMap<String, &'a RawValue>;

/// Whether `line` opens an object and has a key. Braces around the cells of a board have none.
pub fn starts_object(line: &[u8]) -> bool {
    // An array of objects is not read, but its error should say why.
    let line = line.trim_ascii_start().strip_prefix(b"[").unwrap_or(line);
    line.trim_ascii_start().strip_prefix(b"{").is_some_and(starts_with_key)
}

pub fn starts_with_key(text: &[u8]) -> bool {
    let mut parts = text.split(|&byte| byte == b'"').map(<[u8]>::trim_ascii);
    parts.next() == Some(b"") && parts.nth(1).is_some_and(|after_key| after_key.starts_with(b":"))
}

pub fn object(line: &str) -> Result<Object<'_>, String> {
    serde_json::from_str(line).map_err(|error| {
        if line.trim_start().starts_with('[') || line.trim_end().ends_with([',', ']']) {
            let remedy =
                "put one object on each line, with no commas between them, as `jq -c '.[]'` does";
            return format!("this is part of a JSON array, not JSON Lines: {remedy}");
        }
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
