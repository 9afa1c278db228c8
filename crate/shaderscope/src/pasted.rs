//! Removes what a chat or a web page adds to copied code. It is overwritten with spaces, so every offset stays.

/// The Markdown fence round the code.
pub fn blank_fence(text: &mut String) {
    const FENCE: &str = "```";
    let code = text
        .trim_start_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
    if !code.starts_with(FENCE) {
        return;
    }
    let start = text.len() - code.len();
    let end = start + code.find(['\n', '\r']).unwrap_or(code.len());
    text.replace_range(start..end, &" ".repeat(end - start));
    let end = text.trim_end().len();
    if text[..end].ends_with(FENCE) {
        let start = text[..end].trim_end_matches('`').len();
        text.replace_range(start..end, &" ".repeat(end - start));
    }
}

/// Unusual spaces and zero-width characters, for the languages whose readers know only ASCII's spaces.
pub fn blank_odd_spaces(text: &mut String) {
    let is_odd = |character| {
        matches!(
            character,
            '\u{a0}' | '\u{2000}'..='\u{200f}' | '\u{202f}' | '\u{2060}' | '\u{feff}'
        )
    };
    if text.contains(is_odd) {
        let blank = |character: char| match is_odd(character) {
            true => std::iter::repeat_n(' ', character.len_utf8()),
            false => std::iter::repeat_n(character, 1),
        };
        *text = text.chars().flat_map(blank).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fence_becomes_spaces() {
        let mut text = String::from("\n```glsl\r\nint a;\r\n```\n");
        blank_fence(&mut text);
        assert_eq!(text, "\n       \r\nint a;\r\n   \n");
    }

    #[test]
    fn odd_spaces_become_as_many_plain_ones_as_they_had_bytes() {
        let mut text = String::from("a\u{a0}b\u{200b}é");
        blank_odd_spaces(&mut text);
        assert_eq!(text, "a  b   é");
    }
}
