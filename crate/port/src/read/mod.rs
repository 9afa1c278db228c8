//! From the typed tree to a [`Program`].
//!
//! A function, a variable or a struct is read when something first names it. What the author wrote
//! is read even if nothing does, but what a language or a host declares is not.

mod built_in;
pub mod constant;
mod declaration;
mod expression;
mod interface;
mod statement;

use crate::program::{Block, Expression, Function, Item, Program};
use crate::text::Text;
use crate::{Input, Language, Options, macros};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::{Arena, Origin, Span};
use shaderscope_tree::{
    ExpressionId, ExpressionKind, FunctionId, Storage, Symbol, Tree, VariableId,
};
use std::rc::Rc;

/// Each map takes an id of the tree to what stands for it in the program.
struct Reader<'a> {
    tree: &'a Tree,
    text: &'a Text<'a>,
    program: Program,
    variables: FxHashMap<VariableId, VariableId>,
    functions: FxHashMap<FunctionId, FunctionId>,
    /// The variables that a block has been split into.
    parts: FxHashMap<(VariableId, u32), VariableId>,
    /// The blocks that have no instance name.
    open_blocks: FxHashSet<VariableId>,
    /// The place that each local pointer or resource is another name for.
    aliases: FxHashMap<VariableId, Expression>,
    /// The temporaries that a front end has made inside expressions.
    held: FxHashSet<VariableId>,
    unread: Vec<Unread>,
    /// The digits of the numbers in macros, by their value.
    digits: Vec<(f64, Rc<str>)>,
    narrows: FxHashMap<ExpressionId, bool>,
    depth: usize,
    work: usize,
}

/// What is still to read.
enum Unread {
    Function(FunctionId),
    /// A function whose callees have been read.
    Body(FunctionId),
    /// The tree's expression, and the program's global.
    Initializer(ExpressionId, VariableId),
}

pub fn read(input: &Input, text: &Text, options: &Options) -> Program {
    let tree = input.tree;
    let open_block = |symbol| match symbol {
        Symbol::Member(block, _) => Some(block),
        _ => None,
    };
    let mut reader = Reader {
        tree,
        text,
        program: Program {
            from: input.language,
            to: options.to,
            is_shadertoy: input.is_shadertoy,
            semantics: tree.semantics,
            origin: if options.is_offscreen {
                options.to.rules().origin
            } else {
                tree.stage.origin
            },
            has_clip_w: false,
            has_zero_outside_textures: input.language == Language::Hlsl
                || tree.stage.origin == Origin::LowerLeft,
            types: tree.types.clone(),
            structs: FxHashMap::default(),
            variables: Arena::default(),
            functions: Arena::default(),
            items: Vec::new(),
            helpers: FxHashMap::default(),
            left_out: Vec::new(),
            problems: Vec::new(),
        },
        variables: FxHashMap::default(),
        functions: FxHashMap::default(),
        parts: FxHashMap::default(),
        open_blocks: tree
            .bindings
            .iter()
            .filter_map(|(_, each)| open_block(each.symbol))
            .collect(),
        aliases: FxHashMap::default(),
        held: tree
            .expressions
            .iter()
            .flat_map(|(_, each)| held_by(&each.kind))
            .copied()
            .collect(),
        unread: Vec::new(),
        digits: constant::digits_in_macros(text),
        narrows: FxHashMap::default(),
        depth: 0,
        work: 0,
    };
    let keeps_all_entries = reader.entry_points(options);
    reader.declarations(options.keeps_unused && keeps_all_entries);
    reader.bodies();
    if !keeps_all_entries {
        reader.note_left_out();
    }
    if !reader.program.has_failed() {
        reader.settle_interface();
        macros::recover(&mut reader.program, input, text);
    }
    // A built-in variable is declared nowhere, so the refusal of a use says more than its own.
    let problems = &mut reader.program.problems;
    if problems
        .iter()
        .any(|each| each.is_error() && each.span.file.is_some())
    {
        problems.retain(|each| each.span.file.is_some());
    }
    reader.program
}

fn held_by(kind: &ExpressionKind) -> &[VariableId] {
    match kind {
        ExpressionKind::With(variables, _) => variables,
        _ => &[],
    }
}

impl Reader<'_> {
    fn is_authors(&self, span: Span) -> bool {
        self.text.rank(span).is_some()
    }

    /// A stage's inputs and outputs are always read, as the other stage counts on them.
    fn declarations(&mut self, reads_all: bool) {
        let tree = self.tree;
        for (id, variable) in tree.variables.iter() {
            let is_wanted = match self.storage(id) {
                Storage::Local | Storage::Parameter(_) => false,
                Storage::Input | Storage::Output if variable.built_in.is_none() => true,
                _ => reads_all,
            };
            if is_wanted && !tree.is_built_in(id) && self.is_authors(variable.span) {
                self.global(id);
            }
        }
        if !reads_all {
            return;
        }
        for (id, function) in tree.functions.iter() {
            if function.body.is_some() && self.is_authors(function.span) {
                self.function(id, function.span);
            }
        }
        for id in tree.types.struct_ids() {
            let definition = &tree.types[id];
            if definition.block.is_none()
                && !definition.members.is_empty()
                && self.is_authors(definition.span)
            {
                self.structure(id);
            }
        }
    }

    fn note_left_out(&mut self) {
        for (id, function) in self.tree.functions.iter() {
            if let Some(body) = &function.body
                && !self.functions.contains_key(&id)
            {
                let span = function.span.to(self.tree.scopes[body.scope].span);
                self.program.left_out.push(span);
            }
        }
    }

    fn function(&mut self, id: FunctionId, used_at: Span) -> FunctionId {
        if let Some(&known) = self.functions.get(&id) {
            return known;
        }
        let written = &self.tree[id];
        if written.body.is_none() {
            self.program.report(self.tree.undefined(id, used_at));
        }
        let parameters = written
            .parameters
            .iter()
            .map(|&each| self.variable(each))
            .collect();
        let result = self.declared_type(written.result, written.span);
        let name = &self.tree.names[written.name];
        let mut function = Function::new(name, parameters, result, Block::default());
        function.span = written.span;
        let function = self.program.functions.push(function);
        self.program.items.push(Item::Function(function));
        self.functions.insert(id, function);
        self.unread.push(Unread::Function(id));
        function
    }

    /// Reads each body after those of its callees, so that the effects of its calls are known.
    fn bodies(&mut self) {
        let mut started = FxHashSet::default();
        while let Some(unread) = self.unread.pop() {
            match unread {
                Unread::Function(id) if started.insert(id) => {
                    self.unread.push(Unread::Body(id));
                    for &(callee, span) in &self.tree[id].calls {
                        self.function(callee, span);
                        self.unread.push(Unread::Function(callee));
                    }
                }
                Unread::Function(_) => {}
                Unread::Body(id) => self.body(id),
                Unread::Initializer(id, variable) => {
                    let value = self.initializer(id, variable);
                    self.program.variables[variable].initializer = Some(value);
                }
            }
        }
    }

    fn body(&mut self, id: FunctionId) {
        let Some(body) = &self.tree[id].body else {
            return;
        };
        let body = self.block(body);
        let id = self.functions[&id];
        let function = &mut self.program.functions[id];
        if function.span.file.is_some() {
            function.span = function.span.to(body.span);
        }
        function.body = body;
        self.program.summarize_function(id);
    }
}
