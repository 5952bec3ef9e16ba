//! Real programs, with this machine's toolchains.

use super::has_landlock;
use crate::common::*;

/// The programs in `testdata/` include headers from the folder above their own.
const CONFINED: &str = "--sandbox on --allow-read testdata/programs";

#[test]
fn right_programs_pass_in_every_language() {
    if has_landlock() {
        let files = programs("right");
        let solutions = files.join(" --solution ");
        run(&format!("grade testdata/cases --time-limit 20 {CONFINED} --solution {solutions}"))
            .on_stdout(0, &format!("{0} of {0} submissions passed every case", files.len()));
    }
}

/// The verdicts of the programs in `files`, in their order, on each of `cases`.
fn verdicts(files: &[String], cases: &str, flags: &str) -> Vec<String> {
    let (folder, solutions) = (with_case(), files.join(" --solution "));
    folder.run(&format!("grade {cases} {flags} --report r.json --solution {solutions}"));
    folder.reported("verdict")
}

#[test]
fn each_unruly_program_gets_the_verdict_in_its_first_line() {
    if has_landlock() {
        let files = programs("unruly");
        let promised: Vec<String> = files.iter().map(|file| promised_result(file).0).collect();
        assert_eq!(verdicts(&files, "1.in", CONFINED), promised, "{files:?}");
    }
}

#[test]
fn wrong_programs_get_the_verdicts_that_they_get_outside() {
    if has_landlock() {
        let files = programs("wrong");
        let inside = verdicts(&files, "testdata/cases", CONFINED);
        assert!(inside.contains(&"WA".into()));
        assert_eq!(inside, verdicts(&files, "testdata/cases", ""), "{files:?}");
    }
}

#[test]
fn a_command_or_a_script_finds_its_interpreter() {
    if !has_landlock() {
        return;
    }
    let folder = with_case();
    for (file, text, interpreter) in [
        ("a.sh", "echo 3", "sh"),
        ("a.py", "print(3)", "python3"),
        ("a.js", "console.log(3)", "node"),
    ] {
        if can_run(file) {
            folder
                .write(file, text)
                .write("script", format!("#!/usr/bin/env {interpreter}\n{text}"));
            finish(folder.shell("install -m 755 script installed")).ok();
            folder
                .run(&format!("grade 1.in --sandbox on -- {interpreter} {file}"))
                .on_stdout(0, "AC");
            folder.run("grade 1.in --sandbox on --solution installed").on_stdout(0, "AC");
        }
    }
}

#[test]
fn a_virtual_environment_works_with_all_that_is_on_its_path() {
    if !has_landlock() || !can_run("a.py") {
        return;
    }
    for how in ["--symlinks", "--copies"] {
        let folder = with_case();
        folder
            .write("elsewhere/two.py", "N = 2")
            .write("b.py", "import one, two\nprint(one.N + two.N)");
        folder.write("a.py", "import one\nprint(one.N + 2)");
        let install = r#"cd venv/lib/python*/site-packages && echo 'N = 1' > one.py && echo "$OLDPWD/elsewhere" > more.pth"#;
        finish(folder.shell(&format!("python3 -m venv --without-pip {how} venv && {install}")))
            .ok();
        let grade =
            |args: &str| {
                finish(folder.shell(&format!(
                    r#"PATH=$PWD/venv/bin:$PATH "$0" grade 1.in --sandbox on {args}"#
                )))
            };
        grade("--solution a.py").on_stdout(0, "AC");
        grade("-- python3 a.py").on_stdout(0, "AC");
        grade("--solution b.py").on_stdout(0, "AC");
    }
}

#[test]
fn a_toolchain_that_the_sandbox_breaks_gives_no_score() {
    if !has_landlock() {
        return;
    }
    let folder = with_case();
    let real = folder.path("hidden/cc").display().to_string();
    folder.write("a.c", PRINTS_3).write_script("hidden/cc", r#"PATH=/usr/bin:/bin exec cc "$@""#);
    folder.write_script("shims/cc", &format!(r#"exec '{real}' "$@""#));
    let grade = r#"PATH=$PWD/shims:$PATH "$0" grade 1.in --sandbox on --solution a.c"#;
    finish(folder.shell(grade)).on_stderr(2, "no score").on_stdout(2, "--allow-read");
    finish(folder.shell(&format!("{grade} --allow-read hidden"))).on_stdout(0, "AC");
}

#[test]
fn stress_takes_the_flags_and_repeats_them() {
    if has_landlock() {
        let solution = "--solution testdata/programs/wrong/solved-board.c";
        run(&format!("stress --seed 1 {CONFINED} --disk-limit 5 {solution}"))
            .on_stdout(1, "WA ")
            .on_stdout(1, "failure.in --sandbox=on --allow-read=")
            .on_stdout(1, "--disk-limit=5");
        run("stress --sandbox on --allow-read gone -- true")
            .on_stderr(2, "--allow-read gone: No such file");
    }
    with_case()
        .run("grade 1.in --disk-limit 5 -- echo 3")
        .on_stderr(0, "do nothing without --sandbox on");
}

#[test]
fn a_package_that_the_user_installed_for_themselves_is_found() {
    if !has_landlock() || !can_run("a.py") {
        return;
    }
    let folder = with_case();
    folder.write("a.py", "import mine\nprint(mine.N)");
    let script = r#"export PYTHONUSERBASE=$PWD/home/.local && site=$(python3 -m site --user-site)
        mkdir -p "$site" && echo 'N = 3' > "$site/mine.py" && "$0" grade 1.in --project a.py"#;
    finish(folder.shell(script)).ok();
}

#[test]
fn the_remedy_for_a_refusal_works() {
    if !has_landlock() {
        return;
    }
    for folder in [TestFolder::new(), TestFolder::outside_tmp()] {
        let table = folder.path("data/table.txt").display().to_string();
        folder.write("cases/1.in", "123x46758").write("data/table.txt", "3");
        folder.write_script("class/a", &format!("cat {table}"));
        folder
            .run("grade cases --solution class")
            .on_stdout(2, &format!("kept the program from `{table}`"));
        folder.run(&format!("grade cases --solution class --allow-read {table}")).ok();
    }
}

#[test]
fn a_build_with_a_sanitizer_gets_no_zero() {
    if has_landlock() && can_run("Makefile") {
        let folder = with_case();
        folder
            .write("work/a.c", PRINTS_3)
            .write("work/Makefile", "a:\n\tcc -fsanitize=address -o a a.c\n");
        folder.run("grade 1.in --project work --time-limit 20").on_stdout(0, "AC");
    }
}

#[test]
fn the_sandbox_is_blamed_only_where_it_may_be_the_cause() {
    if !has_landlock() || !can_run("a.py") {
        return;
    }
    let folder = with_case();
    let tables = folder.path("my tables").display().to_string();
    folder.write("my tables/t.txt", "3");
    folder.write(
        "all/a.py",
        format!("import os\nprint(3 if os.path.exists('{tables}/t.txt') else 4)"),
    );
    folder.write("all/b.py", "# no chmod here\ndef fchmodded(n): return n\nprint(fchmodded(4))");
    folder.write("all/c.c", "int main(void) { return TILEPERMS; }");
    folder.run("grade 1.in --class all --report r.json");
    assert_eq!(folder.reported("verdict"), ["JE", "WA", "CE"]);
}
