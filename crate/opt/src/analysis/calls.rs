//! Which function calls which.

use shaderscope_ir::{Detail, Function, Inst, Module, Operand, SideTable};

#[derive(Default)]
pub struct CallGraph {
    /// The functions that can run, each after those that it calls, as far as recursion allows.
    pub callees_first: Vec<Function>,
    /// The `call` instructions in each function that can run.
    pub calls_in: SideTable<Function, Vec<Inst>>,
    /// The `call` instructions that name each function, in the functions that can run.
    pub calls_of: SideTable<Function, Vec<Inst>>,
    /// Entry points, linked functions and those that opaque instructions name: code we cannot see may call them.
    pub is_root: SideTable<Function, bool>,
    /// At least one function on each cycle of calls.
    pub is_recursive: SideTable<Function, bool>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Visit {
    #[default]
    NotYet,
    Open,
    Done,
}

impl CallGraph {
    pub fn of(module: &Module) -> Self {
        let mut graph = Self::default();
        let mut roots: Vec<Function> = module
            .entry_points
            .iter()
            .map(|entry| entry.function)
            .collect();
        roots.extend(
            module
                .function_order
                .iter()
                .filter(|&&function| module[function].has_linkage()),
        );
        if roots.is_empty() {
            roots.clone_from(&module.function_order);
        }
        roots.extend(
            module
                .walk(module.globals)
                .flat_map(|inst| named_functions(module, inst)),
        );

        // A stack of our own, since a chain of calls may be as long as the program.
        let mut visits = SideTable::<Function, Visit>::default();
        let mut open: Vec<(Function, usize)> = Vec::new();
        while let Some(root) = roots.pop() {
            graph.is_root[root] = true;
            let mut next = Some(root);
            loop {
                match next.map(|function| (function, visits[function])) {
                    Some((function, Visit::NotYet)) => {
                        visits[function] = Visit::Open;
                        graph.scan(module, function, &mut roots);
                        open.push((function, 0));
                    }
                    Some((function, Visit::Open)) => graph.is_recursive[function] = true,
                    _ => {}
                }
                let Some((caller, calls_seen)) = open.last_mut() else {
                    break;
                };
                next = graph.calls_in[*caller]
                    .get(*calls_seen)
                    .and_then(|&call| module[call].callee());
                *calls_seen += 1;
                if next.is_none() {
                    visits[*caller] = Visit::Done;
                    graph.callees_first.push(*caller);
                    open.pop();
                }
            }
        }
        graph
    }

    fn scan(&mut self, module: &Module, function: Function, roots: &mut Vec<Function>) {
        for inst in module.walk(module[function].body) {
            if let Some(callee) = module[inst].callee() {
                self.calls_in[function].push(inst);
                self.calls_of[callee].push(inst);
            }
            roots.extend(named_functions(module, inst));
        }
    }

    pub fn can_run(&self, function: Function) -> bool {
        self.is_root[function] || !self.calls_of[function].is_empty()
    }
}

fn named_functions(module: &Module, inst: Inst) -> impl Iterator<Item = Function> {
    let operands = match &module[inst].detail {
        Detail::Opaque(opaque) => &opaque.operands[..],
        _ => &[],
    };
    operands.iter().filter_map(|operand| match operand {
        Operand::Function(function) => Some(*function),
        _ => None,
    })
}
