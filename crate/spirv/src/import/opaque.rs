//! Instructions that pass through as they are, each operand tagged with what it is.
//!
//! Ids do not survive the import, so each is replaced by the type, function, string or value that
//! it names. The emitter gives those new ids.

use super::{Entity, Importer, Outcome};
use crate::binary::{self, Instruction};
use crate::grammar::Kind;
use rspirv::spirv;
use shaderscope_ir::{Detail, Name, Op, Opaque, OpaqueType, Operand, Type, Values};

impl Importer<'_> {
    pub fn opaque(&mut self, instruction: &Instruction) -> Outcome {
        self.opaque_as(Op::Opaque, instruction)
    }

    /// `op` is `Opaque`, or `OpaqueExit` for a terminator.
    pub fn opaque_as(&mut self, op: Op, instruction: &Instruction) -> Outcome {
        let mut operands = self.binary.operands(instruction);
        let set = match instruction.opcode {
            spirv::Op::ExtInst | spirv::Op::ExtInstWithForwardRefsKHR => {
                Some(self.set_name(operands.split_off_first().map_or(0, |set| set.word()))?)
            }
            _ => None,
        };
        let mut values = Values::new();
        let operands = self.tag(operands, Some(&mut values))?;
        let detail = Detail::Opaque(Box::new(Opaque {
            opcode: instruction.opcode,
            set,
            operands,
        }));
        let ty = self.result_type(instruction)?;
        let inst = self.builder().inst(op, &values, detail);
        if ty != Type::VOID {
            let result = self.module.add_result(inst, ty);
            self.define(instruction, result)?;
        } else if self.region == self.module.globals && instruction.result.is_some() {
            // A non-semantic instruction is of type void, and yet others name its result. No IR
            // value can be void, so this one gets an opaque type that is written as void.
            let void = Opaque {
                opcode: spirv::Op::TypeVoid,
                set: None,
                operands: Vec::new(),
            };
            let void = self.module.types.opaque(OpaqueType {
                instruction: void,
                decorations: Vec::new(),
            });
            let result = self.module.add_result(inst, void);
            self.record(instruction, Entity::Value(result));
        }
        Ok(())
    }

    pub fn set_name(&mut self, id: u32) -> Outcome<Name> {
        match self.binary.definition(id) {
            Some(set) if set.opcode == spirv::Op::ExtInstImport => Ok(self.text(set.words)),
            _ => Err(self.misuse(id, "an extended instruction set")),
        }
    }

    /// The operands of a type, a decoration or a mode, which name only constants and globals.
    pub fn fixed_operands(&mut self, operands: &[binary::Operand]) -> Outcome<Vec<Operand>> {
        self.tag(operands, None)
    }

    /// Tags each operand. If there is a list of `values`, each value goes there to be an operand of
    /// the IR instruction, and [`Operand::Next`] marks its place.
    fn tag(
        &mut self,
        operands: &[binary::Operand],
        mut values: Option<&mut Values>,
    ) -> Outcome<Vec<Operand>> {
        let mut tagged = Vec::with_capacity(operands.len());
        for &operand in operands {
            if operand.kind == Kind::LiteralString {
                tagged.push(Operand::Text(self.text(operand.words)));
            } else if operand.is_id() {
                tagged.push(match (self.tag_id(operand.word())?, &mut values) {
                    (Operand::Global(value), Some(values)) => {
                        values.push(value);
                        Operand::Next
                    }
                    (other, _) => other,
                });
            } else {
                tagged.extend(operand.words.iter().map(|&word| Operand::Literal(word)));
            }
        }
        Ok(tagged)
    }

    fn tag_id(&mut self, id: u32) -> Outcome<Operand> {
        Ok(
            match (self.entities[id as usize], self.binary.definition(id)) {
                (Some(Entity::Type(ty)), _) => Operand::Type(ty),
                (Some(Entity::Function(function)), _) => Operand::Function(function),
                (_, Some(string)) if string.opcode == spirv::Op::String => {
                    Operand::String(self.text(string.words))
                }
                _ => Operand::Global(self.value(id)?),
            },
        )
    }
}
