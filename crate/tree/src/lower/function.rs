//! Functions and calls. An `in` parameter is a value; `out` and `inout` are pointers to a copy that the caller makes
//! and copies back; samplers and images are pointers to the globals themselves.

use super::place::Place;
use super::{Home, Lowerer};
use crate::attributes::Inlining;
use crate::tree::{Direction, ExpressionId, FunctionId};
use crate::types::Type;
use shaderscope_ir::spirv::{Decoration as Kind, FunctionControl, StorageClass};
use shaderscope_ir::{
    self as ir, Decoration, Detail, Location, Op, ScopeData, Value, Values, sort_by_ranks,
};

/// The arguments of a call, once they have been evaluated.
#[derive(Default)]
struct Prepared {
    values: Values,
    resource_types: Vec<ir::Type>,
    /// Each copy, and where it goes after the call.
    copies: Vec<(Value, Place, Type)>,
}

impl Lowerer<'_> {
    /// Lowers the entry function and all that it calls.
    pub(super) fn functions(&mut self, entry: FunctionId) -> ir::Function {
        let main = self.instance(entry, Vec::new());
        let mut order = Vec::new();
        while let Some((id, function)) = self.unlowered.pop() {
            self.body(id, function, id == entry);
            let [file, start] = self.tree[id].span.ranks();
            order.push(([(id == entry).into(), file, start], function));
        }
        sort_by_ranks(&mut order, |&(ranks, _)| ranks);
        self.builder.module.function_order =
            order.into_iter().map(|(_, function)| function).collect();
        main
    }

    fn resource_count(&self, ty: Type) -> usize {
        if self.tree.semantics.is_bindless {
            0
        } else {
            self.tree.types.contents(ty).resources
        }
    }

    /// The IR's function, whose body is lowered later if it is new.
    fn instance(&mut self, id: FunctionId, resource_types: Vec<ir::Type>) -> ir::Function {
        let key = (id, resource_types);
        if let Some(&function) = self.instances.get(&key) {
            return function;
        }
        let source = &self.tree[id];
        let scope = source.body.as_ref().map(|body| {
            let data = ScopeData {
                parent: None,
                function: source.name,
                span: self.tree.scopes[body.scope].span,
            };
            *self.scopes[body.scope].get_or_insert_with(|| self.builder.module.scopes.push(data))
        });
        let result = self.value_type(source.result);
        let function = self.builder.module.add_function(
            Some(source.name),
            result,
            Location {
                scope,
                ..source.span.into()
            },
        );
        self.builder.module[function].control.set(
            FunctionControl::INLINE,
            source.attributes.inlining == Inlining::Always,
        );
        self.builder.module[function].control.set(
            FunctionControl::DONT_INLINE,
            source.attributes.inlining == Inlining::Never,
        );
        self.add_parameters(id, function, &key.1);
        self.unlowered.push((id, function));
        *self.instances.entry(key).or_insert(function)
    }

    fn add_parameters(
        &mut self,
        id: FunctionId,
        function: ir::Function,
        resource_types: &[ir::Type],
    ) {
        let (tree, body) = (self.tree, self.builder.module[function].body);
        let mut resource_types = resource_types.iter().copied();
        for (position, &parameter) in (0..).zip(&tree[id].parameters) {
            let (ty, is_in) = (
                tree[parameter].ty,
                tree.direction(parameter) == Direction::In,
            );
            let data = self.has_data(ty).then(|| {
                self.note_parameter(parameter, position);
                let ty = self.value_type(ty);
                if is_in {
                    ty
                } else {
                    self.builder
                        .module
                        .types
                        .pointer(StorageClass::Function, ty)
                }
            });
            for lowered in data
                .into_iter()
                .chain(resource_types.by_ref().take(self.resource_count(ty)))
            {
                let value = self.builder.module.add_parameter(body, lowered);
                self.builder
                    .module
                    .suggest_name(value, Some(tree[parameter].name));
                if matches!(ty, Type::Reference(_)) {
                    self.builder.module.decorate(
                        value,
                        Decoration::flag(if is_in {
                            Kind::Aliased
                        } else {
                            Kind::AliasedPointer
                        }),
                    );
                }
            }
        }
    }

    fn body(&mut self, id: FunctionId, function: ir::Function, is_entry: bool) {
        let source = &self.tree[id];
        let Some(body) = &source.body else { return };
        (self.builder.region, self.builder.location) = (
            self.builder.module[function].body,
            self.builder.module[function].location,
        );
        let mut values = Values::from(self.builder.module.parameters(function)).into_iter();
        for &parameter in &source.parameters {
            let ty = self.tree[parameter].ty;
            match self.has_data(ty).then(|| values.next()).flatten() {
                Some(value) if self.tree.direction(parameter) == Direction::In => {
                    self.declare(parameter, StorageClass::Function, Some(value));
                }
                pointer => self.homes[parameter] = pointer.map(Home::Pointer),
            }
            if let count @ 1.. = self.resource_count(ty) {
                self.resources
                    .insert(parameter, values.by_ref().take(count).collect());
            }
        }
        if is_entry {
            self.initialize_globals();
            // An entry point that we wrote has no place in the source, and must not borrow an initializer's.
            self.builder.location.span = self.tree.scopes[body.scope].span;
        }
        self.statements(&body.statements);
        if !self.builder.is_terminated() {
            let span = self.tree.scopes[body.scope].span;
            self.at(ir::Span {
                start: span.end.saturating_sub(1),
                ..span
            });
            let missing =
                Some(self.builder.module[function].result).filter(|&ty| ty != ir::Type::VOID);
            let module = &mut *self.builder.module;
            let missing = missing.map(|ty| {
                if module.types.is_data(ty) {
                    module.zero(ty)
                } else {
                    module.undefined(ty)
                }
            });
            self.builder.ret(missing);
        }
    }

    /// Evaluates the arguments from left to right.
    fn prepare(&mut self, id: FunctionId, arguments: &[ExpressionId]) -> Prepared {
        let mut prepared = Prepared::default();
        for (&parameter, &argument) in self.tree[id].parameters.iter().zip(arguments) {
            let ty = self.tree[parameter].ty;
            match self.tree.direction(parameter) {
                Direction::In if !self.has_data(ty) => {}
                Direction::In => prepared.values.push(self.value(argument)),
                direction => {
                    let place = self.place(argument);
                    self.at(self.tree[argument].span);
                    let initial = (direction == Direction::InOut).then(|| self.load(&place, ty));
                    let copy = self.variable_for(parameter, StorageClass::Function, initial);
                    prepared.values.push(copy);
                    prepared.copies.push((copy, place, self.tree[argument].ty));
                }
            }
            if self.resource_count(ty) > 0 {
                let pointers = self.resources_of(argument);
                prepared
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
        // The copies of `out` parameters belong to the callee's scope, so that has to be there first.
        if self.tree[id]
            .parameters
            .iter()
            .all(|&parameter| self.resource_count(self.tree[parameter].ty) == 0)
        {
            self.instance(id, Vec::new());
        }
        let Prepared {
            values,
            resource_types,
            copies,
        } = self.prepare(id, arguments);
        let callee = self.instance(id, resource_types);
        self.at(span);
        let result = self.builder.call(callee, &values);
        self.copy_back(copies);
        result
    }

    /// A `switch` on the uniform, whose value is the function's `index`, or else its position among the subroutines.
    pub(super) fn subroutine_call(
        &mut self,
        ty: FunctionId,
        arguments: &[ExpressionId],
        span: ir::Span,
    ) -> Option<Value> {
        let subroutines = self
            .tree
            .functions
            .iter()
            .filter(|(_, function)| !function.subroutine_types.is_empty());
        let numbered = (0..)
            .zip(subroutines)
            .filter(|(_, (_, function))| function.subroutine_types.contains(&ty));
        let mut choices: Vec<(u32, FunctionId)> = numbered
            .map(|(position, (id, function))| {
                (function.attributes.subroutine_index.unwrap_or(position), id)
            })
            .collect();
        sort_by_ranks(&mut choices, |&(index, _)| [index]);
        choices.dedup_by_key(|choice| choice.0);
        if choices.is_empty() {
            self.fail(span, "no function is of this subroutine type");
            return None;
        }
        let selector = self.value(arguments[0]);
        let Prepared {
            values,
            resource_types,
            copies,
        } = self.prepare(ty, &arguments[1..]);
        self.at(span);
        // The last choice is the default.
        let switch = self.builder.begin_switch(
            selector,
            choices[..choices.len() - 1]
                .iter()
                .map(|choice| vec![choice.0.into()])
                .collect(),
        );
        for (region, (_, id)) in self.builder.module[switch]
            .regions
            .clone()
            .into_iter()
            .zip(choices)
        {
            let callee = self.instance(id, resource_types.clone());
            self.builder.within(region, |builder| {
                let result = builder.call(callee, &values);
                builder.inst(Op::Exit, result.as_slice(), Detail::Target(switch));
            });
        }
        let result =
            Some(self.value_type(self.tree[ty].result)).filter(|&result| result != ir::Type::VOID);
        let result = result.map(|result| self.builder.module.add_result(switch, result));
        self.copy_back(copies);
        result
    }
}
