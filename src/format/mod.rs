//! Text to boards, and answers to text.

mod answers;
mod drawing;
mod inputs;
mod problem;
mod problem_file;
pub mod read;
pub mod safe;
mod solved;
mod spreadsheet;
mod tokens;
mod whole_file;

pub use answers::{AnswerWriter, Format};
pub use drawing::draw;
pub use inputs::InputWriter;
pub use problem::{AnswerKind, BoardsPerFile, Occurring, OutputForm, Overrides, Paths, Problem};
pub use problem_file::{PRESETS, preset};
pub use solved::Solved;
pub use spreadsheet::CsvWriter;
pub use tokens::{MAX_TOKEN_BYTES, Tokens};
pub use whole_file::{WholeFile, abandon_unfinished_files, cannot_write};
