//! A row per submission, for a gradebook.

use std::io::{self, Write};

use super::Gradebook;
use crate::format::CsvWriter;

pub fn write(book: &Gradebook<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut csv = CsvWriter::new(out);
    csv.row(["submission", "passed", "total", "score"])?;
    // After an interruption, a score for part of the cases would pass for a final one.
    for graded in book.submissions.iter().filter(|graded| graded.tally.total() == book.cases) {
        let (passed, total) = (graded.passed(), graded.tally.judged());
        // Rounded down, so that 100.00 means every case.
        let hundredths = (10_000 * passed).checked_div(total);
        let score =
            hundredths.map_or(String::new(), |score| format!("{}.{:02}", score / 100, score % 100));
        csv.row([&graded.name, &passed.to_string(), &total.to_string(), &score])?;
    }
    csv.finish()
}
