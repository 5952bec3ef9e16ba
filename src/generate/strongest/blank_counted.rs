//! Finds boards on which IDA* returns too long a path if its heuristic counts the blank as a tile.
//!
//! Counting the blank is the most common mistake of all, but few boards expose it. The heuristic
//! overestimates enough to matter only where Manhattan distance is already exact, or nearly so, and
//! the blank is far from its goal cell. Even then, the answer is wrong only if the search tries a
//! longer path before the shortest one, which depends on the order in which it tries moves.

use super::graph::{GOAL, Graph};
use super::orders::{FailuresByBoard, Order, covering_boards, orders};
use crate::generate::by_depth::Depths;
use crate::puzzle::{Board, MAX_CELLS};

/// The number of boards on which to simulate the flawed search, starting with those nearest the goal.
const CANDIDATES: usize = 1000;

/// Returns boards on which IDA* finds too long a path if its heuristic counts the blank. Whether a
/// board exposes the bug depends on the order in which the search tries the four moves. So boards
/// are chosen to catch as many of the 24 orders as possible, and the one that catches most is
/// first.
pub fn failing_boards(graph: &Graph, depths: &Depths) -> Vec<Board> {
    let search = FlawedSearch::new(graph);
    // To save time, simulate only boards where the flawed heuristic overestimates by 3 or more
    // somewhere on the shortest path. Otherwise IDA* finds the shortest path before its bound
    // reaches `depth + 3`, and a wrong path needs that bound: it has at least `depth + 2` moves,
    // and counting the blank adds 1 to the estimate just before the goal.
    let overshoots = |index: usize| search.estimate(index) >= graph.nodes[index].depth + 3;
    let is_candidate = |&index: &usize| {
        let node = &graph.nodes[index];
        depths.contains(&node.depth)
            && node.shortest_paths == 1.0
            && node.detours > 0.0
            && graph.path(index).any(overshoots)
    };
    let mut failures = FailuresByBoard::new();
    let orders: Vec<Order> = orders().collect();
    for index in (0..graph.nodes.len()).filter(is_candidate).take(CANDIDATES) {
        let node = &graph.nodes[index];
        for (nth, &order) in orders.iter().enumerate() {
            if search.moves(index, order) > node.depth {
                *failures.entry(node.board.key()).or_default() |= 1 << nth;
            }
        }
    }
    covering_boards(&failures, graph.nodes[GOAL].board.size())
}

/// A simulation of IDA* with a Manhattan distance that wrongly includes the blank.
struct FlawedSearch<'a> {
    graph: &'a Graph,
    /// `distances[tile][cell]` is the number of moves from `cell` to the tile's goal cell.
    distances: [[u8; MAX_CELLS]; MAX_CELLS],
}

impl FlawedSearch<'_> {
    fn new(graph: &Graph) -> FlawedSearch<'_> {
        let goal = graph.nodes[GOAL].board;
        let cols = goal.size().cols();
        let mut distances = [[0; MAX_CELLS]; MAX_CELLS];
        for (home, tile) in goal.tiles().enumerate() {
            distances[usize::from(tile)] = std::array::from_fn(|cell| {
                ((cell / cols).abs_diff(home / cols) + (cell % cols).abs_diff(home % cols)) as u8
            });
        }
        FlawedSearch { graph, distances }
    }

    fn estimate(&self, index: usize) -> u8 {
        let tiles = self.graph.nodes[index].board.tiles().enumerate();
        tiles.map(|(cell, tile)| self.distances[usize::from(tile)][cell]).sum()
    }

    /// Returns the number of moves that the flawed search reports for the board at node index `start`.
    fn moves(&self, start: usize, order: Order) -> u8 {
        let mut bound = self.graph.nodes[start].depth;
        loop {
            if let Some(moves) = self.first_path(start, start, bound, order) {
                return moves;
            }
            bound += 1;
        }
    }

    /// Searches depth-first from the node at `index`, and returns the length of the first path to the
    /// goal that has at most `moves_left` moves.
    fn first_path(
        &self,
        index: usize,
        came_from: usize,
        moves_left: u8,
        order: Order,
    ) -> Option<u8> {
        // The `estimate` test is the flawed search's own pruning. The `depth` test uses the true
        // distance from the goal, and only speeds up the simulation: it skips branches in which the
        // flawed search would find nothing.
        if self.graph.nodes[index].depth > moves_left || self.estimate(index) > moves_left {
            return None;
        }
        if index == 0 {
            return Some(0);
        }
        let onward = order.into_iter().filter_map(|step| self.graph.after(index, step));
        let mut onward = onward.filter(|&next| next != came_from);
        Some(1 + onward.find_map(|next| self.first_path(next, index, moves_left - 1, order))?)
    }
}
