//! The command as its users meet it: a file per command.

mod common;
mod compare;
mod generate;
mod grade;
mod manual;
mod problems;
#[cfg(unix)]
mod programs;
mod sizes;
mod solve;
#[cfg(unix)]
mod stress;
