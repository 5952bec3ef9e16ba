//! Files and streams, one after another, as blocks of bytes.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use encoding_rs::{Encoding, UTF_8};

use crate::support::{BYTE_ORDER_MARK, decoded, escape};

/// Small enough to stay in a core's L2 cache beside the table of distances. Larger blocks are slightly
/// quicker, but each worker holds a few blocks' answers as text, so memory grows with them.
const BLOCK_BYTES: usize = 128 << 10;
const PAGE_BYTES: usize = 4096;

/// Something to read boards from.
pub enum Input<'a> {
    File(&'a Path),
    Stream { name: &'a str, bytes: Box<dyn Read + Send + 'a> },
}

/// A worker's buffer for one block.
pub struct ReadBuffer(Vec<u8>);

impl Default for ReadBuffer {
    fn default() -> ReadBuffer {
        ReadBuffer(vec![0; BLOCK_BYTES + PAGE_BYTES])
    }
}

impl ReadBuffer {
    /// The kernel copies three times faster into a buffer that is aligned as its own pages are.
    fn aligned(&mut self) -> &mut [u8] {
        let start = self.0.as_ptr().addr().wrapping_neg() % PAGE_BYTES;
        &mut self.0[start..start + BLOCK_BYTES]
    }

    /// What [`PendingRead::read`] has put at `place`.
    pub fn bytes(&mut self, place: Range<usize>) -> &[u8] {
        &self.aligned()[place]
    }
}

/// The input that a block is part of.
pub struct Origin {
    pub name: Arc<str>,
    /// The number of its first block.
    pub first_block: u64,
    /// Set once the rest of the input is of no use.
    pub abandoned: AtomicBool,
}

/// A block that has been given to a worker. Every input's last block is empty, and marks its end.
pub struct Block {
    /// Its place among the blocks of all inputs.
    pub number: u64,
    pub origin: Arc<Origin>,
    pub bytes: PendingRead,
}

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
    /// The block's place in `buffer`, or `None` at the end of its input.
    pub fn read(self, buffer: &mut ReadBuffer) -> io::Result<Option<Range<usize>>> {
        let buffer = buffer.aligned();
        match self {
            PendingRead::Read(len) => Ok(Some(0..len)),
            PendingRead::At { file, offset } => {
                read_at(&file, buffer, offset)?;
                let has_mark = offset == 0 && buffer.starts_with(BYTE_ORDER_MARK);
                let start = if has_mark { BYTE_ORDER_MARK.len() } else { 0 };
                Ok(Some(start..buffer.len()))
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

pub struct BlockSource<'a> {
    inputs: VecDeque<Input<'a>>,
    open: Option<OpenInput<'a>>,
    pub next_number: u64,
}

impl<'a> BlockSource<'a> {
    pub fn new(inputs: Vec<Input<'a>>) -> BlockSource<'a> {
        BlockSource { inputs: inputs.into(), open: None, next_number: 0 }
    }

    /// The input that the next block comes from, unless that is still to be opened.
    pub fn open_input(&self) -> Option<&Origin> {
        Some(&self.open.as_ref()?.origin)
    }

    /// Whether there is a next block, and getting it cannot mean waiting for a person or a program.
    pub fn next_is_from_a_file(&self) -> bool {
        match (&self.open, self.inputs.front()) {
            (Some(open), _) => open.is_regular_file,
            (None, Some(Input::File(path))) => path.is_file(),
            (None, _) => false,
        }
    }

    pub fn next_block(&mut self, buffer: &mut ReadBuffer) -> Option<Block> {
        let number = self.next_number;
        let open = match &mut self.open {
            Some(open) => open,
            None => self.open.insert(OpenInput::new(self.inputs.pop_front()?, number)),
        };
        let block = Block { number, origin: open.origin.clone(), bytes: open.next_bytes(buffer) };
        if matches!(block.bytes, PendingRead::End) {
            self.open = None;
        }
        self.next_number += 1;
        Some(block)
    }
}

struct OpenInput<'a> {
    origin: Arc<Origin>,
    is_regular_file: bool,
    error_on_opening: Option<io::Error>,
    /// A large file, and the numbers of its whole blocks, which come before `rest`.
    whole_blocks: Option<(Arc<File>, Range<u64>)>,
    rest: Box<dyn Read + Send + 'a>,
}

impl<'a> OpenInput<'a> {
    fn new(input: Input<'a>, first_block: u64) -> OpenInput<'a> {
        let name = match &input {
            Input::File(path) => escape::path(path),
            Input::Stream { name, .. } => escape::escaped(name),
        };
        let origin = Origin { name: name.into(), first_block, abandoned: AtomicBool::new(false) };
        let mut open = OpenInput {
            origin: Arc::new(origin),
            is_regular_file: false,
            error_on_opening: None,
            whole_blocks: None,
            rest: Box::new(io::empty()),
        };
        match input {
            Input::File(path) => open.error_on_opening = open.open_file(path).err(),
            Input::Stream { bytes, .. } => open.rest = Box::new(decoded(bytes)),
        }
        open
    }

    fn open_file(&mut self, path: &Path) -> io::Result<()> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        self.is_regular_file = metadata.is_file();
        let blocks = metadata.len() / BLOCK_BYTES as u64;
        if cfg!(unix) && metadata.is_file() && blocks > 0 && !needs_decoding(&file)? {
            file.seek(SeekFrom::Start(blocks * BLOCK_BYTES as u64))?;
            let file = Arc::new(file);
            (self.whole_blocks, self.rest) = (Some((file.clone(), 0..blocks)), Box::new(file));
        } else {
            self.rest = Box::new(decoded(file));
        }
        Ok(())
    }

    fn next_bytes(&mut self, buffer: &mut ReadBuffer) -> PendingRead {
        if let Some(error) = self.error_on_opening.take() {
            return PendingRead::Failed(error);
        }
        if self.origin.abandoned.load(Ordering::Relaxed) {
            return PendingRead::End;
        }
        if let Some((file, blocks)) = &mut self.whole_blocks
            && let Some(block) = blocks.next()
        {
            return PendingRead::At { file: file.clone(), offset: block * BLOCK_BYTES as u64 };
        }
        loop {
            // One read, however short: slow input is answered without waiting for more.
            match self.rest.read(buffer.aligned()) {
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

/// Whether the file is in an encoding other than UTF-8.
///
/// Sending every file through `decoded` would spare this question. But a decoder must read in order,
/// on one core, and the speed on large files comes from all workers reading at once.
fn needs_decoding(file: &File) -> io::Result<bool> {
    let mut start = [0; 3];
    read_at(file, &mut start, 0)?;
    Ok(Encoding::for_bom(&start).is_some_and(|(encoding, _)| encoding != UTF_8))
}
