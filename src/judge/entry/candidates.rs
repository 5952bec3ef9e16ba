//! The candidates for a work's program, in the order in which they are tried.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::links::{Links, stem};
use super::starts::{Start, StartKind};
use crate::judge::build::Recipe;
use crate::judge::roster::{Kind, Role, Work, file_name, folder_of, kind_of, languages_of};
use crate::problem::Language;
use crate::support::escape::excerpt;

/// Each trial copies the work, so a large one gets fewer: as many as copy this many files or bytes.
const MAX_TRIALS: usize = 32;
const MAX_FILES_COPIED: usize = 40_000;
const MAX_BYTES_COPIED: usize = 512 << 20;

pub struct Candidate {
    /// What a note calls it.
    pub label: String,
    pub kind: StartKind,
    pub standing: Standing,
    /// They are tried in order, until one builds.
    pub recipes: Vec<Recipe>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It wins as soon as it is right, as a Makefile or the file called `main` does.
    Favourite,
    Ordinary,
    /// It is tried only if no other gives answers, as a duplicate or a superseded file is.
    Reserve,
}

pub fn most_trials(work: &Work) -> usize {
    let bytes: usize = work.files.values().map(|file| file.bytes.len()).sum();
    MAX_TRIALS.min(MAX_FILES_COPIED / work.files.len()).min(MAX_BYTES_COPIED / bytes.max(1)).max(1)
}

/// The likeliest come first, so that the bound on trials seldom matters. `code` has all the work's sources.
pub fn candidates(
    mut starts: Vec<Start<'_>>,
    code: &[Start<'_>],
    work: &Work,
    languages: &[Language],
) -> Vec<Candidate> {
    let is_main = |start: &Start<'_>| stem(start.name).eq_ignore_ascii_case("main");
    let order = |start: &Start<'_>| {
        let is_makefile = start.kind == StartKind::Makefile;
        let is_likely = is_makefile || is_main(start) || start.has_entry_point;
        (
            start.role,
            start.pattern,
            !is_makefile,
            !is_likely,
            start.name.matches('/').count(),
            !is_main(start),
        )
    };
    starts.sort_by_key(order);
    starts.truncate(MAX_TRIALS + 1);
    let (mut list, mut seen, mut links) = (Vec::new(), HashSet::new(), HashMap::new());
    for start in &starts {
        let is_duplicate = !seen.insert((file_name(start.name), &work.files[start.name].bytes));
        let is_helper_script =
            start.kind == StartKind::Executable && starts.iter().any(Start::is_source);
        let is_named_first = start.pattern == starts[0].pattern
            && starts.iter().any(|other| other.pattern > start.pattern);
        let has_equal =
            starts.iter().any(|other| other.name != start.name && order(other) == order(start));
        let standing = if is_duplicate || is_helper_script || start.role == Role::Superseded {
            Standing::Reserve
        } else if (start.kind == StartKind::Makefile || is_main(start) || is_named_first)
            && !has_equal
        {
            Standing::Favourite
        } else {
            Standing::Ordinary
        };
        let links = links.entry(start.language).or_insert_with(|| {
            let is_linked =
                start.language.is_some_and(|index| languages[index].takes_all_sources());
            let sources = code.iter().filter(|file| is_linked && file.language == start.language);
            Links::new(work, sources.map(|file| file.name).collect())
        });
        list.extend(variants(start, standing, links, work, languages));
    }
    list.sort_by_key(|candidate| candidate.standing == Standing::Reserve);
    list
}

/// The candidate that `main` starts, and then the same with a rival source or another folder to start in.
fn variants(
    main: &Start<'_>,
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
    let candidate = |label: String, standing: Standing, rival: Option<&str>, start: &str| {
        let mut recipes = Vec::new();
        for &language in &its_languages {
            for others in links.needs_of(main.name, rival).lists() {
                recipes.push(Recipe {
                    language,
                    main: main.name.into(),
                    others,
                    start: start.into(),
                });
            }
        }
        Candidate { label, kind: main.kind, standing, recipes }
    };
    let (name, home) = (excerpt(main.name), folder_of(main.name));
    let mut list = vec![candidate(name.clone(), standing, None, home)];
    for (rival, is_as_likely) in links.needs_of(main.name, None).rivals.into_iter().take(MAX_TRIALS)
    {
        let standing =
            standing.max(if is_as_likely { Standing::Ordinary } else { Standing::Reserve });
        list.push(candidate(
            format!("{name} with {}", excerpt(rival)),
            standing,
            Some(rival),
            home,
        ));
    }
    // An editor starts a program at the top of its project, and `data/table.txt` is then found from there.
    let mut folders = BTreeSet::new();
    for other in work.files.keys().filter(|other| !other.starts_with(home)) {
        if matches!(kind_of(other, languages), Kind::Text | Kind::Unknown) {
            let mut above = home.rmatch_indices('/').map(|(slash, _)| &home[..=slash]);
            folders.insert(above.find(|folder| other.starts_with(folder)).unwrap_or_default());
        }
    }
    for folder in folders {
        let label = format!("{name}, run from {}", excerpt(format!("./{folder}")));
        list.push(candidate(label, Standing::Reserve, None, folder));
    }
    list
}
