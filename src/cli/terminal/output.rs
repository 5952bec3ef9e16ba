//! Where a command's stream of results goes.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

use super::{When, note};
use crate::cli::exit::{Status, exit_now};
use crate::support::{AtomicFile, cannot_write};

pub enum Destination {
    Stdout,
    File(AtomicFile),
}

impl Destination {
    /// `-` is stdout.
    pub fn open(path: &Path) -> io::Result<Destination> {
        if path == "-" {
            Ok(Destination::Stdout)
        } else {
            Ok(Destination::File(AtomicFile::create(path)?))
        }
    }

    /// When to show a progress bar, given that results on the same terminal would tear it up.
    pub fn when_to_show_bar(&self, asked: When) -> When {
        let is_terminal = matches!(self, Destination::Stdout) && io::stdout().is_terminal();
        if asked == When::Auto && is_terminal { When::Never } else { asked }
    }

    /// Writes `bytes` through, or ends the process: quietly, if nobody reads them any more.
    pub fn write_or_exit(&mut self, bytes: &[u8]) {
        let written = match self {
            Destination::File(file) => file.write_all(bytes),
            Destination::Stdout => io::stdout()
                .write_all(bytes)
                .and_then(|()| io::stdout().flush())
                .map_err(|error| cannot_write("standard output".as_ref(), &error)),
        };
        match written {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::BrokenPipe => exit_now(Status::RIGHT),
            Err(error) => {
                note(format_args!("tilejudge: {error}"));
                exit_now(Status::FAULT)
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Destination::Stdout => Ok(()),
            Destination::File(file) => file.finish(),
        }
    }
}
