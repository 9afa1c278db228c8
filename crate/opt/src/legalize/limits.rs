//! Refuses, at its place in the source, whatever is past one of SPIR-V's universal limits or of
//! WGSL's.
//!
//! ```text
//! switch %i { …20,000 cases… }
//!   =>    error: SPIR-V allows at most 16383 cases in a `switch`, and this has 20000
//! ```
//!
//! WGSL leaves its limits to the browser, above a minimum. These are Chromium's.

use super::globals;
use crate::{Context, Pass};
use shaderscope_ir::spirv::{ExecutionMode, StorageClass};
use shaderscope_ir::{
    ArrayLength, Diagnostic, EntryPoint, Inst, Module, Op, Operand, SideTable, Span, Type,
    TypeKind, Value, limits,
};

pub const PASS: Pass = Pass {
    name: "check-limits",
    help: "Refuses what is too large for SPIR-V or WGSL",
    run,
};

#[derive(Clone, Copy)]
struct Limit {
    language: &'static str,
    most: usize,
    what: &'static str,
}

const CASES: Limit = Limit {
    language: "SPIR-V",
    most: 16_383,
    what: "cases in a `switch`",
};
const MEMBERS: Limit = Limit {
    language: "SPIR-V",
    most: 16_383,
    what: "members in a struct",
};
const PARAMETERS: Limit = Limit {
    language: "SPIR-V",
    most: limits::PARAMETERS,
    what: "parameters of a function",
};
const INDICES: Limit = Limit {
    language: "SPIR-V",
    most: 255,
    what: "indices in one access",
};
const GLOBALS: Limit = Limit {
    language: "SPIR-V",
    most: 65_535,
    what: "global variables",
};
const TYPE_DEPTH: Limit = Limit {
    language: "SPIR-V",
    most: 255,
    what: "levels of types inside each other",
};
/// One fewer than in SPIR-V, because the default counts too.
const WGSL_CASES: Limit = Limit {
    language: "WGSL",
    most: 16_382,
    what: "cases in a `switch`",
};
const WGSL_ELEMENTS: Limit = Limit {
    language: "WGSL",
    most: 65_535,
    what: "elements in an array outside a buffer",
};
const WGSL_LISTED: Limit = Limit {
    language: "WGSL",
    most: 32_767,
    what: "elements that an array lists",
};
/// This one is naga's. WGSL leaves it to the device, and devices allow about 1,024.
const WORKGROUP_SIDE: Limit = Limit {
    language: "Shaderscope's WGSL output",
    most: 16_384,
    what: "invocations along one side of a workgroup",
};

impl Limit {
    /// Fails with the limit and the count, where the count is past it.
    fn check(self, count: usize) -> Result<(), Excess> {
        if count > self.most {
            Err((self, count))
        } else {
            Ok(())
        }
    }
}

/// A limit, and the count that is past it.
type Excess = (Limit, usize);

fn run(module: &mut Module, context: &mut Context) -> bool {
    let checker = Checker::new(module, context.settings.writes_wgsl);
    if let Err((span, (limit, count))) = checker.module() {
        let Limit {
            language,
            most,
            what,
        } = limit;
        let message = format!("{language} allows at most {most} {what}, and this has {count}");
        context.diagnostics.push(Diagnostic::error(span, message));
    }
    false
}

/// The largest measures of a type and of its parts.
#[derive(Clone, Copy, Default)]
struct Measures {
    depth: usize,
    members: usize,
    elements: usize,
}

struct Checker<'a> {
    module: &'a Module,
    writes_wgsl: bool,
    measures: SideTable<Type, Measures>,
}

impl<'a> Checker<'a> {
    fn new(module: &'a Module, writes_wgsl: bool) -> Self {
        let mut measures = SideTable::<Type, Measures>::default();
        for ty in module.types.parts_first() {
            let mut own = Measures::default();
            let parts = match module.types.kind(ty) {
                TypeKind::Array {
                    element, length, ..
                } => {
                    if let ArrayLength::Fixed(count) = length {
                        own.elements = count as usize;
                    }
                    vec![element]
                }
                TypeKind::Struct(id) => {
                    own.members = module.types[id].members.len();
                    module.types[id]
                        .members
                        .iter()
                        .map(|member| member.ty)
                        .collect()
                }
                _ => continue,
            };
            for part in parts.into_iter().map(|part| measures[part]) {
                own.depth = own.depth.max(part.depth + 1);
                own.members = own.members.max(part.members);
                own.elements = own.elements.max(part.elements);
            }
            measures[ty] = own;
        }
        Self {
            module,
            writes_wgsl,
            measures,
        }
    }

    fn workgroup(&self, entry: &EntryPoint) -> Result<(), Excess> {
        for mode in &entry.modes {
            if !self.writes_wgsl || mode.mode != ExecutionMode::LocalSize {
                continue;
            }
            for operand in &mode.operands {
                if let Operand::Literal(side) = *operand {
                    WORKGROUP_SIDE.check(side as usize)?;
                }
            }
        }
        Ok(())
    }

    fn module(&self) -> Result<(), (Span, Excess)> {
        let module = self.module;
        for (index, global) in module.global_variables().enumerate() {
            GLOBALS
                .check(index + 1)
                .map_err(|excess| (globals::declared_at(module, global), excess))?;
        }
        for &function in &module.function_order {
            let span = module[function].location.span;
            PARAMETERS
                .check(module.parameters(function).len())
                .map_err(|excess| (span, excess))?;
        }
        for entry in &module.entry_points {
            self.workgroup(entry)
                .map_err(|excess| (module[entry.function].location.span, excess))?;
        }
        for inst in module.walk(module.globals).chain(module.walk_functions()) {
            self.inst(inst)
                .map_err(|excess| (module[inst].location.span, excess))?;
        }
        Ok(())
    }

    fn inst(&self, inst: Inst) -> Result<(), Excess> {
        let data = &self.module[inst];
        match data.op {
            Op::Switch => {
                let limit = if self.writes_wgsl { WGSL_CASES } else { CASES };
                limit.check(data.cases().iter().map(Vec::len).sum())?;
            }
            Op::Access => INDICES.check(data.operands.len() - 1)?,
            Op::Construct if self.writes_wgsl => WGSL_LISTED.check(data.operands.len())?,
            _ => {}
        }
        for &value in data.operands.iter().chain(&data.results) {
            if self.module.ty(value).shape().is_none() {
                self.value(value)?;
            }
        }
        Ok(())
    }

    fn value(&self, value: Value) -> Result<(), Excess> {
        let module = self.module;
        let ty = module.ty(value);
        let measures = self.measures[module.types.pointee(ty).unwrap_or(ty)];
        TYPE_DEPTH.check(measures.depth)?;
        MEMBERS.check(measures.members)?;
        let is_in_buffer = matches!(
            module.storage_class(value),
            Some(StorageClass::Uniform | StorageClass::StorageBuffer)
        );
        if self.writes_wgsl && !is_in_buffer {
            WGSL_ELEMENTS.check(measures.elements)?;
            // An array of zeros is written without a list.
            if measures.elements > WGSL_LISTED.most
                && module.as_constant(value).is_some_and(has_other_than_zeros)
            {
                WGSL_LISTED.check(measures.elements)?;
            }
        }
        Ok(())
    }
}

fn has_other_than_zeros(components: &[u64]) -> bool {
    components.iter().any(|&bits| bits != 0)
}
