//! One run of a program.

pub mod program;
pub mod invocation;
pub mod log;
pub mod run_folder;
pub mod sandbox;
pub mod tool;
pub mod command;

pub use invocation::Invocation;
pub use program::{Program, ProgramRun};
pub use sandbox::{Sandbox, SandboxError};
