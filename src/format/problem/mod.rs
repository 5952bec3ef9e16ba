//! Problems: what they say, how they are stored, and the ones that are built in.

mod command;
mod file;
mod language;
mod limits;
mod model;
mod presets;

pub use command::{CommandTemplate, Placeholder};
pub use language::{BUILT_IN_LANGUAGES, Language, Languages};
pub use limits::{Mebibytes, Seconds};
pub use model::{
    AnswerKind, BoardConstraints, BoardsPerFile, InputForm, Layout, OutputForm, Overrides, Paths,
    Problem,
};
pub use presets::{PRESETS, preset};
