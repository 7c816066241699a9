//! FIMI transactions: one row a line, of integers between white space.

use super::ids::{IdRows, parse_id, write_ids};
use super::lines::{Lines, quoted_excerpt};
use crate::{Context, Control, Result};

/// The rows, and the id of each label.
pub fn read(text: &str, control: &Control) -> Result<(Context, Vec<i64>)> {
    let mut rows = IdRows::new();
    for line in Lines::new(text) {
        line.check_before_row(rows.n_rows(), control)?;
        for item in line.text.split_ascii_whitespace() {
            rows.push(parse_id(item).ok_or_else(|| {
                line.error(format!(
                    "{} is not an integer of at most 18 digits, as a FIMI item is. If the file \
                     is in another format, name that with format (--format).",
                    quoted_excerpt(item)
                ))
            })?);
        }
        rows.end_row();
    }
    rows.into_seen()
}

/// The text of `context`, with one of `ids` for each label.
pub fn write(context: &Context, ids: &[String], control: &Control) -> Result<String> {
    let mut out = String::new();
    for row in context.rows() {
        control.check()?;
        write_ids(&mut out, row, ids, ' ');
        out.push('\n');
    }
    Ok(out)
}
