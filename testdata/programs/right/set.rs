// AC: a BFS, layer by layer, over a hash set.
use std::collections::HashSet;

fn solve(start: Vec<u8>) -> Option<usize> {
    let (mut seen, mut layer) = (HashSet::from([start.clone()]), vec![start]);
    for moves in 0..32 {
        for state in std::mem::take(&mut layer) {
            if state == b"12345678x" {
                return Some(moves);
            }
            let blank = state.iter().position(|&cell| cell == b'x')?;
            for to in (0..9).filter(|to| (blank / 3).abs_diff(to / 3) + (blank % 3).abs_diff(to % 3) == 1) {
                let mut next = state.clone();
                next.swap(blank, to);
                layer.extend(seen.insert(next.clone()).then_some(next));
            }
        }
    }
    None
}

fn main() {
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let moves = solve(line.bytes().filter(u8::is_ascii_alphanumeric).collect());
        println!("{}", moves.map_or(-1, |moves| moves as i32));
    }
}
