use crate::common::*;

const NO_RESET: &str = "testdata/programs/wrong/no-reset.c";
/// Shrinking these programs' failures runs until its deadline, so the test interrupts it.
const FAIL_ONLY_ON_DEEP_BOARDS: [&str; 2] = ["conflicts-overcounted.c", "depth-cap.c"];

fn single_board_mistakes() -> Vec<String> {
    programs("wrong").into_iter().filter(|file| file != NO_RESET).collect()
}

#[test]
fn default_settings_catch_every_classic_mistake_and_grade_reads_the_failure_back() {
    let folder = TestFolder::new();
    assert!(single_board_mistakes().len() >= 10);
    for (nth, file) in (1..).zip(single_board_mistakes()) {
        let stress = format!("stress --seed {nth} --solution {file}");
        let ran = if FAIL_ONLY_ON_DEEP_BOARDS.iter().any(|name| file.ends_with(name)) {
            let saved = format!("stress-failures/{nth}/failure.ans");
            folder.interrupt(&stress, &saved).on_stdout(130, "WA")
        } else {
            folder.run(&stress).on_stdout(1, "WA")
        };
        let repeat =
            ran.out.lines().find_map(|line| line.strip_prefix("repeat it: tilejudge ")).unwrap();
        assert!(repeat.starts_with(&format!("grade stress-failures/{nth}/failure.in")));
        folder.run(repeat).on_stdout(1, "1 WA");
    }
    folder.run("grade stress-failures").on_stdout(0, "11 of 11");
}

#[test]
fn a_suite_catches_every_single_board_mistake_without_its_random_cases() {
    let folder = TestFolder::new();
    folder.run("gen --suite a --seed 1 --count 28").ok();
    folder.run("gen --suite b --seed 2 --count 28").ok();
    let same = |name: &String| {
        folder.path("b").join(name).exists()
            && folder.read(&format!("a/{name}")) == folder.read(&format!("b/{name}"))
    };
    let fixed: Vec<_> = folder
        .list("a")
        .into_iter()
        .filter(|name| name.ends_with(".in") && !name.contains("depth-"))
        .filter(same)
        .collect();
    let wrong = single_board_mistakes().join(" --solution ");
    let ran = folder
        .run(&format!("grade a/{} --solution {wrong}", fixed.join(" a/")))
        .on_stdout(1, "0 of 11 submissions passed");
    // Each must have been built, have passed some cases, and have given a wrong answer.
    let wrong_answers =
        ran.out.lines().filter(|line| line.starts_with("WA ") && !line.contains("  0/"));
    assert_eq!(wrong_answers.count(), 11, "{}", ran.out);
}

#[test]
fn a_suite_of_twelve_cases_catches_those_mistakes_too() {
    let folder = TestFolder::new();
    folder.run("gen --suite s --seed 1 --count 12").ok();
    let wrong = single_board_mistakes().join(" --solution ");
    folder.run(&format!("grade s --solution {wrong}")).on_stdout(1, "0 of 11 submissions passed");
}

#[test]
fn right_programs_pass_the_suite_and_the_stress_test() {
    let (folder, right) = (TestFolder::new(), "testdata/programs/right");
    folder.run("gen --suite s --seed 3").ok();
    folder
        .run(&format!("grade s --solution {right}/astar.c --solution {right}/bfs.c"))
        .on_stdout(0, "2 of 2");
    let ran = folder
        .run(&format!("stress --seed 3 --solution {right}/astar.c --solution {right}/ida.c"))
        .ok();
    assert_eq!(ran.matches("right on 1000 boards").count(), 2);
    folder
        .run(&format!("stress --all --batch 100000 --solution {right}/table.c"))
        .on_stdout(0, "right on 362880 boards");
    assert_eq!(folder.list(""), ["s"]);
}

#[test]
fn a_failure_shrinks_to_the_first_wrong_depth_the_same_way_at_any_thread_count() {
    let folder = TestFolder::new();
    for jobs in [1, 2, 8] {
        folder
            .run(&format!(
                "stress --seed 7 -j {jobs} --save f --solution testdata/programs/nine-moves.c"
            ))
            .on_stdout(1, "expected `9`");
    }
    assert_eq!(
        ["failure.ans", "failure-2.ans", "failure-3.ans"]
            .map(|name| folder.read(&format!("f/{name}"))),
        ["9\n"; 3]
    );
    assert_eq!(
        folder.read("f/failure.in").repeat(2),
        folder.read("f/failure-2.in") + &folder.read("f/failure-3.in")
    );
}

#[test]
fn state_that_is_not_reset_takes_two_boards() {
    let folder = TestFolder::new();
    folder.run(&format!("stress --seed 1 --count 40 --solution {NO_RESET}")).on_stdout(0, "AC");
    folder
        .run(&format!("stress --seed 1 --batch 50 --save . --solution {NO_RESET}"))
        .on_stdout(1, "saved 2 boards");

    let first_only =
        format!("-- sh -c 'head -n 1 | \"$0\" solve' '{}'", env!("CARGO_BIN_EXE_tilejudge"));
    folder
        .run(&format!("stress --seed 1 --batch 50 --save first {first_only}"))
        .on_stdout(1, "saved 2 boards");
    assert_eq!(folder.read("first/failure.ans"), "0\n0\n");
}

#[test]
fn a_program_that_always_times_out_is_run_only_a_few_times() {
    let folder = TestFolder::new();
    folder.run("stress -j 1 --batch 16 --time-limit 0.05 -- sh -c 'echo >> runs; ulimit -t 5; while :; do :; done'").on_stdout(1, "TLE");
    assert!(folder.read("runs").len() <= 12, "{} runs", folder.read("runs").len());
}

#[test]
fn a_failure_that_does_not_repeat_is_reported_as_such() {
    let once = format!(
        "-- sh -c 'test -e ran && \"$0\" solve; touch ran' '{}'",
        env!("CARGO_BIN_EXE_tilejudge")
    );
    TestFolder::new()
        .run(&format!("stress -j 1 {once}"))
        .on_stdout(1, "did not repeat")
        .on_stdout(1, "saved 1 board");
}

#[test]
fn no_board_is_sent_that_the_problem_rules_out() {
    let folder = TestFolder::new();
    folder.write(
        "p.toml",
        "version = 1\ngoal = \"snail\"\n[boards]\nunsolvable = false\nmax-depth = 6\n",
    );
    let spy = format!(
        "-- sh -c 'tee -a sent | \"$0\" solve --goal snail' '{}'",
        env!("CARGO_BIN_EXE_tilejudge")
    );
    folder
        .run(&format!("stress --problem p.toml -j 1 --batch 250 {spy}"))
        .on_stdout(0, "right on 129 boards, which is every one there is");
    folder
        .run(&format!("stress --problem p.toml --all --batch 250 {spy}"))
        .on_stdout(0, "right on 129 boards");
    let answers = folder.run("solve sent --goal snail").ok();
    assert!(
        answers.lines().count() == 2 * 129
            && answers.lines().all(|answer| matches!(answer.parse(), Ok(0..=6)))
    );
}

#[test]
fn a_batch_that_differs_from_the_problems_files_is_pointed_out() {
    let stress = |flags: &str| run(&format!("stress --seed 1 --count 2 {flags} -- true"));
    stress("--problem poj1077 --batch 2").on_stderr(1, "leave out --batch");
    stress("--problem hdu1043").on_stderr(1, "add --batch 20");
    for flags in ["--problem poj1077", "--problem hdu1043 --batch 2", "--batch 2"] {
        assert!(!stress(flags).err.contains("per file"), "{flags}");
    }
}

#[test]
fn with_no_program_the_engines_meet() {
    for flags in ["", "--goal paired --size 2x4", "--all --size 3x2 --goal snail"] {
        run(&format!("stress --seed 1 {flags}")).on_stdout(0, "AC   the engines  right on");
    }
    run("stress --all --size 3x4").on_stderr(2, "could not finish");
}

#[test]
fn one_signal_ends_a_long_run_of_the_engines() {
    let folder = TestFolder::new();
    let mut child = folder.command("stress --count 100000000 --progress always").spawn().unwrap();
    // The bar shows that the run is under way once it has a percentage.
    let mut stderr = child.stderr.take().unwrap();
    let mut shown = String::new();
    while !shown.contains('%') {
        let mut bytes = [0; 4096];
        let len = std::io::Read::read(&mut stderr, &mut bytes).unwrap();
        assert!(len > 0, "it ended by itself: {shown}");
        shown += &String::from_utf8_lossy(&bytes[..len]);
    }
    signal(&child, "TERM");
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(143));
    assert!(output.stdout.starts_with(b"AC   the engines  interrupted; right on "));
}

/// A right program that adds the boards that it gets to the file `sent`.
fn recorder() -> String {
    format!("-- sh -c 'tee -a sent | \"$0\" solve' '{}'", env!("CARGO_BIN_EXE_tilejudge"))
}

#[test]
fn no_board_is_tried_twice_and_what_is_claimed_was_tried() {
    let folder = TestFolder::new();
    folder
        .run(&format!("stress --seed 1 -j 1 --count 5000 --batch 999 {}", recorder()))
        .on_stdout(0, "right on 5000 boards, among them every board of up to 13 moves");
    let sent = folder.read("sent");
    assert_eq!(sent.lines().collect::<std::collections::HashSet<_>>().len(), 5000);
    let answers = folder.run("solve sent").ok();
    // OEIS A089473 has 2,874 boards of up to 13 moves, and 1,893 of 14.
    let up_to =
        |most| answers.lines().filter(|line| line.parse().is_ok_and(|n: u8| n <= most)).count();
    assert!(up_to(13) == 2874 && up_to(14) < 2874 + 1893);
}

#[test]
fn a_time_takes_the_place_of_a_count() {
    let folder = TestFolder::new();
    let ran = folder.run(&format!("stress --time 0.001 -j 1 {}", recorder())).on_stdout(0, "AC");
    let sent = folder.read("sent").lines().count();
    assert!((1..1000).contains(&sent) && ran.out.contains(&format!("right on {sent} board")));
    folder.run("stress --time 5 --count 5").on_stderr(2, "cannot be used with");
    let ran = folder.run("stress --seed 1 --time 600 --solution testdata/programs/nine-moves.c");
    let again = ran.out.lines().find_map(|line| line.strip_prefix("search again: tilejudge "));
    assert_eq!(folder.run(again.unwrap()).out.lines().next(), ran.out.lines().next());
}

#[test]
fn rare_bugs_pass_the_classic_cases_but_not_a_whole_suite() {
    let folder = TestFolder::new();
    folder.run("gen --suite plain --seed 1 --count 28").ok();
    folder.run("gen --suite strong --seed 1").ok();
    folder
        .run("grade plain --sandbox off --solution testdata/programs/rare")
        .on_stdout(0, "2 of 2");
    let ran = folder
        .run("grade strong --sandbox off --solution testdata/programs/rare")
        .on_stdout(1, "0 of 2");
    assert_eq!(ran.out.matches("every wrong answer is 2 moves too long").count(), 2, "{}", ran.out);
    folder.run("grade strong --solution testdata/programs/right/astar.c").on_stdout(0, "64 of 64");
}

#[test]
fn one_persons_counterexample_tests_everyone() {
    let folder = TestFolder::new();
    folder
        .run("stress --seed 1 --save finds --solution testdata/programs/nine-moves.c")
        .on_stdout(1, "WA");
    folder.run("stress --seed 1 --save finds -- echo 0").on_stdout(1, "finds/failure-2.in");
    folder
        .run("grade testdata/cases finds --sandbox off --solution testdata/class")
        .on_stdout(1, "/8");
}
