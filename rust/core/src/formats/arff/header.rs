//! Everything before the rows.

use rustc_hash::FxHashMap;

use super::tokens::{Token, Tokens};
use crate::formats::lines::{Lines, quoted_excerpt};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Numeric,
    Nominal(Vec<String>),
    /// A string or a date.
    Text,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub kind: Kind,
    /// The type, as it is written back: `integer`, `{a,b}`, `date 'yyyy-MM-dd'`.
    pub declaration: String,
}

pub struct Header<'a> {
    pub relation: String,
    pub attributes: Vec<Attribute>,
    pub(super) data: Lines<'a>,
}

impl<'a> Header<'a> {
    pub fn read(text: &'a str) -> Result<Self> {
        let mut lines = Lines::new(text);
        let (mut relation, mut attributes) = (String::new(), Vec::new());
        let mut line_of = FxHashMap::default();
        while let Some(line) = lines.next() {
            let mut tokens = Tokens::new(line);
            match tokens.next()? {
                Token::End => {}
                Token::Word(word) if word.eq_ignore_ascii_case("@relation") => {
                    relation = read_words(&mut tokens)?.0.join(" ");
                }
                Token::Word(word) if word.eq_ignore_ascii_case("@attribute") => {
                    let attribute = read_attribute(&mut tokens)?;
                    if let Some(first) = line_of.insert(attribute.name.clone(), line.number) {
                        return Err(line.error(format!(
                            "attribute {} is declared on line {first} too. Rename one of them.",
                            quoted_excerpt(&attribute.name)
                        )));
                    }
                    attributes.push(attribute);
                }
                Token::Word(word) if word.eq_ignore_ascii_case("@data") => {
                    if tokens.next()? != Token::End {
                        return Err(line.error("text follows @data. Give it a line of its own."));
                    }
                    return Ok(Self { relation, attributes, data: lines });
                }
                _ => {
                    return Err(line.error(format!(
                        "{} stands where ARFF has @relation, @attribute or @data. If the file is \
                         in another format, name that with format (--format).",
                        quoted_excerpt(line.text)
                    )));
                }
            }
        }
        Err(Error::Input(format!(
            "line {}: the file ends before @data, so it is cut short. Get it again.",
            Lines::new(text).count().max(1)
        )))
    }
}

/// The texts up to the next brace or the end of the line, and which of those it was.
fn read_words<'a>(tokens: &mut Tokens<'a>) -> Result<(Vec<String>, Token<'a>)> {
    let mut words = Vec::new();
    loop {
        let token = tokens.next()?;
        match token.text() {
            Some(text) => words.push(text.to_owned()),
            None => return Ok((words, token)),
        }
    }
}

fn read_attribute(tokens: &mut Tokens) -> Result<Attribute> {
    let line = tokens.line;
    let (words_before, stop) = read_words(tokens)?;
    let Some((name, after)) = words_before.split_first() else {
        return Err(line.error("the attribute has no name. Write \"@attribute name type\"."));
    };
    let wrong = |what: &str| line.error(format!("attribute {} {what}", quoted_excerpt(name)));
    let keyword = after.first().map(|word| word.to_ascii_lowercase());
    let (kind, declaration) = match (keyword.as_deref(), stop) {
        (None, Token::Open) => {
            let (values, Token::Close) = read_words(tokens)? else {
                return Err(wrong("has no \"}\" after its values. Close the list on this line."));
            };
            let quoted: Vec<_> = values.iter().map(|value| super::quote(value)).collect();
            let declaration = format!("{{{}}}", quoted.join(","));
            (Kind::Nominal(values), declaration)
        }
        (Some(word @ ("numeric" | "real" | "integer")), _) => (Kind::Numeric, word.to_owned()),
        (Some("date"), _) if after.len() > 1 => {
            (Kind::Text, format!("date {}", super::quote(&after[1..].join(" "))))
        }
        (Some(word @ ("string" | "date")), _) => (Kind::Text, word.to_owned()),
        (Some("relational"), _) => {
            return Err(wrong(
                "is relational, and multi-instance data is not supported. Flatten it to one row \
                 per example.",
            ));
        }
        _ => {
            return Err(wrong(
                "is not followed by numeric, real, integer, string, date or {values}. Give its \
                 type, and put a name with spaces in quotes.",
            ));
        }
    };
    Ok(Attribute { name: name.clone(), kind, declaration })
}
