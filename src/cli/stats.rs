//! What `solve --stats` prints.

use std::fmt::Write;
use std::time::Duration;

use indicatif::HumanCount;

use crate::search::{Answer, Effort, PackedAnswer};

const BAR_WIDTH: u64 = 40;

pub struct Histogram([u64; 256]);

impl Histogram {
    pub fn new() -> Histogram {
        Histogram([0; 256])
    }

    pub fn add(&mut self, answers: &[PackedAnswer]) {
        answers.iter().for_each(|answer| self.0[answer.index()] += 1);
    }

    pub fn report(&self, elapsed: Duration, effort: Effort) -> String {
        let solved = PackedAnswer::all()
            .into_iter()
            .zip(self.0)
            .filter(|(answer, _)| answer.get().moves().is_some());
        let (boards, most) =
            (self.0.iter().sum::<u64>(), solved.map(|(_, count)| count).max().unwrap_or(0));
        let mut text = format!("{:>10}  {:>11}\n", "moves", "boards");
        for (answer, count) in
            PackedAnswer::all().into_iter().zip(self.0).filter(|&(_, count)| count > 0)
        {
            let (label, bar) = match answer.get() {
                Answer::Moves(moves) => (moves.to_string(), (count * BAR_WIDTH).div_ceil(most)),
                Answer::Unsolvable => ("unsolvable".into(), 0),
                Answer::Timeout => ("timeout".into(), 0),
                Answer::Invalid => ("invalid".into(), 0),
            };
            let row = format!(
                "{label:>10}  {:>11}  {}",
                HumanCount(count).to_string(),
                "#".repeat(bar as usize)
            );
            _ = writeln!(text, "{}", row.trim_end());
        }
        if effort.nodes > 0 {
            let [building, searching] =
                [effort.building, effort.searching].map(|time| time.as_secs_f64());
            let nodes = HumanCount(effort.nodes);
            _ = writeln!(
                text,
                "ida: {nodes} nodes, tables {building:.3} s, search {searching:.3} s over all workers"
            );
        }
        let (seconds, noun) = (elapsed.as_secs_f64(), if boards == 1 { "board" } else { "boards" });
        let rate = HumanCount((boards as f64 / seconds) as u64);
        text + &format!("{} {noun} in {seconds:.3} s, {rate} a second", HumanCount(boards))
    }
}
