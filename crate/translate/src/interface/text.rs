//! The part of the interface that naga's writer has no way to write.

use super::placeholder;
use super::types::may_give_way;
use crate::{Place, Refusal};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_wgsl::lexer::{Kind, Token, tokens_of_text};
use shaderscope_wgsl::{EntryPoint, Interface, ResourceForm, is_predeclared};

/// No line is added to a function but an entry point's wrapper, so lines can still be traced to the
/// SPIR-V. `unused` says whether an entry point of the source names a resource that its code no longer does.
pub fn restore_text(
    text: &str,
    interface: &Interface,
    kept: &[String],
    unused: &dyn Fn(&EntryPoint, &str) -> bool,
) -> Result<String, Refusal> {
    let position = |name: &str| kept.iter().position(|each| each == name);
    let mut edited = String::new();
    let mut lines = text.lines().peekable();
    // Overrides are the first declarations. The source's take the place of naga's.
    let is_directive = |line: &&str| {
        line.is_empty() || line.starts_with("enable ") || line.starts_with("diagnostic(")
    };
    while let Some(line) = lines.next_if(is_directive) {
        edited.extend([line, "\n"]);
    }
    let overrides_at = edited.len();
    let mut follows_override = false;
    while let Some(line) = lines.next() {
        let is_override = line.starts_with("@id(");
        if std::mem::replace(&mut follows_override, is_override) && line.is_empty() || is_override {
            continue;
        }
        let mut line = String::from(line);
        for array in &interface.sized_arrays {
            if let Some(at) = position(&array.name)
                && line.starts_with(&format!("var<workgroup> {}:", placeholder(at)))
                && let Some(comma) = line.rfind(',')
            {
                line.replace_range(comma.., &format!(", {}>;", hide(&array.length)));
            }
        }
        let is_its_head = |entry: &&EntryPoint, head: &str| {
            position(&entry.name)
                .is_some_and(|at| head.starts_with(&format!("fn {}(", placeholder(at))))
        };
        let next = lines.peek().copied().unwrap_or_default();
        if let Some(entry) = interface
            .entry_points
            .iter()
            .find(|entry| is_its_head(entry, next))
            && let Some(sides) = &entry.workgroup_size
        {
            line = format!("@compute @workgroup_size({})", hide(&sides.join(", ")));
        }
        edited.extend([&*line, "\n"]);
        if let Some(entry) = interface
            .entry_points
            .iter()
            .find(|entry| is_its_head(entry, &line))
        {
            for resource in &interface.resources {
                if let Some(at) = position(&resource.name).filter(|_| unused(entry, &resource.name))
                {
                    let address = if resource.form == ResourceForm::Buffer {
                        "&"
                    } else {
                        ""
                    };
                    edited += &format!("    _ = {address}{};\n", placeholder(at));
                }
            }
        }
    }
    let mut declarations: String = interface
        .overrides
        .iter()
        .map(|each| hide(&each.declaration()) + "\n")
        .collect();
    if !declarations.is_empty() {
        declarations.push('\n');
    }
    edited.insert_str(overrides_at, &declarations);
    rename(&edited, interface, kept)
}

/// Text of the source's own goes in a comment until the names are settled, so that it is left alone.
const HIDDEN: [&str; 2] = ["/*kept ", " kept*/"];

fn hide(text: &str) -> String {
    format!("{}{text}{}", HIDDEN[0], HIDDEN[1])
}

/// Puts the source's names in place of the placeholders. Whatever naga has given such a name gets another.
fn rename(text: &str, interface: &Interface, kept: &[String]) -> Result<String, Refusal> {
    let tokens = tokens_of_text(text);
    let names = declared_or_used(&tokens);
    let mut taken: FxHashSet<String> = names.iter().map(|token| token.text.into()).collect();
    let overrides = interface.overrides.iter().map(|each| &each.name);
    let wanted: FxHashSet<&String> = kept.iter().chain(overrides).collect();
    let present = taken.clone();
    let mut fresh = |name: &str| {
        let mut candidates = (1..).map(|number| format!("{name}_{number}"));
        candidates
            .find(|each| !wanted.contains(each) && taken.insert(each.clone()))
            .unwrap_or_default()
    };
    let mut new_names = FxHashMap::default();
    for (position, name) in kept.iter().enumerate() {
        let own = if may_give_way(name, interface) {
            fresh(name)
        } else {
            name.clone()
        };
        new_names.insert(placeholder(position), own);
    }
    for name in kept
        .iter()
        .chain(interface.overrides.iter().map(|each| &each.name))
    {
        if !present.contains(name) || new_names.contains_key(name) || may_give_way(name, interface)
        {
            continue;
        }
        if is_predeclared(name) {
            let message = format!(
                "the WGSL needs the built-in `{name}`, which the source's own `{name}` hides: rename that"
            );
            return Err(Refusal::new(Place::Unknown, message));
        }
        new_names.insert(name.clone(), fresh(name));
    }
    let mut renamed = String::new();
    let mut end = 0;
    for token in names {
        if let Some(name) = new_names.get(token.text) {
            renamed.extend([&text[end..token.span.start as usize], name]);
            end = token.span.end as usize;
        }
    }
    renamed += &text[end..];
    Ok(renamed.replace(HIDDEN[0], "").replace(HIDDEN[1], ""))
}

/// The words that are looked up in a scope. Members, attributes and the words in directives are not.
fn declared_or_used<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut names = Vec::new();
    let mut is_in_struct = false;
    // The mark up to which no word is looked up.
    let mut skips_to = None;
    for (at, token) in tokens.iter().enumerate() {
        let before = if at > 0 { tokens[at - 1].text } else { "" };
        let after = tokens.get(at + 1).map_or("", |next| next.text);
        if skips_to.take_if(|&mut end| end == token.text).is_some() || skips_to.is_some() {
            continue;
        }
        match token.text {
            "enable" | "diagnostic" => skips_to = Some(";"),
            _ if before == "@" && after == "(" => skips_to = Some(")"),
            "struct" => is_in_struct = true,
            "}" => is_in_struct = false,
            _ if token.kind != Kind::Word
                || matches!(before, "." | "@")
                || (is_in_struct && after == ":") => {}
            _ => names.push(*token),
        }
    }
    names
}
