//! Translation out of SSA: the results of constructs and the parameters of loops go back into
//! variables.
//!
//! ```text
//! %sum = loop (%t = 0.0) {              %t = var
//!   %far = gt %t, 9.0                   store %t, 0.0
//!   if %far { exit %t }                 loop {
//!   %t_2 = add %t, %step        =>        %far = gt (load %t), 9.0
//!   repeat %t_2                           if %far { exit }
//! }                                       store %t, (add (load %t), %step)
//!                                         repeat
//!                                       }
//! ```
//!
//! naga would do this itself, but with a variable for every phi, and its GLSL and HLSL then compute
//! some values twice.
//!
//! The plain method is always right: each jump stores its operands, and each phi is loaded once,
//! where it is defined. Since all loads of a jump come before its stores, the textbook's lost-copy
//! and swap problems cannot arise.
//!
//! But that reads badly. So [`webs`] lets the values of one source variable share a variable, and
//! the walk follows which value each variable holds. That allows three things:
//!
//! - A value is stored where it is computed, if nothing needs the variable's old value any more.
//! - A jump stores nothing that is there already.
//! - A use loads the variable afresh. The load at the definition stays only if some use comes too
//!   late for that.

mod later_uses;
mod webs;

use super::refuse;
use super::shape_loops::counted_test;
use crate::rewrite::{bodies, take_insts};
use crate::{Context, Pass};
use later_uses::LaterUses;
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::{
    Builder, Definition, Detail, Effect, Id, Inst, Module, Op, Region, SideTable, Type, TypeKind,
    Value, Values, sort_by_ranks,
};
use webs::{Webs, receivers};

pub const PASS: Pass = Pass {
    name: "leave-ssa",
    help: "Puts the values that leave a branch or go round a loop back in variables",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    let mut rewriter = Rewriter::default();
    let mut changed = false;
    for body in bodies(module) {
        let constructs: Vec<Inst> = module
            .walk(body)
            .filter(|&inst| module[inst].op.is_construct())
            .collect();
        let phis = || {
            constructs
                .iter()
                .flat_map(|&construct| phis_of(module, construct))
        };
        if let Some(phi) = phis().find(|&phi| !fits_variable(module, module.ty(phi))) {
            let span = module
                .producer(phi)
                .map(|inst| module[inst].location.span)
                .unwrap_or_default();
            context.diagnostics.push(refuse::refusal(
                span,
                "way to choose a pointer or a texture as the shader runs",
            ));
        } else if phis().next().is_some() {
            rewriter.function(module, body, &constructs);
            changed = true;
        }
    }
    changed
}

/// A loop's parameters, and then the construct's results.
fn phis_of(module: &Module, construct: Inst) -> impl Iterator<Item = Value> {
    let parameters = &module[module[construct].regions[0]].parameters;
    parameters.iter().chain(&module[construct].results).copied()
}

fn fits_variable(module: &Module, ty: Type) -> bool {
    let kind = module.types.kind(ty);
    !matches!(
        kind,
        TypeKind::Pointer { .. }
            | TypeKind::Image(_)
            | TypeKind::SampledImage(_)
            | TypeKind::Sampler
    )
}

#[derive(Default)]
struct Rewriter {
    webs: Webs,
    later_uses: LaterUses,
    /// The variable of each phi, and of each value in a phi's web.
    variable: SideTable<Value, Option<Value>>,
    /// The value that each variable is known to hold at this point of the walk.
    holds: SideTable<Value, Option<Value>>,
    /// The changes to `holds`, each with what it replaced, so that an arm's changes can be taken
    /// back.
    changes: Vec<(Value, Option<Value>)>,
    /// The loads since the last statement, by the value that they give. One serves every use up to
    /// the next.
    recent_loads: FxHashMap<Value, Value>,
    /// The values that something uses as they are, and not by way of their variable.
    is_used_directly: SideTable<Value, bool>,
}

impl Rewriter {
    fn function(&mut self, module: &mut Module, body: Region, constructs: &[Inst]) {
        self.webs.add_function(module, body);
        let declarations = module.add_region();
        let members =
            self.declare_variables(&mut Builder::new(module, declarations), body, constructs);
        self.later_uses
            .add_function(module, body, |value| self.variable[value].is_some());
        self.region(module, body, &[]);
        self.changes.clear();

        let mut insts = take_insts(module, declarations);
        insts.append(&mut module[body].insts);
        module[body].insts = insts;
        self.drop_unused_loads(module, body);
        for value in members {
            // With a name, it would get a `let` only to be stored on the next line.
            if !self.is_used_directly[value] {
                module[value].name = None;
            }
        }
    }

    /// Makes a variable for each web that has a phi. Gives the values of those webs.
    fn declare_variables(
        &mut self,
        builder: &mut Builder,
        body: Region,
        constructs: &[Inst],
    ) -> Vec<Value> {
        let mut of_web = FxHashMap::default();
        for &construct in constructs {
            builder.location = builder.module[construct].location;
            let parameters = builder.module[builder.module[construct].regions[0]]
                .parameters
                .clone();
            let results = builder.module[construct].results.clone();
            for (phis, is_loop_start) in [(parameters, true), (results, false)] {
                // One jump stores all of these, so no two can share a variable.
                let mut taken = FxHashSet::default();
                for phi in phis {
                    let web = self.webs.find(phi);
                    let of_web = *of_web
                        .entry(web)
                        .or_insert_with(|| self.new_variable(builder, phi));
                    let shared = self.variable[phi].unwrap_or(of_web);
                    let variable = if taken.insert(shared) {
                        shared
                    } else {
                        self.new_variable(builder, phi)
                    };
                    self.variable[phi] = Some(variable);
                }
                if is_loop_start {
                    self.tie_to_parameters(builder.module, construct);
                }
            }
        }
        let mut members = Vec::new();
        for inst in builder.module.walk(body) {
            if !builder.module[inst].op.is_construct()
                && let Some(value) = builder.module[inst].result()
                && let Some(&variable) = of_web.get(&self.webs.find(value))
            {
                self.variable[value] = Some(variable);
                members.push(value);
            }
        }
        members
    }

    /// The header of a `for` can store only its counter. So what the test and the step hand on gets
    /// the variable of the parameter that it comes from or goes to, whatever its web is.
    fn tie_to_parameters(&mut self, module: &Module, construct: Inst) -> Option<()> {
        let (_, exit) = counted_test(module, construct)?;
        let body = module[construct].regions[0];
        let repeat = module.terminator(body)?;
        for (&result, &parameter) in module[construct].results.iter().zip(&module[exit].operands) {
            self.variable[result] = self.variable[parameter];
        }
        for (&next, &parameter) in module[repeat].operands.iter().zip(&module[body].parameters) {
            self.variable[next] = self.variable[parameter];
        }
        Some(())
    }

    fn new_variable(&mut self, builder: &mut Builder, phi: Value) -> Value {
        let variable = builder.temporary(builder.ty(phi), None);
        let name = self
            .webs
            .name(builder.module, phi)
            .unwrap_or_else(|| builder.module.names.intern("merged"));
        builder.module[variable].name = Some(name);
        variable
    }

    /// Notes what the variable holds from here on. `None` means that this is not known.
    fn set(&mut self, variable: Value, value: Option<Value>) {
        let previous = std::mem::replace(&mut self.holds[variable], value);
        self.changes.push((variable, previous));
    }

    /// `parameters` are the phis that the region starts with.
    fn region(&mut self, module: &mut Module, region: Region, parameters: &[Value]) {
        let insts = take_insts(module, region);
        let location = insts
            .first()
            .map(|&first| module[first].location)
            .unwrap_or_default();
        let builder = &mut Builder::at(module, region, location);
        self.recent_loads.clear();
        self.define_phis(builder, parameters);
        for inst in insts {
            builder.location = builder.module[inst].location;
            match builder.module[inst].op {
                Op::Exit | Op::Repeat => self.jump(builder, inst),
                op if op.is_construct() => self.construct(builder, inst),
                _ => self.ordinary(builder, inst),
            }
        }
    }

    /// Appends an instruction that is no jump and no construct. Its result is stored at once, if it
    /// has a variable whose old value is not needed any more.
    fn ordinary(&mut self, builder: &mut Builder, inst: Inst) {
        self.read_operands(builder, inst);
        builder.append(inst);
        if builder.module[inst].op.effect() == Effect::Write {
            self.recent_loads.clear();
        }
        if let Some(value) = builder.module[inst].result()
            && let Some(variable) = self.variable[value]
            && self.holds[variable].is_none_or(|old| !self.later_uses.is_used_after(old, inst))
        {
            builder.store(variable, value);
            self.set(variable, Some(value));
            self.recent_loads.clear();
        }
    }

    fn read_operands(&mut self, builder: &mut Builder, inst: Inst) {
        for index in 0..builder.module[inst].operands.len() {
            builder.module[inst].operands[index] =
                self.read(builder, builder.module[inst].operands[index]);
        }
    }

    /// What to use for `value` here: a load of its variable if that still holds it, and else the
    /// value itself.
    fn read(&mut self, builder: &mut Builder, value: Value) -> Value {
        let Some(variable) = self.variable[value] else {
            return value;
        };
        if self.holds[variable] != Some(value) {
            self.is_used_directly[value] = true;
            return value;
        }
        *self
            .recent_loads
            .entry(value)
            .or_insert_with(|| builder.load(variable))
    }

    fn jump(&mut self, builder: &mut Builder, jump: Inst) {
        let phis = Values::from(receivers(builder.module, jump));
        let operands = std::mem::take(&mut builder.module[jump].operands);
        self.store_all(builder, &phis, &operands);
        builder.append(jump);
    }

    /// A parallel copy: reads every value, and only then stores each in the variable of its phi.
    fn store_all(&mut self, builder: &mut Builder, phis: &[Value], values: &[Value]) {
        let mut stores = Vec::new();
        for (&phi, &value) in phis.iter().zip(values) {
            let Some(variable) = self.variable[phi] else {
                continue;
            };
            if self.holds[variable] != Some(value) && !builder.module.is_undefined(value) {
                stores.push((variable, value, self.read(builder, value)));
            }
        }
        for (variable, value, source) in stores {
            builder.store(variable, source);
            self.set(variable, Some(value));
        }
        self.recent_loads.clear();
    }

    fn construct(&mut self, builder: &mut Builder, construct: Inst) {
        let op = builder.module[construct].op;
        let regions = builder.module[construct].regions.clone();
        let parameters = builder.module[regions[0]].parameters.clone();
        // An `if` is followed arm by arm. For the others it is enough to know what they might
        // store.
        let mut overwritten = Vec::new();
        let test = counted_test(builder.module, construct).map(|(test, _)| test);
        if op != Op::If {
            overwritten = self.variables_inside(builder.module, construct);
            self.lower_flags(builder, construct);
        }
        if op == Op::Loop {
            let initial = std::mem::take(&mut builder.module[construct].operands);
            self.store_all(builder, &parameters, &initial);
            // The body may be entered from its own end too.
            for &variable in &overwritten {
                self.set(variable, None);
            }
        }
        self.read_operands(builder, construct);
        builder.append(construct);

        for &arm in &regions {
            let last = builder.module.terminator(arm);
            let goes_on = last.is_some_and(|last| builder.module[last].target() == Some(construct));
            let first_change = self.changes.len();
            self.later_uses.enter_arm(builder.module, construct, arm);
            self.region(builder.module, arm, &parameters);
            self.later_uses.leave_arm();
            for (variable, previous) in self.changes.drain(first_change..).rev() {
                self.holds[variable] = previous;
                if op == Op::If && goes_on {
                    overwritten.push(variable);
                }
            }
        }
        // A `for` starts with its test, so the loads that define the parameters go after that.
        let insts = &mut builder.module[regions[0]].insts;
        if let Some(test) = test
            && let Some(end) = insts.iter().position(|&inst| inst == test)
        {
            insts[..=end].rotate_left(parameters.len());
        }
        sort_by_ranks(&mut overwritten, |variable| [variable.index() as u32]);
        overwritten.dedup();
        for variable in overwritten {
            self.set(variable, None);
        }
        builder.module[regions[0]].parameters.clear();
        let results = std::mem::take(&mut builder.module[construct].results);
        self.recent_loads.clear();
        self.define_phis(builder, &results);
    }

    /// The variables of all the values that are defined inside a construct, a loop's own parameters
    /// included.
    fn variables_inside(&self, module: &Module, construct: Inst) -> Vec<Value> {
        let mut variables = Vec::new();
        for &region in &module[construct].regions {
            variables.extend(
                module[region]
                    .parameters
                    .iter()
                    .filter_map(|&phi| self.variable[phi]),
            );
            for inst in module.walk(region) {
                let parameters = module[inst]
                    .regions
                    .first()
                    .map_or(&[][..], |&body| &module[body].parameters);
                let defined = parameters.iter().chain(&module[inst].results);
                variables.extend(defined.filter_map(|&value| self.variable[value]));
            }
        }
        variables
    }

    /// Sets to false, before a construct, each result that an exit gives as false. That exit then
    /// stores nothing. Only the rare way out stores its flag, so for WGSL the flag is as uniform as
    /// the test that leads there.
    fn lower_flags(&mut self, builder: &mut Builder, construct: Inst) {
        let results = builder.module[construct].results.clone();
        if results
            .iter()
            .all(|&result| builder.ty(result) != Type::BOOL)
        {
            return;
        }
        let no = builder.module.bool(false);
        let module = &*builder.module;
        let mut flags = Values::new();
        for inst in module[construct]
            .regions
            .iter()
            .flat_map(|&region| module.walk(region))
        {
            if module[inst].op == Op::Exit && module[inst].target() == Some(construct) {
                for (&result, &operand) in results.iter().zip(&module[inst].operands) {
                    if operand == no && !flags.contains(&result) {
                        flags.push(result);
                    }
                }
            }
        }
        self.store_all(builder, &flags, &vec![no; flags.len()]);
    }

    /// Each phi becomes the result of a load of its variable.
    fn define_phis(&mut self, builder: &mut Builder, phis: &[Value]) {
        for &phi in phis {
            let Some(variable) = self.variable[phi] else {
                continue;
            };
            let load = builder.inst(Op::Load, &[variable], Detail::None);
            builder.module[load].results.push(phi);
            builder.module[phi].definition = Definition::Result(load);
            self.set(variable, Some(phi));
        }
    }

    /// Removes the load that defines each phi, unless something uses the phi directly.
    fn drop_unused_loads(&self, module: &mut Module, region: Region) {
        for inst in take_insts(module, region) {
            let data = &module[inst];
            let defines_phi =
                data.op == Op::Load && self.variable[data.results[0]] == Some(data.operands[0]);
            if !defines_phi || self.is_used_directly[data.results[0]] {
                module[region].insts.push(inst);
            }
            for inner in module[inst].regions.clone() {
                self.drop_unused_loads(module, inner);
            }
        }
    }
}
