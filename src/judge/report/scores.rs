//! A row per submission, for a gradebook.

use std::io::{self, Write};

use crate::format::write::CsvWriter;
use crate::judge::grade::Gradebook;

pub fn write(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let mut csv = CsvWriter::new(out);
    csv.row(["submission", "passed", "total", "score"])?;
    for grade in book.grades.iter().filter(|grade| grade.is_finished) {
        let score = match grade.score() {
            Some(score) => score.to_string(),
            None => String::new(),
        };
        let [passed, total] =
            [grade.tally.passed(), grade.tally.counted()].map(|count| count.to_string());
        csv.row([&grade.submission, &passed, &total, &score])?;
    }
    csv.finish()
}
