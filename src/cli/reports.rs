//! The report files of `grade`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::output::refuse_to_overwrite;
use crate::format::{WholeFile, safe};
use crate::judge::report::{self, Gradebook, Writer};

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportArgs {
    /// Write every verdict to FILE.csv, .json, .xml (JUnit) or .html; may be repeated
    #[arg(long, value_name = "FILE")]
    report: Vec<PathBuf>,

    /// Write a CSV with a row per submission: submission,passed,total,score
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,
}

/// Opened before the work starts, so that a bad name does not waste it.
pub struct Reports(Vec<(WholeFile, Writer)>);

impl ReportArgs {
    /// Whether each case's outcome has to be kept.
    pub fn needs_outcomes(&self) -> bool {
        !self.report.is_empty()
    }

    pub fn open(&self, inputs: &[&Path]) -> Result<Reports> {
        let by_extension = |path| {
            let known: Vec<_> =
                report::FORMATS.iter().map(|(name, _)| format!(".{name}")).collect();
            report::writer_for(path).with_context(|| {
                format!("--report {}: the name must end in {}", safe::path(path), known.join(", "))
            })
        };
        let reports = self.report.iter().map(|path| (path, by_extension(path)));
        let (mut files, mut taken) = (Vec::new(), Vec::new());
        for (path, writer) in
            reports.chain(self.scores.iter().map(|path| (path, Ok(report::SCORES))))
        {
            let (writer, absolute) = (writer?, std::path::absolute(path)?);
            if taken.contains(&absolute) {
                bail!("{} is named for two reports", safe::path(path));
            }
            refuse_to_overwrite(Some(path), inputs.iter().copied())?;
            files.push((WholeFile::create(path)?, writer));
            taken.push(absolute);
        }
        Ok(Reports(files))
    }
}

impl Reports {
    /// Writes as many as can be written, and gives the first error.
    pub fn write(self, book: &Gradebook<'_>) -> Result<()> {
        let write = |(mut file, writer): (WholeFile, Writer)| {
            let mut buffered = BufWriter::new(&mut file);
            writer(book, &mut buffered).and_then(|()| buffered.flush())?;
            drop(buffered);
            file.finish()
        };
        let outcomes: Vec<_> = self.0.into_iter().map(write).collect();
        Ok(outcomes.into_iter().collect::<Result<(), _>>()?)
    }
}
