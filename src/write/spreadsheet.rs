//! CSV that is safe to open in a spreadsheet.

use std::io::{self, Write};

use crate::support::escape::spreadsheet;

/// Writes rows in which no field is a formula, and none makes the row a comment to our own reader.
pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    pub fn new(out: W) -> CsvWriter<W> {
        CsvWriter(csv::WriterBuilder::new().comment(Some(b'#')).from_writer(out))
    }

    pub fn row<T: AsRef<str>>(&mut self, fields: impl IntoIterator<Item = T>) -> io::Result<()> {
        for field in fields {
            self.0.write_field(spreadsheet(field.as_ref()).as_bytes())?;
        }
        Ok(self.0.write_record(None::<&[u8]>)?)
    }

    /// Dropping the writer would flush it too, but hide any error.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}
