//! A mutation fuzzer: no text may panic a parser, and what is read must survive being written.
//!
//! `FUZZ_RUNS=10000000 cargo test formats::fuzz` runs it for longer.

use super::arff::{Header, Kind, Role, read_rows, write_rows};
use super::{Values, fimi, libsvm};
use crate::random::Random;
use crate::{Control, Result};

const ARFF: &str = "@relation 'a: -C 1'\n@attribute l {1,0}\n@attribute x real\n\
    @attribute 'k\\'' {0,1,'a b'}\n@attribute s string\n@data\n";
#[rustfmt::skip]
const PIECES: [&str; 36] = [
    "", "", "", " ", "\t", "\n", "\r", "\0", ",", "{", "}", "'", "\"", "\\", "%", "?", "#", ":",
    "-", ".", "0", "1", "2", "3 1,", "é", "nan", "inf", "e9", "e-400", "\\777", "4294967296",
    "2147483646", "9223372036854775807", "@data\n", "@attribute a date\n", "{2}",
];

/// Calls `check` on mutations of the samples. It may refuse them.
fn fuzz(samples: &[&str], check: impl Fn(&str, &Control) -> Result<()>) {
    let runs = std::env::var("FUZZ_RUNS").map_or(20_000, |runs| runs.parse().unwrap());
    let (mut random, mut n_read) = (Random::new(1), 0);
    for _ in 0..runs {
        let mut text: Vec<char> = samples[random.below(samples.len())].chars().collect();
        for _ in 0..=random.below(4) {
            let start = random.below(text.len() + 1);
            let end = text.len().min(start + [0, 0, 1, 1, 3, 999][random.below(6)]);
            text.splice(start..end, PIECES[random.below(PIECES.len())].chars());
        }
        let text = String::from_iter(text);
        let attempt = std::panic::AssertUnwindSafe(|| check(&text, &Control::default()));
        let outcome = std::panic::catch_unwind(attempt).unwrap_or_else(|_| panic!("on {text:?}"));
        n_read += usize::from(outcome.is_ok());
    }
    assert!(n_read > runs / 50, "only {n_read} mutations were read");
}

/// Values are compared by this text, in which NaN equals itself.
fn debug_text(values: &Values) -> String {
    format!("{values:?}")
}

#[test]
fn arff_texts() {
    let dense = format!("{ARFF}1,2.5,'a b',\"x\\n\"\n0 ? 1 y {{3}} % z\n");
    let sparse = format!("{ARFF}{{0 0,1 7,2 1,3 t}}\n{{}}\n{{1 1e3, 3 ?}},{{2}}\n");
    fuzz(&[&dense, &sparse], |text, control| {
        let header = Header::read(text)?;
        let mut roles = vec![Role::Keep; header.attributes.len()];
        let rows = read_rows(&header, &roles, control)?;
        let texts = header.attributes.iter().zip(rows.texts).map(|(one, own)| match &one.kind {
            Kind::Numeric => None,
            Kind::Nominal(values) => Some(values.clone()),
            Kind::Text => Some(own),
        });
        let texts: Vec<_> = texts.collect();
        let body = write_rows(&rows.values, &texts, &[], true, control).unwrap();
        let declared = header.attributes.iter().map(|attribute| {
            format!(
                "@attribute {} {}\n",
                super::arff::quote(&attribute.name),
                attribute.declaration
            )
        });
        let copy = declared.collect::<String>() + "@data\n" + &body;
        let copied = Header::read(&copy).unwrap();
        assert_eq!(copied.attributes, header.attributes);
        assert_eq!(
            debug_text(&read_rows(&copied, &roles, control).unwrap().values),
            debug_text(&rows.values)
        );
        roles.iter_mut().take(1).for_each(|role| *role = Role::Label(0));
        read_rows(&header, &roles, control).map(drop)
    });
}

#[test]
fn libsvm_texts() {
    fuzz(&["1,3 1:0.5 4:1\n 2:1 # a\n10\n", "3 4 2\n0,1 0:1 3:2\n\n1 2:-1\n"], |text, control| {
        let read = libsvm::read(text, true, control)?;
        assert!(read.values.columns.iter().all(|id| read.features.contains(id)));
        if let libsvm::LabelIds::Seen(ids) = &read.labels {
            let ids: Vec<_> = ids.iter().map(i64::to_string).collect();
            let copy = libsvm::write(&read.context, &ids, &read.values, control).unwrap();
            let copied = libsvm::read(&copy, true, control).unwrap();
            assert_eq!(
                (copied.context, debug_text(&copied.values)),
                (read.context, debug_text(&read.values))
            );
        }
        Ok(())
    });
}

#[test]
fn fimi_texts() {
    fuzz(&["3 2 10 \n\n1\t2\r\n7"], |text, control| {
        let (context, ids) = fimi::read(text, control)?;
        let names: Vec<_> = ids.iter().map(i64::to_string).collect();
        let copy = fimi::write(&context, &names, control).unwrap();
        assert_eq!(fimi::read(&copy, control).unwrap(), (context, ids));
        Ok(())
    });
}
