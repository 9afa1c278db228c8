//! What a language server asks beyond [`meanings`](Compilation::meanings): where a name is
//! declared, where it is used, and what a file declares. Places here are spans, in bytes.

use super::Compilation;
use shaderscope_ir::{FileId, Names, Span};
use shaderscope_preprocess::{Lexer, Symbol, Token, TokenKind};
use shaderscope_tree::Tree;
use shaderscope_tree::assist::{
    Declaration, Meaning, declarations, definitions, definitions_in_macros,
};

/// One place where a name is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mention {
    pub span: Span,
    /// `None` for what is built in or unknown.
    pub definition: Option<Span>,
}

impl Compilation {
    fn tree(&self) -> Option<&Tree> {
        match (&self.analysis, &self.hlsl_analysis, &self.wgsl_analysis) {
            (Some(glsl), _, _) => Some(glsl.tree()),
            (_, Some(hlsl), _) => Some(hlsl.tree()),
            (_, _, wgsl) => Some(wgsl.as_ref()?.tree()),
        }
    }

    /// Each place in any of the sources, outside comments and strings, where `name` is a whole word.
    pub fn mentions(&mut self, name: &str) -> Vec<Mention> {
        let Some(tree) = self.tree() else {
            return Vec::new();
        };
        let resolved = definitions(tree, &self.sources);
        let in_macros = definitions_in_macros(tree, &self.sources, name);
        let end = tree.end;
        let files: Vec<FileId> = self.sources.iter().map(|(file, _)| file).collect();
        let mut mentions = Vec::new();
        for file in files {
            for (span, in_macro) in self.words(file, name) {
                let definition = match in_macro {
                    InMacro::Parameter(parameter) => Some(parameter),
                    InMacro::Body if in_macros.len() == 1 => in_macros.first().copied(),
                    // A macro's body may name what is declared only after it. Where the name has
                    // overloads, nothing says which is meant.
                    InMacro::Body => {
                        let meaning = self
                            .meaning_at(span, name)
                            .or_else(|| self.meaning_at(end, name));
                        let meaning = meaning.filter(|meaning| meaning.signatures.len() <= 1);
                        meaning.map(|meaning| meaning.definition)
                    }
                    InMacro::No => match resolved.get(&span) {
                        Some(&definition) => Some(definition),
                        None => self
                            .meaning_at(span, name)
                            .map(|meaning| meaning.definition),
                    },
                };
                let definition = definition.filter(|span| span.file.is_some());
                mentions.push(Mention { span, definition });
            }
        }
        mentions
    }

    fn meaning_at(&mut self, place: Span, name: &str) -> Option<Meaning> {
        self.meanings_at(place.file?, place.start, Some(name)).pop()
    }

    fn words(&self, file: FileId, name: &str) -> Vec<(Span, InMacro)> {
        let text = &self.sources[file].text;
        let is_letter = |character: char| character.is_alphanumeric() || character == '_';
        let mut found = Vec::new();
        if !text.contains(name) {
            return found;
        }
        let mut lexer = Lexer::new(text.clone(), Some(file));
        let mut names = Names::default();
        // The tokens of the line so far.
        let mut line: Vec<Token> = Vec::new();
        loop {
            let token = lexer.next(&mut names);
            if token.kind == TokenKind::End {
                return found;
            }
            if token.starts_line {
                line.clear();
            }
            line.push(token);
            // The text decides, since WGSL's names may have letters that this lexer does not know.
            let (before, rest) = text.split_at(token.span.start as usize);
            if let Some(after) = rest.strip_prefix(name)
                && !before.ends_with(is_letter)
                && !after.starts_with(is_letter)
            {
                let span = Span::new(file, before.len()..before.len() + name.len());
                let written = |token: &Token| &text[token.span.bytes()];
                let in_macro = match &line[..] {
                    [hash, word, ..] if hash.is(Symbol::Hash) && written(word) == "include" => {
                        continue;
                    }
                    [hash, word, _, rest @ ..]
                        if hash.is(Symbol::Hash) && written(word) == "define" =>
                    {
                        let mut parameters = macro_parameters(rest);
                        let parameter = parameters.find(|token| written(token) == name);
                        parameter.map_or(InMacro::Body, |token| InMacro::Parameter(token.span))
                    }
                    _ => InMacro::No,
                };
                found.push((span, in_macro));
            }
        }
    }

    /// What the file declares outside its functions, in order.
    pub fn declarations(&mut self, file: FileId) -> Vec<Declaration> {
        let mut found = self.tree().map(declarations).unwrap_or_default();
        let end = self.sources[file].text.len() as u32;
        for meaning in self.meanings_at(file, end, None) {
            if meaning.kind == "constant" {
                found.push(Declaration::new(
                    &meaning.name,
                    "constant",
                    meaning.definition,
                ));
            }
        }
        // What a front end makes up, such as a template's instance, has a name that is not written there.
        let text = &self.sources[file].text;
        found.retain(|each| {
            each.span.file == Some(file) && text.get(each.span.bytes()) == Some(&each.name)
        });
        found.sort_by_key(|declaration| declaration.span);
        found.dedup_by_key(|declaration| declaration.span);
        found
    }
}

/// Where a word stands with regard to a `#define`.
enum InMacro {
    No,
    Body,
    /// It names the macro's parameter, which is declared at this span.
    Parameter(Span),
}

/// `tokens` follow the name in a `#define`. A bracket opens a list only if no space comes before it.
fn macro_parameters(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let opens_list = |first: &Token| first.is(Symbol::OpenParen) && !first.follows_space;
    let has_list = tokens.first().is_some_and(opens_list);
    let is_in_list = move |token: &&Token| has_list && !token.is(Symbol::CloseParen);
    tokens.iter().take_while(is_in_list)
}
