//! The C++ programs of a package agree with tilejudge itself.

use std::fs::File;
use std::process::{Command, Stdio};

use super::damage::damaged;
use super::*;

const OUTPUTS: usize = 2000;
const INPUTS: usize = 300;
/// So many of the outputs go through `compare` one by one. An audit judges them all in one run.
const COMPARED: usize = 10;

/// Starting the checker takes far longer than running it. So this program calls the checker's `main`
/// once for each line of its input, which names the three files, and prints the exit codes on stderr.
const CHECKER_IN_A_LOOP: &str = r#"
#define main checkerMain
#include "package/checker.cpp"
#undef main

int main() {
    string name = "checker", input, output, answer;
    while (cin >> input >> output >> answer) {
        char* arguments[] = {&name[0], &input[0], &output[0], &answer[0], nullptr};
        clog << checkerMain(4, arguments) << '\n';
    }
}
"#;

/// Builds `source` as the program `name`. It must be standard C++ that gets no warning.
fn build(folder: &TestFolder, source: &str, name: &str) {
    // Optimising takes time, which only a program that searches wins back.
    let searches = name == "solution" || folder.read(source).contains("// The search:");
    let optimise = if searches { "-O2" } else { "-O0" };
    let flags = "-std=c++14 -Wall -Wextra -pedantic -Werror";
    finish(folder.shell(&format!("c++ {flags} {optimise} {source} -o {name}"))).ok();
}

fn exit_code(folder: &TestFolder, program: &str, args: &[&str], stdin: &str) -> i32 {
    let mut command = Command::new(folder.path(program));
    command.args(args).current_dir(folder.path("")).stdin(File::open(folder.path(stdin)).unwrap());
    command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().code().unwrap()
}

/// Small inputs with their answers: solved boards, easy ones and, if the problem has them, unsolvable ones.
fn small_cases(folder: &TestFolder, problem: &str) -> Vec<(String, String)> {
    let has_one_board = folder.read("package/checker.cpp").contains("PER_FILE = ONE");
    let has_unsolvable = folder.read("package/validator.cpp").contains("MAY_BE_UNSOLVABLE = true");
    let case = |seed: usize| {
        let count = if has_one_board { 1 } else { 1 + seed % 4 };
        let depth = ["0", "0..1", "2..5", "5..6", "6"][seed % 5];
        let share = if has_unsolvable { 0.25 } else { 0.0 };
        let flags =
            format!("--seed {seed} --count {count} --depth {depth} --unsolvable-share {share}");
        let input = folder.run(&format!("gen {problem} {flags}")).ok();
        let answer = folder.pipe(&format!("solve {problem}"), &input).ok();
        (input, answer)
    };
    (0..30).map(case).collect()
}

/// The verdict of `grade` on each of the numbered cases in `cases`.
fn verdicts(folder: &TestFolder, cases: &str, flags: &str) -> Vec<String> {
    folder.run(&format!("grade {cases} {flags} --report r.json"));
    folder.reported("verdict")
}

fn checker_agrees_with_compare(folder: &TestFolder, problem: &str, cases: &[(String, String)]) {
    let dice = &mut Dice::new(25);
    for (nth, (_, answer)) in cases.iter().enumerate() {
        folder.write(&format!("right/{nth}"), answer);
    }
    let mut arguments = Vec::new();
    for nth in 0..OUTPUTS {
        let (input, answer) = &cases[nth % cases.len()];
        let output = if nth < cases.len() {
            answer.clone().into()
        } else {
            damaged(answer.as_bytes(), dice)
        };
        folder
            .write(&format!("outputs/{nth}.in"), input)
            .write(&format!("outputs/{nth}.out"), output);
        arguments.push(format!("outputs/{nth}.in outputs/{nth}.out right/{}", nth % cases.len()));
    }
    folder.write("arguments", arguments.join("\n")).write("loop.cpp", CHECKER_IN_A_LOOP);
    build(folder, "loop.cpp", "checker");
    finish(folder.shell("./checker <arguments >messages 2>codes")).ok();
    let codes: Vec<i32> = folder.read("codes").lines().map(|code| code.parse().unwrap()).collect();
    assert_eq!(codes.len(), OUTPUTS);
    for nth in OUTPUTS - COMPARED..OUTPUTS {
        let compared =
            folder.run(&format!("compare --protocol testlib {problem} {}", arguments[nth]));
        assert_eq!(codes[nth], compared.code, "{compared:?}");
    }
    let verdicts = verdicts(folder, "outputs", problem);
    assert_eq!(verdicts.len(), OUTPUTS);
    for (nth, (&code, verdict)) in codes.iter().zip(&verdicts).enumerate() {
        let output = std::fs::read(folder.path(&format!("outputs/{nth}.out"))).unwrap();
        let (case, output) = (&cases[nth % cases.len()], output.escape_ascii());
        assert!(
            matches!((code, verdict.as_str()), (0, "AC") | (1, "WA")),
            "{code}, {verdict}: {case:?} {output}"
        );
    }
    let accepted = codes.iter().filter(|&&code| code == 0).count();
    assert!((OUTPUTS / 10..OUTPUTS * 9 / 10).contains(&accepted), "{accepted}");
}

fn validator_agrees_with_strict(folder: &TestFolder, problem: &str, cases: &[(String, String)]) {
    let dice = &mut Dice::new(25);
    let mut codes = Vec::new();
    for nth in 0..INPUTS {
        let (input, name) = (cases[nth % cases.len()].0.as_bytes(), format!("inputs/{nth}.in"));
        folder.write(&name, if nth % 29 == 0 { input.into() } else { damaged(input, dice) });
        codes.push(exit_code(folder, "validator", &[], &name));
    }
    let verdicts = verdicts(folder, "inputs", &format!("{problem} --strict --write-expected"));
    assert_eq!(verdicts.len(), INPUTS);
    for (nth, (&code, verdict)) in codes.iter().zip(&verdicts).enumerate() {
        let input = std::fs::read(folder.path(&format!("inputs/{nth}.in"))).unwrap();
        assert!(
            matches!((code, verdict.as_str()), (0, "AC") | (3, "JE")),
            "{code}, {verdict}: {}",
            input.escape_ascii()
        );
    }
    assert!(codes.contains(&0) && codes.contains(&3));
}

fn programs_agree(folder: &TestFolder, problem: &str) {
    if !can_run("checker.cpp") {
        return;
    }
    let problem = &format!("--problem {problem}");
    folder.run(&format!("export package --to dmoj --seed 1 {problem}")).ok();
    for name in ["validator", "solution"] {
        build(folder, &format!("package/{name}.cpp"), name);
    }
    let cases = small_cases(folder, problem);
    checker_agrees_with_compare(folder, problem, &cases);
    validator_agrees_with_strict(folder, problem, &cases);
    // Polygon takes its answers from the solution, so it must print the first shortest path.
    folder.run(&format!("grade package/cases --strict --paths first {problem} -- ./solution")).ok();
}

/// A test for each preset, so that they run side by side.
macro_rules! presets {
    ($($test:ident: $name:literal,)*) => {
        const EXPORTED: &[&str] = &[$($name),*];
        $(#[test] fn $test() { programs_agree(&TestFolder::new(), $name); })*
    };
}

presets! {
    acwing845: "acwing845",
    acwing179: "acwing179",
    poj1077: "poj1077",
    hdu1043: "hdu1043",
    uva652: "uva652",
    hdu3567: "hdu3567",
    lanqiao: "lanqiao",
    p1379: "p1379",
    alds1_13b: "alds1-13b",
    boj1525: "boj1525",
    lightoj1139: "lightoj1139",
    leetcode773: "leetcode773",
    aoj0121: "aoj0121",
    alds1_13c: "alds1-13c",
    uva10181: "uva10181",
}

#[test]
fn every_other_preset_is_refused_by_the_key_that_no_judge_has() {
    let refused = [
        ("princeton", "`program.args`"),
        ("columbia", "a group's `args`"),
        ("cs540", "`driver`"),
        ("cs170", "`program.stdin`"),
        ("leetcode773-class", "`driver`"),
    ];
    for (name, key) in refused {
        assert_refused(&TestFolder::new(), &format!("--to dmoj --problem {name}"), key);
    }
    assert_eq!(run("problems").ok().lines().count(), EXPORTED.len() + refused.len());
}

#[test]
fn a_problems_own_text_stays_text_in_the_programs() {
    let keys = r#"
        size = "3x3"
        goal = "paired"
        boards.max-depth = 14
        input = { layout = "commas", blank = "??\\", tiles = "ABCDEFGé", size-first = true, per-file = "until-end" }
        [output]
        answer = "moves"
        paths = "any"
        max-moves = 7
        count-first = true
        prefix = '"{case}" ??/ %s\ #{case}='
        unsolvable = 'nö "); way */'
    "#;
    programs_agree(&with_problem(keys), "p.toml");
}

#[test]
fn a_large_board_may_have_any_goal() {
    let keys = "size = '3x4'\ngoal = 'paired'\nboards.max-depth = 30\noutput = { answer = 'moves', paths = 'first' }";
    programs_agree(&with_problem(keys), "p.toml");
}

#[test]
fn the_validator_knows_the_exact_depth_of_a_large_board() {
    if !can_run("validator.cpp") {
        return;
    }
    let folder = TestFolder::new();
    folder.run("export package --to kattis --seed 1 --count 1 --problem alds1-13c").ok();
    build(&folder, "package/input_validators/validator/validator.cpp", "validator");
    let form = "version = 1\nsize = '4x4'\ninput = { layout = 'grid', blank = '0' }";
    for (depth, code) in [(45, 42), (46, 43)] {
        let board = folder
            .write("p.toml", form)
            .run(&format!("gen --problem p.toml --seed 1 --depth {depth}"))
            .ok();
        assert_eq!(exit_code(folder.write("in", board), "validator", &[], "in"), code);
    }
}

#[test]
fn the_checker_blames_a_wrong_answer_file_on_the_jury_and_takes_a_subtasks_rule() {
    if !can_run("checker.cpp") {
        return;
    }
    let folder = TestFolder::new();
    folder.run("export package --to kattis --seed 1 --count 1 --problem acwing179").ok();
    build(&folder, "package/output_validators/checker/checker.cpp", "checker");
    folder
        .write("in", "1 2 3 4 5 6 7 x 8\n")
        .write("best", "r\n")
        .write("longer", "rlr\n")
        .write("wrong", "l\n");
    let check =
        |output, answer, rule| exit_code(&folder, "checker", &["in", answer, ".", rule], output);
    assert_eq!(check("best", "best", "case_sensitive"), 42);
    assert_eq!(check("longer", "best", "any"), 42);
    assert_eq!(check("longer", "best", "case_sensitive"), 43);
    assert_eq!(folder.read("judgemessage.txt"), "board 1: not the fewest moves\n");
    assert_eq!(check("best", "longer", "shortest"), 1);
    assert_eq!(check("best", "wrong", "any"), 1);
}

#[test]
fn dmojs_checker_is_a_whole_program_with_testlibs_exit_codes() {
    if !can_run("checker.cpp") {
        return;
    }
    let folder = TestFolder::new();
    folder.run("export package --to dmoj --seed 1 --count 1 --problem acwing845").ok();
    build(&folder, "package/checker.cpp", "checker");
    folder.write("in", "1 2 3 4 5 6 7 x 8\n").write("right", "1\n").write("wrong", "2\n");
    assert_eq!(exit_code(&folder, "checker", &["in", "right", "right"], "in"), 0);
    assert_eq!(exit_code(&folder, "checker", &["in", "wrong", "right"], "in"), 1);
    assert_eq!(exit_code(&folder, "checker", &["in"], "in"), 3);
}
