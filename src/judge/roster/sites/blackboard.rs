//! Blackboard: `TITLE_USERNAME_attempt_2024-09-24-21-26-00_Board.java`, and for each attempt a
//! receipt of the same stem with `.txt`, which starts `Name: Jane Doe (USERNAME)`.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::entry::{Entry, Reading, Upload, pattern};

static NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+?_.+?)_attempt_([0-9]{4}(?:-[0-9]{2}){5})(\.txt|_.+)$"));
static RECEIPT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^:\n]*: *([^\n]*) \(([^\n()]+)\)"));
const RECEIPT_BYTES: u64 = 1024;

/// The title and a username may both have `_` in them. A receipt tells where they meet, and without
/// one the title is what all names start with.
pub fn read(entries: &[Entry]) -> Vec<Reading> {
    let parts: Vec<Option<[&str; 3]>> =
        entries.iter().map(|entry| Some(NAME.captures(&entry.name)?.extract().1)).collect();
    let mut title = common_prefix(parts.iter().flatten().map(|[stem, ..]| *stem).collect());
    let mut receipts: HashMap<&str, (String, String)> = HashMap::new();
    for (entry, parts) in entries.iter().zip(&parts) {
        if let Some([stem, _, ".txt"]) = *parts
            && let Ok(text) = entry.text(RECEIPT_BYTES)
            && let Some((_, [person, username])) =
                RECEIPT.captures(&text).map(|found| found.extract())
            && let Some(start) = stem.strip_suffix(username)
        {
            title = start;
            receipts.insert(stem, (person.into(), username.into()));
        }
    }
    let upload = |[stem, time, rest]: [&str; 3]| {
        let username = stem.strip_prefix(title).unwrap_or(stem);
        let (person, id) =
            receipts.get(stem).cloned().unwrap_or((username.into(), username.into()));
        Upload {
            person,
            id,
            attempt: time.replace('-', "").parse().unwrap_or(0),
            own_name: rest.strip_prefix('_').map(String::from),
            ..Upload::default()
        }
    };
    parts.iter().map(|parts| parts.map(upload).into()).collect()
}

/// The longest start of all `stems` that ends in `_` and leaves something of each.
fn common_prefix(stems: Vec<&str>) -> &str {
    let first = stems.first().copied().unwrap_or_default();
    let mut starts = first.rmatch_indices('_').map(|(index, _)| &first[..=index]);
    let is_shared =
        |start: &&str| stems.iter().all(|stem| stem.starts_with(start) && stem != start);
    starts.find(is_shared).unwrap_or_default()
}
