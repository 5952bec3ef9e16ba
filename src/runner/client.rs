//! Our end of a supervisor.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Seek, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use tempfile::SpooledTempFile;

use super::wire::{self, Reply};
use super::{FinishedRun, RunError, RunSpec, SUPERVISOR_FLAG, Stdin};
use crate::support::{Cancel, escape};

/// More output than this waits in a temporary file.
const OUTPUT_IN_MEMORY: usize = 256 << 10;
const CHECK_CANCEL_EVERY: Duration = Duration::from_millis(25);

/// Runs one program at a time.
pub struct Runner {
    cancel: Cancel,
    /// Started for the first run, and again after an error.
    connection: Option<SupervisorConnection>,
}

impl Runner {
    /// Once `cancel` is set, the running program is killed and no other is started.
    pub fn new(cancel: Cancel) -> Runner {
        Runner { cancel, connection: None }
    }

    pub fn run(&mut self, spec: &RunSpec) -> Result<FinishedRun, RunError> {
        self.cancel.check()?;
        // On an early return the connection is dropped, which ends the supervisor and all below it.
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => SupervisorConnection::start(&self.cancel)?,
        };
        let mut output = SpooledTempFile::new(OUTPUT_IN_MEMORY);
        let reply = connection.ask(spec, &mut output);
        // The signal that cancelled us may have reached the program too, so its ending means nothing.
        self.cancel.check()?;
        let reply = reply?;
        self.connection = Some(connection);
        output.rewind()?;
        match reply {
            Reply::Ran { ending, usage, stderr_tail } => {
                Ok(FinishedRun { ending, usage, output, stderr_tail })
            }
            Reply::CannotStart(mut cause) => {
                let command = Path::new(&spec.command[0]);
                if command.parent() == Some("".as_ref()) && command.is_file() {
                    cause += "; for a file in this folder, use --solution, or put ./ before it";
                }
                Err(RunError::Start { command: escape::path(command), cause })
            }
        }
    }
}

struct SupervisorConnection {
    supervisor: Child,
    socket: BufReader<InterruptibleSocket>,
    /// The supervisor's stdin, which programs inherit. A file never blocks, however little they read.
    input: File,
}

impl SupervisorConnection {
    fn start(cancel: &Cancel) -> io::Result<SupervisorConnection> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(CHECK_CANCEL_EVERY))?;
        let input = tempfile::tempfile()?;
        // In a process group of its own, Ctrl-C does not reach it before it has cleaned up.
        let supervisor = Command::new(std::env::current_exe()?)
            .arg(SUPERVISOR_FLAG)
            .stdin(input.try_clone()?)
            .stdout(OwnedFd::from(theirs))
            .process_group(0)
            .spawn()?;
        let socket = BufReader::new(InterruptibleSocket { socket: ours, cancel: cancel.clone() });
        Ok(SupervisorConnection { supervisor, socket, input })
    }

    /// Has the supervisor make a run, and copies the program's output to `output`.
    fn ask(&mut self, spec: &RunSpec, output: &mut impl Write) -> io::Result<Reply> {
        self.set_input(&spec.stdin)?;
        wire::send_message(&mut BufWriter::new(&self.socket.get_ref().socket), spec)?;
        let mut frame = Vec::new();
        while wire::receive(&mut self.socket, &mut frame)? == wire::OUTPUT {
            output.write_all(&frame)?;
        }
        Ok(serde_json::from_slice(&frame)?)
    }

    fn set_input(&mut self, stdin: &Stdin) -> io::Result<()> {
        self.input.rewind()?;
        let mut buffered = BufWriter::new(&self.input);
        match stdin {
            Stdin::Empty => {}
            Stdin::Bytes(bytes) => buffered.write_all(bytes)?,
            Stdin::File(path, copy) => copy(File::open(path)?, &mut buffered)?,
        }
        let len = buffered.stream_position()?;
        self.input.set_len(len)?;
        buffered.rewind()
    }
}

impl Drop for SupervisorConnection {
    fn drop(&mut self) {
        _ = self.socket.get_ref().socket.shutdown(Shutdown::Both);
        _ = self.supervisor.wait();
    }
}

/// A socket whose reads wait for data for as long as `cancel` is not set.
struct InterruptibleSocket {
    socket: UnixStream,
    cancel: Cancel,
}

impl Read for InterruptibleSocket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            self.cancel.check().map_err(io::Error::other)?;
            match self.socket.read(buffer) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                Ok(0) => return Err(io::Error::other("its supervisor process was killed")),
                other => return other,
            }
        }
    }
}
