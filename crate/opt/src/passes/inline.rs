//! Replaces each call with a copy of the function's body, and drops the functions that this leaves uncalled.
//!
//! ```text
//! %d: float = call sphere %p    =>    %d: float = block @sphere {
//!                                       %length: float = length %p
//!                                       exit @sphere %length
//!                                     }
//! ```
//!
//! A `return`, however deep in the callee, is just an `exit` of that block.

use crate::analysis::CallGraph;
use crate::copy::{Copier, ThroughCall};
use crate::rewrite::{bodies, take_insts};
use crate::{Context, Pass, Settings, Target};
use shaderscope_ir::spirv::{Decoration::RelaxedPrecision, FunctionControl};
use shaderscope_ir::{
    Builder, DebugFormat, Decoration, Decorations, Detail, Diagnostic, Function, Inst, Module, Op,
    Region, SideTable, limits,
};

pub const PASS: Pass = Pass {
    name: "inline",
    help: "Replaces each call with a copy of the function's body",
    run,
};

/// With [`Settings::keep_large_functions`], the instructions that the further copies of one function may add.
const MODEST_GROWTH: usize = 400;

/// Chromium's limit is 127 levels, as [`levels`] counts them. The legalizing passes add a few.
const DEEPEST_FOR_WEBGPU: usize = 108;

/// Why a function stays a function.
#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    Imported,
    Recursive,
    Unwanted,
    Large,
    PastSizeLimit,
    PastNestingLimit,
}

fn run(module: &mut Module, context: &mut Context) -> bool {
    let graph = CallGraph::of(module);
    let obstacles = plan(module, &graph, &context.settings);
    report(module, &graph, &obstacles, context);
    inline_functions(module, |function| obstacles[function].is_none())
}

/// Inlines every call of the chosen functions, none of which may be imported or recursive.
pub fn inline_functions(module: &mut Module, is_chosen: impl Fn(Function) -> bool) -> bool {
    let graph = CallGraph::of(module);
    let functions = module.function_order.len();
    module.function_order.retain(|&function| {
        graph.is_root[function] || graph.can_run(function) && !is_chosen(function)
    });
    let mut inliner = Inliner::new(&is_chosen);
    for body in bodies(module) {
        inliner.region(module, body);
    }
    inliner.changed || module.function_order.len() < functions
}

/// Allows each function less and less growth until the whole fits the limit.
fn plan(
    module: &Module,
    graph: &CallGraph,
    settings: &Settings,
) -> SideTable<Function, Option<Obstacle>> {
    let (mut growth, mut excess) = match settings.keep_large_functions {
        true => (MODEST_GROWTH, Obstacle::Large),
        false => (usize::MAX, Obstacle::PastSizeLimit),
    };
    loop {
        let (obstacles, size) = plan_with_growth(module, graph, settings.target, growth, excess);
        if size <= limits::INSTRUCTIONS || growth == 0 {
            return obstacles;
        }
        (growth, excess) = (
            growth.min(limits::INSTRUCTIONS) / 4,
            Obstacle::PastSizeLimit,
        );
    }
}

/// A function's measures, once the calls in it are inlined.
#[derive(Clone, Copy, Default)]
struct Extent {
    size: usize,
    depth: usize,
}

fn plan_with_growth(
    module: &Module,
    graph: &CallGraph,
    target: Target,
    growth: usize,
    excess: Obstacle,
) -> (SideTable<Function, Option<Obstacle>>, usize) {
    let deepest = if target == Target::WebGpu {
        DEEPEST_FOR_WEBGPU
    } else {
        limits::NESTING
    };
    let mut inlined = SideTable::<Function, Option<Extent>>::default();
    let mut obstacles = SideTable::<Function, Option<Obstacle>>::default();
    let mut depth_of_calls = SideTable::<Function, usize>::default();
    for &function in &graph.callees_first {
        measure(
            module,
            module[function].body,
            0,
            target,
            &mut |callee, depth| {
                depth_of_calls[callee] = depth_of_calls[callee].max(depth);
                None
            },
        );
    }
    let mut total = 0usize;
    for &function in &graph.callees_first {
        let extent = measure(
            module,
            module[function].body,
            0,
            target,
            &mut |callee, _| inlined[callee],
        );
        let further_copies = graph.calls_of[function].len().saturating_sub(1);
        let insists =
            module[function].control.contains(FunctionControl::INLINE) && excess == Obstacle::Large;
        obstacles[function] = match () {
            _ if module.is_imported(function) => Some(Obstacle::Imported),
            _ if graph.is_recursive[function] => Some(Obstacle::Recursive),
            _ if module[function]
                .control
                .contains(FunctionControl::DONT_INLINE) =>
            {
                Some(Obstacle::Unwanted)
            }
            _ if depth_of_calls[function] + extent.depth > deepest => {
                Some(Obstacle::PastNestingLimit)
            }
            _ if extent.size.saturating_mul(further_copies) > growth && !insists => Some(excess),
            _ => None,
        };
        inlined[function] = obstacles[function].is_none().then_some(extent);
        if graph.is_root[function] || obstacles[function].is_some() {
            total = total.saturating_add(extent.size);
        }
    }
    (obstacles, total)
}

/// How much deeper the contents of a construct lie, or those of the `block` that a call would become.
fn levels(module: &Module, inst: Inst, target: Target) -> usize {
    match module[inst].op {
        _ if target != Target::WebGpu => 1,
        Op::Call
            if module[inst]
                .callee()
                .is_some_and(|callee| !returns_early(module, callee)) =>
        {
            0
        }
        // A statement and the braces after it each count. A `block` may become a `switch`, whose `case` counts too.
        Op::If | Op::Loop => 2,
        _ => 3,
    }
}

/// Only then does the block that is made of a call outlast `flatten`.
fn returns_early(module: &Module, function: Function) -> bool {
    let body = module[function].body;
    module
        .walk(body)
        .any(|inst| module[inst].op == Op::Return && module.terminator(body) != Some(inst))
}

/// `inlined` is told of each call and the depth of its block, and gives the callee's extent if that is to be inlined.
fn measure(
    module: &Module,
    region: Region,
    depth: usize,
    target: Target,
    inlined: &mut dyn FnMut(Function, usize) -> Option<Extent>,
) -> Extent {
    let mut extent = Extent {
        size: module[region].insts.len(),
        depth,
    };
    let mut include = |inner: Extent| {
        extent = Extent {
            size: extent.size.saturating_add(inner.size),
            depth: extent.depth.max(inner.depth),
        };
    };
    for &inst in &module[region].insts {
        for &inner in &module[inst].regions {
            include(measure(
                module,
                inner,
                depth + levels(module, inst, target),
                target,
                inlined,
            ));
        }
        if let Some(callee) = module[inst].callee() {
            let depth = depth + levels(module, inst, target);
            if let Some(body) = inlined(callee, depth) {
                include(Extent {
                    depth: depth + body.depth,
                    ..body
                });
            }
        }
    }
    extent
}

fn report(
    module: &Module,
    graph: &CallGraph,
    obstacles: &SideTable<Function, Option<Obstacle>>,
    context: &mut Context,
) {
    let mut warned = false;
    for &function in graph
        .callees_first
        .iter()
        .filter(|&&function| !graph.calls_of[function].is_empty())
    {
        let (name, span) = (
            module.function_name(function),
            module[function].location.span,
        );
        let calls = graph.calls_of[function].len();
        let reason = match obstacles[function] {
            None => {
                let plural = if calls == 1 { "" } else { "s" };
                context.remark(span, || {
                    format!("inlined `{name}` at {calls} call site{plural}")
                });
                continue;
            }
            Some(Obstacle::Imported) => "its body is in another module".into(),
            Some(Obstacle::Recursive) => "it is recursive".into(),
            Some(Obstacle::Unwanted) => "it is marked not to be".into(),
            Some(Obstacle::Large) => {
                format!(
                    "it is large and called {calls} times, so WebGPU compiles it sooner as it is"
                )
            }
            Some(Obstacle::PastSizeLimit) => {
                format!(
                    "that would pass the limit of {} instructions",
                    limits::INSTRUCTIONS
                )
            }
            Some(Obstacle::PastNestingLimit) => {
                "that would pass the target's limit on nesting".into()
            }
        };
        let message = format!("`{name}` is not inlined: {reason}");
        let at_limit = matches!(
            obstacles[function],
            Some(Obstacle::PastSizeLimit | Obstacle::PastNestingLimit)
        );
        if at_limit && !std::mem::replace(&mut warned, true) {
            context.diagnostics.push(
                Diagnostic::warning(span, &message).note("the shader still runs, with calls in it"),
            );
        }
        context.remark(span, || message);
    }
}

pub(super) struct Inliner<'a> {
    is_chosen: &'a dyn Fn(Function) -> bool,
    copier: Copier,
    pub changed: bool,
}

impl<'a> Inliner<'a> {
    pub fn new(is_chosen: &'a dyn Fn(Function) -> bool) -> Self {
        Self {
            is_chosen,
            copier: Copier::default(),
            changed: false,
        }
    }

    fn region(&mut self, module: &mut Module, region: Region) {
        for index in 0..module[region].insts.len() {
            let inst = module[region].insts[index];
            if let Some(callee) = module[inst]
                .callee()
                .filter(|&callee| (self.is_chosen)(callee))
            {
                self.expand(module, inst, callee);
            }
            for inner in module[inst].regions.clone() {
                self.region(module, inner);
            }
        }
    }

    /// Turns the call itself into the block, so that its result needs no replacing.
    pub fn expand(&mut self, module: &mut Module, call: Inst, callee: Function) {
        let original = module[module[callee].body].clone();
        let arguments = std::mem::take(&mut module[call].operands);
        for (parameter, argument) in original.parameters.into_iter().zip(arguments) {
            self.copier.substitute(parameter, argument);
        }
        let (body, label) = (module.add_region(), module[callee].name);
        let mut through = ThroughCall::new(module, module[call].location);
        self.copier
            .copy(module, &original.insts, body, &mut |module, location| {
                through.relocate(module, location)
            });
        for inst in module
            .walk(body)
            .filter(|&inst| module[inst].op == Op::Return)
            .collect::<Vec<_>>()
        {
            (module[inst].op, module[inst].detail) = (Op::Exit, Detail::Target(call));
        }
        if has_visible_result(module, callee) {
            pass_result_through_variable(module, callee, call, body);
        }
        let block = &mut module[call];
        (block.op, block.detail, block.label) = (Op::Block, Detail::None, label);
        block.regions.push(body);
        self.changed = true;
    }
}

/// Whether `return` must leave an instruction behind: to carry the function's precision, or a line to stop at.
fn has_visible_result(module: &Module, callee: Function) -> bool {
    let has_scopes = matches!(
        module.header.debug_info,
        Some(DebugFormat::Shader | DebugFormat::OpenCl)
    );
    (has_scopes || module[callee].decorations.has(RelaxedPrecision))
        && module.types.is_data(module[callee].result)
}

/// Makes each exit of `block` in `region` store its value and load it again. Promotion undoes this.
fn pass_result_through_variable(
    module: &mut Module,
    callee: Function,
    block: Inst,
    region: Region,
) {
    for inst in take_insts(module, region) {
        let builder = &mut Builder {
            location: module[inst].location,
            module,
            region,
        };
        if builder.module[inst].target() == Some(block) {
            let variable = builder.temporary(builder.module[callee].result, None);
            if builder.module[callee].decorations.has(RelaxedPrecision) {
                builder
                    .module
                    .decorate(variable, Decoration::flag(RelaxedPrecision));
            }
            builder.store(variable, builder.module[inst].operands[0]);
            builder.module[inst].operands[0] = builder.load(variable);
        }
        builder.append(inst);
        module[inst]
            .regions
            .clone()
            .into_iter()
            .for_each(|inner| pass_result_through_variable(module, callee, block, inner));
    }
}
