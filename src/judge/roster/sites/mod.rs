//! How course sites name what people hand in. Each site has a file, with a function that reads all
//! of a download's entries at once. `download` decides which site it is.

mod blackboard;
mod brightspace;
mod canvas;
mod download;
mod entry;
mod gradescope;
mod moodle;

pub use download::{Download, Site, holds_several_people};
pub use entry::{Entry, Reading, Upload, entries_of};
