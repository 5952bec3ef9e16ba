//! One file's blocks, in order, to batches of boards.
//!
//! The result is that of one parser that reads the whole file. But a worker need not wait for that
//! parser to reach its block. It guesses where the block's first whole board starts, and reads from
//! there with a parser of its own. When the block's turn comes, the file's parser reads only the few
//! bytes before that place. If it is then between two boards, the guess was right, and the worker's
//! parser takes over. If not, as in the middle of a damaged grid, it reads the block itself.

use std::sync::Arc;

use super::ReadOptions;
use super::batch::Batch;
use super::builder::BatchBuilder;
use super::parser::{Parser, after_line};
use crate::puzzle::Size;

/// Among grids, a guess is tested on this many bytes, from one line after another.
const TRIAL_BYTES: usize = 512;
const MAX_TRIALS: usize = 10;

pub struct FileReader<'a> {
    parser: Parser<'a>,
    builder: BatchBuilder,
}

/// What a worker needs to know about a file to parse a block out of turn.
pub struct Lookahead<'a>(Parser<'a>);

/// A block that was parsed out of turn, from `start` on.
pub struct ParsedAhead<'a> {
    start: usize,
    /// A parser as it was before it read the block, and as it was after.
    before: Parser<'a>,
    after: Parser<'a>,
}

impl<'a> FileReader<'a> {
    pub fn new(file: Arc<str>, options: &'a ReadOptions) -> FileReader<'a> {
        FileReader { parser: Parser::new(options), builder: BatchBuilder::new(file, options) }
    }

    /// The size of the file's boards, once it is known.
    pub fn size(&self) -> Option<Size> {
        self.parser.out.size
    }

    /// Whether the rest of the file would be ignored.
    pub fn has_refused(&self) -> bool {
        self.parser.out.refused
    }

    /// `None` until the first valid board, as the opening lines decide how the rest is read.
    pub fn lookahead(&self) -> Option<Lookahead<'a>> {
        if !self.parser.out.has_valid || self.has_refused() {
            return None;
        }
        Some(Lookahead(self.parser.fork()))
    }

    /// The boards that are complete with `block`. `ahead` is that block, if it was parsed out of turn.
    pub fn feed(&mut self, block: &[u8], ahead: Option<ParsedAhead<'a>>) -> Batch {
        let mut unread = block;
        if let Some(ParsedAhead { start, before, mut after }) = ahead {
            self.parser.feed(&block[..start]);
            unread = &block[start..];
            if self.parser.would_read_as(&before, &after.out) {
                self.builder.add(&mut self.parser.out, 0);
                self.builder.add(&mut after.out, self.parser.line);
                after.renumber(self.parser.line);
                self.parser = after;
                return self.builder.take(block.len());
            }
        }
        self.parser.feed(unread);
        self.take(block.len())
    }

    /// What was still open when the file ended, and what is wrong with the file as a whole.
    pub fn finish(&mut self) -> Batch {
        self.parser.finish();
        self.builder.add(&mut self.parser.out, 0);
        self.builder.give_up_on_goal();
        self.parser.check_whole_file(self.builder.boards);
        self.take(0)
    }

    /// Ends the file early, for this reason.
    pub fn fail(&mut self, reason: String) -> Batch {
        let line = if self.parser.line > 1 { Some(self.parser.line) } else { None };
        self.parser.out.refuse(line, reason);
        self.take(0)
    }

    fn take(&mut self, bytes: usize) -> Batch {
        self.builder.add(&mut self.parser.out, 0);
        self.builder.take(bytes)
    }
}

/// Two ways to read a text, whose results the tests and the fuzzer compare.
#[cfg(any(test, fuzzing))]
impl<'a> FileReader<'a> {
    /// The batch of `text`, read by the general parser alone, all at once.
    pub fn read_slowly(options: &'a ReadOptions, text: &[u8]) -> Batch {
        let mut reader = FileReader::new("f".into(), options);
        reader.parser.learns = false;
        reader.parser.feed(text);
        reader.finish()
    }

    /// The batches of `text`, with its blocks parsed ahead as a pool of `workers` would.
    pub fn read_in_blocks(
        options: &'a ReadOptions,
        text: &[u8],
        block_bytes: usize,
        workers: usize,
    ) -> Vec<Batch> {
        let mut reader = FileReader::new("f".into(), options);
        let blocks: Vec<&[u8]> = text.chunks(block_bytes).collect();
        let mut batches = Vec::new();
        for at_once in blocks.chunks(workers) {
            let lookahead = reader.lookahead();
            for block in at_once {
                let ahead = lookahead.as_ref().and_then(|lookahead| lookahead.copy().parse(block));
                batches.push(reader.feed(block, ahead));
            }
        }
        batches.push(reader.finish());
        batches
    }
}

impl<'a> Lookahead<'a> {
    pub fn copy(&self) -> Lookahead<'a> {
        Lookahead(self.0.fork())
    }

    /// `None` if no line starts within the block.
    pub fn parse(self, block: &[u8]) -> Option<ParsedAhead<'a>> {
        let mut line_starts =
            std::iter::successors(after_line(block, 0), |&at| after_line(block, at));
        let mut start = line_starts.clone().next()?;
        if self.0.reads_grids() {
            let lines_up = |&start: &usize| {
                let mut trial = self.0.fork();
                trial.feed(&block[start..block.len().min(start + TRIAL_BYTES)]);
                trial.out.has_only_valid_boards()
            };
            start = line_starts.by_ref().take(MAX_TRIALS).find(lines_up).unwrap_or(start);
        }
        let mut after = self.0.fork();
        after.feed(&block[start..]);
        Some(ParsedAhead { start, before: self.0, after })
    }
}

#[cfg(test)]
impl ParsedAhead<'_> {
    pub fn boards_read_slowly(&self) -> u64 {
        self.after.out.boards
    }
}
