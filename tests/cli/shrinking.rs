use crate::common::*;

const DEEPEST: &str = "8?6?7?2?5?4?3?x?1|6?4?7?8?5?x?3?2?1";

/// Wrong on the boards that `pattern` matches, and quick to start.
fn wrong_on(pattern: &str) -> String {
    let script =
        format!("read b; case $b in {pattern}) echo 99;; *) echo $b | \"$0\" solve;; esac");
    format!("-- sh -c '{script}' '{}'", env!("CARGO_BIN_EXE_tilejudge"))
}

#[test]
fn shrinking_finds_the_one_shallower_failure_and_says_that_it_is_the_shallowest() {
    // One of the 116 boards of 8 moves, and the two of 31.
    let program = wrong_on(&format!("1?3?x?4?2?8?7?6?5|{DEEPEST}"));
    let folder = TestFolder::new();
    folder
        .run(&format!("stress --seed 1 --count 28 --time-limit 30 --save . {program}"))
        .on_stdout(
            1,
            "This is the shallowest failure: it is right on the 152 boards of fewer moves.",
        );
    assert_eq!(
        [folder.read("failure.in"), folder.read("failure.ans")],
        ["1 3 x 4 2 8 7 6 5\n", "8\n"]
    );
}

#[test]
fn a_failure_is_saved_before_it_is_shrunk_and_is_not_called_the_shallowest_unless_shown() {
    let folder = TestFolder::new();
    let program = wrong_on(DEEPEST);
    let ran = folder
        .interrupt(&format!("stress --seed 1 --save . {program}"), "failure.ans")
        .on_stdout(130, "a smaller failure may exist");
    assert!(!ran.out.contains("shallowest"), "{ran:?}");
    assert_eq!(folder.read("failure.ans"), "31\n");
}
