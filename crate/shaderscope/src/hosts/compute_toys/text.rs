//! The little of WGSL's spelling that the preprocessor has to know.

use std::ops::Range;

/// The same text with a space for each byte of each comment, so that lines and offsets stay as they were.
pub fn blank_comments(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let mut depth = 0usize;
    let mut is_in_line_comment = false;
    let mut is_in_string = false;
    let mut at = 0;
    while at < bytes.len() {
        let was_in_comment = depth > 0 || is_in_line_comment;
        let mut length = 1;
        match bytes[at..] {
            [b'\n', ..] => {
                is_in_line_comment = false;
                is_in_string = false;
            }
            _ if is_in_line_comment => {}
            [b'\\', b'"' | b'\\', ..] if is_in_string => length = 2,
            [b'"', ..] if depth == 0 => is_in_string = !is_in_string,
            _ if is_in_string => {}
            [b'/', b'/', ..] if depth == 0 => is_in_line_comment = true,
            [b'/', b'*', ..] => {
                depth += 1;
                length = 2;
            }
            [b'*', b'/', ..] if depth > 0 => {
                depth -= 1;
                length = 2;
            }
            _ => {}
        }
        if bytes[at] != b'\n' && (was_in_comment || depth > 0 || is_in_line_comment) {
            bytes[at..at + length].fill(b' ');
        }
        at += length;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Where each run of letters, digits and underscores is.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_part = |character: char| character.is_alphanumeric() || character == '_';
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(is_part)?;
        at = text[start..]
            .find(|next| !is_part(next))
            .map_or(text.len(), |length| start + length);
        Some(start..at)
    })
}

/// The characters of the string literal at the start of `text`, and its length in bytes.
pub fn string_literal(text: &str) -> Option<(Vec<char>, usize)> {
    let mut content = Vec::new();
    let mut characters = text.char_indices().skip(1);
    loop {
        content.push(match characters.next()? {
            (at, '"') => return Some((content, at + 1)),
            (_, '\\') => match characters.next()?.1 {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            },
            (_, other) => other,
        });
    }
}
