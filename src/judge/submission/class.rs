//! The people in a class's folder or zip, each with their work. Nothing is unpacked here.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use zip::ZipArchive;

use super::course_sites::SiteName;
use super::kinds::{is_archive, is_zip};
use super::unpack::{Content, Part, Work, is_ignored, split_name};
use super::{Submission, SubmissionError, SubmissionKind};
use crate::support::escape;

/// A file or folder at the top of the class.
struct Entry {
    name: String,
    is_folder: bool,
    /// Each with its place below the entry.
    parts: Vec<Part>,
}

/// One person's work: a source file, an executable, a folder or a zip.
pub fn find_project(path: &Path) -> Result<Submission, SubmissionError> {
    let kind = path.metadata().map_err(|error| SubmissionError::unreadable(path, error))?;
    if !kind.is_dir() && !kind.is_file() {
        return Err(SubmissionError::NotAFile(escape::path(path)));
    }
    Ok(Submission {
        name: escape::path(path),
        id: None,
        kind: SubmissionKind::Work(Work::of(path)),
    })
}

/// In the natural order of their names.
pub fn find_class(path: &Path) -> Result<Vec<Submission>, SubmissionError> {
    let kind = path.metadata().map_err(|error| SubmissionError::unreadable(path, error))?;
    let entries = if kind.is_dir() {
        entries_in_folder(path)
    } else if kind.is_file() && is_zip(path) {
        entries_in_zip(path)
    } else if is_archive(path) {
        Err(io::Error::other("only zips are opened: unpack it, and name its folder"))
    } else {
        Err(io::Error::other("a class is a folder or a zip; one person's work is for --project"))
    };
    let entries = entries.map_err(|error| SubmissionError::unreadable(path, error))?;
    let mut submissions = Vec::new();
    for ((name, id), work) in sort_by_person(entries, path) {
        let name = escape::escaped(name);
        submissions.push(Submission { name, id: Some(id), kind: SubmissionKind::Work(work) });
    }
    if submissions.is_empty() {
        return Err(SubmissionError::EmptyFolder(escape::path(path)));
    }
    submissions.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    Ok(submissions)
}

/// By name and id.
fn sort_by_person(entries: Vec<Entry>, class: &Path) -> BTreeMap<(String, String), Work> {
    let mut named: Vec<(Option<SiteName>, Entry)> = entries
        .into_iter()
        .map(|entry| (SiteName::of(&entry.name, entry.is_folder), entry))
        .collect();
    // Canvas gives no two files of a person one id. `hw_3_2026_ann.py` and `hw_3_2026_bob.py` are not its work.
    let upload_of = |site: &SiteName| Some((site.id.clone(), site.upload?));
    let mut uses: HashMap<(String, u64), u32> = HashMap::new();
    for upload in named.iter().filter_map(|(site, _)| upload_of(site.as_ref()?)) {
        *uses.entry(upload).or_default() += 1;
    }
    // Of two files with one name the first counts, so the latest upload must come first.
    named.sort_by_key(|(site, _)| std::cmp::Reverse(site.as_ref().and_then(|site| site.upload)));

    let mut people = BTreeMap::new();
    for (site, entry) in named {
        match site {
            Some(site) if upload_of(&site).is_none_or(|upload| uses[&upload] == 1) => {
                let work = people.entry((site.person, site.id)).or_insert_with(|| Work::new(class));
                work.add(&site.own_name, entry.parts);
            }
            _ => {
                let person = (entry.name.clone(), String::new());
                people.entry(person).or_insert_with(|| Work::new(class)).add_by_hand(entry);
            }
        }
    }
    people
}

impl Work {
    /// The work that one file or folder is.
    pub(super) fn of(path: &Path) -> Work {
        let mut work = Work::new(path);
        work.add_by_hand(entry_on_disk(path));
        work
    }

    /// Puts `parts` below `name`, or at the top if that is empty.
    fn add(&mut self, name: &str, parts: Vec<Part>) {
        for mut part in parts {
            if !name.is_empty() {
                part.place.insert(0, name.into());
            }
            self.parts.push(part);
        }
    }

    fn add_by_hand(&mut self, entry: Entry) {
        self.is_named_for_its_owner = !entry.is_folder && !is_zip(entry.name.as_ref());
        self.add(if entry.is_folder { "" } else { &entry.name }, entry.parts);
    }
}

fn entry_on_disk(path: &Path) -> Entry {
    Entry {
        name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        is_folder: path.is_dir(),
        parts: vec![Part { place: Vec::new(), content: Content::OnDisk(PathBuf::from(path)) }],
    }
}

fn entries_in_folder(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        entries.push(entry_on_disk(&entry?.path()));
    }
    entries.retain(|entry| !is_ignored(&entry.name));
    Ok(entries)
}

fn entries_in_zip(path: &Path) -> io::Result<Vec<Entry>> {
    let archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
    let mut files: Vec<(usize, Vec<String>, bool)> = Vec::new();
    for (index, name) in archive.file_names().enumerate() {
        let name = name?;
        let steps = split_name(&name);
        if steps.first().is_some_and(|top| !is_ignored(top)) {
            files.push((index, steps, name.ends_with(['/', '\\'])));
        }
    }
    // A folder that was zipped whole has its own name above the people's.
    let top = files.first().map(|(_, steps, _)| steps[0].clone()).unwrap_or_default();
    let is_wrapped = SiteName::of(&top, true).is_none()
        && files
            .iter()
            .all(|(_, steps, is_folder)| steps[0] == top && (steps.len() > 1 || *is_folder));

    let archive = Arc::new(Mutex::new(archive));
    let mut entries: BTreeMap<String, Entry> = BTreeMap::new();
    for (index, steps, is_folder) in files {
        let Some((name, place)) = steps[usize::from(is_wrapped)..].split_first() else { continue };
        if is_ignored(name) {
            continue;
        }
        let is_folder = is_folder || !place.is_empty();
        let new = || Entry { name: name.clone(), is_folder, parts: Vec::new() };
        let content = Content::InZip { archive: archive.clone(), index };
        entries
            .entry(name.clone())
            .or_insert_with(new)
            .parts
            .push(Part { place: place.into(), content });
    }
    Ok(entries.into_values().collect())
}
