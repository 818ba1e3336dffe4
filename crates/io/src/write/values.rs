//! Tab-separated rows of two proteins and some numbers, of which there may be a hundred million.

use std::borrow::Cow;

use crate::escape;

/// Free text as one field.
pub fn cell(text: &str) -> Cow<'_, str> {
    let text = escape::text(text);
    if text.contains(['\t', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text
    }
}

/// `cells` are escaped names. Each number is the shortest that reads back the same; NaN is empty.
pub fn push_row(text: &mut Vec<u8>, cells: [&str; 2], values: &[f32]) {
    [cells[0], "\t", cells[1]].iter().for_each(|part| text.extend_from_slice(part.as_bytes()));
    for &value in values {
        text.push(b'\t');
        if !value.is_nan() {
            text.extend_from_slice(zmij::Buffer::new().format(value).as_bytes());
        }
    }
    text.push(b'\n');
}
