//! Walks the module once to make the tables of scopes, call sites and variables, and to note the
//! line and the scope that hold at each instruction.

use super::entry::{Entry, string};
use super::files::Files;
use super::{DebugInfo, Variable};
use crate::binary::{Binary, Instruction};
use crate::grammar::{OPENCL_DEBUG_SET, SHADER_DEBUG_SET, first_version_of};
use crate::import::Outcome;
use crate::text::Assembly;
use crate::words::decode_string;
use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};
use rustc_hash::FxHashMap;
use shaderscope_ir::{CallSite, DebugFormat, Location, Module, Scope, ScopeData, Sources, Span};

impl DebugInfo {
    /// `assembly` is the text that the module was assembled from, if it was.
    pub fn read(
        binary: &Binary,
        assembly: Option<&Assembly>,
        module: &mut Module,
        sources: &mut Sources,
    ) -> Outcome<Self> {
        let mut info = Self::default();
        for import in &binary.instructions {
            let (Op::ExtInstImport, Some(id)) = (import.opcode, import.result) else {
                continue;
            };
            let format = match first_version_of(&decode_string(import.words)) {
                SHADER_DEBUG_SET => DebugFormat::Shader,
                OPENCL_DEBUG_SET => DebugFormat::OpenCl,
                _ => continue,
            };
            info.sets.insert(id, format);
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
        let mut reader = Reader {
            info,
            binary,
            module,
            sources,
            files,
            scopes: FxHashMap::default(),
            call_sites: FxHashMap::default(),
            state: Location::default(),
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
    /// The id of the function that is being read.
    function: u32,
}

impl<'r> Reader<'r> {
    /// `own_text` is the instruction's span in the assembly text, which it gets where no line
    /// holds.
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

    /// Takes note of one debug instruction. `None` if it lacks an operand that it must have.
    fn entry(&mut self, id: u32, entry: Entry, span: Span) -> Option<()> {
        let operand = |index: usize| entry.operands.get(index).copied();
        let scope_at = |index| operand(index).and_then(|id| self.scopes.get(&id).copied());
        let call_site_at = |index| operand(index).and_then(|id| self.call_sites.get(&id).copied());
        match entry.what {
            Debug::DebugLine | Debug::DebugNoLine => self.state.span = span,
            Debug::DebugScope | Debug::DebugNoScope => {
                self.state.scope = scope_at(0);
                self.state.inlined_at = call_site_at(1);
            }
            Debug::DebugFunction => {
                let function = self.module.names.intern(&string(self.binary, operand(0)?));
                let scope = self.module.scopes.push(ScopeData {
                    parent: None,
                    function,
                    span,
                });
                self.scopes.insert(id, scope);
                if entry.format == DebugFormat::OpenCl
                    && let Some(definition) = operand(9)
                {
                    self.info.function_scopes.insert(definition, scope);
                }
            }
            Debug::DebugFunctionDefinition => {
                if let Some(scope) = scope_at(0) {
                    self.info.function_scopes.insert(self.function, scope);
                }
            }
            Debug::DebugLexicalBlock => {
                // A block with no scope around it is a namespace, and is left out.
                if let Some(parent) = scope_at(3) {
                    let data = ScopeData {
                        parent: Some(parent),
                        span,
                        ..self.module.scopes[parent]
                    };
                    self.scopes.insert(id, self.module.scopes.push(data));
                }
            }
            Debug::DebugLexicalBlockDiscriminator => {
                if let Some(parent) = scope_at(2) {
                    self.scopes.insert(id, parent);
                }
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
                let parameter = match entry.number(7) {
                    Some(number) if is_local => Some(number.saturating_sub(1)),
                    _ => None,
                };
                let scope = scope_at(5);
                let name = self.module.names.intern(&string(self.binary, operand(0)?));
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
