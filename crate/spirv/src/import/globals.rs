//! What comes before the functions: the header, constants, global variables and entry points.

use super::{Entity, Importer, Outcome};
use crate::binary::Instruction;
use crate::grammar::can_specialize;
use crate::words::{decode_number, decode_string};
use rspirv::spirv::{
    self, AddressingModel, BuiltIn, Capability, ExecutionModel, MemoryModel, Op, SourceLanguage,
};
use shaderscope_ir::{
    self as ir, Components, Decorations, Detail, EntryPoint, ExecutionMode, Operand, Type, Value,
    limits,
};

/// The IR spells every constant out, so a few words could ask for any amount of memory.
const MOST_CONSTANT_COMPONENTS: usize = 16 * limits::COMPONENTS;

impl Importer<'_> {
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
            Err(self.error("the module has no `OpMemoryModel`"))
        } else if !has_entry_point && !header.capabilities.contains(&Capability::Linkage) {
            Err(self.error("the module has no `OpEntryPoint`, and no `Linkage` capability to make it a library"))
        } else {
            Ok(())
        }
    }

    fn known<T>(&self, enumerant: Option<T>, what: &str) -> Outcome<T> {
        enumerant.ok_or_else(|| self.error(format!("unknown {what}")))
    }

    fn global(&mut self, instruction: &Instruction) -> Outcome {
        let words = instruction.words;
        match instruction.opcode {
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
                    SourceLanguage::from_u32(words[0]).zip(Some(words[1]))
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
            opcode
                if (opcode as u32) >= crate::grammar::FIRST_EXTENSION_OPCODE
                    && instruction.result.is_some() =>
            {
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

    fn constant(&mut self, instruction: &Instruction) -> Outcome {
        let ty = self.result_type(instruction)?;
        let value = match instruction.opcode {
            Op::SpecConstantOp => return self.specialized_operation(instruction),
            Op::SpecConstantComposite => {
                let parts = self.values(instruction.words)?;
                (!self.type_facts.is_exotic(ty)).then(|| self.builder().construct(ty, &parts))
            }
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => self
                .constant_value(instruction, ty)?
                .map(|default| self.builder().op(ir::Op::Specialization, &[default])),
            _ => self.constant_value(instruction, ty)?,
        };
        match value {
            Some(value) => self.define(instruction, value),
            None => self.opaque(instruction),
        }
    }

    /// `None` for a constant that the IR has no form for.
    fn constant_value(&mut self, instruction: &Instruction, ty: Type) -> Outcome<Option<Value>> {
        let count = self.module.types.components(ty);
        self.constant_components = self.constant_components.saturating_add(count);
        if count > limits::COMPONENTS || self.constant_components > MOST_CONSTANT_COMPONENTS {
            let (one, all) = (limits::COMPONENTS, MOST_CONSTANT_COMPONENTS);
            return Err(self.error(format!(
                "constants are past the limit of {one} components each, or {all} in all"
            )));
        }
        if !self.module.types.is_data(ty) {
            return Ok(None);
        }
        let components = match instruction.opcode {
            Op::ConstantTrue | Op::SpecConstantTrue if ty == Type::BOOL => {
                Components::from_elem(1, 1)
            }
            Op::ConstantFalse | Op::SpecConstantFalse if ty == Type::BOOL => {
                Components::from_elem(0, 1)
            }
            Op::Constant | Op::SpecConstant => {
                Components::from_elem(decode_number(instruction.words), 1)
            }
            Op::ConstantNull => Components::from_elem(0, count),
            Op::ConstantComposite => self.composite_components(instruction, ty)?,
            opcode if opcode as u32 >= crate::grammar::FIRST_EXTENSION_OPCODE => return Ok(None),
            _ => return Err(self.error(format!("`{}` cannot be of this type", instruction.name()))),
        };
        Ok(Some(self.module.constant(ty, &components)))
    }

    fn composite_components(&mut self, instruction: &Instruction, ty: Type) -> Outcome<Components> {
        let (parts, module) = (self.values(instruction.words)?, &self.module);
        let fits = |(index, &part): (u32, &Value)| {
            module.types.part(ty, index) == Some(module.ty(part))
                && (module.is_constant(part) || module.is_undefined(part))
        };
        if module.types.part_count(ty) != Some(parts.len() as u32) || !(0..).zip(&parts).all(fits) {
            return Err(self.error(
                "a composite constant needs one constant of the right type for each of its parts",
            ));
        }
        let mut components = Components::new();
        for part in parts {
            let end = components.len() + module.types.components(module.ty(part));
            components.extend_from_slice(module.as_constant(part).unwrap_or_default());
            components.resize(end, 0);
        }
        Ok(components)
    }

    fn specialized_operation(&mut self, instruction: &Instruction) -> Outcome {
        match Op::from_u32(instruction.words[0]).filter(|&opcode| can_specialize(opcode)) {
            Some(opcode) => {
                self.operation_as(instruction, opcode, &self.binary.operands(instruction)[1..])
            }
            None => self.opaque(instruction),
        }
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

    /// What may name any global or function.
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
            let Some((id, Some(Entity::Value(value)))) = instruction
                .result
                .map(|id| (id, self.entities[id as usize]))
            else {
                continue;
            };
            if self.module.producer(value).is_some() {
                self.annotate(value, instruction)?;
            } else if self.decorations_of(id, None)?.built_in() == Some(BuiltIn::WorkgroupSize) {
                workgroup_size = self.module.as_constant(value).map(<[_]>::to_vec);
            }
        }
        workgroup_size
            .into_iter()
            .for_each(|size| self.set_workgroup_size(&size));
        Ok(())
    }

    /// A constant that is decorated as the workgroup's size overrides the execution mode, so it becomes that mode.
    fn set_workgroup_size(&mut self, size: &[ir::Bits]) {
        use {ExecutionModel::*, spirv::ExecutionMode::*};
        let operands: Vec<Operand> = size
            .iter()
            .map(|&length| Operand::Literal(length as u32))
            .collect();
        let has_workgroups = |entry: &&mut EntryPoint| {
            matches!(
                entry.stage,
                GLCompute | Kernel | TaskNV | MeshNV | TaskEXT | MeshEXT
            )
        };
        for entry in self.module.entry_points.iter_mut().filter(has_workgroups) {
            entry
                .modes
                .retain(|mode| !matches!(mode.mode, LocalSize | LocalSizeId));
            entry.modes.push(ExecutionMode {
                mode: LocalSize,
                operands: operands.clone(),
            });
        }
    }

    fn entry_point(&mut self, instruction: &Instruction) -> Outcome {
        let operands = self.binary.operands(instruction);
        let stage = self.known(
            ExecutionModel::from_u32(operands[0].word()),
            "execution model",
        )?;
        let (function, name) = (
            self.function_named(operands[1].word())?,
            self.text(operands[2].words),
        );
        let mut interface = self.operand_values(&operands[3..])?.to_vec();
        // The emitter lists an opaque variable wherever it is used.
        interface.retain(|&variable| self.module.made_by(variable, ir::Op::Opaque).is_none());
        self.module.entry_points.push(EntryPoint {
            name,
            stage,
            function,
            modes: Vec::new(),
            interface,
        });
        Ok(())
    }

    fn execution_mode(&mut self, instruction: &Instruction) -> Outcome {
        let function = self.function_named(instruction.words[0])?;
        let mode = self.known(
            spirv::ExecutionMode::from_u32(instruction.words[1]),
            "execution mode",
        )?;
        let mode = ExecutionMode {
            mode,
            operands: self.fixed_operands(&self.binary.operands(instruction)[2..])?,
        };
        let mut entries = self
            .module
            .entry_points
            .iter_mut()
            .filter(|entry| entry.function == function)
            .peekable();
        if entries.peek().is_none() {
            return Err(self.error("this execution mode is for a function that is no entry point"));
        }
        entries.for_each(|entry| entry.modes.push(mode.clone()));
        Ok(())
    }
}
