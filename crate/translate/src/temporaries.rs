//! Chooses which expressions get a `let`, or a variable of their own in the other languages.
//!
//! Left to itself, naga gives one to every load, and none to a long chain of arithmetic, however deeply it nests:
//!
//! ```text
//! let _e4 = total;
//! let _e5 = inputs.iTime;       =>       total = (total + inputs.iTime);
//! total = (_e4 + _e5);
//! ```
//!
//! A writer spells out, at its use, any load that no `Emit` statement covers. The validator would refuse
//! that, so this runs after it.

use super::inner_blocks;
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    AddressSpace, Arena, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle,
    Module, Range, ScalarKind, Span, Statement, Type, TypeInner, UniqueArena,
};
use smallvec::{SmallVec, smallvec};

/// How deeply the expression in one statement may nest. Chromium's limit is far higher, but a reader's is not.
const EXPRESSION_DEPTH: u8 = 8;

type Value = Handle<Expression>;

pub fn choose(module: &mut Module, info: &ModuleInfo) {
    let functions = module
        .functions
        .iter_mut()
        .map(|(handle, function)| (function, &info[handle]));
    let entry_points = module.entry_points.iter_mut().enumerate();
    let entry_points = entry_points
        .map(|(index, entry_point)| (&mut entry_point.function, info.get_entry_point(index)));
    for (function, info) in functions.chain(entry_points) {
        name_repeated_terms(function, info, &module.types);
        let mut body = std::mem::take(&mut function.body);
        let count = function.expressions.len();
        let mut chooser = Chooser {
            is_counter: vec![false; function.local_variables.len()],
            types: &module.types,
            function,
            info,
            globals: &module.global_variables,
            uses_here: vec![0; count],
            depth: vec![0; count],
        };
        chooser.block(&mut body);
        function.body = body;
    }
}

/// naga names no `f(x).y`, however often it is used, and GLSL's `%` on floats says each operand twice. Nested, those
/// would multiply the text, so what they repeat gets a name.
fn name_repeated_terms(function: &mut Function, info: &FunctionInfo, types: &UniqueArena<Type>) {
    let mut is_repeated = vec![false; function.expressions.len()];
    for (value, expression) in function.expressions.iter().rev() {
        let repeats_operands = match expression {
            Expression::Access { .. } | Expression::AccessIndex { .. } => {
                is_repeated[value.index()] || info[value].ref_count > 1
            }
            _ => {
                let is_computed =
                    !expression.needs_pre_emit() && !matches!(expression, Expression::Load { .. });
                if is_repeated[value.index()] && is_computed {
                    function
                        .named_expressions
                        .entry(value)
                        .or_insert_with(|| "term".into());
                }
                matches!(
                    expression,
                    Expression::Binary {
                        op: BinaryOperator::Modulo,
                        ..
                    }
                ) && info[value].ty.inner_with(types).scalar_kind() == Some(ScalarKind::Float)
            }
        };
        if repeats_operands {
            for operand in expression_operands(expression) {
                is_repeated[operand.index()] = true;
            }
        }
    }
}

fn is_too_deep(expression: &Expression, depth: u8) -> bool {
    depth > EXPRESSION_DEPTH
        && !matches!(
            expression,
            Expression::Access { .. } | Expression::AccessIndex { .. }
        )
}

struct Chooser<'a> {
    function: &'a mut Function,
    info: &'a FunctionInfo,
    globals: &'a Arena<GlobalVariable>,
    types: &'a UniqueArena<Type>,
    /// Whether a variable is the counter of a `for`, which keeps its value for a whole turn.
    is_counter: Vec<bool>,
    /// How many of an expression's uses are evaluated before memory next changes.
    uses_here: Vec<usize>,
    /// How deeply an expression nests where it is used: 0 once it has a `let`.
    depth: Vec<u8>,
}

impl Chooser<'_> {
    fn block(&mut self, block: &mut Block) {
        let mut run = Vec::new();
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            if let Statement::Emit(range) = statement {
                run.extend(range);
                continue;
            }
            self.finish_run(&mut run, &statement_operands(&statement), block);
            if let Statement::Loop { continuing, .. } = &statement
                && let Some(&Statement::Store { pointer, .. }) = continuing.last()
                && let Expression::LocalVariable(counter) = self.function.expressions[pointer]
            {
                self.is_counter[counter.index()] = true;
            }
            for inner in inner_blocks(&mut statement) {
                self.block(inner);
            }
            block.push(statement, span);
        }
        self.finish_run(&mut run, &[], block);
    }

    /// Emits what needs a `let` in a run of expressions, which the statement with `operands` follows.
    fn finish_run(&mut self, run: &mut Vec<Value>, operands: &[Value], block: &mut Block) {
        for value in run.iter() {
            self.uses_here[value.index()] = 0;
        }
        for value in operands {
            self.uses_here[value.index()] += 1;
        }
        for &value in run.iter().rev() {
            if self.only_used_here(value) || self.has_let(value) {
                for operand in expression_operands(&self.function.expressions[value]) {
                    self.uses_here[operand.index()] += 1;
                }
            }
        }
        for value in run.drain(..) {
            let expression = &self.function.expressions[value];
            let deepest = expression_operands(expression)
                .iter()
                .map(|operand| self.depth[operand.index()])
                .max();
            let depth = deepest.unwrap_or(0).saturating_add(1);
            let is_too_deep = is_too_deep(expression, depth);
            if is_too_deep && !self.has_let(value) {
                self.function.named_expressions.insert(value, "term".into());
            }
            if !is_too_deep && self.can_load_at_use(value) {
                self.depth[value.index()] = depth;
                continue;
            }
            if self.has_let(value) {
                self.name_load(value);
            } else {
                self.depth[value.index()] = depth;
            }
            emit(value, block);
        }
    }

    fn only_used_here(&self, value: Value) -> bool {
        self.uses_here[value.index()] == self.info[value].ref_count
    }

    fn has_let(&self, value: Value) -> bool {
        has_let(self.function, self.info, value)
    }

    fn can_load_at_use(&self, value: Value) -> bool {
        let Expression::Load { pointer } = self.function.expressions[value] else {
            return false;
        };
        let (root, is_fixed) = self.root(pointer);
        let never_changes = match *root {
            Expression::GlobalVariable(global) => {
                self.globals[global].space == AddressSpace::Uniform
            }
            Expression::LocalVariable(local) => self.is_counter[local.index()],
            _ => false,
        };
        // Each read from a buffer costs the driver a check of its bounds, so a small value is read only once.
        let is_small = matches!(
            self.info[value].ty.inner_with(self.types),
            TypeInner::Scalar(_) | TypeInner::Vector { .. }
        );
        if never_changes && is_small && matches!(root, Expression::GlobalVariable(_)) {
            return self.info[value].ref_count == 1 && self.only_used_here(value);
        }
        let is_cheap = is_fixed || self.info[value].ref_count == 1;
        (never_changes && is_fixed) || (is_cheap && self.only_used_here(value))
    }

    /// The variable that `pointer` points into, and whether every index on the way is a constant.
    fn root(&self, mut pointer: Value) -> (&Expression, bool) {
        let mut is_fixed = true;
        loop {
            match self.function.expressions[pointer] {
                Expression::AccessIndex { base, .. } => pointer = base,
                Expression::Access { base, index } => {
                    is_fixed &= matches!(self.function.expressions[index], Expression::Constant(_));
                    pointer = base;
                }
                ref root => return (root, is_fixed),
            }
        }
    }

    fn name_load(&mut self, value: Value) {
        let Expression::Load { pointer } = self.function.expressions[value] else {
            return;
        };
        let name = match self.function.expressions[pointer] {
            Expression::LocalVariable(local) => self.function.local_variables[local].name.clone(),
            Expression::GlobalVariable(global) => self.globals[global].name.clone(),
            Expression::AccessIndex { base, index } => self.member_name(base, index),
            _ => None,
        };
        self.function
            .named_expressions
            .extend(name.map(|name| (value, name)));
    }

    /// The name of a member of a global struct, such as a uniform block.
    fn member_name(&self, base: Value, index: u32) -> Option<String> {
        let Expression::GlobalVariable(global) = self.function.expressions[base] else {
            return None;
        };
        match &self.types[self.globals[global].ty].inner {
            TypeInner::Struct { members, .. } => members[index as usize].name.clone(),
            _ => None,
        }
    }
}

/// Whether naga's writer gives `value` a `let` when it is emitted.
pub fn has_let(function: &Function, info: &FunctionInfo, value: Value) -> bool {
    let expression = &function.expressions[value];
    matches!(
        expression,
        Expression::ImageSample { .. }
            | Expression::ImageLoad { .. }
            | Expression::ImageQuery { .. }
    ) || info[value].ref_count >= expression.bake_ref_count()
        || function.named_expressions.contains_key(&value)
}

/// Adds a value to the block's last `Emit` where it comes next, and else to a new one.
fn emit(value: Value, block: &mut Block) {
    if let Some(Statement::Emit(range)) = block.last_mut()
        && let Some((first, last)) = range.first_and_last()
        && last.index() + 1 == value.index()
    {
        *range = Range::new_from_bounds(first, value);
    } else {
        block.push(
            Statement::Emit(Range::new_from_bounds(value, value)),
            Span::UNDEFINED,
        );
    }
}

/// What a statement evaluates before it has any effect. Leaving an operand out costs only a `let`.
pub fn statement_operands(statement: &Statement) -> SmallVec<[Value; 4]> {
    match *statement {
        Statement::Store { pointer, value } => smallvec![pointer, value],
        Statement::If {
            condition: value, ..
        }
        | Statement::Switch {
            selector: value, ..
        }
        | Statement::Return { value: Some(value) } => smallvec![value],
        Statement::Call { ref arguments, .. } => SmallVec::from_slice(arguments),
        _ => SmallVec::new(),
    }
}

/// What an expression is made of. Of an image operation, only its coordinate counts here.
pub fn expression_operands(expression: &Expression) -> SmallVec<[Value; 4]> {
    match *expression {
        Expression::AccessIndex { base: value, .. }
        | Expression::Splat { value, .. }
        | Expression::Swizzle { vector: value, .. }
        | Expression::Load { pointer: value }
        | Expression::Unary { expr: value, .. }
        | Expression::As { expr: value, .. }
        | Expression::Bitcast { expr: value, .. }
        | Expression::Derivative { expr: value, .. }
        | Expression::Relational {
            argument: value, ..
        }
        | Expression::ImageSample {
            coordinate: value, ..
        }
        | Expression::ImageLoad {
            coordinate: value, ..
        } => smallvec![value],
        Expression::Access {
            base: left,
            index: right,
        }
        | Expression::Binary { left, right, .. } => {
            smallvec![left, right]
        }
        Expression::Select {
            condition,
            accept,
            reject,
        } => smallvec![condition, accept, reject],
        Expression::Math {
            arg,
            arg1,
            arg2,
            arg3,
            ..
        } => [Some(arg), arg1, arg2, arg3]
            .into_iter()
            .flatten()
            .collect(),
        Expression::Compose { ref components, .. } => SmallVec::from_slice(components),
        _ => SmallVec::new(),
    }
}
