//! A row per submission and case, for a spreadsheet.

use std::io::{self, Write};

use super::Gradebook;
use crate::format::CsvWriter;

pub fn write(book: &Gradebook<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut csv = CsvWriter::new(out);
    csv.row(["submission", "case", "verdict", "cpu_ms", "wall_ms", "memory_kib", "message"])?;
    for row in book.rows() {
        let [cpu, wall, memory] = [row.cpu_ms, row.wall_ms, row.memory_kib]
            .map(|number| number.map_or(String::new(), |n| n.to_string()));
        csv.row([row.submission, row.case, row.verdict, &cpu, &wall, &memory, &row.message])?;
    }
    csv.finish()
}
