//! Makes each barrier pass WGSL's uniformity analysis, or says why it cannot.
//!
//! WGSL wants proof that all invocations reach a barrier together, and trusts nothing that is read
//! from memory. Where a branch that leads to a barrier tests such a value, one invocation hands its
//! answer to the others:
//!
//! ```text
//! %n = load %rounds                 %n = load %rounds
//! %go = lt %i, %n                   %go = lt %i, %n
//! if %go { control_barrier }   =>   if %is_first { store %agreed, %go }
//!                                   control_barrier
//!                                   %1 = load %agreed
//!                                   control_barrier
//!                                   if %1 { control_barrier }
//! ```
//!
//! After naga has read the SPIR-V, the load and its two barriers are changed into
//! `workgroupUniformLoad`, which WGSL trusts. A test that really differs between invocations is
//! refused, since agreeing on it would change what the shader does.
//!
//! WGSL has no memory barrier that does not also wait for the other invocations. So a memory
//! barrier that not all of them reach is removed, and the control barriers order its kinds of
//! memory instead.

use super::globals;
use crate::analysis::{Barriers, ControlDependence, Level, Uniformity};
use crate::passes::promote;
use crate::rewrite::{Action, Replacements, retain_globals, rewrite};
use crate::{Context, Pass};
use rustc_hash::FxHashMap;
use shaderscope_ir::spirv::{BuiltIn, MemorySemantics, Scope, StorageClass};
use shaderscope_ir::{
    Builder, Decoration, Decorations, Detail, Diagnostic, Function, Inst, Module, Op, SideTable,
    Type, Value, leave_to_full_module,
};

pub const PASS: Pass = Pass {
    name: "uniform-barriers",
    help: "Shows WGSL that all invocations reach each barrier together",
    run,
};

/// What the analysis found that this pass must change.
#[derive(Default)]
struct Findings {
    /// The branches that need an agreed condition, and the memory barriers that must go.
    is_marked: SideTable<Inst, bool>,
    /// The kinds of memory that those barriers ordered.
    semantics: u32,
    /// How many instructions are marked.
    count: usize,
}

fn run(module: &mut Module, context: &mut Context) -> bool {
    if !module
        .walk_functions()
        .any(|inst| matches!(module[inst].op, Op::ControlBarrier | Op::MemoryBarrier))
    {
        return false;
    }
    leave_to_full_module();
    let findings = analyze(&in_ssa_again(module), context);
    if findings.count == 0 {
        return false;
    }
    let mut agreement = Agreement::default();
    rewrite(module, |builder, inst| match builder.module[inst].op {
        Op::MemoryBarrier if findings.is_marked[inst] => Action::Remove,
        Op::If | Op::Switch if findings.is_marked[inst] => {
            builder.module[inst].operands[0] =
                agreement.on(builder, builder.module[inst].operands[0]);
            Action::Changed
        }
        Op::ControlBarrier if findings.semantics != 0 => {
            builder.module[inst].operands[2] =
                with_memory_of(builder.module, inst, findings.semantics);
            Action::Changed
        }
        _ => Action::Keep,
    });
    if let Some(index) = agreement.invocation_index {
        merge_invocation_indices(module, index);
    }
    true
}

/// A copy in which variables are values again, so that each is judged by what it holds at the time,
/// as in WGSL. The instructions keep their ids.
fn in_ssa_again(module: &Module) -> Module {
    let mut copy = module.clone();
    // In WGSL, a constant that only some invocations store is no longer uniform. So each store is
    // given a value that is made on the spot, and that depends on the branches which lead there.
    rewrite(&mut copy, |builder, inst| {
        if builder.module[inst].op != Op::Store {
            return Action::Keep;
        }
        let stored = builder.module[inst].operands[1];
        let always = builder.module.bool(true);
        builder.module[inst].operands[1] = builder.typed(
            Op::Select,
            builder.ty(stored),
            &[always, stored, stored],
            Detail::None,
        );
        Action::Changed
    });
    (promote::PASS.run)(&mut copy, &mut Context::default());
    copy
}

fn analyze(module: &Module, context: &mut Context) -> Findings {
    let barriers = Barriers::of(module);
    let control = ControlDependence::of(module);
    let must_be_uniform = control.leading_to(
        module
            .walk_functions()
            .filter(|&inst| barriers.waits_at(module, inst)),
    );
    let uniformity = Uniformity::of(module, &control, &must_be_uniform);
    let mut leads_to_barrier = SideTable::<Inst, bool>::default();
    for (stretch, data) in control.stretches.iter() {
        if let Some(branch) = data.branch {
            leads_to_barrier[branch] = must_be_uniform[stretch];
        }
    }

    let mut findings = Findings::default();
    for &function in &module.function_order {
        for inst in module.walk(module[function].body) {
            let data = &module[inst];
            if data.op == Op::MemoryBarrier
                && uniformity.of_reaching(function, inst) != Level::Proven
            {
                findings.semantics |= module.as_index(data.operands[1]).unwrap_or(0);
            } else if leads_to_barrier[inst] {
                match uniformity.of_value(function, data.operands[0]) {
                    Level::Proven => continue,
                    Level::Unproven => {}
                    Level::Varying => {
                        if context.settings.writes_wgsl {
                            context
                                .diagnostics
                                .push(refusal(module, function, inst, &barriers));
                        }
                        // The other languages take the barriers as they stand.
                        return Findings::default();
                    }
                }
            } else {
                continue;
            }
            findings.is_marked[inst] = true;
            findings.count += 1;
        }
    }
    findings
}

fn refusal(module: &Module, function: Function, branch: Inst, barriers: &Barriers) -> Diagnostic {
    let message =
        "this condition can differ within a workgroup, and it decides whether a barrier is reached";
    let mut error = Diagnostic::error(module[branch].location.span, message)
        .note("WGSL takes a barrier only where it can see that all invocations reach it together")
        .help("let every invocation reach the barrier, and put only the work under this condition");
    // The first barrier after the branch, or else the last: a loop may lead back to it.
    let body = module[function].body;
    let waits = |&inst: &Inst| barriers.waits_at(module, inst);
    let mut from_branch = module.walk(body).skip_while(|&inst| inst != branch);
    let last = module.walk(body).filter(waits).last();
    if let Some(barrier) = from_branch.find(waits).or(last) {
        error = error.label(module[barrier].location.span, "the barrier");
    }
    error
}

/// The semantics of a control barrier that also orders the memory of `more`.
fn with_memory_of(module: &mut Module, barrier: Inst, more: u32) -> Value {
    let memory = MemorySemantics::UNIFORM_MEMORY
        | MemorySemantics::WORKGROUP_MEMORY
        | MemorySemantics::IMAGE_MEMORY;
    let own = module.as_index(module[barrier].operands[2]).unwrap_or(0);
    module.uint(((own | more) & memory.bits()) | MemorySemantics::ACQUIRE_RELEASE.bits())
}

/// The globals through which the invocations agree on a value.
#[derive(Default)]
struct Agreement {
    shared: FxHashMap<Type, Value>,
    invocation_index: Option<Value>,
}

impl Agreement {
    /// Gives every invocation the first one's `value`.
    fn on(&mut self, builder: &mut Builder, value: Value) -> Value {
        let ty = builder.ty(value);
        let module = &mut *builder.module;
        let shared = *(self.shared.entry(ty)).or_insert_with(|| {
            globals::add(module, StorageClass::Workgroup, ty, "agreed", Vec::new())
        });
        let index = *self.invocation_index.get_or_insert_with(|| {
            if let Some(&existing) = invocation_indices(module).first() {
                return existing;
            }
            let built_in = vec![Decoration::built_in(BuiltIn::LocalInvocationIndex)];
            globals::add(
                module,
                StorageClass::Input,
                Type::UINT,
                "invocation",
                built_in,
            )
        });

        let own_index = builder.load(index);
        let zero = builder.module.zero(builder.ty(own_index));
        let is_first = builder.op(Op::Eq, &[own_index, zero]);
        let (guard, first, others) = builder.begin_if(is_first);
        builder.within(first, |builder| {
            builder.store(shared, value);
            builder.exit(guard, &[]);
        });
        builder.within(others, |builder| builder.exit(guard, &[]));

        let scope = builder.module.uint(Scope::Workgroup as u32);
        let semantics = builder
            .module
            .uint((MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::ACQUIRE_RELEASE).bits());
        builder.inst(Op::ControlBarrier, &[scope, scope, semantics], Detail::None);
        let agreed = builder.load(shared);
        builder.inst(Op::ControlBarrier, &[scope, scope, semantics], Detail::None);
        agreed
    }
}

fn invocation_indices(module: &Module) -> Vec<Value> {
    let is_index = |&global: &Value| {
        module.decorations(global).built_in() == Some(BuiltIn::LocalInvocationIndex)
    };
    module.global_variables().filter(is_index).collect()
}

/// Makes all entry points use `kept` for the invocation's index. Each may have had a variable of
/// its own for that, and none may end up with two.
fn merge_invocation_indices(module: &mut Module, kept: Value) {
    let mut others = invocation_indices(module);
    others.retain(|&other| other != kept && module.ty(other) == module.ty(kept));
    let mut replacements = Replacements::default();
    for &other in &others {
        replacements.replace(module, other, kept);
    }
    replacements.apply(module);
    retain_globals(module, |_, global| !others.contains(&global));
}
