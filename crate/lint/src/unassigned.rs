//! Finds the local variables that are read before anything is assigned to them.
//!
//! This is definite assignment, made lenient so that it seldom cries wolf: assigning a part counts for the whole, and
//! a loop is taken to run its body.

use shaderscope_ir::{
    Detail, Diagnostic, Inst, InstData, Module, Op, Region, SideTable, SourceVariable, Value,
};

pub fn reads(module: &Module) -> Vec<Diagnostic> {
    let mut checker = Checker {
        module,
        variables: SideTable::default(),
        trail: Vec::new(),
        written: Vec::new(),
        open: SideTable::default(),
        found: Vec::new(),
    };
    for &function in &module.function_order {
        checker.region(module[function].body);
    }
    checker.found
}

#[derive(Default)]
struct Variable {
    /// Set while it is watched: from a declaration without a value, until its first warning.
    source: Option<SourceVariable>,
    assigned_on_every_path: bool,
    assigned_anywhere: bool,
}

#[derive(Default)]
struct Construct {
    /// The length of the trail at its start.
    mark: usize,
    /// What every exit so far has assigned since then.
    assigned: Option<Vec<Value>>,
}

struct Checker<'a> {
    module: &'a Module,
    variables: SideTable<Value, Variable>,
    /// The variables that the path to here has assigned, in order, so that leaving a region can undo its part.
    trail: Vec<Value>,
    /// The variables that any path has assigned, in order.
    written: Vec<Value>,
    open: SideTable<Inst, Construct>,
    found: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn region(&mut self, region: Region) {
        let module = self.module;
        let mark = self.trail.len();
        let insts = &module[region].insts;
        for (position, &inst) in insts.iter().enumerate() {
            let data = &module[inst];
            match data.op {
                Op::Var => self.declare(data),
                Op::Load if !only_keeps_other_lanes(module, data, &insts[position + 1..]) => {
                    self.read(data)
                }
                Op::Store => self.assign(module.root_of(data.operands[0])),
                // A callee may assign whatever it is given a pointer to.
                Op::Call => {
                    for &argument in &data.operands {
                        self.assign(module.root_of(argument));
                    }
                }
                Op::Exit => {
                    if let Some(construct) = data.target() {
                        self.leave(construct);
                    }
                }
                op if op.is_construct() => self.construct(inst),
                _ => {}
            }
        }
        for variable in self.trail.drain(mark..) {
            self.variables[variable].assigned_on_every_path = false;
        }
    }

    fn declare(&mut self, declaration: &InstData) {
        if let (&Detail::Variable { source, .. }, []) =
            (&declaration.detail, &declaration.operands[..])
        {
            self.variables[declaration.results[0]].source = source;
        }
    }

    fn assign(&mut self, pointer: Value) {
        if self.variables[pointer].source.is_some()
            && !self.variables[pointer].assigned_on_every_path
        {
            let variable = &mut self.variables[pointer];
            variable.assigned_on_every_path = true;
            variable.assigned_anywhere = true;
            self.trail.push(pointer);
            self.written.push(pointer);
        }
    }

    fn construct(&mut self, construct: Inst) {
        let module = self.module;
        let written_before = self.written.len();
        self.open[construct].mark = self.trail.len();
        for &region in &module[construct].regions {
            self.region(region);
        }
        let assigned = match module[construct].op {
            Op::Loop => self.written.split_off(written_before),
            _ => self.open[construct].assigned.take().unwrap_or_default(),
        };
        for variable in assigned {
            self.assign(variable);
        }
    }

    fn leave(&mut self, construct: Inst) {
        let Construct { mark, assigned } = &mut self.open[construct];
        match assigned {
            Some(assigned) => {
                assigned.retain(|&variable| self.variables[variable].assigned_on_every_path)
            }
            None => *assigned = Some(self.trail[*mark..].to_vec()),
        }
    }

    fn read(&mut self, load: &InstData) {
        let pointer = self.module.root_of(load.operands[0]);
        let Variable {
            source: Some(source),
            assigned_on_every_path: false,
            assigned_anywhere,
        } = self.variables[pointer]
        else {
            return;
        };
        self.variables[pointer].source = None;
        let source = &self.module.source_variables[source];
        let name = &self.module.names[source.name];
        let verb = if assigned_anywhere { "may be" } else { "is" };
        let message = format!("`{name}` {verb} read before it is assigned");
        let help = "give it a first value: here, as in WebGL, it starts at zero, \
                    but other compilers leave it undefined";
        let warning = Diagnostic::warning(load.location.span, message)
            .label(source.span, "declared here without a value")
            .help(help);
        self.found.push(warning);
    }
}

/// Whether the load is the first step of `v.xy = …`, which reads the vector only to write its other lanes back.
fn only_keeps_other_lanes(module: &Module, load: &InstData, following: &[Inst]) -> bool {
    let &[merge, store, ..] = following else {
        return false;
    };
    let merge = &module[merge];
    let store = &module[store];
    matches!(merge.op, Op::Swizzle | Op::Insert | Op::InsertLane)
        && merge.operands.len() > 1
        && merge.operands[0] == load.results[0]
        && store.op == Op::Store
        && store.operands[..] == [load.operands[0], merge.results[0]]
}
