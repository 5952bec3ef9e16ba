//! `--class` and `--project`: other people's work, as they handed it in.

mod archives;
mod downloads;
mod presets;
mod projects;
mod reports;

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::common::*;

fn zip_of<N: AsRef<str>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (N, B)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn example(path: &str) -> String {
    std::fs::read_to_string(project("testdata").join(path)).unwrap()
}

/// Grades the folder `work` that holds `files` on `1.in`, whose answer is 3.
fn grade_project(files: &[(&str, &str)], flags: &str) -> Ran {
    let folder = with_case();
    for (name, text) in files {
        folder.write(name, text);
    }
    folder.run(&format!("grade 1.in --project work --time-limit 20 {flags}"))
}
