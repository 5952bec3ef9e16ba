//! A person's work once it is unpacked, and the ways in which it might be built.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::main_file::{self, topmost};
use super::work_file::{WorkFile, file_name};
use crate::judge::build::build::AddedFile;
use crate::judge::build::compile::BuildError;
use crate::judge::build::sources::{Sources, write_file};
use crate::judge::build::{driver, java};
use crate::problem::Problem;

/// What somebody else's compiler left behind. A build might take it for its own work.
const LEFTOVERS: [&str; 3] = [".class", ".o", ".pyc"];

pub struct WorkFiles<'a> {
    root: &'a Path,
    problem: &'a Problem,
    files: Vec<WorkFile<'a>>,
}

impl<'a> WorkFiles<'a> {
    /// `names` are the files in `root`. Those that must not be used are removed.
    pub fn read(
        root: &'a Path,
        names: BTreeSet<String>,
        problem: &'a Problem,
    ) -> io::Result<WorkFiles<'a>> {
        let mut work = WorkFiles { root, problem, files: Vec::new() };
        for name in names {
            if work.is_old_output(&name) || LEFTOVERS.iter().any(|ending| name.ends_with(ending)) {
                fs::remove_file(root.join(&name))?;
                work.files.push(WorkFile::plain(name));
            } else {
                let name = java::tidy_file(root, name)?;
                work.files.push(work.read_file(name)?);
            }
        }
        Ok(work)
    }

    fn is_old_output(&self, name: &str) -> bool {
        self.problem.output_file() == Some(file_name(name))
    }

    fn read_file(&self, name: String) -> io::Result<WorkFile<'a>> {
        WorkFile::read(self.root, name, self.problem.languages.all())
    }

    /// Fails if the person handed in nothing that could be run. Each of the teacher's files replaces any of
    /// its name, or else goes beside the person's main file.
    pub fn add_teachers(&mut self, added: &[AddedFile]) -> Result<(), BuildError> {
        // A header is enough where the teacher's file includes it.
        let is_code =
            |file: &&WorkFile<'_>| file.can_start() || (file.is_header() && !added.is_empty());
        let runnable: Vec<&WorkFile<'_>> = self.files.iter().filter(is_code).collect();
        let Some(&first) = topmost(runnable).first() else {
            let contents = main_file::describe_contents(&self.files);
            return Err(BuildError::compile_error(format!("there is nothing to run: {contents}")));
        };
        let home = self.main_file(false).unwrap_or(first).folder().to_owned();
        for AddedFile { name, bytes } in added {
            let same_named = self.files.extract_if(.., |file| file_name(&file.name) == name);
            let mut places: Vec<String> = same_named.map(|file| file.name).collect();
            if places.is_empty() {
                places.push(format!("{home}{name}"));
            }
            for place in places {
                let path = self.root.join(&place);
                if path.is_dir() {
                    fs::remove_dir_all(&path)?;
                    self.files.retain(|file| !file.name.starts_with(&format!("{place}/")));
                }
                write_file(&path, bytes)?;
                let place = java::tidy_file(self.root, place)?;
                self.files.push(WorkFile { is_teachers: true, ..self.read_file(place)? });
            }
        }
        Ok(())
    }

    fn main_file(&self, is_named_for_its_owner: bool) -> Result<&WorkFile<'a>, String> {
        let patterns = &self.problem.program.main.0;
        if patterns.is_empty() {
            return main_file::by_entry_point(&self.files);
        }
        match main_file::named_by(patterns, &self.files) {
            Err(_) if is_named_for_its_owner => main_file::by_entry_point(&self.files),
            named => named,
        }
    }

    /// A Makefile comes first. Should that fail, as it may for want of a tool, the sources are tried alone.
    pub fn ways_to_build(&self, is_named_for_its_owner: bool) -> Result<Vec<Sources>, BuildError> {
        let mut ways = Vec::new();
        ways.extend(self.makefile().map(|makefile| self.sources(makefile, &[])));
        match self.main_file(is_named_for_its_owner) {
            Ok(main) => {
                ways.extend(self.source_lists(main).iter().map(|others| self.sources(main, others)))
            }
            Err(why) if ways.is_empty() => return Err(BuildError::compile_error(why)),
            Err(_) => {}
        }
        Ok(ways)
    }

    /// One that is in a subfolder, below the sources, is for something else, such as a report.
    fn makefile(&self) -> Option<&WorkFile<'a>> {
        let has_driver = |file: &WorkFile<'_>| {
            file.language.is_some_and(|(_, language)| language.driver.is_some())
        };
        if !self.problem.program.main.0.is_empty() || self.files.iter().any(has_driver) {
            return None;
        }
        let with_language = self.files.iter().filter(|file| file.language.is_some()).collect();
        topmost(with_language).into_iter().find(|file| !file.is_source())
    }

    /// What to build together with `main`: all that could belong to it, or only what it mentions. People hand
    /// in old copies and unit tests that do not compile. Java needs every class that it uses to be
    /// mentioned, so there the shorter list comes first, and its error is the one that is shown.
    fn source_lists(&self, main: &WorkFile<'a>) -> Vec<Vec<&WorkFile<'a>>> {
        let is_java = main.name.ends_with(".java");
        let is_included = |file: &WorkFile<'_>| {
            self.files.iter().any(|other| driver::includes(&other.text, file_name(&file.name)))
        };
        let mut all: Vec<&WorkFile<'_>> =
            self.files.iter().filter(|file| file.is_source() && file.is_built_with(main)).collect();
        all.retain(|file| (is_java || !file.has_entry_point()) && !is_included(file));
        // Of two files with one name, the one beside `main` is taken.
        all.sort_by_key(|file| file.folder() != main.folder());
        let mut mentioned: Vec<&WorkFile<'_>> = Vec::new();
        loop {
            let so_far = || mentioned.iter().copied().chain([main]);
            let is_new = |file: &WorkFile<'_>| so_far().all(|had| had.stem() != file.stem());
            match all.iter().find(|file| is_new(file) && so_far().any(|had| had.mentions(file))) {
                Some(file) => mentioned.push(file),
                None => break,
            }
        }
        if mentioned.len() == all.len() {
            vec![all]
        } else if is_java {
            vec![mentioned, all]
        } else {
            vec![all, mentioned]
        }
    }

    fn sources(&self, main: &WorkFile<'_>, others: &[&WorkFile<'_>]) -> Sources {
        let path_of = |file: &WorkFile<'_>| self.root.join(&file.name);
        let folder_of =
            |file: &WorkFile<'_>| self.root.join(file.folder()).components().collect::<PathBuf>();
        let headers = self.files.iter().filter(|file| file.is_header());
        let mut jars: Vec<&WorkFile<'_>> =
            self.files.iter().filter(|file| file.name.ends_with(".jar")).collect();
        jars.sort_by_key(|jar| !jar.is_teachers);
        Sources {
            language: main.language.map(|(place, _)| place),
            folder: folder_of(main),
            main: path_of(main),
            source: path_of(main),
            all: [main].iter().chain(others).map(|file| path_of(file)).collect(),
            main_class: java::Names::of(&main.text, main.stem()).main,
            header_folders: headers.map(folder_of).collect::<BTreeSet<_>>().into_iter().collect(),
            jars: jars.into_iter().map(path_of).collect(),
        }
    }

    /// The files below `folder` that a program may want to open: all but sources and libraries.
    pub fn data_files(&self, folder: &Path) -> Vec<PathBuf> {
        let data = self.files.iter().filter(|file| {
            file.language.is_none()
                && !file.name.ends_with(".jar")
                && !self.is_old_output(&file.name)
        });
        let paths = data.map(|file| self.root.join(&file.name));
        // The build may have removed a file, or left a link to anything in its place or in its folder's.
        let Ok(real_root) = self.root.canonicalize() else { return Vec::new() };
        let is_own = |path: &Path| {
            path.canonicalize().is_ok_and(|real| real.starts_with(&real_root) && real.is_file())
        };
        paths.filter(|path| path.starts_with(folder) && is_own(path)).collect()
    }
}
