//! Finding the test cases in folders, files and tables.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::pairing::{expected_for, has_extension, is_input, is_sure_input, looks_like_data};
use crate::batch::{Block, Input, read_batches};
use crate::format::read::{Batch, Level, Notice, Rules};
use crate::format::{Problem, safe};
use crate::runner::is_submission;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub enum Data {
    /// `expected` is an error if there is no such file yet.
    Files { input: PathBuf, expected: Result<PathBuf, PathBuf> },
    /// One row of a table: a batch of one board, with its expected answer.
    Row(Box<Batch>),
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CasesError(String);

enum Group {
    Files(Vec<Case>),
    /// Read anew each time, so that its length does not affect memory.
    Table(PathBuf),
}

pub struct Cases {
    pub count: u64,
    /// What the reader had to say about the tables, and which files were passed over.
    pub notices: Vec<Notice>,
    groups: Vec<Group>,
    rules: Rules,
}

fn unreadable(path: &Path, error: impl std::fmt::Display) -> CasesError {
    CasesError(format!("cannot read {}: {error}", safe::path(path)))
}

impl Cases {
    /// `column` names the board's column in tables.
    pub fn find(
        paths: &[PathBuf],
        problem: &Problem,
        column: Option<String>,
    ) -> Result<Cases, CasesError> {
        let rules = Rules { keep_expected: true, column, ..problem.rules() };
        let mut cases = Cases { count: 0, notices: Vec::new(), groups: Vec::new(), rules };
        for path in paths {
            let kind = path.metadata().map_err(|error| unreadable(path, error))?;
            let found = if kind.is_dir() {
                let files = in_folder(path, &mut cases.notices)?;
                cases.add_files(files)
            } else if !kind.is_file() {
                return Err(unreadable(
                    path,
                    "cases are read more than once, so they must be regular files",
                ));
            } else if is_submission(path) {
                return Err(CasesError(format!(
                    "{} is a program, not a case: put --solution before it",
                    safe::path(path)
                )));
            } else if let Some(rows) = cases.add_table(path)? {
                rows
            } else {
                cases.add_files(vec![file_case(path, |place| place.is_file())])
            };
            if found == 0 {
                let looked_for = "N.in, inputN.txt, files in an input/ folder, or a table's rows";
                return Err(CasesError(format!(
                    "no case in {}: looked for {looked_for}",
                    safe::path(path)
                )));
            }
            cases.count += found;
        }
        Ok(cases)
    }

    fn add_files(&mut self, files: Vec<Case>) -> u64 {
        let count = files.len() as u64;
        self.groups.push(Group::Files(files));
        count
    }

    /// The number of rows, if the file is a table.
    fn add_table(&mut self, path: &Path) -> Result<Option<u64>, CasesError> {
        let (mut rows, mut notices) = (0, Vec::new());
        let named_table = has_extension(path, "csv") || has_extension(path, "tsv");
        for batch in read_batches(Input::File(path), &self.rules, Block::default()) {
            if batch.expected.len() < batch.len() {
                return Ok(None);
            }
            rows += batch.len() as u64;
            notices
                .extend(batch.notices.into_iter().filter(|notice| notice.level != Level::Invalid));
        }
        if rows == 0 && !named_table {
            return Ok(None);
        }
        if let Some(failure) = notices.iter().find(|notice| notice.is_error()) {
            return Err(CasesError(failure.to_string()));
        }
        self.notices.extend(notices);
        self.groups.push(Group::Table(path.into()));
        Ok(Some(rows))
    }

    pub fn iter(&self) -> impl Iterator<Item = Case> + Send {
        self.groups.iter().flat_map(|group| -> Box<dyn Iterator<Item = Case> + Send> {
            match group {
                Group::Files(cases) => Box::new(cases.iter().cloned()),
                Group::Table(path) => Box::new(
                    read_batches(Input::File(path), &self.rules, Block::default())
                        .flat_map(row_cases),
                ),
            }
        })
    }

    /// Every file that the cases are read from.
    pub fn files(&self) -> Vec<&Path> {
        let mut files = Vec::new();
        for group in &self.groups {
            match group {
                Group::Table(path) => files.push(path.as_path()),
                Group::Files(cases) => files.extend(cases.iter().flat_map(Case::files)),
            }
        }
        files
    }
}

impl Case {
    pub fn expected_name(&self) -> String {
        self.files().nth(1).map_or("the expected answer".into(), safe::path)
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        let files = match &self.data {
            Data::Files { input, expected } => [Some(input), expected.as_ref().ok()],
            Data::Row(_) => [None; 2],
        };
        files.into_iter().flatten().map(PathBuf::as_path)
    }
}

fn row_cases(mut batch: Batch) -> Vec<Case> {
    let mut causes = std::mem::take(&mut batch.notices)
        .into_iter()
        .filter(|notice| notice.level == Level::Invalid);
    let case = |mut row: Batch| {
        let item = row.items().next()?;
        row.first = 0;
        row.notices.extend(item.puzzle.map_or_else(|| causes.next(), |_| None));
        Some(Case { name: format!("{}:{}", row.file, item.line), data: Data::Row(Box::new(row)) })
    };
    batch.split(1).into_iter().filter_map(case).collect()
}

fn file_case(input: &Path, exists: impl Fn(&Path) -> bool) -> Case {
    let name = safe::path(input.strip_prefix(".").unwrap_or(input));
    Case { name, data: Data::Files { input: input.into(), expected: expected_for(input, exists) } }
}

/// Every file below `folder` that is not hidden.
fn list_files(folder: &Path) -> Result<Vec<PathBuf>, CasesError> {
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let is_stray_link = |path: &Path| {
        path.is_symlink()
            && !path.exists()
            && (path.file_name().is_some_and(is_hidden)
                || !is_input(path) && !looks_like_data(path))
    };
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            // The cases behind a link to a folder above have been found already.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) if error.path().is_some_and(is_stray_link) => {}
            Err(error) => {
                let cause = error.io_error().map_or(String::new(), ToString::to_string);
                return Err(unreadable(error.path().unwrap_or(folder), cause));
            }
        }
    }
    Ok(files)
}

fn in_folder(folder: &Path, notices: &mut Vec<Notice>) -> Result<Vec<Case>, CasesError> {
    let files = list_files(folder)?;
    let listed: HashSet<&OsStr> = files.iter().map(|file| file.as_os_str()).collect();
    // An `output` folder may lie outside the one that was listed.
    let outside = |place: &Path| {
        !place.as_os_str().as_encoded_bytes().starts_with(folder.as_os_str().as_encoded_bytes())
    };
    let exists =
        |place: &Path| listed.contains(place.as_os_str()) || outside(place) && place.is_file();
    let mut cases: Vec<Case> = files
        .iter()
        .filter(|file| {
            is_input(file) && (is_sure_input(file) || expected_for(file, exists).is_ok())
        })
        .map(|file| file_case(file, exists))
        .collect();
    cases.sort_unstable_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    let used: HashSet<&OsStr> = cases.iter().flat_map(Case::files).map(Path::as_os_str).collect();
    let unused: Vec<_> = files
        .iter()
        .filter(|file| !used.contains(file.as_os_str()) && looks_like_data(file))
        .collect();
    if let Some(first) = unused.iter().min() {
        let text = format!(
            "ignored {} that no case uses, such as {}",
            safe::counted(unused.len() as u64, "file"),
            safe::path(first)
        );
        notices.push(Notice {
            level: Level::Note,
            file: safe::path(folder).into(),
            line: None,
            text,
        });
    }
    Ok(cases)
}
