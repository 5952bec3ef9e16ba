//! Ordinary right programs get the same verdicts in the sandbox as outside it.

use super::{Lab, User};
use crate::common::*;

/// The people whose toolchains only `scripts/check_languages.sh` asks for.
fn is_rare(person: &str) -> bool {
    person.starts_with("kotlin-") || person.starts_with("csharp-")
}

/// The system's folders come first, since an ordinary user may not be able to reach the tools of whoever runs the tests.
const PATH: &str = "PATH=/usr/bin:$PATH";

/// Each file of the corpus whose owner is wanted and can be run by the user of `lab`.
fn corpus(lab: &Lab, is_wanted: fn(&str) -> bool) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(project("testdata/sandbox/ordinary.txt")).unwrap();
    let files = text.split("\n=== ").skip(1).map(|file| file.split_once('\n').unwrap());
    let mut files: Vec<(&str, &str)> = files.filter(|(name, _)| is_wanted(name)).collect();
    let works = |command: &str| finish(lab.command(&format!("{PATH}; {command}"))).code == 0;
    let mut left_out = Vec::new();
    for &(name, _) in &files {
        let person = name.split_once('/').unwrap().0;
        let lacks_package = ["numpy", "psutil"].iter().any(|package| {
            person.ends_with(package) && !works(&format!("python3 -c 'import {package}'"))
        });
        if lacks_package {
            skip(person, "its package is not installed");
        }
        // Rust is usually installed in its user's home folder.
        let is_out_of_reach =
            name.ends_with(".rs") && lab.user == User::Ordinary && !works("rustc --version");
        if lacks_package || is_out_of_reach || !can_run(name.rsplit('/').next().unwrap()) {
            left_out.push(format!("{person}/"));
        }
    }
    files.retain(|(name, _)| !left_out.iter().any(|person| name.starts_with(person)));
    files.into_iter().map(|(name, text)| (format!("all/{name}"), format!("{text}\n"))).collect()
}

fn check(is_wanted: fn(&str) -> bool) {
    for mut lab in Lab::for_each_user() {
        for (name, text) in corpus(&lab, is_wanted) {
            lab.folder.write(&name, text);
        }
        lab.prefix = PATH.into();
        let grade = "grade 1.in --class all --time-limit 20 --scores s.csv";
        if lab.user == User::Current {
            lab.tilejudge(&format!("{grade} --sandbox off")).ok();
        }
        let ran = lab.tilejudge(grade);
        let lacks_namespaces = ran.err.contains("no mount namespace");
        assert_eq!(lab.folder.scores().len(), lab.folder.list("all").len());
        for row in lab.folder.scores() {
            let score = row.split(',').nth(3).unwrap();
            let blames_the_sandbox =
                lacks_namespaces && score.is_empty() && row.contains("--sandbox off");
            assert!(score == "100.00" || blames_the_sandbox, "{:?}: {row}\n{}", lab.user, ran.out);
        }
    }
}

#[test]
fn what_students_use_works_for_every_user_or_without_namespaces_gives_no_score() {
    check(|name| !is_rare(name));
}

#[test]
#[ignore = "it needs Kotlin and C#, and scripts/check_languages.sh runs it"]
fn so_do_kotlin_and_csharp() {
    check(is_rare);
}
