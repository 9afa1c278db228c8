//! The compiler's part in reducing a source: it says which candidates are still valid.

use super::Compilation;
use crate::Language;
use crate::cpu::Scene;
use shaderscope_ir::{FileId, Span};
use shaderscope_reduce::{Reducer, Syntax};
use std::collections::BTreeSet;

pub fn reducer_for(text: &str, lang: Language) -> Reducer {
    let syntax = match lang {
        Language::Wgsl => Syntax::Wgsl,
        Language::Hlsl => Syntax::Hlsl,
        Language::Sksl => Syntax::Sksl,
        Language::Spirv | Language::Ir => Syntax::Lines,
        Language::Shadertoy | Language::Glsl => Syntax::Glsl,
    };
    Reducer::new(text, syntax)
}

impl Compilation {
    /// The errors and warnings. A candidate is valid if it has none that the original lacks, so
    /// that a reduction does not drift into undefined behaviour. A warning counts as the same
    /// whatever names are in it.
    pub fn complaints(&self) -> BTreeSet<String> {
        let mut complaints = BTreeSet::new();
        for problem in &self.problems {
            // Most edits leave something unused, which does no harm.
            if problem.message.ends_with("is never used") {
                continue;
            }
            let step = if problem.is_error() { 1 } else { 2 };
            complaints.insert(problem.message.split('`').step_by(step).collect());
        }
        complaints
    }

    /// As [`Self::complaints`], and one more if the interpreter cannot draw a small picture. A GPU
    /// must not be given a loop that an edit has made endless.
    pub fn complaints_when_run(&self) -> BTreeSet<String> {
        let mut complaints = self.complaints();
        let scene = Scene {
            size: [8, 4],
            time: 0.0,
            uniforms: Vec::new(),
        };
        if self.render(&scene, 1, |_| {}).is_err() {
            complaints.insert("it does not run to its end".into());
        }
        complaints
    }

    /// All the sources as one text, with each included file in place of its `#include`.
    pub fn as_one_text(&self) -> String {
        let mut text = String::new();
        let mut seen = Vec::new();
        for file in self.own_files() {
            self.write_out(file, &mut seen, &mut text);
        }
        text
    }

    /// `seen` has the files that are open or say `#pragma once`, which add nothing a second time.
    fn write_out(&self, file: FileId, seen: &mut Vec<FileId>, text: &mut String) {
        if seen.contains(&file) {
            return;
        }
        seen.push(file);
        let mut is_once = false;
        for line in self.sources[file].text.lines() {
            let directive = line.trim_start().strip_prefix('#').map(str::trim);
            let path = directive.and_then(|words| words.strip_prefix("include"));
            let path = path.and_then(|rest| rest.split(['"', '<', '>']).nth(1));
            let is_here = |place: Span| place.file == Some(file);
            let mut inclusions = self.sources.inclusions.iter();
            let found =
                inclusions.find(|each| is_here(each.directive) && Some(&*each.path) == path);
            if let Some(included) = found.and_then(|inclusion| inclusion.file) {
                self.write_out(included, seen, text);
            } else if directive.is_some_and(|words| words.split_whitespace().eq(["pragma", "once"]))
            {
                is_once = true;
            } else {
                text.extend([line, "\n"]);
            }
        }
        if !is_once {
            seen.retain(|&other| other != file);
        }
    }
}
