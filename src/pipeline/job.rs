//! A worker's job: some boards, or a block of text that it still has to parse.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender};
use std::time::{Duration, Instant};

use super::source::Block;
use super::stopwatch::Stopwatch;
use crate::read::{Batch, FileReader, Parser};

pub enum Job<'a> {
    Parsed(Batch),
    /// The file's reader is handed from each block to the next, as the baton is in a relay race.
    Unparsed {
        block: Block,
        parser: Arc<Parser<'a>>,
        from_previous: Receiver<Box<FileReader<'a>>>,
        to_next: SyncSender<Box<FileReader<'a>>>,
    },
}

impl Job<'_> {
    /// The job's boards. All but a few of a block's bytes are parsed before it waits for the block before it.
    pub fn parse(self, sequential: &Stopwatch) -> Batch {
        let (block, parser, from_previous, to_next) = match self {
            Job::Parsed(batch) => return batch,
            Job::Unparsed { block, parser, from_previous, to_next } => {
                (block, parser, from_previous, to_next)
            }
        };
        block.with_bytes(|bytes| {
            let ahead = bytes.as_ref().ok().and_then(|bytes| parser.read_ahead((*bytes)?));
            // The baton is lost only if a worker has panicked, and then the run is ending.
            let Some(mut file) = receive(&from_previous) else { return Batch::default() };
            let batch = sequential.time(|| file.take_block(bytes, ahead));
            // After the file's last block, nobody waits for it.
            _ = to_next.send(file);
            batch
        })
    }
}

/// Waits for the baton. It mostly comes sooner than a thread could sleep and wake, so this first spins.
fn receive<T>(channel: &Receiver<T>) -> Option<T> {
    const SPIN: Duration = Duration::from_micros(50);
    let started = Instant::now();
    while started.elapsed() < SPIN {
        match channel.try_recv() {
            Ok(baton) => return Some(baton),
            Err(_) => std::hint::spin_loop(),
        }
    }
    channel.recv().ok()
}
