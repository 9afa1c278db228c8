//! The basic blocks of the function being written, and the edges and phis between them.

use super::globals::is_variable;
use super::section::Section;
use super::{Emitter, Id, Words};
use rspirv::spirv::Op;
use shaderscope_ir::{Inst, Value};

/// A block that edges lead to, each with an id for every phi there.
#[derive(Default)]
pub(super) struct Join {
    pub label: Id,
    pub edges: Vec<(Id, Words)>,
}

/// A construct that is being written.
pub(super) struct Open {
    pub construct: Inst,
    pub merge: Join,
    pub looping: Option<super::loops::OpenLoop>,
}

#[derive(Default)]
pub(super) struct Body {
    /// SPIR-V wants them all at the start of the function.
    pub variables: Section,
    pub code: Section,
    /// The block that instructions go to; `None` after a terminator.
    pub block: Option<Id>,
    /// Whether the block has no part in a construct yet, and so could be a loop's continue target.
    pub block_is_plain: bool,
    /// How many arms of selections lie around the block.
    pub selections: usize,
    /// Innermost last.
    pub open: Vec<Open>,
    /// Those that have been made in this block. No other block may use them.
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

    /// Writes an instruction that has none.
    pub fn act(&mut self, opcode: Op, operands: &[u32]) {
        self.write(opcode, &[], operands);
    }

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

    /// Makes `id`, which was written last in its section, the id of `value`.
    pub fn define_written(&mut self, value: Value, id: Id) {
        for opcode in [Op::Nop, Op::Variable] {
            let Section { words, origins, .. } = self.section_for(opcode);
            if let Some(origin) = origins
                .last_mut()
                .filter(|origin| words.get(origin.word as usize + 2) == Some(&id))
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

    pub fn enter_block(&mut self, label: Id, is_plain: bool) {
        (self.body.block, self.body.block_is_plain) = (Some(label), is_plain);
        for sampled_image in self.body.sampled_images.drain(..) {
            self.values[sampled_image] = 0;
        }
        self.debug_new_block();
    }

    /// Ends the block with a branch that has no merge instruction of its own.
    pub fn branch(&mut self, opcode: Op, operands: &[u32]) {
        self.close_loop_header();
        self.act(opcode, operands);
        self.body.block = None;
    }

    /// Ends the block in a way that a loop's header cannot end. Call [`Self::leave_loop_header`] first.
    pub fn terminate(&mut self, opcode: Op, operands: &[u32]) {
        self.act(opcode, operands);
        self.body.block = None;
    }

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

    /// Goes on in the merge block of the innermost construct, where its results come together.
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

    pub fn phi(&mut self, join: &Join, index: usize, like: Value) -> Id {
        let ty = self.type_id(self.module.ty(like));
        let operands: Words = join
            .edges
            .iter()
            .flat_map(|(from, ids)| [ids[index], *from])
            .collect();
        self.compute(Op::Phi, ty, &operands)
    }

    /// naga takes `OpUnreachable` for nothing at all, so that a case would fall through or a function end without
    /// its result.
    pub fn unreachable(&mut self) {
        self.leave_loop_header();
        match self
            .function
            .map(|function| self.module[function].result)
            .filter(|_| self.for_naga())
        {
            None => self.terminate(Op::Unreachable, &[]),
            Some(shaderscope_ir::Type::VOID) => self.terminate(Op::Return, &[]),
            Some(ty) => {
                let zero = self.null(ty);
                self.terminate(Op::ReturnValue, &[zero]);
            }
        }
    }
}

/// The id that every edge brings for one phi, which is then not needed.
pub(super) fn common_id(join: &Join, index: usize) -> Option<Id> {
    let first = join.edges.first()?.1[index];
    join.edges
        .iter()
        .all(|(_, ids)| ids[index] == first)
        .then_some(first)
}
