//! The boards that are most likely to expose a rare bug, worked out from the whole graph.
//!
//! A search that is not quite optimal goes wrong only if it overlooks every shortest path, and finds a
//! longer one. So a board is strong if it has few shortest paths and many detours, which are paths two moves
//! too long. The first boards matter most, as a suite has room for few: `varied` keeps them from being
//! alike, and `two_ended` and `blank_counted` add those for two bugs that no ranking finds.
//!
//! What `gen --suite --count` writes is a promise to users, so change nothing here that moves it.

mod blank_counted;
mod graph;
mod orders;
mod two_ended;
mod varied;

use std::collections::HashSet;

use super::{DepthSampler, Random};
use crate::puzzle::{Board, MAX_RANKED_CELLS, Puzzle};
use graph::Graph;

/// So many boards are chosen to be unlike each other. By then, strength alone does as well.
const VARIED: usize = 100;
/// They are chosen from so many of the strongest.
const CANDIDATES: usize = 3000;
/// So many boards come before those for a two-ended search. On 3x3, all then fit in 64 cases.
const BEFORE_TWO_ENDED: usize = 18;

/// Up to `count` boards at the sampler's depths, strongest first. There are none above 10 cells.
pub fn strongest(sampler: &DepthSampler, count: usize) -> Vec<Puzzle> {
    let goal = sampler.by_depth.first_goal();
    if goal.size().cells() > MAX_RANKED_CELLS {
        return Vec::new();
    }
    let graph = &Graph::new(goal);
    let ranked = ranked(graph, sampler, count.max(CANDIDATES));
    let mut varied =
        varied::choose(graph, &ranked[..ranked.len().min(CANDIDATES)], VARIED).into_iter();

    let mut boards: Vec<Board> = blank_counted::failing_boards(graph, &sampler.allowed);
    boards.extend(varied.by_ref().take(BEFORE_TWO_ENDED.saturating_sub(boards.len())));
    boards.extend(two_ended::failing_boards(graph, &sampler.allowed));
    boards.extend(varied);
    boards.extend(ranked.into_iter().map(|place| graph.nodes[place].board));

    let (mut seen, random) = (HashSet::new(), &mut Random::new(0));
    let distinct = boards.into_iter().filter(|&board| seen.insert(board)).take(count);
    distinct.map(|board| sampler.by_depth.with_own_goal(Puzzle { board, goal }, random)).collect()
}

/// The places of the `count` strongest boards, in order.
fn ranked(graph: &Graph, sampler: &DepthSampler, count: usize) -> Vec<usize> {
    let allowed =
        graph.nodes.iter().zip(0..).filter(|(node, _)| sampler.allowed.contains(&node.depth));
    let mut ranked: Vec<(f32, usize)> =
        allowed.map(|(node, place)| (node.strength(), place)).collect();
    let strongest_first =
        |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if count < ranked.len() {
        ranked.select_nth_unstable_by(count, strongest_first);
        ranked.truncate(count);
    }
    ranked.sort_unstable_by(strongest_first);
    ranked.into_iter().map(|(_, place)| place).collect()
}
