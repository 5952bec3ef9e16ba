//! The reader stage: blocks of bytes as batches of boards, for a pool or for one thread.

use std::borrow::BorrowMut;
use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::jobs::{JobSource, MAX_PENDING};
use super::source::{Block, BlockSource, Input, Origin, ReadBuffer};
use super::stopwatch::Stopwatch;
use super::turns::{Ticket, Turns};
use crate::puzzle::Size;
use crate::read::{Batch, FileReader, Lookahead, ParsedAhead, Pieces, ReadOptions};
use crate::search::Engine;

/// The batches of one input, read on this thread.
pub fn read_batches<'a>(
    input: Input<'a>,
    options: &'a ReadOptions,
    mut buffer: impl BorrowMut<ReadBuffer>,
) -> impl Iterator<Item = Batch> {
    let (mut source, mut file) = (BlockSource::new(vec![input]), None);
    let batches = std::iter::from_fn(move || {
        let Block { origin, bytes, .. } = source.next_block(buffer.borrow_mut())?;
        let file = file.get_or_insert_with(|| FileReader::new(origin.name.clone(), options));
        let place = bytes.read(buffer.borrow_mut());
        Some(feed(file, &origin, buffer.borrow_mut(), place, None))
    });
    batches.filter(|batch| !batch.entries.is_empty() || !batch.notices.is_empty())
}

/// Gives `file` its next block, or its end, or the error that came instead.
fn feed<'a>(
    file: &mut FileReader<'a>,
    origin: &Origin,
    buffer: &mut ReadBuffer,
    place: io::Result<Option<Range<usize>>>,
    ahead: Option<ParsedAhead<'a>>,
) -> Batch {
    let batch = match place {
        _ if file.has_refused() => Batch::default(),
        Ok(Some(place)) => file.feed(buffer.bytes(place), ahead),
        Ok(None) => file.finish(),
        Err(error) => file.fail(format!("cannot read it: {error}")),
    };
    origin.abandoned.store(file.has_refused(), Relaxed);
    batch
}

/// How the boards of a block are shared out.
pub struct JobSizes {
    pub engine: Engine,
    /// The most boards whose answers should be held as text at once.
    pub most_boards: usize,
    pub workers: usize,
}

impl JobSizes {
    /// `usize::MAX` if the boards are so quick that each block is one job.
    fn most_boards(&self, size: Option<Size>) -> usize {
        match size {
            Some(size) => self.engine.batch_size(size).min(self.most_boards),
            None => self.most_boards,
        }
    }

    /// Jobs get smaller toward the end of a block, so that the workers finish together.
    fn next_job(&self, size: Option<Size>, boards_left: usize) -> usize {
        match self.most_boards(size) {
            usize::MAX => boards_left,
            most => (boards_left / (8 * self.workers)).clamp(1, most),
        }
    }
}

/// The batches of many inputs, read by a pool's workers.
pub struct Reader<'a> {
    options: &'a ReadOptions,
    sizes: JobSizes,
    source: Mutex<BlockSource<'a>>,
    /// Blocks take turns at `file`. The turns stop once the engine cannot take the boards.
    turns: Turns<ParsedBlock<'a>>,
    file: Mutex<Option<FileReader<'a>>>,
    known: Mutex<Option<KnownFile<'a>>>,
    ready: Mutex<ReadyJobs>,
    /// For the workers who had to leave their own buffer with a waiting block.
    spare_buffers: Mutex<Vec<ReadBuffer>>,
    /// The time spent on what only one worker can do at a time.
    sequential: &'a Stopwatch,
}

/// A block on which all is done that can be done out of turn.
struct ParsedBlock<'a> {
    origin: Arc<Origin>,
    buffer: ReadBuffer,
    contents: Contents<'a>,
}

enum Contents<'a> {
    /// A file's first block depends on no other, and is read in full.
    First {
        file: FileReader<'a>,
        batch: Batch,
    },
    Later {
        place: io::Result<Option<Range<usize>>>,
        ahead: Option<ParsedAhead<'a>>,
    },
}

/// What the last turn has learned about its file.
struct KnownFile<'a> {
    first_block: u64,
    size: Option<Size>,
    lookahead: Lookahead<'a>,
}

/// Boards that have been parsed, and wait for a worker.
#[derive(Default)]
struct ReadyJobs {
    blocks: VecDeque<(Pieces, Option<Size>)>,
    next_number: u64,
    /// With those that workers have taken.
    boards_so_far: usize,
}

impl ReadyJobs {
    fn take(&mut self, sizes: &JobSizes) -> Option<(Ticket, Batch)> {
        let (pieces, size) = self.blocks.front_mut()?;
        let boards = sizes.next_job(*size, pieces.boards_left());
        let batch = pieces.cut(boards);
        if pieces.boards_left() == 0 {
            self.blocks.pop_front();
        }
        let ticket = Ticket { number: self.next_number, weight: boards.clamp(1, MAX_PENDING / 2) };
        self.next_number += 1;
        Some((ticket, batch))
    }
}

impl JobSource for Reader<'_> {
    type Job = Batch;
    type Scratch = Option<ReadBuffer>;

    fn next(&self, own_buffer: &mut Option<ReadBuffer>) -> Option<(Ticket, Batch)> {
        let _guard = self.turns.stop_on_panic();
        loop {
            // This comes first, so that no worker waits on a pipe while a job that it made is left.
            if let Some(job) = self.ready_job() {
                return Some(job);
            }
            self.turns.wait_for_room();
            let mut source = self.source.lock();
            // A read from a pipe may never return, and the other workers would wait behind it. So it
            // starts only once it is sure that the blocks before it leave no job to share, and no error.
            if !source.next_is_from_a_file() && !self.has_quick_boards(source.open_input()) {
                self.turns.wait_for_turns_below(source.next_number);
                if let Some(job) = self.ready_job() {
                    return Some(job);
                }
            }
            if self.turns.has_stopped() {
                return None;
            }
            let mut buffer = match own_buffer.take() {
                Some(buffer) => buffer,
                None => self.spare_buffers.lock().pop().unwrap_or_default(),
            };
            let block = self.sequential.time(|| source.next_block(&mut buffer))?;
            drop(source);

            let ticket = Ticket { number: block.number, weight: 1 };
            self.turns.deliver(ticket, self.parse(block, buffer), |block| {
                let buffer = self.sequential.time(|| self.take_turn(block));
                match own_buffer {
                    None => *own_buffer = Some(buffer),
                    Some(_) => self.spare_buffers.lock().push(buffer),
                }
            });
        }
    }

    fn has_work_to_share(&self) -> bool {
        self.ready.lock().boards_so_far > 1
    }
}

impl<'a> Reader<'a> {
    pub fn new(
        inputs: Vec<Input<'a>>,
        options: &'a ReadOptions,
        sizes: JobSizes,
        sequential: &'a Stopwatch,
    ) -> Reader<'a> {
        Reader {
            options,
            source: Mutex::new(BlockSource::new(inputs)),
            turns: Turns::new(sizes.workers),
            sizes,
            file: Mutex::new(None),
            known: Mutex::new(None),
            ready: Mutex::default(),
            spare_buffers: Mutex::default(),
            sequential,
        }
    }

    fn ready_job(&self) -> Option<(Ticket, Batch)> {
        let mut ready = self.ready.lock();
        self.sequential.time(|| ready.take(&self.sizes))
    }

    /// Whether each block of `input` is known to be a single job.
    fn has_quick_boards(&self, input: Option<&Origin>) -> bool {
        match (&*self.known.lock(), input) {
            (Some(known), Some(input)) if known.first_block == input.first_block => {
                self.sizes.most_boards(known.size) == usize::MAX
            }
            _ => false,
        }
    }

    fn parse(&self, block: Block, mut buffer: ReadBuffer) -> ParsedBlock<'a> {
        let Block { number, origin, bytes } = block;
        let place = bytes.read(&mut buffer);
        let contents = if number == origin.first_block {
            let mut file = FileReader::new(origin.name.clone(), self.options);
            let batch = feed(&mut file, &origin, &mut buffer, place, None);
            Contents::First { file, batch }
        } else if let Ok(Some(range)) = &place
            && let Some(lookahead) = self.lookahead(&origin)
        {
            let ahead = lookahead.parse(buffer.bytes(range.clone()));
            Contents::Later { place, ahead }
        } else {
            Contents::Later { place, ahead: None }
        };
        ParsedBlock { origin, buffer, contents }
    }

    fn lookahead(&self, origin: &Origin) -> Option<Lookahead<'a>> {
        self.turns.wait_for_turns_below(origin.first_block + 1);
        match &*self.known.lock() {
            Some(known) if known.first_block == origin.first_block => Some(known.lookahead.copy()),
            _ => None,
        }
    }

    /// Adds the boards of `block` to the ready jobs, and gives its buffer back.
    fn take_turn(&self, block: ParsedBlock<'a>) -> ReadBuffer {
        let ParsedBlock { origin, mut buffer, contents } = block;
        let mut open_file = self.file.lock();
        match contents {
            Contents::First { file, batch } => self.share(open_file.insert(file), &origin, batch),
            Contents::Later { place, ahead } => {
                let file = open_file.as_mut().expect("a file's first block has had its turn");
                let batch = feed(file, &origin, &mut buffer, place, ahead);
                self.share(file, &origin, batch);
            }
        }
        buffer
    }

    /// Tells the other workers what is known of the file, and offers them `batch`.
    fn share(&self, file: &FileReader<'a>, origin: &Origin, batch: Batch) {
        let (first_block, size) = (origin.first_block, file.size());
        *self.known.lock() =
            file.lookahead().map(|lookahead| KnownFile { first_block, size, lookahead });
        if batch.size().is_some_and(|size| self.sizes.engine.check_size(size).is_err()) {
            self.turns.stop();
        }
        let mut ready = self.ready.lock();
        ready.boards_so_far += batch.len();
        ready.blocks.push_back((Pieces::of(batch), size));
    }
}
