//! `[input]` and `[output]`: how boards and answers are written.

use serde::Deserialize;

use super::{Find, Spelling};
use crate::puzzle::Move;

/// How inputs are written. Reading accepts every form, whatever this says.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct InputForm {
    pub layout: Layout,
    pub blank: String,
    /// One character for each tile, in order. `None` is their numbers.
    pub tiles: Option<String>,
    /// Whether the side length stands on a line above each board.
    pub size_first: bool,
    pub per_file: BoardsPerFile,
    pub empty_line_before: bool,
}

impl Default for InputForm {
    fn default() -> InputForm {
        InputForm {
            layout: Layout::default(),
            blank: "x".into(),
            tiles: None,
            size_first: false,
            per_file: BoardsPerFile::default(),
            empty_line_before: false,
        }
    }
}

impl InputForm {
    pub fn spelling(&self) -> Spelling {
        Spelling::new(&self.blank, self.tiles.as_deref())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    #[default]
    Spaced,
    Unspaced,
    Commas,
    Grid,
    Brackets,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BoardsPerFile {
    #[default]
    One,
    /// A count, then that many.
    Counted,
    UntilEnd,
}

/// How answers are written.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct OutputForm {
    pub answer: AnswerKind,
    /// Goes before each answer, with `{case}` for its number.
    pub prefix: String,
    /// Whether a path's length stands on a line above it.
    pub count_first: bool,
    pub letters: Letters,
    pub paths: Paths,
    pub max_moves: Option<usize>,
    pub unsolvable: Option<String>,
    pub empty_line_between: bool,
    pub find: Option<Find>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum AnswerKind {
    #[default]
    Count,
    Moves,
    Steps,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Letters {
    #[default]
    #[serde(rename = "udlr")]
    Lower,
    #[serde(rename = "UDLR")]
    Upper,
}

impl Letters {
    pub fn of(self, step: Move) -> u8 {
        if self == Letters::Upper { step.letter().to_ascii_uppercase() } else { step.letter() }
    }
}

/// Which move strings pass: any shortest one, any at all, or only the alphabetically first shortest one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Paths {
    #[default]
    Shortest,
    Any,
    First,
}

impl OutputForm {
    /// How to find the answer among other text, unless it stands alone.
    pub fn patterns(&self) -> Option<&Find> {
        self.find.as_ref().filter(|find| find.has_patterns())
    }

    pub fn unsolvable_text(&self) -> &str {
        let usual = if self.answer == AnswerKind::Count { "-1" } else { "unsolvable" };
        self.unsolvable.as_deref().unwrap_or(usual)
    }

    /// What stands before the answer to board number `case`, counting from 1.
    pub fn prefix(&self, case: u64) -> String {
        if self.prefix.is_empty() {
            String::new()
        } else {
            self.prefix.replace("{case}", &case.to_string())
        }
    }

    /// The moves that `word` spells, if it is nothing but this problem's letters.
    pub fn path_in(&self, word: &[u8]) -> Option<Vec<Move>> {
        let move_of = |letter| Move::ALL.into_iter().find(|&step| self.letters.of(step) == letter);
        word.iter().map(|&letter| move_of(letter)).collect()
    }

    /// The form of an answer that stands alone, as in a table's cell.
    pub fn bare(&self) -> OutputForm {
        OutputForm {
            prefix: String::new(),
            count_first: false,
            empty_line_between: false,
            find: None,
            ..self.clone()
        }
    }
}
