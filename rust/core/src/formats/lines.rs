//! Numbered lines, and errors that point at one.

use std::fmt::Display;

use crate::context::MAX_SIDE;
use crate::{Control, Error, Result};

/// The lines of a text, which end in LF, CRLF or CR. A final line ending adds no line.
#[derive(Clone)]
pub struct Lines<'a> {
    rest: &'a str,
    number: usize,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, number: 0 }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (text, rest) = self.rest.split_at(end);
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
        self.number += 1;
        Some(Line { number: self.number, text })
    }
}

impl Line<'_> {
    #[cold]
    pub fn error(&self, message: impl Display) -> Error {
        Error::Input(format!("line {}: {message}", self.number))
    }

    #[cold]
    pub fn too_large(&self, message: impl Display) -> Error {
        Error::TooLarge(format!("line {}: {message}", self.number))
    }

    /// Fails if the work is cancelled, or if there is no room for a row after the `n_rows` so far.
    pub fn check_before_row(&self, n_rows: usize, control: &Control) -> Result<()> {
        if n_rows >= MAX_SIDE {
            return Err(self.too_large(format!("the limit is {MAX_SIDE} rows. Split the file.")));
        }
        control.check()
    }
}

/// The start of a user's text, in quotes, for a message.
pub fn quoted_excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}
