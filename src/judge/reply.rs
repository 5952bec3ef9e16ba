//! One board's answer: read from the output, and judged.

use std::io::Read;

use crate::format::{AnswerKind, MAX_TOKEN_BYTES, OutputForm, Paths, Tokens};
use crate::puzzle::{Board, Move, Puzzle};
use crate::search::Answer;

/// What is wrong with an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The output ended before it.
    Missing,
    /// It does not start as the problem's answers do.
    Prefix(String),
    /// It is another answer, or no answer at all.
    Differs,
    TooLong,
    /// The number before a path is not its length.
    Miscounted(u64),
    /// This move, counting from 1, leaves the board.
    OffBoard(usize),
    EndsAt(Board),
    Longer,
    OverLimit(usize),
    NotFirst,
}

/// A wrong answer, as it was written.
pub struct Wrong {
    pub said: Vec<u8>,
    pub fault: Fault,
}

fn words(text: &str) -> impl Iterator<Item = &[u8]> {
    text.split_whitespace().map(str::as_bytes)
}

/// A number as we would write it: no sign, no leading zero.
pub fn count_in(word: &[u8]) -> Option<u64> {
    let plain = matches!(word, [b'0'] | [b'1'..=b'9', ..]) && word.len() < 19;
    let digit = |number: u64, byte: &u8| {
        byte.is_ascii_digit().then(|| number * 10 + u64::from(byte - b'0'))
    };
    plain.then(|| word.iter().try_fold(0, digit)).flatten()
}

pub fn path_in(word: &[u8], form: &OutputForm) -> Option<Vec<Move>> {
    word.iter()
        .map(|&letter| Move::ALL.into_iter().find(|&step| form.letters.of(step) == letter))
        .collect()
}

/// Where `path` leads, or which of its moves leaves the board.
pub fn replay(start: Board, path: impl IntoIterator<Item = Move>) -> Result<Board, usize> {
    path.into_iter()
        .enumerate()
        .try_fold(start, |board, (nth, step)| board.moved(step).ok_or(nth + 1))
}

/// Reads answers in a problem's form.
pub struct Replies<'a, R> {
    pub form: &'a OutputForm,
    pub tokens: Tokens<R>,
}

impl<R: Read> Replies<'_, R> {
    /// Judges the answer to case number `case`. `best` is the path that `solve` would print.
    pub fn judge(
        &mut self,
        case: u64,
        puzzle: Puzzle,
        truth: Answer,
        best: &[Move],
    ) -> Result<(), Wrong> {
        let prefix = self.form.prefix(case);
        let judged = if self.tokens.eat(words(&prefix), prefix.ends_with(char::is_whitespace)) {
            self.judge_bare(puzzle, truth, best)
        } else {
            Err(self.wrong_line(Fault::Prefix(prefix.clone())))
        };
        // With a prefix to look for, one bad answer need not spoil the next.
        if let (Err(_), Some(mark)) = (&judged, words(&self.form.prefix).next()) {
            let mark = mark.split(|&byte| byte == b'{').next().unwrap_or_default();
            while !self.tokens.peek().starts_with(mark) && !self.tokens.take_line().is_empty() {}
        }
        judged
    }

    fn judge_bare(&mut self, puzzle: Puzzle, truth: Answer, best: &[Move]) -> Result<(), Wrong> {
        let Answer::Moves(moves) = truth else {
            let right = self.tokens.eat(words(self.form.unsolvable_text()), true);
            return if right { Ok(()) } else { Err(self.wrong_answer()) };
        };
        if self.form.answer == AnswerKind::Count {
            let right = self.tokens.take_if(|word| count_in(word) == Some(moves.into()));
            return if right { Ok(()) } else { Err(self.wrong_answer()) };
        }
        let claimed = self.read_claim()?;
        let is_empty =
            claimed.map_or_else(|| moves == 0 && self.is_silent(puzzle), |moves| moves == 0);
        let (said, path) = if is_empty { Default::default() } else { self.read_path()? };
        let fault = match self.judge_path(puzzle, &path, best) {
            Ok(()) => match claimed {
                Some(claimed) if claimed != path.len() as u64 => Fault::Miscounted(claimed),
                _ => return Ok(()),
            },
            Err(_) if path.len() == 1 && self.tokens.line_goes_on() => {
                let said = [said, self.tokens.take_line()].join(&b' ');
                return Err(Wrong { said, fault: Fault::Differs });
            }
            Err(fault) => fault,
        };
        Err(Wrong { said, fault })
    }

    /// The length that stands above a path, if the problem has one there.
    fn read_claim(&mut self) -> Result<Option<u64>, Wrong> {
        if !self.form.count_first {
            return Ok(None);
        }
        let claimed = count_in(self.tokens.peek()).ok_or_else(|| self.wrong_answer())?;
        self.tokens.take();
        Ok(Some(claimed))
    }

    /// A path of one move or more, as it was written and as moves.
    fn read_path(&mut self) -> Result<(Vec<u8>, Vec<Move>), Wrong> {
        let path = path_in(self.tokens.peek(), self.form).filter(|path| !path.is_empty());
        let path = path.ok_or_else(|| self.wrong_answer())?;
        Ok((self.tokens.take(), path))
    }

    /// Whether a solved board got the empty path, which leaves no word behind. A path that returns
    /// to the goal is this board's, as it cannot be right for an unsolved one; any other word that
    /// could start an answer is left for the next board.
    fn is_silent(&mut self, solved: Puzzle) -> bool {
        let (form, word) = (self.form, self.tokens.peek());
        match path_in(word, form) {
            Some(path) if form.prefix.is_empty() => {
                path.is_empty() || replay(solved.board, path) != Ok(solved.goal)
            }
            Some(path) => path.is_empty(),
            None => !form.prefix.is_empty() || words(form.unsolvable_text()).next() == Some(word),
        }
    }

    fn judge_path(&self, puzzle: Puzzle, path: &[Move], best: &[Move]) -> Result<(), Fault> {
        if path.len() > MAX_TOKEN_BYTES {
            return Err(Fault::TooLong);
        }
        let end = replay(puzzle.board, path.iter().copied()).map_err(Fault::OffBoard)?;
        // A board too deep for the problem's limit still has a right answer: a shortest one.
        let limit = self.form.max_moves.unwrap_or(usize::MAX).max(best.len());
        match self.form.paths {
            _ if end != puzzle.goal => Err(Fault::EndsAt(end)),
            Paths::Shortest | Paths::First if path.len() > best.len() => Err(Fault::Longer),
            Paths::First if path != best => Err(Fault::NotFirst),
            _ if path.len() > limit => Err(Fault::OverLimit(limit)),
            _ => Ok(()),
        }
    }

    /// Takes what stands in an answer's place: a number or a path, or else the rest of the line.
    fn wrong_answer(&mut self) -> Wrong {
        let word = self.tokens.peek();
        let one_word = str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok());
        if one_word || !word.is_empty() && path_in(word, self.form).is_some() {
            return Wrong { said: self.tokens.take(), fault: Fault::Differs };
        }
        self.wrong_line(Fault::Differs)
    }

    fn wrong_line(&mut self, fault: Fault) -> Wrong {
        let said = self.tokens.take_line();
        Wrong { fault: if said.is_empty() { Fault::Missing } else { fault }, said }
    }
}
