//! Functions and calls.
//!
//! An `in` parameter is passed by value. `out` and `inout` are passed by copy-restore: the caller
//! makes a copy, passes a pointer to it, and stores it back after the call. Samplers and images are
//! passed as pointers to the globals themselves. For the source's own pointers, see `pointer`.

use super::place::Place;
use super::pointer::{Form, Link};
use super::{Home, Lowerer};
use crate::attributes::Inlining;
use crate::tree::{Direction, ExpressionId, FunctionId, VariableId};
use crate::types::Type;
use shaderscope_ir::spirv::{Decoration as Kind, FunctionControl, StorageClass};
use shaderscope_ir::{
    self as ir, Decoration, Detail, Location, Op, ScopeData, Value, Values, leave_to_full_module,
    sort_by_ranks,
};

/// A function is lowered once for each way in which it is called.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instance {
    function: FunctionId,
    /// An image's format is part of its type in the IR, and not always in the tree.
    resource_types: Vec<ir::Type>,
    pointer_forms: Vec<Form>,
}

impl Instance {
    fn plain(function: FunctionId) -> Self {
        Self {
            function,
            resource_types: Vec::new(),
            pointer_forms: Vec::new(),
        }
    }
}

/// The arguments of a call, once they have been evaluated.
struct Prepared {
    values: Values,
    callee: Instance,
    /// For each `out` or `inout` argument: its copy, the place that it goes back to, and the type
    /// of that place.
    copies: Vec<(Value, Place, Type)>,
}

impl Lowerer<'_> {
    /// Lowers an entry function that has no parameters, and all that it calls.
    pub(super) fn main(&mut self, entry: FunctionId) -> ir::Function {
        let main = self.instance(Instance::plain(entry));
        self.unlowered.clear();
        self.enter(main);
        self.initialize_globals();
        // An entry point that the front end wrote has no span of its own, and must not keep that
        // of the last initializer.
        if let Some(body) = &self.tree[entry].body {
            self.at(self.tree.scopes[body.scope].span);
        }
        self.run_body(entry, main);
        self.callees();
        main
    }

    /// Lowers each function that has been called. The module then has them in the order of the
    /// source, with the entry points last.
    pub(super) fn callees(&mut self) {
        let mut entry_points = self.builder.module.function_order.clone();
        entry_points.retain(|&function| !self.builder.module.is_imported(function));
        let mut order = Vec::new();
        while let Some((instance, function)) = self.unlowered.pop() {
            self.body(&instance, function);
            order.push((self.tree[instance.function].span.ranks(), function));
        }
        sort_by_ranks(&mut order, |&(ranks, _)| ranks);
        let callees = order.into_iter().map(|(_, function)| function);
        self.builder.module.function_order = callees.chain(entry_points).collect();
    }

    /// How many pointers to samplers and images a parameter of this type is passed as.
    fn resource_count(&self, ty: Type) -> usize {
        if self.tree.semantics.is_bindless {
            0
        } else {
            self.tree.types.contents(ty).resources
        }
    }

    /// The IR's function for an instance. If it is new, its body is lowered later.
    fn instance(&mut self, instance: Instance) -> ir::Function {
        if let Some(&function) = self.instances.get(&instance) {
            return function;
        }
        let result = self.value_type(self.tree[instance.function].result);
        let function = self.add_function(instance.function, result);
        self.add_parameters(&instance, function);
        self.unlowered.push((instance.clone(), function));
        self.instances.insert(instance, function);
        function
    }

    /// A function with no parameters and no body so far.
    pub(super) fn add_function(&mut self, id: FunctionId, result: ir::Type) -> ir::Function {
        let source = &self.tree[id];
        let scope = source.body.as_ref().map(|body| {
            let data = ScopeData {
                parent: None,
                function: source.name,
                span: self.tree.scopes[body.scope].span,
            };
            *self.scopes[body.scope].get_or_insert_with(|| self.builder.module.scopes.push(data))
        });
        let function = self.builder.module.add_function(
            Some(source.name),
            result,
            Location {
                scope,
                ..source.span.into()
            },
        );
        let control = &mut self.builder.module[function].control;
        match source.attributes.inlining {
            Inlining::Always => control.insert(FunctionControl::INLINE),
            Inlining::Never => control.insert(FunctionControl::DONT_INLINE),
            Inlining::Unspecified => {}
        }
        function
    }

    /// A parameter of the source becomes one for its data, if it has any, and one for each
    /// resource.
    fn add_parameters(&mut self, instance: &Instance, function: ir::Function) {
        let tree = self.tree;
        let body = self.builder.module[function].body;
        let mut resource_types = instance.resource_types.iter().copied();
        let mut pointer_forms = instance.pointer_forms.iter();
        for (position, &parameter) in (0..).zip(&tree[instance.function].parameters) {
            let ty = tree[parameter].ty;
            if tree.types.is_passed_in_place(ty) {
                for link in pointer_forms.next().into_iter().flatten() {
                    if let Link::Passed(ty) = *link {
                        let module = &mut *self.builder.module;
                        let value = module.add_parameter(body, ty);
                        module.suggest_name(value, Some(tree[parameter].name));
                    }
                }
                continue;
            }
            let is_in = tree.direction(parameter) == Direction::In;
            let mut data = None;
            if self.has_data(ty) {
                self.note_parameter(parameter, position);
                let value = self.value_type(ty);
                let types = &mut self.builder.module.types;
                data = Some(if is_in {
                    value
                } else {
                    types.pointer(StorageClass::Function, value)
                });
            }
            let resources = resource_types.by_ref().take(self.resource_count(ty));
            let module = &mut *self.builder.module;
            for lowered in data.into_iter().chain(resources) {
                let value = module.add_parameter(body, lowered);
                module.suggest_name(value, Some(tree[parameter].name));
                if matches!(ty, Type::Reference(_)) {
                    let aliased = if is_in {
                        Kind::Aliased
                    } else {
                        Kind::AliasedPointer
                    };
                    module.decorate(value, Decoration::flag(aliased));
                }
            }
        }
    }

    /// Makes the next instructions go into a function.
    pub(super) fn enter(&mut self, function: ir::Function) {
        self.builder.region = self.builder.module[function].body;
        self.builder.location = self.builder.module[function].location;
    }

    fn body(&mut self, instance: &Instance, function: ir::Function) {
        let source = &self.tree[instance.function];
        if source.body.is_none() {
            return;
        }
        self.enter(function);
        let mut values = Values::from(self.builder.module.parameters(function)).into_iter();
        let mut pointer_forms = instance.pointer_forms.iter();
        for &parameter in &source.parameters {
            let ty = self.tree[parameter].ty;
            if self.tree.types.is_passed_in_place(ty)
                && let Some(form) = pointer_forms.next()
            {
                self.receive_pointer(parameter, form, &mut values);
                continue;
            }
            let data = if self.has_data(ty) {
                values.next()
            } else {
                None
            };
            match data {
                // The body may assign to an `in` parameter, so it gets a variable.
                Some(value) if self.tree.direction(parameter) == Direction::In => {
                    self.declare(parameter, StorageClass::Function, Some(value));
                }
                pointer => self.homes[parameter] = pointer.map(Home::Pointer),
            }
            let count = self.resource_count(ty);
            if count > 0 {
                self.resources
                    .insert(parameter, values.by_ref().take(count).collect());
            }
        }
        self.run_body(instance.function, function);
    }

    /// Lowers a function's statements, once its parameters have their homes.
    pub(super) fn run_body(&mut self, id: FunctionId, function: ir::Function) {
        let Some(body) = &self.tree[id].body else {
            return;
        };
        self.statements(&body.statements);
        if !self.builder.is_terminated() {
            let span = self.tree.scopes[body.scope].span;
            self.at(ir::Span {
                start: span.end.saturating_sub(1),
                ..span
            });
            // Control reaches the closing brace. A function with a result gives zero there.
            let module = &mut *self.builder.module;
            let ty = module[function].result;
            let result = if ty == ir::Type::VOID {
                None
            } else if module.types.is_data(ty) {
                Some(module.zero(ty))
            } else {
                Some(module.undefined(ty))
            };
            self.builder.ret(result);
        }
    }

    /// Evaluates the arguments from left to right.
    fn prepare(&mut self, id: FunctionId, arguments: &[ExpressionId]) -> Prepared {
        let mut prepared = Prepared {
            values: Values::new(),
            callee: Instance::plain(id),
            copies: Vec::new(),
        };
        for (&parameter, &argument) in self.tree[id].parameters.iter().zip(arguments) {
            let ty = self.tree[parameter].ty;
            match self.tree.direction(parameter) {
                _ if self.tree.types.is_passed_in_place(ty) => {
                    let form = self.pass_pointer(argument, &mut prepared.values);
                    prepared.callee.pointer_forms.push(form);
                }
                Direction::In if !self.has_data(ty) => {}
                Direction::In => prepared.values.push(self.value(argument)),
                direction => {
                    let place = self.place(argument);
                    self.at(self.tree[argument].span);
                    let initial = if direction == Direction::InOut {
                        Some(self.load(&place, ty))
                    } else {
                        None
                    };
                    let copy = self.variable_for(parameter, StorageClass::Function, initial);
                    prepared.values.push(copy);
                    prepared.copies.push((copy, place, self.tree[argument].ty));
                }
            }
            if self.resource_count(ty) > 0 {
                let pointers = self.resources_of(argument);
                prepared
                    .callee
                    .resource_types
                    .extend(pointers.iter().map(|&pointer| self.builder.ty(pointer)));
                prepared.values.extend(pointers);
            }
        }
        prepared
    }

    fn copy_back(&mut self, copies: Vec<(Value, Place, Type)>) {
        for (copy, place, ty) in copies {
            let value = self.builder.load(copy);
            self.store_converted(&place, value, ty);
        }
    }

    pub(super) fn call(
        &mut self,
        id: FunctionId,
        arguments: &[ExpressionId],
        span: ir::Span,
    ) -> Option<Value> {
        if self.tree[id].body.is_none() {
            self.error
                .get_or_insert_with(|| self.tree.undefined(id, span));
        }
        // The debugger shows the copies of `out` arguments in the callee's scope, so the callee
        // must exist before they do.
        let is_plain = |&parameter: &VariableId| {
            let ty = self.tree[parameter].ty;
            self.resource_count(ty) == 0 && !self.tree.types.is_passed_in_place(ty)
        };
        if self.tree[id].parameters.iter().all(is_plain) {
            self.instance(Instance::plain(id));
        }
        let Prepared {
            values,
            callee,
            copies,
        } = self.prepare(id, arguments);
        let callee = self.instance(callee);
        self.at(span);
        let result = self.builder.call(callee, &values);
        self.copy_back(copies);
        result
    }

    /// The functions of the subroutine type `ty`, sorted by the number that chooses each. That is
    /// its index if it has one, and else its position among all subroutines.
    fn subroutines_of(&self, ty: FunctionId) -> Vec<(u32, FunctionId)> {
        let mut choices = Vec::new();
        let mut position = 0;
        for (id, function) in self.tree.functions.iter() {
            if function.subroutine_types.contains(&ty) {
                choices.push((function.attributes.subroutine_index.unwrap_or(position), id));
            }
            if !function.subroutine_types.is_empty() {
                position += 1;
            }
        }
        sort_by_ranks(&mut choices, |&(number, _)| [number]);
        choices.dedup_by_key(|&mut (number, _)| number);
        choices
    }

    /// A call through a subroutine uniform is a `switch` on it, with a call in each case.
    pub(super) fn subroutine_call(
        &mut self,
        ty: FunctionId,
        arguments: &[ExpressionId],
        span: ir::Span,
    ) -> Option<Value> {
        leave_to_full_module();
        let choices = self.subroutines_of(ty);
        if choices.is_empty() {
            self.fail(span, "no function is of this subroutine type");
            return None;
        }
        let selector = self.value(arguments[0]);
        let Prepared {
            values,
            callee,
            copies,
        } = self.prepare(ty, &arguments[1..]);
        self.at(span);
        // The last choice is the default.
        let labelled = choices[..choices.len() - 1].iter();
        let labels = labelled.map(|&(number, _)| vec![number.into()]).collect();
        let switch = self.builder.begin_switch(selector, labels);
        let regions = self.builder.module[switch].regions.clone();
        for (region, (_, id)) in regions.into_iter().zip(choices) {
            let callee = self.instance(Instance {
                function: id,
                ..callee.clone()
            });
            self.builder.within(region, |builder| {
                let result = builder.call(callee, &values);
                builder.inst(Op::Exit, result.as_slice(), Detail::Target(switch));
            });
        }
        let result_type = self.value_type(self.tree[ty].result);
        let result = self.result_of(switch, result_type);
        self.copy_back(copies);
        result
    }
}
