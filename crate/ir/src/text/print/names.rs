//! Decides what the text calls each thing, so that a name stays the same from pass to pass.
//!
//! Of the things that share a name, the oldest keeps it and the others add their ids: `%x`, `%x_17`. A value with no
//! name is its id alone. Ids never change, and a value that a pass has removed still holds on to its name.

use crate::text::tokens::{is_plain, is_word, quote};
use crate::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The instructions under `root` in no particular order, each once even where a broken module repeats a region.
pub fn insts_under(module: &Module, root: Region) -> Vec<Inst> {
    let (mut insts, mut pending, mut seen) = (Vec::new(), vec![root], FxHashSet::from_iter([root]));
    while let Some(region) = pending.pop() {
        for &inst in &module[region].insts {
            insts.push(inst);
            pending.extend(
                module[inst]
                    .regions
                    .iter()
                    .filter(|&&inner| seen.insert(inner)),
            );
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

pub fn after_sigil(name: &str) -> String {
    if is_plain(name) {
        name.into()
    } else {
        quote(name)
    }
}

pub fn as_word(name: &str) -> String {
    if is_word(name) {
        name.into()
    } else {
        quote(name)
    }
}

/// `name` with `id` added until `claim` takes it.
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
    let word = |(&(item, name), is_first): (&(I, Option<Name>), bool)| {
        let name = name.map_or("", |name| &module.names[name]);
        (
            item,
            as_word(&if is_first {
                name.into()
            } else {
                numbered(name, item.index(), &mut claim)
            }),
        )
    };
    items.iter().zip(is_first).map(word).collect()
}

/// Each value's name, without its `%`.
pub fn value_names(module: &Module) -> SideTable<Value, String> {
    let mut names = SideTable::default();
    let globals = name_globals(module, &mut names);
    let locals = |&function: &Function| {
        let defined = insts_under(module, module[function].body)
            .into_iter()
            .flat_map(|inst| defined_by(module, inst));
        module
            .parameters(function)
            .iter()
            .copied()
            .chain(defined)
            .collect::<Vec<_>>()
    };
    let locals: Vec<Vec<Value>> = module.function_order.iter().map(locals).collect();
    let removed = removed_holders(module, &locals);
    for (&function, mut values) in module.function_order.iter().zip(locals) {
        // Names go out before numbers do, so that none that the parser has read is given to another value.
        sort_by_ranks(&mut values, |value| [value.index() as u32]);
        let mut taken = FxHashSet::default();
        let mut claim = |name: &str| !globals.contains(name) && taken.insert(name.to_string());
        let holder = |value: Value| {
            removed
                .get(&(module[function].location.scope?, module[value].name?))
                .copied()
        };
        values.retain(|&value| {
            let name = module
                .name(value)
                .filter(|name| holder(value).is_none_or(|older| older > value) && claim(name));
            name.map(|name| names[value] = after_sigil(name)).is_none()
        });
        for value in values {
            let id = value.index().to_string();
            names[value] = after_sigil(&match module.name(value) {
                None if claim(&id) => id,
                name => numbered(name.unwrap_or(&id), value.index(), &mut claim),
            });
        }
    }
    names
}

/// Reflection tells a global's name to the host, so the text keeps it exactly: `%tex`, `%tex'2`, and `%'1` for none.
fn name_globals<'a>(
    module: &'a Module,
    names: &mut SideTable<Value, String>,
) -> FxHashSet<&'a str> {
    let mut counts = FxHashMap::default();
    for value in module[module.globals]
        .insts
        .iter()
        .flat_map(|&inst| defined_by(module, inst))
    {
        let name = module.name(value);
        let count = counts
            .entry(name)
            .and_modify(|count| *count += 1)
            .or_insert(1);
        names[value] = match name {
            Some(name) if *count == 1 => after_sigil(name),
            _ => format!("{}'{count}", name.map(after_sigil).unwrap_or_default()),
        };
    }
    counts.into_keys().flatten().collect()
}

/// The oldest removed value of each name in each source function. A promoted `var` hands its name on.
fn removed_holders(module: &Module, locals: &[Vec<Value>]) -> FxHashMap<(Scope, Name), Value> {
    let live: FxHashSet<Value> = locals.iter().flatten().copied().collect();
    let key = |value: Value| {
        let name = module[value].name.filter(|_| !live.contains(&value))?;
        let inst = Some(&module[module.producer(value)?]).filter(|inst| inst.op != Op::Var)?;
        let outermost = module
            .inlined_through(inst.location)
            .last()
            .unwrap_or(inst.location);
        let function =
            std::iter::successors(outermost.scope, |&scope| module.scopes[scope].parent).last()?;
        Some(((function, name), value))
    };
    module.values.ids().rev().filter_map(key).collect()
}

/// The constructs that an `exit` or a `repeat` has to name. Without a label, `exit` leaves the innermost construct
/// and `repeat` restarts the innermost loop.
pub fn needing_labels(module: &Module) -> FxHashSet<Inst> {
    let mut pending: Vec<_> = module
        .function_order
        .iter()
        .map(|&function| (module[function].body, None, None))
        .collect();
    let (mut labelled, mut seen) = (FxHashSet::default(), FxHashSet::default());
    while let Some((region, owner, innermost_loop)) = pending.pop() {
        for &inst in &module[region].insts {
            let data = &module[inst];
            let implied = if data.op == Op::Repeat {
                innermost_loop
            } else {
                owner
            };
            labelled.extend(data.target().filter(|&target| Some(target) != implied));
            let innermost_loop = if data.op == Op::Loop {
                Some(inst)
            } else {
                innermost_loop
            };
            let inner = data.regions.iter().filter(|&&inner| seen.insert(inner));
            pending.extend(inner.map(|&inner| (inner, Some(inst), innermost_loop)));
        }
    }
    labelled
}
