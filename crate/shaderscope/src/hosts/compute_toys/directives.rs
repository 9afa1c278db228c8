//! The site's preprocessor. It works line by line, and its macros replace whole words.

use super::arithmetic::evaluate;
use super::includes::{INCLUDES, STRINGS};
use super::text::{blank_comments, string_literal, words};
use crate::hosts::HostDispatch;
use crate::hosts::Spliced;
use shaderscope_ir::{Diagnostic, FileId, Span, limits};
use std::collections::BTreeMap;

const LONGEST_STRING: usize = 20;
/// The site compiles again for each size of its screen. Here a shader that asks gets this one.
const SCREEN: [(&str, &str); 2] = [("SCREEN_WIDTH", "800"), ("SCREEN_HEIGHT", "450")];
/// Bindings 0 and 1 are for the site's two buffers. Any more come after the prelude's bindings.
const LATER_BINDINGS: u32 = 32;
const MOST_REPEATS: u32 = 256;
const MOST_WORKGROUPS: u32 = 65_535;

#[derive(Default)]
pub struct Read {
    /// The lines that must come before any declaration.
    pub head: Spliced,
    pub body: Spliced,
    pub dispatches: Vec<HostDispatch>,
    /// Set if the code has the screen's size built in.
    pub screen_size: Option<[u32; 2]>,
    pub diagnostics: Vec<Diagnostic>,
}

/// An `#if` that is still open.
struct Condition {
    place: Span,
    holds: bool,
}

#[derive(Default)]
pub struct Preprocessor {
    read: Read,
    macros: BTreeMap<String, String>,
    conditions: Vec<Condition>,
    /// The kernels that directives name.
    kernels: Vec<(String, Span)>,
    buffers: u32,
    has_strings: bool,
    uses_screen_size: bool,
    /// How many bytes the sources have, with what macros, strings and includes have added.
    growth: usize,
}

type Outcome<T = ()> = Result<T, Diagnostic>;

impl Preprocessor {
    pub fn new(defines: &BTreeMap<String, String>) -> Self {
        let mut macros = BTreeMap::from(SCREEN.map(|(name, value)| (name.into(), value.into())));
        macros.insert("STRING_MAX_LEN".into(), LONGEST_STRING.to_string());
        macros.extend(defines.clone());
        Self {
            macros,
            ..Self::default()
        }
    }

    pub fn read(&mut self, file: FileId, text: &str) {
        if let Err(error) = self.grow(text.len(), Span::new(file, 0..0)) {
            self.read.diagnostics.push(error);
            return;
        }
        let mut start = 0;
        for line in blank_comments(text).split('\n') {
            let indent = line.len() - line.trim_start().len();
            let code = line.trim();
            let place = Span::new(file, start + indent..start + indent + code.len());
            start += line.len() + 1;
            if let Err(error) = self.line(code, place) {
                self.read.diagnostics.push(error);
            }
            if self.growth > limits::SOURCE_BYTES {
                return;
            }
        }
    }

    pub fn finish(mut self) -> Read {
        for Condition { place, .. } in &self.conditions {
            self.read
                .diagnostics
                .push(Diagnostic::error(*place, "this has no `#endif`"));
        }
        let code = self.read.body.text();
        let names: Vec<&str> = words(code).map(|word| &code[word]).collect();
        for (kernel, place) in &self.kernels {
            if !names.windows(2).any(|pair| pair == ["fn", kernel]) {
                let message = format!("there is no kernel called `{kernel}`, so this does nothing");
                self.read
                    .diagnostics
                    .push(Diagnostic::warning(*place, message));
            }
        }
        if self.uses_screen_size {
            let side =
                |name: &str| evaluate(&self.macros[name]).map_or(1, |side| (side as u32).max(1));
            self.read.screen_size = Some(SCREEN.map(|(name, _)| side(name)));
        }
        self.read
    }

    fn line(&mut self, code: &str, place: Span) -> Outcome {
        if let Some(directive) = code.strip_prefix('#') {
            return self.directive(directive, place);
        }
        if code.is_empty() || !self.is_active() {
            return Ok(());
        }
        let mut line = self.expand(code, place)?;
        line.insert("\n", place);
        if matches!(first_word(code).0, "enable" | "requires" | "diagnostic") {
            self.read.head.append(line);
        } else {
            self.read.body.append(line);
        }
        Ok(())
    }

    fn is_active(&self) -> bool {
        self.conditions
            .last()
            .is_none_or(|condition| condition.holds)
    }

    fn directive(&mut self, directive: &str, place: Span) -> Outcome {
        let (name, rest) = first_word(directive);
        match name {
            "if" | "ifdef" | "ifndef" => self.open_condition(name, rest, place),
            "else" | "endif" => {
                let Some(Condition { place, holds }) = self.conditions.pop() else {
                    return Err(Diagnostic::error(
                        place,
                        format!("this `#{name}` has no `#if`"),
                    ));
                };
                if name == "else" {
                    let holds = !holds && self.is_active();
                    self.conditions.push(Condition { place, holds });
                }
                Ok(())
            }
            _ if !self.is_active() => Ok(()),
            "define" | "calcdefine" => self.define(name == "calcdefine", rest, place),
            "include" => self.include(rest, place),
            "storage" => self.storage(rest, place),
            "workgroup_count" | "dispatch_count" | "dispatch_once" => {
                self.dispatch(name, rest, place)
            }
            _ => Err(Diagnostic::error(
                place,
                format!("compute.toys has no directive `#{name}`"),
            )),
        }
    }

    fn open_condition(&mut self, name: &str, rest: &str, place: Span) -> Outcome {
        let outcome = match name {
            _ if !self.is_active() => Ok(false),
            "if" => self.number(rest, place).map(|value| value != 0.0),
            _ => Ok(self.macros.contains_key(rest) == (name == "ifdef")),
        };
        let holds = matches!(outcome, Ok(true));
        self.conditions.push(Condition { place, holds });
        outcome.map(drop)
    }

    fn define(&mut self, is_calculated: bool, rest: &str, place: Span) -> Outcome {
        let (name, value) = first_word(rest);
        if name.is_empty() || rest[name.len()..].starts_with('(') {
            return Err(Diagnostic::error(
                place,
                "a macro needs a name, and cannot have parameters",
            ));
        }
        let value = if is_calculated {
            self.number(value, place)?.to_string()
        } else if self.macros.contains_key(name) {
            let error = Diagnostic::error(place, format!("`{name}` is already defined"));
            return Err(error.help("`#calcdefine` may give it a new value"));
        } else {
            self.expand(value, place)?.text().into()
        };
        self.macros.insert(name.into(), value);
        Ok(())
    }

    fn include(&mut self, path: &str, place: Span) -> Outcome {
        let Some(include) = INCLUDES.iter().find(|include| include.path == path) else {
            let known = INCLUDES
                .map(|include| format!("`{}`", include.path))
                .join(", ");
            let error = Diagnostic::error(
                place,
                format!("Shaderscope has no `{path}`, and fetches nothing"),
            );
            return Err(error
                .note(format!("it has {known}"))
                .help("paste that file's text here"));
        };
        if !include.is_exact {
            let message = format!(
                "`{path}` is Shaderscope's own version here, so its random numbers are not the site's"
            );
            self.read
                .diagnostics
                .push(Diagnostic::warning(place, message));
        }
        self.grow(include.text.len(), place)?;
        let code = self.expand(&blank_comments(include.text), place)?;
        self.read.body.insert(code.text(), place);
        self.has_strings |= path == STRINGS;
        Ok(())
    }

    fn storage(&mut self, rest: &str, place: Span) -> Outcome {
        let (name, ty) = first_word(rest);
        if name.is_empty() || ty.is_empty() {
            return Err(Diagnostic::error(place, "write `#storage NAME TYPE`"));
        }
        let binding = self.buffers + if self.buffers < 2 { 0 } else { LATER_BINDINGS };
        self.buffers += 1;
        let name = self.expand(name, end_of(place, rest))?;
        let ty = self.expand(ty, end_of(place, ty))?;
        let body = &mut self.read.body;
        body.insert(
            &format!("@group(0) @binding({binding}) var<storage, read_write> "),
            place,
        );
        body.append(name);
        body.insert(": ", place);
        body.append(ty);
        body.insert(";\n", place);
        Ok(())
    }

    fn dispatch(&mut self, directive: &str, rest: &str, place: Span) -> Outcome {
        let line = self.expand(rest, place)?;
        let (kernel, counts) = first_word(line.text());
        let counts: Vec<&str> = counts.split_whitespace().collect();
        let count = |text: &str, most: u32| match evaluate(text) {
            Some(count) if count.fract() == 0.0 && (0.0..=most.into()).contains(&count) => {
                Ok(count as u32)
            }
            _ => Err(Diagnostic::error(
                place,
                format!("`{text}` is not a whole number from 0 to {most}"),
            )),
        };
        let dispatches = &mut self.read.dispatches;
        let known = dispatches
            .iter()
            .position(|dispatch| dispatch.entry == kernel);
        let mut dispatch = known.map_or(HostDispatch::default(), |index| {
            dispatches.swap_remove(index)
        });
        dispatch.entry = kernel.into();
        match (directive, &counts[..]) {
            ("workgroup_count", &[x, y, z]) => {
                dispatch.workgroups = Some([
                    count(x, MOST_WORKGROUPS)?,
                    count(y, MOST_WORKGROUPS)?,
                    count(z, MOST_WORKGROUPS)?,
                ]);
            }
            ("dispatch_count", &[repeats]) => {
                dispatch.repeats = Some(count(repeats, MOST_REPEATS)?)
            }
            ("dispatch_once", []) => dispatch.is_once = true,
            ("workgroup_count", _) => {
                return Err(Diagnostic::error(
                    place,
                    "write `#workgroup_count KERNEL X Y Z`",
                ));
            }
            ("dispatch_count", _) => {
                return Err(Diagnostic::error(
                    place,
                    "write `#dispatch_count KERNEL COUNT`",
                ));
            }
            _ => return Err(Diagnostic::error(place, "write `#dispatch_once KERNEL`")),
        }
        dispatches.push(dispatch);
        if known.is_none() {
            self.kernels.push((kernel.into(), place));
        }
        Ok(())
    }

    fn number(&mut self, text: &str, place: Span) -> Outcome<f64> {
        let expression = self.expand(text, place)?;
        evaluate(expression.text()).ok_or_else(|| {
            Diagnostic::error(place, format!("`{text}` is not arithmetic on numbers"))
        })
    }

    /// Replaces macros and string literals in `code`, which starts where `place` does.
    fn expand(&mut self, code: &str, place: Span) -> Outcome<Spliced> {
        let mut expanded = Spliced::default();
        let mut done = 0;
        while self.has_strings
            && let Some(before) = code[done..].find('"')
        {
            let start = done + before;
            self.replace_macros(
                &code[done..start],
                part_of(place, done, before),
                &mut expanded,
            )?;
            let Some((content, length)) = string_literal(&code[start..]) else {
                return Err(Diagnostic::error(
                    part_of(place, start, 1),
                    "this string is never closed",
                ));
            };
            let place = part_of(place, start, length);
            let value = string_value(&content, place)?;
            self.grow(value.len(), place)?;
            expanded.insert(&value, place);
            done = start + length;
        }
        self.replace_macros(
            &code[done..],
            part_of(place, done, code.len() - done),
            &mut expanded,
        )?;
        Ok(expanded)
    }

    fn replace_macros(&mut self, code: &str, place: Span, expanded: &mut Spliced) -> Outcome {
        let mut done = 0;
        for word in words(code) {
            let name = &code[word.clone()];
            let Some(value) = self.macros.get(name) else {
                continue;
            };
            let use_place = part_of(place, word.start, name.len());
            expanded.copy(
                &code[done..word.start],
                part_of(place, done, word.start - done),
            );
            expanded.insert(value, use_place);
            done = word.end;
            self.uses_screen_size |= SCREEN.iter().any(|(side, _)| *side == name);
            self.grow(value.len(), use_place)?;
        }
        expanded.copy(&code[done..], part_of(place, done, code.len() - done));
        Ok(())
    }

    fn grow(&mut self, bytes: usize, place: Span) -> Outcome {
        self.growth += bytes;
        if self.growth <= limits::SOURCE_BYTES {
            return Ok(());
        }
        let message = format!(
            "with its macros and includes, the source is over the limit of {} MiB",
            limits::SOURCE_BYTES >> 20
        );
        Err(Diagnostic::error(place, message))
    }
}

/// The name that `text` starts with, if any, and what follows it.
fn first_word(text: &str) -> (&str, &str) {
    let end = words(text)
        .next()
        .filter(|word| word.start == 0)
        .map_or(0, |word| word.end);
    (&text[..end], text[end..].trim_start())
}

/// Never reaches past the end of `place`.
fn part_of(place: Span, start: usize, length: usize) -> Span {
    let moved = |offset: usize| place.end.min(place.start.saturating_add(offset as u32));
    Span {
        start: moved(start),
        end: moved(start + length),
        ..place
    }
}

/// The place of `ending`, which the line at `place` ends with.
fn end_of(place: Span, ending: &str) -> Span {
    part_of(place, place.bytes().len() - ending.len(), ending.len())
}

fn string_value(content: &[char], place: Span) -> Outcome<String> {
    if content.len() > LONGEST_STRING {
        return Err(Diagnostic::error(
            place,
            format!("a string may have at most {LONGEST_STRING} characters"),
        ));
    }
    let code_at = |index| {
        content
            .get(index)
            .map_or(0, |&character| u32::from(character))
            .to_string()
    };
    let codes: Vec<String> = (0..LONGEST_STRING).map(code_at).collect();
    Ok(format!(
        "String({}, array<u32, {LONGEST_STRING}>({}))",
        content.len(),
        codes.join(", ")
    ))
}
