//! Declarations outside functions, and the variables among them.

use super::binding::Bound;
use super::reach::UnitId;
use super::scope::{Entity, Found, SpaceId};
use super::{Checker, Value, attribute};
use crate::syntax::{self, Declaration, Declarator, Variables, Word};
use crate::types::{Form, Numeric, Object, RecordId, Ty};
use rustc_hash::FxHashMap;
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::attributes::{BlockAttributes, Placement};
use shaderscope_tree::types::layout::{Measurer, Packing, Rules};
use shaderscope_tree::types::{Member, StructId, Type};
use shaderscope_tree::{ExpressionKind, FunctionId, Storage, VariableId};

#[derive(Default)]
pub struct Globals {
    pub bound: Vec<Bound>,
    /// The counter of each buffer that has one.
    pub counters: FxHashMap<VariableId, VariableId>,
    /// The buffer of the uniforms that are in no `cbuffer`.
    loose: Option<ConstantBuffer>,
    /// The array of registers that stores a matrix, by its buffer and its position, where the tree's
    /// own type for it would be laid out in another way.
    pub matrices: FxHashMap<(VariableId, u32), Ty>,
    /// The array through which each type of resource is taken from a heap.
    pub heaps: Vec<(Object, VariableId)>,
    /// The arrays of counters that go with those.
    pub heap_counters: Vec<VariableId>,
    /// The calls in initializers, each with its declaration.
    pub calls: Vec<(UnitId, FunctionId, Span)>,
    /// The static members that are declared, and may be defined outside their struct.
    announced: FxHashMap<VariableId, UnitId>,
}

struct ConstantBuffer {
    variable: VariableId,
    block: StructId,
    members: Vec<Member>,
    packing: Packing,
    unit: UnitId,
}

/// A global, with its type worked out.
#[derive(Clone, Copy)]
pub struct Global<'a> {
    pub variables: &'a Variables,
    pub declarator: &'a Declarator,
    pub ty: Ty,
    pub is_row_major: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn global_declarations(&mut self, declarations: &'a [Declaration]) {
        for declaration in declarations {
            self.in_new_unit(|checker| checker.declaration(declaration, None));
            self.check_bodies();
        }
    }

    /// `record` is the struct that holds it.
    pub(super) fn declaration(&mut self, declaration: &'a Declaration, record: Option<RecordId>) {
        match declaration {
            Declaration::Variables(variables) => self.global_variables(variables, &mut None),
            Declaration::Function(function) => self.function(function, record),
            Declaration::Template(template) => self.template(template, record),
            Declaration::Buffer(buffer) => self.constant_buffer(buffer),
            Declaration::Typedef(typedef) => {
                let (base, is_row_major) = self.ordered_specifier(&typedef.specifier);
                for declarator in &typedef.declarators {
                    let ty = self.with_lengths(base, &declarator.lengths, declarator.path.span);
                    self.declare(declarator.word(), Entity::Type(ty, is_row_major));
                }
            }
            Declaration::Namespace(None, members) => self.global_declarations(members),
            Declaration::Namespace(Some(word), members) => {
                let space = match self.own_entry(word.name).map(|entry| entry.entity) {
                    Some(Entity::Namespace(space)) => space,
                    _ => {
                        let space = self.add_space();
                        self.declare(*word, Entity::Namespace(space));
                        space
                    }
                };
                self.in_space(space, |checker| checker.global_declarations(members));
            }
            Declaration::UsingNamespace(path) | Declaration::Using(path) => {
                match (self.resolve(path), declaration) {
                    (Found::Entity(Entity::Namespace(space)), Declaration::UsingNamespace(_)) => {
                        self.spaces[self.space].opened.push(space)
                    }
                    (Found::Entity(entity), Declaration::Using(_)) => {
                        self.declare(path.last.word, entity)
                    }
                    (Found::Failed, _) => {}
                    _ => self.report.error(path.span, "`using` cannot name this"),
                }
            }
            Declaration::Text(word, text) => self.declare(*word, Entity::Text(*text)),
            Declaration::StaticAssert(condition) => {
                if self.constant_integer(condition, "a static assertion") == Some(0) {
                    self.report
                        .error(condition.span, "this static assertion fails");
                }
            }
        }
    }

    /// `buffer` is the `cbuffer` that holds them.
    fn global_variables(&mut self, variables: &'a Variables, buffer: &mut Option<ConstantBuffer>) {
        let specifier = &variables.specifier;
        self.forbid_modifiers(specifier, &["in", "out", "inout"], "a global");
        if specifier.modifiers.has("static") {
            self.forbid_modifiers(specifier, &["uniform", "extern"], "a `static` global");
        }
        self.check_attributes(&variables.attributes);
        let (base, order) = self.ordered_specifier(specifier);
        let is_row_major = order.unwrap_or(specifier.is_row_major_by_default);
        let shared_unit = self.unit;
        for declarator in &variables.declarators {
            self.in_new_unit(|checker| {
                checker.depend_on(shared_unit);
                let is_own = specifier
                    .modifiers
                    .find(&["static", "groupshared"])
                    .is_some()
                    || !declarator.path.holders.is_empty();
                if is_own || attribute::find(&variables.attributes, "vk::constant_id").is_some() {
                    return checker.own_global(variables, declarator, base);
                }
                let ty = checker.with_lengths(base, &declarator.lengths, declarator.path.span);
                checker.provided_global(
                    Global {
                        variables,
                        declarator,
                        ty,
                        is_row_major,
                    },
                    buffer,
                );
            });
        }
    }

    /// A global that the host does not provide.
    fn own_global(&mut self, variables: &'a Variables, declarator: &'a Declarator, base: Ty) {
        let word = declarator.word();
        let modifiers = variables.specifier.modifiers;
        let Ok(holder) = self.holder(&declarator.path) else {
            return;
        };
        let (mut ty, mut first) = self.in_space(holder.unwrap_or(self.space), |checker| {
            checker.typed_initializer(declarator, base)
        });
        if self.types.has_objects(ty) {
            return self.static_resource(word, first);
        }
        self.forbid_width(&declarator.annotations);
        let is_shared = modifiers.has("groupshared");
        if is_shared {
            self.require_stage(ExecutionModel::GLCompute, "groupshared", word.span);
            if let Some(first) = first.take() {
                self.report.add(Diagnostic::warning(
                    first.span,
                    "`groupshared` memory has no first value, so this is ignored",
                ));
            }
        }
        let specialization_id = self.number_in(&variables.attributes, "vk::constant_id");
        if specialization_id.is_some()
            && !first.is_some_and(|first| self.is_constant(first) && self.types.is_leaf(ty))
        {
            ty = self.no_type(
                word.span,
                "a specialization constant must be a scalar with a constant value",
            );
        }
        let id = match holder {
            Some(space) => {
                let Some(id) = self.announced_member(space, word, ty) else {
                    return self.report.error(
                        word.span,
                        "no static member of this name and type is declared there",
                    );
                };
                id
            }
            None => {
                let id = self.add_variable(
                    word,
                    ty,
                    if is_shared {
                        Storage::Shared
                    } else {
                        Storage::Private
                    },
                );
                self.declare(word, Entity::Variable(id, ty));
                self.globals.announced.insert(id, self.unit);
                id
            }
        };
        let variable = &mut self.tree.variables[id];
        variable.initializer = first.map(|first| first.id).or(variable.initializer);
        variable.attributes.is_constant = modifiers.has("const") || specialization_id.is_some();
        variable.attributes.is_precise = modifiers.has("precise");
        variable.attributes.specialization_id = specialization_id;
        if first.is_some_and(|first| self.has_effects(first)) {
            self.interface.always_run.push(self.unit);
        }
    }

    pub(super) fn static_resource(&mut self, word: Word, first: Option<Value>) {
        let alias = match first {
            Some(first) if !self.has_effects(first) && self.is_fixed_resource(first) => first,
            _ => self.unsupported(
                word.span,
                "a `static` resource, unless it is another name for global ones",
            ),
        };
        self.declare(word, Entity::Alias(alias));
    }

    fn announced_member(&mut self, space: SpaceId, word: Word, ty: Ty) -> Option<VariableId> {
        let Entity::Variable(id, declared) = self.entry_in(space, word.name)?.entity else {
            return None;
        };
        let unit = self
            .globals
            .announced
            .remove(&id)
            .filter(|_| declared == ty)?;
        self.units[unit].names.push(self.unit);
        Some(id)
    }

    /// Whether a resource is the same one wherever its expression is put.
    fn is_fixed_resource(&self, resource: Value) -> bool {
        let mut pending = vec![resource.id];
        while let Some(id) = pending.pop() {
            if let Some(parts) = self.bundles.get(&id) {
                pending.extend(parts.iter().map(|part| part.id));
            }
            match self.tree[id].kind {
                _ if self.choices.contains_key(&id) => return false,
                _ if self.tree[id].constant.is_some() => {}
                ExpressionKind::Variable(variable)
                    if !matches!(
                        self.tree[variable].storage,
                        Storage::Uniform | Storage::Buffer
                    ) =>
                {
                    return false;
                }
                ref kind => pending.extend(kind.operands()),
            }
        }
        true
    }

    fn provided_global(&mut self, global: Global<'a>, buffer: &mut Option<ConstantBuffer>) {
        let Global {
            variables,
            declarator,
            ty,
            ..
        } = global;
        let word = declarator.word();
        self.forbid_width(&declarator.annotations);
        let is_push_constant =
            attribute::find(&variables.attributes, "vk::push_constant").is_some();
        if self.is_bundle(ty) {
            return self.global_bundle(global);
        } else if self.types.has_objects(ty) || is_push_constant {
            let entity = self.resource(global, word, is_push_constant, 0);
            return self.declare(word, entity);
        }
        if let Some(initializer) = &declarator.initializer {
            self.in_new_unit(|checker| checker.initializer(initializer, ty));
            let warning = Diagnostic::warning(
                initializer.span,
                format!(
                    "`{}` is a uniform, so this value is ignored",
                    self.text(word.name)
                ),
            );
            self.report
                .add(warning.help("to make it a constant, write `static const`"));
        }
        let mut offset = declarator.annotations.offset;
        if let (Some((_, span)), None) = (offset, &buffer) {
            self.report
                .error(span, "only a member of a `cbuffer` can have `packoffset`");
        }
        for register in &declarator.annotations.registers {
            match register.slot {
                Some(('c', number @ ..4096)) if buffer.is_none() => {
                    offset = Some((16 * number, register.span))
                }
                Some(('c' | 'i' | 'b', _)) => {}
                _ if ty == Ty::Error => {}
                _ => self
                    .report
                    .error(register.span, "numbers take a register such as `c0`"),
            }
        }
        let offset = self
            .number_in(&variables.attributes, "vk::offset")
            .or(offset.map(|(bytes, _)| bytes));
        let entity = match buffer {
            Some(buffer) => self.add_uniform(buffer, word, ty, global.is_row_major, offset),
            // It may be a resource that is not supported, which takes no room among the others.
            None if ty == Ty::Error => Entity::Alias(self.poison(word.span)),
            None => self.add_loose_uniform(word, ty, global.is_row_major, offset),
        };
        self.declare(word, entity);
    }

    pub(super) fn add_loose_uniform(
        &mut self,
        word: Word,
        ty: Ty,
        is_row_major: bool,
        offset: Option<u32>,
    ) -> Entity {
        let mut buffer = self.globals.loose.take().unwrap_or_else(|| {
            let name = self.made_up_word("Globals", word.span);
            let buffer = self.in_new_unit(|checker| checker.start_buffer(name, false));
            self.globals
                .bound
                .insert(0, Bound::new(buffer.variable, 'b'));
            buffer
        });
        let entity = self.add_uniform(&mut buffer, word, ty, is_row_major, offset);
        self.globals.loose = Some(buffer);
        entity
    }

    pub(super) fn finish_loose_uniforms(&mut self) {
        if let Some(buffer) = self.globals.loose.take() {
            self.finish_buffer(buffer);
        }
    }

    fn start_buffer(&mut self, name: Word, is_texture_buffer: bool) -> ConstantBuffer {
        let packing = Packing::ConstantBuffer;
        let placement = Placement {
            packing: Some(packing),
            ..Placement::default()
        };
        let attributes = BlockAttributes {
            is_storage_buffer: is_texture_buffer,
            placement,
            ..BlockAttributes::default()
        };
        let block = self
            .tree
            .types
            .add_struct(Some(name.name), name.span, Some(attributes));
        let variable = self.add_variable(
            name,
            Ty::Void,
            if is_texture_buffer {
                Storage::Buffer
            } else {
                Storage::Uniform
            },
        );
        self.tree.variables[variable].ty = Type::Struct(block);
        self.tree.variables[variable].attributes.memory.is_read_only = is_texture_buffer;
        ConstantBuffer {
            variable,
            block,
            members: Vec::new(),
            packing,
            unit: self.unit,
        }
    }

    fn add_uniform(
        &mut self,
        buffer: &mut ConstantBuffer,
        word: Word,
        mut ty: Ty,
        is_row_major: bool,
        offset: Option<u32>,
    ) -> Entity {
        // Each member moves the later ones, so to reach one is to reach all.
        self.depend_on(buffer.unit);
        self.units[buffer.unit].names.push(self.unit);
        if !self.is_complete(ty, word.span) {
            ty = Ty::Error;
        }
        let mut stored = ty;
        if let Ty::Numeric(Numeric {
            kind,
            form: form @ Form::Matrix(rows, columns),
        }) = ty
            && !(form.is_grid() && (kind.is_float() || is_row_major))
        {
            let (registers, lanes) = if is_row_major {
                (rows, columns)
            } else {
                (columns, rows)
            };
            if registers > 1 {
                stored = self
                    .types
                    .array(Ty::lanes(kind, lanes), Some(registers.into()));
                self.globals
                    .matrices
                    .insert((buffer.variable, buffer.members.len() as u32), stored);
            }
        }
        self.check_layout(stored, is_row_major, buffer.packing, word.span);
        let mut member = Member::new(word.name, word.span, self.lower(stored));
        member.attributes.placement.is_row_major = Some(!is_row_major);
        member.attributes.placement.offset = offset;
        member.attributes.memory = self.tree[buffer.variable].attributes.memory;
        buffer.members.push(member);
        Entity::Uniform(buffer.variable, buffer.members.len() as u32 - 1, ty)
    }

    /// Reads a matrix whose registers are its columns, or have one number each.
    pub(super) fn matrix_of_registers(&mut self, registers: Value, ty: Ty) -> Value {
        let by_rows = self.cells_by_columns(registers);
        self.holding(|checker| checker.assemble(ty, &by_rows, registers.span))
    }

    fn finish_buffer(&mut self, mut buffer: ConstantBuffer) {
        let rules = Rules {
            packing: buffer.packing,
            is_row_major: false,
        };
        let mut measurer = Measurer::default();
        // Members that give no offset come after all those that do.
        let mut ordered: Vec<usize> = (0..buffer.members.len()).collect();
        ordered.sort_by_key(|&position| {
            buffer.members[position]
                .attributes
                .placement
                .offset
                .unwrap_or(u32::MAX)
        });
        let is_placed = |member: &Member| member.attributes.placement.offset.is_some();
        if buffer.members.iter().any(is_placed) {
            let sorted: Vec<Member> = ordered
                .iter()
                .map(|&position| buffer.members[position].clone())
                .collect();
            let (places, _) = measurer.place_members(&self.tree.types, &sorted, rules);
            let mut end = 0;
            for (&position, (offset, extent)) in ordered.iter().zip(places) {
                let member = &mut buffer.members[position];
                if offset < end {
                    self.report
                        .error(member.span, "this overlaps another member of the buffer");
                } else if member
                    .attributes
                    .placement
                    .offset
                    .is_some_and(|given| u64::from(given) != offset)
                {
                    self.report.error(
                        member.span,
                        "at this offset the member would cross from one register into the next",
                    );
                }
                end = offset + extent.size;
                member.attributes.placement.offset = Some(offset as u32);
            }
        }
        if measurer
            .place_members(&self.tree.types, &buffer.members, rules)
            .1
            .size
            > i32::MAX as u64
        {
            self.report.error(
                self.tree[buffer.variable].span,
                "the uniforms are too large: the limit is 2 GiB",
            );
        }
        self.tree.types.set_members(buffer.block, buffer.members);
    }

    fn constant_buffer(&mut self, written: &'a syntax::Buffer) {
        self.check_attributes(&written.attributes);
        let started = self.start_buffer(written.name, written.is_texture_buffer);
        let class = if written.is_texture_buffer { 't' } else { 'b' };
        if attribute::find(&written.attributes, "vk::push_constant").is_some() {
            self.tree.variables[started.variable]
                .attributes
                .resource
                .is_push_constant = true;
        } else {
            self.add_bound(
                started.variable,
                class,
                &written.attributes,
                &written.annotations,
            );
        }
        let mut buffer = Some(started);
        for member in &written.members {
            self.in_new_unit(|checker| match member {
                Declaration::Variables(variables) => {
                    checker.global_variables(variables, &mut buffer)
                }
                Declaration::Namespace(Some(word), _) => {
                    let message = "Shaderscope does not support namespaces in a `cbuffer`";
                    checker.report.error(word.span, message);
                    // Its members would be reported as missing.
                    checker.report.close();
                }
                _ => checker.declaration(member, None),
            });
        }
        if let Some(buffer) = buffer {
            self.finish_buffer(buffer);
        }
    }

    /// Refuses the matrices that the tree holds as vectors or arrays, where those are laid out
    /// in another way than Direct3D's matrix is.
    pub(super) fn check_layout(
        &mut self,
        ty: Ty,
        is_row_major: bool,
        packing: Packing,
        span: Span,
    ) {
        match self.types.innermost(ty) {
            Ty::Numeric(Numeric {
                kind,
                form: form @ Form::Matrix(rows, columns),
            }) => {
                let registers = if is_row_major { rows } else { columns };
                if form.is_grid() && !kind.is_float() && !is_row_major {
                    self.unsupported(
                        span,
                        "column-major matrices of integers or bools in a buffer",
                    );
                } else if !form.is_grid() && registers > 1 && packing == Packing::ConstantBuffer {
                    self.unsupported(
                        span,
                        "matrices with one number in each register of a constant buffer",
                    );
                }
            }
            Ty::Record(id) if self.spend(self.types.records[id].parts.len(), span) => {
                if self.types.records[id].parts.is_empty() {
                    self.unsupported(span, "empty structs in a buffer");
                }
                for part in self.types.records[id].parts.clone() {
                    self.check_layout(part.ty, part.is_row_major, packing, part.word.span);
                }
            }
            _ => {}
        }
    }
}
