//! Rewrites the IR's jumps as those that SPIR-V and WGSL have.
//!
//! In the IR an `exit` may leave any construct around it, and a `block` exists only to be left. The
//! targets have no `block`, and only three jumps: from the end of an arm to the end of its `if`, a
//! `break` out of the innermost loop or switch, and a `continue` of the innermost loop.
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
//! This is the classic elimination of `goto`, by moving code and by flags. The walk makes each
//! construct's contents legal first, and then *finishes* the construct itself. A jump is *pending*
//! from when the walk meets it until its target is finished. So the jumps that became pending inside
//! a construct are those that go to it or past it.
//!
//! A `block` is treated in the first of these ways that fits:
//!
//! 1. If only a terminator follows it, such as a `return`, each of its exits becomes a copy of that
//!    terminator, and its contents take its place. Only this way is chosen before the contents are
//!    walked. It is not taken if that terminator leaves an `if`, or in a WebGPU function with a
//!    barrier.
//! 2. If it is left only at its end, its contents take its place.
//! 3. If it is a loop's body, with only a short step such as `i++` after it, it stays. The emitter
//!    writes its exits as `continue`.
//! 4. If its early exits are in a few `if`s, the code after each moves into the other arm, as above
//!    ([`guards`]). No code is copied, so only one arm of each may go on to that code.
//! 5. Otherwise it becomes a `switch` with only a default, whose exits are breaks.
//!
//! An `if` that is left from deeper inside than the end of an arm is wrapped in a `block`, which
//! takes over its exits. A jump that goes past a loop or a switch leaves them one at a time, by a
//! flag ([`crossing`]).

mod crossing;
mod guards;

use crate::analysis::{Barriers, Jumps};
use crate::rewrite::{Replacements, take_insts};
use crate::{Context, Pass, Target};
use shaderscope_ir::{
    Builder, Detail, Effect, Inst, InstData, Module, Op, Region, SideTable, Values,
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
    /// The jumps to each construct, as they were before the pass.
    original_jumps: Jumps,
    replacements: Replacements,
    /// The jumps seen so far whose targets are not finished.
    pending: Vec<Inst>,
    /// For a block that is gone, the terminator that followed it. Its exits do the same as that.
    forwarded: SideTable<Inst, Option<Inst>>,
    /// The innermost loop around the walk's position.
    innermost: Option<OpenLoop>,
    /// How many constructs lie around the walk's position.
    depth: usize,
    /// Set in a WebGPU function that has a barrier. WGSL must see that invocations meet again after
    /// each block, so a block's exits may not become a `return` or a `continue`.
    must_rejoin: bool,
    changed: bool,
}

#[derive(Clone, Copy)]
struct OpenLoop {
    construct: Inst,
    /// The `block` before the loop's step, if it has one. Its exits continue the loop.
    body: Option<Inst>,
}

/// A construct that is ready to be finished: its contents are legal, and it is the last instruction
/// of its region so far.
struct Finishing {
    construct: Inst,
    region: Region,
    /// The terminator that comes straight after it, if one does.
    next: Option<Inst>,
    /// The jumps from inside it are `pending[first_jump..]`.
    first_jump: usize,
    /// How deep constructs nest in it, itself included.
    height: usize,
}

impl Legalizer<'_> {
    /// Makes the region's jumps legal. Gives its *height*: how deep constructs nest in it. The
    /// height is kept so that [`guards`] does not nest too deep.
    fn region(&mut self, region: Region) -> usize {
        let insts = take_insts(self.module, region);
        self.append(region, &insts)
    }

    /// Appends `insts` to `region`, made legal, and gives their height.
    fn append(&mut self, region: Region, insts: &[Inst]) -> usize {
        // The terminator is forwarded first, since a block in front of it may copy it.
        if let Some(&last) = insts.last() {
            self.forward(last);
        }
        let mut height = 0;
        for (index, &inst) in insts.iter().enumerate() {
            // What became of a construct may have ended the region early.
            if self.module.terminator(region).is_some() {
                break;
            }
            if self.module[inst].op.is_construct() {
                let next = self.only_terminator(&insts[index + 1..]);
                height = height.max(self.construct(inst, region, next));
            } else {
                self.module[region].insts.push(inst);
                if self.module[inst].target().is_some() {
                    self.pending.push(inst);
                }
            }
        }
        height
    }

    /// The terminator of these instructions, if nothing but `bind` markers comes before it.
    fn only_terminator(&self, insts: &[Inst]) -> Option<Inst> {
        let first = insts
            .iter()
            .copied()
            .find(|&inst| self.module[inst].op != Op::Bind)?;
        if self.module[first].op.is_terminator() {
            Some(first)
        } else {
            None
        }
    }

    /// If the jump leaves a block that is gone, makes it a copy of the terminator that followed
    /// that block.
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
        data.op = op;
        data.detail = detail;
        data.operands = operands;
    }

    /// The operands that `next` has when the construct before it is left by `exit`.
    fn operands_after(&self, exit: Inst, next: Inst) -> Values {
        let module = &*self.module;
        let results = module[exit]
            .target()
            .map_or(&[][..], |construct| &module[construct].results);
        let mut operands = Values::new();
        for &operand in &module[next].operands {
            let operand = self.replacements.resolve(operand);
            match results.iter().position(|&result| result == operand) {
                Some(index) => operands.push(module[exit].operands[index]),
                None => operands.push(operand),
            }
        }
        operands
    }

    /// Appends the construct to `region`, made legal, and gives its height. `next` is the
    /// terminator that comes straight after it.
    fn construct(&mut self, construct: Inst, region: Region, next: Option<Inst>) -> usize {
        let op = self.module[construct].op;
        let regions = self.module[construct].regions.clone();
        // The exit of an `if` is legal only at the end of an arm, so it must not be copied inward.
        let ends_an_if = |next: Inst| {
            self.module[next]
                .target()
                .is_some_and(|target| self.module[target].op == Op::If)
        };
        if op == Op::Block && !self.must_rejoin && next.is_some_and(|next| !ends_an_if(next)) {
            self.forwarded[construct] = next;
            self.changed = true;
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
        let mut height = 1;
        for inner in regions {
            height = height.max(1 + self.region(inner));
        }
        self.depth -= 1;
        self.innermost = around;
        self.module[region].insts.push(construct);
        let finishing = Finishing {
            construct,
            region,
            next,
            first_jump,
            height,
        };
        match op {
            Op::If => self.finish_if(finishing),
            Op::Block => self.finish_block(finishing),
            _ => self.finish_breakable(finishing),
        }
    }

    /// Takes the jumps that name the construct out of the pending ones.
    fn take_own_jumps(&mut self, finishing: &Finishing) -> Vec<Inst> {
        let is_own = |jump: &mut Inst| self.module[*jump].target() == Some(finishing.construct);
        self.pending
            .extract_if(finishing.first_jump.., is_own)
            .collect()
    }

    /// An `if` is legal if each of its exits ends an arm. Otherwise it is wrapped in a `block`.
    fn finish_if(&mut self, finishing: Finishing) -> usize {
        let construct = finishing.construct;
        let exits = self.take_own_jumps(&finishing);
        if exits.iter().all(|&exit| self.ends_an_arm(construct, exit)) {
            return finishing.height;
        }
        // The instruction itself becomes the block, so that its exits and results need no change. A
        // copy of it is the `if` inside. No exit names that copy, so nothing runs after it.
        let body = self.module.add_region();
        let inner = InstData {
            results: Values::new(),
            label: None,
            ..self.module[construct].clone()
        };
        let location = inner.location;
        let inner = self.module.insts.push(inner);
        self.module[body].insts.push(inner);
        Builder::at(self.module, body, location).unreachable();
        let data = &mut self.module[construct];
        data.op = Op::Block;
        data.operands = Values::new();
        data.regions = [body].into_iter().collect();
        data.hint = None;
        self.pending.extend(exits);
        self.finish_block(Finishing {
            height: finishing.height + 1,
            ..finishing
        })
    }

    /// Ways 2 to 5 of the list at the top of this file.
    fn finish_block(&mut self, finishing: Finishing) -> usize {
        let block = finishing.construct;
        let is_early = |&jump: &Inst| {
            self.module[jump].target() == Some(block)
                && self.module.terminator(self.module[block].regions[0]) != Some(jump)
        };
        let has_early_exit = self.pending[finishing.first_jump..].iter().any(is_early);
        if !has_early_exit {
            self.changed = true;
            self.take_own_jumps(&finishing);
            self.replace_with_body(&finishing);
            return finishing.height - 1;
        }
        if self.innermost.is_some_and(|open| open.body == Some(block)) {
            self.take_own_jumps(&finishing);
            return finishing.height;
        }
        self.changed = true;
        if let Some(height) = self.replace_with_ifs(&finishing) {
            return height;
        }
        let selector = self.module.int(0);
        let data = &mut self.module[block];
        data.op = Op::Switch;
        data.detail = Detail::Cases(Vec::new());
        data.operands.push(selector);
        self.finish_breakable(finishing)
    }

    /// Puts the body of a block in its place. Only the body's own terminator may leave the block.
    fn replace_with_body(&mut self, finishing: &Finishing) {
        let body = self.module[finishing.construct].regions[0];
        let mut insts = std::mem::take(&mut self.module[body].insts);
        if let Some(exit) =
            insts.pop_if(|last| self.module[*last].target() == Some(finishing.construct))
        {
            self.replace_results(finishing.construct, exit);
        }
        self.module[finishing.region].insts.pop();
        self.module[finishing.region].insts.extend(insts);
    }

    /// Lets what the construct's only exit gives stand for its results.
    fn replace_results(&mut self, construct: Inst, exit: Inst) {
        let results = self.module[construct].results.clone();
        let given = self.module[exit].operands.clone();
        for (result, value) in results.into_iter().zip(given) {
            self.replacements.replace(self.module, result, value);
        }
    }

    /// The `block` in a loop's body that only the loop's step follows: straight code, perhaps the
    /// test of a do-while, and the loop's one `repeat`. That is what SPIR-V's continue construct
    /// and WGSL's `continuing` hold.
    fn block_before_step(&self, the_loop: Inst) -> Option<Inst> {
        if self.must_rejoin {
            return None;
        }
        let module = &*self.module;
        let body = &module[module[the_loop].regions[0]];
        let is_code = |&inst: &Inst| module[inst].op != Op::Bind;
        let mut backward = body.insts.iter().copied().filter(is_code).rev().peekable();
        let last = backward.next();
        let repeats_only_at_end = self.original_jumps.repeats(the_loop).eq(last);
        if !repeats_only_at_end {
            return None;
        }
        let test = backward.next_if(|&inst| is_loop_test(module, inst, the_loop));
        for inst in backward.take(LONGEST_STEP + 1) {
            let op = module[inst].op;
            if op == Op::Block {
                // `shape-loops` copies the test too. Inside a switch, its `break` would leave only that.
                let is_copied = test.is_some() && self.target == Target::WebGpu;
                if is_copied && self.may_hold_switch(inst) {
                    return None;
                }
                return Some(inst);
            }
            // `shape-loops` copies the step to each continue, where a derivative would lack its
            // neighbours. A call may hold one.
            let may_take_derivative =
                matches!(op.effect(), Effect::Derivative | Effect::Subgroup) || op == Op::Call;
            if op.is_construct() || (may_take_derivative && self.target == Target::WebGpu) {
                return None;
            }
        }
        None
    }

    /// Whether a block has a `switch` in it, or a construct that this pass may make one of.
    fn may_hold_switch(&self, block: Inst) -> bool {
        let mut inside = self.module.walk(self.module[block].regions[0]);
        inside.any(|inst| match self.module[inst].op {
            Op::Switch | Op::Block => true,
            Op::If => !self
                .original_jumps
                .exits(inst)
                .all(|exit| self.ends_an_arm(inst, exit)),
            _ => false,
        })
    }

    fn ends_an_arm(&self, construct: Inst, exit: Inst) -> bool {
        let mut arms = self.module[construct].regions.iter();
        arms.any(|&arm| self.module.terminator(arm) == Some(exit))
    }
}

/// Whether `inst` is an `if` in which one arm only jumps to the loop, and the other only goes on.
fn is_loop_test(module: &Module, inst: Inst, the_loop: Inst) -> bool {
    let data = &module[inst];
    let has_arm_that_only_jumps_to = |target: Inst| {
        data.regions.iter().any(|&arm| match module[arm].insts[..] {
            [only] => module[only].target() == Some(target),
            _ => false,
        })
    };
    data.op == Op::If
        && data.results.is_empty()
        && has_arm_that_only_jumps_to(inst)
        && has_arm_that_only_jumps_to(the_loop)
}
