//! Our end of a supervisor.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Seek, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tempfile::SpooledTempFile;

use super::wire::{self, Reply};
use super::{Limits, Program, Run, RunError, SUPERVISOR_FLAG};

/// More output than this waits in a temporary file.
const OUTPUT_IN_MEMORY: usize = 256 << 10;
const STOP_CHECK: Duration = Duration::from_millis(25);

/// Runs one program at a time.
pub struct Runner {
    stop: &'static AtomicBool,
    link: Option<Link>,
}

impl Runner {
    /// Once `stop` is set, the running program is killed and no other is started.
    pub fn new(stop: &'static AtomicBool) -> Runner {
        Runner { stop, link: None }
    }

    /// Runs `program` on what `write_input` writes.
    pub fn run(
        &mut self,
        program: &Program,
        limits: Limits,
        write_input: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Run, RunError> {
        let stopped = || self.stop.load(Ordering::Relaxed);
        if stopped() {
            return Err(RunError::Stopped);
        }
        // After an error the link is dropped, which ends the supervisor and all below it.
        let mut link = self.link.take().map_or_else(|| Link::start(self.stop), Ok)?;
        let mut output = SpooledTempFile::new(OUTPUT_IN_MEMORY);
        let reply =
            link.set_input(write_input).and_then(|()| link.ask(program, limits, &mut output));
        let reply =
            reply.map_err(|error| if stopped() { RunError::Stopped } else { error.into() })?;
        self.link = Some(link);
        output.rewind()?;
        match reply {
            Reply::Ran { ending, usage, stderr_tail } => {
                Ok(Run { ending, usage, output, stderr_tail })
            }
            Reply::CannotStart(mut cause) => {
                let command = Path::new(&program.words[0]);
                if command.parent() == Some("".as_ref()) && command.is_file() {
                    cause += "; for a file in this folder, use --solution, or put ./ before it";
                }
                Err(RunError::Start {
                    command: command.to_string_lossy().escape_debug().to_string(),
                    cause,
                })
            }
        }
    }
}

struct Link {
    supervisor: Child,
    socket: BufReader<Patient>,
    /// The supervisor's stdin, which programs inherit. A file never blocks, however little they read.
    input: File,
}

impl Link {
    fn start(stop: &'static AtomicBool) -> io::Result<Link> {
        let ((ours, theirs), input) = (UnixStream::pair()?, anonymous_file()?);
        ours.set_read_timeout(Some(STOP_CHECK))?;
        let mut command = Command::new(std::env::current_exe()?);
        // In a group of its own, Ctrl-C does not reach it before it has cleaned up.
        command
            .arg(SUPERVISOR_FLAG)
            .stdin(input.try_clone()?)
            .stdout(OwnedFd::from(theirs))
            .process_group(0);
        Ok(Link {
            supervisor: command.spawn()?,
            socket: BufReader::new(Patient { socket: ours, stop }),
            input,
        })
    }

    fn set_input(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.input.rewind()?;
        let mut buffered = BufWriter::new(&self.input);
        write(&mut buffered)?;
        let len = buffered.stream_position()?;
        self.input.set_len(len)?;
        buffered.rewind()
    }

    fn ask(
        &mut self,
        program: &Program,
        limits: Limits,
        output: &mut impl Write,
    ) -> io::Result<Reply> {
        wire::send_message(&mut BufWriter::new(&self.socket.get_ref().socket), &(program, limits))?;
        let mut frame = Vec::new();
        while wire::receive(&mut self.socket, &mut frame)? == wire::OUTPUT {
            output.write_all(&frame)?;
        }
        Ok(serde_json::from_slice(&frame)?)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        _ = self.socket.get_ref().socket.shutdown(Shutdown::Both);
        _ = self.supervisor.wait();
    }
}

/// A socket whose reads wait for as long as `stop` is not set.
struct Patient {
    socket: UnixStream,
    stop: &'static AtomicBool,
}

impl Read for Patient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.stop.load(Ordering::Relaxed) {
            match self.socket.read(buffer) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                Ok(0) => return Err(io::Error::other("its supervisor process was killed")),
                other => return other,
            }
        }
        Err(io::Error::other("stopped"))
    }
}

fn anonymous_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Ok(file) = rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC) {
        return Ok(file.into());
    }
    tempfile::tempfile()
}
