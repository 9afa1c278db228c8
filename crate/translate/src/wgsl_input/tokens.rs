//! Splits WGSL into words and single marks of punctuation, since naga keeps its lexer to itself.

pub fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(is_blank);
            let (length, is_comment) = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => (rest.find(ends_line), true),
                [b'/', b'*', ..] => (block_comment_length(rest.as_bytes()), true),
                _ => (
                    rest.find(|character| !is_word(character))
                        .map(|length| length.max(1)),
                    false,
                ),
            };
            let token;
            (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
            if !is_comment {
                return Some(token);
            }
        }
    })
}

fn ends_line(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(character: char) -> bool {
    ends_line(character) || matches!(character, ' ' | '\t' | '\u{200e}' | '\u{200f}')
}

pub fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || !(character.is_ascii() || is_blank(character))
}

/// Block comments nest.
fn block_comment_length(text: &[u8]) -> Option<usize> {
    let mut at = 2;
    let mut depth = 1;
    while depth > 0 {
        match text.get(at..at + 2)? {
            b"/*" => {
                at += 2;
                depth += 1;
            }
            b"*/" => {
                at += 2;
                depth -= 1;
            }
            _ => at += 1,
        }
    }
    Some(at)
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_and_names_follow_wgsl() {
        let found: Vec<_> = super::tokens("a /* /* */ // */ 一b+// c\u{2028}d_1 /* open").collect();
        assert_eq!(found, ["a", "一b", "+", "d_1"]);
    }
}
