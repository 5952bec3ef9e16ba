//! The candidates for a work's program, in the order in which they are tried.

use std::collections::{BTreeSet, HashMap};

use super::links::{Links, stem};
use super::starts::{CodeFile, CodeKind};
use crate::judge::build::Recipe;
use crate::judge::roster::{
    Kind, Role, Work, file_name, folder_of, folders_above, kind_of, languages_of,
};
use crate::problem::Language;
use crate::support::escape::excerpt;

/// Each trial copies the work, so a large one gets fewer: as many as copy this many files or bytes.
const MAX_TRIALS: usize = 32;
const MAX_FILES_COPIED: usize = 40_000;
const MAX_BYTES_COPIED: usize = 512 << 20;
/// A main file is tried with this many of the sources that could replace one that it needs.
const MAX_RIVALS: usize = 4;

pub struct Candidate {
    /// What a note calls it.
    pub label: String,
    pub kind: CodeKind,
    pub standing: Standing,
    /// They are tried in order, until one builds.
    pub recipes: Vec<Recipe>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It is the teacher's main file, which wins as soon as it gives answers.
    Teachers,
    /// It wins as soon as it is right, as a Makefile or the file called `main` does.
    Favourite,
    Ordinary,
    /// It is tried only if no other is right, as a duplicate or an old copy is.
    Reserve,
    /// A later upload replaced it, so it is tried only if no other gives answers.
    Superseded,
}

pub fn most_trials(work: &Work) -> usize {
    let bytes: usize = work.files.values().map(|file| file.bytes.len()).sum();
    MAX_TRIALS.min(MAX_FILES_COPIED / work.files.len()).min(MAX_BYTES_COPIED / bytes.max(1)).max(1)
}

/// The likeliest come first, so that the bound on trials seldom matters. `code` has all the work's sources.
pub fn candidates(
    mut starts: Vec<CodeFile<'_>>,
    code: &[CodeFile<'_>],
    work: &Work,
    languages: &[Language],
) -> Vec<Candidate> {
    let is_main = |start: &CodeFile<'_>| stem(start.name).eq_ignore_ascii_case("main");
    // This puts the teacher's files first, then those that the problem names, Makefiles, files that
    // look like a program, and shallow ones.
    let order = |file: &CodeFile<'_>| {
        let is_makefile = file.kind == CodeKind::Makefile;
        let is_likely = is_makefile || is_main(file) || file.has_entry_point;
        (
            file.role,
            file.pattern,
            !is_makefile,
            !is_likely,
            file.name.matches('/').count(),
            !is_main(file),
        )
    };
    starts.sort_by_key(order);
    starts.truncate(MAX_TRIALS + 1);
    let (mut list, mut links) = (Vec::new(), HashMap::new());
    for (nth, file) in starts.iter().enumerate() {
        let is_duplicate =
            starts[..nth].iter().any(|earlier| is_copy_of(file.name, earlier.name, code, work));
        let is_shell_script =
            file.kind == CodeKind::Executable && starts.iter().any(CodeFile::is_source);
        let fits_best_pattern = file.pattern == starts[0].pattern
            && starts.iter().any(|other| other.pattern > file.pattern);
        // Of `v1/main.py` and `v2/main.py`, neither is the favourite.
        let has_equal =
            starts.iter().any(|other| other.name != file.name && order(other) == order(file));
        let standing = match file.role {
            Role::Teachers if file.has_entry_point => Standing::Teachers,
            Role::Superseded => Standing::Superseded,
            _ if file.role == Role::SetAside || is_duplicate || is_shell_script => {
                Standing::Reserve
            }
            _ if has_equal => Standing::Ordinary,
            _ if file.kind == CodeKind::Makefile || is_main(file) || fits_best_pattern => {
                Standing::Favourite
            }
            _ => Standing::Ordinary,
        };
        let links = links.entry(file.language).or_insert_with(|| {
            let is_linked = file.language.is_some_and(|index| languages[index].takes_all_sources());
            let sources = code.iter().filter(|other| is_linked && other.language == file.language);
            Links::new(work, sources.map(|source| source.name).collect())
        });
        list.extend(variants(file, standing, links, work, languages));
        if list.iter().filter(|one| one.standing < Standing::Reserve).count() > MAX_TRIALS {
            break;
        }
    }
    list.sort_by_key(|candidate| candidate.standing.max(Standing::Ordinary));
    list
}

/// Whether `copy` is the same as `original`, and so is all the code in and below its folder.
fn is_copy_of(copy: &str, original: &str, code: &[CodeFile<'_>], work: &Work) -> bool {
    let bytes_of = |name: &str| work.files.get(name).map(|file| &file.bytes);
    let has_twin = |file: &CodeFile<'_>| match file.name.strip_prefix(folder_of(copy)) {
        Some(below) => bytes_of(&format!("{}{below}", folder_of(original))) == bytes_of(file.name),
        None => true,
    };
    file_name(copy) == file_name(original) && code.iter().all(has_twin)
}

/// The candidate that `main` starts, and then the same with other sources or another folder to start in.
fn variants(
    main: &CodeFile<'_>,
    standing: Standing,
    links: &Links<'_>,
    work: &Work,
    languages: &[Language],
) -> Vec<Candidate> {
    let mut its_languages: Vec<_> =
        languages_of(main.name, languages).into_iter().map(Some).collect();
    if its_languages.is_empty() {
        its_languages.push(None);
    }
    let candidate = |label: String, standing: Standing, lists: &[Vec<String>], run_folder: &str| {
        let mut recipes = Vec::new();
        for &language in &its_languages {
            for others in lists.iter().cloned() {
                recipes.push(Recipe {
                    language,
                    main: main.name.into(),
                    others,
                    run_folder: run_folder.into(),
                });
            }
        }
        Candidate { label, kind: main.kind, standing, recipes }
    };
    let (name, home, needs) =
        (excerpt(main.name), folder_of(main.name), links.needs_of(main.name, None));
    let (lists, reserve) = (needs.lists(), standing.max(Standing::Reserve));
    let mut list = vec![candidate(name.clone(), standing, &lists, home)];
    for &(rival, is_as_likely) in needs.rivals.iter().take(MAX_RIVALS) {
        let standing = if is_as_likely { standing.max(Standing::Ordinary) } else { reserve };
        let with_rival = &links.needs_of(main.name, Some(rival)).lists()[..1];
        list.push(candidate(format!("{name} with {}", excerpt(rival)), standing, with_rival, home));
    }
    // A source that nobody names may still do something when the program starts.
    if let Some(all) =
        lists.get(1..2).filter(|all| all[0].len() > lists[0].len() && needs.rivals.is_empty())
    {
        list.push(candidate(format!("{name} with all other sources"), reserve, all, home));
    }
    // An editor starts a program at the top of its project, and `data/table.txt` is then found from there.
    let mut folders = BTreeSet::new();
    for other in work.files.keys().filter(|other| !other.starts_with(home)) {
        if matches!(kind_of(other, languages), Kind::Text | Kind::Unknown) {
            folders.extend(folders_above(main.name).find(|folder| other.starts_with(folder)));
        }
    }
    for folder in folders {
        let label = format!("{name}, run from {}", excerpt(format!("./{folder}")));
        list.push(candidate(label, reserve, &lists, folder));
    }
    list
}
