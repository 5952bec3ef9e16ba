//! Problems: what they say, how they are stored, and the ones that are built in.

mod command;
mod consistency;
mod file;
mod find;
mod group;
mod language;
mod limits;
mod model;
mod patterns;
mod presets;
mod program;
mod template;

pub use command::{CommandTemplate, Placeholder};
pub use find::{Find, Moving};
pub use group::{CaseFacts, Group, Scoring, parse_depths};
pub use language::{BUILT_IN_LANGUAGES, Language, Languages};
pub use limits::{Mebibytes, Seconds};
pub use model::{
    AnswerKind, BoardConstraints, BoardsPerFile, InputForm, Layout, OutputForm, Overrides, Paths,
    Problem,
};
pub use patterns::{Glob, Pattern};
pub use presets::{PRESETS, preset};
pub use program::CasePart;
pub use template::{Template, fill_words};
