//! What is left when `grade` is stopped by a signal.

use std::fs;
use std::process::Child;

use crate::common::*;

/// Starts grading a right program and then one that sleeps, and waits until that one runs. `before`
/// goes before the command.
fn start_grading(folder: &TestFolder, before: &str) -> Child {
    folder.write("children", "").write("tmp/.keep", "");
    let [right, sleeps] = ["never-reads", "sleeps"]
        .map(|name| project(&format!("testdata/programs/unruly/{name}.c")));
    let grade = r#"exec "$0" grade 1.in -j 1 --time-limit 60 --report r.json --scores s.csv --solution "$1" --solution "$2""#;
    let mut command = folder.shell(&format!("{before} {grade}"));
    command
        .args([right, sleeps])
        .env("CHILDREN", folder.path("children"))
        .env("TMPDIR", folder.path("tmp"));
    let child = command.spawn().unwrap();
    wait_until(|| !folder.read("children").is_empty());
    child
}

#[test]
fn a_stopped_run_cleans_up_and_puts_what_was_finished_beside_the_old_reports() {
    for (name, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let folder = with_case();
        folder.write("s.csv", "last week's");
        let child = start_grading(&folder, "");
        signal(&child, name);
        // The supervisor holds stderr, so this also waits for its clean-up.
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(code));
        assert!(String::from_utf8(output.stderr).unwrap().contains("s.partial.csv"));
        folder.assert_children_are_gone(1);
        assert_eq!(
            folder.list(""),
            ["1.in", "children", "r.partial.json", "s.csv", "s.partial.csv", "tmp"]
        );
        assert_eq!(folder.list("tmp"), [".keep"]);
        assert_eq!(folder.read("s.csv"), "last week's");
        assert!(folder.read("s.partial.csv").ends_with("never-reads.c,1,1,100.00\n"));
        assert_eq!(folder.read("r.partial.json").matches("\"verdict\"").count(), 1);
    }
}

#[test]
fn under_nohup_a_hangup_does_not_stop_it() {
    let folder = with_case();
    let child = start_grading(&folder, "trap '' HUP;");
    // The first signal to be handled decides the exit code.
    signal(&child, "HUP");
    signal(&child, "TERM");
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(143));
}

#[test]
fn the_supervisor_ends_the_program_when_tilejudge_is_killed() {
    let folder = with_case();
    let child = start_grading(&folder, "");
    signal(&child, "KILL");
    child.wait_with_output().unwrap();
    folder.assert_children_are_gone(1);
}

#[test]
fn the_program_and_its_child_end_when_the_supervisor_is_killed_too() {
    let folder = with_case();
    // Left alone, each would live for 20 s and then say so.
    let program = "(sleep 20; touch survived) & echo $PPID $$ $! > ids; mv ids pids; sleep 20; touch survived";
    let mut child = folder
        .command(&format!("grade 1.in --time-limit 60 -- sh -c '{program}'"))
        .spawn()
        .unwrap();
    wait_until(|| folder.path("pids").exists());
    let pids = folder.read("pids");
    let pids: Vec<&str> = pids.split_whitespace().collect();
    // Stopped first, tilejudge cannot clean up in the moment between the two kills.
    signal(&child, "STOP");
    finish(folder.shell(&format!("kill -KILL {}", pids[0]))).ok();
    signal(&child, "KILL");
    child.wait().unwrap();
    let has_ended = |pid: &&str| match fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(stat) => stat.contains(") Z "),
        Err(_) => true,
    };
    wait_until(|| pids.iter().all(has_ended));
    assert!(!folder.path("survived").exists());
}
