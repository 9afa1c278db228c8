//! What a host needs to know of a source before it is parsed: its words, and what it declares.

use crate::detect::tokens;

/// A shader, with the one for the other stage that draws with it.
pub struct Shader<'a> {
    pub own: Code<'a>,
    /// It is empty where there is none.
    pub partner: Code<'a>,
    pub is_vertex: bool,
}

impl<'a> Shader<'a> {
    pub fn vertex(&self) -> &Code<'a> {
        if self.is_vertex {
            &self.own
        } else {
            &self.partner
        }
    }

    pub fn fragment(&self) -> &Code<'a> {
        if self.is_vertex {
            &self.partner
        } else {
            &self.own
        }
    }
}

#[derive(Default)]
pub struct Code<'a> {
    /// The last is the main one.
    pub texts: Vec<&'a str>,
    /// Words and single marks, without comments.
    pub tokens: Vec<&'a str>,
    pub globals: Vec<Global<'a>>,
}

/// A variable, a function or a macro that is declared outside any function.
pub struct Global<'a> {
    /// `uniform`, `attribute`, `varying`, `in`, `out` or nothing.
    pub storage: &'a str,
    pub ty: &'a str,
    pub name: &'a str,
    /// The text from the end of the name on, comments included.
    pub rest: &'a str,
}

impl Global<'_> {
    /// Whether a host could fill it or call it.
    pub fn is_interface(&self) -> bool {
        !self.storage.is_empty() || self.rest.trim_start().starts_with('(')
    }
}

impl<'a> Code<'a> {
    pub fn new(texts: &[&'a str]) -> Self {
        let mut code = Self::default();
        for &text in texts {
            let own: Vec<&str> = tokens(text).collect();
            code.find_globals(text, &own);
            code.tokens.extend(own);
            code.texts.push(text);
        }
        code
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    pub fn main_text(&self) -> &'a str {
        self.texts.last().copied().unwrap_or_default()
    }

    /// The line of one of the main text's tokens, counted from 1.
    pub fn line_of(&self, token: &str) -> Option<u32> {
        let text = self.main_text();
        let offset = token.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
        Some(text.get(..offset)?.matches('\n').count() as u32 + 1)
    }

    pub fn has(&self, word: &str) -> bool {
        self.tokens.contains(&word)
    }

    pub fn count(&self, word: &str) -> usize {
        self.tokens.iter().filter(|&&token| token == word).count()
    }

    /// Whether the tokens of `phrase` come one after another.
    pub fn says(&self, phrase: &str) -> bool {
        let wanted: Vec<&str> = tokens(phrase).collect();
        self.tokens.windows(wanted.len()).any(|run| run == wanted)
    }

    pub fn declares(&self, name: &str) -> bool {
        self.globals.iter().any(|global| global.name == name)
    }

    /// Whether it uses a name that it leaves to something else to declare.
    pub fn leans_on(&self, name: &str) -> bool {
        self.has(name) && !self.declares(name)
    }

    pub fn stored_as(&self, storage: &'a str) -> impl Iterator<Item = &Global<'a>> {
        self.globals
            .iter()
            .filter(move |global| global.storage == storage)
    }

    /// Outside all brackets, a declared name is a word between a type or a comma and one of a few marks.
    fn find_globals(&mut self, text: &'a str, tokens: &[&'a str]) {
        let end_of = |token: &str| token.as_ptr().addr() - text.as_ptr().addr() + token.len();
        let mut depth = 0usize;
        let mut directive_end = 0;
        let mut storage = "";
        let mut ty = "";
        let mut before = "";
        for (index, &token) in tokens.iter().enumerate() {
            let end = end_of(token);
            let rest = &text[end..];
            let next = tokens.get(index + 1).copied().unwrap_or_default();
            if end <= directive_end {
                if index > 0 && tokens[index - 1] == "define" {
                    self.globals.push(Global {
                        storage: "",
                        ty: "",
                        name: token,
                        rest,
                    });
                }
                continue;
            }
            match token {
                "#" => directive_end = end + rest.find(['\n', '\r']).unwrap_or(rest.len()),
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                ";" => storage = "",
                "uniform" | "attribute" | "varying" | "in" | "out" => storage = token,
                _ if is_name(token) && matches!(next, ";" | "," | "[" | "=" | "(" | ":") => {
                    if is_name(before) {
                        ty = before;
                    }
                    if is_name(before) || matches!(before, "," | "]") {
                        self.globals.push(Global {
                            storage,
                            ty,
                            name: token,
                            rest,
                        });
                    }
                }
                _ => {}
            }
            before = token;
        }
    }
}

pub fn is_name(word: &str) -> bool {
    let is_part = |character: char| character.is_ascii_alphanumeric() || character == '_';
    word.starts_with(|first: char| !first.is_ascii_digit()) && word.chars().all(is_part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_declared_outside_functions_is_global() {
        let code = Code::new(&["#define ONE twice(0.5)
            layout(location = 0) out vec4 color;
            uniform vec2 a, b[2]; // uniform float c;
            float d = e * 2.0;
            void main(float f) { float g; }"]);
        let found: Vec<_> = code
            .globals
            .iter()
            .map(|global| (global.storage, global.ty, global.name))
            .collect();
        let expected = [
            ("", "", "ONE"),
            ("out", "vec4", "color"),
            ("uniform", "vec2", "a"),
            ("uniform", "vec2", "b"),
            ("", "float", "d"),
            ("", "void", "main"),
        ];
        assert_eq!(found, expected);
        assert!(code.leans_on("twice") && !code.leans_on("c"));
    }
}
