//! Inlining: replaces each call with a copy of the function's body, and drops the functions that
//! this leaves uncalled.
//!
//! ```text
//! fn sphere(%q: vec3) -> float {
//!   %length = length %q
//!   return %length                 %d = block @sphere {
//! }                          =>      %length = length %p
//!                                    exit @sphere %length
//! %d = call sphere %p              }
//! ```
//!
//! The call itself becomes a `block` that holds the copy. The arguments take the place of the
//! parameters, and each `return`, however deep, becomes an `exit` of that block. Later, `flatten`
//! dissolves a block that is left only at its end.
//!
//! The pass has three steps:
//!
//! 1. [`plan`] decides for each function whether it is inlined at all its calls or at none. Every
//!    function is inlined unless it meets an [`Obstacle`]. Callees are judged before their callers,
//!    so that a function's size and depth include what will be inlined into it.
//! 2. [`report`] tells the user what was decided.
//! 3. [`inline_functions`] walks the functions that stay. It goes on into each copy that it makes,
//!    and so reaches the calls in there too.
//!
//! A function that stays only because it is large may still be inlined where a loop calls it: see
//! [`HotCalls`].

use crate::analysis::CallGraph;
use crate::copy::{Copier, ThroughCall};
use crate::rewrite::{bodies, take_insts};
use crate::{Context, Pass, Settings, Target};
use shaderscope_ir::spirv::{Decoration::RelaxedPrecision, FunctionControl};
use shaderscope_ir::{
    Builder, DebugFormat, Decoration, Decorations, Detail, Diagnostic, Function, Inst, Module, Op,
    Region, SideTable, Value, limits,
};

pub const PASS: Pass = Pass {
    name: "inline",
    help: "Replaces each call with a copy of the function's body",
    run,
};

/// With [`Settings::keep_large_functions`], the most instructions that inlining one function may
/// add: its size times the number of calls after the first.
const MODEST_GROWTH: usize = 400;
/// The most instructions that the calls in loops may add on top of that, all together.
const HOT_GROWTH: usize = 1000;
/// The size of a function that stays only because it has many calls.
const SHORT: usize = 64;

/// The deepest nesting that inlining may make, as [`nesting_cost`] counts it. Chromium's limit is
/// 127 levels, and the legalizing passes add a few.
const DEEPEST_FOR_WEBGPU: usize = 108 * WGSL_LEVEL;
/// The cost of one level of nesting in WGSL. It is 2 so that something can cost half a level.
const WGSL_LEVEL: usize = 2;

/// Why a function stays a function.
#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    /// Its body is in another module.
    Imported,
    /// Copying it would never end.
    Recursive,
    /// It is marked `DontInline`.
    Unwanted,
    /// Its copies would pass [`MODEST_GROWTH`].
    Large,
    /// The program would pass [`limits::INSTRUCTIONS`].
    PastSizeLimit,
    /// A copy would nest deeper than the target allows.
    PastNestingLimit,
}

/// For each function, why it stays. `None` means that it is inlined.
type Obstacles = SideTable<Function, Option<Obstacle>>;

fn run(module: &mut Module, context: &mut Context) -> bool {
    let graph = CallGraph::of(module);
    let obstacles = plan(module, &graph, &context.settings);
    report(module, &graph, &obstacles, context);
    let changed = inline_functions(module, |function| obstacles[function].is_none());
    if !context.settings.keep_large_functions {
        return changed;
    }
    let mut hot_calls = HotCalls {
        inliner: Inliner::new(&|_| false),
        wanted: SideTable::default(),
        room: HOT_GROWTH,
    };
    for &function in &module.function_order {
        if obstacles[function] == Some(Obstacle::Large) {
            let body = module[function].body;
            let extent = measure(module, body, 0, Target::WebGpu, &mut |_, _| None);
            let is_pointer = |&parameter: &Value| module.storage_class(parameter).is_some();
            if extent.size <= SHORT || module.parameters(function).iter().any(is_pointer) {
                hot_calls.wanted[function] = Some(extent);
            }
        }
    }
    // Callers go first, so that no function has grown by the time that it is copied.
    for &function in graph.callees_first.iter().rev() {
        if graph.is_root[function] || obstacles[function].is_some() {
            hot_calls.region(module, module[function].body, 0, false, context);
        }
    }
    changed || hot_calls.inliner.changed
}

/// Inlines calls in loops, where a shader spends its time. It takes two kinds of function: a short
/// one, whose copies often share work, and one with `out` parameters, whose arguments can then leave
/// memory, or turn out to be unused.
struct HotCalls<'a> {
    inliner: Inliner<'a>,
    /// The extent of each function that is worth a copy.
    wanted: SideTable<Function, Option<Extent>>,
    /// How many instructions the copies may still add.
    room: usize,
}

impl HotCalls<'_> {
    fn region(
        &mut self,
        module: &mut Module,
        region: Region,
        depth: usize,
        is_in_loop: bool,
        context: &mut Context,
    ) {
        for index in 0..module[region].insts.len() {
            let inst = module[region].insts[index];
            // This takes each construct for the dearest kind.
            let depth = depth + 3 * WGSL_LEVEL;
            if is_in_loop
                && let Some(callee) = module[inst].callee()
                && let Some(extent) = self.wanted[callee]
                && extent.size <= self.room
                && depth + extent.depth <= DEEPEST_FOR_WEBGPU
            {
                self.room -= extent.size;
                context.remark(module[inst].location.span, || {
                    let name = module.function_name(callee);
                    format!("inlined `{name}` here all the same, since this call is in a loop")
                });
                self.inliner.expand(module, inst, callee);
            }
            let is_in_loop = is_in_loop || module[inst].op == Op::Loop;
            for inner in module[inst].regions.clone() {
                self.region(module, inner, depth, is_in_loop, context);
            }
        }
    }
}

/// Inlines every call of the chosen functions, none of which may be imported or recursive.
pub fn inline_functions(module: &mut Module, is_chosen: impl Fn(Function) -> bool) -> bool {
    let graph = CallGraph::of(module);
    let functions_before = module.function_order.len();
    // A root, such as an entry point, stays even if its calls are inlined.
    // A dropped function's body stays in the module's tables, so it can still be copied.
    module.function_order.retain(|&function| {
        graph.is_root[function] || (graph.can_run(function) && !is_chosen(function))
    });
    let mut inliner = Inliner::new(&is_chosen);
    for body in bodies(module) {
        inliner.region(module, body);
    }
    inliner.changed || module.function_order.len() < functions_before
}

/// How many instructions the inlining of one function may add.
#[derive(Clone, Copy)]
struct Allowance {
    growth: usize,
    /// Why a function that would add more stays: `Large` where `growth` is only our wish, and
    /// `PastSizeLimit` where the limit forces it.
    obstacle: Obstacle,
}

/// Decides which functions stay. While the program would come out too large, it tries again with a
/// quarter of the allowance, so the functions that add most are the first to stay.
fn plan(module: &Module, graph: &CallGraph, settings: &Settings) -> Obstacles {
    let mut allowance = if settings.keep_large_functions {
        Allowance {
            growth: MODEST_GROWTH,
            obstacle: Obstacle::Large,
        }
    } else {
        Allowance {
            growth: usize::MAX,
            obstacle: Obstacle::PastSizeLimit,
        }
    };
    loop {
        let (obstacles, size) = plan_within(module, graph, settings.target, allowance);
        if size <= limits::INSTRUCTIONS || allowance.growth == 0 {
            return obstacles;
        }
        allowance = Allowance {
            growth: allowance.growth.min(limits::INSTRUCTIONS) / 4,
            obstacle: Obstacle::PastSizeLimit,
        };
    }
}

/// How large some code is, once the calls in it are inlined.
#[derive(Clone, Copy, Default)]
struct Extent {
    /// In instructions.
    size: usize,
    /// The deepest nesting, as [`nesting_cost`] counts it.
    depth: usize,
}

impl Extent {
    fn include(&mut self, inner: Extent) {
        self.size = self.size.saturating_add(inner.size);
        self.depth = self.depth.max(inner.depth);
    }
}

/// One attempt at a plan. Also gives the size that the program would have.
fn plan_within(
    module: &Module,
    graph: &CallGraph,
    target: Target,
    allowance: Allowance,
) -> (Obstacles, usize) {
    let deepest = match target {
        Target::WebGpu => DEEPEST_FOR_WEBGPU,
        Target::Vulkan => limits::NESTING,
    };
    let deepest_call = deepest_calls(module, graph, target);
    // The extent of each function that is to be inlined.
    let mut inlined = SideTable::<Function, Option<Extent>>::default();
    let mut obstacles = Obstacles::default();
    // Only the functions that stay count, since their extents include the copies.
    let mut total = 0usize;
    for &function in &graph.callees_first {
        let body = module[function].body;
        let extent = measure(module, body, 0, target, &mut |callee, _| inlined[callee]);
        // The first copy adds nothing, since the function itself goes.
        let further_copies = graph.calls_of[function].len().saturating_sub(1);
        let growth = extent.size.saturating_mul(further_copies);
        let control = module[function].control;
        // The author's `Inline` overrules our wish for a modest size, but not the limit.
        let insists =
            control.contains(FunctionControl::INLINE) && allowance.obstacle == Obstacle::Large;
        let obstacle = if module.is_imported(function) {
            Some(Obstacle::Imported)
        } else if graph.is_recursive[function] {
            Some(Obstacle::Recursive)
        } else if control.contains(FunctionControl::DONT_INLINE) {
            Some(Obstacle::Unwanted)
        } else if deepest_call[function] + extent.depth > deepest {
            Some(Obstacle::PastNestingLimit)
        } else if growth > allowance.growth && !insists {
            Some(allowance.obstacle)
        } else {
            None
        };
        obstacles[function] = obstacle;
        if obstacle.is_none() {
            inlined[function] = Some(extent);
        }
        if graph.is_root[function] || obstacle.is_some() {
            total = total.saturating_add(extent.size);
        }
    }
    (obstacles, total)
}

/// For each function, how deep its most deeply nested call lies within the caller. The caller's own
/// callers need not be counted: the caller is judged later, with this function's depth in its own.
fn deepest_calls(module: &Module, graph: &CallGraph, target: Target) -> SideTable<Function, usize> {
    let mut deepest = SideTable::<Function, usize>::default();
    let mut note_call = |callee: Function, depth: usize| {
        deepest[callee] = deepest[callee].max(depth);
        None
    };
    for &function in &graph.callees_first {
        measure(module, module[function].body, 0, target, &mut note_call);
    }
    deepest
}

/// How much nesting a construct adds, or the `block` that a call would become. For WebGPU that is
/// what Chromium will count in the WGSL, at [`WGSL_LEVEL`] a level.
fn nesting_cost(module: &Module, inst: Inst, target: Target) -> usize {
    if target != Target::WebGpu {
        return 1;
    }
    // `flatten` dissolves the block of a function that returns only at its end. Until then the
    // block is in the IR, whose nesting has a limit too, so it is not quite free.
    if let Some(callee) = module[inst].callee()
        && !returns_early(module, callee)
    {
        return WGSL_LEVEL / 2;
    }
    match module[inst].op {
        // A statement and the braces after it each count.
        Op::If | Op::Loop => 2 * WGSL_LEVEL,
        // In a `switch` the `case` counts too, and a `block` or a call may become a `switch`.
        _ => 3 * WGSL_LEVEL,
    }
}

fn returns_early(module: &Module, function: Function) -> bool {
    let body = module[function].body;
    module
        .walk(body)
        .any(|inst| module[inst].op == Op::Return && module.terminator(body) != Some(inst))
}

/// The extent of a region that lies at `depth`. `on_call` is told of each call's callee and depth,
/// and gives the callee's extent if that is to be inlined.
fn measure(
    module: &Module,
    region: Region,
    depth: usize,
    target: Target,
    on_call: &mut dyn FnMut(Function, usize) -> Option<Extent>,
) -> Extent {
    let mut extent = Extent {
        size: module[region].insts.len(),
        depth,
    };
    for &inst in &module[region].insts {
        for &inner in &module[inst].regions {
            let depth = depth + nesting_cost(module, inst, target);
            extent.include(measure(module, inner, depth, target, on_call));
        }
        if let Some(callee) = module[inst].callee() {
            let depth = depth + nesting_cost(module, inst, target);
            if let Some(mut body) = on_call(callee, depth) {
                body.depth += depth;
                extent.include(body);
            }
        }
    }
    extent
}

/// Leaves a remark for each function that is called, and a warning for the first that a limit keeps
/// from being inlined.
fn report(module: &Module, graph: &CallGraph, obstacles: &Obstacles, context: &mut Context) {
    let mut has_warned = false;
    for &function in &graph.callees_first {
        if graph.calls_of[function].is_empty() {
            continue;
        }
        let name = module.function_name(function);
        let span = module[function].location.span;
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
        if at_limit && !has_warned {
            has_warned = true;
            context.diagnostics.push(
                Diagnostic::warning(span, &message).note("the shader still runs, with calls in it"),
            );
        }
        context.remark(span, || message);
    }
}

/// Does the copying, for this pass and for `inline-calls`.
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
            if let Some(callee) = module[inst].callee()
                && (self.is_chosen)(callee)
            {
                self.expand(module, inst, callee);
            }
            // A call that has just been expanded is a block by now, so this visits the copy too.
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
        let body = module.add_region();
        // Each copied instruction remembers the call that it came through.
        let mut through = ThroughCall::new(module, module[call].location);
        let mut relocate = |module: &mut Module, location| through.relocate(module, location);
        self.copier
            .copy(module, &original.insts, body, &mut relocate);

        let returns: Vec<Inst> = module
            .walk(body)
            .filter(|&inst| module[inst].op == Op::Return)
            .collect();
        for inst in returns {
            module[inst].op = Op::Exit;
            module[inst].detail = Detail::Target(call);
        }
        if needs_result_variable(module, callee) {
            pass_result_through_variable(module, callee, call, body);
        }

        let label = module[callee].name;
        let block = &mut module[call];
        block.op = Op::Block;
        block.detail = Detail::None;
        block.label = label;
        block.regions.push(body);
        self.changed = true;
    }
}

/// Whether each `return` must store its value in a variable, where a bare `exit` would leave no
/// instruction in the SPIR-V. A `mediump` result needs the variable to carry its precision, and a
/// debugger needs the store to stop at the line of the `return`.
fn needs_result_variable(module: &Module, callee: Function) -> bool {
    let has_scopes = matches!(
        module.header.debug_info,
        Some(DebugFormat::Shader | DebugFormat::OpenCl)
    );
    (has_scopes || module[callee].decorations.has(RelaxedPrecision))
        && module.types.is_data(module[callee].result)
}

/// Makes each exit of `block` in `region` store its value in a new variable and load it again.
/// The variable lasts only if `promote` does not run afterwards.
fn pass_result_through_variable(
    module: &mut Module,
    callee: Function,
    block: Inst,
    region: Region,
) {
    for inst in take_insts(module, region) {
        let location = module[inst].location;
        let builder = &mut Builder::at(module, region, location);
        if builder.module[inst].target() == Some(block) {
            let variable = builder.temporary(builder.module[callee].result, None);
            if builder.module[callee].decorations.has(RelaxedPrecision) {
                let relaxed = Decoration::flag(RelaxedPrecision);
                builder.module.decorate(variable, relaxed);
            }
            builder.store(variable, builder.module[inst].operands[0]);
            builder.module[inst].operands[0] = builder.load(variable);
        }
        builder.append(inst);
        for inner in module[inst].regions.clone() {
            pass_result_through_variable(module, callee, block, inner);
        }
    }
}
