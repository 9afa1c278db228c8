//! What each entry point's own code uses.

use serde::Serialize;
use shaderscope_ir::spirv::{BuiltIn, Decoration, StorageClass};
use shaderscope_ir::{
    Decorations, EntryPoint, Function, InstData, Module, Op, SideTable, TypeKind, Value,
};

/// What an entry point's code suggests about the draw or the dispatch that it was written for.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EntryHint {
    pub entry: String,
    /// Where it reads the vertex's index: the length of the longest array of its own that it looks into. Else 0.
    pub corners: u32,
    pub reads_instance: bool,
    /// Whether a kernel can tell one workgroup from another.
    pub reads_workgroup: bool,
}

/// The instructions of an entry point, and of every function that it can call.
pub fn code_of<'a>(module: &'a Module, entry: &EntryPoint) -> Vec<&'a InstData> {
    let mut functions = vec![entry.function];
    let mut is_listed = SideTable::<Function, bool>::default();
    let mut code = Vec::new();
    let mut done = 0;
    while let Some(&function) = functions.get(done) {
        for inst in module.walk(module[function].body) {
            code.push(&module[inst]);
            if let Some(callee) = module[inst].callee()
                && !is_listed[callee]
            {
                is_listed[callee] = true;
                functions.push(callee);
            }
        }
        done += 1;
    }
    code
}

pub fn uses(code: &[&InstData], global: Value) -> bool {
    code.iter().any(|inst| inst.operands.contains(&global))
}

/// Read from the IR before any pass has run, so that the picture is the same at every level.
pub fn entry_hints(module: &Module) -> Vec<EntryHint> {
    let mut hints = Vec::new();
    for entry in &module.entry_points {
        let code = code_of(module, entry);
        let reads = |wanted: BuiltIn| {
            module.global_variables().any(|global| {
                module.decorations(global).number(Decoration::BuiltIn) == Some(wanted as u32)
                    && uses(&code, global)
            })
        };
        let tables = code.iter().filter_map(|inst| table_length(module, inst));
        hints.push(EntryHint {
            entry: module.names[entry.name].into(),
            corners: if reads(BuiltIn::VertexIndex) {
                tables.max().unwrap_or(0)
            } else {
                0
            },
            reads_instance: reads(BuiltIn::InstanceIndex),
            reads_workgroup: reads(BuiltIn::GlobalInvocationId) || reads(BuiltIn::WorkgroupId),
        });
    }
    hints
}

/// The length of the array that an instruction looks into at a computed index, unless that is in a buffer.
fn table_length(module: &Module, inst: &InstData) -> Option<u32> {
    let (Op::Access, &[array, index, ..]) = (inst.op, &inst.operands[..]) else {
        return None;
    };
    let (class, ty) = module.types.as_pointer(module.ty(array))?;
    let is_own = matches!(class, StorageClass::Function | StorageClass::Private);
    match module.types.kind(ty) {
        TypeKind::Array { length, .. } if is_own && !module.is_constant(index) => {
            module.element_count(length)
        }
        _ => None,
    }
}
