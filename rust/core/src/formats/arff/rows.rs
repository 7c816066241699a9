//! The rows after `@data`.

use rustc_hash::FxHashMap;

use super::header::{Attribute, Header, Kind};
use super::tokens::{Token, Tokens};
use crate::formats::lines::{Line, quoted_excerpt};
use crate::formats::values::{Values, parse_number};
use crate::{Context, Control, Error, Result};

/// A sparse row has every `{1,0}` label that it omits, so a small file could fill the memory.
const MAX_IMPLIED_ASSIGNMENTS: usize = 1 << 28;
/// Up to this many nominal values, comparing them in turn beats hashing.
const FEW_VALUES: usize = 8;
const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];

/// What becomes of an attribute's values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// They are checked and dropped.
    Check,
    /// They are stored in [`Rows::values`].
    Keep,
    /// They are a label, which is present at this value: the number itself for a numeric attribute,
    /// and a position in the declaration for a nominal one.
    Label(u32),
}

pub struct Rows {
    pub context: Context,
    /// The kept attributes: numbers, or positions in the declaration or in `texts`; NaN for `?`.
    pub values: Values,
    /// Each kept attribute's strings or dates. The first is empty: what a sparse row omits.
    pub texts: Vec<Vec<String>>,
    /// The rows that have a weight, and that weight.
    pub weights: Vec<(usize, f64)>,
    pub any_sparse: bool,
}

struct Column<'h> {
    attribute: &'h Attribute,
    role: Role,
    /// Its place among the attributes of its role.
    position: u32,
    /// Whether "0" and "1" are the values 0 and 1, which spares looking them up.
    is_plain_binary: bool,
    position_of_value: Option<Box<FxHashMap<&'h str, usize>>>,
}

struct Reader<'h> {
    columns: Vec<Column<'h>>,
    /// The labels that a sparse row has unless it mentions them.
    implied: Vec<u32>,
    n_implied: usize,
    present: Vec<u32>,
    absent: Vec<u32>,
    rows: Rows,
}

/// Reads the rows, given a role for each attribute.
pub fn read_rows(header: &Header, roles: &[Role], control: &Control) -> Result<Rows> {
    let mut reader = Reader::new(header, roles);
    for line in header.data.clone() {
        line.check_before_row(reader.rows.context.n_rows(), control)?;
        let mut tokens = Tokens::new(line);
        match tokens.next()? {
            Token::End => continue,
            Token::Open => reader.read_sparse_row(&mut tokens)?,
            first => reader.read_dense_row(first, &mut tokens)?,
        }
        reader.end_row(&mut tokens)?;
    }
    Ok(reader.rows)
}

impl<'h> Reader<'h> {
    fn new(header: &'h Header, roles: &[Role]) -> Self {
        let (mut n_labels, mut n_kept, mut implied) = (0, 0, Vec::new());
        let mut columns = Vec::new();
        for (attribute, &role) in header.attributes.iter().zip(roles) {
            let position = if role == Role::Keep { n_kept } else { n_labels };
            n_kept += u32::from(role == Role::Keep);
            n_labels += u32::from(matches!(role, Role::Label(_)));
            implied.extend((role == Role::Label(0)).then_some(position));
            let position_of_value = match &attribute.kind {
                Kind::Nominal(values) if values.len() > FEW_VALUES => {
                    Some(Box::new(values.iter().map(String::as_str).zip(0..).collect()))
                }
                _ => None,
            };
            let is_plain_binary = match &attribute.kind {
                Kind::Nominal(values) => values.get(..2).is_some_and(|two| two == &DIGITS[..2]),
                kind => *kind == Kind::Numeric,
            };
            columns.push(Column { attribute, role, position, is_plain_binary, position_of_value });
        }
        let rows = Rows {
            context: Context::new(n_labels as usize),
            values: Values::default(),
            texts: vec![vec![String::new()]; n_kept as usize],
            weights: Vec::new(),
            any_sparse: false,
        };
        Self { columns, implied, n_implied: 0, present: Vec::new(), absent: Vec::new(), rows }
    }

    fn read_dense_row(&mut self, first: Token, tokens: &mut Tokens) -> Result<()> {
        let mut first = Some(first);
        for index in 0..self.columns.len() {
            let token = first.take().map_or_else(|| tokens.next(), Ok)?;
            if token.text().is_none() {
                return Err(tokens.line.error(format!(
                    "the row has {index} values, but there are {} attributes. Write ? for a \
                     missing value; if this is the last line, the file may be cut short.",
                    self.columns.len()
                )));
            }
            self.store_value(index, &token, tokens.line)?;
        }
        Ok(())
    }

    fn read_sparse_row(&mut self, tokens: &mut Tokens) -> Result<()> {
        let line = tokens.line;
        let unfinished = || {
            line.error(
                "the sparse row is not pairs as in {0 1, 7 0.5} with a closing brace. If this is \
                 the last line, the file may be cut short.",
            )
        };
        let mut least = 0;
        loop {
            let (index, value) = match tokens.next_digit_pair() {
                Some((index, digit)) => (index, Token::Word(DIGITS[usize::from(digit)])),
                None => match tokens.next()? {
                    Token::Close => break,
                    Token::Word(word) => (word.parse().map_err(|_| unfinished())?, tokens.next()?),
                    _ => return Err(unfinished()),
                },
            };
            value.text().ok_or_else(unfinished)?;
            if !(least..self.columns.len()).contains(&index) {
                return Err(line.error(format!(
                    "index {index} is out of place. Number the {} attributes from 0, and list \
                     them in ascending order.",
                    self.columns.len()
                )));
            }
            least = index + 1;
            self.store_value(index, &value, line)?;
        }
        self.rows.any_sparse = true;
        self.add_implied(line)
    }

    fn add_implied(&mut self, line: Line) -> Result<()> {
        if self.implied.is_empty() {
            return Ok(());
        }
        let before = self.present.len();
        let absent = &self.absent;
        self.present.extend(self.implied.iter().filter(|at| absent.binary_search(at).is_err()));
        self.n_implied += self.present.len() - before;
        if self.n_implied > MAX_IMPLIED_ASSIGNMENTS {
            return Err(line.too_large(format!(
                "labels declared {{1,0}} are present wherever a sparse row omits them, which \
                 passes the limit of {MAX_IMPLIED_ASSIGNMENTS} times. Declare them {{0,1}}."
            )));
        }
        self.present.sort();
        self.present.dedup();
        Ok(())
    }

    /// Checks one value, and stores it as its attribute's role says.
    #[inline(always)]
    fn store_value(&mut self, index: usize, token: &Token, line: Line) -> Result<()> {
        let column = &self.columns[index];
        let text = token.text().unwrap_or_default();
        let value = match &column.attribute.kind {
            _ if column.is_plain_binary && matches!(text, "0" | "1") => {
                Some(f64::from(text == "1"))
            }
            _ if matches!(token, Token::Word("?")) => Some(f64::NAN),
            Kind::Numeric => parse_number(text),
            Kind::Nominal(values) => match &column.position_of_value {
                Some(positions) => positions.get(text).copied(),
                None => values.iter().position(|value| value.bytes().eq(text.bytes())),
            }
            .map(|position| position as f64),
            Kind::Text if column.role == Role::Keep && !text.is_empty() => {
                let texts = &mut self.rows.texts[column.position as usize];
                texts.push(text.to_owned());
                Some((texts.len() - 1) as f64)
            }
            Kind::Text => Some(0.0),
        };
        match (value, column.role) {
            (Some(_), Role::Check) => {}
            (Some(value), Role::Keep) => self.rows.values.push(column.position, value),
            (Some(value), Role::Label(on)) if value == f64::from(on) => {
                self.present.push(column.position);
            }
            (Some(0.0), Role::Label(_)) => {}
            (Some(1.0), Role::Label(_)) => self.absent.push(column.position),
            _ => return Err(wrong_value_error(column, text, line)),
        }
        Ok(())
    }

    fn end_row(&mut self, tokens: &mut Tokens) -> Result<()> {
        let weight = match tokens.next()? {
            Token::End => None,
            first => match (first, tokens.next()?, tokens.next()?, tokens.next()?) {
                (Token::Open, Token::Word(word), Token::Close, Token::End)
                    if parse_number(word).is_some() =>
                {
                    parse_number(word)
                }
                _ => {
                    return Err(tokens.line.error(format!(
                        "the row goes on after its {} attributes. Put a value with spaces or \
                         commas in quotes.",
                        self.columns.len()
                    )));
                }
            },
        };
        self.rows.weights.extend(weight.map(|weight| (self.rows.context.n_rows(), weight)));
        self.rows.context.push_row(self.present.drain(..));
        self.rows.values.end_row();
        self.absent.clear();
        Ok(())
    }
}

#[cold]
fn wrong_value_error(column: &Column, text: &str, line: Line) -> Error {
    let (name, value) = (quoted_excerpt(&column.attribute.name), quoted_excerpt(text));
    line.error(match (column.role, &column.attribute.kind) {
        (Role::Label(_), _) if text == "?" => format!(
            "label {name} is \"?\", and unknown is not absent. Say what it means with missing \
             (--missing): \"absent\", \"present\" or \"label\"."
        ),
        (Role::Label(_), Kind::Numeric) if text.parse() == Ok(-1.0) => format!(
            "label {name} holds {value}, but a label is 0 or 1. Say what it means with uncertain \
             (--uncertain): \"absent\", \"present\" or \"label\"."
        ),
        (Role::Label(_), Kind::Numeric) => format!(
            "label {name} holds {value}, but a label is 0 or 1. Name the labels with \
             label_columns (--label-columns)."
        ),
        (_, Kind::Numeric) => format!(
            "attribute {name} holds {value}, which is not a number. Write ? for a missing value."
        ),
        _ => format!(
            "attribute {name} holds {value}, which is not in {}. Correct it, or declare it.",
            quoted_excerpt(&column.attribute.declaration)
        ),
    })
}
