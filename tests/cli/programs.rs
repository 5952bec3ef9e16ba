//! `grade` with programs: real processes, and the verdicts that they must get.

use crate::common::*;

#[test]
fn each_unruly_program_gets_the_verdict_in_its_first_line() {
    let (folder, files) = (with_case(), programs("unruly"));
    let mut command = folder
        .command(&format!("grade 1.in --report r.json --solution {}", files.join(" --solution ")));
    let output = command.env("CHILDREN", folder.path("children")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(!String::from_utf8(output.stdout).unwrap().contains('\x1b'));
    assert_eq!(folder.report().len(), files.len());
    for (file, row) in files.iter().zip(folder.report()) {
        let (verdict, message) = promised_result(file);
        assert_eq!(row["verdict"], verdict, "{row}");
        assert!(row["message"].as_str().unwrap().contains(&message), "{row}");
    }
    folder.assert_children_are_gone(3);
}

#[test]
fn right_programs_pass_in_every_language() {
    let files = programs("right");
    let ran = run(&format!(
        "grade testdata/cases --time-limit 20 --solution {}",
        files.join(" --solution ")
    ));
    ran.on_stdout(0, &format!("{0} of {0} submissions passed every case", files.len()));
}

#[test]
fn runtimes_start_under_the_default_limits() {
    let java = "class A { public static void main(String[] a) { System.out.println(3); } }";
    for (file, text, how) in [
        ("a.py", "print(3)", "-- python3"),
        ("a.js", "console.log(3)", "-- node"),
        ("a.java", java, "--solution"),
    ] {
        if can_run(file) {
            with_case()
                .write(file, text)
                .run(&format!("grade 1.in {how} {file}"))
                .on_stdout(0, "1 of 1 case passed");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_programs_memory_is_its_own_and_ours_stays_flat() {
    // A table for ten cells, and a long input that is never read, make tilejudge itself large first.
    let folder = with_case();
    folder.write("0.in", run("gen --size 2x5 --count 300000 --seed 1 --problem leetcode773").ok());
    folder
        .run("grade . --report r.json --solution testdata/programs/unruly/never-reads.c")
        .on_stdout(1, "1 WA");
    assert!(
        folder
            .report()
            .iter()
            .all(|row| (100..4096).contains(&row["memory_kib"].as_u64().unwrap())),
        "{:?}",
        folder.report()
    );

    // The outer tilejudge measures the inner one, which is sent 64 MiB.
    let inner =
        format!("'{}' grade 1.in -- cat /dev/zero | grep -c ^OLE", env!("CARGO_BIN_EXE_tilejudge"));
    folder.write("inner.sh", inner).write("outer/1.in", "1234567x8");
    folder
        .run("grade outer --time-limit 20 --memory-limit 32 -- sh inner.sh")
        .on_stdout(0, "1 of 1 case passed");
}

#[test]
fn wrong_test_data_is_never_the_programs_fault() {
    let folder = with_case();
    folder.write("1.ans", "5").write("2.in", "123x46758").write("3.in", "oops");
    let ran = folder
        .run("grade . --scores s.csv -- echo 3")
        .on_stdout(2, "1.ans is wrong")
        .on_stdout(2, "1 of 3 cases passed: 2 JE");
    assert!(!ran.out.contains("WA"));
    assert_eq!(folder.read("s.csv"), "submission,passed,total,score\necho 3,1,1,100.00\n");
}

#[test]
fn a_class_is_graded_in_order_whatever_its_files_are_called() {
    let (folder, three) =
        (TestFolder::new(), "#include <stdio.h>\nint main(void) { puts(\"3\"); }");
    folder.write("第 1 周/a b.in", "123x46758").write("第 1 周/ü.in", "1234567x8");
    folder
        .write("-the class/10 $(x).c", three)
        .write("-the class/2 λύση.c", "oops")
        .write("-the class/notes.txt", "");
    folder.write("-the class/3.sh", "#!/no/such/shell\n");
    let ran = folder.run(
        "grade '第 1 周' --sandbox off --solution='-the class' --scores s.csv --report r.json",
    );
    ran.on_stderr(2, "notes.txt: warning: not graded")
        .on_stdout(2, "the build failed")
        .on_stdout(2, "cannot start");
    let scores = "submission,passed,total,score\n'-the class/2 λύση.c,0,2,0.00\n'-the class/3.sh,0,2,\n'-the class/10 $(x).c,1,2,50.00\n";
    assert_eq!(folder.read("s.csv"), scores);
    let verdicts: Vec<_> = folder.report().iter().map(|row| row["verdict"].clone()).collect();
    assert_eq!(verdicts, ["CE", "CE", "JE", "JE", "AC", "WA"]);
}

#[test]
fn a_program_gets_clean_text_and_its_arguments_untouched() {
    let folder = TestFolder::new();
    folder
        .write("1.in", utf16("1 2 3\r\nx 4 6\r7 5 8\n"))
        .write("t.csv", "board\tn\n123x46758\t1\n");
    let keep = r#"-j 1 -- sh -c 'cat >> seen; echo "$0" >> seen; echo 3' '$HOME; *'"#;
    folder.run(&format!("grade 1.in t.csv --problem boj1525 {keep}")).on_stdout(0, "2 of 2");
    assert_eq!(
        folder.read("seen"),
        "1 2 3\nx 4 6\n7 5 8\n$HOME; *\n1 2 3\n0 4 6\n7 5 8\n$HOME; *\n"
    );
}

#[test]
fn a_programs_markup_and_control_characters_stay_text_in_junit_and_html() {
    let folder = with_case();
    folder
        .write("<b>&.in", "1234567x8")
        .write("bad.in", "?")
        .write("say", "<script>alert(1)</script>]]>\x01\x1b\u{fffe}");
    folder
        .run("grade . --report r.xml --report r.html -- sh -c 'cat say; cat say >&2; grep -q 7x8'")
        .on_stdout(2, "1 WA, 1 RE, 1 JE");
    let xml = folder.read("r.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let failures: Vec<_> = xml.descendants().filter(|node| node.has_tag_name("failure")).collect();
    assert_eq!(failures.len(), 2);
    assert!(
        failures
            .iter()
            .all(|failure| failure.text().unwrap().contains(r"</script>]]>\x01\x1b\u{fffe}"))
    );
    assert_eq!(
        ["tests", "failures", "errors"].map(|name| xml.root_element().attribute(name).unwrap()),
        ["3", "2", "1"]
    );

    let html = folder.read("r.html");
    assert!(
        html.contains("&lt;script&gt;alert(1)")
            && html.contains("&lt;b&gt;&amp;.in")
            && html.contains(r#"class="board""#)
    );
    assert!(
        ["<script", "<b>", "src=", "url(", "://", "<link"].iter().all(|mark| !html.contains(mark))
    );
}

#[test]
fn a_case_that_a_right_program_might_misread_gets_a_warning() {
    let folder = with_case();
    assert_eq!(folder.write("2.in", "1  2 3\r\nx 4 6\n7 5 8").run("grade . -- echo 3").err, "");
    folder.write("3.in", "1 2 3 0 4 6 7 5 8").write("4.in", "# easy\n1 2 3 x 4 6 7 5 8");
    folder
        .run("grade . -- echo 3")
        .on_stderr(0, "3.in (and 1 more): warning: not in the problem's input form");
}

#[test]
fn slips_point_to_the_solution_flag() {
    let folder = with_case();
    folder.write("a.py", "").run("grade 1.in a.py").on_stderr(2, "put --solution before it");
    folder.run("grade 1.in -- a.py").on_stdout(2, "a source file with --solution");
}

#[test]
fn each_run_of_a_solution_has_a_folder_of_its_own() {
    let folder = with_case();
    let source = r#"#include <stdio.h>
        int main(void) { if (fopen("scratch.txt", "wx")) puts("3"); }"#;
    folder
        .write("2.in", "123x46758")
        .write("a.c", source)
        .run("grade . --solution a.c")
        .on_stdout(0, "2 of 2");
}

/// A short limit, so that CPU time runs out before the clock does even on a busy machine.
#[cfg(target_os = "linux")]
#[test]
fn cpu_time_is_counted_in_children_too() {
    for name in ["spins", "spins-in-a-child"] {
        let solution = format!("--solution testdata/programs/unruly/{name}.c");
        with_case()
            .run(&format!("grade 1.in --time-limit 0.05 {solution}"))
            .on_stdout(1, "of CPU time");
    }
}

#[test]
fn a_program_that_prints_nothing_is_shown_with_its_stderr() {
    with_case()
        .run("grade 1.in -- sh -c 'echo usage: solve FILE >&2'")
        .on_stdout(1, "the output is empty")
        .on_stdout(1, "| usage: solve FILE");
}

#[test]
fn a_bad_exit_code_says_whether_the_answer_was_right() {
    // `printf` leaves its count of bytes, 2, where the exit code is taken from.
    let void_main =
        |answer| format!("#include <stdio.h>\nvoid main() {{ printf(\"%d\\n\", {answer}); }}");
    let folder = with_case();
    folder.write("right.c", void_main(3)).write("wrong.c", void_main(4));
    folder
        .run("grade 1.in --solution right.c")
        .on_stdout(1, "1 RE")
        .on_stdout(1, "the answer was right")
        .on_stdout(1, "`main` must return 0");
    assert!(
        !folder.run("grade 1.in --solution wrong.c").on_stdout(1, "1 RE").out.contains("right")
    );
}

#[test]
fn a_compilers_log_is_in_each_report_once() {
    let folder = TestFolder::new();
    folder.write("a.c", "int main(void) { return missing_name; }");
    folder.run("gen --count 50 --format csv -o b.csv").ok();
    folder.run("solve b.csv --format csv -o t.csv").ok();
    let reports = ["r.csv", "r.json", "r.xml", "r.html"];
    let ran =
        folder.run(&format!("grade t.csv --solution a.c --report {}", reports.join(" --report ")));
    for text in
        reports.map(|name| folder.read(name)).into_iter().chain([ran.on_stdout(1, "50 CE").out])
    {
        assert_eq!(text.matches("return missing_name").count(), 1, "{text}");
    }
    assert!(folder.report()[0]["message"].as_str().unwrap().contains("\na.c:1:"));
    assert_eq!(folder.report()[49]["message"], "the build failed");
}

#[test]
fn no_report_replaces_a_file_that_the_run_reads() {
    let folder = with_case();
    folder.write("p.toml", "version = 1").write("mine.sh", "echo 3").write("1.ans", "3");
    for args in [
        "grade 1.in --problem p.toml --scores p.toml",
        "grade 1.in --scores ./mine.sh -- sh mine.sh",
        "compare 1.in 1.ans 1.ans p.toml --problem p.toml --protocol testlib",
    ] {
        let ran = folder.run(args);
        assert!(ran.code > 1 && ran.err.contains("is both an input and the output"), "{args}");
    }
    assert_eq!([folder.read("p.toml"), folder.read("mine.sh")], ["version = 1", "echo 3"]);
    folder
        .write("d/.keep", "")
        .run("grade 1.in --report r.csv --scores d/../r.csv")
        .on_stderr(2, "two reports");
}

#[test]
fn scores_can_go_to_stdout_and_the_verdicts_then_go_to_stderr() {
    let folder = with_case();
    let ran = folder.run("grade 1.in --scores - -- echo 3");
    assert!(ran.err.contains("1 of 1 case passed"));
    assert_eq!(ran.ok(), "submission,passed,total,score\necho 3,1,1,100.00\n");
    assert_eq!(folder.list(""), ["1.in"]);
}

#[test]
fn a_pipe_or_an_archive_is_no_solution() {
    let folder = with_case();
    // The writer is there so that a tilejudge that opened the pipe would not wait for ever.
    finish(folder.shell(r#"mkfifo pipe.c; exec 3<>pipe.c; "$0" grade 1.in --solution pipe.c"#))
        .on_stderr(2, "pipe.c is a pipe or a device");
    folder
        .write("x.zip", "PK\x03\x04")
        .run("grade 1.in --solution x.zip")
        .on_stderr(2, "--project")
        .on_stderr(2, "--class");
    folder.run("grade 1.in --solution gone.c").on_stderr(2, "cannot read gone.c");
}
