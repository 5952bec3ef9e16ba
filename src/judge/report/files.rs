//! Where reports go.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use soft_canonicalize::soft_canonicalize;

use super::{FORMATS, WriteReport, scores};
use crate::judge::grade::Gradebook;
use crate::support::{AtomicFile, cannot_write, escape, refuse_to_overwrite};

/// They are opened before the work starts, so that a bad name does not waste it.
pub struct ReportFiles<'a> {
    reports: Vec<Report<'a>>,
    /// The inputs and the reports, none of which a partial report may replace.
    protected: Vec<&'a Path>,
}

struct Report<'a> {
    path: &'a Path,
    write: WriteReport,
    /// `None` is stdout.
    file: Option<AtomicFile>,
}

impl<'a> ReportFiles<'a> {
    /// Fails if one of the files is among `inputs`. For the scores, `-` is stdout.
    pub fn open(
        reports: &'a [PathBuf],
        scores: Option<&'a Path>,
        inputs: Vec<&'a Path>,
    ) -> io::Result<ReportFiles<'a>> {
        let mut wanted = Vec::new();
        for path in reports {
            wanted.push((path.as_path(), format_of(path)?));
        }
        if let Some(path) = scores {
            wanted.push((path, scores::write));
        }
        let mut files = ReportFiles { reports: Vec::new(), protected: inputs };
        for (path, write) in wanted {
            if files.reports.iter().any(|earlier| is_same_place(earlier.path, path)) {
                return Err(io::Error::other(format!(
                    "{} is named for two reports",
                    escape::path(path)
                )));
            }
            refuse_to_overwrite(path, files.protected.iter().copied())?;
            let file = if path == "-" { None } else { Some(AtomicFile::create(path)?) };
            files.reports.push(Report { path, write, file });
        }
        files.protected.extend(files.reports.iter().map(|report| report.path));
        Ok(files)
    }

    /// Writes as many as can be written, and gives the first error.
    ///
    /// A run that was stopped must not replace the reports of one that was not. It writes
    /// `NAME.partial.EXT` beside each instead, and tells `on_partial` that path.
    pub fn write(self, book: &Gradebook, mut on_partial: impl FnMut(&Path)) -> io::Result<()> {
        let mut result = Ok(());
        for Report { path, write, file } in self.reports {
            let written = match file {
                None => write_to_stdout(write, book),
                Some(file) if book.is_complete() || file.is_stream() => {
                    write_file(file, write, book)
                }
                Some(_) => {
                    let partial = partial_name(path);
                    refuse_to_overwrite(&partial, self.protected.iter().copied())
                        .and_then(|()| write_file(AtomicFile::create(&partial)?, write, book))
                        .map(|()| on_partial(&partial))
                }
            };
            result = result.and(written);
        }
        result
    }
}

/// Whether two paths lead to one place, which need not exist yet.
fn is_same_place(a: &Path, b: &Path) -> bool {
    matches!((soft_canonicalize(a), soft_canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

fn partial_name(path: &Path) -> PathBuf {
    path.with_extension("partial").with_added_extension(path.extension().unwrap_or_default())
}

fn write_file(mut file: AtomicFile, write: WriteReport, book: &Gradebook) -> io::Result<()> {
    let mut buffered = BufWriter::new(&mut file);
    write(book, &mut buffered)?;
    buffered.flush()?;
    drop(buffered);
    file.finish()
}

fn write_to_stdout(write: WriteReport, book: &Gradebook) -> io::Result<()> {
    let mut text = Vec::new();
    write(book, &mut text)?;
    match io::stdout().write_all(&text) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(cannot_write("standard output".as_ref(), &error))
        }
        _ => Ok(()),
    }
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
