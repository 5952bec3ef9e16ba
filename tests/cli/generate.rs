use std::collections::{HashMap, HashSet};

use crate::common::*;

fn distinct(text: &str) -> usize {
    text.lines().collect::<HashSet<_>>().len()
}

#[test]
fn all_gives_every_arrangement_once() {
    let boards = run("gen --all").ok();
    assert_eq!((boards.lines().count(), distinct(&boards)), (362_880, 362_880));
    assert_eq!(pipe("solve", boards).ok().matches("-1").count(), 181_440);
}

#[test]
fn a_printed_seed_repeats_the_run() {
    let ran = run("gen --count 5");
    assert_eq!(run(&format!("gen --count 5 --{}", ran.err)).ok(), ran.out);
}

#[test]
fn the_unsolvable_share_is_kept() {
    for (share, expected) in [("0", 0..=0), ("0.25", 4700..=5300), ("1", 20_000..=20_000)] {
        let boards = run(&format!("gen --count 20000 --seed 1 --unsolvable-share {share}")).ok();
        assert!(expected.contains(&pipe("solve", boards).ok().matches("-1").count()), "{share}");
    }
}

/// Pearson's statistic must lie within five standard deviations of its mean.
#[test]
fn boards_are_uniform_over_what_was_asked_for() {
    for (flags, kinds) in [
        ("--unsolvable-share 0.5", 362_880),
        ("--size 3x2", 360),
        ("--depth 3..12", 1843),
        ("--size 2x2 --goal paired --depth 1..2 --format jsonl", 96),
    ] {
        let draws = (4 * kinds).max(100_000);
        let (boards, mut counts) =
            (run(&format!("gen --seed 5 --count {draws} {flags}")).ok(), HashMap::new());
        boards.lines().for_each(|board| *counts.entry(board).or_insert(0.0) += 1.0);
        let (mean, freedom) = (draws as f64 / kinds as f64, kinds as f64 - 1.0);
        let unseen = (kinds - counts.len()) as f64 * mean;
        let statistic =
            counts.values().map(|count: &f64| (count - mean).powi(2) / mean).sum::<f64>() + unseen;
        assert!((statistic - freedom).abs() < 5.0 * (2.0 * freedom).sqrt(), "{flags}: {statistic}");
    }
}
