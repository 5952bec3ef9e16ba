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
pub fn find_project(
    path: &Path,
    mut warn: impl FnMut(String),
) -> Result<Submission, SubmissionError> {
    let kind = path.metadata().map_err(|error| SubmissionError::unreadable(path, error))?;
    if !kind.is_dir() && !kind.is_file() {
        return Err(SubmissionError::NotAFile(escape::path(path)));
    }
    let as_class = find_class(path, |_| {}).unwrap_or_default();
    let has_site_id = |person: &&Submission| person.id.as_ref().is_some_and(|id| !id.is_empty());
    if as_class.iter().filter(has_site_id).count() > 1 {
        warn(format!(
            "{}: warning: this looks like a download of several people's work, which is for --class",
            escape::path(path)
        ));
    }
    Ok(Submission {
        name: escape::path(path),
        id: None,
        kind: SubmissionKind::Work(Work::of(path)),
    })
}

/// In the natural order of their names.
pub fn find_class(
    path: &Path,
    mut warn: impl FnMut(String),
) -> Result<Vec<Submission>, SubmissionError> {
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
    let entry_count = entries.len();
    let people = group_by_person(entries, path);
    if people.len() == 1 && entry_count > 1 {
        warn(format!(
            "{}: warning: by their names, these {entry_count} files are one person's; if they are not, give each person a folder",
            escape::path(path)
        ));
    }
    let mut submissions = Vec::new();
    for ((name, id), work) in people {
        let name = escape::escaped(name);
        submissions.push(Submission { name, id: Some(id), kind: SubmissionKind::Work(work) });
    }
    if submissions.is_empty() {
        return Err(SubmissionError::EmptyFolder(escape::path(path)));
    }
    submissions.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    Ok(submissions)
}

/// Each person's work, keyed by their name and id.
fn group_by_person(entries: Vec<Entry>, class: &Path) -> BTreeMap<(String, String), Work> {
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
    // The latest upload comes first, so that the older ones that it replaces take no room.
    named.sort_by_key(|(site, _)| std::cmp::Reverse(site.as_ref().and_then(|site| site.upload)));

    let mut people = BTreeMap::new();
    for (site, mut entry) in named {
        match site {
            Some(site) if upload_of(&site).is_none_or(|upload| uses[&upload] == 1) => {
                for part in &mut entry.parts {
                    part.upload = site.upload;
                    part.name_as_uploaded = site.name_as_uploaded.clone();
                }
                let work = people.entry((site.person, site.id)).or_insert_with(|| Work::new(class));
                work.add(&site.own_name, entry.parts);
            }
            _ => {
                let person = (entry.name.clone(), String::new());
                people
                    .entry(person)
                    .or_insert_with(|| Work::new(class))
                    .add_without_site_name(entry);
            }
        }
    }
    people
}

impl Work {
    /// The work that one file or folder is.
    pub fn of(path: &Path) -> Work {
        let mut work = Work::new(path);
        work.add_without_site_name(entry_on_disk(path));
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

    fn add_without_site_name(&mut self, entry: Entry) {
        self.is_named_for_its_owner = !entry.is_folder && !is_zip(entry.name.as_ref());
        self.add(if entry.is_folder { "" } else { &entry.name }, entry.parts);
    }
}

fn entry_on_disk(path: &Path) -> Entry {
    let name = path.file_name().unwrap_or_default();
    Entry {
        // Two names in another encoding must not both become a row of replacement characters.
        name: match name.to_str() {
            Some(name) => name.into(),
            None => escape::escaped(name.as_encoded_bytes()),
        },
        is_folder: path.is_dir(),
        parts: vec![Part::new(Vec::new(), Content::OnDisk(PathBuf::from(path)))],
    }
}

/// Moodle may give a person who has only one name a `.` as the other, which makes their folder look hidden.
fn is_clutter(name: &str) -> bool {
    let is_a_person = || SiteName::of(name, true).is_some() && !name.starts_with("._");
    is_ignored(name) && !is_a_person()
}

fn entries_in_folder(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        entries.push(entry_on_disk(&entry?.path()));
    }
    entries.retain(|entry| !is_clutter(&entry.name));
    Ok(entries)
}

fn entries_in_zip(path: &Path) -> io::Result<Vec<Entry>> {
    let archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
    let mut files: Vec<(usize, Vec<String>, bool)> = Vec::new();
    for (index, name) in archive.file_names().enumerate() {
        let name = name?;
        let steps = split_name(&name);
        if steps.first().is_some_and(|top| !is_clutter(top)) {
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
        if is_clutter(name) {
            continue;
        }
        let is_folder = is_folder || !place.is_empty();
        let new = || Entry { name: name.clone(), is_folder, parts: Vec::new() };
        let content = Content::InZip { archive: archive.clone(), index };
        entries
            .entry(name.clone())
            .or_insert_with(new)
            .parts
            .push(Part::new(place.into(), content));
    }
    Ok(entries.into_values().collect())
}
