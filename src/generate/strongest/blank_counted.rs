//! Boards on which IDA* goes wrong if its estimate counts the blank as a tile.
//!
//! That is the commonest mistake of all, but it hides well. It raises the bound only where Manhattan
//! distance is exact and the blank is far from its goal cell. Even then the search goes wrong only if it
//! tries a detour before the shortest path, which depends on its order of moves.

use super::graph::Graph;
use super::orders::{FailuresByBoard, Order, covering_boards, orders};
use crate::generate::by_depth::Depths;
use crate::puzzle::{Board, MAX_CELLS};

/// So many boards are tried, from the shallowest on.
const CANDIDATES: usize = 1000;

/// Boards on which the search fails, best first: some for every order of moves under which it ever does.
pub fn failing_boards(graph: &Graph, depths: &Depths) -> Vec<Board> {
    let search = FlawedSearch::new(graph);
    // A detour is two moves too long, and its last move but one overshoots by one more.
    let overshoots = |place: usize| search.estimate(place) >= graph.nodes[place].depth + 3;
    let is_candidate = |&place: &usize| {
        let node = &graph.nodes[place];
        depths.contains(&node.depth)
            && node.shortest_paths == 1.0
            && node.detours > 0.0
            && graph.path(place).any(overshoots)
    };
    let mut failures = FailuresByBoard::new();
    let orders: Vec<Order> = orders().collect();
    for place in (0..graph.nodes.len()).filter(is_candidate).take(CANDIDATES) {
        let node = &graph.nodes[place];
        for (nth, &order) in orders.iter().enumerate() {
            if search.moves(place, order) > node.depth {
                *failures.entry(node.board.key()).or_default() |= 1 << nth;
            }
        }
    }
    covering_boards(&failures, graph.nodes[0].board.size())
}

struct FlawedSearch<'a> {
    graph: &'a Graph,
    /// For each tile and cell, the moves from there to the tile's goal cell.
    distances: [[u8; MAX_CELLS]; MAX_CELLS],
}

impl FlawedSearch<'_> {
    fn new(graph: &Graph) -> FlawedSearch<'_> {
        let goal = graph.nodes[0].board;
        let cols = goal.size().cols();
        let mut distances = [[0; MAX_CELLS]; MAX_CELLS];
        for (home, tile) in goal.tiles().enumerate() {
            distances[usize::from(tile)] = std::array::from_fn(|cell| {
                ((cell / cols).abs_diff(home / cols) + (cell % cols).abs_diff(home % cols)) as u8
            });
        }
        FlawedSearch { graph, distances }
    }

    fn estimate(&self, place: usize) -> u8 {
        let tiles = self.graph.nodes[place].board.tiles().enumerate();
        tiles.map(|(cell, tile)| self.distances[usize::from(tile)][cell]).sum()
    }

    /// The search's answer for the board at `start`.
    fn moves(&self, start: usize, order: Order) -> u8 {
        let mut bound = self.graph.nodes[start].depth;
        loop {
            if let Some(moves) = self.first_path(start, start, bound, order) {
                return moves;
            }
            bound += 1;
        }
    }

    /// The length of the first path within `moves_left`.
    fn first_path(
        &self,
        place: usize,
        came_from: usize,
        moves_left: u8,
        order: Order,
    ) -> Option<u8> {
        // The true depth only spares the search branches in which it would find nothing.
        if self.graph.nodes[place].depth > moves_left || self.estimate(place) > moves_left {
            return None;
        }
        if place == 0 {
            return Some(0);
        }
        let onward = order.into_iter().filter_map(|step| self.graph.after(place, step));
        let mut onward = onward.filter(|&next| next != came_from);
        Some(1 + onward.find_map(|next| self.first_path(next, place, moves_left - 1, order))?)
    }
}
