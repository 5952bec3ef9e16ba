//! What one person handed in, read into memory as their [`Work`], with their archives opened.
//!
//! Each file is kept, or is clutter that a tool left, or is named in a note.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::archive::{is_damage, list_archive, temporary_copy};
use super::kinds::{Kind, kind_of};
use super::member::{Content, Member, Source, list_folder};
use super::sites::holds_several_people;
use super::work::{Role, Work, WorkFile};
use crate::problem::Language;
use crate::support::escape::{self, escaped, excerpt, excerpts};

/// These two limits count what a program could use.
const MAX_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 10_000;
/// Media and old copies are kept while they fit into this, as a program may show a picture.
const MAX_OPTIONAL_BYTES: u64 = 2 << 20;
/// Each of those counts as this much at least, which bounds their number.
const LEAST_OPTIONAL_BYTES: u64 = 16 << 10;
const MAX_ARCHIVE_BYTES: u64 = 1 << 30;
const MAX_ARCHIVES_IN_ARCHIVES: usize = 3;
const MAX_FOLDER_DEPTH: usize = 24;
const UNPACK_BY_HAND: &str = "unpack it yourself, and grade the right folder with --project";

/// Where one person's files are. None of them has been read yet.
#[derive(Default)]
pub struct Handin {
    /// The class or the project that the command line named.
    pub named: PathBuf,
    /// The one file or folder that is all of it under its own name, if there is one.
    pub as_project: Option<PathBuf>,
    pub(super) parts: Vec<Part>,
    /// Pairs of a file's name and another that it can be opened by.
    pub(super) second_names: Vec<(String, String)>,
    pub(super) is_lone_file: bool,
    pub(super) has_earlier_attempt: bool,
    pub(super) notes: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Part {
    pub member: Member,
    pub role: Role,
    /// It is higher for a later upload, where the site tells.
    pub upload: u64,
}

impl Handin {
    /// What one file or folder holds.
    pub fn of(path: &Path) -> io::Result<Handin> {
        let file = path.metadata()?;
        let members = if file.is_dir() {
            list_folder(path, false)?
        } else {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let content = Content::File(Source::Disk(path.into()), file.len());
            vec![Member { path: vec![name], content }]
        };
        let part = |member| Part { member, role: Role::Own, upload: 0 };
        Ok(Handin {
            named: path.into(),
            as_project: Some(path.into()),
            parts: members.into_iter().map(part).collect(),
            is_lone_file: !file.is_dir(),
            ..Handin::default()
        })
    }

    /// Reads the files. An error says why there can be no score.
    pub fn unpack(&self, languages: &[Language]) -> Result<Work, String> {
        let mut unpacker =
            Unpacker { languages, archive_room: MAX_ARCHIVE_BYTES, ..Unpacker::default() };
        unpacker.work.notes = self.notes.clone();
        unpacker.add_all(&self.parts, false)?;
        let is_named_for_its_owner = self.is_lone_file && unpacker.archives.is_empty();
        unpacker.open_archives()?;
        let mut work = unpacker.work;
        for (name, second_name) in &self.second_names {
            if let Some(file) = work.files.get(name).cloned()
                && !matches!(kind_of(name, languages), Kind::Source(_))
            {
                work.files.entry(second_name.clone()).or_insert(file);
            }
        }
        if !work.left_out.is_empty() {
            work.notes.push(format!("left out: {}", excerpts(&work.left_out)));
        }
        Ok(Work { is_named_for_its_owner, has_earlier_attempt: self.has_earlier_attempt, ..work })
    }
}

#[derive(Default)]
struct Unpacker<'a> {
    languages: &'a [Language],
    work: Work,
    /// The upload that each file came from.
    uploads: HashMap<String, u64>,
    /// Those that are still to be opened, each with whether the person's own archive held it.
    archives: Vec<(Part, bool)>,
    bytes: u64,
    optional_bytes: u64,
    archive_room: u64,
}

impl Unpacker<'_> {
    fn add_all(&mut self, parts: &[Part], is_in_own_archive: bool) -> Result<(), String> {
        if holds_several_people(parts.iter().map(|part| &part.member)) {
            return Err("this is a download of several people's work, which is for --class".into());
        }
        // The folder of a Python virtual environment may have any name.
        let paths = parts.iter().filter_map(|part| part.member.path.split_last());
        let environments: HashSet<&[String]> =
            paths.filter(|(name, _)| *name == "pyvenv.cfg").map(|(_, folder)| folder).collect();
        for part in parts {
            let path = &part.member.path;
            let is_in_environment = (0..path.len()).any(|len| {
                ["bin", "Scripts", "lib64"].contains(&&*path[len])
                    && environments.contains(&path[..len])
            });
            if !is_in_environment {
                self.add(part, is_in_own_archive)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, part: &Part, is_in_own_archive: bool) -> Result<(), String> {
        let Member { path, content } = &part.member;
        let name = path.join("/");
        let is_impossible =
            |name: &String| name == "." || name == ".." || name.len() > 255 || name.contains('\0');
        let is_possible = path.len() <= MAX_FOLDER_DEPTH
            && !path.iter().any(is_impossible)
            && (1..path.len()).all(|len| !self.work.files.contains_key(&path[..len].join("/")));
        match (content, kind_of(&name, self.languages)) {
            (Content::Folder, _) if is_possible && !self.work.files.contains_key(&name) => {
                self.add_folders(path)
            }
            (Content::Folder, _) => {}
            (Content::File(..), Kind::Media) if !is_possible => self.work.left_out.push(name),
            (Content::Special, _) => self.doubt(&name, "a link or a special file"),
            _ if !is_possible => self.doubt(&name, "a path that no file in its folder can have"),
            (_, Kind::Archive) => self.archives.push((part.clone(), is_in_own_archive)),
            (_, Kind::ClosedArchive) => self.doubt(&name, "an archive that tilejudge cannot open"),
            (_, kind) if kind == Kind::Media || part.role == Role::SetAside => {
                if !self.keep_if_small(part) {
                    self.work.left_out.push(name);
                }
            }
            (Content::File(source, size), _) => {
                let mut bytes = Vec::new();
                match source.copy_whole(&mut bytes, *size, MAX_BYTES - self.bytes) {
                    Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                        return Err(too_large(&format!("64 MiB, with {}", excerpt(name))));
                    }
                    Ok(len) => {
                        self.bytes += len;
                        self.keep(part, bytes);
                    }
                    Err(error) if is_in_own_archive => self.archive_failed(&name, &error),
                    Err(error) => return Err(unreadable(source, &name, &error)),
                }
            }
        }
        if self.work.files.len().max(self.work.folders.len()) > MAX_FILES {
            return Err(too_large("10,000 files"));
        }
        Ok(())
    }

    fn add_folders(&mut self, path: &[String]) {
        self.work.folders.extend((1..=path.len()).map(|len| path[..len].join("/")));
    }

    /// Of two files with one name, the later upload stays, or else the first.
    fn keep(&mut self, part: &Part, bytes: Vec<u8>) {
        let path = &part.member.path;
        let name = path.join("/");
        if let Some(&other_upload) = self.uploads.get(&name) {
            if *self.work.files[&name].bytes != *bytes && other_upload == part.upload {
                self.doubt(&name, "two different files of one name");
            } else if *self.work.files[&name].bytes != *bytes {
                self.work.notes.push(format!("a later upload superseded {}", excerpt(&name)));
            }
            if other_upload >= part.upload {
                return;
            }
        }
        if self.work.folders.contains(&name) || name.is_empty() {
            return self.doubt(&name, "a file and a folder of one name");
        }
        self.add_folders(&path[..path.len() - 1]);
        self.uploads.insert(name.clone(), part.upload);
        self.work.files.insert(name, WorkFile { bytes: bytes.into(), role: part.role });
    }

    /// Keeps a file that the work can do without, and says whether it did.
    fn keep_if_small(&mut self, part: &Part) -> bool {
        let Content::File(source, size) = &part.member.content else { return false };
        let (counted, mut bytes) = (LEAST_OPTIONAL_BYTES.max(*size), Vec::new());
        if counted > MAX_OPTIONAL_BYTES - self.optional_bytes
            || source.copy_whole(&mut bytes, *size, counted).is_err()
        {
            return false;
        }
        self.optional_bytes += counted;
        self.keep(part, bytes);
        true
    }

    /// Unpacks each archive where it lies. Beside sources, one that would replace a file, or that lies
    /// in a subfolder, is taken for an old copy or test data, and is unpacked into a folder of its own.
    fn open_archives(&mut self) -> Result<(), String> {
        for depth in 0..MAX_ARCHIVES_IN_ARCHIVES {
            let is_source =
                |name: &String| matches!(kind_of(name, self.languages), Kind::Source(_));
            let has_source = self.work.files.keys().any(is_source);
            for (archive, is_in_own_archive) in std::mem::take(&mut self.archives) {
                let members = self.list(&archive.member, is_in_own_archive)?;
                let mut folder = archive.member.path.clone();
                let name = folder.pop().unwrap_or_default();
                let would_replace = |member: &Member| {
                    self.uploads
                        .get(&member.path.join("/"))
                        .is_some_and(|&other| other >= archive.upload)
                };
                let is_old = has_source
                    && (depth > 0 || !folder.is_empty() || members.iter().any(would_replace));
                let role = if is_old { archive.role.max(Role::SetAside) } else { archive.role };
                if role != Role::Own {
                    self.work.notes.push(format!("{} was set aside", excerpt(&name)));
                    folder.push(name + "-unpacked");
                }
                let part = |member: Member| {
                    let path = [&folder[..], &member.path].concat();
                    Part { member: Member { path, ..member }, role, upload: archive.upload }
                };
                self.add_all(&members.into_iter().map(part).collect::<Vec<_>>(), true)?;
                if has_source {
                    self.keep_archive(&archive);
                }
            }
        }
        for (archive, _) in std::mem::take(&mut self.archives) {
            self.doubt(
                &archive.member.path.join("/"),
                "archives in archives, more than three deep",
            );
        }
        Ok(())
    }

    /// A program may open an archive by itself, so that stays too if there is room.
    fn keep_archive(&mut self, archive: &Part) {
        let Content::File(source, size) = &archive.member.content else { return };
        let mut bytes = Vec::new();
        match source.copy_whole(&mut bytes, *size, MAX_BYTES - self.bytes) {
            Ok(len) => {
                self.bytes += len;
                self.keep(archive, bytes);
            }
            Err(_) => self.work.left_out.push(archive.member.path.join("/")),
        }
    }

    /// An archive of the person's that cannot be listed has no members.
    fn list(&mut self, archive: &Member, is_in_own_archive: bool) -> Result<Vec<Member>, String> {
        let Content::File(source, size) = &archive.content else { return Ok(Vec::new()) };
        let (name, mut copy) = (archive.path.join("/"), temporary_copy());
        let listed = match source.copy_whole(&mut copy, *size, self.archive_room) {
            Ok(len) => {
                self.archive_room -= len;
                list_archive(Box::new(copy), &mut self.archive_room, false)
            }
            Err(error) if is_in_own_archive || error.kind() == io::ErrorKind::FileTooLarge => {
                Err(error)
            }
            Err(error) => return Err(unreadable(source, &name, &error)),
        };
        Ok(listed.inspect_err(|error| self.archive_failed(&name, error)).unwrap_or_default())
    }

    fn archive_failed(&mut self, name: &str, error: &io::Error) {
        let what = format!("{} cannot be unpacked: {}", excerpt(name), escaped(error.to_string()));
        if is_damage(error) {
            self.work.damage.get_or_insert(what.clone());
        } else {
            self.work
                .doubt
                .get_or_insert(format!("tilejudge cannot open its archive: {UNPACK_BY_HAND}"));
        }
        self.work.notes.push(what);
    }

    /// Leaves out something that could be the program. `what` says what kind of thing it is.
    fn doubt(&mut self, name: &str, what: &str) {
        self.work.doubt.get_or_insert(format!("the work has {what}: {UNPACK_BY_HAND}"));
        self.work.left_out.push(name.into());
    }
}

fn too_large(limit: &str) -> String {
    format!("the work is past the limit of {limit}: remove what the program does not need")
}

/// The download or the disk is at fault here, and not the person.
fn unreadable(source: &Source, name: &str, error: &io::Error) -> String {
    let error = escaped(error.to_string());
    match source {
        Source::Disk(path) => format!("cannot read {}: {error}", escape::path(path)),
        _ => format!(
            "cannot read {} from the class's archive ({error}): if that is damaged or has changed, download it again",
            excerpt(name)
        ),
    }
}
