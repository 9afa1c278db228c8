//! Interface blocks: uniform and storage buffers, push constants, buffer references, and groups of
//! inputs or outputs.

use super::Checker;
use super::specifier::DeclaredMember;
use crate::ProgramKind;
use crate::builtins::{PRIMITIVE_MEMBERS, VariableRow, vertex_members};
use crate::profile::words::Keyword;
use crate::profile::{Extension, feature, only_with, sksl_rule};
use crate::qualifiers::Layout::{
    self, Align, Binding, BufferReference, DescriptorHeap, Location, Offset, Packing, PushConstant,
    ReferenceAlign, RowMajor, Set, Stream,
};
use crate::qualifiers::{Qualifiers, Words};
use crate::syntax::{BaseType, Block, Identifier};
use shaderscope_ir::{Diagnostic, IS_COMPLETE, Span, sort_by_ranks};
use shaderscope_tree::types::layout::{Packing as Rule, Rules};
use shaderscope_tree::types::{Member, StructId, Type};
use shaderscope_tree::{Storage, Symbol};

/// Offsets and strides are 32-bit numbers in SPIR-V.
const MOST_BYTES: u64 = i32::MAX as u64;

impl Checker<'_> {
    pub(super) fn interface_block(&mut self, block: &Block) {
        let mut qualifiers = self.qualifiers(&block.qualifiers);
        let storage = self.storage(&qualifiers);
        let span = block.name.span;
        match storage {
            _ if IS_COMPLETE && qualifiers.words.has_any(Words::PASSED) && self.is_global() => {
                self.check_passed(&block.qualifiers, &mut qualifiers, span)
            }
            Storage::Buffer if IS_COMPLETE && qualifiers.has_layout(Layout::ShaderRecord) => {
                self.check_shader_record(block, &mut qualifiers)
            }
            Storage::Uniform | Storage::Buffer => {
                self.check_buffer_qualifiers(block, &mut qualifiers, storage)
            }
            Storage::Input | Storage::Output if self.is_pipeline_end(storage) => {
                self.error(
                    span,
                    format!("{} cannot be a block", self.describe_varying(storage)),
                );
            }
            Storage::Input | Storage::Output => {
                self.require(feature::IO_BLOCKS, "a block of inputs or outputs", span);
                self.check_varying_qualifiers(&block.qualifiers, &qualifiers, storage, span);
            }
            Storage::Local => {
                return self.error(span, "a block must be declared outside functions");
            }
            _ => return self.error(span, "a block must be `uniform`, `buffer`, `in` or `out`"),
        }
        if let Some((rows, instance)) = self.built_in_block(block.name, storage) {
            return self.redeclare_block(block, &qualifiers, storage, rows, instance);
        }
        // A reference is declared first, so that it can refer to itself.
        let id = self.declare_block(block.name, &qualifiers, storage);
        let is_reference = qualifiers.has_layout(BufferReference);
        match (block.members.is_empty(), is_reference) {
            (true, true) => return,
            (true, false) => {
                return self.error(
                    span,
                    "only a `buffer_reference` can be declared without its members",
                );
            }
            _ => {}
        }
        let members = self.block_members(block, &qualifiers, storage);
        let ty = self.finish_struct(id, members);
        if ty != Type::Error && matches!(storage, Storage::Uniform | Storage::Buffer) {
            self.check_offsets(id, &qualifiers);
        }
        match &block.instance {
            Some(instance) if is_reference => {
                self.error(instance.name.span, "a buffer reference has no instance")
            }
            _ if is_reference => {}
            _ => self.block_variable(block, ty, storage, qualifiers),
        }
    }

    /// Blocks of different storage may share a name, and a reference may have been announced
    /// before.
    fn declare_block(
        &mut self,
        name: Identifier,
        qualifiers: &Qualifiers,
        storage: Storage,
    ) -> StructId {
        let earlier = self.declared_here(name.name).map(|earlier| earlier.symbol);
        let is_reference = qualifiers.has_layout(BufferReference);
        if let Some(Symbol::Type(Type::Reference(id))) = earlier
            && is_reference
            && self.tree.types[id].members.is_empty()
        {
            self.tree.types.set_block(id, qualifiers.block_attributes());
            return id;
        }
        let id = self.tree.types.add_struct(
            Some(name.name),
            name.span,
            Some(qualifiers.block_attributes()),
        );
        let symbol = if is_reference {
            Symbol::Type(Type::Reference(id))
        } else {
            Symbol::Block(storage)
        };
        match earlier {
            Some(earlier @ Symbol::Block(_)) if earlier != symbol => self.bind(name, symbol),
            _ => self.declare(name, symbol),
        }
        id
    }

    fn check_buffer_qualifiers(
        &mut self,
        block: &Block,
        qualifiers: &mut Qualifiers,
        storage: Storage,
    ) {
        let words = Words::of(&[Keyword::Layout]);
        let span = block.name.span;
        if storage == Storage::Buffer {
            let layouts = [
                Packing,
                RowMajor,
                Set,
                Binding,
                Align,
                DescriptorHeap,
                BufferReference,
                ReferenceAlign,
            ];
            self.allow(
                &block.qualifiers,
                words.union(Words::MEMORY).and(&[Keyword::Buffer]),
                "a buffer",
            );
            self.allow_layout(qualifiers, &layouts, "a buffer");
            qualifiers.inherit(&self.buffer_defaults, &[Packing, RowMajor]);
        } else {
            self.require(feature::UNIFORM_BLOCKS, "a uniform block", span);
            self.allow(
                &block.qualifiers,
                words.and(&[Keyword::Uniform]),
                "a uniform block",
            );
            if qualifiers.has_layout(PushConstant) {
                self.allow_layout(
                    qualifiers,
                    &[Packing, RowMajor, Align, PushConstant],
                    "push constants",
                );
            } else {
                self.allow_layout(
                    qualifiers,
                    &[Packing, RowMajor, Set, Binding, Align, DescriptorHeap],
                    "a uniform block",
                );
                self.check_uniform_packing(qualifiers);
                qualifiers.inherit(&self.uniform_defaults, &[Packing, RowMajor]);
            }
        }
        if !qualifiers.has_layout(Packing) {
            let is_tight = storage == Storage::Buffer || qualifiers.has_layout(PushConstant);
            qualifiers.set(
                Packing,
                if is_tight { Rule::Std430 } else { Rule::Std140 } as u32,
                span,
            );
        }
    }

    pub(super) fn check_uniform_packing(&mut self, qualifiers: &Qualifiers) {
        if let Some(packing) = qualifiers
            .entry(Packing)
            .filter(|packing| packing.value == Rule::Std430 as u32)
        {
            self.require(
                only_with(&[Extension::ScalarLayout]),
                "`std430` for a uniform block",
                packing.span,
            );
        }
    }

    fn block_members(
        &mut self,
        block: &Block,
        outer: &Qualifiers,
        storage: Storage,
    ) -> Vec<DeclaredMember> {
        let plain = Words::PRECISION.and(&[Keyword::Layout, Keyword::Precise]);
        let (words, layouts): (Words, &[Layout]) = match storage {
            _ if self.profile.follows(sksl_rule::BLOCK_MEMBER_LAYOUTS) => {
                (plain, &[RowMajor, Offset, Binding, Location])
            }
            Storage::Uniform => (plain.and(&[Keyword::Uniform]), &[RowMajor, Offset, Align]),
            Storage::Buffer => (
                plain.union(Words::MEMORY).and(&[Keyword::Buffer]),
                &[RowMajor, Offset, Align],
            ),
            Storage::Private | Storage::Shared => (plain, &[]),
            _ => (self.varying_words(storage), self.varying_layouts(storage)),
        };
        let mut members = Vec::new();
        for line in &block.members {
            let mut qualifiers = self.qualifiers(&line.qualifiers);
            self.allow(&line.qualifiers, words, "a member of this block");
            self.allow_layout(&qualifiers, layouts, "a member of this block");
            let stream = outer
                .layout(Stream)
                .or(self.output_defaults.layout(Stream))
                .unwrap_or(0);
            if let Some(other) = qualifiers
                .entry(Stream)
                .filter(|entry| entry.value != stream)
            {
                self.error(
                    other.span,
                    "a member must be in the same stream as its block",
                );
            }
            if matches!(line.ty.base, BaseType::Struct(..)) {
                self.error(line.ty.span, "a struct cannot be defined inside a block");
            }
            let inherited = Words::MEMORY
                .union(Words::INTERPOLATION)
                .union(Words::AUXILIARY)
                .and(&[Keyword::Invariant, Keyword::PerPrimitive]);
            qualifiers.words = qualifiers.words.union(outer.words.among(inherited));
            qualifiers.inherit(outer, &[RowMajor, Align]);
            self.members(line, &qualifiers, &mut members);
        }
        let last = members.len().saturating_sub(1);
        for (index, member) in members.iter_mut().enumerate() {
            if !self.suits_block(member, storage, index == last) {
                member.ty = Type::Error;
            }
        }
        members
    }

    fn suits_block(&mut self, member: &DeclaredMember, storage: Storage, is_last: bool) -> bool {
        let element = self
            .tree
            .types
            .as_array(member.ty)
            .map_or(Type::Void, |array| array.element);
        let may_be_unsized = if storage == Storage::Buffer {
            is_last
        } else {
            self.has(feature::IMPLICIT_ARRAY_SIZES)
        };
        let problem = if self.tree.types.has_resources(member.ty) && !self.has(feature::BINDLESS) {
            "a block cannot hold samplers or images"
        } else if matches!(self.tree.types.innermost(member.ty), Type::Cooperative(_)) {
            "a block cannot hold a cooperative matrix"
        } else if self.has_unsized(element) || (self.has_unsized(member.ty) && !may_be_unsized) {
            "this array needs a size: only the last member of a buffer can go without"
        } else {
            if matches!(storage, Storage::Input | Storage::Output)
                && self.text(member.name) != "gl_CullPrimitiveEXT"
            {
                self.check_varying_type(member.ty, storage, &member.qualifiers, member.span);
            }
            return true;
        };
        self.error(member.span, problem);
        false
    }

    fn check_offsets(&mut self, id: StructId, qualifiers: &Qualifiers) {
        let rules = Rules::STD140.under(&qualifiers.placement());
        let types = &self.tree.types;
        let (places, whole) = self
            .measurer
            .place_members(types, &types[id].members, rules);
        let mut placed: Vec<(u64, u64, Span)> = Vec::new();
        for (position, (offset, extent)) in places.into_iter().enumerate() {
            let member = &types[id].members[position];
            let written = &self.member_qualifiers[id][position];
            let given = written.entry(Offset);
            if rules.packing == Rule::Unspecified
                && let Some(entry) = given.or(written.entry(Align))
            {
                self.report.error(
                    entry.span,
                    "`offset` and `align` need a block that is `std140` or `std430`",
                );
            } else if let Some(entry) =
                given.filter(|entry| u64::from(entry.value) % extent.alignment != 0)
            {
                self.report.error(
                    entry.span,
                    format!("this offset must be a multiple of {}", extent.alignment),
                );
            }
            placed.push((offset, offset.saturating_add(extent.size), member.span));
        }
        // Vulkan lets offsets come in any order.
        if self.uses_vulkan {
            sort_by_ranks(&mut placed, |&(offset, ..)| {
                [offset.try_into().unwrap_or(u32::MAX)]
            });
        }
        if let Some(pair) = placed.windows(2).find(|pair| pair[1].0 < pair[0].1) {
            let error =
                Diagnostic::error(pair[1].2, "this member starts before the end of another");
            self.report
                .add(error.label(pair[0].2, format!("this one ends at byte {}", pair[0].1)));
        }
        if whole.size > MOST_BYTES {
            self.report.error(
                types[id].span,
                "this block is too large: the limit is 2 GiB",
            );
        }
    }

    fn block_variable(
        &mut self,
        block: &Block,
        ty: Type,
        storage: Storage,
        qualifiers: Qualifiers,
    ) {
        let (name, ty) = match &block.instance {
            Some(instance) => (
                instance.name,
                self.with_dimensions(ty, &instance.dimensions),
            ),
            None => (block.name, ty),
        };
        let is_varying = matches!(storage, Storage::Input | Storage::Output);
        let ty = if is_varying {
            self.within_size_limit(ty, name.span)
        } else {
            ty
        };
        let variable = self.add_variable(name, ty, storage, qualifiers);
        if is_varying {
            self.finish_varying(variable);
        }
        self.check_sizes(variable);
        match (&block.instance, ty) {
            (Some(instance), _) if instance.initializer.is_some() => {
                self.error(name.span, "a block cannot have an initializer")
            }
            (Some(_), _) => self.declare(name, Symbol::Variable(variable)),
            (None, Type::Struct(id)) => {
                for position in 0..self.tree.types[id].members.len() {
                    let Member { name, span, .. } = self.tree.types[id].members[position];
                    self.declare(
                        Identifier { name, span },
                        Symbol::Member(variable, position as u32),
                    );
                }
            }
            _ => {}
        }
    }

    /// The members of the built-in block that has this name, and the array that is its instance.
    fn built_in_block(
        &self,
        name: Identifier,
        storage: Storage,
    ) -> Option<(&'static [VariableRow], Option<&'static str>)> {
        let vertices = vertex_members(&self.profile);
        Some(match (self.text(name.name), storage, self.profile.kind) {
            ("gl_MeshPerVertexEXT", Storage::Output, ProgramKind::Mesh) if IS_COMPLETE => {
                (vertices, Some("gl_MeshVerticesEXT"))
            }
            ("gl_MeshPerPrimitiveEXT", Storage::Output, ProgramKind::Mesh) if IS_COMPLETE => {
                (PRIMITIVE_MEMBERS, Some("gl_MeshPrimitivesEXT"))
            }
            ("gl_PerVertex", Storage::Input, _) => (vertices, Some("gl_in")),
            ("gl_PerVertex", Storage::Output, ProgramKind::TessControl) => {
                (vertices, Some("gl_out"))
            }
            ("gl_PerVertex", Storage::Output, _) => (vertices, None),
            _ => return None,
        })
    }

    /// A built-in block may be declared again, with some of its members, to qualify them or to size
    /// their arrays.
    fn redeclare_block(
        &mut self,
        block: &Block,
        qualifiers: &Qualifiers,
        storage: Storage,
        rows: &[VariableRow],
        wanted: Option<&str>,
    ) {
        let name = self.text(block.name.name).to_string();
        let members = self.block_members(block, qualifiers, storage);
        for member in &members {
            let row = rows.iter().find(|row| row.name == self.text(member.name));
            let expected = row.map(|row| self.row_type(row.ty));
            let outline = |ty: Type| (ty.is_array(), self.tree.types.innermost(ty));
            if expected.map(outline) != Some(outline(member.ty)) {
                return self.error(
                    member.span,
                    format!("`{name}` has no member of this name and type"),
                );
            }
        }
        let instance = block
            .instance
            .as_ref()
            .filter(|instance| instance.dimensions.len() == 1);
        if instance.map(|instance| self.text(instance.name.name)) != wanted
            || block.instance.is_some() != wanted.is_some()
        {
            let expected = wanted.map_or("no instance".into(), |name| {
                format!("the instance `{name}[]`")
            });
            return self.error(
                block.name.span,
                format!("this `{name}` must have {expected}"),
            );
        }
        let Some(instance) = instance else {
            for member in members {
                if let Some(variable) = self.built_in_variable(member.name, member.span) {
                    self.redeclare_built_in(
                        variable,
                        member.ty,
                        storage,
                        &member.qualifiers,
                        member.span,
                    );
                }
            }
            return;
        };
        match self.built_in_variable(instance.name.name, instance.name.span) {
            Some(variable) if !self.tree[variable].is_used => {
                let id = self.tree.types.add_struct(
                    Some(block.name.name),
                    block.name.span,
                    Some(qualifiers.block_attributes()),
                );
                self.set_members(id, members);
                self.tree.variables[variable].ty =
                    self.with_dimensions(Type::Struct(id), &instance.dimensions);
                self.size_vertex_array(variable);
            }
            _ => self.error(block.name.span, format!("`{name}` cannot be declared here")),
        }
    }
}
