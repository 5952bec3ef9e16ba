//! The engines. No I/O.

mod answer;
mod bfs;
mod frontier;
mod solver;
mod steps;
mod table;

pub use answer::{Answer, PackedAnswer};
pub use solver::{Engine, SolveError, Solver};
