//! The downloads of course sites.

use super::{columns_of, zip_of};
use crate::common::*;

const PROBLEM: &str = "version = 1\n[output.find]\nfile = 'output.txt'\ncount = 'moves: (\\d+)'";

fn writes(count: &str) -> Vec<u8> {
    let write = format!(r#"fprintf(fopen("output.txt", "w"), "moves: %d", {count})"#);
    format!("#include <stdio.h>\nint count(void);\nint main(void) {{ {write}; }}").into()
}

struct Upload {
    person: &'static str,
    id: u32,
    /// What Canvas puts between the person and their id.
    late: &'static str,
    name: &'static str,
    bytes: Vec<u8>,
}

/// In the order in which they were handed in.
fn uploads() -> Vec<Upload> {
    let zipped = zip_of([
        ("hw3/main.c", writes("count()")),
        ("hw3/lib/count.c", "int count(void) { return 3; }".into()),
        ("__MACOSX/hw3/._main.c", vec![0, 5, 22, 7]),
        ("hw3/.git/old.c", writes("4")),
    ]);
    let upload = |person, id, late, name, bytes| Upload { person, id, late, name, bytes };
    vec![
        upload("ann", 11, "", "main.c", writes("count()")),
        upload("ann", 11, "", "count.c", "int count(void) { return 3; }".into()),
        upload("bob", 12, "", "puzzle.c", writes("4")),
        upload("bob", 12, "LATE_", "puzzle-1.c", writes("3")),
        upload("cat", 13, "LATE_", "hw3.zip", zipped),
        upload("dan", 14, "", "report.pdf", "%PDF-1.4".into()),
        upload("eve", 15, "", "idle.c", "int main(void) {}".into()),
        upload("eve", 15, "", "output.txt", "moves: 3".into()),
        upload("张三", 16, "", "八数码.c", writes("5")),
    ]
}

const SCORES: [&str; 6] = [
    "ann,1,1,100.00,11",
    "bob,1,1,100.00,12",
    "cat,1,1,100.00,13",
    "dan,0,1,0.00,14",
    "eve,0,1,0.00,15",
    "张三,0,1,0.00,16",
];

#[test]
fn everyone_in_a_canvas_zip_gets_their_row_and_their_page() {
    if !has_landlock() {
        return;
    }
    let files = (500..).zip(uploads()).map(|(upload, Upload { person, id, late, name, bytes })| {
        (format!("{person}_{late}{id}_{upload}_{name}"), bytes)
    });
    let (folder, download) = (with_case(), zip_of(files));
    folder.write("p.toml", PROBLEM).write("submissions.zip", &download);
    folder
        .run("grade 1.in --problem p.toml --class submissions.zip --scores s.csv --feedback pages")
        .on_stdout(1, "3 of 6 submissions")
        .on_stderr(1, "Canvas download: 6 people, 9 files");
    assert_eq!(columns_of(&folder, "late"), ["false", "true", "true", "false", "false", "false"]);
    assert_eq!(columns_of(&folder, "note")[1], "a later upload superseded `puzzle.c`");
    assert!(folder.read("s.csv").starts_with("submission,passed,total,score,id,late,note\n"));
    assert_eq!(columns_of(&folder, "submission,passed,total,score,id"), SCORES);
    assert_eq!(std::fs::read(folder.path("submissions.zip")).unwrap(), download);

    let pages = [
        ("ann_11.html", "100.00%"),
        ("bob_12.html", "100.00%"),
        ("cat_13.html", "100.00%"),
        ("dan_14.html", "the submission has only <code>report.pdf</code>"),
        ("eve_15.html", "it left no file <code>output.txt</code>"),
        ("张三_16.html", "expected <code>3</code>, got <code>5</code>"),
    ];
    assert_eq!(folder.list("pages"), pages.map(|(name, _)| name));
    for (name, wanted) in pages {
        let page = folder.read(&format!("pages/{name}"));
        assert!(page.contains(wanted), "{page}");
        let words: Vec<&str> = page.split(|c: char| !c.is_alphanumeric()).collect();
        for Upload { person, .. } in uploads() {
            assert_eq!(words.contains(&person), name.starts_with(person), "{person} in {name}");
        }
    }
}

#[test]
fn the_same_people_from_moodle_get_the_same_scores() {
    if !has_landlock() {
        return;
    }
    // A person's files are in a folder, or else its name stands before each of theirs.
    for separator in ["/", ""] {
        let folder = with_case();
        for Upload { person, id, name, bytes, .. } in uploads() {
            let name = name.replace("-1", "");
            folder.write(
                &format!("all/{person}_{id}_assignsubmission_file_{separator}{name}"),
                bytes,
            );
        }
        folder.write("p.toml", PROBLEM);
        folder.run("grade 1.in --problem p.toml --class all --scores s.csv").on_stdout(1, "3 of 6");
        assert_eq!(columns_of(&folder, "submission,passed,total,score,id"), SCORES);
    }
}

#[test]
fn any_other_entry_is_one_person() {
    if !has_landlock() {
        return;
    }
    let files = [
        ("all/ann.c", PRINTS_3.into()),
        ("all/bob/src/a.c", PRINTS_3.into()),
        ("all/cat.zip", zip_of([("a.c", PRINTS_3)])),
        ("all/dan.rar", "Rar!".into()),
        ("all/.DS_Store", Vec::new()),
        ("Thumbs.db", Vec::new()),
    ];
    let folder = with_case();
    for (name, bytes) in &files {
        folder.write(name, bytes);
    }
    folder.write("all.zip", zip_of(files));
    for class in ["all", "all.zip"] {
        folder.run(&format!("grade 1.in --class {class} --scores s.csv")).on_stdout(2, "`dan.rar`");
        assert_eq!(
            columns_of(&folder, "submission,score,id,late"),
            ["ann.c,100.00,,", "bob,100.00,,", "cat.zip,100.00,,", "dan.rar,,,"]
        );
    }
    folder.run("grade 1.in --solution all --sandbox off").on_stderr(0, "--class");
    folder.run("grade 1.in --class all --scores all/s.csv").on_stderr(2, "is inside the class");
    folder.run("grade 1.in --class all/ann.c").on_stderr(2, "--project");
}

#[test]
fn a_later_zip_replaces_an_earlier_file_and_data_keeps_its_number() {
    let folder = with_case();
    folder.write("all/ann_1_500_main.c", PRINTS_3.replace('3', "4"));
    folder.write("all/ann_1_600_hw.zip", zip_of([("main.c", PRINTS_3)]));
    folder.write("all/bob_2_501_main.c", r#"int main(void) { system("cat level-1.txt"); }"#);
    folder.write("all/bob_2_502_level-1.txt", "3");
    folder.run("grade 1.in --class all --sandbox off").on_stdout(0, "2 of 2 submissions");
    assert!(
        folder.run("grade 1.in --project all --sandbox off").err.contains("which is for --class")
    );
}

#[test]
fn nobody_vanishes_for_the_sake_of_their_name() {
    use std::os::unix::ffi::OsStrExt;

    let folder = with_case();
    folder.write("all/. Suharto_5678_assignsubmission_file_/a.c", PRINTS_3);
    for name in [b"\xd5\xc5\xc8\xfd.c", b"\xc0\xee\xcb\xc4.c"] {
        std::fs::write(folder.path("all").join(std::ffi::OsStr::from_bytes(name)), PRINTS_3)
            .unwrap();
    }
    folder.run("grade 1.in --class all --sandbox off").on_stdout(0, "3 of 3 submissions");
    folder.write("dated/2026_1001_main.c", PRINTS_3).write("dated/2026_1002_main.c", PRINTS_3);
    folder.run("grade 1.in --class dated --sandbox off").on_stdout(0, "2 of 2 submissions");
}

#[test]
fn a_class_is_in_the_sandbox_unless_that_is_turned_off() {
    if !has_landlock() {
        return;
    }
    let folder = with_case();
    folder.write("1.ans", "3\n");
    folder.write(
        "all/ann/a.c",
        format!(
            "int main(void) {{ return system(\"cat {}\") != 0; }}",
            folder.path("1.ans").display()
        ),
    );
    folder.run("grade 1.in --class all").on_stdout(1, "1 RE");
    folder.run("grade 1.in --project all/ann").on_stdout(1, "1 RE");
    folder.run("grade 1.in --class all --sandbox off").ok();
}

#[test]
fn stress_takes_a_class_and_prints_a_command_that_repeats_each_failure() {
    if !has_landlock() {
        return;
    }
    let folder = TestFolder::new();
    // leesam fails only on deep boards, so this also tests that shrinking stops at its deadline with a
    // case that still fails. The deadline is ten times the time limit.
    let ran = folder
        .run("stress --problem testdata/course/problem.toml --class testdata/course/submissions --seed 1 --count 40 --time-limit 1")
        .on_stdout(1, "AC   doejane")
        .on_stdout(1, "WA   leesam")
        .on_stdout(1, "CE   roeann");
    let repeat = ran.out.lines().rev().find_map(|line| line.strip_prefix("repeat it: tilejudge "));
    folder.run(repeat.unwrap()).on_stdout(1, "WA   leesam");
}

/// Grades a class of these files, in each of which is a right C program. Gives the run, with `s.csv`.
fn grade_names(names: &[&str], flags: &str) -> (TestFolder, Ran) {
    let folder = with_case();
    for name in names {
        folder.write(name, PRINTS_3);
    }
    let ran = folder.run(&format!("grade 1.in --sandbox off --scores s.csv {flags}"));
    (folder, ran)
}

#[test]
fn names_that_fit_canvas_by_accident_stop_the_run_until_the_site_is_given() {
    let classes: [&[&str]; 5] = [
        &["a/lab_3_20231234_main.c", "a/lab_3_20231235_main.c", "a/dan.c"],
        &["a/lab_3_20231234_ann.c", "a/lab_3_20231235_bob.c"],
        &["a/ann_3_2026_main.c", "a/bob_3_2026_main.c"],
        &["a/hw_1_2026_ann.c", "a/hw_2_2027_bob.c"],
        &["a/eve_3_2026_main.c", "a/ann.c", "a/bob.c"],
    ];
    for names in classes {
        let (folder, ran) = grade_names(names, "--class a");
        ran.on_stderr(2, "with --site canvas").on_stderr(2, "with --site none");
        assert!(!folder.path("s.csv").exists());
        let (folder, _) = grade_names(names, "--class a --site none");
        assert_eq!(columns_of(&folder, "score"), vec!["100.00"; names.len()]);
    }
    let (folder, _) = grade_names(classes[3], "--class a --site canvas");
    assert_eq!(columns_of(&folder, "submission,id"), ["hw,1", "hw,2"]);
    grade_names(classes[3], "--class a --site moodle")
        .1
        .on_stderr(2, "no name is in Moodle's form");
}

#[test]
fn canvas_ids_are_told_from_the_numbers_in_names() {
    let names = [
        "a/ann_1001_5001_a.c",
        "a/bob_1002_5002_8_100_a.c",
        "a/20231234_1004_5004_a.c",
        "a/team_1_1006_5006_a.c",
        "a/_1007_5007_a.c",
        "a/doe_jo1008_question_77_5008_a.c",
    ];
    let (folder, _) = grade_names(&names, "--class a");
    assert_eq!(
        columns_of(&folder, "submission,id"),
        ["1007,1007", "20231234,1004", "ann,1001", "bob,1002", "doe_jo,1008", "team_1,1006"]
    );
    let old_account = ["a/amy_412000_9800000_a.c", "a/old_3100_9800007_20231234_a.c"];
    assert_eq!(columns_of(&grade_names(&old_account, "--class a").0, "id"), ["412000", "3100"]);
    let (folder, _) =
        grade_names(&["a/team_1_1001_5001_a.c", "a/team_2_1002_5002_a.c"], "--class a");
    assert_eq!(columns_of(&folder, "submission,id"), ["team_1,1001", "team_2,1002"]);
}

#[test]
fn only_canvass_own_suffixes_come_off_a_name() {
    if !can_run("a.py") {
        return;
    }
    let uuid = "0b9f3c1e-7a52-4c1d-9e0a-5d6f7a8b9c0d";
    let folder = with_case();
    folder
        .write(
            &format!("a/ann_1_501_main-{uuid}.py"),
            "import board\nprint(board.N + int(open('pdb.v1.txt').read()))",
        )
        .write(&format!("a/ann_1_502_board-{uuid}.py"), "N = 1")
        .write("a/ann_1_503_pdb-1.v1.txt", "2")
        .write("a/bob_2_504_puzzle-8.py", "print(3)")
        .write("a/bob_2_505_puzzle-15.py", "print(-1)")
        .write("a/cat_3_506_part-1.py", "print(3)")
        .write("a/cat_3_507_part-2.py", "print('a plot')")
        .write("a/dan_4_508_solver-1.py", "print(3)")
        .write("a/dan_4_509_solver-2.py", "print(4)");
    folder.run("grade 1.in --class a --sandbox off --scores s.csv");
    assert_eq!(columns_of(&folder, "score"), ["100.00", "100.00", "100.00", "0.00"]);
}

#[test]
fn one_id_is_one_row_over_several_downloads() {
    let folder = with_case();
    folder
        .write("on-time/ann_1_500_a.c", PRINTS_3.replace('3', "4"))
        .write("on-time/bob_2_501_a.c", PRINTS_3)
        .write("late/ann_LATE_1_600_b.c", PRINTS_3)
        .write("late/ann_LATE_1_601_report.txt", "");
    for classes in ["--class on-time --class late", "--class late --class on-time"] {
        folder.run(&format!("grade 1.in {classes} --sandbox off --scores s.csv")).ok();
        assert_eq!(
            columns_of(&folder, "submission,late,note"),
            ["ann,true,a later upload superseded that of `ann` in on-time", "bob,false,"]
        );
    }
}

#[test]
fn a_folder_that_only_wraps_the_class_is_looked_into() {
    let classes: [(&[&str], &[&str]); 4] = [
        (&["a/hw3/ann/a.c", "a/hw3/bob.c"], &["ann", "bob.c"]),
        (&["a/term/hw3/ann_1_500_a.c", "a/term/hw3/bob_2_501_a.c"], &["ann", "bob"]),
        (&["a/ann/main.c", "a/ann/old.c"], &["ann"]),
        (&["a/ann/src/a.c"], &["ann"]),
    ];
    for (names, people) in classes {
        assert_eq!(columns_of(&grade_names(names, "--class a").0, "submission"), people);
    }
    let with_readme = ["a/README.txt", "a/hw3/ann/a.c", "a/hw3/bob/a.c"];
    grade_names(&with_readme, "--class a").1.on_stderr(2, "`hw3` may hold the class");
    grade_names(&with_readme, "--class a/hw3").1.on_stdout(0, "2 of 2");
    let two_sections = ["a/one/ann_1_500_a.c", "a/one/bob_2_501_a.c", "a/two/cat.c"];
    grade_names(&two_sections, "--class a")
        .1
        .on_stderr(2, "no score for one: this is a download of several");
}
