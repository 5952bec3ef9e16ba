//! The flags that several commands share.

mod files;
mod problem;
mod programs;
mod sandbox;
mod work;

pub use files::{ColumnArg, OutputArgs, input, total_bytes};
pub use problem::ProblemArgs;
pub use programs::ProgramArgs;
pub use work::WorkArgs;

use std::ffi::{OsStr, OsString};

/// `--name=value`, which stays one flag even if the value starts with a hyphen.
pub fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [format!("--{name}=").as_ref(), value.as_ref()].into_iter().collect()
}

fn choice_flag(name: &str, choice: impl clap::ValueEnum) -> Option<OsString> {
    Some(flag(name, choice.to_possible_value()?.get_name()))
}
