//! Blocks of bytes as batches of boards, for a pool or for one thread.

use std::borrow::BorrowMut;
use std::collections::VecDeque;
use std::io;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use super::pool::{Feed, ROOM, Ticket, lock};
use super::source::{BLOCK_BYTES, Input, Origin, Source};
use super::turnstile::Turnstile;
use crate::format::read::{Batch, Parser, Rules};
use crate::puzzle::Size;

const PAGE_BYTES: usize = 4096;

/// A worker's buffer for reading.
pub struct Block(Vec<u8>);

impl Default for Block {
    fn default() -> Block {
        Block(vec![0; BLOCK_BYTES + PAGE_BYTES])
    }
}

impl Block {
    /// The kernel copies three times faster into a buffer that is aligned as its own pages are.
    fn aligned(&mut self) -> &mut [u8] {
        let start = self.0.as_ptr().addr().wrapping_neg() % PAGE_BYTES;
        &mut self.0[start..start + BLOCK_BYTES]
    }
}

/// Parses the blocks of one input after another.
struct Parsing<'a> {
    rules: &'a Rules,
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
            self.parser.get_or_insert_with(|| Parser::new(origin.name.clone(), self.rules));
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
    rules: &'a Rules,
    mut block: impl BorrowMut<Block>,
) -> impl Iterator<Item = Batch> {
    let (mut source, mut parsing) = (Source::new(vec![input]), Parsing { rules, parser: None });
    let batches = std::iter::from_fn(move || {
        let buffer = block.borrow_mut().aligned();
        let (origin, claim) = source.claim(buffer)?;
        Some(parsing.parse(&origin, claim.redeem(buffer)).0)
    });
    batches.filter(|batch| !batch.entries.is_empty() || !batch.notices.is_empty())
}

/// The batches of many inputs, read by a pool's workers.
pub struct Batches<'a, G> {
    /// With the turn at the parser that the next block gets.
    source: Mutex<(u64, Source<'a>)>,
    parsing: Turnstile<Parsing<'a>>,
    parsed: Mutex<Parsed>,
    grain: G,
}

impl<'a, G: Fn(Size) -> usize + Sync> Batches<'a, G> {
    /// `grain` gives the most boards of a size that one job should hold.
    pub fn new(inputs: Vec<Input<'a>>, rules: &'a Rules, grain: G) -> Batches<'a, G> {
        let source = Mutex::new((0, Source::new(inputs)));
        let parsing = Turnstile::new(Parsing { rules, parser: None });
        Batches { source, parsing, parsed: Mutex::default(), grain }
    }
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
        Some((Ticket { number: self.issued - 1, weight: batch.len().clamp(1, ROOM / 4) }, batch))
    }
}

impl<G: Fn(Size) -> usize + Sync> Feed for Batches<'_, G> {
    type Job = Batch;
    type Scratch = Block;

    fn next(&self, block: &mut Block) -> Option<(Ticket, Batch)> {
        if let Some(job) = lock(&self.parsed).exchange(Vec::new()) {
            return Some(job);
        }
        let buffer = block.aligned();
        let (turn, claim) = {
            let (turns, source) = &mut *lock(&self.source);
            *turns += 1;
            (*turns - 1, source.claim(buffer))
        };
        let block = claim.map(|(origin, claim)| (origin, claim.redeem(buffer)));
        // With no block left, the turn still waits for earlier ones, which may leave jobs to share.
        self.parsing.pass(turn, |parsing| {
            let parsed = block.map(|(origin, block)| parsing.parse(&origin, block));
            let split = |(batch, size): (Batch, Option<Size>)| {
                batch.split(size.map_or(usize::MAX, &self.grain))
            };
            let batches = parsed.map(split).unwrap_or_default();
            lock(&self.parsed).exchange(batches)
        })?
    }
}
