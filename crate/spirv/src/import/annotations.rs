//! The names and decorations of each id, with decoration groups spread out.

use super::{Entity, Importer, Outcome};
use crate::binary::{Binary, Instruction, Operand};
use rspirv::spirv::{self, Op};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Decoration, Name, Value};

/// An id, or a member of it.
type Target = (u32, Option<u32>);

#[derive(Default)]
pub(super) struct Annotations<'a> {
    names: FxHashMap<Target, &'a [u32]>,
    /// The operands of each decoration, from its kind on.
    decorations: FxHashMap<Target, Vec<&'a [Operand<'a>]>>,
    /// The decoration groups that each target belongs to.
    groups: FxHashMap<Target, Vec<u32>>,
}

impl<'a> Annotations<'a> {
    pub fn of(binary: &'a Binary<'a>) -> Self {
        let mut all = Self::default();
        for instruction in &binary.instructions {
            if instruction.opcode == Op::Function {
                break;
            }
            let words = instruction.words;
            let operands = binary.operands(instruction);
            match instruction.opcode {
                Op::Name => {
                    all.names.insert((words[0], None), &words[1..]);
                }
                Op::MemberName => {
                    all.names.insert((words[0], Some(words[1])), &words[2..]);
                }
                Op::Decorate | Op::DecorateId | Op::DecorateString => {
                    all.decorations
                        .entry((words[0], None))
                        .or_default()
                        .push(&operands[1..]);
                }
                Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => {
                    all.decorations
                        .entry((words[0], Some(words[1])))
                        .or_default()
                        .push(&operands[2..]);
                }
                Op::GroupDecorate => {
                    for &id in &words[1..] {
                        all.join((id, None), words[0]);
                    }
                }
                Op::GroupMemberDecorate => {
                    for pair in words[1..].chunks_exact(2) {
                        all.join((pair[0], Some(pair[1])), words[0]);
                    }
                }
                _ => {}
            }
        }
        all
    }

    fn join(&mut self, target: Target, group: u32) {
        self.groups.entry(target).or_default().push(group);
    }

    /// The target's own decorations, and then those of its groups.
    fn on(&self, target: Target) -> impl Iterator<Item = &'a [Operand<'a>]> {
        let groups = self
            .groups
            .get(&target)
            .into_iter()
            .flatten()
            .map(|&group| (group, None));
        [target]
            .into_iter()
            .chain(groups)
            .filter_map(|target| self.decorations.get(&target))
            .flatten()
            .copied()
    }
}

/// Groups let a small module put a huge number of decorations on one target. No real module comes
/// near this limit.
const MOST_DECORATIONS: usize = 256;

impl Importer<'_> {
    pub fn name_of(&mut self, id: u32, member: Option<u32>) -> Option<Name> {
        let words = *self.annotations.names.get(&(id, member))?;
        let is_empty = words[0] & 0xFF == 0;
        if is_empty {
            None
        } else {
            Some(self.text(words))
        }
    }

    pub fn decorations_of(&mut self, id: u32, member: Option<u32>) -> Outcome<Vec<Decoration>> {
        let found: Vec<_> = self
            .annotations
            .on((id, member))
            .take(MOST_DECORATIONS + 1)
            .collect();
        if found.len() > MOST_DECORATIONS {
            return Err(self.error(format!(
                "this has more than the limit of {MOST_DECORATIONS} decorations"
            )));
        }
        let mut decorations = Vec::new();
        for operands in found {
            let number = operands[0].word();
            let kind = spirv::Decoration::from_u32(number)
                .ok_or_else(|| self.error(format!("unknown decoration {number}")))?;
            let operands = self.fixed_operands(&operands[1..])?.into();
            decorations.push(Decoration { kind, operands });
        }
        Ok(decorations)
    }

    /// Gives a new value the name and the decorations of an instruction's result.
    pub fn annotate(&mut self, value: Value, instruction: &Instruction) -> Outcome {
        let Some(id) = instruction.result else {
            return Ok(());
        };
        let name = self.name_of(id, None);
        let decorations = self.decorations_of(id, None)?;
        self.module.suggest_name(value, name);
        self.module.set_decorations(value, decorations);
        Ok(())
    }

    /// Makes a new value the instruction's result. Globals are annotated later, as they may name
    /// each other.
    pub fn define(&mut self, instruction: &Instruction, value: Value) -> Outcome {
        self.record(instruction, Entity::Value(value));
        if self.region == self.module.globals {
            Ok(())
        } else {
            self.annotate(value, instruction)
        }
    }

    /// Makes the instruction's result stand for a value that exists already, as for a copy, or for
    /// a phi that only one edge reaches.
    pub fn alias(&mut self, instruction: &Instruction, value: Value) -> Outcome {
        if self.module.ty(value) != self.result_type(instruction)? {
            return Err(self.error(format!(
                "`{}` has an operand that is not of its result's type",
                instruction.name()
            )));
        }
        self.record(instruction, Entity::Value(value));
        let Some(id) = instruction.result else {
            return Ok(());
        };
        let name = self.name_of(id, None);
        self.module.suggest_name(value, name);
        // The copy is gone, so its `NonUniform` goes to the original.
        let non_uniform = Decoration::flag(spirv::Decoration::NonUniform);
        let is_shared = self.module.is_constant(value) || self.module.is_undefined(value);
        if !is_shared
            && self.region != self.module.globals
            && self.decorations_of(id, None)?.contains(&non_uniform)
        {
            self.module.decorate(value, non_uniform);
        }
        Ok(())
    }
}
