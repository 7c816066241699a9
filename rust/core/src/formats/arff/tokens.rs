//! The tokens of one line.

use std::borrow::Cow;

use crate::Result;
use crate::formats::lines::Line;

#[derive(Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    Quoted(Cow<'a, str>),
    Open,
    Close,
    End,
}

impl Token<'_> {
    #[inline]
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Quoted(text) => Some(text),
            _ => None,
        }
    }
}

pub struct Tokens<'a> {
    pub line: Line<'a>,
    at: usize,
}

#[inline]
fn is_separator(byte: u8) -> bool {
    byte <= b' ' || byte == b','
}

#[inline]
pub fn ends_word(byte: u8) -> bool {
    is_separator(byte) || matches!(byte, b'{' | b'}' | b'%')
}

impl<'a> Tokens<'a> {
    pub fn new(line: Line<'a>) -> Self {
        Self { line, at: 0 }
    }

    #[inline(always)]
    pub fn next(&mut self) -> Result<Token<'a>> {
        let bytes = self.line.text.as_bytes();
        while bytes.get(self.at).is_some_and(|&byte| is_separator(byte)) {
            self.at += 1;
        }
        let start = self.at;
        let Some(&first) = bytes.get(start).filter(|&&byte| byte != b'%') else {
            return Ok(Token::End);
        };
        self.at += 1;
        Ok(match first {
            b'{' => Token::Open,
            b'}' => Token::Close,
            b'\'' | b'"' => Token::Quoted(self.read_quoted(first)?),
            _ => {
                while bytes.get(self.at).is_some_and(|&byte| !ends_word(byte)) {
                    self.at += 1;
                }
                Token::Word(&self.line.text[start..self.at])
            }
        })
    }

    /// Takes the next pair of a sparse row if it is spelt as in "17 1,", as nearly all are.
    #[inline(always)]
    pub fn next_digit_pair(&mut self) -> Option<(usize, u8)> {
        let bytes = self.line.text.as_bytes();
        let mut at = self.at;
        while matches!(bytes.get(at)?, b',' | b' ') {
            at += 1;
        }
        let (start, mut index) = (at, 0);
        while bytes.get(at)?.is_ascii_digit() && at < start + 9 {
            index = 10 * index + usize::from(bytes[at] - b'0');
            at += 1;
        }
        let &[b' ', digit @ b'0'..=b'9', b',' | b'}'] = bytes.get(at..at + 3)? else { return None };
        self.at = at + 2;
        Some((index, digit - b'0'))
    }

    fn read_quoted(&mut self, quote: u8) -> Result<Cow<'a, str>> {
        let mut text = Cow::Borrowed("");
        loop {
            let rest = &self.line.text[self.at..];
            let Some(end) = memchr::memchr2(quote, b'\\', rest.as_bytes()) else {
                return Err(self.line.error(
                    "a quote is never closed. Close it; if this is the last line, the file may be \
                     cut short.",
                ));
            };
            text += &rest[..end];
            self.at += end + 1;
            if rest.as_bytes()[end] == quote {
                return Ok(text);
            }
            if let Some((character, length)) = unescape(&rest[end + 1..]) {
                text.to_mut().push(character);
                self.at += length;
            }
        }
    }
}

/// What follows a backslash stands for, as Java's `StreamTokenizer` has it, and its length.
fn unescape(text: &str) -> Option<(char, usize)> {
    let first = text.chars().next()?;
    let character = match first {
        '0'..='7' => {
            let most = if first <= '3' { 3 } else { 2 };
            let digits = text.bytes().take(most).take_while(|b| matches!(b, b'0'..=b'7')).count();
            return Some((u8::from_str_radix(&text[..digits], 8).ok()?.into(), digits));
        }
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        other => other,
    };
    Some((character, first.len_utf8()))
}
