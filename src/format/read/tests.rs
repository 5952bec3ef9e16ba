use proptest::prelude::*;

use super::*;
use crate::format::problem::Problem;
use crate::testing::{any_board, damaged, damaged_text, seeded, spell};

const A: &str = "1 2 3 x 4 6 7 5 8";
const B: &str = "2 3 4 1 5 x 7 6 8";
const BAD: &str = "invalid";

fn parse(mut parser: Parser, text: &[u8], block: usize) -> (Vec<Item>, Vec<String>) {
    let mut batches: Vec<Batch> = text.chunks(block).map(|block| parser.feed(block)).collect();
    batches.push(parser.finish());
    let notices = batches.iter().flat_map(|batch| &batch.notices).map(Notice::to_string).collect();
    (batches.iter().flat_map(Batch::items).collect(), notices)
}

/// The boards and the notices, which must not depend on where blocks are cut.
fn read_with(options: &ReadOptions, text: impl AsRef<[u8]>) -> (Vec<String>, Vec<String>) {
    let (items, notices) = parse(Parser::new("f".into(), options), text.as_ref(), usize::MAX);
    for block in [1, 2, 7, 1000].into_iter().filter(|block| block * 2000 > text.as_ref().len()) {
        assert_eq!(
            parse(Parser::new("f".into(), options), text.as_ref(), block),
            (items.clone(), notices.clone())
        );
    }
    (
        items.iter().map(|item| item.puzzle.map_or(BAD.into(), |p| p.board.to_string())).collect(),
        notices,
    )
}

fn read(text: impl AsRef<[u8]>) -> (Vec<String>, Vec<String>) {
    read_with(&Problem::default().read_options(), text)
}

#[track_caller]
fn expect(text: impl AsRef<[u8]>, boards: &[&str], notices: &[&str]) {
    let (found, said) = read(text);
    assert_eq!(found, boards, "{said:?}");
    assert_eq!(said.len(), notices.len(), "{said:?}");
    said.iter().zip(notices).for_each(|(said, start)| assert!(said.starts_with(start), "{said}"));
}

#[test]
fn every_spelling_of_a_line() {
    for text in [
        "123x46758",
        "123046758.0",
        "1,2,3,0,4,6,7,5,8",
        "1;2;3;_;4;6;7;5;8;",
        "\t1\t2\t3\t.\t4\t6\t7\t5\t8",
        "1 2 3 | * 4 6 | 7 5 8",
        "123/X46/758",
        "[[1, 2, 3], [0, 4, 6], [7, 5, 8]],",
        "('1','2','3','x','4','6','7','5','8')",
        "“1 2 3 × 4 6 7 5 8”",
        "１，２，３，ｘ，４，６，７，５，８",
        "1\u{a0}2\u{3000}3 x 4 6 7 5 8",
        "1.0 2.0 3.0 0.0 4.0 6.0 7.0 5.0 8.0",
        "\u{feff}1 2 3 x 4 6 7 5 8 # three moves",
        "1 2 3 x 4 6 7 5 8// 3",
        "1 2 3\nx 4 6\n7 5 8",
        "123\r046\r758",
        "1 2 3\r\n\r\nx 4 6\r\n\r\n7 5 8",
        "+-----+\n|1 2 3|\n|x 4 6|\n|7 5 8|\n+-----+",
    ] {
        expect(text, &[A], &[]);
        expect(format!("{B}\n,,,\n-----\n/////\n{text}\n\n{B}\n"), &[B, A, B], &[]);
    }
}

#[test]
fn counts_and_titles_are_skipped_before_the_first_board() {
    expect(format!("2\n{A}\n{B}\n"), &[A, B], &[]);
    expect("3\n1 2 3\nx 4 6\n7 5 8\n", &[A], &[]);
    expect("1\n123\nx46\n758\n", &[A], &[]);
    expect(format!("7\n{A}\n"), &[A], &["f:1: warning: 7 is neither a count nor a side length"]);
    expect(
        format!("Week 3, 2024-03-15\n{A}\n"),
        &[A],
        &["f:1: note: skipped `Week 3, 2024-03-15`"],
    );
    expect([b"\xb0\xcb\xca\xfd\xc2\xeb\n# \xe9\n", A.as_bytes()].concat(), &[A], &["f:1: note"]);
    expect(
        format!("{A}\n2\nTitle\n{B}"),
        &[A, BAD, BAD, B],
        &["f:2: 1 cell", "f:3: not a board: below the first one"],
    );
    expect(format!("12/25/2026\n{A}"), &[A], &["f:1: note"]);
    let labelled =
        "Board 1\n1 2 3\nx 4 6\n7 5 8\nBoard 2\n2 3 4\n1 5 x\n7 6 8\nTest case 3\n123\nx46\n758";
    expect(labelled, &[A, BAD, B, BAD, A], &["f:1: note", "f:5: not a board", "f:9: not a board"]);
}

#[test]
fn a_mistyped_first_board_is_never_skipped() {
    for (first, cause) in [
        ("1 1 3 4 5 6 7 8 x", "f:1: tile 1 appears twice and 2 is missing"),
        ("12345678", "f:1: 8 cells, no blank: did a spreadsheet drop a leading 0?"),
        ("1 2 3 4 5 6 7 8 y", "f:1: `y` is not a tile"),
        ("1234567y8", "f:1: `1234567y8` is not a tile"),
        ("1-2-3-4-5-6-7-8-x", "f:1: `1-2-3-4-5-6-7-8-x` is not a tile"),
        ("Case one: 1 2 3 4 5 6 7 8 x", "f:1: `Case` is not a tile"),
        ("1 2 3 4 5 6 7 8 9", "f:1: tile 9 is out of range"),
        ("1 2 3 4 5 6 7 8 x x", "f:1: 10 cells where a 3x3 board has 9"),
        ("111111111", "f:1: tile 1 appears 9 times and the blank is missing"),
        ("1 2 a\n4 5 6\n7 8 x", "f:1: `a` is not a tile"),
        ("113\n456\n780", "f:1: tile 1 appears twice"),
        ("12\n456\n780", "f:1: 2 cells where a row of a 3x3 board has 3"),
        ("1 2 3\n4 5 0\n7 8 8", "f:1: tile 8 appears twice and 6 is missing"),
    ] {
        expect(format!("{first}\n{A}\n"), &[BAD, A], &[cause]);
    }
}

#[test]
fn a_damaged_grid_does_not_shift_later_ones() {
    let (a, b) = ("1 2 3\nx 4 6\n7 5 8\n", "2 3 4\n1 5 x\n7 6 8\n");
    for bad in [
        "1 2 3\n4 5 6\n",
        "1 2 3\n4 5\n7 8 x\n",
        "1 2 3\n4 5 6\n4 5 6\n7 8 x\n",
        "4 5 6\n",
        "1 2 3\nno\n7 8 x\n",
    ] {
        for gap in ["", "\n"] {
            let (boards, notices) = read([a, bad, b, a, b, a].join(gap));
            assert_eq!(boards, [A, BAD, B, A, B, A], "{bad:?} {notices:?}");
            assert_eq!(read([a, bad].join(gap)).0, [A, BAD]);
        }
    }
    // The short grid and the next one's first row would make a valid board.
    expect(
        format!("{b}\nx 4 6\n7 5 8\n\n{a}"),
        &[B, BAD, A],
        &["f:5: 2 rows where a 3x3 board has 3"],
    );
    expect(format!("1 2 3\n\nx 4 6\n7 5 8\n{a}{b}"), &[A, A, B], &[]);
}

#[test]
fn files_without_boards() {
    expect("", &[], &[]);
    expect("\n \r\n", &[], &[]);
    expect("#1 123046758\n", &[], &["f: there is text but no board"]);
    expect("0\n", &[], &[]);
    expect("hello\n", &[], &["f:1: note", "f: there is text but no board"]);
    expect("5\n", &[], &["f:1: no board after the number 5"]);
    expect("1\0 \x002\0", &[], &["f:1: this is not text"]);
}

#[test]
fn long_lines_are_refused_in_place() {
    let padded = |len: usize| A.to_string() + &" ".repeat(len - A.len());
    expect(format!("{B}\n{}\n{B}", padded(65_535)), &[B, A, B], &[]);
    expect(format!("{B}\n{}\n{B}", padded(65_536)), &[B, BAD, B], &["f:2: the line is too long"]);
    expect(
        format!("{}\r\n{B}\nx", padded(900_000)),
        &[BAD, B, BAD],
        &["f:1: the line is too long", "f:3:"],
    );
}

#[test]
fn tables() {
    expect(format!("id,Board\n1,{A}\n\n,\n# note\n2,\"{}\"\n", B.replace(' ', ",")), &[A, B], &[]);
    expect(format!("My boards\nSTATE;n\r\n{A};1\r\nSTATE;n\r\n{B};2"), &[A, B], &["f:1: note"]);
    expect(format!("puzzle\tnote\n{A}\t\"two\nlines\"\nx\t\n"), &[A, BAD], &["f:4: 1 cell"]);
    expect("id,board\n1,\"1 2 3\nx 4 6\n7 5 8\"\n", &[A], &[]);
    expect(format!("board\n{A}\n\"{B}\"\n"), &[A, B], &[]);
    let cells = "pos0,pos1,pos2,pos3,pos4,pos5,pos6,pos7,pos8,cost\n";
    expect(
        format!("{cells}1,2,3.0,0,4,6,7,5,8,3\n1,2\n"),
        &[A, BAD],
        &["f:3: 2 fields where the header has 10"],
    );
    expect(format!("id,board\n1,\n2,{A}\n"), &[BAD, A], &["f:2: the column `board` is empty"]);
    expect(
        format!("board,goal\n{A},{B}\n"),
        &[A],
        &["f:1: warning: the `goal` column is used only with"],
    );
}

#[test]
fn a_row_is_not_lost_to_a_hash_sign() {
    expect(format!("{A}\n#N/A\n{B}\n"), &[A, BAD, B], &["f:2: `#N` is not a tile"]);
    expect(format!("board,id\n#DIV/0!,1\n{B},2\n"), &[BAD, B], &["f:2: `#DIV` is not a tile"]);
    expect(
        format!("id,board\n#REF!,{A}\n#2,{B}\n"),
        &[A],
        &["f:3: warning: rows that start with #"],
    );
    expect(format!("board,#\n{A},1\n"), &[A], &[]);
    expect(format!("#,board\n#1,{A}\n"), &[A], &[]);
}

#[test]
fn an_unclosed_quote_costs_one_row() {
    let unclosed = ["f:2: a quote is not closed"];
    expect(format!("id,board\n1,\"{A}\n2,{B}\n"), &[BAD, B], &unclosed);
    expect(format!("id,board\n1,\"{A}\n2,\"{B}\"\n"), &[BAD, B], &unclosed);
    let (boards, _) = read(format!("id,board\n1,\"{A}\n{}", format!("2,{B}\n").repeat(9000)));
    assert_eq!(boards.iter().filter(|board| *board == B).count(), 9000);
}

#[test]
fn a_named_column() {
    let options = ReadOptions { column: Some("Start".into()), ..Problem::default().read_options() };
    assert_eq!(read_with(&options, format!("board,start\n{A},{B}\n")).0, [B]);
    assert_eq!(
        read_with(&options, format!("board\n{A}\n")),
        (vec![], vec!["f: no header has a column named `Start`".into()])
    );
}

#[test]
fn a_paired_board_and_its_goal_are_one_case() {
    let options = ReadOptions { goal: Goal::Paired, ..Problem::default().read_options() };
    let (boards, notices) =
        read_with(&options, format!("{A}\n{B}\n{B} {A}\n{A}\n12x\n123x46758 23415x768\n{B}\n"));
    assert_eq!(boards, [A, B, BAD, A, BAD]);
    assert!(notices[1].starts_with("f:7: this board has no goal after it"), "{notices:?}");
}

#[test]
fn the_size_comes_from_the_first_board() {
    let fifteen = "1 2 3 x 5 6 7 4 9 10 11 8 13 14 15 12";
    expect(fifteen, &[fifteen], &[]);
    expect("4\n 1  2  3  0\n 5  6  7  4\n 9 10 11  8\n13 14 15 12\n", &[fifteen], &[]);
    expect("2\n1 2\n0 3\n", &["1 2 x 3"], &[]);
    expect("1 2 3 0\n1 2 0 3\n", &["1 2 3 x", "1 2 x 3"], &[]);
    expect("[[4,1,2],[5,0,3]]", &["4 1 2 / 5 x 3"], &[]);
    expect("4 1 2\n5 0 3\n4 1 2\n5 0 3\n", &["4 1 2 / 5 x 3"; 2], &[]);
    expect("1 2\n3 0\n5 4\n", &["1 2 / 3 x / 5 4"], &[]);
    expect("1 2 3\n4 5 0\n7 8 6\n", &["1 2 3 4 5 x 7 8 6"], &[]);
    expect("3\n1 2 3\n4 5 0\n", &[BAD], &["f:2: 2 rows where a 3x3 board has 3", "f:1: warning"]);
    expect("4 1 2 5 0 3", &[BAD], &["f:1: this could be 2x3 or 3x2: say which with --size"]);
    expect(
        "[[4,1,2],[5,0,3]]\n[[4,1],[2,5],[0,3]]",
        &["4 1 2 / 5 x 3", BAD],
        &["f:2: rows of 2 cells"],
    );
}

#[test]
fn more_than_sixteen_cells_is_refused() {
    for side in [5, 9, 12] {
        let cells: Vec<String> = (0..side * side).map(|tile| tile.to_string()).collect();
        let grid = cells.chunks(side).map(|row| row.join(" ")).collect::<Vec<_>>().join("\n");
        expect(
            format!("{side}\n{grid}\n"),
            &[],
            &["f:2: this board is too large: the limit is 16 cells"],
        );
        expect(cells.join(" "), &[], &["f:1: this board is too large"]);
    }
}

fn damaged_table() -> impl Strategy<Value = Vec<u8>> {
    let forms = [
        ("id,board,note\n", ",? ? ? ? ? ? ? ? ?,fine\n"),
        ("id;board\r\n", ";\"?,?,?,?,?,?,?,?,?\"\r\n"),
        ("id,name,pos0,pos1,pos2,pos3,pos4,pos5,pos6,pos7,pos8\n", ",\"a b\",?,?,?,?,?,?,?,?,?\n"),
    ];
    let table = (prop::sample::select(forms.to_vec()), prop::collection::vec(any_board(), 0..300));
    let text = table.prop_map(|((header, row), boards)| {
        let row = |(id, board): (usize, _)| {
            [id.to_string().into_bytes(), spell(row, board, b'0')].concat()
        };
        header.bytes().chain(boards.into_iter().enumerate().flat_map(row)).collect()
    });
    damaged(text, 0..8)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn neither_the_fast_path_nor_the_block_size_changes_anything(
        text in prop_oneof![damaged_text(0..300, 0..8).prop_map(|(_, text)| text), damaged_table()],
        block in 1..4000usize,
    ) {
        let options = Problem::default().read_options();
        let slow = parse(Parser::new("f".into(), &options).without_fast_path(), &text, usize::MAX);
        prop_assert_eq!(parse(Parser::new("f".into(), &options), &text, block), slow);
    }
}

#[test]
fn regular_files_do_take_the_fast_path() {
    let options = Problem::default().read_options();
    for (header, row) in
        [("", "? ? ? ? ? ? ? ? ?\n"), ("", "\n???\n???\n???\n"), ("id,board\n", "7,?????????\n")]
    {
        let row = spell(row, A.parse().unwrap(), b'x');
        let batch = Parser::new("f".into(), &options)
            .feed(&[header.as_bytes(), &row.repeat(1000)].concat());
        assert_eq!(batch.len(), 1000);
        assert!(batch.entries.len() < 25, "{} entries", batch.entries.len());
    }
}

#[test]
fn a_bad_first_cell_of_a_column_keeps_its_place() {
    expect(format!("#N/A\n{A}"), &[BAD, A], &["f:1:"]);
    expect(
        format!("board\n1234\n{A}\n\"\"\n{B}"),
        &[BAD, A, BAD, B],
        &["f:2: 4 cells", "f:4: the cell is empty"],
    );
}

#[test]
fn a_count_that_looks_like_a_board() {
    for count in [1023, 12345] {
        let (boards, notices) = read(format!("{count}\n{}", format!("{A}\n").repeat(count)));
        assert_eq!((boards.len(), notices), (count, vec![]));
    }
    expect("1023\n1230\n", &["1 x 2 3", "1 2 3 x"], &[]);
}

#[test]
fn a_damaged_first_grid_does_not_settle_the_size() {
    let a = "1 2 3\nx 4 6\n7 5 8\n";
    expect(format!("1 35\n24x\n678\n\n{a}"), &[BAD, A], &["f:1: 2 cells"]);
    expect(format!("1 2 3\n4 5 x\n\n{a}"), &[BAD, A], &["f:1: 2 rows"]);
    expect(format!("{a}\nx 5 6\n7 3 4 1 2 8\n\n{a}"), &[A, BAD, A], &["f:6: 6 cells"]);
    expect(format!("{A}\n123\n?\n!\n{B}"), &[A, BAD, BAD, BAD, B], &["f:2", "f:3", "f:4"]);
}

#[test]
fn a_title_is_not_taken_for_the_header() {
    expect(format!("Puzzle,,\nid,board,expected\n1,{A},3"), &[A], &[]);
    expect(format!("Puzzle,week 3\nid,board\n1,{A}"), &[A], &[]);
    expect("Puzzle, set 1\n1,2,3,0,4,6,7,5,8", &[A], &[]);
    expect(format!("board,kind\n{A},puzzle"), &[A], &[]);
}

#[test]
fn rows_inside_a_quoted_field_get_a_warning() {
    expect(
        format!("board,note\n{A},\"5 inch\n{B},a 7\"\n"),
        &[A],
        &["f:2: warning: a quoted field runs over"],
    );
}
