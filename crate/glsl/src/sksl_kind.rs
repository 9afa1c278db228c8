//! Tells an SkSL program's kind from the way its `main` is written, and from the built-ins that it
//! names.

use crate::ProgramKind;
use shaderscope_ir::{Names, limits};
use shaderscope_preprocess::{Lexer, Symbol, Token, TokenKind};
use std::sync::Arc;

/// More tokens than any `main` has in its head.
const LONGEST_HEAD: usize = 24;

pub fn detect(text: Arc<str>, names: &mut Names) -> ProgramKind {
    if text.len() > limits::SOURCE_BYTES {
        return ProgramKind::Shader;
    }
    let mut lexer = Lexer::new(text, None);
    let main = names.intern("main");
    let mut tokens = Vec::new();
    loop {
        let token = lexer.next(names);
        if token.kind == TokenKind::End {
            break;
        }
        tokens.push(token);
    }
    let is_head = |head: &[Token]| {
        head[0].word().is_some() && head[1].word() == Some(main) && head[2].is(Symbol::OpenParen)
    };
    let Some(start) = tokens.windows(3).position(is_head) else {
        return ProgramKind::Shader;
    };
    let head = tokens[start..]
        .iter()
        .take(LONGEST_HEAD)
        .take_while(|token| !token.is(Symbol::CloseParen));
    let words: Vec<&str> = head
        .filter_map(Token::word)
        .map(|word| &names[word])
        .collect();
    // The words are the result type, `main`, and then those of the parameters.
    let colors = words[2..]
        .iter()
        .filter(|word| ["half4", "float4", "vec4"].contains(word))
        .count();
    let has_position = words[2..]
        .iter()
        .any(|word| ["half2", "float2", "vec2"].contains(word));
    let mentions = |name: &str| names.find(name).is_some();
    match (words[0], colors) {
        ("void", 1..) => ProgramKind::PipelineStage,
        ("void", _) if mentions("sk_OutColor") => ProgramKind::FragmentProcessor,
        ("void", _) if mentions("EmitVertex") => ProgramKind::Geometry,
        ("void", _) if mentions("sk_Position") => ProgramKind::Vertex,
        ("void", _) => ProgramKind::Fragment,
        (_, 1) if !has_position => ProgramKind::ColorFilter,
        (_, 2) if !has_position => ProgramKind::Blender,
        _ => ProgramKind::Shader,
    }
}
