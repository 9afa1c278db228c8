//! Which values WGSL's rules can prove to be the same for all the invocations of a workgroup. Those
//! rules decide where a barrier may stand. `divergence.rs` says what really varies.
//!
//! It is a forward data-flow analysis, in which each fact starts at [`Level::Proven`] and can only
//! get worse. A value depends on its operands, and on the branches that [lead to
//! it](super::control_dependence). The walk repeats until nothing changes, since loops and global
//! variables carry values backward.
//!
//! A function's result is summed up in terms of its parameters, so one call with a varying argument
//! does not spoil the others.
//!
//! A variable counts as all that is ever stored in it, so the answers are sharpest after `promote`.

use super::control_dependence::{ControlDependence, Stretch};
use super::{CallGraph, is_read_only};
use shaderscope_ir::spirv::{BuiltIn, Decoration, ExecutionModel, StorageClass};
use shaderscope_ir::{Decorations, Effect, Function, Inst, Module, Op, SideTable, Value};

/// How uniform something is, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The same everywhere, and WGSL can see that.
    #[default]
    Proven,
    /// The same everywhere, but read from memory that can be written, which WGSL never trusts.
    Unproven,
    /// It depends on which invocation computes it.
    Varying,
}

/// What a value depends on, within its function.
#[derive(Clone, Copy, Default, PartialEq)]
struct Dependence {
    level: Level,
    /// A bit for each parameter. Those past the 64th share the last bit.
    parameters: u64,
}

impl Dependence {
    fn of(level: Level) -> Self {
        Self {
            level,
            parameters: 0,
        }
    }

    fn on_parameter(position: usize) -> Self {
        Self {
            level: Level::Proven,
            parameters: 1 << position.min(63),
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            level: self.level.max(other.level),
            parameters: self.parameters | other.parameters,
        }
    }

    /// Adds the dependence on `other`, and gives whether that changed anything.
    fn widen(&mut self, other: Self) -> bool {
        let before = *self;
        *self = self.and(other);
        *self != before
    }

    fn has_parameter(self, position: usize) -> bool {
        self.parameters & Self::on_parameter(position).parameters != 0
    }
}

pub struct Uniformity<'a> {
    module: &'a Module,
    control: &'a ControlDependence,
    /// The stretches that are taken to be uniform, whatever their branches turn out to be.
    assumed: &'a SideTable<Stretch, bool>,
    values: SideTable<Value, Dependence>,
    /// What each variable or pointer parameter holds.
    contents: SideTable<Value, Dependence>,
    /// What decides whether an invocation runs each stretch.
    stretches: SideTable<Stretch, Dependence>,
    /// What each function returns.
    results: SideTable<Function, Dependence>,
    /// For each parameter, the worst argument that any call gives.
    arguments: SideTable<Value, Dependence>,
    /// For each function, the worst stretch that it is called from.
    callers: SideTable<Function, Dependence>,
    changed: bool,
}

impl<'a> Uniformity<'a> {
    pub fn of(
        module: &'a Module,
        control: &'a ControlDependence,
        assumed: &'a SideTable<Stretch, bool>,
    ) -> Self {
        let mut analysis = Self {
            module,
            control,
            assumed,
            values: SideTable::default(),
            contents: SideTable::default(),
            stretches: SideTable::default(),
            results: SideTable::default(),
            arguments: SideTable::default(),
            callers: SideTable::default(),
            changed: true,
        };
        for entry in &module.entry_points {
            // Only a compute shader has a workgroup that starts together.
            if entry.stage != ExecutionModel::GLCompute {
                analysis.callers[entry.function] = Dependence::of(Level::Varying);
            }
        }
        let functions = CallGraph::of(module).callees_first;
        while analysis.changed {
            analysis.changed = false;
            analysis.visit_stretches();
            for &function in &functions {
                analysis.visit_function(function);
            }
        }
        analysis
    }

    /// The level of a value of `function`, over all its calls.
    pub fn of_value(&self, function: Function, value: Value) -> Level {
        self.resolve(function, self.values[value])
    }

    /// Whether all invocations reach an instruction of `function` together.
    pub fn of_reaching(&self, function: Function, inst: Inst) -> Level {
        self.resolve(function, self.flow_at(inst))
            .max(self.callers[function].level)
    }

    /// The level that a dependence comes to, given the worst argument for each parameter.
    fn resolve(&self, function: Function, dependence: Dependence) -> Level {
        let mut level = dependence.level;
        for (position, &parameter) in self.module.parameters(function).iter().enumerate() {
            if dependence.has_parameter(position) {
                level = level.max(self.arguments[parameter].level);
            }
        }
        level
    }

    /// What decides whether an invocation that is in the function reaches `inst`.
    fn flow_at(&self, inst: Inst) -> Dependence {
        self.control.stretch_of[inst]
            .map(|stretch| self.stretches[stretch])
            .unwrap_or_default()
    }

    fn visit_stretches(&mut self) {
        for (stretch, data) in self.control.stretches.iter() {
            if self.assumed[stretch] {
                continue;
            }
            let mut dependence = Dependence::default();
            if let Some(branch) = data.branch {
                dependence = self.values[self.module[branch].operands[0]];
            }
            for &earlier in &data.after {
                dependence = dependence.and(self.stretches[earlier]);
            }
            self.changed |= self.stretches[stretch].widen(dependence);
        }
    }

    fn visit_function(&mut self, function: Function) {
        let module = self.module;
        for (position, &parameter) in module.parameters(function).iter().enumerate() {
            self.values[parameter] = Dependence::on_parameter(position);
        }
        for inst in module.walk(module[function].body) {
            let data = &module[inst];
            let mut inputs = self.flow_at(inst);
            for &operand in &data.operands {
                inputs = inputs.and(self.values[operand]);
            }
            match (data.op, data.target()) {
                (Op::Exit, Some(construct)) => {
                    self.pass_on(&data.operands, &module[construct].results)
                }
                (Op::Repeat, Some(the_loop)) => {
                    let body = module[the_loop].regions[0];
                    self.pass_on(&data.operands, &module[body].parameters);
                }
                (Op::Loop, _) => self.pass_on(&data.operands, &module[data.regions[0]].parameters),
                (Op::If | Op::Switch | Op::Block, _) => {}
                (Op::Return, _) => self.changed |= self.results[function].widen(inputs),
                (Op::Var, _) => self.changed |= self.contents[data.results[0]].widen(inputs),
                (Op::Store, _) => self.store(function, inst, inputs),
                (Op::Call, _) => self.call(function, inst),
                _ => {
                    if let Some(result) = data.result() {
                        let dependence = inputs.and(self.own_dependence(function, inst));
                        self.changed |= self.values[result].widen(dependence);
                    }
                }
            }
        }
    }

    /// Makes each phi depend on the operand that it is given. The operand already depends on the
    /// branches that lead to where it was made, so the jump adds nothing.
    fn pass_on(&mut self, operands: &[Value], phis: &[Value]) {
        for (&operand, &phi) in operands.iter().zip(phis) {
            let dependence = self.values[operand];
            self.changed |= self.values[phi].widen(dependence);
        }
    }

    fn store(&mut self, function: Function, store: Inst, mut stored: Dependence) {
        let root = self.module.root_of(self.module[store].operands[0]);
        if self.module.storage_class(root) != Some(StorageClass::Function) {
            // Other functions read it too, and know nothing of this one's parameters.
            let level = self.resolve(function, stored);
            stored = Dependence::of(level.max(self.callers[function].level));
        }
        self.changed |= self.contents[root].widen(stored);
    }

    fn call(&mut self, caller: Function, call: Inst) {
        let module = self.module;
        let Some(callee) = module[call].callee() else {
            return;
        };
        let with_contents =
            |&argument: &Value| self.values[argument].and(self.contents[module.root_of(argument)]);
        let arguments: Vec<Dependence> = module[call].operands.iter().map(with_contents).collect();
        let flow = self.flow_at(call);
        // Restates what depends on the callee's parameters in terms of this call's arguments.
        let seen_from_here = |summary: Dependence| {
            let mut dependence = flow.and(Dependence::of(summary.level));
            for (position, &argument) in arguments.iter().enumerate() {
                if summary.has_parameter(position) {
                    dependence = dependence.and(argument);
                }
            }
            dependence
        };

        let reaching = Dependence::of(self.of_reaching(caller, call));
        self.changed |= self.callers[callee].widen(reaching);
        for (position, &parameter) in module.parameters(callee).iter().enumerate() {
            let given = Dependence::of(self.resolve(caller, arguments[position]));
            self.changed |= self.arguments[parameter].widen(given);
            if module.storage_class(parameter) == Some(StorageClass::Function) {
                let written = seen_from_here(self.contents[parameter]);
                let variable = module.root_of(module[call].operands[position]);
                self.changed |= self.contents[variable].widen(written);
            }
        }
        if let Some(result) = module[call].result() {
            self.changed |= self.values[result].widen(seen_from_here(self.results[callee]));
        }
    }

    /// What an instruction's result depends on besides its operands.
    fn own_dependence(&self, function: Function, inst: Inst) -> Dependence {
        let data = &self.module[inst];
        let takes_pointer = data
            .operands
            .iter()
            .any(|&operand| self.module.storage_class(operand).is_some());
        match data.op {
            Op::Load => self.of_memory(function, self.module.root_of(data.operands[0])),
            Op::Access | Op::ArrayLength => Dependence::default(),
            Op::AtomicLoad | Op::ImageRead => Dependence::of(Level::Unproven),
            // Each atomic operation finds what the one before it left.
            _ if takes_pointer => Dependence::of(Level::Varying),
            // A workgroup may have several subgroups.
            op if op.effect() == Effect::Subgroup => Dependence::of(Level::Varying),
            _ => Dependence::default(),
        }
    }

    /// What a load from the variable `root` depends on.
    fn of_memory(&self, function: Function, root: Value) -> Dependence {
        let module = self.module;
        let decorations = module.decorations(root);
        let is_for_workgroup = matches!(
            decorations.built_in(),
            Some(
                BuiltIn::WorkgroupId
                    | BuiltIn::NumWorkgroups
                    | BuiltIn::SubgroupSize
                    | BuiltIn::NumSubgroups
            )
        );
        let level = match module.storage_class(root) {
            Some(StorageClass::Function) => return self.contents[root],
            Some(StorageClass::Private) => self.contents[root].level.max(Level::Unproven),
            // In WGSL these are parameters of the entry point's own function. Any other function
            // reads a private copy, which WGSL does not trust.
            Some(StorageClass::Input) if is_for_workgroup => {
                let entries = module
                    .entry_points
                    .iter()
                    .filter(|entry| entry.function == function);
                if entries.count() == 1 {
                    Level::Proven
                } else {
                    Level::Unproven
                }
            }
            Some(StorageClass::Input | StorageClass::Output) => Level::Varying,
            _ if is_read_only(module, root) || decorations.has(Decoration::NonWritable) => {
                Level::Proven
            }
            _ => Level::Unproven,
        };
        Dependence::of(level)
    }
}
