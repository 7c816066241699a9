//! Multilabel libsvm, and its Extreme Classification form with a first line of sizes.

use std::fmt::Write;

use super::ids::{IdRows, parse_id, write_ids};
use super::lines::{Line, Lines, quoted_excerpt};
use super::values::{Values, parse_number, write_number};
use crate::{Context, Control, Result};

/// A first line can declare labels that no row uses, and each of them costs memory later.
pub const MAX_DECLARED_LABELS: usize = 10_000_000;
/// SciPy's narrow index type holds one more than this.
pub const MAX_FEATURE_ID: u32 = i32::MAX as u32 - 1;

pub struct Libsvm {
    pub context: Context,
    pub labels: LabelIds,
    /// The columns are the ids of the file. It has no rows unless features were asked for.
    pub values: Values,
    /// The ids of the features, used or not.
    pub features: std::ops::Range<u32>,
}

pub enum LabelIds {
    Seen(Vec<i64>),
    /// The first line gave their number. They count from this id.
    Declared(i64),
}

/// The sizes that the first line of the Extreme Classification form declares.
struct Header<'a> {
    line: Line<'a>,
    n_rows: u64,
    n_features: u32,
    n_labels: usize,
}

fn without_comment(text: &str) -> &str {
    text.split_once('#').map_or(text, |(before, _)| before).trim_ascii()
}

/// One space is how scikit-learn writes a row with no labels and no features.
fn is_blank(line: &Line) -> bool {
    line.text != " " && line.text.trim_ascii().is_empty()
}

fn is_comment(line: &Line) -> bool {
    line.text.trim_ascii_start().starts_with('#')
}

impl<'a> Header<'a> {
    /// Takes the header from `lines`, if they start with one.
    fn take(lines: &mut Lines<'a>) -> Result<Option<Self>> {
        let mut after = lines.clone();
        let Some(line) = after.find(|line| !without_comment(line.text).is_empty()) else {
            return Ok(None);
        };
        let size = |word: &str| {
            word.bytes().all(|byte| byte.is_ascii_digit()).then(|| word.parse().unwrap_or(u64::MAX))
        };
        let words = without_comment(line.text).split_ascii_whitespace().take(4);
        let sizes: Option<Vec<u64>> = words.map(size).collect();
        let Some(&[n_rows, n_features, n_labels]) = sizes.as_deref() else {
            return Ok(None);
        };
        if n_labels > MAX_DECLARED_LABELS as u64 || n_features > u64::from(MAX_FEATURE_ID) {
            return Err(line.too_large(format!(
                "the header declares {n_features} features and {n_labels} labels, and the limits \
                 are {MAX_FEATURE_ID} and {MAX_DECLARED_LABELS}. Correct or remove that line."
            )));
        }
        *lines = after;
        Ok(Some(Self { line, n_rows, n_features: n_features as u32, n_labels: n_labels as usize }))
    }

    /// How many of the empty lines are rows. None is, unless they are needed to reach the declared
    /// number of rows.
    fn empty_rows(&self, lines: Lines) -> Result<u64> {
        let (mut filled, mut inner, mut trailing) = (0, 0, 0);
        for line in lines.filter(|line| !is_comment(line)) {
            if is_blank(&line) {
                trailing += 1;
            } else {
                (filled, inner, trailing) = (filled + 1, inner + trailing, 0);
            }
        }
        if self.n_rows == filled
            || (filled + inner..=filled + inner + trailing).contains(&self.n_rows)
        {
            return Ok(self.n_rows - filled);
        }
        Err(self.line.error(format!(
            "the header declares {} rows, but {filled} follow. If the file is whole, correct the \
             header.",
            self.n_rows
        )))
    }

    /// Whether the `count` declared labels or features are numbered from 0 or from 1. They start
    /// from 1 only if the id `count` occurs.
    fn first_id(&self, what: &str, count: usize, has_zero: bool, has_count: bool) -> Result<u32> {
        if has_zero && has_count {
            return Err(self.line.error(format!(
                "the header declares {count} {what}s, but the rows use both {what} 0 and \
                 {what} {count}. Correct the header."
            )));
        }
        Ok(has_count.into())
    }
}

/// Whether `id` can be among `count` declared ids, which are numbered from 0 or from 1.
fn is_declared(id: u64, count: u64) -> bool {
    count > 0 && id <= count
}

/// Where the labels of a row end: before the first word with a colon.
fn split_row(row: &str) -> (&str, &str) {
    let Some(colon) = row.find(':') else { return (row, "") };
    row.split_at(row[..colon].rfind([' ', '\t']).unwrap_or(0))
}

fn read_labels(line: Line, text: &str, header: Option<&Header>, rows: &mut IdRows) -> Result<()> {
    for word in text.split(',').map(str::trim_ascii).filter(|word| !word.is_empty()) {
        let id = parse_id(word).ok_or_else(|| {
            line.error(format!(
                "{} is not a label id. Write a row as in \"1,3 2:0.5 7:1\".",
                quoted_excerpt(word)
            ))
        })?;
        if let Some(Header { n_labels, .. }) =
            header.filter(|h| !is_declared(id as u64, h.n_labels as u64))
        {
            return Err(line.error(format!(
                "there is label {id}, but the header declares {n_labels} labels. Correct one of them."
            )));
        }
        rows.push(id);
    }
    rows.end_row();
    Ok(())
}

/// Fills `features` with those of one row, in ascending order.
fn read_features(
    line: Line,
    text: &str,
    header: Option<&Header>,
    features: &mut Vec<(u32, f64)>,
) -> Result<()> {
    features.clear();
    for word in text.split_ascii_whitespace() {
        let pair = word.split_once(':');
        let pair = pair.and_then(|(id, value)| id.parse::<u64>().ok().zip(parse_number(value)));
        let Some((id, value)) = pair else {
            return Err(line.error(format!(
                "{} is not a feature as in \"7:0.5\". Correct it; if this is the last line, the \
                 file may be cut short.",
                quoted_excerpt(word)
            )));
        };
        if id > u64::from(MAX_FEATURE_ID) {
            return Err(line.too_large(format!(
                "there is feature {id}, and the limit is {MAX_FEATURE_ID}. Renumber the features."
            )));
        }
        if let Some(Header { n_features, .. }) =
            header.filter(|h| !is_declared(id, h.n_features.into()))
        {
            return Err(line.error(format!(
                "there is feature {id}, but the header declares {n_features} features. Correct \
                 one of them."
            )));
        }
        features.push((id as u32, value));
    }
    features.sort_unstable_by_key(|&(id, _)| id);
    match features.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(line.error(format!("feature {} is given twice. Keep one.", pair[0].0))),
        None => Ok(()),
    }
}

/// Reads and checks the whole text, but stores the features only `with_features`.
pub fn read(text: &str, with_features: bool, control: &Control) -> Result<Libsvm> {
    let mut lines = Lines::new(text);
    let header = Header::take(&mut lines)?;
    let mut empty_rows =
        header.as_ref().map_or(Ok(0), |header| header.empty_rows(lines.clone()))?;
    let (mut rows, mut values, mut row) = (IdRows::new(), Values::default(), Vec::new());
    let (mut has_zero, mut last_feature) = (false, None);
    for line in lines.filter(|line| !is_comment(line)) {
        if is_blank(&line) {
            let Some(left) = empty_rows.checked_sub(1) else { continue };
            empty_rows = left;
        }
        line.check_before_row(rows.n_rows(), control)?;
        let (labels, features) = split_row(without_comment(line.text));
        read_labels(line, labels, header.as_ref(), &mut rows)?;
        read_features(line, features, header.as_ref(), &mut row)?;
        has_zero |= row.first().is_some_and(|&(id, _)| id == 0);
        last_feature = last_feature.max(row.last().map(|&(id, _)| id));
        if with_features {
            row.iter().for_each(|&(id, value)| values.push(id, value));
            values.end_row();
        }
    }
    let Some(header) = header else {
        let (context, ids) = rows.into_seen()?;
        let features = u32::from(!has_zero)..last_feature.map_or(1, |last| last + 1);
        return Ok(Libsvm { context, labels: LabelIds::Seen(ids), values, features });
    };
    let Header { n_features, n_labels, .. } = header;
    let has_last = last_feature == Some(n_features);
    let first = header.first_id("feature", n_features as usize, has_zero, has_last)?;
    let features = first..first + n_features;
    let first = header.first_id("label", n_labels, rows.has(0), rows.has(n_labels as i64))?;
    let context = rows.into_context(n_labels, |id| id as usize - first as usize)?;
    Ok(Libsvm { context, labels: LabelIds::Declared(first.into()), values, features })
}

/// The rows as text, with one of `ids` for each label. The columns of `values` are feature ids.
pub fn write(
    context: &Context,
    ids: &[String],
    values: &Values,
    control: &Control,
) -> Result<String> {
    let mut out = String::new();
    for (row, labels) in context.rows().enumerate() {
        control.check()?;
        let start = out.len();
        write_ids(&mut out, labels, ids, ',');
        for (id, value) in values.row(row) {
            let _ = write!(out, " {id}:");
            write_number(&mut out, value);
        }
        // An empty line would be skipped.
        out.push_str(if out.len() == start { " \n" } else { "\n" });
    }
    Ok(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn id_0_is_refused_at_its_line_if_the_header_declares_none() {
        for (text, start) in [
            ("1 3 0\n0 1:1\n", "line 2: there is label 0, but the header declares 0 labels"),
            ("1 0 2\n1 0:1\n", "line 2: there is feature 0, but the header declares 0 features"),
        ] {
            let message = read(text, true, &Control::default()).err().unwrap().to_string();
            assert!(message.starts_with(start), "{message}");
        }
    }
}
