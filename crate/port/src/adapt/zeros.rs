//! Writes the zeros that the source's language gives unasked, where they may be read: in variables,
//! `out` parameters and shared memory, and as the result of a function that forgets to return one.
//!
//! The analysis is definite assignment. It follows each lane, member or element apart.

use super::entry_point::{extend_prologue, global_for};
use crate::program::{
    Block, Expression, Kind, Loop, Port, Program, Role, Statement, StatementKind, Variable, binary,
    can_complete, each_list, index, number,
};
use crate::{Language, Options, library};
use rustc_hash::FxHashMap;
use shaderscope_ir::Scalar;
use shaderscope_ir::spirv::BuiltIn;
use shaderscope_tree::BinaryOperator::{Equal, LogicalAnd, LogicalOr};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Direction, FunctionId, Storage, VariableId};
use std::collections::BTreeSet;

/// An array with more elements than this is zeroed in a loop, where the target has no shorter way.
const LONGEST_LIST: u32 = 8;

pub fn run(program: &mut Program, _: &Options) {
    let adds_zeros = program.semantics.zeroes_variables && !program.to.rules().zeroes_variables;
    for id in program.function_ids() {
        if program.semantics.zeroes_variables {
            zero_locals(program, id, adds_zeros);
        }
        if program.to == Language::Wgsl && !program.semantics.discard_demotes {
            let function = &mut program.functions[id];
            return_after_discard(&mut function.body.statements, function.result, false);
        }
        let function = &mut program.functions[id];
        let body = &function.body.statements;
        // naga, which reads WGSL for Firefox and wgpu, wants a `return` even where none is reached.
        let needs_return =
            can_complete(body) || (program.to == Language::Wgsl && !ends_in_return(body));
        if function.result != Type::Void && needs_return {
            let zero = Expression::zero(function.result);
            function
                .body
                .statements
                .push(StatementKind::Return(Some(zero)).made());
        }
    }
    for id in program.global_ids() {
        let variable = &program.variables[id];
        if !adds_zeros || variable.storage != Storage::Private || variable.initializer.is_some() {
            continue;
        } else if !needs_loop(program, variable.ty) {
            program.variables[id].initializer = Some(Expression::zero(variable.ty));
            continue;
        }
        for entry in program.entry_ids() {
            if program.functions[entry].effects.reads.contains(&id) {
                let statements = zero_into(program, program.name(id), false);
                extend_prologue(program, entry, statements);
            }
        }
    }
}

/// Whether each branch at the end has a `return` as its very last statement.
fn ends_in_return(statements: &[Statement]) -> bool {
    let Some(last) = statements.last() else {
        return false;
    };
    match last.kind {
        StatementKind::Return(_) => true,
        StatementKind::Block(_) | StatementKind::If(..) | StatementKind::Switch(..) => {
            last.lists().into_iter().all(|list| ends_in_return(list))
        }
        _ => false,
    }
}

/// After WGSL's `discard` the code runs on, so a loop that counts on it to end needs a `return`.
fn return_after_discard(statements: &mut Vec<Statement>, result: Type, is_in_loop: bool) {
    for statement in statements.iter_mut() {
        let is_in_loop = is_in_loop || matches!(statement.kind, StatementKind::Loop(_));
        for list in statement.lists_mut() {
            return_after_discard(list, result, is_in_loop);
        }
    }
    if let Some(position) = statements
        .iter()
        .position(|each| is_in_loop && matches!(each.kind, StatementKind::Discard))
    {
        let zero = Some(Expression::zero(result)).filter(|_| result != Type::Void);
        statements.insert(position + 1, StatementKind::Return(zero).made());
    }
}

fn zero_locals(program: &mut Program, id: FunctionId, adds_zeros: bool) {
    let function = &program.functions[id];
    let mut results = function.parameters.clone();
    results.retain(|&id| program.variables[id].direction() == Direction::Out);
    if function.entry.is_some() {
        let is_color = |each: &Variable| {
            each.port
                .as_ref()
                .is_some_and(|port| port.role == Role::Color && port.built_in.is_none())
        };
        results.extend(
            program
                .global_ids()
                .into_iter()
                .filter(|&id| is_color(&program.variables[id])),
        );
    }
    let mut flow = Flow {
        program,
        unassigned: results
            .iter()
            .map(|&id| (id, all_parts(program, program.variables[id].ty)))
            .collect(),
        results: &results,
        read_early: BTreeSet::new(),
    };
    flow.statements(&function.body.statements);
    flow.leave();
    let read_early = flow.read_early;
    program.with_body(id, |program, body| {
        each_list(body, &mut |statements| {
            for mut statement in std::mem::take(statements) {
                let mut after = Vec::new();
                if let StatementKind::Declare(id, value @ None) = &mut statement.kind
                    && adds_zeros
                    && read_early.contains(id)
                {
                    match needs_loop(program, program.variables[*id].ty) {
                        true => after = zero_into(program, program.name(*id), false),
                        false => *value = Some(Expression::zero(program.variables[*id].ty)),
                    }
                }
                statements.push(statement);
                statements.append(&mut after);
            }
        });
    });
    for result in results
        .into_iter()
        .filter(|result| read_early.contains(result))
    {
        let statements = zero_into(program, program.name(result), false);
        match program.functions[id].entry {
            Some(_) => extend_prologue(program, id, statements),
            None => drop(
                program.functions[id]
                    .body
                    .statements
                    .splice(..0, statements),
            ),
        }
    }
}

fn needs_loop(program: &Program, ty: Type) -> bool {
    let length = |ty| {
        program
            .types
            .as_array(ty)
            .and_then(|array| array.length.known())
    };
    match program.to {
        Language::Wgsl | Language::Msl => false,
        Language::Hlsl if !ty.is_array() => false,
        _ => program.contains(ty, |part| {
            length(part).is_some_and(|length| length > LONGEST_LIST)
        }),
    }
}

/// Statements that zero a place. Memory that may hold atomics has to be written `by_parts`.
fn zero_into(program: &mut Program, place: Expression, by_parts: bool) -> Vec<Statement> {
    if place.shape().is_some() || !(by_parts || needs_loop(program, place.ty)) {
        let zero = Expression::zero(place.ty);
        return vec![place.assign(zero).run()];
    }
    if place.ty.is_array() {
        return vec![zero_elements(
            program,
            place,
            number(Scalar::Int, 0.0),
            1,
            by_parts,
        )];
    }
    let members = 0..program.fields(place.ty).len();
    members
        .flat_map(|member| zero_into(program, program.member(place.clone(), member), by_parts))
        .collect()
}

fn zero_elements(
    program: &mut Program,
    array: Expression,
    first: Expression,
    stride: u32,
    by_parts: bool,
) -> Statement {
    let length = program
        .types
        .as_array(array.ty)
        .and_then(|array| array.length.known());
    let counter = program.add_local("i", first.ty);
    let body = zero_into(
        program,
        index(program, array, program.name(counter)),
        by_parts,
    );
    Loop::counting(
        program.name(counter),
        first,
        length.unwrap_or(0),
        stride,
        Block::of(body),
    )
    .run()
}

pub fn zero_shared_memory(program: &mut Program, entry: FunctionId) {
    let mut shared: Vec<VariableId> = program.functions[entry]
        .effects
        .reads
        .iter()
        .copied()
        .collect();
    shared.retain(|&id| program.variables[id].storage == Storage::Shared);
    if shared.is_empty() || !program.semantics.zeroes_shared_memory || program.to == Language::Wgsl
    {
        return;
    }
    let own = local_index(program, entry);
    let size = program.functions[entry]
        .entry
        .map_or([1; 3], |entry| entry.workgroup_size);
    let mut statements =
        vec![StatementKind::Comment("In WGSL shared memory starts at zero.").made()];
    let mut by_the_first = Vec::new();
    for id in shared {
        match program.name(id) {
            array if array.ty.is_array() => {
                let count = size.into_iter().fold(1, u32::saturating_mul);
                statements.push(zero_elements(program, array, own.clone(), count, true));
            }
            other => by_the_first.extend(zero_into(program, other, true)),
        }
    }
    if !by_the_first.is_empty() {
        statements.push(
            StatementKind::only_if(binary(Equal, own, number(Scalar::Uint, 0.0)), by_the_first)
                .made(),
        );
    }
    statements.push(library::call("workgroupBarrier", Vec::new(), Type::Void).run());
    extend_prologue(program, entry, statements);
}

/// The invocation's number in its workgroup, which is added as an input unless it is one.
fn local_index(program: &mut Program, entry: FunctionId) -> Expression {
    let built_in = Some(BuiltIn::LocalInvocationIndex);
    for &id in &program.functions[entry].parameters {
        let is_it =
            |port: &Option<Port>| port.as_ref().is_some_and(|port| port.built_in == built_in);
        if is_it(&program.variables[id].port) {
            return program.name(id);
        } else if let Some(member) = program
            .fields(program.variables[id].ty)
            .iter()
            .position(|field| is_it(&field.port))
        {
            return program.member(program.name(id), member);
        }
    }
    let id = global_for(program, BuiltIn::LocalInvocationIndex).unwrap_or_else(|| {
        let mut input = Variable::new("localIndex", Type::UINT, Storage::Input);
        input.port = Some(Port {
            built_in,
            location: 0,
            role: Role::Varying,
            interpolation: Default::default(),
            link: None,
        });
        program.add_global(input)
    });
    program.name(id)
}

/// A bit for each lane, column, member or element. A longer array can only be assigned whole.
fn all_parts(program: &Program, ty: Type) -> u64 {
    let count = match program.types.indexed(ty) {
        Some((_, length)) => length.known().unwrap_or(u32::MAX),
        None => program.fields(ty).len().max(1) as u32,
    };
    1u64.checked_shl(count)
        .map_or(u64::MAX, |beyond| beyond - 1)
}

/// The bits for what an expression selects, if that is known and directly in a variable.
fn chosen_parts(part: &Expression) -> Option<u64> {
    part.operands.first()?.variable()?;
    let bit = |position: u32| {
        Some(position)
            .filter(|&position| position < 63)
            .map(|position| 1 << position)
    };
    match &part.kind {
        Kind::Swizzle(lanes, _) => Some(lanes.iter().fold(0, |bits, lane| bits | 1 << lane)),
        Kind::Member(position) => bit(*position),
        Kind::Index => bit(part.operands[1].numbers()?[0] as u32),
        _ => None,
    }
}

struct Flow<'a> {
    program: &'a Program,
    /// The parts of each variable that may have no value here. Where control never comes, none.
    unassigned: FxHashMap<VariableId, u64>,
    /// What the caller reads.
    results: &'a [VariableId],
    read_early: BTreeSet<VariableId>,
}

impl Flow<'_> {
    fn read(&mut self, variable: VariableId, parts: u64) {
        if self
            .unassigned
            .get(&variable)
            .is_some_and(|unassigned| unassigned & parts != 0)
        {
            self.read_early.insert(variable);
        }
    }

    fn leave(&mut self) {
        for &result in self.results {
            self.read(result, u64::MAX);
        }
        self.unassigned.clear();
    }

    /// Follows code that may not run, and gives what is unassigned after it.
    fn maybe(&mut self, follow: impl FnOnce(&mut Self)) -> FxHashMap<VariableId, u64> {
        let before = self.unassigned.clone();
        follow(self);
        std::mem::replace(&mut self.unassigned, before)
    }

    fn join(&mut self, other: FxHashMap<VariableId, u64>) {
        for (variable, parts) in other {
            *self.unassigned.entry(variable).or_default() |= parts;
        }
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Declare(id, None) => {
                self.unassigned
                    .insert(*id, all_parts(self.program, self.program.variables[*id].ty));
            }
            StatementKind::If(arms, otherwise) => {
                let mut ends = Vec::new();
                for (condition, block) in arms {
                    self.expression(condition);
                    ends.push(self.maybe(|flow| flow.statements(&block.statements)));
                }
                self.statements(otherwise.as_ref().map_or(&[], |block| &block.statements));
                for end in ends {
                    self.join(end);
                }
            }
            StatementKind::Switch(selector, cases) => {
                self.expression(selector);
                for case in cases {
                    self.maybe(|flow| flow.statements(&case.statements));
                }
            }
            StatementKind::Loop(looped) => self.looped(looped),
            StatementKind::Block(block) => self.statements(&block.statements),
            StatementKind::Break | StatementKind::Continue => self.unassigned.clear(),
            kind => {
                for expression in statement.expressions() {
                    self.expression(expression);
                }
                if matches!(kind, StatementKind::Return(_)) {
                    self.leave();
                }
            }
        }
    }

    /// Nothing that a turn assigns is counted on after it, as a jump may have cut it short.
    fn looped(&mut self, looped: &Loop) {
        self.statements(&looped.start);
        self.maybe(|flow| {
            looped
                .condition
                .iter()
                .for_each(|condition| flow.expression(condition))
        });
        self.maybe(|flow| flow.statements(&looped.body.statements));
        self.maybe(|flow| {
            for statement in &looped.body.statements {
                if matches!(statement.kind, StatementKind::Declare(_, None)) {
                    flow.statement(statement);
                }
            }
            flow.statements(&looped.continuing);
            flow.statements(&looped.step);
        });
    }

    fn expression(&mut self, expression: &Expression) {
        if let (Some(parts), Some(variable)) = (chosen_parts(expression), expression.root()) {
            return self.read(variable, parts);
        }
        let mut written = Vec::new();
        for (position, operand) in expression.operands.iter().enumerate() {
            if self.program.direction(expression, position) == Direction::Out {
                self.indexes(operand);
                written.push(operand);
            } else if position > 0
                && matches!(
                    expression.kind,
                    Kind::Conditional | Kind::Binary(LogicalAnd | LogicalOr)
                )
            {
                self.maybe(|flow| flow.expression(operand));
            } else {
                self.expression(operand);
            }
        }
        match expression.kind {
            Kind::Variable(id) => self.read(id, u64::MAX),
            Kind::Call(callee) => {
                for &global in &self.program.functions[callee].effects.reads {
                    self.read(global, u64::MAX);
                }
            }
            _ => {}
        }
        for place in written {
            let parts = chosen_parts(place).unwrap_or(if place.is_part() { 0 } else { u64::MAX });
            if let Some(unassigned) = place.root().and_then(|root| self.unassigned.get_mut(&root)) {
                *unassigned &= !parts;
            }
        }
    }

    fn indexes(&mut self, place: &Expression) {
        if let [whole, indexes @ ..] = &place.operands[..] {
            self.indexes(whole);
            for index in indexes {
                self.expression(index);
            }
        }
    }
}
