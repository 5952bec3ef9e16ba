//! Which of a person's files starts their program.

use super::work_file::WorkFile;
use crate::problem::Glob;
use crate::support::escape::excerpt;

const MAX_NAMES_SHOWN: usize = 8;

/// The file that the first fitting pattern names. A copy further down in the folders does not count.
pub fn named_by<'a, 'l>(
    patterns: &[Glob],
    files: &'a [WorkFile<'l>],
) -> Result<&'a WorkFile<'l>, String> {
    for matches in [Glob::matches, Glob::matches_in_any_case] {
        for pattern in patterns {
            let fitting =
                files.iter().filter(|file| file.can_start() && matches(pattern, &file.name));
            let mut fitting = topmost(fitting.collect());
            if fitting.iter().any(|file| file.has_entry_point()) {
                fitting.retain(|file| file.has_entry_point());
            }
            match fitting[..] {
                [] => {}
                [only] => return Ok(only),
                ref several => {
                    let pattern = excerpt(pattern.as_str());
                    return Err(format!(
                        "[program] main = {pattern} fits several files: {}",
                        names(several)
                    ));
                }
            }
        }
    }
    let wanted: Vec<String> = patterns.iter().map(|pattern| excerpt(pattern.as_str())).collect();
    Err(format!(
        "no file is called {}, as [program] main asks: {}",
        wanted.join(" or "),
        describe_contents(files)
    ))
}

/// The file called `main`, or else the only one with an entry point.
pub fn by_entry_point<'a, 'l>(files: &'a [WorkFile<'l>]) -> Result<&'a WorkFile<'l>, String> {
    let sources: Vec<&WorkFile<'_>> = files.iter().filter(|file| file.is_source()).collect();
    let with_entry_point: Vec<&WorkFile<'_>> =
        sources.iter().copied().filter(|file| file.has_entry_point()).collect();
    let those = |among: &[&'a WorkFile<'l>], test: &dyn Fn(&WorkFile<'_>) -> bool| {
        among.iter().copied().filter(|file| test(file)).collect::<Vec<_>>()
    };
    // The entry points of the modules that a script `main.py` imports are only for their own tests.
    let is_main_script = |file: &WorkFile<'_>| {
        file.stem() == "main"
            && !with_entry_point.is_empty()
            && with_entry_point
                .iter()
                .all(|other| file.mentions(other) && other.is_built_with(file))
    };
    let is_mentioned = |file: &WorkFile<'_>| sources.iter().any(|other| other.mentions(file));
    // The first of these lists that is not empty decides.
    let lists = [
        those(&with_entry_point, &|file| file.is_teachers),
        those(&with_entry_point, &|file| file.stem().eq_ignore_ascii_case("main")),
        those(&sources, &is_main_script),
        with_entry_point.clone(),
        // A script needs no entry point, and a driver brings its own.
        those(&sources, &|file| !file.is_teachers && !is_mentioned(file)),
        those(&sources, &|file| !file.is_teachers),
        files.iter().filter(|file| file.is_executable).collect(),
    ];
    match lists.into_iter().find(|list| !list.is_empty()).as_deref() {
        None => Err(format!("there is nothing to run: {}", describe_contents(files))),
        Some([only]) => Ok(only),
        Some(several) => Err(format!(
            "several files could start it: {}; one that is called `main` would win, unless the problem names one for everyone under [program]",
            names(several)
        )),
    }
}

/// Those with the fewest folders above them.
pub fn topmost<'a, 'l>(mut files: Vec<&'a WorkFile<'l>>) -> Vec<&'a WorkFile<'l>> {
    let least = files.iter().map(|file| file.depth()).min();
    files.retain(|file| Some(file.depth()) == least);
    files
}

pub fn describe_contents(files: &[WorkFile<'_>]) -> String {
    let own: Vec<&WorkFile<'_>> = files.iter().filter(|file| !file.is_teachers).collect();
    if own.is_empty() { "it holds no file".into() } else { format!("it holds {}", names(&own)) }
}

fn names(files: &[&WorkFile<'_>]) -> String {
    let mut files = files.to_vec();
    files.sort_by_key(|file| !file.can_start());
    let shown: Vec<String> =
        files.iter().take(MAX_NAMES_SHOWN).map(|file| excerpt(&file.name)).collect();
    match files.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
