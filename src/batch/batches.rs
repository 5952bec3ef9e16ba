//! Blocks of bytes as batches of boards, for a pool or for one thread.

use std::borrow::BorrowMut;
use std::collections::VecDeque;
use std::io;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;

use super::ordered_lock::OrderedLock;
use super::pool::{JobSource, MAX_PENDING, Ticket};
use super::source::{BLOCK_BYTES, BlockSource, Input, Origin};
use crate::format::read::{Batch, Parser, ReadOptions};
use crate::puzzle::Size;

const PAGE_BYTES: usize = 4096;

/// A worker's buffer for reading.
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
}

/// Parses the blocks of one input after another.
struct Parsing<'a> {
    options: &'a ReadOptions,
    parser: Option<Parser<'a>>,
}

impl Parsing<'_> {
    /// The block's boards, and their size once it is known.
    fn parse(
        &mut self,
        origin: &Origin,
        block: io::Result<Option<&[u8]>>,
    ) -> (Batch, Option<Size>) {
        let parser =
            self.parser.get_or_insert_with(|| Parser::new(origin.name.clone(), self.options));
        let at_end = matches!(block, Ok(None));
        let batch = match block {
            Ok(Some(bytes)) => parser.feed(bytes),
            Ok(None) => parser.finish(),
            Err(_) if parser.has_refused() => Batch::default(),
            Err(error) => parser.fail(format!("cannot read it: {error}")),
        };
        origin.abandoned.store(parser.has_refused(), Ordering::Relaxed);
        let size = parser.size();
        self.parser.take_if(|_| at_end);
        (batch, size)
    }
}

/// The batches of one input, read on this thread.
pub fn read_batches<'a>(
    input: Input<'a>,
    options: &'a ReadOptions,
    mut block: impl BorrowMut<ReadBuffer>,
) -> impl Iterator<Item = Batch> {
    let (mut source, mut parsing) =
        (BlockSource::new(vec![input]), Parsing { options, parser: None });
    let batches = std::iter::from_fn(move || {
        let buffer = block.borrow_mut().aligned();
        let (origin, pending) = source.next_block(buffer)?;
        Some(parsing.parse(&origin, pending.read(buffer)).0)
    });
    batches.filter(|batch| !batch.entries.is_empty() || !batch.notices.is_empty())
}

/// The batches of many inputs, read by a pool's workers.
pub struct Batches<'a, G> {
    blocks: Mutex<NumberedBlocks<'a>>,
    parsing: OrderedLock<Parsing<'a>>,
    parsed: Mutex<Parsed>,
    batch_size: G,
}

impl<'a, G: Fn(Size) -> usize + Sync> Batches<'a, G> {
    /// `batch_size` gives the most boards of a size that one job should hold.
    pub fn new(inputs: Vec<Input<'a>>, options: &'a ReadOptions, batch_size: G) -> Batches<'a, G> {
        let blocks =
            Mutex::new(NumberedBlocks { source: BlockSource::new(inputs), next_block_number: 0 });
        let parsing = OrderedLock::new(Parsing { options, parser: None });
        Batches { blocks, parsing, parsed: Mutex::default(), batch_size }
    }
}

struct NumberedBlocks<'a> {
    source: BlockSource<'a>,
    next_block_number: u64,
}

#[derive(Default)]
struct Parsed {
    batches: VecDeque<Batch>,
    issued: u64,
}

impl Parsed {
    /// Adds `batches` at the back, and hands out the one at the front.
    fn exchange(&mut self, batches: Vec<Batch>) -> Option<(Ticket, Batch)> {
        self.batches.extend(batches);
        let batch = self.batches.pop_front()?;
        self.issued += 1;
        Some((
            Ticket { number: self.issued - 1, weight: batch.len().clamp(1, MAX_PENDING / 4) },
            batch,
        ))
    }
}

impl<G: Fn(Size) -> usize + Sync> JobSource for Batches<'_, G> {
    type Job = Batch;
    type Scratch = ReadBuffer;

    fn next(&self, block: &mut ReadBuffer) -> Option<(Ticket, Batch)> {
        if let Some(job) = self.parsed.lock().exchange(Vec::new()) {
            return Some(job);
        }
        let buffer = block.aligned();
        let (number, pending) = {
            let mut blocks = self.blocks.lock();
            blocks.next_block_number += 1;
            (blocks.next_block_number - 1, blocks.source.next_block(buffer))
        };
        let block = pending.map(|(origin, pending)| (origin, pending.read(buffer)));
        // With no block left, the turn still waits for earlier ones, which may leave jobs to share.
        self.parsing.in_turn(number, |parsing| {
            let parsed = block.map(|(origin, block)| parsing.parse(&origin, block));
            let split = |(batch, size): (Batch, Option<Size>)| {
                batch.split(size.map_or(usize::MAX, &self.batch_size))
            };
            let batches = parsed.map(split).unwrap_or_default();
            self.parsed.lock().exchange(batches)
        })
    }
}
