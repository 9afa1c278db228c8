//! The basic blocks of the function being written, and the edges and phis between them.

use super::globals::is_variable;
use super::section::Section;
use super::{Emitter, Id, Words};
use rspirv::spirv::Op;
use shaderscope_ir::{Inst, Type, Value};

/// A block at which several edges may meet.
#[derive(Default)]
pub(super) struct Join {
    pub label: Id,
    /// The block that each edge leaves, and the id that it brings for each phi.
    pub edges: Vec<(Id, Words)>,
}

/// A construct that is being written.
pub(super) struct Open {
    pub construct: Inst,
    /// The block that the construct's exits lead to.
    pub merge: Join,
    pub looping: Option<super::loops::OpenLoop>,
}

/// The function that is being written.
#[derive(Default)]
pub(super) struct Body {
    /// The `OpVariable`s, which SPIR-V wants at the start of the function.
    pub variables: Section,
    pub code: Section,
    /// The block that instructions go to; `None` after a terminator.
    pub block: Option<Id>,
    /// Whether the block has no role in a construct yet, and so could be a loop's continue target.
    pub block_is_plain: bool,
    /// How many arms of selections lie around the block.
    pub selections: usize,
    /// The constructs around the block, innermost last.
    pub open: Vec<Open>,
    /// The sampled images that have been made in this block. No other block may use them.
    pub sampled_images: Vec<Value>,
}

impl Body {
    pub fn is_in_loop(&self) -> bool {
        self.open.iter().any(|open| open.looping.is_some())
    }
}

impl Emitter<'_> {
    /// Writes an instruction that has a result.
    pub fn compute(&mut self, opcode: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.fresh_id();
        self.write(opcode, &[ty, id], operands);
        id
    }

    /// Writes an instruction that has no result.
    pub fn act(&mut self, opcode: Op, operands: &[u32]) {
        self.write(opcode, &[], operands);
    }

    /// Writes an instruction to its section, and notes which IR instruction it comes from.
    pub fn write(&mut self, opcode: Op, first: &[u32], rest: &[u32]) {
        self.requirements.opcode(opcode);
        let inst = self.inst;
        let section = self.section_for(opcode);
        section.mark(inst, None);
        section.push_parts(opcode, first, rest);
    }

    fn section_for(&mut self, opcode: Op) -> &mut Section {
        match self.function {
            None => &mut self.sections.declarations,
            Some(_) if is_variable(opcode) => &mut self.body.variables,
            Some(_) => &mut self.body.code,
        }
    }

    /// As [`Self::define`], for the result of the instruction just written, whose origin then names
    /// the value.
    pub fn define_written(&mut self, value: Value, id: Id) {
        // The instruction is the last of the code or the last of the variables. These opcodes only
        // serve to pick the two sections.
        for opcode in [Op::Nop, Op::Variable] {
            let Section { words, origins, .. } = self.section_for(opcode);
            if let Some(origin) = origins.last_mut()
                && words.get(origin.word as usize + 2) == Some(&id)
            {
                origin.value = origin.value.or(Some(value));
            }
        }
        self.define(value, id);
    }

    pub fn begin_block(&mut self, label: Id, is_plain: bool) {
        self.body.code.push(Op::Label, &[label]);
        self.enter_block(label, is_plain);
    }

    /// As [`Self::begin_block`], where the label has been written already.
    pub fn enter_block(&mut self, label: Id, is_plain: bool) {
        self.body.block = Some(label);
        self.body.block_is_plain = is_plain;
        for sampled_image in self.body.sampled_images.drain(..) {
            self.values[sampled_image] = 0;
        }
        self.debug_new_block();
    }

    /// Ends the block with a branch that needs no `OpSelectionMerge`. A loop's header may end so.
    pub fn branch(&mut self, opcode: Op, operands: &[u32]) {
        self.close_loop_header();
        self.act(opcode, operands);
        self.body.block = None;
    }

    /// Ends a block that is not a loop's header. If it may be one, call [`Self::leave_loop_header`]
    /// first.
    pub fn terminate(&mut self, opcode: Op, operands: &[u32]) {
        self.act(opcode, operands);
        self.body.block = None;
    }

    /// Starts a construct, and gives the label of its merge block.
    pub fn open(&mut self, construct: Inst) -> Id {
        let label = self.fresh_id();
        self.body.open.push(Open {
            construct,
            merge: Join {
                label,
                edges: Vec::new(),
            },
            looping: None,
        });
        label
    }

    /// Ends the innermost construct, and goes on in its merge block. A result gets a phi there,
    /// unless every edge brings the same id for it.
    pub fn close(&mut self) {
        let Some(Open {
            construct, merge, ..
        }) = self.body.open.pop()
        else {
            return;
        };
        self.inst = Some(construct);
        self.begin_block(merge.label, false);
        if merge.edges.is_empty() {
            return self.unreachable();
        }
        for (index, &result) in self.module[construct].results.iter().enumerate() {
            match common_id(&merge, index) {
                Some(id) => self.values[result] = id,
                None => {
                    let id = self.phi(&merge, index, result);
                    self.define_written(result, id);
                }
            }
        }
    }

    /// Writes the phi for the value at `index` of each edge. It has the type of `like`.
    pub fn phi(&mut self, join: &Join, index: usize, like: Value) -> Id {
        let ty = self.type_id(self.module.ty(like));
        let operands: Words = join
            .edges
            .iter()
            .flat_map(|(from, ids)| [ids[index], *from])
            .collect();
        self.compute(Op::Phi, ty, &operands)
    }

    /// Ends a block that is never reached. For naga it ends in a return: naga ignores
    /// `OpUnreachable`, so a case would fall through, or a function end without its result.
    pub fn unreachable(&mut self) {
        self.leave_loop_header();
        match self.function {
            Some(function) if self.for_naga() => {
                let result = self.module[function].result;
                if result == Type::VOID {
                    self.terminate(Op::Return, &[]);
                } else {
                    let zero = self.null(result);
                    self.terminate(Op::ReturnValue, &[zero]);
                }
            }
            _ => self.terminate(Op::Unreachable, &[]),
        }
    }
}

/// The id that every edge brings at `index`, if they all bring the same. No phi is needed then.
pub(super) fn common_id(join: &Join, index: usize) -> Option<Id> {
    let first = join.edges.first()?.1[index];
    if join.edges.iter().all(|(_, ids)| ids[index] == first) {
        Some(first)
    } else {
        None
    }
}
