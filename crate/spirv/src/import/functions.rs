//! Functions: their signatures first, since any may call any other, and then their bodies.

use super::blocks::Blocks;
use super::{Entity, Importer, Outcome, control, escapes};
use crate::binary::Instruction;
use rspirv::spirv::{FunctionControl, Op};
use shaderscope_ir::Function;

impl<'a> Importer<'a> {
    /// Reads every signature. Gives each function with its instructions, from `OpFunction` to just
    /// before `OpFunctionEnd`.
    pub fn declare_functions(
        &mut self,
        mut rest: &'a [Instruction<'a>],
    ) -> Outcome<Vec<(Function, &'a [Instruction<'a>])>> {
        let mut functions = Vec::new();
        while let Some(first) = rest.first() {
            self.visit(first);
            // Only instructions that mean nothing to the program may stand between functions.
            if self.debug.holds(first) || first.opcode == Op::ExtInst {
                rest = &rest[1..];
                continue;
            }
            if first.opcode != Op::Function {
                return Err(self.error(format!(
                    "`{}` cannot stand after a function and outside any",
                    first.name()
                )));
            }
            let end = rest
                .iter()
                .position(|instruction| instruction.opcode == Op::FunctionEnd);
            let end = end.ok_or_else(|| self.error("this function has no `OpFunctionEnd`"))?;
            functions.push((self.signature(&rest[..end])?, &rest[..end]));
            rest = &rest[end + 1..];
        }
        Ok(functions)
    }

    fn signature(&mut self, instructions: &[Instruction]) -> Outcome<Function> {
        let head = &instructions[0];
        let id = instructions[0].result.unwrap_or_default();
        let name = self.name_of(id, None);
        let result = self.result_type(head)?;
        let function = self.module.add_function(name, result, self.location);
        self.module[function].control = FunctionControl::from_bits_retain(head.words[0]);
        self.module[function].decorations = self.decorations_of(id, None)?;
        self.record(head, Entity::Function(function));

        let declared = match self.binary.definition(head.words[1]) {
            Some(ty) if ty.opcode == Op::TypeFunction => ty,
            _ => return Err(self.misuse(head.words[1], "a function type")),
        };
        let before_blocks = instructions
            .iter()
            .take_while(|instruction| instruction.opcode != Op::Label);
        let parameters: Vec<_> = before_blocks
            .filter(|instruction| instruction.opcode == Op::FunctionParameter)
            .collect();
        let actual = [head]
            .into_iter()
            .chain(parameters.iter().copied())
            .filter_map(|instruction| instruction.result_type);
        if !actual.eq(declared.words.iter().copied()) {
            return Err(
                self.error("this function's result and parameters are not those of its type")
            );
        }
        for parameter in parameters {
            let value = self
                .module
                .add_parameter(self.module[function].body, self.result_type(parameter)?);
            self.record(parameter, Entity::Value(value));
            self.annotate(value, parameter)?;
        }
        Ok(function)
    }

    /// Reads a function's body. An imported function has none.
    pub fn function(&mut self, function: Function, instructions: &'a [Instruction<'a>]) -> Outcome {
        self.debug
            .enter_function(&mut self.module, function, &instructions[0]);
        let first_block = instructions
            .iter()
            .position(|instruction| instruction.opcode == Op::Label);
        let (head, body) = instructions.split_at(first_block.unwrap_or(instructions.len()));
        self.region = self.module[function].body;
        for instruction in &head[1..] {
            if instruction.opcode == Op::FunctionParameter {
                continue;
            }
            if !self.debug.holds(instruction) {
                return Err(
                    instruction.error(format!("`{}` must be in a block", instruction.name()))
                );
            }
            if !body.is_empty() {
                self.operation(instruction)?;
            }
        }
        if !body.is_empty() {
            control::structure(self, &Blocks::of(self.binary, body, &self.debug)?)?;
            escapes::capture(&mut self.module, function);
        }
        Ok(())
    }
}
