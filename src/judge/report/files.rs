//! Where reports go.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{FORMATS, WriteReport, scores};
use crate::judge::grade::Gradebook;
use crate::support::{AtomicFile, escape, refuse_to_overwrite};

/// They are opened before the work starts, so that a bad name does not waste it.
pub struct ReportFiles(Vec<(AtomicFile, WriteReport)>);

impl ReportFiles {
    /// Fails if one of the files is among `inputs`.
    pub fn open(
        reports: &[PathBuf],
        scores: Option<&Path>,
        inputs: &[&Path],
    ) -> io::Result<ReportFiles> {
        let mut wanted = Vec::new();
        for path in reports {
            wanted.push((path.as_path(), format_of(path)?));
        }
        if let Some(path) = scores {
            wanted.push((path, scores::write));
        }
        let mut files = Vec::new();
        let mut taken = Vec::new();
        for (path, write) in wanted {
            let absolute = std::path::absolute(path)?;
            if taken.contains(&absolute) {
                return Err(io::Error::other(format!(
                    "{} is named for two reports",
                    escape::path(path)
                )));
            }
            taken.push(absolute);
            refuse_to_overwrite(path, inputs.iter().copied())?;
            files.push((AtomicFile::create(path)?, write));
        }
        Ok(ReportFiles(files))
    }

    /// Writes as many as can be written, and gives the first error.
    pub fn write(self, book: &Gradebook) -> io::Result<()> {
        // An error partway must not cost the verdicts so far, but one at the start leaves old reports alone.
        if book.failed_at_start() {
            return Ok(());
        }
        let mut result = Ok(());
        for (file, write) in self.0 {
            result = result.and(write_file(file, write, book));
        }
        result
    }
}

fn write_file(mut file: AtomicFile, write: WriteReport, book: &Gradebook) -> io::Result<()> {
    let mut buffered = BufWriter::new(&mut file);
    write(book, &mut buffered)?;
    buffered.flush()?;
    drop(buffered);
    file.finish()
}

fn format_of(path: &Path) -> io::Result<WriteReport> {
    let extension = path.extension().unwrap_or_default();
    if let Some(&(_, write)) = FORMATS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name))
    {
        return Ok(write);
    }
    let known: Vec<String> = FORMATS.iter().map(|(name, _)| format!(".{name}")).collect();
    let name = escape::path(path);
    Err(io::Error::other(format!("--report {name}: the name must end in {}", known.join(", "))))
}
