//! Boards on which a two-ended BFS can miss the meeting of its two ends.
//!
//! Such a search takes a board from each queue, looks whether the other end has reached either, and then
//! expands both. If the two are neighbours on the only shortest path, they pass each other unseen, and a
//! longer meeting may come first. That needs both to have the same place in their queues, which is so rare
//! that no ranking finds it, and it depends on the order in which the search tries the moves.

use super::graph::{Graph, slot};
use super::orders::{FailuresByBoard, Order, covering_boards, orders};
use crate::generate::by_depth::Depths;
use crate::puzzle::{Board, Move};

/// How far into the queues to look. This reaches boards of about 19 moves on 3x3.
const TURNS: usize = 400;

/// Boards on which the search fails, best first: some for every order of moves under which it ever does.
pub fn failing_boards(graph: &Graph, depths: &Depths) -> Vec<Board> {
    let goal = graph.nodes[0].board;
    let mut ends = [(); 2].map(|()| Search::new(graph.nodes.len()));
    let mut failures = FailuresByBoard::new();
    for (nth, order) in orders().enumerate() {
        for board in passing_boards(graph, order, &mut ends[0]) {
            let depth = graph.nodes[graph.place(board)].depth;
            if depths.contains(&depth) {
                let wrong =
                    meetings(board, goal, order, &mut ends).map(|moves| u64::from(moves > depth));
                *failures.entry(board.key()).or_default() |=
                    (wrong[0] | wrong[1] << 1) << (2 * nth);
            }
        }
    }
    covering_boards(&failures, goal.size())
}

/// The boards whose two ends pass each other on their only shortest path.
///
/// A queue depends on its start's blank alone, but for the tiles' names. So one queue for each cell serves
/// all boards: rename its tiles so that a board in it is next to the goal's board of the same turn.
fn passing_boards(graph: &Graph, order: Order, search: &mut Search) -> Vec<Board> {
    let goal = graph.nodes[0].board;
    let from_goal = search.first_turns(goal, order);
    let mut boards = Vec::new();
    for cell in 0..goal.size().cells() {
        let start = Board::ordered(goal.size(), cell);
        for (&(ahead, moves), &(behind, rest)) in
            search.first_turns(start, order).iter().zip(&from_goal)
        {
            let mut neighbours = Move::ALL.into_iter().filter_map(|step| behind.moved(step));
            if let Some(neighbour) = neighbours.find(|next| next.blank() == ahead.blank()) {
                let node = &graph.nodes[graph.place(start.relabelled(ahead, neighbour))];
                if node.depth == moves + 1 + rest
                    && node.shortest_paths == 1.0
                    && node.detours > 0.0
                {
                    boards.push(node.board);
                }
            }
        }
    }
    boards
}

/// What the search answers if it looks at the start's end first, and if it looks at the goal's.
fn meetings(start: Board, goal: Board, order: Order, ends: &mut [Search; 2]) -> [u8; 2] {
    ends[0].restart(start);
    ends[1].restart(goal);
    let mut turn = 0;
    loop {
        let [forward, backward] = [0, 1].map(|side| {
            let (board, moves) = ends[side].queue[turn];
            Some(moves + ends[1 - side].depth_of(board)?)
        });
        if let (Some(first), Some(second)) = (forward.or(backward), backward.or(forward)) {
            return [first, second];
        }
        ends.iter_mut().for_each(|end| end.expand(turn, order));
        turn += 1;
    }
}

/// A plain BFS, whose queue keeps the boards that have left it.
struct Search {
    /// Each board with its depth.
    queue: Vec<(Board, u8)>,
    /// For each slot.
    depths: Vec<Option<u8>>,
}

impl Search {
    fn new(slots: usize) -> Search {
        Search { queue: Vec::new(), depths: vec![None; slots] }
    }

    fn restart(&mut self, start: Board) {
        for (board, _) in self.queue.drain(..) {
            self.depths[slot(board)] = None;
        }
        self.reach(start, 0);
    }

    fn reach(&mut self, board: Board, depth: u8) {
        let known = &mut self.depths[slot(board)];
        if known.is_none() {
            *known = Some(depth);
            self.queue.push((board, depth));
        }
    }

    fn depth_of(&self, board: Board) -> Option<u8> {
        self.depths[slot(board)]
    }

    fn expand(&mut self, turn: usize, order: Order) {
        let (board, depth) = self.queue[turn];
        for next in order.into_iter().filter_map(|step| board.moved(step)) {
            self.reach(next, depth + 1);
        }
    }

    fn first_turns(&mut self, start: Board, order: Order) -> Vec<(Board, u8)> {
        self.restart(start);
        let mut turn = 0;
        while turn < self.queue.len() && self.queue.len() < TURNS {
            self.expand(turn, order);
            turn += 1;
        }
        self.queue.clone()
    }
}
