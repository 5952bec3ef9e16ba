//! What the fuzz target for names and archives checks.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path};

use crate::judge::roster::{SubmissionKind, find_classes, is_clutter};
use crate::problem::Languages;
use crate::support::escape::escaped;

/// With an odd first byte the rest is a class's archive, and otherwise its lines are the names in one.
///
/// No file goes to two people or gets a path that leads out of its folder, none vanishes without a
/// word, and all that is said is safe to print.
pub fn downloads(data: &[u8]) {
    let [mode, _, rest @ ..] = data else { return };
    let names: Vec<&[u8]> =
        rest.split(|&byte| byte == b'\n').filter(|name| is_plain(name)).collect();
    let is_raw = mode & 1 == 1;
    let file = tempfile::Builder::new().suffix(".tar").tempfile().expect("a temporary file");
    fs::write(&file, if is_raw { rest.into() } else { tar_of(&names) }).expect("room for it");
    let mut said = Vec::new();
    let people = match find_classes(&[file.path().into()], None, |text| said.push(text)) {
        Ok(people) => people,
        Err(error) => {
            return error.to_string().lines().for_each(|line| assert_eq!(escaped(line), line));
        }
    };
    // The line that says which site it is names no file.
    said.retain(|text| text.contains("not graded"));
    let mut owners = HashMap::new();
    for (nth, person) in people.iter().enumerate() {
        let SubmissionKind::Work(handin) = &person.kind else { panic!("a class has only work") };
        assert_eq!(escaped(&person.name), person.name);
        match handin.unpack(Languages::default().all()) {
            Ok(work) => {
                for (path, file) in work.files {
                    assert!(
                        Path::new(&path)
                            .components()
                            .all(|part| matches!(part, Component::Normal(_)))
                    );
                    assert!(is_raw || *owners.entry(file.bytes).or_insert(nth) == nth);
                }
                said.extend(work.notes);
            }
            Err(cause) => said.push(cause),
        }
    }
    said.iter().for_each(|text| assert_eq!(&escaped(text), text));
    let is_the_sites = |name: &[u8]| {
        let name = String::from_utf8_lossy(name);
        let is_receipt = name.contains("_attempt_") && name.contains(".txt");
        is_receipt || name.contains("index.html") || name.contains("submission_metadata.yml")
    };
    let kept = names.iter().filter(|name| !is_the_sites(name)).count();
    assert!(is_raw || owners.len() >= kept || !said.is_empty());
}

/// Whether a tar file can hold the name, and it is that of a file which is no clutter.
fn is_plain(name: &[u8]) -> bool {
    let text = String::from_utf8_lossy(name);
    let last = text.rsplit(['/', '\\']).next().unwrap_or_default();
    let has_clutter = text.split(['/', '\\']).any(is_clutter) || text.contains("pyvenv.cfg");
    name.len() <= 100 && !name.contains(&0) && !["", "."].contains(&last) && !has_clutter
}

/// Each file holds its own number.
fn tar_of(names: &[&[u8]]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (nth, name) in names.iter().enumerate() {
        let (mut header, text) = (tar::Header::new_gnu(), format!("{nth}"));
        header.as_old_mut().name[..name.len()].copy_from_slice(name);
        header.set_size(text.len() as u64);
        header.set_cksum();
        tar.append(&header, text.as_bytes()).expect("it is written to memory");
    }
    tar.into_inner().expect("it is written to memory")
}
