//! The walk that most passes are built on: look at each instruction in turn, and keep, replace or
//! remove it.
//!
//! Every use comes after its definition, so the IR needs no use lists: a replacement is noted in a
//! table, and each later instruction has its operands looked up there when the walk reaches it.

use shaderscope_ir::{Builder, Inst, Module, Op, Region, SideTable, Value};

/// What becomes of an instruction.
pub enum Action {
    Keep,
    /// It stays, and has been changed in place.
    Changed,
    /// It goes, and its uses get this value.
    Replace(Value),
    /// It goes. Nothing uses its results.
    Remove,
}

impl From<Option<Value>> for Action {
    fn from(replacement: Option<Value>) -> Self {
        replacement.map_or(Action::Keep, Action::Replace)
    }
}

/// For each value that has been replaced, the value that its uses should get.
#[derive(Default)]
pub struct Replacements(SideTable<Value, Option<Value>>);

impl Replacements {
    /// Notes that uses of `old` should get `new`. If `new` has no name, it takes that of `old`.
    pub fn replace(&mut self, module: &mut Module, old: Value, new: Value) {
        module.suggest_name(new, module[old].name);
        self.0[old] = Some(new);
    }

    /// The value that stands for `value` now. A replacement may have been replaced in its turn.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(replacement) = self.0[value] {
            value = replacement;
        }
        value
    }

    #[inline]
    pub fn update_operands(&self, module: &mut Module, inst: Inst) {
        for operand in &mut module[inst].operands {
            *operand = self.resolve(*operand);
        }
    }

    /// Updates the operands of every instruction in every function.
    pub fn apply(&self, module: &mut Module) {
        for inst in module.walk_functions().collect::<Vec<_>>() {
            self.update_operands(module, inst);
        }
    }
}

/// The body of each function.
pub fn bodies(module: &Module) -> Vec<Region> {
    module
        .function_order
        .iter()
        .map(|&function| module[function].body)
        .collect()
}

/// Visits every instruction of every function in program order, a construct before its contents,
/// with its operands up to date. What the visitor builds goes in front of the instruction, has its
/// location, and is not visited. Gives whether anything changed.
pub fn rewrite(module: &mut Module, mut visit: impl FnMut(&mut Builder, Inst) -> Action) -> bool {
    let mut rewriter = Rewriter {
        visit: &mut visit,
        replacements: Replacements::default(),
        changed: false,
    };
    for body in bodies(module) {
        rewriter.region(module, body);
    }
    rewriter.changed
}

struct Rewriter<'a> {
    visit: &'a mut dyn FnMut(&mut Builder, Inst) -> Action,
    replacements: Replacements,
    changed: bool,
}

impl Rewriter<'_> {
    fn region(&mut self, module: &mut Module, region: Region) {
        for inst in take_insts(module, region) {
            self.replacements.update_operands(module, inst);
            let location = module[inst].location;
            let action = (self.visit)(&mut Builder::at(module, region, location), inst);
            self.changed |= !matches!(action, Action::Keep);
            match action {
                Action::Keep | Action::Changed => {
                    module[region].insts.push(inst);
                    for index in 0..module[inst].regions.len() {
                        self.region(module, module[inst].regions[index]);
                    }
                }
                Action::Replace(value) => {
                    let result = module[inst].results[0];
                    self.replacements.replace(module, result, value);
                }
                Action::Remove => {}
            }
        }
    }
}

/// Empties a region, so that it can be filled again with the instructions that stay.
pub fn take_insts(module: &mut Module, region: Region) -> Vec<Inst> {
    let room = Vec::with_capacity(module[region].insts.len());
    std::mem::replace(&mut module[region].insts, room)
}

/// Removes the global variables that `keep` refuses, which nothing may use. Gives whether there
/// were any.
pub fn retain_globals(module: &mut Module, keep: impl Fn(&Module, Value) -> bool) -> bool {
    let region = module.globals;
    let mut insts = take_insts(module, region);
    let before = insts.len();
    insts.retain(|&inst| module[inst].op != Op::Var || keep(module, module[inst].results[0]));
    let mut entry_points = std::mem::take(&mut module.entry_points);
    for entry in &mut entry_points {
        entry.interface.retain(|&global| keep(module, global));
    }
    module.entry_points = entry_points;
    module[region].insts = insts;
    module[region].insts.len() != before
}
