//! What comes before the functions. The header and variables are read here, and the rest is handed
//! on.

use super::{Entity, Importer, Outcome};
use crate::binary::Instruction;
use crate::grammar::{self, FIRST_EXTENSION_OPCODE};
use crate::words::decode_string;
use rspirv::spirv::{AddressingModel, BuiltIn, Capability, MemoryModel, Op, SourceLanguage};
use shaderscope_ir::{self as ir, Decorations, Detail};

impl Importer<'_> {
    /// The first walk over the globals, which reads all that cannot name a function.
    pub fn globals(&mut self, instructions: &[Instruction]) -> Outcome {
        for instruction in instructions {
            self.visit(instruction);
            self.global(instruction)?;
        }
        let header = &self.module.header;
        let has_entry_point = instructions
            .iter()
            .any(|instruction| instruction.opcode == Op::EntryPoint);
        if header.memory_model.is_none() {
            return Err(self.error("the module has no `OpMemoryModel`"));
        }
        if !has_entry_point && !header.capabilities.contains(&Capability::Linkage) {
            return Err(self.error(
                "the module has no `OpEntryPoint`, \
                 and no `Linkage` capability to make it a library",
            ));
        }
        Ok(())
    }

    /// Fails for an enumerant that the grammar does not have.
    pub fn known<T>(&self, enumerant: Option<T>, what: &str) -> Outcome<T> {
        enumerant.ok_or_else(|| self.error(format!("unknown {what}")))
    }

    fn global(&mut self, instruction: &Instruction) -> Outcome {
        let words = instruction.words;
        match instruction.opcode {
            Op::Capability if grammar::is_newer(grammar::Kind::Capability, words[0]) => {
                self.module.header.newer_capabilities.push(words[0]);
            }
            Op::Capability => {
                let capability = self.known(Capability::from_u32(words[0]), "capability")?;
                self.module.header.capabilities.push(capability);
            }
            Op::Extension => self.module.header.extensions.push(decode_string(words)),
            Op::MemoryModel => {
                let model =
                    AddressingModel::from_u32(words[0]).zip(MemoryModel::from_u32(words[1]));
                self.module.header.memory_model = Some(self.known(model, "memory model")?);
            }
            Op::Source => {
                self.module.header.source_language =
                    SourceLanguage::from_u32(words[0]).map(|language| (language, words[1]))
            }
            Op::ExtInstImport
            | Op::EntryPoint
            | Op::ExecutionMode
            | Op::ExecutionModeId
            | Op::Undef
            | Op::Nop => {}
            opcode
                if opcode.is_debug() || opcode.is_annotation() || self.debug.holds(instruction) => {
            }
            Op::TypeForwardPointer => self.announce_pointer(words[0])?,
            opcode if opcode.is_type() => self.type_declaration(instruction)?,
            opcode if opcode.is_constant() => self.constant(instruction)?,
            Op::Variable => self.variable(instruction)?,
            // These may name functions, so they wait until those are declared.
            Op::ExtInst => {}
            Op::UntypedVariableKHR => self.opaque(instruction)?,
            opcode if (opcode as u32) >= FIRST_EXTENSION_OPCODE && instruction.result.is_some() => {
                self.opaque(instruction)?;
            }
            _ => {
                return Err(self.error(format!(
                    "`{}` cannot stand outside a function",
                    instruction.name()
                )));
            }
        }
        Ok(())
    }

    pub fn variable(&mut self, instruction: &Instruction) -> Outcome {
        let ty = self.result_type(instruction)?;
        match self.module.types.as_pointer(ty) {
            Some((class, _)) if class as u32 == instruction.words[0] => {
                let initializer = self.values(&instruction.words[1..])?;
                let pointer = self.builder().typed(
                    ir::Op::Var,
                    ty,
                    &initializer,
                    Detail::Variable {
                        source: None,
                        zeroed: false,
                    },
                );
                self.define(instruction, pointer)
            }
            None if self.type_facts.is_exotic(ty) => self.opaque(instruction),
            _ => Err(self.error("a variable's type must be a pointer of its own storage class")),
        }
    }

    /// The second walk, once every global and function is declared. It reads what may name any of
    /// them: entry points, execution modes, extended instructions and the decorations of globals.
    pub fn finish_globals(&mut self, instructions: &[Instruction]) -> Outcome {
        let mut workgroup_size = None;
        for instruction in instructions {
            self.visit(instruction);
            match instruction.opcode {
                Op::EntryPoint => self.entry_point(instruction)?,
                Op::ExecutionMode | Op::ExecutionModeId => self.execution_mode(instruction)?,
                _ if self.debug.holds(instruction) => self.debug_global(instruction),
                Op::ExtInst => self.opaque(instruction)?,
                _ => {}
            }
            let Some(id) = instruction.result else {
                continue;
            };
            let Some(Entity::Value(value)) = self.entities[id as usize] else {
                continue;
            };
            if self.module.producer(value).is_some() {
                self.annotate(value, instruction)?;
            } else if self.decorations_of(id, None)?.built_in() == Some(BuiltIn::WorkgroupSize) {
                workgroup_size = self.module.as_constant(value).map(<[_]>::to_vec);
            }
        }
        if let Some(size) = workgroup_size {
            self.set_workgroup_size(&size);
        }
        Ok(())
    }
}
