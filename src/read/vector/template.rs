//! Records of one fixed length, checked against a model and ranked, 32 at a time.
//!
//! Each board's cells are shuffled together and the 32 boards are transposed, so that a vector holds one
//! cell of every board. From there, checking the tiles and ranking them are plain operations on bytes.

#![allow(unsafe_code)]

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32};

use super::bits::ByteSet;
use crate::puzzle::{LANES, Lanes, Rank, Size, Vectors, for_cells};
use crate::read::cells::tile_of;
use crate::read::record::Notation;

/// In squeezed text, this byte stands for a longer text, and this bit marks a byte that goes on with a word.
pub const STAND_IN: u8 = 1;
pub const JOINED: u8 = 0x80;
pub const MAX_MODEL_BYTES: usize = 512;
/// Reading a group of records may look this far past the first.
pub const PADDING: usize = LANES * MAX_MODEL_BYTES + LOAD;
/// Cells are picked out of this many bytes at a time.
const LOAD: usize = 16;

type Bytes = u8x32<Vectors>;

/// What every record must look like.
#[derive(Clone, PartialEq)]
pub struct Model {
    /// The record, with nothing but the `JOINED` bit in each cell.
    pub text: Vec<u8>,
    /// The index of each cell of the board, and then of its goal if it has one.
    pub cells: Vec<Vec<usize>>,
    pub lines: u64,
    pub lines_above_board: u64,
    /// Whether a stand-in among the cells is the blank.
    pub has_long_blank: bool,
}

impl Model {
    pub fn boards(&self) -> usize {
        self.cells.len()
    }

    pub fn has_goal(&self) -> bool {
        self.boards() == 2
    }
}

pub struct Template {
    pub model: Model,
    size: Size,
    /// The model, and the bits of it that must not differ, repeated for a whole group.
    repeated: Vec<[[u8; LANES]; 2]>,
    /// For each board, the indices of the loads that cover its cells, each with the shuffle that picks them.
    loads: Vec<Vec<(usize, [u8; LOAD])>>,
    /// For each value of a tile's high four bits, the tile for each value of the low four.
    tiles: Vec<(u8, [u8; 16])>,
    blanks: ByteSet,
}

impl Template {
    pub fn new(model: Model, notation: &Notation<'_>) -> Template {
        let mut fixed = vec![u8::MAX; model.text.len()];
        model.cells.iter().flatten().for_each(|&cell| fixed[cell] = JOINED);
        let (text, fixed) = (model.text.repeat(LANES), fixed.repeat(LANES));
        let repeated =
            text.as_chunks().0.iter().zip(fixed.as_chunks().0).map(|(&text, &fixed)| [text, fixed]);

        let tile = |byte: u8| {
            tile_of(notation.tokenizer.symbol_of(byte))
                .filter(|&tile| usize::from(tile) < notation.size.cells())
        };
        let page = |high: u8| {
            (high << 4, std::array::from_fn(|low| tile(high << 4 | low as u8).unwrap_or(0)))
        };
        Template {
            size: notation.size,
            repeated: repeated.collect(),
            loads: model.cells.iter().map(|cells| loads_for(cells)).collect(),
            tiles: (0..8).map(page).filter(|(_, tiles)| *tiles != [0; 16]).collect(),
            blanks: ByteSet::of(|byte| {
                tile(byte) == Some(0) || byte == STAND_IN && model.has_long_blank
            }),
            model,
        }
    }

    /// Whether the first three records of `text` end where the model's would. This spares a whole group's work where it does not.
    pub fn may_start(&self, text: &[u8]) -> bool {
        let (len, last) = (self.model.text.len(), self.model.text.last());
        [1, 2, 3]
            .into_iter()
            .all(|records| text.get(records * len - 1).is_none_or(|byte| Some(byte) == last))
    }

    /// Appends the ranks of the first records of `text`, up to `most` or to one that does not fit.
    /// Returns how many there were.
    pub fn read(&self, simd: Vectors, text: &[u8], most: usize, ranks: &mut Vec<Rank>) -> usize {
        for_cells!(self.size, |CELLS| simd.vectorize(
            #[inline(always)]
            || self.read_groups::<CELLS>(simd, text, most, ranks)
        ))
    }

    #[inline(always)]
    fn read_groups<const CELLS: usize>(
        &self,
        simd: Vectors,
        text: &[u8],
        most: usize,
        ranks: &mut Vec<Rank>,
    ) -> usize {
        let (len, first_rank) = (self.model.text.len(), ranks.len());
        let (mut records, mut padded) = (0, Vec::new());
        while records < most {
            let mut group = &text[records * len..];
            if group.len() < LANES * len + LOAD {
                padded.extend(
                    group.iter().copied().chain(std::iter::repeat(0)).take(LANES * len + LOAD),
                );
                group = &padded;
            }
            let mut valid = u32::MAX;
            for loads in &self.loads {
                let cells = match &loads[..] {
                    // With their number known, the loads stay in registers.
                    &[one] => gather::<CELLS>(simd, group, len, &[one]),
                    &[one, two] => gather(simd, group, len, &[one, two]),
                    many => gather(simd, group, len, many),
                };
                let (lanes, are_valid) = self.boards_from(cells);
                ranks.extend_from_slice(&lanes.ranks(self.size));
                valid &= are_valid;
            }
            if self.model.has_goal() {
                let both: &mut [Rank; 2 * LANES] =
                    ranks.last_chunk_mut().expect("they were just added");
                *both = std::array::from_fn(|index| both[index % 2 * LANES + index / 2]);
            }
            let fitting = self.count_fitting(simd, group).min(valid.trailing_ones() as usize);
            records += fitting;
            if fitting < LANES {
                break;
            }
            padded.clear();
        }
        records = records.min(most);
        ranks.truncate(first_rank + records * self.model.boards());
        records
    }

    /// How many records at the start of `group` differ from the model only in their cells.
    #[inline(always)]
    fn count_fitting(&self, simd: Vectors, group: &[u8]) -> usize {
        let chunks = || group.as_chunks::<LANES>().0.iter().zip(&self.repeated);
        let mut all = Bytes::splat(simd, 0);
        for (bytes, model) in chunks() {
            all |= changes(simd, bytes, model);
        }
        if all.simd_eq(0).any_false() {
            for (index, (bytes, model)) in chunks().enumerate() {
                let same = changes(simd, bytes, model).simd_eq(0).to_bitmask().trailing_ones();
                if same < LANES as u32 {
                    return (LANES * index + same as usize) / self.model.text.len();
                }
            }
        }
        LANES
    }

    /// The boards whose cells have these bytes, and a bit for each that is valid.
    #[inline(always)]
    fn boards_from<const CELLS: usize>(&self, bytes: [Bytes; CELLS]) -> (Lanes<CELLS>, u32) {
        let zero = Bytes::splat(bytes[0].simd, 0);
        let (mut cells, mut blank) = ([zero; CELLS], zero);
        match self.tiles[..] {
            [one] => add_tiles(&one, &bytes, &mut cells),
            _ => {
                for page in &self.tiles {
                    add_tiles(page, &bytes, &mut cells);
                }
            }
        }
        for cell in 0..CELLS {
            blank |= cells[cell].simd_eq(0).select(bytes[cell], zero);
        }
        let lanes = Lanes::from_cells(cells);
        (lanes, (lanes.are_valid() & self.blanks.contains(blank & !JOINED)).to_bitmask() as u32)
    }
}

/// The bits of `bytes` that differ from those of the model, and must not.
#[inline(always)]
fn changes(simd: Vectors, bytes: &[u8; LANES], [model, fixed]: &[[u8; LANES]; 2]) -> Bytes {
    (Bytes::simd_from(simd, *bytes) ^ Bytes::simd_from(simd, *model))
        & Bytes::simd_from(simd, *fixed)
}

/// Puts a tile in `cells` for each of `bytes` that has the high bits `high`.
#[inline(always)]
fn add_tiles<const CELLS: usize>(
    (high, tiles): &(u8, [u8; 16]),
    bytes: &[Bytes; CELLS],
    cells: &mut [Bytes; CELLS],
) {
    for cell in 0..CELLS {
        let table = Bytes::block_splat(u8x16::simd_from(bytes[0].simd, *tiles));
        // Any other byte gives an index of 16 or more. NEON makes that 0, and AVX2 does once its top bit is set.
        let index = bytes[cell] & !JOINED ^ *high;
        cells[cell] |= table.swizzle_dyn_within_blocks(if cfg!(target_arch = "x86_64") {
            index + 0x70
        } else {
            index
        });
    }
}

fn loads_for(cells: &[usize]) -> Vec<(usize, [u8; LOAD])> {
    const NOTHING: u8 = 0x80;
    let mut in_text_order: Vec<(usize, usize)> = cells.iter().copied().zip(0..).collect();
    in_text_order.sort_unstable();
    let mut loads: Vec<(usize, [u8; LOAD])> = Vec::new();
    for (at, cell) in in_text_order {
        let (start, shuffle) = match loads.last_mut() {
            Some(load) if at < load.0 + LOAD => load,
            _ => loads.push_mut((at, [NOTHING; LOAD])),
        };
        shuffle[cell] = (at - *start) as u8;
    }
    loads
}

/// Picks the cells out of 32 records of `len` bytes. Vector `n` of the result has cell `n` of each record.
#[inline(always)]
fn gather<const CELLS: usize>(
    simd: Vectors,
    group: &[u8],
    len: usize,
    loads: &[(usize, [u8; LOAD])],
) -> [Bytes; CELLS] {
    let last_start = loads.iter().map(|(start, _)| *start).max().unwrap_or(0);
    assert!((LANES - 1) * len + last_start + LOAD <= group.len());
    let mut rows = [Bytes::splat(simd, 0); 16];
    let mut records = [group.as_ptr(), group.as_ptr().wrapping_add(16 * len)];
    for row in &mut rows {
        for (start, shuffle) in loads {
            // SAFETY: both records are among the first 32, so the assertion above covers these bytes.
            let [low, high] =
                records.map(|record| unsafe { record.add(*start).cast::<[u8; LOAD]>().read() });
            let both = u8x16::simd_from(simd, low).combine(u8x16::simd_from(simd, high));
            *row |= both
                .swizzle_dyn_within_blocks(Bytes::block_splat(u8x16::simd_from(simd, *shuffle)));
        }
        records = records.map(|record| record.wrapping_add(len));
    }
    // Four perfect shuffles transpose 16 by 16. The compiler drops what the cells do not need.
    let columns = perfect_shuffle(perfect_shuffle(perfect_shuffle(perfect_shuffle(rows))));
    std::array::from_fn(|cell| columns[cell])
}

#[inline(always)]
fn perfect_shuffle(rows: [Bytes; 16]) -> [Bytes; 16] {
    let mut mixed = rows;
    for index in 0..8 {
        (mixed[2 * index], mixed[2 * index + 1]) =
            zip_halves(rows[0].simd, rows[index], rows[index + 8]);
    }
    mixed
}

/// Interleaves the bytes of `a` and `b`, within each half.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn zip_halves(_: Vectors, a: Bytes, b: Bytes) -> (Bytes, Bytes) {
    let ((a_first, a_second), (b_first, b_second)) = (a.split(), b.split());
    (
        a_first.zip_low(b_first).combine(a_second.zip_low(b_second)),
        a_first.zip_high(b_first).combine(a_second.zip_high(b_second)),
    )
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// The same in AVX2's own instructions. The compiler does not find them, and takes twice as long.
    #[inline(always)]
    fn zip_halves(simd: Avx2, a: Bytes, b: Bytes) -> (Bytes, Bytes) {
        use std::arch::x86_64::{_mm256_unpackhi_epi8, _mm256_unpacklo_epi8};
        let (a, b) = (a.into(), b.into());
        (_mm256_unpacklo_epi8(a, b).simd_into(simd), _mm256_unpackhi_epi8(a, b).simd_into(simd))
    }
);
