//! Declarations with `var`, `let`, `const` and `override`.

use super::Checker;
use crate::interface::{Override, Resource, ResourceForm, SizedArray};
use crate::syntax::{self, Attribute, Introducer, Word};
use crate::{Consumer, spelling, types};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, Span, limits};
use shaderscope_tree::types::layout::Packing;
use shaderscope_tree::types::{Length, Opaque, Pointer, Type};
use shaderscope_tree::{
    BinaryOperator, ExpressionId, ExpressionKind, Storage, Symbol, Variable, VariableId,
};

impl<'a> Checker<'a> {
    pub(super) fn add_variable(
        &mut self,
        word: Word,
        introducer: Introducer,
        ty: Type,
        storage: Storage,
    ) -> VariableId {
        let id = self.tree.variables.push(Variable {
            name: word.name,
            span: word.span,
            ty,
            storage,
            attributes: Default::default(),
            scope: self.scope,
            initializer: None,
            built_in: None,
            is_used: false,
            is_assigned: false,
            used_length: 0,
        });
        self.tree.variables[id].attributes.is_constant =
            matches!(introducer, Introducer::Const | Introducer::Override);
        self.variables.introducers[id] = introducer;
        id
    }

    /// The type, unless it is too large to be held as one value.
    pub(super) fn of_value_size(&mut self, ty: Type, span: Span) -> Type {
        if self.tree.types.components(ty) > limits::COMPONENTS {
            let most = limits::COMPONENTS;
            return self.no_type(
                span,
                format!("this is too large: the limit for one value is {most} numbers"),
            );
        }
        ty
    }

    /// Works out the type and the initializer, and adds the variable.
    fn typed_variable(&mut self, written: &syntax::Variable, storage: Storage) -> VariableId {
        let introducer = written.introducer;
        let declared = written.ty.map(|node| self.specifier(node));
        let initializer = written.initializer.map(|node| {
            let value = self.value(node);
            match declared {
                Some(ty) => self.expect(value, ty),
                None if introducer == Introducer::Const => value,
                None => self.concretize(value),
            }
        });
        let name = self.text(written.name);
        let needs_value = matches!(introducer, Introducer::Const | Introducer::Let);
        let ty = match (declared, initializer) {
            (_, None) if needs_value => {
                let message = format!("`{name}` needs a value, as it is a `{}`", introducer.text());
                self.no_type(written.name.span, message)
            }
            (None, None) => self.no_type(
                written.name.span,
                format!("`{name}` needs a type or a value"),
            ),
            (Some(ty), _) => ty,
            (_, Some(value)) => self.ty(value),
        };
        let id = self.add_variable(written.name, introducer, ty, storage);
        self.tree.variables[id].initializer = initializer;
        if let Some(value) = initializer {
            self.check_timing(id, value);
        }
        id
    }

    /// A `const` is computed as the module is compiled, and any other global as the pipeline is made.
    fn check_timing(&mut self, id: VariableId, value: ExpressionId) {
        let message = match self.variables.introducers[id] {
            _ if self.ty(value) == Type::Error => return,
            Introducer::Const if self.tree.fixed_constant(value).is_none() => {
                "a `const` needs a constant value"
            }
            _ if self.is_global(id) && self.tree[value].constant.is_none() => {
                "a global's value can depend only on constants and overrides"
            }
            _ => return,
        };
        let mut error = Diagnostic::error(self.tree[value].span, message);
        if !self.is_global(id) {
            error = error.help("use `let` for a value that is computed as the shader runs");
        }
        self.tree.variables[id].initializer = Some(self.refuse(error));
    }

    /// The address space that a `var` names, and whether it can be written.
    fn written_space(&mut self, written: &syntax::Variable) -> Option<(Storage, bool)> {
        if let Some(&extra) = written.template.get(2) {
            self.report.error(
                self.span(extra),
                "`var` takes an address space and an access mode, and no more",
            );
        }
        self.address_space(*written.template.first()?, written.template.get(1).copied())
    }

    pub(super) fn local_variable(&mut self, written: &syntax::Variable) -> VariableId {
        let span = written.name.span;
        if let Some((storage, _)) = self.written_space(written)
            && storage != Storage::Local
        {
            self.report.error(
                self.span(written.template[0]),
                "a `var` of this address space must be outside functions",
            );
        }
        let id = self.typed_variable(written, Storage::Local);
        let ty = self.tree[id].ty;
        match written.introducer {
            Introducer::Override => self
                .report
                .error(span, "an `override` must be outside functions"),
            Introducer::Var => self.check_storage(id, true),
            _ if types::is_plain(ty) && !types::is_constructible(&self.tree.types, ty) => {
                self.report
                    .error(span, format!("`{}` cannot be copied", self.type_name(ty)));
            }
            _ => {}
        }
        if let (Type::Pointer(_), Some(pointer)) = (ty, self.tree[id].initializer) {
            self.variables.roots[id] = self.variables.root(&self.tree, pointer);
        }
        self.variables.keywords[id] = Some(written.keyword);
        self.declare(written.name, Symbol::Variable(id));
        id
    }

    fn check_storage(&mut self, id: VariableId, can_write: bool) {
        let Variable {
            ty, storage, span, ..
        } = self.tree[id];
        let place = Pointer {
            pointee: ty,
            storage,
            can_write,
        };
        if !self.may_store(place, span) {
            self.tree.variables[id].ty = Type::Error;
        } else if !matches!(storage, Storage::Uniform | Storage::Buffer) {
            self.tree.variables[id].ty = self.of_value_size(ty, span);
        }
    }

    pub(super) fn global_variable(
        &mut self,
        written: &syntax::Variable,
        attributes: &'a [Attribute],
    ) -> VariableId {
        if written.introducer == Introducer::Var {
            return self.global_var(written, attributes);
        }
        let id = self.typed_variable(written, Storage::Private);
        match written.introducer {
            Introducer::Override => self.overridable(id, attributes),
            Introducer::Let => {
                let error =
                    Diagnostic::error(written.name.span, "a `let` must be inside a function");
                self.report.add(error.help("write `const`"));
            }
            _ => {
                self.attributes(attributes, "a `const`", []);
            }
        }
        id
    }

    fn global_var(
        &mut self,
        written: &syntax::Variable,
        attributes: &'a [Attribute],
    ) -> VariableId {
        let span = written.name.span;
        let space = self.written_space(written);
        let (storage, can_write) = space.unwrap_or((Storage::Uniform, false));
        let id = self.typed_variable(written, storage);
        let ty = self.tree[id].ty;
        let is_handle = matches!(ty, Type::Opaque(_));
        let error = |message| Diagnostic::error(span, message);
        let fault = match space {
            _ if ty == Type::Error => None,
            None if !written.template.is_empty() => None,
            None if !is_handle => Some(
                error("a `var` outside functions needs an address space")
                    .help("write `var<private>`, or `var<uniform>` for what the host sets"),
            ),
            Some(_) if is_handle => Some(
                error("a texture or a sampler takes no address space").help("write a plain `var`"),
            ),
            Some((Storage::Local, _)) => Some(error("a `var<function>` must be inside a function")),
            _ if written.initializer.is_some() && storage != Storage::Private => Some(error(
                "of the global variables, only a `private` one can be given a value",
            )),
            _ => None,
        };
        let is_resource = matches!(storage, Storage::Uniform | Storage::Buffer);
        if let Some(error) = fault {
            self.report.add(error);
            self.tree.variables[id].ty = Type::Error;
            return id;
        } else if space.is_some() {
            self.check_storage(id, can_write);
        } else if !is_handle {
            self.tree.variables[id].ty = Type::Error;
            return id;
        }
        if is_resource {
            self.resource(id, can_write, attributes);
        } else {
            self.attributes(attributes, "a variable that the host does not bind", []);
        }
        if let Some(Length::Specialized(length, _)) =
            self.tree.types.as_array(ty).map(|array| array.length)
        {
            self.interface.sized_arrays.push(SizedArray {
                name: self.text(written.name).into(),
                length: self.written_lengths[&length].clone(),
            });
        }
        id
    }

    fn resource(&mut self, id: VariableId, can_write: bool, attributes: &'a [Attribute]) {
        let found = self.attributes(attributes, "a resource", ["group", "binding"]);
        if found.iter().any(Option::is_none) {
            let error = Diagnostic::error(
                self.tree[id].span,
                "a resource needs `@group` and `@binding`",
            );
            self.report
                .add(error.help("put `@group(0) @binding(0)` before it, with numbers of its own"));
        }
        let [group, binding] =
            found.map(|attribute| self.attribute_number(attribute?, 0, u32::MAX));
        let variable = &mut self.tree.variables[id];
        let facts = &mut variable.attributes;
        facts.resource.set = group.unwrap_or(0);
        facts.resource.binding = binding;
        let mut form = ResourceForm::Other;
        match variable.ty {
            Type::Opaque(Opaque::Formatted(_, texels)) => {
                facts.resource.format = Some(texels.format);
                facts.memory.is_read_only = !texels.can_write;
                facts.memory.is_write_only = !texels.can_read;
                if texels.is_bgra {
                    form = ResourceForm::BgraTexture;
                }
            }
            Type::Opaque(Opaque::External) => form = ResourceForm::ExternalTexture,
            Type::Opaque(Opaque::Sampler { is_shadow: true }) => {
                form = ResourceForm::ComparisonSampler
            }
            Type::Opaque(_) => {}
            _ => {
                form = ResourceForm::Buffer;
                facts.resource.is_buffer = true;
                facts.placement.packing = Some(Packing::WebGpu);
                facts.memory.is_read_only = variable.storage == Storage::Buffer && !can_write;
            }
        }
        let name = self.tree.names[variable.name].into();
        self.interface.resources.push(Resource { name, form });
    }

    /// In the tree an override is a specialization constant, whose default is a plain number. The
    /// interface keeps the default as it was written, since that may depend on other overrides.
    fn overridable(&mut self, id: VariableId, attributes: &'a [Attribute]) {
        let [number] = self.attributes(attributes, "an override", ["id"]);
        let number = number.and_then(|attribute| self.attribute_number(attribute, 0, 65535));
        let Variable {
            ty,
            span,
            initializer,
            name,
            ..
        } = self.tree[id];
        let Some(shape) = ty.shape().filter(|shape| shape.is_scalar()) else {
            if ty != Type::Error {
                let message = format!(
                    "an override must be a number or a `bool`, not `{}`",
                    self.type_name(ty)
                );
                self.tree.variables[id].ty = self.no_type(span, message);
            }
            return;
        };
        let bits = initializer.and_then(|value| self.tree.constant(value));
        let value = bits
            .map(|bits| shape.scalar.decode(bits[0]))
            .filter(|value| value.is_finite());
        let chosen = self.overrides.get(&self.tree.names[name]).copied();
        // Where there is no default, 1 is a length, a divisor and a scale that does no harm.
        let stand_in = shape.scalar.encode(chosen.or(value).unwrap_or(1.0));
        self.tree.variables[id].initializer = Some(self.tree.add_literal(ty, &[stand_in], span));
        self.tree.variables[id].attributes.specialization_id = number;
        let default = initializer.map(|value| self.spell(value));
        if let Some(value) = initializer
            && self.tree[value].is_specialized
            && self.consumer == Consumer::Vulkan
        {
            self.warn_fixed(value, "this default");
        }
        self.interface.overrides.push(Override {
            name: self.tree.names[name].into(),
            id: 0,
            has_written_id: number.is_some(),
            scalar: shape.scalar,
            default,
            value,
        });
    }

    fn warn_fixed(&mut self, value: ExpressionId, what: &str) {
        let message = format!(
            "SPIR-V cannot compute {what} from overrides, so it is computed from their defaults"
        );
        self.report
            .add(Diagnostic::warning(self.tree[value].span, message));
    }

    /// Gives each override that has no `@id` the lowest that is free.
    pub(super) fn number_overrides(&mut self) {
        let mut ids: Vec<VariableId> = self.tree.variables.ids().collect();
        ids.retain(|&id| self.variables.introducers[id] == Introducer::Override);
        let mut holders = FxHashMap::default();
        for &id in &ids {
            if let Some(number) = self.tree[id].attributes.specialization_id
                && let Some(first) = holders.insert(number, id)
            {
                let error =
                    Diagnostic::error(self.tree[id].span, format!("`@id({number})` is used twice"));
                self.report
                    .add(error.label(self.tree[first].span, "also used here"));
            }
        }
        let mut free = (0..).filter(|number| !holders.contains_key(number));
        let mut numbers = FxHashMap::default();
        for id in ids {
            let variable = &mut self.tree.variables[id];
            let number = variable
                .attributes
                .specialization_id
                .or_else(|| free.next());
            variable.attributes.specialization_id = number;
            numbers
                .entry(&self.tree.names[variable.name])
                .or_insert(number);
        }
        for described in &mut self.interface.overrides {
            described.id = numbers
                .get(&*described.name)
                .copied()
                .flatten()
                .unwrap_or(0);
        }
    }

    /// An expression of constants and overrides, as WGSL that needs no other declaration.
    pub(super) fn spell(&mut self, value: ExpressionId) -> String {
        spelling::spell(&self.tree, value).unwrap_or_else(|| {
            if self.ty(value) != Type::Error {
                let message =
                    "Shaderscope cannot carry this expression of overrides into its output";
                let error = Diagnostic::error(self.tree[value].span, message);
                self.report
                    .add(error.help("split it into overrides of its parts, without structs"));
            }
            String::new()
        })
    }

    /// The length of an array, where that depends on an override.
    pub(super) fn overridden_length(&mut self, value: ExpressionId) -> Length {
        let named = match self.tree[value].kind {
            ExpressionKind::Variable(id) => Some(id),
            _ => None,
        };
        let default = self.default_size(value);
        if let Some(&length) = named.and_then(|id| self.lengths.get(&id)) {
            return Length::Specialized(length, default);
        }
        let mut length = value;
        if self.consumer != Consumer::Vulkan || !self.vulkan_computes(value) {
            length = self.stand_in_override(value, named);
        }
        let written = self.spell(value);
        self.written_lengths.insert(length, written);
        self.lengths.extend(named.map(|id| (id, length)));
        Length::Specialized(length, default)
    }

    /// The side of a workgroup. Only Vulkan's SPIR-V computes it; the interface has it for WGSL.
    pub(super) fn size_for_consumer(&mut self, side: ExpressionId) -> ExpressionId {
        if self.consumer == Consumer::Vulkan && self.vulkan_computes(side) {
            return side;
        }
        let default = self.default_size(side);
        self.tree
            .add_literal(self.ty(side), &[default.into()], self.tree[side].span)
    }

    /// A size at the overrides' defaults. They may give none that is valid, if the host always sets them.
    fn default_size(&self, size: ExpressionId) -> u32 {
        let default = self.tree.integer(size).unwrap_or(1);
        if (1..=limits::COMPONENTS as i64).contains(&default) {
            default as u32
        } else {
            1
        }
    }

    /// Whether SPIR-V can compute the size outside a function. If not, it warns.
    fn vulkan_computes(&mut self, size: ExpressionId) -> bool {
        use BinaryOperator::{Add, Divide, Multiply, Subtract};
        let mut pending = vec![size];
        while let Some(id) = pending.pop() {
            let is_simple = match self.tree[id].kind {
                _ if self.tree.fixed_constant(id).is_some() => continue,
                ExpressionKind::Binary(operator, ..) => {
                    matches!(operator, Add | Subtract | Multiply | Divide)
                }
                ExpressionKind::Variable(_) | ExpressionKind::Construct(_) => true,
                _ => false,
            };
            if !is_simple || !self.ty(id).is_integer_scalar() {
                self.warn_fixed(size, "this size");
                return false;
            }
            pending.extend(self.tree[id].kind.operands());
        }
        self.tree.integer(size) == Some(self.default_size(size).into())
    }

    /// A specialization constant of its own for a length. The optimizer then assumes nothing about
    /// the length, and fixing it for naga leaves the source's overrides free.
    fn stand_in_override(
        &mut self,
        length: ExpressionId,
        named: Option<VariableId>,
    ) -> ExpressionId {
        let span = self.tree[length].span;
        let ty = self.ty(length);
        let name = match named {
            Some(id) => self.tree[id].name,
            None => self.tree.names.intern("…"),
        };
        let id = self.add_variable(
            Word { name, span },
            Introducer::Override,
            ty,
            Storage::Private,
        );
        let default = self.default_size(length);
        self.tree.variables[id].initializer =
            Some(self.tree.add_literal(ty, &[default.into()], span));
        self.variable_value(id, span)
    }
}
