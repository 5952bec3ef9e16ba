//! An output as a stream of words, in bounded memory whatever it holds.

use std::io::{self, ErrorKind, Read};

/// Longer words are cut here. Depth-first solutions do print paths of 100,000 moves.
pub const MAX_WORD_BYTES: usize = 1 << 20;
/// Text is dropped only from an output that is wrong already. After this much, it counts as ended,
/// so that an endless one is judged too.
const MAX_DROPPED_BYTES: usize = 64 << 20;
const LINE_SHOWN_BYTES: usize = 256;

pub struct Words<R> {
    /// `None` once it has ended.
    source: Option<R>,
    buffer: Vec<u8>,
    /// `buffer[start..end]` has been read but not yet used.
    start: usize,
    end: usize,
    dropped: usize,
    error: Option<io::Error>,
}

/// The length of the white space that `text` starts with: ASCII, the DOS end-of-file mark, no-break
/// and ideographic spaces, or a stray byte-order mark.
fn space_len(text: &[u8]) -> usize {
    match text {
        [b'\t'..=b'\r' | b' ' | 0x1A, ..] => 1,
        [0xC2, 0xA0, ..] => 2,
        [0xE3, 0x80, 0x80, ..] | [0xEF, 0xBB, 0xBF, ..] => 3,
        _ => 0,
    }
}

impl<R: Read> Words<R> {
    pub fn new(source: R) -> Words<R> {
        Words {
            source: Some(source),
            buffer: Vec::new(),
            start: 0,
            end: 0,
            dropped: 0,
            error: None,
        }
    }

    /// The unused bytes: `least` or more, unless the output ends sooner.
    #[inline]
    fn ahead(&mut self, least: usize) -> &[u8] {
        if self.end - self.start < least && self.source.is_some() {
            self.fill(least);
        }
        &self.buffer[self.start..self.end]
    }

    fn fill(&mut self, least: usize) {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        // Most outputs are a few bytes, so the buffer starts small.
        let size = (2 * self.buffer.len()).clamp(256, 32 << 10).max(2 * least);
        self.buffer.resize(size.max(self.buffer.len()), 0);
        while self.end < least
            && let Some(source) = &mut self.source
        {
            match source.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.source = None,
                Ok(len) => self.end += len,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => (self.source, self.error) = (None, Some(error)),
            }
        }
    }

    fn space_at(&mut self, offset: usize) -> usize {
        space_len(self.ahead(offset + 3).get(offset..).unwrap_or_default())
    }

    fn word_ends_at(&mut self, offset: usize) -> bool {
        self.space_at(offset) > 0 || self.ahead(0).len() <= offset
    }

    fn skip_space(&mut self) {
        while let len @ 1.. = self.space_at(0) {
            self.start += len;
        }
    }

    /// The next word, which stays unused; empty at the end. One that is too long is cut a byte past the limit.
    pub fn peek(&mut self) -> &[u8] {
        self.skip_space();
        // No printable ASCII byte ends a word, so most of it is passed over at once.
        let unused = self.ahead(0).iter().take(MAX_WORD_BYTES);
        let mut len = unused.take_while(|byte| byte.is_ascii_graphic()).count();
        while len <= MAX_WORD_BYTES && !self.word_ends_at(len) {
            len += 1;
        }
        &self.ahead(0)[..len]
    }

    /// Uses up the next word, and puts it in `word`.
    pub fn take(&mut self, word: &mut Vec<u8>) {
        self.peek().clone_into(word);
        self.start += word.len();
        while word.len() > MAX_WORD_BYTES && !self.word_ends_at(0) {
            self.drop_bytes(1);
        }
    }

    fn drop_bytes(&mut self, len: usize) {
        self.start += len;
        // Each piece counts for a few bytes more, or very short lines would take very long.
        self.dropped += len + 16;
        if self.dropped > MAX_DROPPED_BYTES {
            self.source = None;
        }
    }

    /// If `parse` accepts the next word, uses it up and puts it in `word`.
    #[inline]
    pub fn take_parsed<T>(
        &mut self,
        word: &mut Vec<u8>,
        parse: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Option<T> {
        let next = self.peek();
        let parsed = parse(next)?;
        word.clear();
        word.extend_from_slice(next);
        self.start += word.len();
        Some(parsed)
    }

    /// Whether another word follows on the line of the one just used.
    pub fn line_goes_on(&mut self) -> bool {
        matches!(self.ahead(2), [b' ', next, ..] if next.is_ascii_graphic())
    }

    /// Uses up the line of the next word, and gives its start.
    pub fn take_line(&mut self) -> Vec<u8> {
        self.skip_space();
        let mut line = Vec::new();
        loop {
            let text = self.ahead(1);
            let len = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
            line.extend(text[..len].iter().take(LINE_SHOWN_BYTES - line.len()));
            self.drop_bytes(len);
            if len == 0 {
                return line;
            }
        }
    }

    /// Uses up `words` if they come next, however they are spaced, and says whether they did. Unless
    /// `whole`, the last of them may be the start of a longer word.
    pub fn skip<'a>(&mut self, words: impl IntoIterator<Item = &'a [u8]>, whole: bool) -> bool {
        self.skip_space();
        let mut at = 0;
        for word in words {
            if at > 0 && self.space_at(at) == 0 {
                return false;
            }
            while at < MAX_WORD_BYTES
                && let len @ 1.. = self.space_at(at)
            {
                at += len;
            }
            if !self.ahead(at + word.len())[at..].starts_with(word) {
                return false;
            }
            at += word.len();
        }
        let found = at == 0 || !whole || self.word_ends_at(at);
        if found {
            self.start += at;
        }
        found
    }

    /// The error that cut the output short, if any.
    pub fn finish(self) -> io::Result<()> {
        match self.error {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}
