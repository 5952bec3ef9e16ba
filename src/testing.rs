//! What the unit tests share: seeded properties, damaged text, and slow streams.

use std::io::{self, Read};
use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// A runner starts its supervisor by running the current executable again. Here that is the test
/// program, which has to turn into one before the test harness sees the flag.
#[ctor::ctor(unsafe)]
fn become_a_supervisor_if_asked() {
    if let Some(succeeded) = crate::runner::supervise_if_asked() {
        std::process::exit(i32::from(!succeeded));
    }
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Default::default()
    }
}

/// `text` with some bytes changed, dropped or added.
pub fn damaged(
    text: impl Strategy<Value = Vec<u8>>,
    edits: Range<usize>,
) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), select(&b"0123456789xX_.* \t,;\"\\#/\r\n"[..])];
    (text, prop::collection::vec((any::<Index>(), 0..3, byte), edits)).prop_map(
        |(mut text, edits)| {
            for (place, kind, byte) in edits {
                let at = place.index(text.len() + 1);
                match kind {
                    0 if at < text.len() => text[at] = byte,
                    1 if at < text.len() => _ = text.remove(at),
                    _ => text.insert(at, byte),
                }
            }
            text
        },
    )
}

/// Gives at most so many bytes a read, each of which becomes a block.
pub struct InBlocks<'a>(pub &'a [u8], pub usize);

impl Read for InBlocks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}
