//! A table's text as records and fields.
//!
//! The `csv` crate splits and unquotes the fields. It is handed one record at a time, because on its
//! own it drops empty lines from the line count and lets an unclosed quote swallow the file.

use std::io::{Cursor, SeekFrom};

use csv::ByteRecord;

use super::MAX_LINE_BYTES;

/// As a delimiter, it stands for any run of white space, and quotes mean nothing.
pub const SPACES: u8 = b' ';

pub struct Splitter {
    delimiter: u8,
    /// Setting this up takes as long as splitting hundreds of records, so it waits for a quote.
    reader: Option<Box<csv::Reader<Cursor<Vec<u8>>>>>,
}

/// Where the record at the start of some text ends.
#[derive(Debug, PartialEq, Eq)]
pub enum Extent {
    /// After this many bytes, at a line end or the end of the text.
    Ends(usize),
    /// The text ends inside a quoted field.
    Open,
    /// A quote is never closed, so only the first line counts as the record.
    Unclosed,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Splitter {
        Splitter { delimiter, reader: None }
    }

    pub fn split(&mut self, text: &[u8], fields: &mut ByteRecord) {
        fields.clear();
        if self.delimiter == SPACES {
            fields.extend(text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()));
            return;
        }
        if !text.contains(&b'"') {
            fields.extend(text.split(|&byte| byte == self.delimiter));
            return;
        }
        let reader = self.reader.get_or_insert_with(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(self.delimiter).has_headers(false).flexible(true);
            Box::new(builder.from_reader(Cursor::default()))
        });
        text.clone_into(reader.get_mut().get_mut());
        let rewound = reader.seek_raw(SeekFrom::Start(0), csv::Position::new());
        // Neither can fail on bytes in memory, and a record with no fields has no board.
        if rewound.and_then(|()| reader.read_byte_record(fields)).is_err() {
            fields.clear();
        }
    }

    pub fn extent(&self, text: &[u8]) -> Extent {
        let cut_off = text.len() >= MAX_LINE_BYTES;
        let text = &text[..text.len().min(MAX_LINE_BYTES)];
        let mut at = 0;
        while let Some(found) = memchr::memchr3(b'"', b'\n', b'\r', &text[at..]) {
            let start = at + found;
            if text[start] != b'"' {
                return Extent::Ends(start);
            }
            at = start + 1;
            if start > 0 && text[start - 1] != self.delimiter {
                continue;
            }
            let Some(len) = quoted_len(&text[start..]) else {
                return if cut_off { Extent::Unclosed } else { Extent::Open };
            };
            at = start + len;
            // A quote on a later line that does not end a field opens one: ours was never closed.
            let ends_field =
                text.get(at).is_none_or(|byte| [self.delimiter, b'\n', b'\r'].contains(byte));
            if !ends_field && memchr::memchr2(b'\n', b'\r', &text[start..at]).is_some() {
                return Extent::Unclosed;
            }
        }
        if cut_off { Extent::Unclosed } else { Extent::Ends(text.len()) }
    }
}

/// The length of the quoted field that `text` starts with, its quotes included.
fn quoted_len(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr(b'"', &text[at..])? + 1;
        if text.get(at) != Some(&b'"') {
            return Some(at);
        }
        at += 1;
    }
}
