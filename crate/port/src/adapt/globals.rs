//! Globals whose first value the target cannot compute at compile time, and Metal, which has no
//! globals but constants.
//!
//! ```text
//! const float k = mod(7.0, 3.0);    =>    fn k() -> f32 { return mod_f32(7.0, 3.0); }
//! float t = iTime * 2.0;            =>    var<private> t: f32;    and in main: t = iTime * 2.0;
//! ```

use super::entry_point::{extend_prologue, substitute};
use crate::library::Effect;
use crate::program::{Block, Expression, Function, Item, Kind, Program, StatementKind};
use crate::{Language, Options};
use rustc_hash::FxHashSet;
use shaderscope_tree::{BinaryOperator, Storage, VariableId};

/// Whether the target takes it as a constant expression.
pub fn is_constant(program: &Program, expression: &Expression) -> bool {
    let is_own_constant = match &expression.kind {
        Kind::Variable(id) => {
            let variable = &program.variables[*id];
            let is_override =
                program.to == Language::Wgsl && variable.attributes.specialization_id.is_some();
            variable.attributes.is_constant
                && !is_override
                && matches!(variable.storage, Storage::Local | Storage::Private)
        }
        Kind::Spelled(spelled) => spelled.is_constant,
        Kind::BuiltIn(row) => row.effect == Effect::None && row.name() != "atRunTime",
        Kind::Conditional => program.to != Language::Wgsl && expression.shape().is_some(),
        Kind::Construct if expression.ty.is_array() => program.to != Language::Sksl,
        Kind::Binary(BinaryOperator::Comma) | Kind::Assign(..) | Kind::Declare(_) => false,
        Kind::Call(_) | Kind::Texture(..) | Kind::Length => false,
        _ => true,
    };
    // HLSL has a struct or an array only as a list, and that only inside another.
    let is_list = |part: &Expression| part.kind == Kind::Construct && part.shape().is_none();
    let has_stray_list = program.to == Language::Hlsl
        && !is_list(expression)
        && expression.operands.iter().any(is_list);
    is_own_constant
        && !has_stray_list
        && expression
            .operands
            .iter()
            .all(|operand| is_constant(program, operand))
}

/// The globals that have a first value, each after those that it names.
fn in_order(program: &Program) -> Vec<VariableId> {
    let mut ids = program.global_ids();
    ids.sort_by_key(|&id| program.variables[id].span.ranks());
    let mut stack: Vec<_> = ids.into_iter().rev().map(|id| (id, false)).collect();
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some((id, is_ready)) = stack.pop() {
        let Some(value) = &program.variables[id].initializer else {
            continue;
        };
        if is_ready {
            order.push(id);
        } else if seen.insert(id) {
            stack.push((id, true));
            value.walk(&mut |part| stack.extend(part.variable().map(|named| (named, false))));
        }
    }
    order
}

pub fn initialize(program: &mut Program, _: &Options) {
    for id in in_order(program) {
        let Some(value) = program.variables[id].initializer.take() else {
            continue;
        };
        let is_override = program.variables[id].attributes.specialization_id.is_some();
        let is_named_constant = program.variables[id].attributes.is_constant;
        // In Metal a variable becomes a local of the entry point anyway.
        if is_override
            || (is_constant(program, &value) && (is_named_constant || program.to != Language::Msl))
        {
            program.variables[id].initializer = Some(value);
            continue;
        }
        let effects = program.effects(&value);
        let is_fixed = effects.reads.iter().all(|&read| {
            program.variables[read].attributes.is_constant || !program.variables[read].is_global()
        });
        if is_named_constant && is_fixed && !program.contains(value.ty, |part| part.is_array()) {
            make_function(program, id, value);
            continue;
        }
        program.variables[id].attributes.is_constant = false;
        for entry in program.entry_ids() {
            if program.functions[entry].effects.reads.contains(&id)
                || effects.changes_anything()
                || program.entry_ids().len() == 1
            {
                let mut assignment = program.name(id).assign(value.clone());
                assignment.move_to(program.variables[id].span);
                extend_prologue(program, entry, vec![assignment.run()]);
            }
        }
    }
    // A local that is declared `const` is so no more, once its value is not.
    for id in program.function_ids() {
        let body = std::mem::take(&mut program.functions[id].body.statements);
        crate::program::each_statement(&body, &mut |statement| {
            if let StatementKind::Declare(local, value) = &statement.kind {
                let is_still = value
                    .as_ref()
                    .is_some_and(|value| is_constant(program, value));
                program.variables[*local].attributes.is_constant &= is_still;
            }
        });
        program.functions[id].body.statements = body;
    }
}

fn make_function(program: &mut Program, constant: VariableId, value: Expression) {
    let variable = &program.variables[constant];
    let span = variable.span.to(value.span);
    let body = Block::of(vec![StatementKind::Return(Some(value)).made()]);
    let mut function = Function::new(&variable.name, Vec::new(), variable.ty, body);
    function.span = span;
    let function = program.add_function(function);
    program.summarize_function(function);
    program.remove(Item::Variable(constant));
    substitute(program, constant, &program.call(function, Vec::new()));
    for id in program.variables.ids() {
        program.variables[id]
            .length
            .take_if(|length| *length == constant);
    }
}

/// For Metal, the entry point takes or declares each global, and passes it to the functions that
/// need it.
pub fn pass_as_parameters(program: &mut Program, _: &Options) {
    if program.to != Language::Msl {
        return;
    }
    let needed = |program: &Program, function| {
        let function: &Function = &program.functions[function];
        let named = function
            .effects
            .reads
            .iter()
            .filter(|&&id| !program.variables[id].attributes.is_constant);
        let mut ids: Vec<VariableId> = named
            .map(|&id| program.variables[id].block.unwrap_or(id))
            .collect();
        ids.sort_by_key(|&id| (!program.variables[id].is_resource(), id));
        ids.dedup();
        ids
    };
    program.rewrite(|program, part| {
        if let Kind::Call(callee) = part.kind {
            part.operands.extend(
                needed(program, callee)
                    .into_iter()
                    .map(|id| program.name(id)),
            );
        }
    });
    for id in program.function_ids() {
        let (mut parameters, mut own) = (needed(program, id), Vec::new());
        if program.functions[id].entry.is_some() {
            own = parameters
                .split_off(parameters.partition_point(|&id| program.variables[id].is_resource()));
        }
        let function = &mut program.functions[id];
        function.parameters.append(&mut parameters);
        let body = &mut function.body.statements;
        for global in own.into_iter().rev() {
            // Its first value is the first that the entry point assigns.
            let prologue = function
                .entry
                .map_or(0, |entry| entry.prologue)
                .min(body.len());
            let first = body[..prologue]
                .iter()
                .position(|statement| match &statement.kind {
                    StatementKind::Expression(root) => {
                        matches!(root.kind, Kind::Assign(None, _))
                            && root.operands[0].variable() == Some(global)
                            && !root.operands[1]
                                .any(&|part| matches!(part.kind, Kind::Variable(_) | Kind::Call(_)))
                    }
                    _ => false,
                });
            let value = first.and_then(|first| {
                Some(body.remove(first).expressions_mut().pop()?.operands[1].take())
            });
            body.insert(0, StatementKind::Declare(global, value).made());
        }
    }
    for id in program.global_ids() {
        if !program.variables[id].attributes.is_constant {
            program.remove(Item::Variable(id));
        }
    }
}
