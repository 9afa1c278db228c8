//! Functions, and the global variables that each entry point reaches through them.

use super::{Emitter, Id, Words};
use rspirv::spirv::{Capability, Op, StorageClass};
use rustc_hash::FxHashSet;
use shaderscope_ir::{EntryPoint, Function, SideTable, Value};

/// The call graph, and the global variables that each function uses. An entry point must list all
/// the variables that it can reach.
#[derive(Default)]
pub(super) struct Reach {
    /// `None` for a value that is no global variable. For one that is, the last function that was
    /// seen to use it, if any, so that each function lists it once.
    last_user: SideTable<Value, Option<Option<Function>>>,
    variables: SideTable<Function, Vec<Value>>,
    callees: SideTable<Function, Vec<Function>>,
}

impl Reach {
    pub fn add_variable(&mut self, variable: Value) {
        self.last_user[variable] = Some(None);
    }

    #[inline]
    pub fn note_use(&mut self, user: Option<Function>, value: Value) {
        if let (Some(last_user), Some(function)) = (self.last_user[value], user)
            && last_user != user
        {
            self.last_user[value] = Some(user);
            self.variables[function].push(value);
        }
    }

    /// The variables that the entry point lists, in its order, and then the others that a
    /// depth-first search of the call graph finds.
    pub fn variables_of(&self, entry: &EntryPoint) -> Vec<Value> {
        let mut variables = entry.interface.clone();
        let mut pending = vec![entry.function];
        let mut visited = FxHashSet::default();
        while let Some(function) = pending.pop() {
            variables.extend(&self.variables[function]);
            for &callee in &self.callees[function] {
                if visited.insert(callee) {
                    pending.push(callee);
                }
            }
        }
        let mut listed = FxHashSet::default();
        variables.retain(|&variable| listed.insert(variable));
        variables
    }
}

impl Emitter<'_> {
    pub fn function_id(&mut self, function: Function) -> Id {
        if self.function_ids[function] == 0 {
            self.function_ids[function] = self.fresh_id();
        }
        self.function_ids[function]
    }

    /// As [`Self::function_id`], and notes the call in the call graph.
    pub fn callee(&mut self, callee: Function) -> Id {
        if let Some(caller) = self.function {
            self.reach.callees[caller].push(callee);
        }
        self.function_id(callee)
    }

    /// Writes every function. SPIR-V wants the imported ones, which have no body, first.
    pub fn functions(&mut self) {
        let module = self.module;
        for imported in [true, false] {
            for &function in &module.function_order {
                if module.is_imported(function) != imported {
                    continue;
                }
                self.function = Some(function);
                self.signature(function);
                if !imported {
                    self.definition(function);
                }
                self.sections.functions.push(Op::FunctionEnd, &[]);
            }
        }
        self.function = None;
        self.inst = None;
    }

    fn signature(&mut self, function: Function) {
        let module = self.module;
        let id = self.function_id(function);
        let data = &module[function];
        let parameters = module.parameters(function);
        let types = [data.result]
            .into_iter()
            .chain(parameters.iter().map(|&parameter| module.ty(parameter)));
        let types: Words = types.map(|ty| self.type_id(ty)).collect();
        let function_type = self.shared(Op::TypeFunction, None, &types);
        self.sections.functions.push(
            Op::Function,
            &[types[0], id, data.control.bits(), function_type],
        );
        self.name(id, data.name);
        self.decorate(id, None, &data.decorations);
        for (&parameter, &ty) in parameters.iter().zip(&types[1..]) {
            let id = self.fresh_id();
            self.sections.functions.mark(None, Some(parameter));
            self.sections
                .functions
                .push(Op::FunctionParameter, &[ty, id]);
            self.define(parameter, id);
            self.declare_aliasing(parameter, id);
            if self.module.storage_class(parameter) == Some(StorageClass::StorageBuffer) {
                self.requirements
                    .add(Capability::VariablePointersStorageBuffer);
            }
        }
    }

    fn definition(&mut self, function: Function) {
        let entry = self.fresh_id();
        self.sections.functions.push(Op::Label, &[entry]);
        self.enter_block(entry, true);
        self.debug_function(function);
        self.region(self.module[function].body);
        self.sections.functions.append(&mut self.body.variables);
        self.sections.functions.append(&mut self.body.code);
    }
}
