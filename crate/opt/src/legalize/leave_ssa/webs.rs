//! Coalescing: decides which SSA values share a variable.
//!
//! A *phi* is a construct's result or a loop's parameter. A phi and the values that flow into it
//! form a *web*, found here by union-find, and each web becomes one variable. Values with different
//! names stay apart, since the source had them in different variables.
//!
//! Textbook coalescing must prove that no two values of a web are alive at once. No proof is needed
//! here: the [rewriter](super) knows what each variable holds, and keeps a copy of a value that is
//! overwritten too soon.

use crate::legalize::shape_loops::counted_step;
use shaderscope_ir::{Definition, Effect, Inst, Module, Name, Op, Region, SideTable, Value};

#[derive(Default)]
pub struct Webs {
    /// The union-find forest. A value with no parent stands for its web.
    parent: SideTable<Value, Option<Value>>,
    /// The name of a web's variable, kept at the value that stands for the web.
    name: SideTable<Value, Option<Name>>,
    /// The counters of counted loops. Nothing else may use their variables, which a `for` declares
    /// in its header.
    is_counter: SideTable<Value, bool>,
}

impl Webs {
    /// Joins the values of one function.
    pub fn add_function(&mut self, module: &Module, body: Region) {
        for inst in module.walk(body) {
            let data = &module[inst];
            match data.op {
                Op::Loop => self.add_loop(module, inst),
                Op::Exit | Op::Repeat => self.add_jump(module, inst),
                _ if data.op.effect() == Effect::Pure => self.add_update(module, inst),
                _ => {}
            }
        }
    }

    /// The value that stands for the web of `value`.
    pub fn find(&mut self, value: Value) -> Value {
        let mut root = value;
        while let Some(parent) = self.parent[root] {
            root = parent;
        }
        // Path compression keeps later searches short.
        let mut link = value;
        while link != root {
            let next = self.parent[link].unwrap_or(root);
            self.parent[link] = Some(root);
            link = next;
        }
        root
    }

    /// The name for the variable of the web of `value`.
    pub fn name(&mut self, module: &Module, value: Value) -> Option<Name> {
        let root = self.find(value);
        self.name[root].or(module[root].name)
    }

    fn add_loop(&mut self, module: &Module, the_loop: Inst) {
        let body = module[the_loop].regions[0];
        let parameters = &module[body].parameters;
        if let Some(step) = counted_step(module, the_loop)
            && let Some(repeat) = module.terminator(body)
        {
            for (&parameter, &next) in parameters.iter().zip(&module[repeat].operands) {
                self.unite(module, parameter, next);
            }
            let counter = self.find(module[step].operands[0]);
            self.is_counter[counter] = true;
        }
        for (&parameter, &initial) in parameters.iter().zip(&module[the_loop].operands) {
            self.unite_if_alike(module, parameter, initial);
        }
    }

    fn add_jump(&mut self, module: &Module, jump: Inst) {
        for (&phi, &operand) in receivers(module, jump).iter().zip(&module[jump].operands) {
            let target_body = module[jump]
                .target()
                .map(|target| module[target].regions[0]);
            let is_own_parameter =
                target_body.map(Definition::Parameter) == Some(module[operand].definition);
            // A loop's result joins the parameter that it is given, whatever they are called. The
            // loop's test then needs no store before its `break`.
            if module[jump].op == Op::Exit && is_own_parameter && self.parent[phi].is_none() {
                self.unite(module, operand, phi);
            } else {
                self.unite_if_alike(module, operand, phi);
            }
        }
    }

    /// In `t = t + step`, the old and the new `t` belong together.
    fn add_update(&mut self, module: &Module, inst: Inst) {
        let Some(result) = module[inst].result() else {
            return;
        };
        if module[result].name.is_none() {
            return;
        }
        for &operand in &module[inst].operands {
            if module[operand].name == module[result].name
                && module.ty(operand) == module.ty(result)
            {
                self.unite_if_alike(module, operand, result);
            }
        }
    }

    /// Joins the two webs, unless they have different names.
    fn unite_if_alike(&mut self, module: &Module, first: Value, second: Value) {
        match (self.name(module, first), self.name(module, second)) {
            (Some(one), Some(other)) if one != other => {}
            _ => self.unite(module, first, second),
        }
    }

    /// Joins the two webs. The joint web is named after `first`, if that has a name.
    fn unite(&mut self, module: &Module, first: Value, second: Value) {
        if !can_join(module, first) || !can_join(module, second) {
            return;
        }
        let name = self.name(module, first).or(self.name(module, second));
        let first = self.find(first);
        let second = self.find(second);
        if first != second && !self.is_counter[first] && !self.is_counter[second] {
            self.parent[second] = Some(first);
            self.name[first] = name;
        }
    }
}

/// Constants are shared by everything that uses them, so they would tie unrelated webs together.
fn can_join(module: &Module, value: Value) -> bool {
    match module[value].definition {
        Definition::Constant(_) | Definition::Undefined => false,
        Definition::Parameter(_) => true,
        Definition::Result(inst) => module[inst].op != Op::Specialization,
    }
}

/// The phis that take the operands of an `exit` or a `repeat`.
pub fn receivers(module: &Module, jump: Inst) -> &[Value] {
    match (module[jump].op, module[jump].target()) {
        (Op::Exit, Some(construct)) => &module[construct].results,
        (Op::Repeat, Some(the_loop)) => &module[module[the_loop].regions[0]].parameters,
        _ => &[],
    }
}
