//! A right program among clutter that is drawn at random.

use proptest::prelude::*;
use proptest::sample::subsequence;

use super::{columns_of, seeded, zip_of};
use crate::common::*;

/// The cases `1.in` and `2.in` need 3 moves and 1, and the helper tells them apart by their fourth cell.
struct Language {
    ending: &'static str,
    /// The main file, which calls `count` in the helper. `NAME` stands for its stem.
    main: &'static str,
    /// Its stem, and its text with `FIRST` for the answer to `1.in`.
    helper: (&'static str, &'static str),
    /// A program that prints `TEXT`.
    prints: &'static str,
    unit_test: &'static str,
}

const LANGUAGES: [Language; 5] = [
    Language {
        ending: "py",
        main: "import board\nprint(board.count(input()))",
        helper: ("board", "def count(line): return FIRST if line[6] == 'x' else 1"),
        prints: "print('TEXT')",
        unit_test: "import pytest, board\ndef test_count(): assert board.count('1 2 3 x') == 3",
    },
    Language {
        ending: "c",
        main: "#include <stdio.h>\nint count(char *);\nint main(void) { char line[99]; printf(\"%d\", count(fgets(line, 99, stdin))); }",
        helper: ("board", "int count(char *line) { return line[6] == 'x' ? FIRST : 1; }"),
        prints: "#include <stdio.h>\nint main(void) { puts(\"TEXT\"); }",
        unit_test: "#include <check.h>\nSTART_TEST(counts) { count(\"\"); }",
    },
    Language {
        ending: "cpp",
        main: "#include <cstdio>\nstruct B { int count(char *); };\nint main() { char line[99]; printf(\"%d\", B().count(fgets(line, 99, stdin))); }",
        helper: (
            "board",
            "struct B { int count(char *); };\nint B::count(char *line) { return line[6] == 'x' ? FIRST : 1; }",
        ),
        prints: "#include <cstdio>\nint main() { puts(\"TEXT\"); }",
        unit_test: "#include <gtest/gtest.h>\nTEST(Board, Counts) {}",
    },
    Language {
        ending: "java",
        main: "public class NAME { public static void main(String[] a) { System.out.println(Board.count(new java.util.Scanner(System.in).nextLine())); } }",
        helper: (
            "Board",
            "public class Board { static int count(String line) { return line.charAt(6) == 'x' ? FIRST : 1; } }",
        ),
        prints: "public class NAME { public static void main(String[] a) { System.out.println(\"TEXT\"); } }",
        unit_test: "import org.junit.Test;\npublic class NAME { @Test public void counts() { Board.count(\"\"); } }",
    },
    Language {
        ending: "rs",
        main: "mod board;\nfn main() { print!(\"{}\", board::count(&std::io::stdin().lines().next().unwrap().unwrap())) }",
        helper: (
            "board",
            "pub fn count(line: &str) -> u8 { if &line[6..7] == \"x\" { FIRST } else { 1 } }",
        ),
        prints: "fn main() { print!(\"TEXT\") }",
        unit_test: "#[test]\nfn counts() { assert_eq!(solver::count(\"\"), 3) }",
    },
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Clutter {
    UnitTest,
    SelfTest,
    Stub,
    BrokenDraft,
    WrongOldMain,
    WrongOldHelper,
    OldFolder,
    OldZip,
    Data,
    Video,
    /// This is the only one that gives right answers.
    RightCopy,
}

use Clutter::*;

const CLUTTER: [Clutter; 11] = [
    UnitTest,
    SelfTest,
    Stub,
    BrokenDraft,
    WrongOldMain,
    WrongOldHelper,
    OldFolder,
    OldZip,
    Data,
    Video,
    RightCopy,
];

fn hand_in(folder: &TestFolder, home: &str, language: &Language, main: &str, clutter: &[Clutter]) {
    let Language { ending, helper: (helper, helpers_text), .. } = *language;
    let write = |path: &str, text: &str| {
        let name = path.rsplit('/').next().unwrap();
        folder.write(&format!("{home}/{path}.{ending}"), text.replace("NAME", name));
    };
    let (prints, wrong_helper) =
        (|text| language.prints.replace("TEXT", text), helpers_text.replace("FIRST", "5"));
    write(main, language.main);
    write(helper, &helpers_text.replace("FIRST", "3"));
    for kind in clutter {
        match kind {
            UnitTest => write("BoardTest", language.unit_test),
            SelfTest => write("Checks", &prints("all passed")),
            Stub => write(if main == "Main" { "App" } else { "Main" }, &prints("Hello, world")),
            BrokenDraft => write("Draft", "void main( { to do"),
            WrongOldMain => write("First", &prints("3")),
            WrongOldHelper => write(&format!("{helper}_old"), &wrong_helper),
            OldFolder => {
                write(&format!("old/{main}"), language.main);
                write(&format!("old/{helper}"), &wrong_helper);
            }
            OldZip => {
                _ = folder.write(
                    &format!("{home}/v1.zip"),
                    zip_of([(format!("{helper}.{ending}"), &wrong_helper)]),
                )
            }
            Data => _ = folder.write(&format!("{home}/data/puzzles.dat"), "1 2 3\n".repeat(99_999)),
            Video => {
                let video = std::fs::File::create(folder.path(&format!("{home}/demo.mov")));
                video.unwrap().set_len(90 << 20).unwrap();
            }
            RightCopy => write("Final", language.main),
        }
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn right_work_among_clutter_gets_full_marks_or_no_score(
        people in prop::collection::vec((subsequence(&CLUTTER[..], 1..7), any::<bool>(), any::<bool>()), LANGUAGES.len()),
    ) {
        if !has_landlock() {
            return Ok(());
        }
        let folder = with_case();
        folder.write("2.in", "1 2 3 4 5 6 7 x 8\n");
        let mut people: Vec<_> = LANGUAGES.iter().zip(people).collect();
        people.retain(|(language, _)| can_run(language.ending));
        for (nth, (language, (clutter, is_main, is_nested))) in people.iter().enumerate() {
            let home = format!("all/{nth}{}", if *is_nested { "/hw3/src" } else { "" });
            hand_in(&folder, &home, language, if *is_main { "Main" } else { "Solver" }, clutter);
        }
        folder.run("grade 1.in 2.in --class all --time-limit 20 --scores s.csv");
        for (row, (language, (clutter, ..))) in columns_of(&folder, "score,note").iter().zip(people) {
            let may_be_empty = clutter.contains(&RightCopy) && row.starts_with(',');
            prop_assert!(row.starts_with("100.00,") || may_be_empty, "{} {clutter:?}: {row}", language.ending);
        }
    }
}
