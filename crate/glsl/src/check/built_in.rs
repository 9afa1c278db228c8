//! Makes variables and overloads from the rows of [`crate::builtins`], when the source first names
//! them.

use super::Checker;
use super::specifier::DeclaredMember;
use crate::ChannelType;
use crate::builtins::{
    CHANNELS, FAILED_ASSERTION, PRIMITIVE_MEMBERS, Source, VariableRow, layers, vertex_members,
};
use crate::profile::words::Keyword;
use crate::qualifiers::{Layout, Qualifiers, Words};
use crate::syntax::Identifier;
use crate::type_names::built_in_type;
use shaderscope_ir::spirv::BuiltIn;
use shaderscope_ir::{Bits, IS_COMPLETE, Id, Name, Scalar, Span};
use shaderscope_tree::attributes::BlockAttributes;
use shaderscope_tree::intrinsic::{Intrinsic, Overload};
use shaderscope_tree::types::{Dimension, Image, Length, Opaque, Type};
use shaderscope_tree::{ExpressionId, ExpressionKind, OverloadId, Storage, VariableId};

pub fn channel_sampler(channel: ChannelType) -> Type {
    Type::Opaque(Opaque::Combined(Image::plain(match channel {
        ChannelType::Flat => Dimension::Flat,
        ChannelType::Cube => Dimension::Cube,
        ChannelType::Volume => Dimension::Volume,
    })))
}

impl Checker<'_> {
    pub(super) fn built_in_functions(
        &mut self,
        name: Name,
    ) -> impl Iterator<Item = OverloadId> + use<> {
        let Self {
            tree,
            profile,
            built_in_overloads,
            ..
        } = self;
        let range = built_in_overloads[name].get_or_insert_with(|| {
            let first = tree.overloads.len();
            let text = &tree.names[name];
            let rows = layers(profile).flat_map(|layer| layer.functions);
            for row in rows.filter(|row| row.name == text && profile.has(row.feature)) {
                // An earlier row wins over a later one that takes the same types.
                let earlier = first..tree.overloads.len();
                row.expand(profile, &mut tree.types, |overload| {
                    let takes_same = |index| {
                        same_types(&tree.overloads[OverloadId::from_index(index)], &overload)
                    };
                    if !earlier.clone().any(takes_same) {
                        tree.overloads.push(overload);
                    }
                });
            }
            first..tree.overloads.len()
        });
        range.clone().map(OverloadId::from_index)
    }

    /// Whether a function of the source may take this built-in's name. Shaders that also run
    /// elsewhere than on Shadertoy bring an `st_assert` of their own.
    pub(super) fn gives_way(&mut self, name: Name) -> bool {
        self.built_in_functions(name)
            .any(|id| matches!(self.tree.overloads[id].intrinsic, Intrinsic::Assert))
    }

    pub(super) fn note_assertion(&mut self) {
        let name = self.tree.names.intern(FAILED_ASSERTION);
        self.tree.failed_assertion = self.built_in_variable(name, Span::NOWHERE);
        if let Some(variable) = self.tree.failed_assertion {
            self.tree.variables[variable].is_used = true;
        }
    }

    /// A use that is nowhere in the source sees the rows of every version.
    pub(super) fn built_in_variable(&mut self, name: Name, used_at: Span) -> Option<VariableId> {
        let text = self.text(name);
        let mut rows = layers(&self.profile).flat_map(|layer| layer.variables);
        let row =
            rows.find(|row| row.name == text && (used_at.file.is_none() || self.has(row.feature)))?;
        if self.built_in_variables[name].is_none() {
            self.uses_vulkan |= matches!(row.name, "gl_VertexIndex" | "gl_InstanceIndex");
            self.built_in_variables[name] = Some(self.make_built_in(name, row, used_at));
        }
        self.built_in_variables[name]
    }

    fn make_built_in(&mut self, name: Name, row: &VariableRow, used_at: Span) -> VariableId {
        let ty = match row.source {
            Source::InputVertices | Source::OutputVertices => {
                self.block_array_type("gl_PerVertex", vertex_members(&self.profile))
            }
            Source::OutputPrimitives if IS_COMPLETE => {
                self.block_array_type("gl_MeshPerPrimitiveEXT", PRIMITIVE_MEMBERS)
            }
            _ => self.row_type(row.ty),
        };
        let mut qualifiers = Qualifiers::default();
        let (storage, initializer) = match row.source {
            Source::Input(_) | Source::InputVertices => (Storage::Input, None),
            Source::Output(_) | Source::OutputVertices => (Storage::Output, None),
            Source::OutputPrimitives => {
                qualifiers.words = Words::of(&[Keyword::PerPrimitive]);
                (Storage::Output, None)
            }
            Source::Derived(from, formula) if IS_COMPLETE => {
                qualifiers.words = Words::of(&[Keyword::ReadOnly]);
                (
                    Storage::Private,
                    self.derived_value(row.name, from, formula, ty),
                )
            }
            Source::Uniform => (Storage::Uniform, None),
            Source::Private | Source::Derived(..) => (Storage::Private, None),
            Source::Color => {
                qualifiers.set(Layout::Location, 0, Span::NOWHERE);
                (Storage::Output, None)
            }
            Source::Constant(lanes) => {
                qualifiers.words = Words::of(&[Keyword::Const]);
                let components: Vec<Bits> = lanes
                    .iter()
                    .map(|&lane| Scalar::Int.encode(lane.into()))
                    .collect();
                (
                    Storage::Private,
                    Some(self.tree.add_literal(ty, &components, Span::NOWHERE)),
                )
            }
            Source::Fixed(lanes) => {
                qualifiers.words = Words::of(&[Keyword::ReadOnly]);
                let components: Vec<Bits> = lanes
                    .iter()
                    .map(|&lane| Scalar::Float.encode(lane.into()))
                    .collect();
                (
                    Storage::Private,
                    Some(self.tree.add_literal(ty, &components, Span::NOWHERE)),
                )
            }
            Source::WorkgroupSize => {
                qualifiers.words = Words::of(&[Keyword::Const]);
                (Storage::Private, Some(self.workgroup_size(used_at)))
            }
        };
        let id = self.add_variable(
            Identifier {
                name,
                span: Span::NOWHERE,
            },
            ty,
            storage,
            qualifiers,
        );
        let variable = &mut self.tree.variables[id];
        variable.scope = self.scopes.built_in;
        variable.initializer = initializer;
        match row.source {
            Source::Input(built_in) | Source::Output(built_in) => {
                variable.built_in = Some(built_in);
                if matches!(built_in, BuiltIn::TessLevelInner | BuiltIn::TessLevelOuter) {
                    self.variable_qualifiers[id].words = Words::of(&[Keyword::Patch]);
                }
                if IS_COMPLETE {
                    self.finish_later_built_in(id, built_in);
                }
            }
            Source::InputVertices | Source::OutputVertices | Source::OutputPrimitives => {
                self.add_vertex_array(id)
            }
            _ => {
                match CHANNELS
                    .iter()
                    .position(|&channel| channel == row.name)
                    .map(|index| self.options.channels[index])
                {
                    Some(Some(channel)) => variable.ty = channel_sampler(channel),
                    Some(None) => self.open_channels.push(id),
                    None => {}
                }
            }
        }
        id
    }

    pub(super) fn row_type(&mut self, text: &str) -> Type {
        if let Some((element, length)) =
            text.strip_suffix(']').and_then(|text| text.split_once('['))
        {
            let element = self.row_type(element);
            return self.tree.types.array(
                element,
                length.parse().map_or(Length::Unsized, Length::Fixed),
            );
        }
        match built_in_type(text, &self.profile) {
            Some((ty, _)) => ty,
            None => self.built_in_struct(
                text,
                None,
                &[("near", "float"), ("far", "float"), ("diff", "float")],
            ),
        }
    }

    fn built_in_struct(
        &mut self,
        name: &str,
        block: Option<BlockAttributes>,
        members: &[(&str, &str)],
    ) -> Type {
        let id =
            self.tree
                .types
                .add_struct(Some(self.tree.names.intern(name)), Span::NOWHERE, block);
        let member = |&(name, ty): &(&str, &str)| {
            let name = self.tree.names.intern(name);
            let ty = self.row_type(ty);
            DeclaredMember {
                name,
                span: Span::NOWHERE,
                ty,
                qualifiers: Qualifiers::default(),
            }
        };
        let members = members.iter().map(member).collect();
        self.set_members(id, members);
        Type::Struct(id)
    }

    /// The type of an array such as `gl_in`, whose block has this name and these members.
    fn block_array_type(&mut self, name: &str, rows: &[VariableRow]) -> Type {
        let rows = rows.iter().filter(|row| self.has(row.feature));
        let members: Vec<(&str, &str)> = rows.map(|row| (row.name, row.ty)).collect();
        let block = self.built_in_struct(name, Some(BlockAttributes::default()), &members);
        self.tree.types.array(block, Length::Unsized)
    }

    fn workgroup_size(&mut self, used_at: Span) -> ExpressionId {
        let is_size = |key| matches!(key, Layout::LocalSize(_) | Layout::LocalSizeId(_));
        if used_at.file.is_some()
            && !self
                .stage_qualifiers
                .entries
                .iter()
                .any(|entry| is_size(entry.key))
        {
            self.error(
                used_at,
                "`gl_WorkGroupSize` is used before `layout(local_size_x = …) in;` sets it",
            );
        }
        let axes = (0..3).map(|axis| self.workgroup_axis(axis)).collect();
        self.add(
            ExpressionKind::Construct(axes),
            Type::vector(Scalar::Uint, 3),
            Span::NOWHERE,
        )
    }

    fn workgroup_axis(&mut self, axis: u8) -> ExpressionId {
        let size = self
            .stage_qualifiers
            .layout(Layout::LocalSize(axis))
            .unwrap_or(1);
        let size = self
            .tree
            .add_literal(Type::UINT, &[size.into()], Span::NOWHERE);
        let Some(entry) = self.stage_qualifiers.entry(Layout::LocalSizeId(axis)) else {
            return size;
        };
        let mut qualifiers = Qualifiers {
            words: Words::of(&[Keyword::Const]),
            entries: Vec::new(),
        };
        qualifiers.set(Layout::ConstantId, entry.value, entry.span);
        let name = self
            .tree
            .names
            .intern(["local_size_x", "local_size_y", "local_size_z"][usize::from(axis)]);
        let variable = self.add_variable(
            Identifier {
                name,
                span: entry.span,
            },
            Type::UINT,
            Storage::Private,
            qualifiers,
        );
        self.tree.variables[variable].initializer = Some(size);
        self.variable_use(variable, entry.span)
    }
}

fn same_types(left: &Overload, right: &Overload) -> bool {
    left.parameters.len() == right.parameters.len()
        && left
            .parameters
            .iter()
            .zip(&right.parameters)
            .all(|(left, right)| left.ty == right.ty)
}
