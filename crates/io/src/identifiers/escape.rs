//! How a name is spelt in text outputs: a character that would split it, or start a formula or a comment, is
//! percent-encoded as in a URL.

use std::borrow::Cow;

use super::name::members;

/// A protein's name, as one word that [`read`] gives back.
pub fn name(name: &str) -> Cow<'_, str> {
    encode(name, |at, c| is_reserved(c, at == 0) || code(&name[at..], at == 0).is_some())
}

/// A name as a user listed it. It may be escaped already, or be a group, whose separators must stay.
pub fn listed(text: &str) -> Cow<'_, str> {
    if members(text).is_ok_and(|members| members == [text]) {
        name(&read(text)).into_owned().into()
    } else {
        encode(text, |at, c| is_reserved(c, at == 0) && !matches!(c, ',' | ';'))
    }
}

/// Free text, which only has to be kept from passing for a formula.
pub fn text(text: &str) -> Cow<'_, str> {
    encode(text, |at, c| at == 0 && starts_formula(c))
}

/// Undoes [`name`]. A `%` that starts none of its codes is an ordinary character.
pub fn read(text: &str) -> Cow<'_, str> {
    if !text.contains('%') {
        return text.into();
    }
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let (c, length) =
            code(rest, plain.is_empty()).map_or((next, next.len_utf8()), |c| (c, 3 * c.len_utf8()));
        plain.push(c);
        rest = &rest[length..];
    }
    plain.into()
}

fn starts_formula(c: char) -> bool {
    matches!(c, '=' | '+' | '-' | '@')
}

fn is_reserved(c: char, is_first: bool) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"') || is_first && (starts_formula(c) || c == '#')
}

/// The character whose code `text` starts with. No name holds a tab or a line break, so they have none.
fn code(text: &str, is_first: bool) -> Option<char> {
    let byte = |triple: &[u8]| match *triple {
        [b'%', high, low] => {
            Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
        }
        _ => None,
    };
    let bytes: Vec<u8> = text.as_bytes().chunks(3).take(3).map_while(byte).collect();
    let c = bytes.utf8_chunks().next()?.valid().chars().next()?;
    (c == '%' || is_reserved(c, is_first) && !c.is_control()).then_some(c)
}

fn encode(text: &str, is_encoded: impl Fn(usize, char) -> bool) -> Cow<'_, str> {
    if !text.char_indices().any(|(at, c)| is_encoded(at, c)) {
        return text.into();
    }
    let mut encoded = String::new();
    for (at, c) in text.char_indices() {
        if is_encoded(at, c) {
            encoded.extend(c.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("%{byte:02X}")));
        } else {
            encoded.push(c);
        }
    }
    encoded.into()
}
