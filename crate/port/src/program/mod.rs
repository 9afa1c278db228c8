//! A shader in no one language, which the passes rewrite in place.
//!
//! Unlike the typed tree, it owns its expressions, and they are all of one form: a kind and a list
//! of operands. Operands are evaluated from left to right. There are no pointers: a parameter that
//! was one is `InOut`.

mod build;
mod effects;
mod expression;
mod slot;
mod statement;

pub use build::{binary, convert, index, number, sequence, splat, swizzle};
pub use effects::Effects;
pub use expression::{Expression, Form, Kind, Piece, Spelled};
pub use slot::Slot;
pub use statement::{
    Block, Case, Loop, Statement, StatementKind, can_complete, each_expression, each_list,
    each_statement, rewrite_roots,
};

use crate::Language;
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::spirv::{BuiltIn, ExecutionModel};
use shaderscope_ir::{Arena, Diagnostic, Origin, Span};
use shaderscope_tree::attributes::{Attributes, Interpolation, Placement};
use shaderscope_tree::types::layout::Packing;
use shaderscope_tree::types::{StructId, Type, Types};
use shaderscope_tree::{Direction, FunctionId, Semantics, Storage, VariableId};

/// A port reports no more errors than this.
const MOST_ERRORS: usize = 20;

pub struct Program {
    pub from: Language,
    pub to: Language,
    pub is_shadertoy: bool,
    pub semantics: Semantics,
    pub origin: Origin,
    /// Whether the pixel's position has the `w` of clip space, as in Direct3D, and not one over it.
    pub has_clip_w: bool,
    /// Whether a texel that is fetched outside its texture is zero, as in GL and Direct3D.
    pub has_zero_outside_textures: bool,
    /// For its arrays. What a struct holds is in `structs`.
    pub types: Types,
    pub structs: FxHashMap<StructId, Struct>,
    pub variables: Arena<VariableId, Variable>,
    pub functions: Arena<FunctionId, Function>,
    /// What the port declares outside functions.
    pub items: Vec<Item>,
    /// The functions that we have written, each by its name and its types.
    pub helpers: FxHashMap<(String, Vec<Type>), FunctionId>,
    /// The functions that only other entry points need. Their comments go with them.
    pub left_out: Vec<Span>,
    pub problems: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Struct(StructId),
    Variable(VariableId),
    Function(FunctionId),
    Prototype(FunctionId),
    /// A buffer of the uniforms that have this as their [`Variable::block`].
    Block(VariableId),
}

#[derive(Clone)]
pub struct Struct {
    pub name: String,
    pub span: Span,
    pub fields: Vec<Field>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub span: Span,
    pub ty: Type,
    pub placement: Placement,
    pub port: Option<Port>,
    /// The constant by which the source gives an array's length.
    pub length: Option<VariableId>,
    /// A line of ours, over its declaration.
    pub remark: Option<String>,
    /// It only takes up room in a buffer.
    pub is_padding: bool,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub source_name: String,
    pub span: Span,
    pub ty: Type,
    pub storage: Storage,
    pub attributes: Attributes,
    /// A global's first value. A local's is in its declaration.
    pub initializer: Option<Expression>,
    pub port: Option<Port>,
    pub length: Option<VariableId>,
    pub block: Option<VariableId>,
    /// The members of a block stand in this order, and then in that of their ids.
    pub rank: u64,
    pub remark: Option<String>,
    /// For a parameter that was a pointer, where the variable lives.
    pub points_into: Option<Storage>,
    /// For a buffer, how the source lays it out.
    pub packing: Option<Packing>,
    /// Its name is the language's or the caller's, and nothing declares it.
    pub is_given: bool,
}

/// How a value passes between a stage and the rest of the pipeline.
#[derive(Clone)]
pub struct Port {
    pub built_in: Option<BuiltIn>,
    pub location: u32,
    pub role: Role,
    pub interpolation: Interpolation,
    /// The name by which the other stage knows it, where that is not its own.
    pub link: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// From a vertex buffer.
    Attribute,
    /// From the vertex shader to the fragment shader.
    Varying,
    /// To a render target.
    Color,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    /// Of the whole definition.
    pub span: Span,
    pub result: Type,
    pub result_port: Option<Port>,
    pub parameters: Vec<VariableId>,
    pub body: Block,
    pub entry: Option<Entry>,
    /// For a function of ours, a line about what it is for.
    pub about: Option<String>,
    /// What a call does to the globals, as of the last [`Program::summarize`].
    pub effects: Effects,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub model: ExecutionModel,
    pub workgroup_size: [u32; 3],
    /// How many statements at its start only take in the stage's inputs.
    pub prologue: usize,
}

impl Variable {
    pub fn new(name: &str, ty: Type, storage: Storage) -> Self {
        Self {
            name: name.into(),
            source_name: name.into(),
            span: Span::NOWHERE,
            ty,
            storage,
            attributes: Attributes::default(),
            initializer: None,
            port: None,
            length: None,
            block: None,
            rank: 0,
            remark: None,
            points_into: None,
            packing: None,
            is_given: false,
        }
    }

    pub fn is_global(&self) -> bool {
        !matches!(self.storage, Storage::Local | Storage::Parameter(_))
    }

    pub fn is_resource(&self) -> bool {
        matches!(self.storage, Storage::Uniform | Storage::Buffer)
    }

    pub fn direction(&self) -> Direction {
        match self.storage {
            Storage::Parameter(direction) => direction,
            _ => Direction::In,
        }
    }

    pub fn built_in(&self) -> Option<BuiltIn> {
        self.port.as_ref()?.built_in
    }
}

impl Field {
    pub fn new(name: &str, ty: Type) -> Self {
        Self {
            name: name.into(),
            span: Span::NOWHERE,
            ty,
            placement: Placement::default(),
            port: None,
            length: None,
            remark: None,
            is_padding: false,
        }
    }
}

impl Function {
    pub fn new(name: &str, parameters: Vec<VariableId>, result: Type, body: Block) -> Self {
        Self {
            name: name.into(),
            span: Span::NOWHERE,
            result,
            result_port: None,
            parameters,
            body,
            entry: None,
            about: None,
            effects: Effects::default(),
        }
    }
}

impl Program {
    pub fn has_failed(&self) -> bool {
        self.problems.iter().any(Diagnostic::is_error)
    }

    pub fn report(&mut self, problem: Diagnostic) {
        let errors = self.problems.iter().filter(|each| each.is_error()).count();
        if errors < MOST_ERRORS && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// Reports something that the target cannot say.
    pub fn refuse(&mut self, span: Span, what: &str, advice: &str) {
        let message = format!("a port to {} cannot have {what}", self.to.name());
        self.report(Diagnostic::error(span, message).help(advice));
    }

    pub fn function_ids(&self) -> Vec<FunctionId> {
        let function = |item: &Item| match *item {
            Item::Function(id) => Some(id),
            _ => None,
        };
        self.items.iter().filter_map(function).collect()
    }

    pub fn entry_ids(&self) -> Vec<FunctionId> {
        let mut ids = self.function_ids();
        ids.retain(|&id| self.functions[id].entry.is_some());
        ids
    }

    /// The globals that are declared, in blocks too.
    pub fn global_ids(&self) -> Vec<VariableId> {
        let mut ids = Vec::new();
        for &item in &self.items {
            match item {
                Item::Variable(id) => ids.push(id),
                Item::Block(id) => ids.extend(self.members(id)),
                _ => {}
            }
        }
        ids
    }

    pub fn members(&self, block: VariableId) -> Vec<VariableId> {
        let mut ids: Vec<VariableId> = self.variables.ids().collect();
        ids.retain(|&id| self.variables[id].block == Some(block));
        ids.sort_by_key(|&id| self.variables[id].rank);
        ids
    }

    pub fn remove(&mut self, item: Item) {
        self.items.retain(|&other| other != item);
    }

    pub fn add_local(&mut self, name: &str, ty: Type) -> VariableId {
        self.variables.push(Variable::new(name, ty, Storage::Local))
    }

    pub fn add_parameter(&mut self, name: &str, ty: Type, direction: Direction) -> VariableId {
        let storage = Storage::Parameter(direction);
        self.variables.push(Variable::new(name, ty, storage))
    }

    pub fn add_global(&mut self, variable: Variable) -> VariableId {
        let id = self.variables.push(variable);
        self.items.push(Item::Variable(id));
        id
    }

    pub fn add_function(&mut self, function: Function) -> FunctionId {
        let id = self.functions.push(function);
        self.items.push(Item::Function(id));
        id
    }

    pub fn add_struct(&mut self, name: &str, fields: Vec<Field>) -> StructId {
        let id = self.types.add_struct(None, Span::NOWHERE, None);
        let definition = Struct {
            name: name.into(),
            span: Span::NOWHERE,
            fields,
        };
        self.structs.insert(id, definition);
        self.items.push(Item::Struct(id));
        id
    }

    /// A uniform that the port needs, which is added unless the source has it.
    pub fn uniform(&mut self, name: &str, ty: Type) -> Expression {
        let is_it = |variable: &Variable| {
            variable.storage == Storage::Uniform && variable.name == name && variable.ty == ty
        };
        let mut ids = self.global_ids().into_iter();
        let id = match ids.find(|&id| is_it(&self.variables[id])) {
            Some(id) => id,
            None => self.add_global(Variable::new(name, ty, Storage::Uniform)),
        };
        self.name(id)
    }

    pub fn struct_mut(&mut self, id: StructId) -> &mut Struct {
        self.structs
            .get_mut(&id)
            .expect("a struct is read with the first type that has it")
    }

    pub fn fields(&self, ty: Type) -> &[Field] {
        match ty {
            Type::Struct(id) => &self.structs[&id].fields,
            _ => &[],
        }
    }

    /// Whether `wanted` holds for the type, or for any that it is made of.
    pub fn contains(&self, ty: Type, wanted: impl Fn(Type) -> bool) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            if wanted(ty) {
                return true;
            }
            if seen.insert(ty) {
                pending.extend(self.types.as_array(ty).map(|array| array.element));
                pending.extend(self.fields(ty).iter().map(|field| field.ty));
            }
        }
        false
    }

    /// Calls `visit` on every expression, parts included.
    pub fn each_expression(&self, visit: &mut impl FnMut(&Expression)) {
        for &item in &self.items {
            match item {
                Item::Function(id) => each_expression(&self.functions[id].body.statements, visit),
                Item::Variable(id) => {
                    if let Some(initializer) = &self.variables[id].initializer {
                        initializer.walk(visit);
                    }
                }
                _ => {}
            }
        }
    }

    /// Lets `change` rewrite the statements of one function.
    pub fn with_body(
        &mut self,
        id: FunctionId,
        change: impl FnOnce(&mut Self, &mut Vec<Statement>),
    ) {
        let mut statements = std::mem::take(&mut self.functions[id].body.statements);
        change(self, &mut statements);
        self.functions[id].body.statements = statements;
    }

    /// Calls `change` on each expression of an item that is part of no other, and says whether that
    /// initializes a variable.
    pub fn rewrite_item(
        &mut self,
        item: Item,
        change: &mut impl FnMut(&mut Self, &mut Expression, bool),
    ) {
        match item {
            Item::Function(id) => self.with_body(id, |program, statements| {
                rewrite_roots(statements, &mut |root, initializes| {
                    change(program, root, initializes)
                });
            }),
            Item::Variable(id) => {
                if let Some(mut initializer) = self.variables[id].initializer.take() {
                    change(self, &mut initializer, true);
                    self.variables[id].initializer = Some(initializer);
                }
            }
            _ => {}
        }
    }

    /// As [`Self::rewrite_item`], for every item that there is now.
    pub fn rewrite_roots(&mut self, mut change: impl FnMut(&mut Self, &mut Expression, bool)) {
        for item in self.items.clone() {
            self.rewrite_item(item, &mut change);
        }
    }

    /// Calls `change` on every expression, after its operands.
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut Self, &mut Expression)) {
        self.rewrite_roots(|program, root, _| root.rewrite(&mut |part| change(program, part)));
    }

    /// Calls `change` on every list of statements, after the lists inside it.
    pub fn rewrite_lists(&mut self, mut change: impl FnMut(&mut Self, &mut Vec<Statement>)) {
        for id in self.function_ids() {
            self.with_body(id, |program, statements| {
                each_list(statements, &mut |list| change(program, list));
            });
        }
    }

    /// The type as the target writes it.
    pub fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Shaped(shape) => self.to.shape_name(shape),
            Type::Struct(id) => self.structs[&id].name.clone(),
            Type::Opaque(opaque) => self.to.opaque_name(opaque).unwrap_or_default(),
            Type::Atomic(scalar) => {
                let integer = self.type_name(Type::vector(scalar, 1));
                match self.to {
                    Language::Wgsl => format!("atomic<{integer}>"),
                    _ => format!("atomic_{integer}"),
                }
            }
            Type::Array(_) => {
                let (before, after) = self.type_around_name(ty, None);
                before + &after
            }
            _ => "void".into(),
        }
    }

    /// What goes before a name to declare it, and what goes after it.
    pub fn type_around_name(&self, ty: Type, length: Option<VariableId>) -> (String, String) {
        let Some(array) = self.types.as_array(ty) else {
            return (self.type_name(ty), String::new());
        };
        let length = match (length, array.length.known()) {
            (Some(constant), _) => self.variables[constant].name.clone(),
            (_, Some(length)) => length.to_string(),
            _ => String::new(),
        };
        let (element, lengths) = self.type_around_name(array.element, None);
        match self.to {
            Language::Wgsl if length.is_empty() => (format!("array<{element}>"), lengths),
            // Metal lets an array of one run on to the end of its buffer.
            Language::Msl if length.is_empty() => (element, "[1]".into()),
            Language::Wgsl | Language::Msl => (format!("array<{element}, {length}>"), lengths),
            _ => (element, format!("[{length}]{lengths}")),
        }
    }
}
