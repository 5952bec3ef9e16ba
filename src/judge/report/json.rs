//! An array with an object per submission and case.

use std::io::{self, Write};

use serde::Serializer;

use super::Gradebook;

pub fn write(book: &Gradebook<'_>, out: &mut dyn Write) -> io::Result<()> {
    serde_json::Serializer::pretty(&mut *out).collect_seq(book.rows())?;
    writeln!(out)
}
