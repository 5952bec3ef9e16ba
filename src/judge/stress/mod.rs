//! Generated boards against a program, or against the engines, until one fails.
//!
//! `boards` chooses the boards and `tester` tries them. `history` holds what the runs have shown. A
//! failure is kept as a case by `saving`, and then made as small as it can be in `shrink`.

mod boards;
mod cross_check;
mod events;
mod history;
mod plan;
mod run;
mod saving;
mod shrink;
mod tester;

pub use events::StressEvent;
pub use plan::{Amount, StressError, StressPlan};
pub use run::run;
pub use shrink::{Shrinking, Shrunk};
pub use tester::Failure;
