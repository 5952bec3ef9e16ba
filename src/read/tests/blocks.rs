//! The fast path, the cutting into blocks and the parsing ahead must change nothing.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::puzzle::Board;
use crate::testing::{any_board, damaged, damaged_text, seeded, spell};

/// A header and a record. `?` is a cell, `@` a number, and `~` a space or nothing.
const FORMS: [(&str, &str); 13] = [
    ("", "? ? ? ? ? ? ? ? ?~\n"),
    ("", "? ? ? ? ? ? ? ? ? # case @\r\n"),
    ("", "// case @\n???\n???\n???~\n"),
    ("", "3 3\n? ? ?\n? ? ?\n? ? ?\n"),
    ("", "????????? ?????????~\n"),
    ("id,board,note\n", "@,? ? ? ? ? ? ? ? ?,fine~@\n"),
    ("id;board\r\n", "@;\"?,?,?,?,?,?,?,?,?\"\r\n"),
    ("id,name,pos0,pos1,pos2,pos3,pos4,pos5,pos6,pos7,pos8\n", "@,\"a,~b\",?,?,?,?,?,?,?,?,?\n"),
    ("board\tgoal\tcost\n", "?????????\t?????????\t@\n"),
    ("note,board\n", "\"two\nlines\",?????????\n"),
    ("", "{\"id\": @, \"board\": [[?,?,?],[?,?,?],[?,?,?]], \"cost\": -@.5}\n"),
    ("", "{\"file\":\"a~b\",\"board\":\"? ? ? ? ? ? ? ? ?\",\"goal\":\"? ? ? ? ? ? ? ? ?\"}\r\n"),
    ("", "@ ?????????  @\n"),
];

fn options_for(record: &str, paired: bool) -> ReadOptions {
    let mut options = ReadOptions::of(&Problem::default());
    if paired {
        options.goal = Goal::Paired;
    }
    if record.starts_with("@ ") {
        options.column = Some("2".into());
    }
    options
}

fn file((header, record): (&str, &str), boards: &[Board]) -> Vec<u8> {
    let mut text = header.as_bytes().to_vec();
    for (nth, &board) in boards.iter().enumerate() {
        let space = if board.blank() % 2 == 0 { " " } else { "" };
        let record = record.replace('@', &(nth * 7).to_string()).replace('~', space);
        text.extend(spell(&record, board, b'0'));
    }
    text
}

fn damaged_file() -> impl Strategy<Value = (&'static str, Vec<u8>)> {
    let of_any_form = select(&FORMS[..]).prop_flat_map(|form| {
        let text = prop::collection::vec(any_board(), 0..300).prop_map(move |all| file(form, &all));
        (Just(form.1), damaged(text, 0..8))
    });
    prop_oneof![damaged_text(0..300, 0..8), of_any_form]
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn answers_lines_and_messages_are_the_same_for_any_blocks_and_workers(
        (record, text) in damaged_file(),
        paired: bool,
        block in prop_oneof![1..200usize, 1..8000usize],
        workers in 1..6usize,
    ) {
        let options = options_for(record, paired);
        let slow = contents(&[FileReader::read_slowly(&options, &text)]);
        prop_assert_eq!(contents(&FileReader::read_in_blocks(&options, &text, block, workers)), slow);
    }
}

#[test]
fn regular_files_take_the_fast_path_and_are_parsed_ahead() {
    let boards: Vec<Board> =
        (0..3000).map(|nth| Board::nth(Size::EIGHT_PUZZLE, nth * 104_729 % 362_880)).collect();
    let grids = ("", "???\n???\n???\n");
    for form in FORMS.into_iter().chain([grids]).filter(|form| !form.1.contains("two")) {
        let options = options_for(form.1, form.1.matches('?').count() == 18);
        let text = file(form, &boards);
        let (first, later) = text.split_at(text.len() / 3 + 5);
        let mut reader = FileReader::new("f".into(), &options);
        reader.feed(first, None);
        let ahead = reader.lookahead().unwrap().parse(later).unwrap();
        assert!(ahead.boards_read_slowly() < 5, "{form:?}");
        // The block's own text could now give no board, so all that come out were parsed ahead.
        let mut blanked = later.to_vec();
        blanked[200..].fill(b'\n');
        assert!(reader.feed(&blanked, Some(ahead)).len() > 1900, "{form:?}");
    }
}
