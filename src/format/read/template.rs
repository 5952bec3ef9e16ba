//! The fast path: 3x3 boards that are spelled just like an earlier one.
//!
//! Big files are written by programs, so every board takes the same bytes but for its nine cells.
//! Once the general reader has accepted one board, its text serves as a template. Text that matches
//! the template and holds each tile once needs no other parsing; anything else goes back to the
//! general reader, which alone decides what is valid and why.

use super::cells::tile_of;
use crate::puzzle::{Board, Rank, Size};

pub const MAX_TEMPLATE_BYTES: usize = 128;

pub struct Template {
    text: Vec<u8>,
    /// 0xFF where a byte must equal that of `text`, and 0 at the cells.
    fixed: Vec<u8>,
    cells: [usize; 9],
    #[cfg(target_arch = "x86_64")]
    vector: Option<Box<super::vector::Scanner>>,
}

impl Template {
    /// The template of `text`, which the general reader has read as `board`.
    pub fn learn(text: &[u8], board: Board) -> Option<Template> {
        if board.size() != Size::EIGHT_PUZZLE || text.len() > MAX_TEMPLATE_BYTES {
            return None;
        }
        let cells: Vec<usize> = (0..text.len()).filter(|&at| tile_of(text[at]).is_some()).collect();
        let template = Template {
            text: text.to_vec(),
            fixed: text
                .iter()
                .map(|&byte| if tile_of(byte).is_some() { 0 } else { 0xFF })
                .collect(),
            cells: cells.try_into().ok()?,
            #[cfg(target_arch = "x86_64")]
            vector: None,
        };
        (template.read(text) == Some(board)).then_some(template)
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The board that `text` starts with, if it matches.
    pub fn read(&self, text: &[u8]) -> Option<Board> {
        let text = text.get(..self.text.len())?;
        let bytes = text.iter().zip(&self.text).zip(&self.fixed);
        if bytes.fold(0, |wrong, ((byte, model), fixed)| wrong | (byte ^ model) & fixed) != 0 {
            return None;
        }
        const TILES: [u8; 256] = {
            let (mut tiles, mut byte) = ([u8::MAX; 256], 0);
            while byte < tiles.len() {
                if let Some(tile) = tile_of(byte as u8) {
                    tiles[byte] = tile;
                }
                byte += 1;
            }
            tiles
        };
        Board::new(Size::EIGHT_PUZZLE, &self.cells.map(|at| TILES[usize::from(text[at])])).ok()
    }

    /// Ranks boards from the start of `text` for as long as they match.
    pub fn scan(&mut self, text: &[u8]) -> Vec<Rank> {
        // A short streak is not worth the vector path's tables, nor a large allocation.
        const STREAK: usize = 8;
        let mut ranks = Vec::new();
        self.scan_portable(&text[..text.len().min(STREAK * self.text.len())], &mut ranks);
        if ranks.len() == STREAK {
            #[cfg(target_arch = "x86_64")]
            self.scan_vector(&text[STREAK * self.text.len()..], &mut ranks);
            self.scan_portable(&text[ranks.len() * self.text.len()..], &mut ranks);
        }
        ranks
    }

    fn scan_portable(&self, text: &[u8], ranks: &mut Vec<Rank>) {
        let boards = text.chunks_exact(self.text.len()).map_while(|record| self.read(record));
        ranks.extend(boards.map(Rank::of));
    }

    #[cfg(target_arch = "x86_64")]
    fn scan_vector(&mut self, text: &[u8], ranks: &mut Vec<Rank>) {
        if self.vector.is_none() {
            self.vector =
                super::vector::Scanner::new(&self.text, &self.fixed, self.cells).map(Box::new);
        }
        if let Some(scanner) = &self.vector {
            scanner.scan(text, ranks);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{SPELLINGS, damaged_text, seeded, spell};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn vector_and_portable_paths_agree((spelling, text) in damaged_text(0..400, 0..3)) {
            let goal = Board::standard(Size::EIGHT_PUZZLE);
            let mut template = Template::learn(&spell(spelling, goal, b'x'), goal).unwrap();
            let mut portable = Vec::new();
            template.scan_portable(&text, &mut portable);
            prop_assert_eq!(template.scan(&text), portable);
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[test]
    fn the_vector_path_ranks_every_board_and_refuses_every_wrong_byte() {
        if !is_x86_feature_detected!("avx2") {
            return eprintln!("skipped: this processor has no AVX2");
        }
        let boards = || (0..362_880).map(|index| Board::nth(Size::EIGHT_PUZZLE, index));
        let goal = Board::standard(Size::EIGHT_PUZZLE);
        for spelling in SPELLINGS {
            let mut template = Template::learn(&spell(spelling, goal, b'x'), goal).unwrap();
            let blanks = b"xX0_.*".iter().cycle();
            let mut text: Vec<u8> =
                boards().zip(blanks).flat_map(|(b, &x)| spell(spelling, b, x)).collect();
            text.extend([0; 16]);
            let mut ranks = Vec::new();
            template.scan_vector(&text, &mut ranks);
            assert!(ranks.into_iter().eq(boards().map(Rank::of)), "{spelling:?}");

            let len = template.text.len();
            for (at, byte) in
                (17 * len..18 * len).flat_map(|at| (0..=255).map(move |byte| (at, byte)))
            {
                let (mut group, mut ranks) = (text[..32 * len + 16].to_vec(), Vec::new());
                group[at] = byte;
                template.scan_vector(&group, &mut ranks);
                assert_eq!(
                    ranks.len() == 32,
                    template.read(&group[17 * len..]).is_some(),
                    "{at} {byte}"
                );
            }
        }
    }
}
