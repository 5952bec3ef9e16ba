//! What the unit tests share: seeded properties, and boards in many spellings.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::puzzle::{Board, Size};

/// A runner starts its supervisor by running the current executable again. Here that is the test
/// program, which has to turn into one before the test harness sees the flag.
#[ctor::ctor(unsafe)]
fn become_a_supervisor_if_asked() {
    if let Some(succeeded) = crate::runner::supervise_if_asked() {
        std::process::exit(i32::from(!succeeded));
    }
}

/// `?` stands for a cell.
pub const SPELLINGS: [&str; 9] = [
    "? ? ? ? ? ? ? ? ?\n",
    "?,?,?,?,?,?,?,?,?\r\n",
    "?????????\n",
    "?????????\r",
    "??? ??? ??? # solved\n",
    "[[?, ?, ?], [?, ?, ?], [?, ?, ?]]\n",
    "? ? ?\n? ? ?\n? ? ?\n",
    "\r\n? ? ?\r\n? ? ?\r\n? ? ?\r\n",
    "---\n???\n???\n???\n",
];

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Default::default()
    }
}

pub fn spell(spelling: &str, board: Board, blank: u8) -> Vec<u8> {
    let cells: Vec<u8> =
        board.tiles().map(|tile| if tile == 0 { blank } else { b'0' + tile }).collect();
    let mut cells = cells.into_iter().cycle();
    spelling.bytes().map(|byte| if byte == b'?' { cells.next().unwrap() } else { byte }).collect()
}

pub fn any_board() -> impl Strategy<Value = Board> {
    (0..362_880u32).prop_map(|index| Board::nth(Size::EIGHT_PUZZLE, index))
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

/// A spelling, and damaged boards in it.
pub fn damaged_text(
    boards: Range<usize>,
    edits: Range<usize>,
) -> impl Strategy<Value = (&'static str, Vec<u8>)> {
    select(&SPELLINGS[..]).prop_flat_map(move |spelling| {
        let board = (any_board(), select(&b"xX0_.*"[..]))
            .prop_map(move |(board, x)| spell(spelling, board, x));
        let text = prop::collection::vec(board, boards.clone()).prop_map(|boards| boards.concat());
        (Just(spelling), damaged(text, edits.clone()))
    })
}
