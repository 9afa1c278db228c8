//! Decides what the text calls each thing, so that a name stays the same from pass to pass.
//!
//! Of the things that share a name, the oldest keeps it and the others add their ids: `%x`,
//! `%x_17`. A value with no name is its id alone. Ids never change, and a value that a pass has
//! removed still holds on to its name.

use crate::text::tokens::{is_plain, is_word, quote};
use crate::{Function, Id, Inst, Module, Name, Op, Region, Scope, SideTable, Value, sort_by_ranks};
use rustc_hash::{FxHashMap, FxHashSet};

/// The instructions under `root` in no particular order, each once even where a broken module
/// repeats a region.
pub fn insts_under(module: &Module, root: Region) -> Vec<Inst> {
    let mut insts = Vec::new();
    let mut pending = vec![root];
    let mut seen = FxHashSet::from_iter([root]);
    while let Some(region) = pending.pop() {
        for &inst in &module[region].insts {
            insts.push(inst);
            for &inner in &module[inst].regions {
                if seen.insert(inner) {
                    pending.push(inner);
                }
            }
        }
    }
    insts
}

/// The results of an instruction, and the parameters of its regions.
pub fn defined_by(module: &Module, inst: Inst) -> impl Iterator<Item = Value> {
    let parameters = module[inst]
        .regions
        .iter()
        .flat_map(|&region| &module[region].parameters);
    module[inst].results.iter().chain(parameters).copied()
}

/// The name as it is written after `%` or `@`: in quotes, if it needs them.
pub fn after_sigil(name: &str) -> String {
    if is_plain(name) {
        name.into()
    } else {
        quote(name)
    }
}

/// The name as it is written by itself: in quotes, if it needs them.
pub fn as_word(name: &str) -> String {
    if is_word(name) {
        name.into()
    } else {
        quote(name)
    }
}

/// `name_id`, with as many more underscores as it takes for `claim` to accept it.
pub fn numbered(name: &str, id: usize, mut claim: impl FnMut(&str) -> bool) -> String {
    let mut candidate = format!("{name}_{id}");
    while !claim(&candidate) {
        candidate.push('_');
    }
    candidate
}

/// A distinct word for each function, type or source variable.
pub fn distinct_words<I: Id>(
    module: &Module,
    mut items: Vec<(I, Option<Name>)>,
) -> FxHashMap<I, String> {
    sort_by_ranks(&mut items, |item| [item.0.index() as u32]);
    let mut taken = FxHashSet::default();
    let mut claim = |name: &str| taken.insert(name.to_string());
    let is_first: Vec<bool> = items
        .iter()
        .map(|item| item.1.is_some_and(|name| claim(&module.names[name])))
        .collect();
    let mut words = FxHashMap::default();
    for ((item, name), is_first) in items.into_iter().zip(is_first) {
        let name = name.map_or("", |name| &module.names[name]);
        let word = if is_first {
            as_word(name)
        } else {
            as_word(&numbered(name, item.index(), &mut claim))
        };
        words.insert(item, word);
    }
    words
}

/// Each value's name, without its `%`.
pub fn value_names(module: &Module) -> SideTable<Value, String> {
    let mut names = SideTable::default();
    let globals = name_globals(module, &mut names);
    let functions = module.function_order.iter();
    let locals: Vec<Vec<Value>> = functions
        .map(|&function| locals_of(module, function))
        .collect();
    let removed = removed_holders(module, &locals);
    for (&function, mut values) in module.function_order.iter().zip(locals) {
        sort_by_ranks(&mut values, |value| [value.index() as u32]);
        let mut taken = FxHashSet::default();
        let mut claim = |name: &str| !globals.contains(name) && taken.insert(name.to_string());
        let removed_holder = |value: Value| {
            let scope = module[function].location.scope?;
            removed.get(&(scope, module[value].name?)).copied()
        };
        // Plain names go out first. Otherwise a made-up `%x_17` could take the name of a value that
        // the parser has read as `%x_17`.
        values.retain(|&value| {
            if let Some(name) = module.name(value)
                && removed_holder(value).is_none_or(|holder| holder > value)
                && claim(name)
            {
                names[value] = after_sigil(name);
                return false;
            }
            true
        });
        for value in values {
            let id = value.index().to_string();
            let name = match module.name(value) {
                Some(name) => numbered(name, value.index(), &mut claim),
                None if claim(&id) => id,
                None => numbered(&id, value.index(), &mut claim),
            };
            names[value] = after_sigil(&name);
        }
    }
    names
}

/// The function's parameters, and all the values that its body defines.
fn locals_of(module: &Module, function: Function) -> Vec<Value> {
    let mut locals = module.parameters(function).to_vec();
    for inst in insts_under(module, module[function].body) {
        locals.extend(defined_by(module, inst));
    }
    locals
}

/// Names the globals, and gives the names that they take.
///
/// Reflection tells a global's name to the host, so the text keeps it exactly: `%tex`, `%tex'2`,
/// and `%'1` for none.
fn name_globals<'a>(
    module: &'a Module,
    names: &mut SideTable<Value, String>,
) -> FxHashSet<&'a str> {
    let mut counts = FxHashMap::default();
    let insts = module[module.globals].insts.iter();
    for value in insts.flat_map(|&inst| defined_by(module, inst)) {
        let name = module.name(value);
        let count = counts.entry(name).or_insert(0);
        *count += 1;
        names[value] = match name {
            Some(name) if *count == 1 => after_sigil(name),
            _ => format!("{}'{count}", name.map(after_sigil).unwrap_or_default()),
        };
    }
    counts.into_keys().flatten().collect()
}

/// For each source function and name, the oldest removed value that had it. A `var` does not count:
/// when it is promoted, its first value should get the plain name.
fn removed_holders(module: &Module, locals: &[Vec<Value>]) -> FxHashMap<(Scope, Name), Value> {
    let live: FxHashSet<Value> = locals.iter().flatten().copied().collect();
    let key = |value: Value| {
        let name = module[value].name?;
        let inst = &module[module.producer(value)?];
        if live.contains(&value) || inst.op == Op::Var {
            return None;
        }
        let outermost = module
            .inlined_through(inst.location)
            .last()
            .unwrap_or(inst.location);
        let function =
            std::iter::successors(outermost.scope, |&scope| module.scopes[scope].parent).last()?;
        Some(((function, name), value))
    };
    // Newest first, so that the oldest value is the last to be written for its key.
    module.values.ids().rev().filter_map(key).collect()
}

/// The constructs that an `exit` or a `repeat` has to name. Without a label, `exit` leaves the
/// innermost construct and `repeat` restarts the innermost loop.
pub fn needing_labels(module: &Module) -> FxHashSet<Inst> {
    let mut pending: Vec<_> = module
        .function_order
        .iter()
        .map(|&function| (module[function].body, None, None))
        .collect();
    let mut labelled = FxHashSet::default();
    let mut seen = FxHashSet::default();
    while let Some((region, owner, innermost_loop)) = pending.pop() {
        for &inst in &module[region].insts {
            let data = &module[inst];
            let implied = if data.op == Op::Repeat {
                innermost_loop
            } else {
                owner
            };
            if let Some(target) = data.target()
                && Some(target) != implied
            {
                labelled.insert(target);
            }
            let innermost_loop = if data.op == Op::Loop {
                Some(inst)
            } else {
                innermost_loop
            };
            for &inner in &data.regions {
                if seen.insert(inner) {
                    pending.push((inner, Some(inst), innermost_loop));
                }
            }
        }
    }
    labelled
}
