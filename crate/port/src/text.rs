//! What the source's text has and its tree lacks: comments, directives and the order of the files.

use crate::{Input, Language};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::{FileId, Names, Sources, Span};
use shaderscope_preprocess::{Lexer, Symbol, Token, TokenKind};

pub struct Text<'a> {
    pub sources: &'a Sources,
    pub own_files: &'a [FileId],
    pub names: Names,
    /// The tokens outside directives, file after file.
    pub tokens: Vec<Token>,
    /// Each starts with the word after its `#`.
    pub directives: Vec<Vec<Token>>,
    /// In the order of their spans, without those in the branches that `#if` left out.
    pub comments: Vec<Span>,
    /// For each of the author's files, the offsets of the `#include`s that lead to it.
    paths: FxHashMap<FileId, Vec<u32>>,
}

impl<'a> Text<'a> {
    pub fn scan(input: &Input<'a>) -> Self {
        let mut text = Self {
            sources: input.sources,
            own_files: input.files,
            names: Names::default(),
            tokens: Vec::new(),
            directives: Vec::new(),
            comments: Vec::new(),
            paths: (0..)
                .zip(input.files)
                .map(|(rank, &file)| (file, vec![rank]))
                .collect(),
        };
        for (file, source) in input.sources.iter() {
            let comments = comments(file, &source.text, input.language);
            // With its comments blanked, WGSL reads well enough as C.
            let mut code = source.text.as_bytes().to_vec();
            for comment in comments.iter().filter(|_| input.language == Language::Wgsl) {
                code[comment.bytes()].fill(b' ');
            }
            text.read_tokens(Lexer::new(
                String::from_utf8_lossy(&code).into(),
                Some(file),
            ));
            text.comments.extend(comments);
        }
        text.follow_includes();
        // A host's comments are about its own code, most of which the port leaves out.
        let is_authors = |span: &Span| span.file.is_some_and(|file| text.paths.contains_key(&file));
        text.comments.retain(is_authors);
        text.drop_skipped_comments(input);
        text
    }

    fn read_tokens(&mut self, mut lexer: Lexer) {
        loop {
            let token = lexer.next(&mut self.names);
            if token.kind == TokenKind::End {
                return;
            }
            if !(token.starts_line && token.is(Symbol::Hash)) {
                self.tokens.push(token);
                continue;
            }
            let mut line = Vec::new();
            while !lexer.at_line_end() {
                line.push(lexer.next(&mut self.names));
            }
            if !line.is_empty() {
                self.directives.push(line);
            }
        }
    }

    /// The text of a name or a keyword, and else nothing.
    pub fn word(&self, token: &Token) -> &str {
        token.word().map_or("", |name| &self.names[name])
    }

    pub fn at(&self, span: Span) -> &'a str {
        let file = span.file.map_or("", |file| &self.sources[file].text);
        file.get(span.bytes()).unwrap_or_default()
    }

    /// The tokens from the start of a span on.
    pub fn tokens_from(&self, span: Span) -> &[Token] {
        if span.file.is_none() {
            return &[];
        }
        let before = self
            .tokens
            .partition_point(|token| token.span.ranks() < span.ranks());
        &self.tokens[before..]
    }

    pub fn token_before(&self, span: Span) -> Option<&Token> {
        let before = self
            .tokens
            .partition_point(|token| token.span.ranks() < span.ranks());
        self.tokens[..before]
            .last()
            .filter(|token| token.span.file == span.file)
    }

    /// A key that sorts places as the compiler reads them. A host's code has none.
    pub fn rank(&self, span: Span) -> Option<Vec<u32>> {
        Some([self.paths.get(&span.file?)?, &[span.start][..]].concat())
    }

    fn follow_includes(&mut self) {
        for directive in &self.directives {
            let [keyword, first, ..] = &directive[..] else {
                continue;
            };
            let Some(rank) = self
                .rank(keyword.span)
                .filter(|_| self.word(keyword) == "include")
            else {
                continue;
            };
            let path = self.at(first.span.to(directive[directive.len() - 1].span));
            let path = path
                .trim_matches(['"', '<', '>'])
                .trim_start_matches(['.', '/']);
            for (file, source) in self.sources.iter() {
                if source.name.ends_with(path) {
                    self.paths.entry(file).or_insert_with(|| rank.clone());
                }
            }
        }
    }

    /// A branch of an `#if` was left out if the tree has nothing from it, and no macro is defined
    /// in it. One that holds only comments keeps them.
    fn drop_skipped_comments(&mut self, input: &Input) {
        let tree = input.tree;
        let mut live: Vec<[u32; 2]> = input.macros.iter().map(|(_, span)| span.ranks()).collect();
        live.extend(tree.expressions.iter().map(|(_, each)| each.span.ranks()));
        live.extend(tree.variables.iter().map(|(_, each)| each.span.ranks()));
        live.extend(tree.functions.iter().map(|(_, each)| each.span.ranks()));
        live.extend(
            tree.types
                .struct_ids()
                .map(|id| tree.types[id].span.ranks()),
        );
        live.sort_unstable();
        let mut open: Vec<(Span, usize)> = Vec::new();
        let mut skipped = FxHashSet::default();
        for (position, directive) in self.directives.iter().enumerate() {
            let (keyword, span) = (self.word(&directive[0]), directive[0].span);
            if matches!(keyword, "elif" | "else" | "endif")
                && let Some((start, first)) = open.pop()
            {
                let (start, end) = (start.ranks(), span.ranks());
                let next_live = live.get(live.partition_point(|&place| place < start));
                let next_token = self
                    .tokens
                    .partition_point(|token| token.span.ranks() < start);
                let has_code = position > first + 1
                    || self
                        .tokens
                        .get(next_token)
                        .is_some_and(|token| token.span.ranks() < end);
                if has_code && next_live.is_none_or(|&place| place > end) {
                    let find = |place| self.comments.partition_point(|each| each.ranks() < place);
                    skipped.extend(&self.comments[find(start)..find(end)]);
                }
            }
            if matches!(keyword, "if" | "ifdef" | "ifndef" | "elif" | "else") {
                open.push((span, position));
            }
        }
        let skipped: FxHashSet<Span> = skipped;
        self.comments.retain(|comment| !skipped.contains(comment));
    }
}

/// In WGSL block comments nest. In the others a backslash carries a line comment on.
fn comments(file: FileId, text: &str, language: Language) -> Vec<Span> {
    let is_wgsl = language == Language::Wgsl;
    let bytes = text.as_bytes();
    let line_end = |from: usize| {
        text[from..]
            .find(['\n', '\r'])
            .map_or(text.len(), |at| from + at)
    };
    let mut comments = Vec::new();
    let mut at = 0;
    while at < bytes.len() {
        let start = at;
        if bytes[at..].starts_with(b"//") {
            at = line_end(at);
            while !is_wgsl && bytes[at - 1] == b'\\' && at < bytes.len() {
                at = line_end(
                    at + if bytes[at..].starts_with(b"\r\n") {
                        2
                    } else {
                        1
                    },
                );
            }
        } else if bytes[at..].starts_with(b"/*") {
            let mut depth = 1;
            at += 2;
            while depth > 0 && at < bytes.len() {
                let change = match &bytes[at..] {
                    [b'*', b'/', ..] => -1,
                    [b'/', b'*', ..] if is_wgsl => 1,
                    _ => 0,
                };
                depth += change;
                at += if change == 0 { 1 } else { 2 };
            }
        } else {
            at += 1;
            if bytes[start] == b'"' {
                at += text[at..line_end(at)]
                    .find('"')
                    .map_or(0, |length| length + 1);
            }
            continue;
        }
        comments.push(Span::new(file, start..at));
    }
    comments
}
