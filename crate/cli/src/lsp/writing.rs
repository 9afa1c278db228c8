//! The help that is given while code is being written: completion, hover and signatures.

use super::Server;
use super::files::name_of;
use super::unit::{Unit, is_letter};
use gen_lsp_types as lsp;
use shaderscope::internal::assist::Meaning;

/// `texture` has dozens of overloads, and nobody reads them all.
const MOST_SIGNATURES: usize = 8;

type At = lsp::TextDocumentPositionParams;

impl Server {
    pub(super) fn completion(&mut self, at: At) -> Result<Vec<lsp::CompletionItem>, String> {
        let (unit, file) = self.unit_with(&name_of(&at.text_document.uri))?;
        let (word, _) = unit.word_at(file, at.position);
        // The dot in `1.` opens no list of members.
        let offset = unit.offset(file, at.position);
        let before = &unit.source(file).text[..offset];
        let chain = before.trim_end_matches(|last| is_letter(last) || last == '.');
        let is_number = before[chain.len()..].starts_with(|first: char| first.is_ascii_digit());
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let is_in_comment = line.contains("//") || before.rfind("/*") > before.rfind("*/");
        if is_number || is_in_comment {
            return Ok(Vec::new());
        }
        let meanings = unit.compilation.meanings_at(file, word.start, None);
        Ok(meanings.into_iter().map(completion_item).collect())
    }

    pub(super) fn hover(&mut self, at: At) -> Result<Option<lsp::Hover>, String> {
        let (unit, file) = self.unit_with(&name_of(&at.text_document.uri))?;
        let Some(mention) = unit.mention_at(file, at.position) else {
            return Ok(None);
        };
        let (word, name) = unit.word_at(file, at.position);
        let mut found = unit.compilation.meanings_at(file, word.start, Some(&name));
        // Scopes alone may have found another name that is spelled the same, as in `let x = x + 1`.
        if let Some(declared) = mention.definition
            && let Some(home) = declared.file
            && found
                .first()
                .is_none_or(|meaning| meaning.definition != declared)
        {
            let there = unit
                .compilation
                .meanings_at(home, declared.start, Some(&name));
            if there
                .first()
                .is_some_and(|meaning| meaning.definition == declared)
            {
                found = there;
            }
        }
        let Some(meaning) = found
            .first()
            .filter(|meaning| !meaning.signatures.is_empty())
        else {
            return Ok(None);
        };
        Ok(Some(lsp::Hover {
            contents: lsp::Contents::MarkupContent(card(unit, meaning)),
            range: Some(unit.range(word)),
        }))
    }

    pub(super) fn signatures(&mut self, at: At) -> Result<Option<lsp::SignatureHelp>, String> {
        let (unit, file) = self.unit_with(&name_of(&at.text_document.uri))?;
        let text = unit.source(file).text.clone();
        let Some((start, name, argument)) = open_call(&text[..unit.offset(file, at.position)])
        else {
            return Ok(None);
        };
        let mut signatures = Vec::new();
        for meaning in unit.compilation.meanings_at(file, start as u32, Some(name)) {
            for label in meaning.signatures {
                if let Some(parameters) = parameters_of(&label) {
                    signatures.push(lsp::SignatureInformation {
                        label,
                        documentation: meaning.help.clone().map(lsp::Documentation::String),
                        parameters: Some(parameters),
                        active_parameter: None,
                    });
                }
            }
        }
        let fits = |signature: &lsp::SignatureInformation| {
            signature.parameters.iter().flatten().count() > argument
        };
        let active = signatures.iter().position(fits).unwrap_or(0);
        Ok((!signatures.is_empty()).then_some(lsp::SignatureHelp {
            signatures,
            active_signature: Some(active as u32),
            active_parameter: Some(lsp::ActiveParameter::Int(argument as u32)),
        }))
    }
}

fn completion_item(meaning: Meaning) -> lsp::CompletionItem {
    use lsp::CompletionItemKind::{Constant, Field, Function, Keyword, Struct, Variable};
    let kind = match meaning.kind {
        "function" => Function,
        "type" => Struct,
        "property" => Field,
        "constant" => Constant,
        "keyword" => Keyword,
        _ => Variable,
    };
    // The user's own names come first.
    let rank = u8::from(meaning.definition.file.is_none());
    lsp::CompletionItem {
        sort_text: Some(format!("{rank}{}", meaning.name)),
        label: meaning.name,
        kind: Some(kind),
        detail: meaning.signatures.into_iter().next(),
        documentation: meaning.help.map(lsp::Documentation::String),
        ..Default::default()
    }
}

fn card(unit: &Unit, meaning: &Meaning) -> lsp::MarkupContent {
    let shown = meaning.signatures.len().min(MOST_SIGNATURES);
    let code = meaning.signatures[..shown].join("\n");
    let mut value = format!("```{}\n{code}\n```", unit.fence());
    if meaning.signatures.len() > shown {
        value += &format!("\n\nand {} more", meaning.signatures.len() - shown);
    }
    if let Some(help) = &meaning.help {
        value += "\n\n";
        // The user's own comment is plain text, whatever marks it has.
        for character in help.chars() {
            if meaning.definition.file.is_some() && character.is_ascii_punctuation() {
                value.push('\\');
            }
            value.push(character);
        }
    }
    let kind = lsp::MarkupKind::Markdown;
    lsp::MarkupContent { kind, value }
}

/// The innermost call that is still open at the end of `code`: where its name starts, the name, and
/// which argument the code ends in.
fn open_call(code: &str) -> Option<(usize, &str, usize)> {
    let mut depth = 0;
    let mut argument = 0;
    for (at, character) in code.char_indices().rev() {
        match character {
            ';' | '{' | '}' => break,
            ')' => depth += 1,
            ',' if depth == 0 => argument += 1,
            '(' if depth > 0 => depth -= 1,
            '(' => {
                let before = code[..at].trim_end();
                let start = before.trim_end_matches(is_letter).len();
                if start < before.len() {
                    return Some((start, &before[start..], argument));
                }
                argument = 0;
            }
            _ => {}
        }
    }
    None
}

/// Where each parameter lies in a signature. `None` for what is no function's.
fn parameters_of(signature: &str) -> Option<Vec<lsp::ParameterInformation>> {
    let (head, _) = signature
        .split_once('(')
        .filter(|(head, _)| !head.contains('='))?;
    let units = |bytes: usize| signature[..bytes].encode_utf16().count() as u32;
    let mut parameters = Vec::new();
    let mut start = head.len() + 1;
    // The commas in WGSL's `array<f32, 4>` part no parameters.
    let mut depth = 0;
    for (at, character) in signature
        .char_indices()
        .skip_while(|&(at, _)| at <= head.len())
    {
        match character {
            '<' => depth += 1,
            '>' => depth -= 1,
            ',' | ')' if depth == 0 => {
                let first = at - signature[start..at].trim_start().len();
                if first < at {
                    parameters.push(lsp::ParameterInformation {
                        label: lsp::ParameterInformationLabel::Tuple((units(first), units(at))),
                        documentation: None,
                    });
                }
                if character == ')' {
                    break;
                }
                start = at + 1;
            }
            _ => {}
        }
    }
    Some(parameters)
}
