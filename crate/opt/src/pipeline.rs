//! Which passes run, in what order, and the runner that checks their work.

use crate::passes::*;
use crate::{Context, Pass, Settings, Target, legalize};
use shaderscope_ir::{Diagnostic, Module, validate};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// Only what the target needs.
    O0,
    /// Optimizes, and keeps the functions.
    O1,
    /// Also inlines.
    #[default]
    O2,
}

/// Gets values out of memory, where the other passes can see them.
const PROMOTE: &[&Pass] = &[&split::PASS, &promote::PASS, &split_results::PASS];
/// Each of these opens the way for the next.
const SIMPLIFY: &[&Pass] = &[
    &constants::PASS,
    &branches::PASS,
    &merges::PASS,
    &flatten::PASS,
    &combine::PASS,
    &algebra::PASS,
    &dead_code::PASS,
];
const RESHAPE: &[&Pass] = &[&selects::PASS, &hoist::PASS, &common::PASS, &ranges::PASS];
const MEMORY: &[&Pass] = &[&forward::PASS, &dead_stores::PASS];
const FINISH: &[&Pass] = &[&common::PASS, &dead_code::PASS, &dead_globals::PASS];

/// The passes of an optimization level, without the target's own.
pub fn optimizing(level: Level, fast_math: bool) -> Vec<&'static Pass> {
    let fast_math: &[&Pass] = if fast_math { &[&fast_math::PASS] } else { &[] };
    // A function is tidied once before it is inlined, rather than once for each copy.
    let tidy = [&[&dead_globals::PASS], PROMOTE, SIMPLIFY].concat();
    let across_functions: &[&Pass] = match level {
        Level::O0 => return Vec::new(),
        Level::O1 => &[&signatures::PASS, &localize::PASS],
        Level::O2 => &[&signatures::PASS, &inline::PASS, &localize::PASS],
    };
    let unroll: &[&Pass] = &[&unroll::PASS, &constants::PASS, &localize::PASS];
    [
        &tidy,
        across_functions,
        PROMOTE,
        SIMPLIFY,
        fast_math,
        RESHAPE,
        unroll,
        PROMOTE,
        MEMORY,
        SIMPLIFY,
        fast_math,
        RESHAPE,
        &[&dead_lanes::PASS],
        SIMPLIFY,
        FINISH,
    ]
    .concat()
}

/// The passes that must run last, whatever came before.
pub fn legalizing(target: Target) -> Vec<&'static Pass> {
    legalize::pipeline(target)
}

/// The passes that a user may ask for by name.
pub fn selectable_passes() -> Vec<&'static Pass> {
    each_once(optimizing(Level::O2, true))
}

/// Every pass, the legalizing ones last.
pub fn all_passes() -> Vec<&'static Pass> {
    let on_request = vec![
        &legalize::BIND_GROUP,
        &legalize::SRGB,
        &legalize::PLAIN_FUNCTION,
    ];
    each_once(
        [
            selectable_passes(),
            on_request,
            legalize::FOR_WEBGL.to_vec(),
            legalizing(Target::WebGpu),
            legalizing(Target::Vulkan),
        ]
        .concat(),
    )
}

pub fn find_pass(name: &str) -> Option<&'static Pass> {
    all_passes().into_iter().find(|pass| pass.name == name)
}

fn each_once(passes: Vec<&'static Pass>) -> Vec<&'static Pass> {
    let is_first = |&(index, pass): &(usize, &&Pass)| {
        passes[..index].iter().all(|other| other.name != pass.name)
    };
    passes
        .iter()
        .enumerate()
        .filter(is_first)
        .map(|(_, &pass)| pass)
        .collect()
}

/// Runs passes one at a time over one module, which nothing else may change in between. In tests and debug builds
/// it validates the module after each.
pub struct Runner {
    pub context: Context,
    /// The passes that have found nothing to do since the module last changed.
    idle: Vec<&'static str>,
}

impl Runner {
    pub fn new(settings: Settings) -> Self {
        Self {
            context: Context {
                settings,
                ..Context::default()
            },
            idle: Vec::new(),
        }
    }

    /// Gives whether the module changed.
    pub fn run(&mut self, pass: &Pass, module: &mut Module) -> bool {
        self.context.remarks.clear();
        if self.idle.contains(&pass.name) || self.has_failed() {
            return false;
        }
        let changed = (pass.run)(module, &mut self.context);
        if changed {
            self.idle.clear();
            self.check(pass, module);
        } else {
            self.idle.push(pass.name);
        }
        changed
    }

    fn check(&mut self, pass: &Pass, module: &Module) {
        if cfg!(debug_assertions)
            && !self.has_failed()
            && let Err(invalid) = validate(module)
        {
            let mut diagnostic = invalid
                .diagnostic()
                .note("this is a fault in the compiler, not in the shader");
            diagnostic.message =
                format!("the pass `{}` broke the IR: {}", pass.name, invalid.message);
            self.context.diagnostics.push(diagnostic);
        }
    }

    pub fn has_failed(&self) -> bool {
        self.context.diagnostics.iter().any(Diagnostic::is_error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use shaderscope_ir::{Op, Sources, text};

    #[test]
    #[cfg(debug_assertions)]
    fn a_pass_that_breaks_the_ir_is_named_with_the_instruction() {
        let mut sources = Sources::default();
        let file = sources.add(
            "a.ir",
            "fn f(%x: float) -> float {\n  %y: float = sin %x\n  return %y\n}",
        );
        let mut module = text::parse(&sources, file).unwrap();
        let run = |module: &mut Module, _: &mut Context| {
            let first = module.walk_functions().next().unwrap();
            module[first].op = Op::Not;
            true
        };
        let mut runner = Runner::new(Settings::default());
        runner.run(
            &Pass {
                name: "vandal",
                help: "",
                run,
            },
            &mut module,
        );
        let fault = &runner.context.diagnostics[0];
        assert!(
            fault.message.starts_with("the pass `vandal` broke the IR"),
            "{fault:?}"
        );
        assert_eq!(fault.notes[0], "in `%y: float = not %x`");
    }
}
