//! Sources, built into a [`Program`](super::program::Program). The languages are data, in `problem/`.
//!
//! The [`Builder`] is given somebody's work and a `recipe`, which says which of its files to build.
//! `layout` arranges those files, with the help of `java` and `driver`. `compile` then runs the commands
//! of a `toolchain` on them, and `self_test` tells a broken toolchain from a broken program. Commands
//! and executables are `prebuilt`.

mod builder;
mod compile;
mod driver;
mod java;
mod layout;
mod prebuilt;
mod precompiled;
mod recipe;
mod self_test;
mod tokens;
mod toolchain;

pub use builder::Builder;
pub use java::name_as_built;
pub use recipe::{AddedFile, BuildError, BuildSettings, Recipe};
pub use tokens::{is_name, text_of, tokens};
