//! Among the boards that are likely to expose a bug, chooses some whose shortest paths differ from each
//! other.
//!
//! A flawed heuristic misleads a search only at certain boards, so a case exposes the flaw only if its
//! path goes through one of them. The most promising boards share most of their paths, and would all
//! catch the same bugs. So each candidate is scored by the features of its path that earlier choices
//! lack.
//!
//! A feature is either a board on the path, or a misplaced tile and its cell on a board where
//! Manhattan distance is nearly exact. Only on such boards can a small error make the heuristic
//! overestimate.

use std::collections::BinaryHeap;

use super::graph::{GOAL, Graph};
use crate::puzzle::{Board, Heuristic, MAX_CELLS, Puzzle};

/// Boards are chosen for what is new on their shortest paths, and this is the score for a misplaced
/// tile in a cell where no chosen board's path has had it. A whole board that is on no chosen path
/// scores 1.
const TILE_WORTH: f32 = 0.5;
/// The factor that makes boards less attractive when a similar one has been chosen. A candidate
/// scores for each board and each misplaced tile along its shortest path. Whenever a candidate is
/// chosen, the scores of everything on its path are multiplied by this factor.
const WORTH_KEPT: f32 = 0.1;
/// The number of amounts by which Manhattan distance may fall short of a board's true distance and
/// still count as nearly exact. The shortfall is always even, so 2 allows shortfalls of 0 and 2
/// moves.
const SHORTFALLS: usize = 2;

/// A rotation or reflection of the board, as the destination of each cell.
type Symmetry = [u8; MAX_CELLS];

/// Greedily chooses up to `count` boards from `candidates`, which are node indices in `graph`. It
/// prefers boards that are likely to expose a bug and whose shortest paths differ from those already
/// chosen. The best board comes first.
pub fn choose(graph: &Graph, candidates: &[usize], count: usize) -> Vec<Board> {
    // `worth[feature]` is the score that a candidate earns if its shortest path has that feature.
    // The first features are whole boards, by node index. The rest are misplaced tiles in
    // particular cells.
    let mut worth = vec![1.0; graph.nodes.len()];
    worth.resize(graph.nodes.len() + SHORTFALLS * MAX_CELLS * MAX_CELLS, TILE_WORTH);
    let with_one_path =
        candidates.iter().filter(|&&index| graph.nodes[index].shortest_paths == 1.0);
    let candidates: Vec<(usize, Vec<usize>)> =
        with_one_path.map(|&index| (index, features(graph, index))).collect();
    // Non-negative floats sort in the same order as their bit patterns, so the bits can be the heap's
    // key.
    let value = |nth: usize, worth: &[f32]| {
        let (index, features) = &candidates[nth];
        let novelty: f32 = features.iter().map(|&feature| worth[feature]).sum();
        (graph.nodes[*index].strength() * novelty).to_bits()
    };

    // A candidate's value can only fall as other boards are chosen. So if the top candidate's value has
    // not changed since it was queued, that candidate is the best, and the others need not be
    // re-evaluated.
    let mut queue: BinaryHeap<(u32, usize)> =
        (0..candidates.len()).map(|nth| (value(nth, &worth), nth)).collect();
    let mut chosen = Vec::new();
    while chosen.len() < count
        && let Some((queued_value, nth)) = queue.pop()
    {
        let present_value = value(nth, &worth);
        if present_value < queued_value {
            queue.push((present_value, nth));
            continue;
        }
        let (index, features) = &candidates[nth];
        features.iter().for_each(|&feature| worth[feature] *= WORTH_KEPT);
        chosen.push(graph.nodes[*index].board);
    }
    chosen
}

fn features(graph: &Graph, start: usize) -> Vec<usize> {
    let goal = graph.nodes[GOAL].board;
    let mut homes = [0; MAX_CELLS];
    for (cell, tile) in goal.tiles().enumerate() {
        homes[usize::from(tile)] = cell;
    }
    let keeps_the_goal = |symmetry: &Symmetry| usize::from(symmetry[goal.blank()]) == goal.blank();
    let symmetries: Vec<Symmetry> = goal.size().symmetries().filter(keeps_the_goal).collect();
    let mut features = Vec::new();
    for index in graph.path(start) {
        let node = &graph.nodes[index];
        features.push(graph.index_of(first_mirror_image(node.board, goal, &symmetries)));
        let estimate = Heuristic::Manhattan.of(Puzzle { board: node.board, goal }) as usize;
        let shortfall = (usize::from(node.depth) - estimate) / 2;
        if shortfall >= SHORTFALLS {
            continue;
        }
        for (cell, tile) in node.board.tiles().map(usize::from).enumerate() {
            if cell != homes[tile] {
                features
                    .push(graph.nodes.len() + (shortfall * MAX_CELLS + tile) * MAX_CELLS + cell);
            }
        }
    }
    features.sort_unstable();
    features.dedup();
    features
}

/// Returns one canonical board for `board` and its mirror images, which most heuristics cannot tell
/// apart.
fn first_mirror_image(board: Board, goal: Board, symmetries: &[Symmetry]) -> Board {
    let image = |&symmetry: &Symmetry| {
        board.transformed(symmetry).relabelled(goal.transformed(symmetry), goal)
    };
    symmetries.iter().map(image).min_by_key(|image| image.key()).unwrap_or(board)
}
