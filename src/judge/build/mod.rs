//! Sources, built into a program.

pub mod build;
pub mod compile;
pub mod driver;
pub mod java;
pub mod precompiled;
pub mod sources;
pub mod toolchain;
pub mod workspace;

pub use build::{AddedFile, BuildSettings, Builder, Built};
