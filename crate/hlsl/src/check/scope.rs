//! Declares names and looks them up.

use super::bit_field::Bits;
use super::function::OverloadsId;
use super::reach::UnitId;
use super::template::TemplateId;
use super::{Checker, Value};
use crate::library::INTRINSICS;
use crate::syntax::{Path, Segment, Word};
use crate::types::{EnumerationId, RecordId, Ty};
use crate::words::{self, OBJECTS};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, Name, Span, define_id};
use shaderscope_tree::report::suggest;
use shaderscope_tree::{Binding, Scope, ScopeId, Symbol, VariableId};

define_id! { pub struct SpaceId; }

/// A place for names: a namespace, a struct, a block, or the parameters of a template.
pub struct Space {
    pub parent: Option<SpaceId>,
    /// The tree's scope for its variables.
    pub scope: ScopeId,
    pub entries: FxHashMap<Name, Entry>,
    /// The spaces whose names show here too: a base, or what `using namespace` names.
    pub opened: Vec<SpaceId>,
    pub enumerations: Vec<(EnumerationId, SpaceId)>,
    /// The variables that the checker has added to a block, to declare at its start.
    pub hidden: Vec<VariableId>,
}

impl Space {
    pub fn new(parent: Option<SpaceId>, scope: ScopeId) -> Self {
        Self {
            parent,
            scope,
            entries: FxHashMap::default(),
            opened: Vec::new(),
            enumerations: Vec::new(),
            hidden: Vec::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub entity: Entity,
    pub unit: UnitId,
    pub span: Span,
}

/// What a name stands for.
#[derive(Clone, Copy)]
pub enum Entity {
    Variable(VariableId, Ty),
    /// A member, by its position, of a constant buffer.
    Uniform(VariableId, u32, Ty),
    /// A constant, a bundle, or a local resource.
    Alias(Value),
    /// A `string`.
    Text(Name),
    Field(Field),
    Functions(OverloadsId),
    /// With whether its matrices are row-major, if a `typedef` says.
    Type(Ty, Option<bool>),
    Template(TemplateId),
    Namespace(SpaceId),
}

#[derive(Clone, Copy)]
pub struct Field {
    pub record: RecordId,
    /// The part that stores it.
    pub position: u32,
    pub ty: Ty,
    pub bits: Option<Bits>,
}

/// How a lookup ended.
pub enum Found {
    Entity(Entity),
    /// A plain name that the source does not declare. It may be built in.
    Nothing,
    /// An error has been noted.
    Failed,
}

impl<'a> Checker<'a> {
    /// A space inside the current one, with the same scope in the tree.
    pub(super) fn add_space(&mut self) -> SpaceId {
        self.spaces
            .push(Space::new(Some(self.space), self.spaces[self.space].scope))
    }

    /// A space inside the current one, with a scope of its own.
    pub(super) fn add_scope(&mut self, span: Span) -> SpaceId {
        let parent = Some(self.spaces[self.space].scope);
        let scope = self.tree.scopes.push(Scope { parent, span });
        self.spaces.push(Space::new(Some(self.space), scope))
    }

    pub(super) fn in_space<T>(&mut self, space: SpaceId, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.space, space);
        let outcome = check(self);
        self.space = outer;
        outcome
    }

    pub(super) fn own_entry(&self, name: Name) -> Option<Entry> {
        self.spaces[self.space].entries.get(&name).copied()
    }

    pub(super) fn declare(&mut self, word: Word, entity: Entity) {
        if self.text(word.name).is_empty() {
            return;
        }
        if let Some(old) = self.own_entry(word.name) {
            let may_repeat = match (old.entity, entity) {
                (Entity::Type(first, _), Entity::Type(second, _)) => first == second,
                (
                    Entity::Type(Ty::Record(_), _),
                    Entity::Variable(..) | Entity::Uniform(..) | Entity::Functions(_),
                ) => true,
                // HLSL 2018 leaves the variable of a `for` in scope, and lets the next one repeat it.
                (Entity::Variable(id, _), Entity::Variable(..)) => {
                    self.body.loop_variables.contains(&id) || self.body.is_in_loop_start
                }
                _ => false,
            };
            if !may_repeat {
                let error = Diagnostic::error(
                    word.span,
                    format!("`{}` is already declared", self.text(word.name)),
                );
                self.report
                    .add(error.label(old.span, "first declared here"));
            }
        }
        let entry = Entry {
            entity,
            unit: self.unit,
            span: word.span,
        };
        self.spaces[self.space].entries.insert(word.name, entry);
        match entity {
            Entity::Variable(id, _) => self.tell_editor(word, Symbol::Variable(id)),
            Entity::Uniform(block, position, _) => {
                self.tell_editor(word, Symbol::Member(block, position))
            }
            Entity::Type(ty, _) => {
                let lowered = self.lower(ty);
                self.tell_editor(word, Symbol::Type(lowered));
            }
            _ => {}
        }
    }

    pub(super) fn tell_editor(&mut self, word: Word, symbol: Symbol) {
        let scope = self.spaces[self.space].scope;
        self.tree.bindings.push(Binding {
            name: word.name,
            span: word.span,
            scope,
            symbol,
            hides: None,
        });
    }

    /// Looks in a space and in those that it opens.
    pub(super) fn entry_in(&mut self, space: SpaceId, name: Name) -> Option<Entry> {
        let own = &self.spaces[space];
        if own.opened.is_empty() {
            return own.entries.get(&name).copied();
        }
        let mut searched = vec![space];
        let mut next = 0;
        while let Some(&id) = searched.get(next) {
            if let Some(&entry) = self.spaces[id].entries.get(&name) {
                return Some(entry);
            }
            for &other in &self.spaces[id].opened {
                if !searched.contains(&other) {
                    searched.push(other);
                }
            }
            if !self.spend(searched.len() / 4, self.tree.end) {
                break;
            }
            next += 1;
        }
        None
    }

    pub(super) fn look_up(&mut self, name: Name) -> Option<Entry> {
        let mut next = Some(self.space);
        while let Some(space) = next {
            if let Some(entry) = self.entry_in(space, name) {
                return Some(entry);
            }
            next = self.spaces[space].parent;
        }
        None
    }

    pub(super) fn resolve(&mut self, path: &'a Path) -> Found {
        match self.holder(path) {
            Ok(holder) => self.resolve_segment(holder, &path.last),
            Err(()) => Found::Failed,
        }
    }

    /// The space that the start of a path names, if it has more than one name.
    pub(super) fn holder(&mut self, path: &'a Path) -> Result<Option<SpaceId>, ()> {
        let mut holder = if path.is_global {
            Some(self.global_space)
        } else {
            None
        };
        for segment in &path.holders {
            let word = segment.word;
            holder = match self.resolve_segment(holder, segment) {
                Found::Entity(Entity::Namespace(space)) => Some(space),
                Found::Entity(Entity::Type(Ty::Record(id), _)) => {
                    self.record_spaces.get(&id).copied()
                }
                Found::Entity(Entity::Type(Ty::Enumeration(id), _)) => {
                    let all = &self.spaces[self.global_space].enumerations;
                    all.iter().find(|row| row.0 == id).map(|row| row.1)
                }
                Found::Failed | Found::Entity(Entity::Type(Ty::Error, _)) => return Err(()),
                Found::Nothing if matches!(self.text(word.name), "vk" | "dx") => {
                    self.unsupported(
                        path.span,
                        &format!(
                            "`{}::{}`",
                            self.text(word.name),
                            self.text(path.last.word.name)
                        ),
                    );
                    return Err(());
                }
                _ => None,
            };
            if holder.is_none() {
                self.report.error(
                    word.span,
                    format!(
                        "`{}` is not a namespace, a struct or an enum",
                        self.text(word.name)
                    ),
                );
                return Err(());
            }
        }
        Ok(holder)
    }

    fn resolve_segment(&mut self, holder: Option<SpaceId>, segment: &'a Segment) -> Found {
        let word = segment.word;
        let entry = match holder {
            Some(space) => self.entry_in(space, word.name),
            None => self.look_up(word.name),
        };
        let Some(entry) = entry else {
            if holder.is_none_or(|space| space == self.global_space) {
                return Found::Nothing;
            }
            self.report.error(
                word.span,
                format!("there is no member `{}` here", self.text(word.name)),
            );
            return Found::Failed;
        };
        if !matches!(entry.entity, Entity::Functions(_)) {
            self.depend_on(entry.unit);
        }
        if let Entity::Variable(id, _) = entry.entity
            && self.is_foreign_local(id, entry.unit)
        {
            self.report.error(
                word.span,
                format!(
                    "`{}` is a variable of another function",
                    self.text(word.name)
                ),
            );
            return Found::Failed;
        }
        // Inside a template's struct, its name means the instance unless it has arguments.
        let template = match (entry.entity, &segment.arguments) {
            (Entity::Template(id), _) => Some(id),
            (Entity::Type(Ty::Record(id), _), Some(_)) => {
                self.instances.origins.get(&id).map(|origin| origin.0)
            }
            _ => None,
        };
        Found::Entity(match template {
            Some(id) => Entity::Type(self.type_instance(id, segment), None),
            None => entry.entity,
        })
    }

    /// Whether it is a local of a function round the method that is being checked.
    fn is_foreign_local(&self, id: VariableId, unit: UnitId) -> bool {
        let variable = &self.tree[id];
        let is_folded = variable.attributes.is_constant
            && variable
                .initializer
                .is_some_and(|first| self.tree[first].constant.is_some());
        variable.scope != self.global_scope
            && self.body.unit.is_some_and(|own| own != unit)
            && !is_folded
    }

    /// Notes the error for a name that nothing declares. `what` is "name" or "type".
    pub(super) fn unknown(&mut self, word: Word, what: &str) -> Value {
        let name = self.text(word.name).to_string();
        if let Some(feature) = words::lacking_feature(&name) {
            return self.unsupported(word.span, &format!("{feature}: `{name}`"));
        }
        if !self.report.has_room() {
            return self.poison(word.span);
        }
        let error = Diagnostic::error(word.span, format!("unknown {what} `{name}`"));
        if let Some(own) = words::from_glsl(&name) {
            return self.refuse(
                error
                    .help(format!("that is GLSL; HLSL has `{own}`"))
                    .fix(word.span, own),
            );
        }
        let help = match &*name {
            "mod" => Some(
                "HLSL has `fmod`, which keeps the sign of `x`; GLSL's `mod` is `x - y * floor(x / y)`",
            ),
            "texture" | "texture2D" => Some("in HLSL, write `image.Sample(imageSampler, uv)`"),
            "gl_FragCoord" | "gl_Position" => {
                Some("in HLSL, that is a parameter or a result with `: SV_Position`")
            }
            "gl_FragColor" => Some("in HLSL, return the colour from a function with `: SV_Target`"),
            _ => None,
        };
        if let Some(help) = help {
            return self.refuse(error.help(help));
        }
        let mut candidates = vec![
            "float", "float2", "float3", "float4", "float3x3", "float4x4", "uint", "bool", "void",
        ];
        candidates.extend(INTRINSICS.iter().map(|intrinsic| intrinsic.name));
        candidates.extend(OBJECTS.iter().map(|object| object.0));
        for space in std::iter::successors(Some(self.space), |&space| self.spaces[space].parent) {
            candidates.extend(
                self.spaces[space]
                    .entries
                    .keys()
                    .map(|&known| self.text(known)),
            );
        }
        let error = suggest(error, &name, candidates);
        self.refuse(error)
    }
}
