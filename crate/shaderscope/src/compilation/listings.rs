//! The IR, the SPIR-V and the WGSL as text, with what each line came from and what it defines.

use super::Compilation;
use crate::report::{Definition, FunctionLines, Link, Listing, SourceLine};
use shaderscope_ir::{Function, Location, Module, Value, text};
use shaderscope_spirv::{self as spirv, Emitted};
use shaderscope_translate::wgsl_origins;
use std::ops::Range;

impl Compilation {
    /// The IR after one of the summary's steps. It is empty where there is no such step.
    pub fn ir(&self, step: usize) -> Listing {
        match self.module_after(step) {
            Some(module) => self.list(&module),
            None => Listing::default(),
        }
    }

    /// The IR as it stood at the goal.
    pub fn final_ir(&self) -> String {
        match &self.module {
            Some(module) => self.print(module).text,
            None => String::new(),
        }
    }

    pub(super) fn print(&self, module: &Module) -> text::Listing {
        let options = text::Options {
            sources: Some(&self.sources),
            ..Default::default()
        };
        text::listing(module, options)
    }

    pub(super) fn list(&self, module: &Module) -> Listing {
        let printed = self.print(module);
        let mut listing = Listing::default();
        let define = |listing: &mut Listing, line: usize, values: &[Value]| {
            for &value in values {
                listing.define(line, &printed.value_names[value]);
            }
        };
        for (line, &inst) in printed.lines.iter().enumerate() {
            let Some(inst) = inst else { continue };
            listing.link(line, self.origins(module, module[inst].location));
            define(&mut listing, line, &module[inst].results);
            for &region in &module[inst].regions {
                define(&mut listing, line, &module[region].parameters);
            }
        }
        for (function, lines) in &printed.functions {
            listing.link(
                lines.start,
                self.origins(module, module[*function].location),
            );
            define(&mut listing, lines.start, module.parameters(*function));
            listing.add_function(&printed.function_names[function], lines.clone());
        }
        listing.text = printed.text;
        listing
    }

    /// The SPIR-V as text. It is empty where the compile did not get that far.
    pub fn disassembly(&self) -> Result<Listing, String> {
        let (Some(emitted), Some(module)) = (&self.spirv, &self.module) else {
            return Ok(Listing::default());
        };
        let printed = spirv::disassemble(&emitted.words).map_err(|error| error.message)?;
        let outline = spirv::outline(&emitted.words).map_err(|error| error.message)?;
        let mut listing = Listing::default();
        // The line of each instruction.
        let mut lines = Vec::new();
        let mut line = 0;
        let mut counted_bytes = 0;
        for (word, bytes) in &printed.instructions {
            line += printed.text[counted_bytes..bytes.start]
                .matches('\n')
                .count();
            counted_bytes = bytes.start;
            lines.push(line);
            listing.link(line, self.origins_of_word(module, emitted, *word));
        }
        for (instruction, name) in &outline.results {
            listing.define(lines[*instruction], name);
        }
        for function in &outline.functions {
            let Range { start, end } = function.instructions;
            listing.add_function(&function.name, lines[start]..lines[end - 1] + 1);
        }
        listing.text = printed.text;
        Ok(listing)
    }

    /// The WGSL of a whole shader, and not of a plain function. It is empty where there is none.
    pub fn linked_wgsl(&self) -> Result<Listing, String> {
        let (Some(text), Some(emitted), Some(module)) = (self.wgsl(), &self.spirv, &self.module)
        else {
            return Ok(Listing::default());
        };
        let found = wgsl_origins(&emitted.words, self.wgsl_interface())
            .map_err(|refusal| refusal.message)?;
        let shift = self.opening_comment().lines().count();
        let mut listing = Listing::default();
        for (line, words) in (shift..).zip(&found.words) {
            let mut linked = Vec::new();
            for &word in words {
                let origins = self.origins_of_word(module, emitted, word);
                if !linked.contains(&origins) {
                    linked.push(origins.clone());
                    listing.link(line, origins);
                }
            }
        }
        for function in &found.functions {
            let lines = shift + function.lines.start..shift + function.lines.end;
            if let Some(position) = function.position {
                let own: Function = module.function_order[position];
                listing.link(lines.start, self.origins(module, module[own].location));
            }
            listing.add_function(&function.name, lines);
        }
        listing.text = text.into();
        Ok(listing)
    }

    /// The source line of a location, and then that of each call that it was inlined through.
    pub(super) fn origins(&self, module: &Module, location: Location) -> Vec<SourceLine> {
        std::iter::once(location)
            .chain(module.inlined_through(location))
            .filter_map(|location| self.source_line(location.span))
            .collect()
    }

    /// The origins of the SPIR-V instruction that starts at `word`.
    pub(super) fn origins_of_word(
        &self,
        module: &Module,
        emitted: &Emitted,
        word: usize,
    ) -> Vec<SourceLine> {
        match emitted.origin(word).and_then(|origin| origin.inst) {
            Some(inst) => self.origins(module, module[inst].location),
            None => Vec::new(),
        }
    }
}

/// These take lines that count from 0.
impl Listing {
    pub(super) fn link(&mut self, line: usize, origins: Vec<SourceLine>) {
        if !origins.is_empty() {
            let line = line as u32 + 1;
            self.links.push(Link { line, origins });
        }
    }

    fn define(&mut self, line: usize, name: &str) {
        self.definitions.push(Definition {
            line: line as u32 + 1,
            id: format!("%{name}"),
        });
    }

    fn add_function(&mut self, name: &str, lines: Range<usize>) {
        self.functions.push(FunctionLines {
            name: name.into(),
            first: lines.start as u32 + 1,
            last: lines.end as u32,
        });
    }
}
