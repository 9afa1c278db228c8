//! Carries a source's opening comment, which holds its author and its licence, into the WGSL.

/// The comments ahead of the first code, as WGSL line comments and a blank line. `#version` is no code.
pub fn as_wgsl(source: &str) -> String {
    let mut comment = String::new();
    let mut rest = source.trim_start_matches('\u{feff}').trim_start();
    loop {
        let line_end = rest.find(['\n', '\r']).unwrap_or(rest.len());
        let (text, after) = if rest.starts_with("#version") {
            (None, &rest[line_end..])
        } else if rest.starts_with("//") {
            (Some(&rest[2..line_end]), &rest[line_end..])
        } else if let Some((text, after)) = rest
            .strip_prefix("/*")
            .and_then(|inside| inside.split_once("*/"))
        {
            (Some(text.trim_matches(['\n', '\r'])), after)
        } else {
            break;
        };
        for line in text
            .iter()
            .flat_map(|text| text.split("\r\n"))
            .flat_map(|text| text.split(ends_wgsl_line))
        {
            comment.push_str("//");
            comment.push_str(&line.trim_end().replace('\0', " "));
            comment.push('\n');
        }
        rest = after.trim_start();
    }
    if !comment.is_empty() {
        comment.push('\n');
    }
    comment
}

/// WGSL ends a line, and so a comment, at more characters than GLSL does.
fn ends_wgsl_line(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_comments_before_the_code_are_kept() {
        let source =
            "#version 300 es\r\n// Dusk\r\n\r\n/* CC0\r\n   /* by me */ int a; // not this";
        assert_eq!(as_wgsl(source), "// Dusk\n// CC0\n//   /* by me\n\n");
        assert_eq!(as_wgsl("int a; // no"), "");
    }

    #[test]
    fn no_character_lets_the_text_out_of_the_comment() {
        assert_eq!(
            as_wgsl("// a\u{2028}fn b() {}\u{c}c\0d"),
            "// a\n//fn b() {}\n//c d\n\n"
        );
    }
}
