//! Text to boards, and answers to text.

mod answers;
mod inputs;
mod problem;
mod problem_file;
pub mod read;
mod rows;
pub mod safe;
mod solved;
mod drawing;

pub use answers::{AnswerWriter, Format};
pub use drawing::draw;
pub use inputs::InputWriter;
pub use problem::{AnswerKind, BoardsPerFile, InputForm, OutputForm, Overrides, Paths, Problem};
pub use problem_file::{PRESETS, ProblemError, preset};
pub use rows::CsvWriter;
pub use solved::Solved;
