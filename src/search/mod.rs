//! The engines. No I/O.

mod answer;
mod bfs;
mod frontier;
mod ida;
mod solver;
mod steps;
mod table;

pub use answer::{Answer, PackedAnswer};
pub use ida::{Effort, Patience};
pub use solver::{Engine, SolveError, Solver};
