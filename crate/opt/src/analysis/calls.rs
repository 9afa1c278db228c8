//! The call graph: which function calls which.
//!
//! A depth-first search from the roots lists the functions in postorder, which puts callees before
//! their callers. A call of a function that the search is still inside closes a cycle, and so shows
//! recursion.

use shaderscope_ir::{Detail, Function, Inst, Module, Operand, SideTable};

#[derive(Default)]
pub struct CallGraph {
    /// The functions that can run, each after those that it calls, as far as recursion allows.
    pub callees_first: Vec<Function>,
    /// The `call` instructions in each function that can run.
    pub calls_in: SideTable<Function, Vec<Inst>>,
    /// The `call` instructions that name each function, in the functions that can run.
    pub calls_of: SideTable<Function, Vec<Inst>>,
    /// The functions that code we cannot see may call: entry points, linked functions and those
    /// that opaque instructions name.
    pub is_root: SideTable<Function, bool>,
    /// Set for at least one function on each cycle of calls.
    pub is_recursive: SideTable<Function, bool>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Visit {
    #[default]
    NotYet,
    /// The search is inside the function.
    Open,
    Done,
}

impl CallGraph {
    pub fn of(module: &Module) -> Self {
        let mut graph = Self::default();
        let mut roots = known_roots(module);

        // The search keeps its own stack, since a chain of calls may be as long as the program.
        // Each entry is a function, and how many of its calls have been followed.
        let mut visits = SideTable::<Function, Visit>::default();
        let mut open: Vec<(Function, usize)> = Vec::new();
        while let Some(root) = roots.pop() {
            graph.is_root[root] = true;
            let mut next = Some(root);
            loop {
                if let Some(function) = next {
                    match visits[function] {
                        Visit::NotYet => {
                            visits[function] = Visit::Open;
                            graph.scan(module, function, &mut roots);
                            open.push((function, 0));
                        }
                        Visit::Open => graph.is_recursive[function] = true,
                        Visit::Done => {}
                    }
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

    /// Records the function's calls, and adds the functions that it names in other ways to the
    /// roots.
    fn scan(&mut self, module: &Module, function: Function, roots: &mut Vec<Function>) {
        for inst in module.walk(module[function].body) {
            if let Some(callee) = module[inst].callee() {
                self.calls_in[function].push(inst);
                self.calls_of[callee].push(inst);
            }
            roots.extend(named_functions(module, inst));
        }
    }

    /// Whether the function is a root, or a chain of calls leads to it from one.
    pub fn can_run(&self, function: Function) -> bool {
        self.is_root[function] || !self.calls_of[function].is_empty()
    }
}

/// The roots that can be found without looking into functions. In a module with no entry point and
/// no linked function, every function is one.
fn known_roots(module: &Module) -> Vec<Function> {
    let mut roots: Vec<Function> = module
        .entry_points
        .iter()
        .map(|entry| entry.function)
        .collect();
    for &function in &module.function_order {
        if module[function].has_linkage() {
            roots.push(function);
        }
    }
    if roots.is_empty() {
        roots.clone_from(&module.function_order);
    }
    for inst in module.walk(module.globals) {
        roots.extend(named_functions(module, inst));
    }
    roots
}

/// The functions that an opaque instruction has as operands.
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
