//! Text to boards, and answers to text.

pub mod problem;
pub mod read;
mod solved;
pub mod write;

pub use solved::Solved;
