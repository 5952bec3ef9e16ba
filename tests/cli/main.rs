//! The command as its users meet it: a file per command.

mod common;
mod generate;
mod solve;
