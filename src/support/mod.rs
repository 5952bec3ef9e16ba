//! Helpers that know nothing of puzzles: safe files, safe text and cancellation.

mod atomic_file;
mod cancel;
mod cleanup;
pub mod escape;
mod overwrite;

pub use atomic_file::{AtomicFile, cannot_write};
pub use cancel::{Cancel, Cancelled};
pub use cleanup::remove_temporary_files;
pub use overwrite::refuse_to_overwrite;

/// A count with its noun: "1 board", "2 boards".
pub fn counted(count: u64, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {noun}s") }
}
