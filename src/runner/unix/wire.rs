//! What a runner and its supervisor say to each other.
//!
//! Each side sends any number of data frames and then one message. From the runner, the data is the
//! program's stdin and the message a `RunSpec`, with its sandbox's paths if they are new; from the supervisor, its output and a [`Reply`].
//! Before all that, the supervisor sends a [`StartReport`]. A frame is a byte for its kind, a length, and that many bytes.

use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::runner::{Ending, SandboxReport, Usage};

const DATA: u8 = 0;
/// In `postcard`'s encoding.
const MESSAGE: u8 = 1;

/// What the sandbox cannot promise here, or why the supervisor can start no program.
pub type StartReport = Result<SandboxReport, String>;

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ran {
        ending: Ending,
        usage: Usage,
        stderr_tail: Vec<u8>,
        folder_fingerprint: Option<u64>,
    },
    /// With the system's error number.
    CannotStart(i32),
    /// What else kept the host from making the run.
    HostFault(String),
}

fn send(to: &mut impl Write, kind: u8, bytes: &[u8]) -> io::Result<()> {
    to.write_all(&[kind])?;
    to.write_all(&(bytes.len() as u32).to_le_bytes())?;
    to.write_all(bytes)
}

/// Sends whatever is written to it as data frames.
pub struct DataWriter<W>(pub W);

impl<W: Write> Write for DataWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        send(&mut self.0, DATA, bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Sends `message`, and whatever was still buffered before it.
pub fn send_message(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    send(to, MESSAGE, &postcard::to_stdvec(message).map_err(io::Error::other)?)?;
    to.flush()
}

/// Gives `on_data` each data frame up to the next message, and then returns that.
pub fn receive<T: DeserializeOwned>(
    from: &mut impl Read,
    mut on_data: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<T> {
    let mut bytes = Vec::new();
    loop {
        let mut header = [0; 5];
        from.read_exact(&mut header)?;
        let [kind, len @ ..] = header;
        bytes.resize(u32::from_le_bytes(len) as usize, 0);
        from.read_exact(&mut bytes)?;
        if kind == MESSAGE {
            return postcard::from_bytes(&bytes).map_err(io::Error::other);
        }
        on_data(&bytes)?;
    }
}
