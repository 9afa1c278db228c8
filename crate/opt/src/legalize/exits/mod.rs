//! Leaves only the jumps that SPIR-V and WGSL have: to the end of an `if` from the end of its own arm, a break out
//! of the innermost loop or switch, and a continue.
//!
//! ```text
//! %r = block @f {                     %r = if %far {
//!   if %far { exit @f 0.0 }             exit 0.0
//!   %d = sqrt %x              =>      } else {
//!   exit @f %d                          %d = sqrt %x
//! }                                     exit %d
//!                                     }
//! ```
//!
//! - A `block` whose exits can all be made last goes away ([`guards`]). So does one that a jump follows.
//! - A `block` that is a loop's body, with only a short step after it, stays: its exits are continues.
//! - Any other `block` becomes a `switch` with only a default.
//! - A jump out of more than one loop or switch leaves them one at a time, by a flag ([`crossing`]).

mod crossing;
mod guards;

use crate::analysis::{Barriers, Jumps};
use crate::rewrite::{Replacements, take_insts};
use crate::{Context, Pass, Target};
use shaderscope_ir::{
    Builder, Detail, Effect, Inst, InstData, Module, Op, Region, SideTable, Value, Values,
};

pub static PASS: Pass = Pass {
    name: "legal-exits",
    help: "Turns blocks and far exits into the ifs, breaks and continues that SPIR-V has",
    run,
};

/// The most instructions that are still taken for a loop's step.
const LONGEST_STEP: usize = 16;

fn run(module: &mut Module, context: &mut Context) -> bool {
    let mut legalizer = Legalizer {
        original_jumps: Jumps::of(module),
        module,
        target: context.settings.target,
        replacements: Replacements::default(),
        pending: Vec::new(),
        forwarded: SideTable::default(),
        innermost: None,
        depth: 0,
        must_rejoin: false,
        changed: false,
    };
    let barriers = if legalizer.target == Target::WebGpu {
        Barriers::of(legalizer.module)
    } else {
        Barriers::default()
    };
    for function in legalizer.module.function_order.clone() {
        legalizer.must_rejoin = barriers.are_in(function);
        legalizer.region(legalizer.module[function].body);
    }
    if legalizer.changed {
        legalizer.replacements.apply(legalizer.module);
    }
    legalizer.changed
}

struct Legalizer<'a> {
    module: &'a mut Module,
    target: Target,
    original_jumps: Jumps,
    replacements: Replacements,
    /// The jumps seen so far whose constructs are still open.
    pending: Vec<Inst>,
    /// For a block that is gone, the terminator that followed it. Its exits do the same as that.
    forwarded: SideTable<Inst, Option<Inst>>,
    innermost: Option<OpenLoop>,
    depth: usize,
    /// Set where WGSL must see that invocations meet again after each block, because a barrier may follow.
    must_rejoin: bool,
    changed: bool,
}

#[derive(Clone, Copy)]
struct OpenLoop {
    construct: Inst,
    /// The `block` whose exits continue the loop.
    body: Option<Inst>,
}

/// A construct whose contents are legal, and that is the last instruction of its region so far.
struct Finished {
    construct: Inst,
    region: Region,
    /// The terminator that comes straight after it.
    next: Option<Inst>,
    /// Where its jumps start among the pending ones.
    first_jump: usize,
    /// How deep constructs nest in it, itself included.
    height: usize,
}

impl Legalizer<'_> {
    /// Gives how deep constructs nest in the region.
    fn region(&mut self, region: Region) -> usize {
        let insts = take_insts(self.module, region);
        self.append(region, &insts)
    }

    fn append(&mut self, region: Region, insts: &[Inst]) -> usize {
        if let Some(&last) = insts.last() {
            self.forward(last);
        }
        let mut height = 0;
        for (index, &inst) in insts.iter().enumerate() {
            if self.module.terminator(region).is_some() {
                break;
            }
            if self.module[inst].op.is_construct() {
                let next = self.only_terminator(&insts[index + 1..]);
                height = height.max(self.construct(inst, region, next));
            } else {
                self.module[region].insts.push(inst);
                self.pending
                    .extend(self.module[inst].target().map(|_| inst));
            }
        }
        height
    }

    /// The terminator that is all that these instructions do.
    fn only_terminator(&self, insts: &[Inst]) -> Option<Inst> {
        let first = insts
            .iter()
            .copied()
            .find(|&inst| self.module[inst].op != Op::Bind)?;
        self.module[first].op.is_terminator().then_some(first)
    }

    fn forward(&mut self, jump: Inst) {
        if let Some(block) = self.module[jump].target()
            && let Some(next) = self.forwarded[block]
        {
            self.continue_with(jump, next);
        }
    }

    /// Makes an `exit` do what the terminator after its construct does.
    fn continue_with(&mut self, exit: Inst, next: Inst) {
        let operands = self.operands_after(exit, next);
        let InstData { op, detail, .. } = self.module[next].clone();
        let data = &mut self.module[exit];
        (data.op, data.detail, data.operands) = (op, detail, operands);
    }

    /// The operands that `next` has when the construct before it is left by `exit`.
    fn operands_after(&self, exit: Inst, next: Inst) -> Values {
        let module = &*self.module;
        let results = module[exit]
            .target()
            .map_or(&[][..], |construct| &module[construct].results);
        let given = |value: Value| {
            results
                .iter()
                .position(|&result| result == value)
                .map(|index| module[exit].operands[index])
        };
        let operands = module[next]
            .operands
            .iter()
            .map(|&operand| self.replacements.resolve(operand));
        operands
            .map(|operand| given(operand).unwrap_or(operand))
            .collect()
    }

    fn construct(&mut self, construct: Inst, region: Region, next: Option<Inst>) -> usize {
        let (op, regions) = (
            self.module[construct].op,
            self.module[construct].regions.clone(),
        );
        let ends_an_if = |next: Inst| {
            self.module[next]
                .target()
                .is_some_and(|target| self.module[target].op == Op::If)
        };
        if op == Op::Block && !self.must_rejoin && next.is_some_and(|next| !ends_an_if(next)) {
            (self.forwarded[construct], self.changed) = (next, true);
            let insts = std::mem::take(&mut self.module[regions[0]].insts);
            return self.append(region, &insts);
        }
        let around = self.innermost;
        if op == Op::Loop {
            self.innermost = Some(OpenLoop {
                construct,
                body: self.block_before_step(construct),
            });
        }

        let first_jump = self.pending.len();
        self.depth += 1;
        let height = 1 + regions
            .iter()
            .map(|&inner| self.region(inner))
            .max()
            .unwrap_or(0);
        self.depth -= 1;
        self.innermost = around;
        self.module[region].insts.push(construct);
        let finished = Finished {
            construct,
            region,
            next,
            first_jump,
            height,
        };
        match op {
            Op::If => self.finish_if(finished),
            Op::Block => self.finish_block(finished),
            _ => self.finish_breakable(finished),
        }
    }

    /// Takes the jumps that name the construct out of the pending ones.
    fn take_own_jumps(&mut self, finished: &Finished) -> Vec<Inst> {
        let is_own = |jump: &mut Inst| self.module[*jump].target() == Some(finished.construct);
        self.pending
            .extract_if(finished.first_jump.., is_own)
            .collect()
    }

    /// An `if` that is left from deeper inside is a `block` around an `if`.
    fn finish_if(&mut self, finished: Finished) -> usize {
        let (construct, exits) = (finished.construct, self.take_own_jumps(&finished));
        let ends_an_arm = |&exit: &Inst| {
            self.module[construct]
                .regions
                .iter()
                .any(|&arm| self.module.terminator(arm) == Some(exit))
        };
        if exits.iter().all(ends_an_arm) {
            return finished.height;
        }
        let body = self.module.add_region();
        let inner = InstData {
            results: Values::new(),
            label: None,
            ..self.module[construct].clone()
        };
        let (location, inner) = (inner.location, self.module.insts.push(inner));
        self.module[body].insts.push(inner);
        Builder {
            module: self.module,
            region: body,
            location,
        }
        .inst(Op::Unreachable, &[], Detail::None);
        let data = &mut self.module[construct];
        (data.op, data.operands, data.regions, data.hint) =
            (Op::Block, Values::new(), [body].into_iter().collect(), None);
        self.pending.extend(exits);
        self.finish_block(Finished {
            height: finished.height + 1,
            ..finished
        })
    }

    fn finish_block(&mut self, finished: Finished) -> usize {
        let block = finished.construct;
        let is_early = |&jump: &Inst| {
            self.module[jump].target() == Some(block)
                && self.module.terminator(self.module[block].regions[0]) != Some(jump)
        };
        let has_early_exit = self.pending[finished.first_jump..].iter().any(is_early);
        if has_early_exit && self.innermost.is_some_and(|open| open.body == Some(block)) {
            self.take_own_jumps(&finished);
            return finished.height;
        }
        self.changed = true;
        if !has_early_exit {
            self.take_own_jumps(&finished);
            self.unwrap(&finished);
            return finished.height - 1;
        }
        if let Some(height) = self.dissolve(&finished) {
            return height;
        }
        let selector = self.module.int(0);
        let data = &mut self.module[block];
        (data.op, data.detail) = (Op::Switch, Detail::Cases(Vec::new()));
        data.operands.push(selector);
        self.finish_breakable(finished)
    }

    /// Puts the body of a block in its place. Only the body's own terminator may leave the block.
    fn unwrap(&mut self, finished: &Finished) {
        let body = self.module[finished.construct].regions[0];
        let mut insts = std::mem::take(&mut self.module[body].insts);
        if let Some(exit) =
            insts.pop_if(|last| self.module[*last].target() == Some(finished.construct))
        {
            self.replace_results(finished.construct, exit);
        }
        self.module[finished.region].insts.pop();
        self.module[finished.region].insts.extend(insts);
    }

    /// Lets what the construct's only exit gives stand for its results.
    fn replace_results(&mut self, construct: Inst, exit: Inst) {
        for (result, value) in self.module[construct]
            .results
            .clone()
            .into_iter()
            .zip(self.module[exit].operands.clone())
        {
            self.replacements.replace(self.module, result, value);
        }
    }

    /// The `block` in a loop's body that only the loop's step follows: straight code, perhaps the test of a
    /// do-while, and the loop's one `repeat`. That is what SPIR-V's continue construct and WGSL's `continuing` hold.
    fn block_before_step(&self, the_loop: Inst) -> Option<Inst> {
        if self.must_rejoin {
            return None;
        }
        let module = &*self.module;
        let mut backward = module[module[the_loop].regions[0]]
            .insts
            .iter()
            .rev()
            .filter(|&&inst| module[inst].op != Op::Bind);
        if !self
            .original_jumps
            .repeats(the_loop)
            .eq(backward.next().copied())
        {
            return None;
        }
        let is_test = |&&inst: &&Inst| {
            let only_target = |&arm: &Region| match module[arm].insts[..] {
                [only] => module[only].target(),
                _ => None,
            };
            let targets = || module[inst].regions.iter().map(only_target);
            module[inst].op == Op::If
                && module[inst].results.is_empty()
                && [inst, the_loop]
                    .into_iter()
                    .all(|wanted| targets().any(|target| target == Some(wanted)))
        };
        let mut backward = backward.peekable();
        backward.next_if(is_test);
        for &inst in backward.take(LONGEST_STEP + 1) {
            match module[inst].op.effect() {
                Effect::Construct => {
                    return Some(inst).filter(|&inst| module[inst].op == Op::Block);
                }
                // `shape-loops` copies the step to each continue, where a derivative would lack its neighbours.
                Effect::Derivative if self.target == Target::WebGpu => return None,
                _ if module[inst].op == Op::Call && self.target == Target::WebGpu => return None,
                _ => {}
            }
        }
        None
    }
}
