//! The graph of all boards that can reach one goal, with each board's number of shortest paths and of
//! detours. A detour is a path that is two moves longer than the shortest.

use crate::puzzle::{Board, Move, Rank, factorial};

const NONE: u32 = u32::MAX;
/// The goal's node index.
pub const GOAL: usize = 0;

pub struct Node {
    pub board: Board,
    pub depth: u8,
    /// The node index that each move leads to, or `NONE` if the move is illegal.
    neighbours: [u32; 4],
    pub shortest_paths: f32,
    /// The number of paths to the goal that are two moves longer than the shortest, and never undo the
    /// previous move.
    pub detours: f32,
}

impl Node {
    /// Returns the number of detours (paths two moves longer than the shortest) per shortest path. The
    /// higher it is, the more likely a flawed search is to return a detour.
    pub fn strength(&self) -> f32 {
        self.detours / self.shortest_paths
    }
}

pub struct Graph {
    /// The nodes in order of distance from the goal, so the goal is first.
    pub nodes: Vec<Node>,
    /// The index into `nodes` for each board, indexed by the board's [`slot`].
    index_by_slot: Vec<u32>,
}

/// Returns the position of `board` in an array with one entry per solvable board, which is half of
/// all boards. Boards that can reach the same goal never share a position.
fn slot(board: Board) -> usize {
    Rank::of(board).index() as usize / 2
}

impl Graph {
    pub fn new(goal: Board) -> Graph {
        let count = factorial(goal.size().cells()) as usize / 2;
        let mut graph =
            Graph { nodes: Vec::with_capacity(count), index_by_slot: vec![NONE; count] };
        graph.find_or_add(goal, 0);
        for index in 0..count {
            let Node { board, depth, .. } = graph.nodes[index];
            graph.nodes[index].neighbours = Move::ALL.map(|step| match board.moved(step) {
                Some(next) => graph.find_or_add(next, depth + 1),
                None => NONE,
            });
        }
        graph.count_paths();
        graph
    }

    fn find_or_add(&mut self, board: Board, depth: u8) -> u32 {
        let index = &mut self.index_by_slot[slot(board)];
        if *index == NONE {
            *index = self.nodes.len() as u32;
            let neighbours = [NONE; 4];
            self.nodes.push(Node { board, depth, neighbours, shortest_paths: 1.0, detours: 0.0 });
        }
        *index
    }

    fn count_paths(&mut self) {
        for index in 1..self.nodes.len() {
            self.nodes[index].shortest_paths =
                self.closer(index).map(|next| self.nodes[next].shortest_paths).sum();
        }
        for index in 1..self.nodes.len() {
            let own = self.nodes[index].shortest_paths;
            let mut detours = 0.0;
            for next in self.neighbours(index) {
                let Node { shortest_paths, detours: later_detours, .. } = self.nodes[next];
                // Count the detours (paths two moves longer than the shortest) that start with the
                // move to `next`. If `next` is further from the goal, they continue along one of
                // its shortest paths. If it is closer, they continue along one of its detours.
                // Either way, subtract the paths that go from `next` straight back to this node.
                if next > index {
                    detours += shortest_paths - own;
                } else if next != GOAL {
                    detours += later_detours - (own - shortest_paths);
                }
            }
            self.nodes[index].detours = detours;
        }
    }

    /// Returns the index of the node that `step` leads to from the node at `index`, or `None` if the
    /// move is illegal.
    #[inline]
    pub fn after(&self, index: usize, step: Move) -> Option<usize> {
        match self.nodes[index].neighbours[step as usize] {
            NONE => None,
            next => Some(next as usize),
        }
    }

    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        self.nodes[index]
            .neighbours
            .into_iter()
            .filter(|&next| next != NONE)
            .map(|next| next as usize)
    }

    /// Returns the neighbours that are one move closer to the goal. Nodes are sorted by distance from
    /// the goal and every move changes that distance by one, so these are the neighbours with a smaller
    /// index.
    fn closer(&self, index: usize) -> impl Iterator<Item = usize> {
        self.neighbours(index).filter(move |&next| next < index)
    }

    /// Returns the node indices along one shortest path from `index` to the goal, including both ends.
    pub fn path(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.closer(index).next())
    }

    /// Returns the node index of `board`, which must be able to reach the goal.
    pub fn index_of(&self, board: Board) -> usize {
        self.index_by_slot[slot(board)] as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Size;

    /// Counts, by brute force, the paths to `goal` that have exactly `moves` moves and never undo a
    /// move.
    fn paths(board: Board, before: Board, moves: u8, goal: Board) -> f32 {
        if moves == 0 || board == goal {
            return f32::from(moves == 0 && board == goal);
        }
        let onward = Move::ALL.into_iter().filter_map(|step| board.moved(step));
        onward.filter(|&next| next != before).map(|next| paths(next, board, moves - 1, goal)).sum()
    }

    #[test]
    fn the_counts_are_those_of_trying_every_path() {
        let goal = Board::standard(Size::new(2, 3).unwrap());
        let graph = Graph::new(goal);
        assert!(graph.nodes.iter().any(|node| node.detours > 1.0));
        for &Node { board, depth, shortest_paths, detours, .. } in &graph.nodes {
            assert_eq!(shortest_paths, paths(board, board, depth, goal), "{board}");
            assert_eq!(detours, paths(board, board, depth + 2, goal), "{board}");
        }
    }
}
