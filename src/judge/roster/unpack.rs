//! One person's files, copied into a folder of ours.
//!
//! Only plain files are ever made, and only from names that have been taken apart and checked, so nothing
//! can land outside that folder. Of two files with one name, the later upload stays, or else the first.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::kinds::is_zip;
use crate::judge::build::compile::BuildError;
use crate::runner::RunError;
use crate::support::{cannot_write_temporary_files, escape};

const MAX_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 10_000;
const MAX_ZIPS_IN_ZIPS: usize = 3;
const MAX_FOLDER_DEPTH: usize = 64;
/// What tools leave behind. The folders among them hold sources that are not the person's.
const IGNORED_NAMES: [&str; 7] =
    ["__MACOSX", "__pycache__", "CMakeFiles", "site-packages", "venv", "Thumbs.db", "desktop.ini"];

/// Where one person's files are.
pub struct Work {
    /// The class or the project, as it was named on the command line.
    pub named: PathBuf,
    pub parts: Vec<Part>,
    /// Whether it is one file, whose name may be the person's and not one that the problem asks for.
    pub is_named_for_its_owner: bool,
}

pub struct Part {
    /// The folders above it, and its name. Empty for a folder that holds the whole work.
    pub place: Vec<String>,
    pub content: Content,
    /// Canvas's id for the file, which is higher for a later upload.
    pub upload: Option<u64>,
    /// Where a `-1` was taken off its name, the name with it.
    pub name_as_uploaded: Option<String>,
}

impl Part {
    pub fn new(place: Vec<String>, content: Content) -> Part {
        Part { place, content, upload: None, name_as_uploaded: None }
    }
}

pub enum Content {
    OnDisk(PathBuf),
    InZip { archive: Arc<Mutex<ZipArchive<BufReader<File>>>>, index: usize },
}

/// `..` is not ignored, so that it can be refused.
pub fn is_ignored(name: &str) -> bool {
    (name.starts_with('.') && name != "..") || IGNORED_NAMES.contains(&name)
}

/// The folders and the name in a zip's path, which Windows may have written with backslashes.
pub fn split_name(path: &str) -> Vec<String> {
    path.split(['/', '\\'])
        .filter(|&step| !step.is_empty() && step != ".")
        .map(String::from)
        .collect()
}

impl Work {
    pub fn new(named: &Path) -> Work {
        Work { named: named.into(), parts: Vec::new(), is_named_for_its_owner: false }
    }

    pub fn files(&self) -> Vec<&Path> {
        let mut files = vec![self.named.as_path()];
        for part in &self.parts {
            if let Content::OnDisk(path) = &part.content {
                files.push(path);
            }
        }
        files
    }

    /// The one file or folder that is all of it, under its own name.
    pub fn as_project(&self) -> Option<&Path> {
        let [Part { place, content: Content::OnDisk(path), .. }] = &self.parts[..] else {
            return None;
        };
        if place.iter().all(|name| path.ends_with(name)) { Some(path) } else { None }
    }

    /// Gives the files' paths within `folder`. Zips are opened in their place, but those in a subfolder only
    /// until a file is found for which `is_source` holds: beside sources, a zip is an old copy or test data.
    pub fn unpack(
        &self,
        folder: &Path,
        is_source: impl Fn(&str) -> bool,
    ) -> Result<BTreeSet<String>, BuildError> {
        let mut unpacker = Unpacker {
            folder,
            files: BTreeMap::new(),
            zips: Vec::new(),
            upload: None,
            bytes: 0,
            seen: 0,
        };
        for part in &self.parts {
            unpacker.copy_part(part, part.place.clone())?;
        }
        for depth in 0..MAX_ZIPS_IN_ZIPS {
            let has_source = unpacker.files.keys().any(|file| is_source(file));
            for UnopenedZip { place, bytes, upload } in std::mem::take(&mut unpacker.zips) {
                if !has_source || (depth == 0 && place.len() == 1) {
                    unpacker.upload = upload;
                    unpacker.open_zip(&place, bytes, has_source)?;
                }
            }
        }
        // `level-1.txt` may be a second upload of `level.txt`, or really be called so. It gets both names.
        if unpacker.files.keys().any(|file| is_source(file)) {
            for part in &self.parts {
                if let Some(name) = &part.name_as_uploaded
                    && !part.place.iter().any(|name| is_source(name))
                {
                    unpacker.copy_part(part, vec![name.clone()])?;
                }
            }
        }
        Ok(without_virtual_environments(unpacker.files.into_keys().collect()))
    }
}

/// Leaves out the scripts of a Python virtual environment, whatever its folder is called.
fn without_virtual_environments(mut files: BTreeSet<String>) -> BTreeSet<String> {
    let mut script_folders = Vec::new();
    for folder in files.iter().filter_map(|file| file.strip_suffix("pyvenv.cfg")) {
        script_folders.extend([format!("{folder}bin/"), format!("{folder}Scripts/")]);
    }
    files.retain(|file| !script_folders.iter().any(|folder| file.starts_with(folder)));
    files
}

struct UnopenedZip {
    place: Vec<String>,
    bytes: Vec<u8>,
    upload: Option<u64>,
}

struct Unpacker<'a> {
    folder: &'a Path,
    /// Each with the upload that it came from.
    files: BTreeMap<String, Option<u64>>,
    zips: Vec<UnopenedZip>,
    /// The upload that is being unpacked.
    upload: Option<u64>,
    bytes: u64,
    /// How many files, folders and links have been looked at.
    seen: usize,
}

fn refuse(why: String) -> BuildError {
    BuildError::compile_error(format!("refused: {why}"))
}

fn shown(place: &[String]) -> String {
    escape::excerpt(place.join("/"))
}

impl Unpacker<'_> {
    fn copy_part(&mut self, part: &Part, place: Vec<String>) -> Result<(), BuildError> {
        self.upload = part.upload;
        match &part.content {
            Content::OnDisk(path) => self.copy_from_disk(path, &place),
            Content::InZip { archive, index } => {
                self.copy_from_zip(&mut archive.lock(), *index, place)
            }
        }
    }

    /// Links below `root` are left out, as they could lead to anything.
    fn copy_from_disk(&mut self, root: &Path, place: &[String]) -> Result<(), BuildError> {
        let unreadable = |path: &Path, error| {
            RunError::Host(format!("cannot read {}: {error}", escape::path(path)))
        };
        let walk = WalkDir::new(root).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| {
            entry.depth() == 0 || !is_ignored(&entry.file_name().to_string_lossy())
        }) {
            let entry = entry.map_err(|error| unreadable(root, io::Error::from(error)))?;
            self.count_one()?;
            if entry.file_type().is_file() || (entry.depth() == 0 && root.is_file()) {
                let below = entry.path().strip_prefix(root).unwrap_or(entry.path());
                let below = below.iter().map(|name| name.to_string_lossy().into_owned());
                let place: Vec<String> = place.iter().cloned().chain(below).collect();
                let size =
                    entry.path().metadata().map_err(|error| unreadable(entry.path(), error))?.len();
                let read = File::open(entry.path()).and_then(|file| self.read(file, size));
                self.add(place, read.map_err(|error| unreadable(entry.path(), error))?)?;
            }
        }
        Ok(())
    }

    fn copy_from_zip<R: Read + Seek>(
        &mut self,
        archive: &mut ZipArchive<R>,
        index: usize,
        place: Vec<String>,
    ) -> Result<(), BuildError> {
        if place.iter().any(|name| name == "..") {
            return Err(refuse(format!("{} leads out of its folder", shown(&place))));
        }
        if place.iter().any(|name| is_ignored(name)) {
            return Ok(());
        }
        self.count_one()?;
        let damaged = |error: io::Error| {
            BuildError::compile_error(format!(
                "{} cannot be unzipped: {}",
                shown(&place),
                escape::escaped(error.to_string())
            ))
        };
        let file = archive.by_index(index).map_err(|error| damaged(error.into()))?;
        if file.is_dir() || file.is_symlink() {
            return Ok(());
        }
        let size = file.size();
        let bytes = self.read(file, size).map_err(damaged)?;
        self.add(place, bytes)
    }

    /// A damaged zip is passed over if the work has sources without it.
    fn open_zip(
        &mut self,
        place: &[String],
        bytes: Vec<u8>,
        has_source: bool,
    ) -> Result<(), BuildError> {
        // What it holds is counted in its place.
        self.bytes -= bytes.len() as u64;
        let mut archive = match ZipArchive::new(Cursor::new(bytes)) {
            Ok(archive) => archive,
            Err(_) if has_source => return Ok(()),
            Err(error) => {
                return Err(BuildError::compile_error(format!(
                    "{} cannot be unzipped: {error}",
                    shown(place)
                )));
            }
        };
        for index in 0..archive.len() {
            let name = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default();
            let inner_place = [&place[..place.len() - 1], &split_name(&name)].concat();
            self.copy_from_zip(&mut archive, index, inner_place)?;
        }
        Ok(())
    }

    fn count_one(&mut self) -> Result<(), BuildError> {
        self.seen += 1;
        if self.seen > MAX_FILES {
            return Err(refuse("it has more than 10,000 files".into()));
        }
        Ok(())
    }

    /// `None` if there is no room for it. A zip may lie about `size`, so the reading is bounded too.
    fn read(&self, file: impl Read, size: u64) -> io::Result<Option<Vec<u8>>> {
        let room = MAX_BYTES - self.bytes;
        let mut bytes = Vec::new();
        if size > room || file.take(room + 1).read_to_end(&mut bytes)? as u64 > room {
            return Ok(None);
        }
        Ok(Some(bytes))
    }

    fn add(&mut self, place: Vec<String>, bytes: Option<Vec<u8>>) -> Result<(), BuildError> {
        let Some(bytes) = bytes else {
            return Err(refuse(format!(
                "with {}, it is larger than 64 MiB unpacked",
                shown(&place)
            )));
        };
        if place.len() > MAX_FOLDER_DEPTH {
            return Err(refuse(format!("{} is more than 64 folders deep", shown(&place))));
        }
        let name = place.join("/");
        if place.is_empty() || self.files.get(&name).is_some_and(|&other| other >= self.upload) {
            return Ok(());
        }
        self.files.insert(name.clone(), self.upload);
        self.bytes += bytes.len() as u64;
        if is_zip(name.as_ref()) {
            self.zips.push(UnopenedZip { place, bytes, upload: self.upload });
            return Ok(());
        }
        let path = self.folder.join(&name);
        let written = fs::create_dir_all(path.parent().unwrap_or(self.folder))
            .and_then(|()| fs::write(&path, bytes));
        written.map_err(|error| match error.kind() {
            ErrorKind::InvalidFilename
            | ErrorKind::InvalidInput
            | ErrorKind::AlreadyExists
            | ErrorKind::NotADirectory
            | ErrorKind::IsADirectory => refuse(format!("no file can be called {}", shown(&place))),
            _ => cannot_write_temporary_files(&error).into(),
        })
    }
}
