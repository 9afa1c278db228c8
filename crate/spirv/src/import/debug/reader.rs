//! One walk through the module finds the files and the places in them; a second makes the tables, and notes the
//! line and the scope that hold at each instruction.

use super::files::{Drafts, Files, Place};
use super::{DebugInfo, Variable};
use crate::binary::{Binary, Instruction};
use crate::grammar::{OPENCL_DEBUG_SET, SHADER_DEBUG_SET, first_version_of};
use crate::import::Outcome;
use crate::text::Assembly;
use crate::words::decode_string;
use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};
use rustc_hash::FxHashMap;
use shaderscope_ir::{
    CallSite, DebugFormat, Location, Module, Scope, ScopeData, Sources, Span, limits,
};

/// An instruction of either set: they number their instructions alike.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub what: Debug,
    pub operands: &'a [u32],
    pub format: DebugFormat,
    binary: &'a Binary<'a>,
}

impl Entry<'_> {
    /// OpenCL's numbers are literals, and the other set's are constants.
    pub fn number(self, index: usize) -> Option<u32> {
        let word = *self.operands.get(index)?;
        match self.format {
            DebugFormat::OpenCl => Some(word),
            _ => self
                .binary
                .definition(word)
                .filter(|number| number.opcode == Op::Constant)
                .map(|number| number.words[0]),
        }
    }
}

fn string(binary: &Binary, id: u32) -> String {
    binary
        .definition(id)
        .filter(|string| string.opcode == Op::String)
        .map(|string| decode_string(string.words))
        .unwrap_or_default()
}

impl DebugInfo {
    pub fn read(
        binary: &Binary,
        assembly: Option<&Assembly>,
        module: &mut Module,
        sources: &mut Sources,
    ) -> Outcome<Self> {
        let mut info = Self::default();
        for import in binary
            .instructions
            .iter()
            .filter(|instruction| instruction.opcode == Op::ExtInstImport)
        {
            let format = match first_version_of(&decode_string(import.words)) {
                SHADER_DEBUG_SET => DebugFormat::Shader,
                OPENCL_DEBUG_SET => DebugFormat::OpenCl,
                _ => continue,
            };
            info.sets.extend(import.result.map(|id| (id, format)));
            module.header.debug_info = Some(format);
            module.tracks_variables = true;
        }
        if binary
            .instructions
            .iter()
            .any(|instruction| instruction.opcode == Op::Line)
        {
            module.header.debug_info.get_or_insert(DebugFormat::Lines);
        }
        if module.header.debug_info.is_none() && assembly.is_none() {
            return Ok(info);
        }
        let files = info.drafts(binary).finish(sources, |id| string(binary, id));
        let (scopes, call_sites, state) = Default::default();
        let mut reader = Reader {
            info,
            binary,
            module,
            sources,
            files,
            scopes,
            call_sites,
            state,
            function: 0,
        };
        for instruction in &binary.instructions {
            reader.instruction(
                instruction,
                assembly.map(|assembly| assembly.span(instruction.offset)),
            )?;
        }
        Ok(reader.info)
    }

    pub(super) fn entry<'a>(
        &self,
        binary: &'a Binary<'a>,
        instruction: &Instruction<'a>,
    ) -> Option<Entry<'a>> {
        let [set, number, operands @ ..] = instruction.words else {
            return None;
        };
        let format = *self
            .sets
            .get(set)
            .filter(|_| instruction.opcode != Op::Line && self.holds(instruction))?;
        Some(Entry {
            what: Debug::from_u32(*number)?,
            operands,
            format,
            binary,
        })
    }

    pub(super) fn entry_named<'a>(&self, binary: &'a Binary<'a>, id: u32) -> Option<Entry<'a>> {
        self.entry(binary, binary.definition(id)?)
    }

    /// The place in the source that an instruction of debug info names.
    fn place(&self, binary: &Binary, instruction: &Instruction) -> Option<Place> {
        if let (Op::Line, &[file, line, column]) = (instruction.opcode, instruction.words) {
            return Some(Place {
                file,
                start: (line, column),
                end: (line, column),
            });
        }
        let entry = self.entry(binary, instruction)?;
        let position = |line, column| entry.number(line).zip(entry.number(column));
        let (source, start, end) = match entry.what {
            Debug::DebugLine => (*entry.operands.first()?, position(1, 3)?, position(2, 4)),
            Debug::DebugInlinedAt => {
                let scope = self.entry_named(binary, *entry.operands.get(1)?)?;
                (
                    *scope.operands.get(source_operand(scope.what)?)?,
                    (entry.number(0)?, 0),
                    None,
                )
            }
            what => {
                let at = source_operand(what)?;
                (*entry.operands.get(at)?, position(at + 1, at + 2)?, None)
            }
        };
        let source = self
            .entry_named(binary, source)
            .filter(|source| source.what == Debug::DebugSource)?;
        Some(Place {
            file: *source.operands.first()?,
            start,
            end: end.unwrap_or(start),
        })
    }

    fn drafts(&self, binary: &Binary) -> Drafts {
        let (mut drafts, mut last_file, mut room) = (Drafts::default(), 0, limits::SPIRV_BYTES);
        // Many sources could name one long string.
        let mut text = |id: u32| {
            room = room.saturating_sub(
                binary
                    .definition(id)
                    .map_or(0, |string| 4 * string.words.len()),
            );
            if room > 0 {
                string(binary, id)
            } else {
                String::new()
            }
        };
        for instruction in &binary.instructions {
            let entry = self
                .entry(binary, instruction)
                .map(|entry| (entry.what, entry.operands));
            match (instruction.opcode, instruction.words, entry) {
                (Op::Source, [_, _, file, words @ ..], _) if !words.is_empty() => {
                    last_file = *file;
                    drafts.set_text(last_file, decode_string(words));
                }
                (_, _, Some((Debug::DebugSource, &[file, id, ..]))) => {
                    last_file = file;
                    drafts.set_text(last_file, text(id));
                }
                (Op::SourceContinued, words, _) => {
                    drafts.continue_text(last_file, &decode_string(words))
                }
                (_, _, Some((Debug::DebugSourceContinued, &[id, ..]))) => {
                    drafts.continue_text(last_file, &text(id))
                }
                _ => self
                    .place(binary, instruction)
                    .into_iter()
                    .for_each(|place| drafts.make_room(place)),
            }
        }
        drafts
    }
}

/// Where an instruction has its source, which its line and its column follow.
fn source_operand(what: Debug) -> Option<usize> {
    match what {
        Debug::DebugLexicalBlock => Some(0),
        Debug::DebugFunction | Debug::DebugLocalVariable | Debug::DebugGlobalVariable => Some(2),
        _ => None,
    }
}

struct Reader<'r> {
    info: DebugInfo,
    binary: &'r Binary<'r>,
    module: &'r mut Module,
    sources: &'r Sources,
    files: Files,
    scopes: FxHashMap<u32, Scope>,
    call_sites: FxHashMap<u32, CallSite>,
    /// What holds until the next instruction that says otherwise, or the end of the block.
    state: Location,
    function: u32,
}

impl<'r> Reader<'r> {
    fn instruction(&mut self, instruction: &Instruction<'r>, own_text: Option<Span>) -> Outcome {
        let place = self.info.place(self.binary, instruction);
        let span = place
            .and_then(|place| self.files.span(place, self.sources))
            .unwrap_or_default();
        match (
            instruction.opcode,
            self.info.entry(self.binary, instruction),
        ) {
            (Op::Line | Op::NoLine, _) => self.state.span = span,
            (Op::Function, _) => self.function = instruction.result.unwrap_or_default(),
            (_, Some(entry)) => {
                let id = instruction.result.unwrap_or_default();
                self.entry(id, entry, span).ok_or_else(|| {
                    instruction.error(format!("this `{:?}` lacks an operand", entry.what))
                })?;
            }
            _ => {}
        }
        let span = if self.state.span.file.is_some() {
            self.state.span
        } else {
            own_text.unwrap_or_default()
        };
        self.info
            .locations
            .insert(instruction.offset, Location { span, ..self.state });
        if is_block_terminator(instruction.opcode) || instruction.opcode == Op::FunctionEnd {
            self.state = Location::default();
        }
        Ok(())
    }

    fn entry(&mut self, id: u32, entry: Entry, span: Span) -> Option<()> {
        let operand = |index: usize| entry.operands.get(index).copied();
        let scope_at = |index| operand(index).and_then(|id| self.scopes.get(&id).copied());
        let call_site_at = |index| operand(index).and_then(|id| self.call_sites.get(&id).copied());
        match entry.what {
            Debug::DebugLine | Debug::DebugNoLine => self.state.span = span,
            Debug::DebugScope | Debug::DebugNoScope => {
                (self.state.scope, self.state.inlined_at) = (scope_at(0), call_site_at(1))
            }
            Debug::DebugFunction => {
                let function = self.module.names.intern(&string(self.binary, operand(0)?));
                let scope = self.module.scopes.push(ScopeData {
                    parent: None,
                    function,
                    span,
                });
                self.scopes.insert(id, scope);
                let definition = operand(9).filter(|_| entry.format == DebugFormat::OpenCl);
                self.info
                    .function_scopes
                    .extend(definition.map(|function| (function, scope)));
            }
            Debug::DebugFunctionDefinition => self
                .info
                .function_scopes
                .extend(scope_at(0).map(|scope| (self.function, scope))),
            // A block outside every function is a namespace.
            Debug::DebugLexicalBlock => {
                let scope = scope_at(3).map(|parent| ScopeData {
                    parent: Some(parent),
                    span,
                    ..self.module.scopes[parent]
                });
                self.scopes
                    .extend(scope.map(|scope| (id, self.module.scopes.push(scope))));
            }
            Debug::DebugLexicalBlockDiscriminator => {
                self.scopes.extend(scope_at(2).map(|parent| (id, parent)))
            }
            Debug::DebugInlinedAt => {
                let call = Location {
                    span,
                    scope: scope_at(1),
                    inlined_at: call_site_at(2),
                };
                self.call_sites
                    .insert(id, self.module.call_sites.push(call));
            }
            Debug::DebugLocalVariable | Debug::DebugGlobalVariable => {
                let is_local = entry.what == Debug::DebugLocalVariable;
                let parameter = entry
                    .number(7)
                    .filter(|_| is_local)
                    .map(|number| number.saturating_sub(1));
                let (scope, name) = (
                    scope_at(5),
                    self.module.names.intern(&string(self.binary, operand(0)?)),
                );
                self.info.variables.insert(
                    id,
                    Variable {
                        name,
                        span,
                        scope,
                        parameter,
                        made: None,
                    },
                );
            }
            _ => {}
        }
        Some(())
    }
}
