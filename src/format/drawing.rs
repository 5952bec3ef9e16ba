//! Boards drawn for people.

use crate::puzzle::{Board, MAX_RANKED_CELLS, Move};

const WIDTH: usize = 80;
const GAP: &str = "   ";

/// The board's rows, with the tiles aligned.
pub fn draw(board: Board) -> Vec<String> {
    let width = if board.size().cells() > MAX_RANKED_CELLS { 2 } else { 1 };
    let cell =
        |tile: u8| if tile == 0 { format!("{:>width$}", 'x') } else { format!("{tile:>width$}") };
    let cells: Vec<String> = board.tiles().map(cell).collect();
    cells.chunks(board.size().cols()).map(|row| row.join(" ")).collect()
}

/// Every board along `path`, side by side, each under the move that led to it.
pub fn draw_steps(start: Board, path: &[Move]) -> String {
    let mut board = start;
    let mut frames = vec![("start".to_string(), draw(start))];
    for (nth, &step) in path.iter().enumerate() {
        board = board.moved(step).unwrap_or(board);
        frames.push((format!("{}: {step}", nth + 1), draw(board)));
    }
    let width = frames[0].1[0].len().max("start".len());
    let mut text = String::new();
    for band in frames.chunks(WIDTH / (width + GAP.len())) {
        for row in 0..=start.size().rows() {
            let part = |(label, rows): &(String, Vec<String>)| {
                format!("{:width$}", row.checked_sub(1).map_or(label, |row| &rows[row]))
            };
            text += band.iter().map(part).collect::<Vec<_>>().join(GAP).trim_end();
            text.push('\n');
        }
        text.push('\n');
    }
    text
}
