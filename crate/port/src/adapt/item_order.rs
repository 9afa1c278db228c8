//! Puts the declarations in their order.
//!
//! The author's stay in theirs. Where the target wants a name declared before its use, a struct or a
//! global moves up, and a function gets a prototype. What we or a host declare is written only if
//! something needs it: resources first, and a helper just before its first use.

use crate::Language;
use crate::program::{Expression, Item, Kind, Program, StatementKind, each_statement};
use crate::text::Text;
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::Span;
use shaderscope_tree::VariableId;
use shaderscope_tree::types::Type;

impl Program {
    /// Where an item stands in the source.
    pub fn span_of(&self, item: Item) -> Span {
        match item {
            Item::Struct(id) => self.structs[&id].span,
            Item::Function(id) => self.functions[id].span,
            Item::Prototype(_) => Span::NOWHERE,
            Item::Variable(id) => self.variables[id].span,
            Item::Block(id) => {
                let spans = [id]
                    .into_iter()
                    .chain(self.members(id))
                    .map(|id| self.variables[id].span);
                spans
                    .filter(|span| span.file.is_some())
                    .min()
                    .unwrap_or_default()
            }
        }
    }
}

/// What an item names.
struct Needs<'a> {
    program: &'a Program,
    items: Vec<Item>,
}

impl Needs<'_> {
    fn of(program: &Program, item: Item) -> Vec<Item> {
        let mut needs = Needs {
            program,
            items: Vec::new(),
        };
        match item {
            Item::Struct(id) => {
                for field in &program.structs[&id].fields {
                    needs.ty(field.ty, field.length);
                }
            }
            Item::Variable(id) => needs.declaration(id),
            Item::Block(id) => program
                .members(id)
                .into_iter()
                .for_each(|member| needs.declaration(member)),
            Item::Function(id) | Item::Prototype(id) => {
                let function = &program.functions[id];
                function
                    .parameters
                    .iter()
                    .for_each(|&parameter| needs.declaration(parameter));
                needs.ty(function.result, None);
                each_statement(
                    if item == Item::Function(id) {
                        &function.body.statements
                    } else {
                        &[]
                    },
                    &mut |statement| {
                        if let StatementKind::Declare(local, _) = statement.kind {
                            needs.declaration(local);
                        }
                        statement
                            .expressions()
                            .into_iter()
                            .for_each(|root| needs.expression(root));
                    },
                );
            }
        }
        let mut seen = FxHashSet::default();
        needs.items.retain(|&item| seen.insert(item));
        needs.items
    }

    fn ty(&mut self, ty: Type, length: Option<VariableId>) {
        if let Type::Struct(id) = self.program.types.innermost(ty) {
            self.items.push(Item::Struct(id));
        }
        self.items.extend(length.map(Item::Variable));
    }

    fn declaration(&mut self, id: VariableId) {
        let variable = &self.program.variables[id];
        self.ty(variable.ty, variable.length);
        self.items.push(Item::Block(id));
        if let Some(value) = &variable.initializer {
            self.expression(value);
        }
    }

    fn expression(&mut self, root: &Expression) {
        root.walk(&mut |part| match part.kind {
            Kind::Variable(id) => {
                let block = self.program.variables[id].block;
                self.items
                    .push(block.map_or(Item::Variable(id), Item::Block));
            }
            Kind::Call(id) => self.items.push(Item::Function(id)),
            _ => self.ty(part.ty, None),
        });
    }
}

pub fn run(program: &mut Program, text: &Text) {
    let all: FxHashSet<Item> = program.items.iter().copied().collect();
    let needs_of = |item| {
        let mut needs = Needs::of(program, item);
        needs.retain(|need| all.contains(need) && *need != item);
        needs
    };
    let needs: FxHashMap<Item, Vec<Item>> = program
        .items
        .iter()
        .map(|&item| (item, needs_of(item)))
        .collect();
    let ranks: FxHashMap<Item, Option<Vec<u32>>> = program
        .items
        .iter()
        .map(|&item| (item, text.rank(program.span_of(item))))
        .collect();
    let is_entry =
        |item: Item| matches!(item, Item::Function(id) if program.functions[id].entry.is_some());
    let is_port =
        |item: Item| matches!(item, Item::Variable(id) if program.variables[id].port.is_some());

    let mut used: FxHashSet<Item> = FxHashSet::default();
    let mut pending = program.items.clone();
    pending.retain(|&item| ranks[&item].is_some() || is_entry(item) || is_port(item));
    while let Some(item) = pending.pop() {
        if used.insert(item) {
            pending.extend(&needs[&item]);
        }
    }
    let mut items = program.items.clone();
    items.retain(|item| used.contains(item));
    items.sort_by_key(|&item| {
        let part = match item {
            _ if ranks[&item].is_some() => 2,
            Item::Block(_) => 0,
            Item::Variable(id) if program.variables[id].is_resource() => 0,
            Item::Variable(_) => 1,
            _ if is_entry(item) => 3,
            _ => 4,
        };
        (part, &ranks[&item])
    });

    let is_authors_function =
        |item: Item| matches!(item, Item::Function(_)) && ranks[&item].is_some();
    // What was a macro could name things from further down, and now waits for its first use.
    let is_macro = |item: Item| {
        let span = program.span_of(item);
        span.file.is_some()
            && text
                .tokens_from(span)
                .first()
                .is_none_or(|token| token.span.ranks() != span.ranks())
    };
    let mut order = Vec::new();
    let mut written = FxHashSet::default();
    for first in items {
        if program.to != Language::Wgsl
            && is_macro(first)
            && needs[&first]
                .iter()
                .any(|need| ranks[need] > ranks[&first] && !written.contains(need))
        {
            continue;
        }
        let mut stack = vec![(first, false)];
        while let Some((item, is_ready)) = stack.pop() {
            if is_ready {
                order.push(item);
                continue;
            } else if !written.insert(item) {
                continue;
            }
            stack.push((item, true));
            for need in needs
                .get(&item)
                .cloned()
                .unwrap_or_else(|| needs_of(item))
                .into_iter()
                .rev()
            {
                match need {
                    _ if written.contains(&need) => {}
                    // In WGSL helpers go to the end, and only our structs are better before their use.
                    Item::Struct(_) if ranks[&need].is_none() => stack.push((need, false)),
                    _ if program.to == Language::Wgsl => {}
                    Item::Function(id) if is_authors_function(need) && !is_macro(need) => {
                        stack.push((Item::Prototype(id), false))
                    }
                    _ => stack.push((need, false)),
                }
            }
        }
    }
    program.items = order;
}
