//! Files and streams, one after another, as blocks of bytes.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use encoding_rs::{Encoding, UTF_8};

use crate::format::read::decoded;
use crate::support::escape;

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

/// A block that has been given to a worker, and may still have to be read.
pub enum PendingRead {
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

impl PendingRead {
    /// The block's bytes, or `None` at the end of its input.
    pub fn read(self, buffer: &mut [u8]) -> io::Result<Option<&[u8]>> {
        match self {
            PendingRead::Read(len) => Ok(Some(&buffer[..len])),
            PendingRead::At { file, offset } => {
                read_at(&file, buffer, offset).map(|()| Some(&*buffer))
            }
            PendingRead::Failed(error) => Err(error),
            PendingRead::End => Ok(None),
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

pub struct BlockSource<'a> {
    inputs: std::vec::IntoIter<Input<'a>>,
    open: Option<Open<'a>>,
}

impl<'a> BlockSource<'a> {
    pub fn new(inputs: Vec<Input<'a>>) -> BlockSource<'a> {
        BlockSource { inputs: inputs.into_iter(), open: None }
    }

    /// The next block; every input's last is [`PendingRead::End`]. `buffer` is one block long.
    pub fn next_block(&mut self, buffer: &mut [u8]) -> Option<(Arc<Origin>, PendingRead)> {
        let mut open = match self.open.take() {
            Some(open) => open,
            None => match open(self.inputs.next()?) {
                (open, None) => open,
                (open, Some(error)) => {
                    return Some((
                        self.open.insert(open).origin.clone(),
                        PendingRead::Failed(error),
                    ));
                }
            },
        };
        let (origin, pending) = (open.origin.clone(), open.next_block(buffer));
        self.open = Some(open).filter(|_| !matches!(pending, PendingRead::End));
        Some((origin, pending))
    }
}

impl Open<'_> {
    fn next_block(&mut self, buffer: &mut [u8]) -> PendingRead {
        if self.origin.abandoned.load(Ordering::Relaxed) {
            return PendingRead::End;
        }
        if let Some((file, blocks)) = &mut self.blocks
            && let Some(block) = blocks.next()
        {
            return PendingRead::At { file: file.clone(), offset: block * BLOCK_BYTES as u64 };
        }
        loop {
            // One read, however short: slow input is answered without waiting for more.
            match self.rest.read(buffer) {
                Ok(0) => return PendingRead::End,
                Ok(len) => return PendingRead::Read(len),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    self.rest = Box::new(io::empty());
                    return PendingRead::Failed(error);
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
            (Open { rest: Box::new(decoded(bytes)), ..empty(escape::escaped(name)) }, None)
        }
        Input::File(path) => {
            let mut open = empty(escape::path(path));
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
    if blocks == 0 || needs_decoding(&file)? {
        open.rest = Box::new(decoded(file));
    } else {
        file.seek(SeekFrom::Start(blocks * BLOCK_BYTES as u64))?;
        let file = Arc::new(file);
        (open.blocks, open.rest) = (Some((file.clone(), 0..blocks)), Box::new(file));
    }
    Ok(())
}

/// Whether the file is in an encoding other than UTF-8.
///
/// Sending every file through `decoded` would spare this question. But a decoder must read in order,
/// on one core, and the speed on large files comes from all workers reading at once.
fn needs_decoding(file: &File) -> io::Result<bool> {
    let mut start = [0; 3];
    read_at(file, &mut start, 0)?;
    Ok(Encoding::for_bom(&start).is_some_and(|(encoding, _)| encoding != UTF_8))
}
