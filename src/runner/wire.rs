//! What a runner and its supervisor say to each other: frames of a kind, a length and that many bytes.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};

use super::{Ending, Usage};

/// A [`RunSpec`](super::RunSpec) or a [`Reply`], as JSON.
pub const MESSAGE: u8 = 0;
/// A piece of the program's output.
pub const OUTPUT: u8 = 1;

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ran { ending: Ending, usage: Usage, stderr_tail: Vec<u8> },
    CannotStart(String),
}

pub fn send(to: &mut impl Write, kind: u8, bytes: &[u8]) -> io::Result<()> {
    to.write_all(&[kind])?;
    to.write_all(&(bytes.len() as u32).to_le_bytes())?;
    to.write_all(bytes)
}

/// Sends `message`, and whatever was still buffered before it.
pub fn send_message(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    send(to, MESSAGE, &serde_json::to_vec(message)?)?;
    to.flush()
}

/// Fills `bytes` with the next frame, and gives its kind.
pub fn receive(from: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<u8> {
    let mut header = [0; 5];
    from.read_exact(&mut header)?;
    let [kind, len @ ..] = header;
    bytes.resize(u32::from_le_bytes(len) as usize, 0);
    from.read_exact(bytes).map(|()| kind)
}
