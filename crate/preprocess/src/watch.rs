//! Macros in a debugger's watch.

use crate::{Preprocessed, Token, TokenKind};
use shaderscope_ir::{Diagnostic, FileId, Sources, Span};
use shaderscope_tree::report::Report;
use shaderscope_tree::watch::Watch;

/// The watch's tokens, with the macros expanded that are defined at its place. To learn those, the
/// program is read again as far as the place, and then the watch.
pub fn watch_tokens(
    sources: &mut Sources,
    files: &[FileId],
    program: &Preprocessed,
    watch: &Watch,
    preprocess: impl FnOnce(&mut Sources, &[FileId], &mut Report) -> Preprocessed,
) -> Result<Vec<Token>, Diagnostic> {
    // In an included file, that means each file on the way in as far as its `#include`.
    let way_out: Vec<Span> = sources.way_out(watch.place).collect();
    let outermost = way_out.last().and_then(|place| place.file);
    let mut read: Vec<FileId> = files
        .iter()
        .copied()
        .take_while(|&file| Some(file) != outermost)
        .collect();
    for place in way_out.into_iter().rev() {
        let Some(file) = place.file else { continue };
        // The text must not end among a macro's arguments.
        let mut end = place.start;
        for used in &program.macro_uses {
            if used.span.file == place.file && used.span.end > place.start {
                end = end.min(used.span.start);
            }
        }
        let before = sources[file].text[..end as usize].to_string();
        read.push(sources.add(sources[file].name.clone(), before));
    }
    read.push(watch.text);

    let mut report = Report::default();
    let source = preprocess(sources, &read, &mut report);
    // The cut may have left a conditional open, which is no fault of the watch.
    let is_own = |span: Span| span.file == Some(watch.text);
    report.diagnostics.retain(|problem| is_own(problem.span));
    report.first_error()?;

    let mut tokens = source.tokens;
    tokens.retain(|token| is_own(token.span) && token.kind != TokenKind::End);
    tokens.push(Token::new(TokenKind::End, Span::new(watch.text, 0..0)));
    Ok(tokens)
}
