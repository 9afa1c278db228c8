//! Keeps every name, unless the target reserves it or it would come to mean something else.
//!
//! Globals get their names first. Then each function is walked with its scopes, as the target's
//! compiler will walk it. A local that hides something which is named in its scope is renamed.

use crate::library::words;
use crate::program::{
    Expression, Item, Kind, Piece, Program, Statement, StatementKind, each_statement,
};
use crate::{Language, Options};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_tree::types::Type;
use shaderscope_tree::{FunctionId, VariableId};

type Taken = FxHashSet<String>;
/// The name that functions share, and the types of the parameters of each.
type Overloads = (String, Vec<Vec<Type>>);

pub fn run(program: &mut Program, options: &Options) {
    let mut taken = Taken::default();
    taken.extend(
        options
            .function
            .iter()
            .flat_map(|function| function.reserved.iter().cloned()),
    );
    program.each_expression(&mut |part| taken.extend(own_words(part).map(String::from)));
    name_globals(program, options, &mut taken);
    for id in program.function_ids() {
        name_locals(program, id, &taken);
    }
}

/// The target's words in an expression's own text, apart from the names of members.
fn own_words(expression: &Expression) -> impl Iterator<Item = &str> {
    let pieces = match &expression.kind {
        Kind::Spelled(spelled) => &spelled.pieces[..],
        _ => &[],
    };
    pieces.iter().flat_map(|piece| match piece {
        Piece::Text(text) => free_words(text),
        _ => Vec::new(),
    })
}

fn free_words(text: &str) -> Vec<&str> {
    let mut free = Vec::new();
    let mut is_member = false;
    for word in words(text) {
        if !is_member && word.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            free.push(word);
        }
        is_member = word.ends_with('.');
    }
    free
}

/// The name in letters that the target allows, and apart from its keywords.
fn legal(to: Language, name: &str) -> String {
    let name = name
        .strip_prefix("gl_")
        .or(name.strip_prefix("sk_"))
        .unwrap_or(name);
    let mut legal = String::new();
    for letter in name.chars() {
        match letter {
            _ if letter.is_ascii_alphanumeric()
                || (to == Language::Wgsl && letter.is_alphanumeric()) =>
            {
                legal.push(letter)
            }
            _ if !letter.is_ascii() => legal.push_str(&format!("u{:x}", u32::from(letter))),
            // Most of the languages keep two underscores in a row for themselves.
            _ if legal.ends_with('_') => {}
            _ => legal.push('_'),
        }
    }
    if legal == "_"
        || legal.is_empty()
        || legal.starts_with(|first: char| first.is_ascii_digit())
        || legal.starts_with("webgl_")
        || legal.starts_with("GL_")
    {
        legal.insert(0, 'x');
    }
    if to.reserves(&legal) {
        legal.push('_');
    }
    legal
}

/// The first of `name`, `name2`, `name3` and so on that `is_free`.
fn numbered(to: Language, name: &str, is_free: impl Fn(&str) -> bool) -> String {
    let joint = if name.ends_with(|last: char| last.is_ascii_digit()) {
        "_"
    } else {
        ""
    };
    let candidates = [name.to_string()]
        .into_iter()
        .chain((2..).map(|number| format!("{name}{joint}{number}")));
    let mut free = candidates.filter(|candidate| is_free(candidate) && !to.reserves(candidate));
    free.next().unwrap_or_default()
}

struct Globals<'a> {
    to: Language,
    taken: &'a mut Taken,
    /// The names that the source's globals have, which a new name must leave to them.
    wanted: Taken,
}

impl Globals<'_> {
    fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(name)
            && (self.to == Language::Wgsl || !self.to.has_function(name))
            && (name != "main" || self.to != Language::Msl)
    }

    /// `other` is the name to try second.
    fn claim(&mut self, name: &str, other: &str) -> String {
        let mut name = legal(self.to, name);
        if !self.is_free(&name) {
            name = numbered(self.to, &legal(self.to, other), |each| {
                self.is_free(each) && !self.wanted.contains(each)
            });
        }
        self.taken.insert(name.clone());
        name
    }
}

fn name_globals(program: &mut Program, options: &Options, taken: &mut Taken) {
    let to = program.to;
    let mut variables: Vec<VariableId> = Vec::new();
    let mut structs = Vec::new();
    for &item in &program.items {
        match item {
            Item::Variable(id) => variables.push(id),
            Item::Struct(id) => structs.push(id),
            Item::Block(id) => {
                variables.extend(if to.rules().names_its_blocks {
                    vec![id]
                } else {
                    program.members(id)
                });
                if let Type::Struct(named) = program.variables[id].ty {
                    structs.push(named);
                }
            }
            Item::Function(id) if program.functions[id].entry.is_some() && to == Language::Msl => {
                variables.extend(
                    declared(program, id)
                        .into_iter()
                        .filter(|&id| program.variables[id].is_global()),
                );
            }
            _ => {}
        }
    }
    // The host knows resources and varyings by their names, so those choose first.
    variables.sort_by_key(|&id| {
        (
            program.variables[id].port.is_none() && !program.variables[id].is_resource(),
            program.variables[id].span.file.is_none(),
            id,
        )
    });
    variables.dedup();
    let mut functions = program.function_ids();
    functions.sort_by_key(|&id| {
        (
            program.functions[id].entry.is_none(),
            program.functions[id].about.is_some(),
        )
    });
    let mut wanted: Taken = variables
        .iter()
        .map(|&id| program.variables[id].name.clone())
        .collect();
    wanted.extend(
        functions
            .iter()
            .map(|&id| program.functions[id].name.clone()),
    );
    let mut globals = Globals { to, taken, wanted };

    let spellings = options
        .function
        .as_ref()
        .map(|function| &function.spellings);
    variables.retain(|&id| {
        let variable = &program.variables[id];
        let is_spelled =
            spellings.is_none_or(|spellings| spellings.contains_key(&variable.source_name));
        let is_fixed = variable.is_given && is_spelled;
        if is_fixed {
            globals
                .taken
                .extend(free_words(&variable.name).into_iter().map(String::from));
        }
        !is_fixed
    });
    let entries = functions.partition_point(|&id| program.functions[id].entry.is_some());
    for &id in &functions[..entries] {
        let name = program.functions[id].name.clone();
        program.functions[id].name = globals.claim(&name, &name);
    }
    for id in variables {
        let name = program.variables[id].name.clone();
        program.variables[id].name = globals.claim(&name, &format!("{name}_"));
    }
    for id in structs {
        let name = program.structs[&id].name.clone();
        program.struct_mut(id).name = globals.claim(&name, &name);
        let mut own = Taken::default();
        let mut fields: Vec<_> = program.struct_mut(id).fields.iter_mut().collect();
        fields.sort_by_key(|field| field.is_padding);
        for field in fields {
            field.name = numbered(to, &legal(to, &field.name), |name| !own.contains(name));
            own.insert(field.name.clone());
        }
    }
    let mut members: FxHashMap<VariableId, Taken> = FxHashMap::default();
    for id in program.variables.ids() {
        let variable = &mut program.variables[id];
        if let Some(block) = variable.block.filter(|_| to.rules().names_its_blocks) {
            let own = members.entry(block).or_default();
            variable.name = numbered(to, &legal(to, &variable.name), |name| !own.contains(name));
            own.insert(variable.name.clone());
        }
    }
    name_functions(program, &functions[entries..], &mut globals);
}

/// Overloads share a name where the target lets them. Otherwise their types tell them apart.
fn name_functions(program: &mut Program, functions: &[FunctionId], globals: &mut Globals) {
    let mut overloads: FxHashMap<(String, bool), Overloads> = FxHashMap::default();
    for &id in functions {
        let function = &program.functions[id];
        let types: Vec<Type> = function
            .parameters
            .iter()
            .map(|&id| program.variables[id].ty)
            .collect();
        let is_helper = function.about.is_some();
        let key = (function.name.clone(), is_helper);
        if let Some((name, known)) = overloads
            .get_mut(&key)
            .filter(|_| program.to.rules().has_overloads)
            && !known.contains(&types)
        {
            known.push(types);
            program.functions[id].name = name.clone();
            continue;
        }
        let mut suffixes: Vec<String> = types.iter().map(|&ty| program.type_name(ty)).collect();
        suffixes.dedup();
        let is_overload =
            overloads.contains_key(&key) || (is_helper && !program.to.rules().has_overloads);
        let other = match is_overload && suffixes.len() <= 3 {
            true => [function.name.clone()]
                .into_iter()
                .chain(suffixes)
                .collect::<Vec<_>>()
                .join("_"),
            false => format!("{}_", function.name),
        };
        let first = if is_helper && program.to.reserves(&function.name) {
            &other
        } else {
            &function.name
        };
        let name = globals.claim(first, &other);
        overloads.entry(key).or_insert((name.clone(), vec![types]));
        program.functions[id].name = name;
    }
}

/// A function's parameters, and the variables that its body declares.
fn declared(program: &Program, id: FunctionId) -> Vec<VariableId> {
    let function = &program.functions[id];
    let mut ids = function.parameters.clone();
    each_statement(&function.body.statements, &mut |statement| {
        if let StatementKind::Declare(local, _) = statement.kind {
            ids.push(local);
        }
    });
    ids
}

fn name_locals(program: &mut Program, id: FunctionId, globals: &Taken) {
    let mut own = Taken::default();
    for local in declared(program, id) {
        let variable = &mut program.variables[local];
        if !variable.is_global() {
            variable.name = legal(program.to, &variable.name);
        }
        own.insert(variable.name.clone());
    }
    let parameters = program.functions[id].parameters.clone();
    program.with_body(id, |program, body| {
        let mut walk = Walk {
            program,
            globals,
            own,
            visible: FxHashMap::default(),
            scope: Vec::new(),
        };
        for parameter in parameters {
            walk.declare(parameter);
        }
        walk.statements(body);
    });
}

struct Walk<'a> {
    program: &'a mut Program,
    globals: &'a Taken,
    /// All the names in the function.
    own: Taken,
    /// The variables that each name stands for, the innermost last.
    visible: FxHashMap<String, Vec<VariableId>>,
    /// What the innermost scope declares.
    scope: Vec<VariableId>,
}

impl Walk<'_> {
    fn rename(&mut self, id: VariableId) {
        let old = self.program.variables[id].name.clone();
        self.visible
            .entry(old.clone())
            .or_default()
            .retain(|&other| other != id);
        let name = numbered(self.program.to, &old, |name| {
            !self.own.contains(name) && !self.globals.contains(name)
        });
        self.own.insert(name.clone());
        self.program.variables[id].name = name;
    }

    /// Notes a use of a name, for a variable or for anything else.
    fn mention(&mut self, name: &str, meant: Option<VariableId>) {
        while let Some(&hiding) = self.visible.get(name).and_then(|stack| stack.last())
            && Some(hiding) != meant
            && !self.program.variables[hiding].is_global()
        {
            self.rename(hiding);
        }
    }

    fn mention_variable(&mut self, id: VariableId) {
        let variable = &self.program.variables[id];
        let id = variable
            .block
            .filter(|_| self.program.to.rules().names_its_blocks)
            .unwrap_or(id);
        let name = self.program.variables[id].name.clone();
        for word in free_words(&name) {
            self.mention(word, Some(id));
        }
    }

    fn mention_type(&mut self, ty: Type) {
        if let Type::Struct(id) = self.program.types.innermost(ty) {
            self.mention(&self.program.structs[&id].name.clone(), None);
        }
    }

    fn declare(&mut self, id: VariableId) {
        let variable = self.program.variables[id].clone();
        self.mention_type(variable.ty);
        if let Some(length) = variable.length {
            self.mention_variable(length);
        }
        self.scope.push(id);
        let earlier = self
            .visible
            .get(&variable.name)
            .and_then(|stack| stack.last().copied());
        if let Some(earlier) =
            earlier.filter(|earlier| *earlier != id && self.scope.contains(earlier))
        {
            // A temporary gives way to the author's variable, a later one to an earlier, and any to a global.
            let other = &self.program.variables[earlier];
            if !variable.is_global()
                && (other.is_global()
                    || (other.span.file.is_some() && other.span <= variable.span)
                    || variable.span.file.is_none())
            {
                return self.rename(id);
            }
            self.rename(earlier);
        }
        self.visible.entry(variable.name).or_default().push(id);
    }

    fn in_scope(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.scope);
        walk(self);
        for id in std::mem::replace(&mut self.scope, outer) {
            if let Some(stack) = self.visible.get_mut(&self.program.variables[id].name) {
                stack.pop_if(|last| *last == id);
            }
        }
    }

    fn expression(&mut self, root: &Expression) {
        root.walk(&mut |part| {
            match part.kind {
                Kind::Variable(id) => self.mention_variable(id),
                Kind::Call(id) => self.mention(&self.program.functions[id].name.clone(), None),
                Kind::Construct | Kind::Spelled(_) => self.mention_type(part.ty),
                _ => {}
            }
            for word in own_words(part) {
                self.mention(word, None);
            }
        });
    }

    fn statements(&mut self, statements: &[Statement]) {
        // To Slang and to FXC, the counter of a loop belongs to the block round it.
        for statement in statements {
            if let (StatementKind::Loop(looped), Language::Hlsl) =
                (&statement.kind, self.program.to)
            {
                for start in &looped.start {
                    if let StatementKind::Declare(counter, _) = start.kind {
                        self.declare(counter);
                    }
                }
            }
        }
        for statement in statements {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            // In C++ and its kin, a variable's own initializer already sees it.
            StatementKind::Declare(id, value) => {
                let sees_itself = !matches!(self.program.to, Language::Wgsl | Language::Glsl);
                if sees_itself {
                    self.declare(*id);
                }
                value.iter().for_each(|value| self.expression(value));
                if !sees_itself {
                    self.declare(*id);
                }
            }
            StatementKind::Loop(looped) => self.in_scope(|walk| {
                walk.statements(&looped.start);
                looped
                    .condition
                    .iter()
                    .for_each(|condition| walk.expression(condition));
                walk.statements(&looped.step);
                walk.statements(&looped.body.statements);
                walk.in_scope(|walk| walk.statements(&looped.continuing));
            }),
            _ => {
                statement
                    .expressions()
                    .into_iter()
                    .for_each(|root| self.expression(root));
                for list in statement.lists() {
                    self.in_scope(|walk| walk.statements(list));
                }
            }
        }
    }
}
