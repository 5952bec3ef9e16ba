//! Problems: what they say, how they are stored, and the ones that are built in.

mod file;
mod model;
mod presets;

pub use model::{
    AnswerKind, BoardConstraints, BoardsPerFile, InputForm, Layout, OutputForm, Overrides, Paths,
    Problem,
};
pub use presets::{PRESETS, preset};
