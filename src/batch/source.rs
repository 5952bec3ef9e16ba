//! Files and streams, one after another, as blocks of bytes.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::format::read::decoded;
use crate::format::safe;

/// Small enough to stay in a core's L2 cache beside the table of distances.
pub const BLOCK_BYTES: usize = 128 << 10;

/// Something to read boards from.
pub enum Input<'a> {
    File(&'a Path),
    Stream { name: &'a str, bytes: Box<dyn Read + Send + 'a> },
}

/// The input that a block is part of.
pub struct Origin {
    pub name: Arc<str>,
    /// Set once the rest of the input is of no use.
    pub abandoned: AtomicBool,
}

/// A block that one worker has been promised.
pub enum Claim {
    /// This many bytes are in the worker's buffer.
    Read(usize),
    /// Still to be read, which workers can do at the same time.
    At {
        file: Arc<File>,
        offset: u64,
    },
    Failed(io::Error),
    End,
}

impl Claim {
    /// The block's bytes, or `None` at the end of its input.
    pub fn redeem(self, buffer: &mut [u8]) -> io::Result<Option<&[u8]>> {
        match self {
            Claim::Read(len) => Ok(Some(&buffer[..len])),
            Claim::At { file, offset } => read_at(&file, buffer, offset).map(|()| Some(&*buffer)),
            Claim::Failed(error) => Err(error),
            Claim::End => Ok(None),
        }
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset).map_err(|error| {
        match error.kind() {
            ErrorKind::UnexpectedEof => {
                io::Error::other("the file was cut short while it was being read")
            }
            _ => error,
        }
    })
}

#[cfg(not(unix))]
fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

struct Open<'a> {
    origin: Arc<Origin>,
    /// A large file's whole blocks, which come before `rest`.
    blocks: Option<(Arc<File>, std::ops::Range<u64>)>,
    rest: Box<dyn Read + Send + 'a>,
}

pub struct Source<'a> {
    inputs: std::vec::IntoIter<Input<'a>>,
    open: Option<Open<'a>>,
}

impl<'a> Source<'a> {
    pub fn new(inputs: Vec<Input<'a>>) -> Source<'a> {
        Source { inputs: inputs.into_iter(), open: None }
    }

    /// The next block; every input's last is [`Claim::End`]. `buffer` is one block long.
    pub fn claim(&mut self, buffer: &mut [u8]) -> Option<(Arc<Origin>, Claim)> {
        let mut open = match self.open.take() {
            Some(open) => open,
            None => match open(self.inputs.next()?) {
                (open, None) => open,
                (open, Some(error)) => {
                    return Some((self.open.insert(open).origin.clone(), Claim::Failed(error)));
                }
            },
        };
        let (origin, claim) = (open.origin.clone(), open.claim(buffer));
        self.open = Some(open).filter(|_| !matches!(claim, Claim::End));
        Some((origin, claim))
    }
}

impl Open<'_> {
    fn claim(&mut self, buffer: &mut [u8]) -> Claim {
        if self.origin.abandoned.load(Ordering::Relaxed) {
            return Claim::End;
        }
        if let Some((file, blocks)) = &mut self.blocks
            && let Some(block) = blocks.next()
        {
            return Claim::At { file: file.clone(), offset: block * BLOCK_BYTES as u64 };
        }
        loop {
            // One read, however short: slow input is answered without waiting for more.
            match self.rest.read(buffer) {
                Ok(0) => return Claim::End,
                Ok(len) => return Claim::Read(len),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    self.rest = Box::new(io::empty());
                    return Claim::Failed(error);
                }
            }
        }
    }
}

fn open(input: Input<'_>) -> (Open<'_>, Option<io::Error>) {
    let empty = |name: String| Open {
        origin: Arc::new(Origin { name: name.into(), abandoned: AtomicBool::new(false) }),
        blocks: None,
        rest: Box::new(io::empty()),
    };
    match input {
        Input::Stream { name, bytes } => {
            (Open { rest: Box::new(decoded(bytes)), ..empty(safe::escaped(name)) }, None)
        }
        Input::File(path) => {
            let mut open = empty(safe::path(path));
            let error = open_file(path, &mut open).err();
            (open, error)
        }
    }
}

fn open_file(path: &Path, open: &mut Open<'_>) -> io::Result<()> {
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    let blocks =
        if cfg!(unix) && metadata.is_file() { metadata.len() / BLOCK_BYTES as u64 } else { 0 };
    let mut mark = [0; 2];
    if blocks > 0 {
        read_at(&file, &mut mark, 0)?;
    }
    // The parser ignores a UTF-8 byte-order mark by itself, but UTF-16 must be decoded in order.
    if blocks == 0 || matches!(mark, [0xFF, 0xFE] | [0xFE, 0xFF]) {
        open.rest = Box::new(decoded(file));
    } else {
        file.seek(SeekFrom::Start(blocks * BLOCK_BYTES as u64))?;
        let file = Arc::new(file);
        (open.blocks, open.rest) = (Some((file.clone(), 0..blocks)), Box::new(file));
    }
    Ok(())
}
