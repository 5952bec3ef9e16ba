//! Text that has the same bytes as an earlier board's, but for its nine cells.

#[cfg(target_arch = "x86_64")]
use super::vector::Scanner;
use crate::puzzle::{Board, Rank, Size};
use crate::read::cells::BYTE_KINDS;

const MAX_TEMPLATE_BYTES: usize = 128;

pub struct Template {
    text: Vec<u8>,
    /// 0xFF where a byte must equal that of `text`, and 0 at the cells.
    fixed: Vec<u8>,
    cells: [usize; 9],
    blanks: [u8; 6],
    #[cfg(target_arch = "x86_64")]
    vector: std::sync::OnceLock<Option<Scanner>>,
}

impl Template {
    /// The template of `text`, with cells at the offsets `cells`, whose blank is one of `blanks`.
    pub fn new(text: &[u8], cells: [usize; 9], blanks: [u8; 6]) -> Option<Template> {
        if text.len() > MAX_TEMPLATE_BYTES {
            return None;
        }
        let mut fixed = vec![0xFF; text.len()];
        for at in cells {
            *fixed.get_mut(at)? = 0;
        }
        Some(Template {
            text: text.to_vec(),
            fixed,
            cells,
            blanks,
            #[cfg(target_arch = "x86_64")]
            vector: std::sync::OnceLock::new(),
        })
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    /// Ranks boards from the start of `text` for as long as they match, and gives their number.
    pub fn scan(&self, text: &[u8], ranks: &mut Vec<Rank>) -> usize {
        let start = ranks.len();
        // The vector path is only worth its tables once some boards have matched.
        self.scan_portable(&text[..text.len().min(self.len())], ranks);
        if ranks.len() > start {
            ranks.pop();
            self.scan_vector(text, ranks);
            self.scan_portable(&text[(ranks.len() - start) * self.len()..], ranks);
        }
        ranks.len() - start
    }

    fn scan_portable(&self, text: &[u8], ranks: &mut Vec<Rank>) {
        let boards = text.chunks_exact(self.len()).map_while(|record| self.read(record));
        ranks.extend(boards.map(Rank::of));
    }

    /// The board that `text` starts with, if it matches.
    fn read(&self, text: &[u8]) -> Option<Board> {
        let bytes = text.iter().zip(&self.text).zip(&self.fixed);
        if bytes.fold(0, |wrong, ((byte, model), fixed)| wrong | (byte ^ model) & fixed) != 0 {
            return None;
        }
        let tiles = self.cells.map(|at| BYTE_KINDS[usize::from(text[at])]);
        let board = Board::new(Size::EIGHT_PUZZLE, &tiles).ok()?;
        if self.blanks.contains(&text[self.cells[board.blank()]]) { Some(board) } else { None }
    }

    #[cfg(target_arch = "x86_64")]
    fn scan_vector(&self, text: &[u8], ranks: &mut Vec<Rank>) {
        let new = || Scanner::new(&self.text, &self.fixed, self.cells, self.blanks);
        if let Some(scanner) = self.vector.get_or_init(new) {
            scanner.scan(text, ranks);
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn scan_vector(&self, _: &[u8], _: &mut Vec<Rank>) {}
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{damaged_text, seeded};

    fn template(spelling: &str) -> Template {
        let cells: Vec<usize> = spelling.match_indices('?').map(|(at, _)| at).collect();
        Template::new(spelling.as_bytes(), cells.try_into().unwrap(), *b"xX0_.*").unwrap()
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn vector_and_portable_paths_agree((spelling, text) in damaged_text(0..400, 0..3)) {
            let template = template(spelling);
            let (mut portable, mut mixed) = (Vec::new(), Vec::new());
            template.scan_portable(&text, &mut portable);
            template.scan(&text, &mut mixed);
            prop_assert_eq!(mixed, portable);
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[test]
    fn the_vector_path_ranks_every_board_and_refuses_every_wrong_byte() {
        use crate::testing::{SPELLINGS, spell};

        if !is_x86_feature_detected!("avx2") {
            return eprintln!("skipped: this processor has no AVX2");
        }
        let boards = || (0..362_880).map(|index| Board::nth(Size::EIGHT_PUZZLE, index));
        for spelling in SPELLINGS {
            let template = template(spelling);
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
