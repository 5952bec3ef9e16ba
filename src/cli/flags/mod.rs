//! The flags that several commands share.

mod files;
mod problem;
mod programs;
mod work;

pub use files::{ColumnArg, OutputArgs, input, total_bytes};
pub use problem::ProblemArgs;
pub use programs::ProgramArgs;
pub use work::WorkArgs;

use std::ffi::{OsStr, OsString};
use std::time::Duration;

/// `--name=value`, which stays one flag even if the value starts with a hyphen.
pub fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [format!("--{name}=").as_ref(), value.as_ref()].into_iter().collect()
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds) if seconds > 0.0 && seconds <= 1e7 => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds above 0, such as 2 or 0.5"),
    }
}
