//! Which of a person's files is the program.

pub mod main_file;
pub mod work_file;
pub mod work_files;
