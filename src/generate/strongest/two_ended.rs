//! Finds boards on which a flawed bidirectional BFS misses the point where its two halves meet.
//!
//! The flawed search takes one board from each queue, checks whether the other half has reached
//! either board, and then expands both. If the two boards are neighbours on the only shortest path,
//! the halves cross without noticing, and may then meet on a longer path first. For that to happen,
//! both boards must have the same index in their queues, which depends on the order in which the
//! search tries moves. The coincidence is so rare that the boards chosen for other bugs do not
//! expose it.

use super::graph::{GOAL, Graph, Node};
use super::orders::{FailuresByBoard, Order, covering_boards, orders};
use crate::generate::by_depth::Depths;
use crate::puzzle::{Board, Move};

/// The number of entries to examine in each of the bidirectional BFS's two queues. On 3x3, this reaches
/// boards that need about 19 moves.
const MAX_QUEUE_LEN: usize = 400;

/// Returns boards on which a flawed bidirectional BFS finds too long a path. Whether a board
/// exposes the bug depends on the order in which the search tries the four moves. So boards are
/// chosen to catch as many of the 24 orders as possible, and the one that catches most is first.
pub fn failing_boards(graph: &Graph, depths: &Depths) -> Vec<Board> {
    let mut ends = [(); 2].map(|()| Search::new(graph));
    let mut failures = FailuresByBoard::new();
    for (nth, order) in orders().enumerate() {
        for start in crossing_starts(graph, order, &mut ends[0]) {
            let Node { board, depth, .. } = graph.nodes[start];
            if depths.contains(&depth) {
                let wrong = answers_of_search(start, order, &mut ends)
                    .map(|moves| u64::from(moves > depth));
                *failures.entry(board.key()).or_default() |=
                    (wrong[0] | wrong[1] << 1) << (2 * nth);
            }
        }
    }
    covering_boards(&failures, graph.nodes[GOAL].board.size())
}

/// Returns the node indices of the start boards for which the forward and backward halves of a
/// bidirectional BFS pass each other on the only shortest path without noticing. That happens when
/// the two queues hold neighbouring boards at the same index.
///
/// Running a BFS from every start board would be slow. But start boards with the blank in the same
/// cell have the same queue, apart from the numbering of the tiles, so one BFS per cell is enough.
/// For each queue index, this function finds the numbering that makes the two queues' boards
/// neighbours, and applies it to the start board.
fn crossing_starts(graph: &Graph, order: Order, search: &mut Search<'_>) -> Vec<usize> {
    let goal = graph.nodes[GOAL].board;
    let from_goal = search.queue_prefix(GOAL, order);
    let mut starts = Vec::new();
    for cell in 0..goal.size().cells() {
        // Any board with the blank in this cell will do, because its tiles are renumbered below.
        let start = graph.nodes.iter().position(|node| node.board.blank() == cell);
        let start = start.expect("the blank can reach every cell");
        for (&(ahead, moves), &(behind, rest)) in
            search.queue_prefix(start, order).iter().zip(&from_goal)
        {
            let mut neighbours = Move::ALL.into_iter().filter_map(|step| behind.moved(step));
            if let Some(neighbour) = neighbours.find(|next| next.blank() == ahead.blank()) {
                let index = graph.index_of(graph.nodes[start].board.relabelled(ahead, neighbour));
                let node = &graph.nodes[index];
                if node.depth == moves + 1 + rest
                    && node.shortest_paths == 1.0
                    && node.detours > 0.0
                {
                    starts.push(index);
                }
            }
        }
    }
    starts
}

/// Simulates a flawed bidirectional BFS, and returns the path length that it reports. In each step,
/// the search takes one board from each queue, and stops if the opposite half has reached either
/// board. The length can depend on which board is checked first, so both lengths are returned: with
/// the forward half's board checked first, and with the backward half's.
fn answers_of_search(start: usize, order: Order, ends: &mut [Search<'_>; 2]) -> [u8; 2] {
    ends[0].restart(start);
    ends[1].restart(GOAL);
    let mut queue_index = 0;
    loop {
        let [forward, backward] = [0, 1].map(|side| {
            let (node, moves) = ends[side].queue[queue_index];
            Some(moves + ends[1 - side].depths[node]?)
        });
        if let (Some(first), Some(second)) = (forward.or(backward), backward.or(forward)) {
            return [first, second];
        }
        ends.iter_mut().for_each(|end| end.expand(queue_index, order));
        queue_index += 1;
    }
}

/// A plain BFS over the graph's node indices. Nodes stay in `queue` after they are expanded, so they
/// can be looked up by their position in it.
struct Search<'a> {
    graph: &'a Graph,
    /// The nodes in the order in which they were reached, each with its depth.
    queue: Vec<(usize, u8)>,
    /// The depth of each node that has been reached.
    depths: Vec<Option<u8>>,
}

impl Search<'_> {
    fn new(graph: &Graph) -> Search<'_> {
        Search { graph, queue: Vec::new(), depths: vec![None; graph.nodes.len()] }
    }

    fn restart(&mut self, start: usize) {
        for (node, _) in self.queue.drain(..) {
            self.depths[node] = None;
        }
        self.reach(start, 0);
    }

    fn reach(&mut self, node: usize, depth: u8) {
        if self.depths[node].is_none() {
            self.depths[node] = Some(depth);
            self.queue.push((node, depth));
        }
    }

    fn expand(&mut self, queue_index: usize, order: Order) {
        let (node, depth) = self.queue[queue_index];
        for step in order {
            if let Some(next) = self.graph.after(node, step) {
                self.reach(next, depth + 1);
            }
        }
    }

    /// Returns the first boards in the queue of a search from `start`, each with its depth.
    fn queue_prefix(&mut self, start: usize, order: Order) -> Vec<(Board, u8)> {
        self.restart(start);
        let mut queue_index = 0;
        while queue_index < self.queue.len() && self.queue.len() < MAX_QUEUE_LEN {
            self.expand(queue_index, order);
            queue_index += 1;
        }
        self.queue.iter().map(|&(node, depth)| (self.graph.nodes[node].board, depth)).collect()
    }
}
