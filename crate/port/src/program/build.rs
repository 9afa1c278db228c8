//! Builds expressions, and works out their types.

use super::{Block, Expression, Form, Function, Kind, Loop, Program, Statement, StatementKind};
use shaderscope_ir::{Bits, Scalar, Shape};
use shaderscope_tree::types::Type;
use shaderscope_tree::{BinaryOperator, Direction, FunctionId, UnaryOperator, VariableId};

pub fn number(scalar: Scalar, number: f64) -> Expression {
    Expression::scalar_of(scalar, scalar.encode(number))
}

/// The same lanes, as another kind of scalar.
pub fn convert(mut value: Expression, scalar: Scalar) -> Expression {
    let Some(shape) = value.shape().filter(|shape| shape.scalar != scalar) else {
        return value;
    };
    let ty = Type::Shaped(Shape { scalar, ..shape });
    let is_kept = |number: f64| scalar.decode(scalar.encode(number)) == number;
    let numbers = value.numbers().filter(|_| value.is_always(is_kept));
    let known = numbers.map(|numbers| {
        numbers
            .into_iter()
            .map(|each| scalar.encode(each))
            .collect()
    });
    let is_negative_number =
        value.kind == Kind::Unary(UnaryOperator::Negate) && value.operands[0].is_number();
    if known.is_some() && (value.is_number() || is_negative_number) && scalar != Scalar::Bool {
        value.operands = value
            .operands
            .into_iter()
            .map(|part| convert(part, scalar))
            .collect();
        if scalar.is_integer() && shape.scalar.is_float() && value.is_number() {
            value.kind = Kind::Number(None);
        }
        return Expression {
            ty,
            value: known,
            ..value
        };
    }
    let span = value.span;
    Expression {
        value: known,
        is_implicit: true,
        ..Expression::new(Kind::Construct, vec![value], ty).at(span)
    }
}

/// A scalar in each of `lanes`. Anything else stays as it is.
pub fn splat(value: Expression, lanes: u8) -> Expression {
    let Some(scalar) = value.scalar().filter(|_| value.is_scalar() && lanes > 1) else {
        return value;
    };
    let known = value
        .value
        .as_ref()
        .map(|bits| vec![bits[0]; lanes.into()].into());
    let span = value.span;
    Expression {
        value: known,
        ..Expression::new(Kind::Construct, vec![value], Type::vector(scalar, lanes)).at(span)
    }
}

/// Chooses lanes. A swizzle of a swizzle becomes one, and one of a scalar becomes a constructor.
pub fn swizzle(mut vector: Expression, lanes: &[u8]) -> Expression {
    let count = lanes.len() as u8;
    if vector.is_scalar() {
        return splat(vector, count);
    }
    if let [first, rest] = &mut vector.operands[..]
        && vector.kind == Kind::Construct
        && rest.value.is_some()
        && first.is_vector()
        && lanes.iter().copied().eq(0..first.lanes())
    {
        return first.take();
    }
    if let Kind::Swizzle(inner, _) = &mut vector.kind {
        *inner = lanes.iter().map(|&lane| inner[usize::from(lane)]).collect();
    } else {
        let span = vector.span;
        let ty = vector.ty;
        vector = Expression::new(Kind::Swizzle(lanes.into(), false), vec![vector], ty).at(span);
    }
    vector.ty = Type::vector(vector.scalar().unwrap_or(Scalar::Float), count);
    vector.value = None;
    vector
}

pub fn index(program: &Program, whole: Expression, position: Expression) -> Expression {
    let ty = program
        .types
        .indexed(whole.ty)
        .map_or(whole.ty, |(element, _)| element);
    Expression::new(Kind::Index, vec![whole, position], ty)
}

/// A comparison of vectors goes lane by lane.
pub fn binary(operator: BinaryOperator, left: Expression, right: Expression) -> Expression {
    use BinaryOperator::{
        Comma, Equal, Greater, GreaterEqual, Less, LessEqual, Multiply, NotEqual,
    };
    let compares = matches!(
        operator,
        Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual
    );
    let ty = match (left.shape(), right.shape()) {
        _ if operator == Comma => right.ty,
        (Some(a), Some(b)) if compares && !a.is_matrix() => {
            Type::vector(Scalar::Bool, a.rows.max(b.rows))
        }
        _ if compares => Type::BOOL,
        (Some(a), Some(b)) if a.is_scalar() => Type::Shaped(Shape {
            scalar: a.scalar,
            ..b
        }),
        (Some(a), Some(b)) if operator == Multiply && b.is_matrix() => match a.is_matrix() {
            true => Type::Shaped(Shape {
                columns: b.columns,
                ..a
            }),
            false => Type::vector(a.scalar, b.columns),
        },
        (Some(a), Some(b)) if a.is_matrix() && b.is_vector() => Type::vector(a.scalar, a.rows),
        _ => left.ty,
    };
    Expression::new(Kind::Binary(operator), vec![left, right], ty)
}

/// Runs the steps, and then gives the value.
pub fn sequence(steps: Vec<Expression>, value: Expression) -> Expression {
    let span = value.span;
    let join = |rest, step| binary(BinaryOperator::Comma, step, rest).at(span);
    steps.into_iter().rev().fold(value, join)
}

impl Expression {
    pub fn scalar_of(scalar: Scalar, bits: Bits) -> Self {
        Self {
            value: Some([bits].into()),
            ..Self::new(Kind::Number(None), Vec::new(), Type::vector(scalar, 1))
        }
    }

    /// Numbers and constructors for the components of a scalar, a vector or a matrix.
    pub fn of_components(shape: Shape, components: &[Bits]) -> Self {
        let scalar = |&bits: &Bits| Self::scalar_of(shape.scalar, bits);
        if !shape.is_matrix() && components.iter().all(|&bits| bits == components[0]) {
            return splat(scalar(&components[0]), shape.rows);
        }
        Self {
            value: Some(components.into()),
            ..Self::construct(Type::Shaped(shape), components.iter().map(scalar).collect())
        }
    }

    pub fn zero(ty: Type) -> Self {
        match ty {
            Type::Shaped(shape) if !shape.is_matrix() => Self::of_components(shape, &[0]),
            _ => Self::new(Kind::Zero, Vec::new(), ty),
        }
    }

    pub fn construct(ty: Type, parts: Vec<Self>) -> Self {
        Self::new(Kind::Construct, parts, ty)
    }

    pub fn unary(self, operator: UnaryOperator) -> Self {
        let (ty, span) = (self.ty, self.span);
        Self::new(Kind::Unary(operator), vec![self], ty).at(span)
    }

    /// The opposite condition. `!(a < b)` is not `a >= b` where either may be a NaN.
    pub fn negated(mut self) -> Self {
        use BinaryOperator::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
        let pairs = [
            (Equal, NotEqual),
            (Less, GreaterEqual),
            (Greater, LessEqual),
        ];
        if self.kind == Kind::Unary(UnaryOperator::Not) {
            return self.operands.remove(0);
        }
        for (one, other) in pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            if self.kind == Kind::Binary(one) && self.operands[0].is_integer() {
                self.kind = Kind::Binary(other);
                self.value = None;
                return self;
            }
        }
        self.unary(UnaryOperator::Not)
    }

    pub fn assign(self, value: Self) -> Self {
        let ty = self.ty;
        Self::new(Kind::Assign(None, Form::Plain), vec![self, value], ty)
    }

    pub fn declare(variable: VariableId, value: Option<Self>) -> Self {
        Self::new(
            Kind::Declare(variable),
            value.into_iter().collect(),
            Type::Void,
        )
    }

    /// A statement that runs it, and has no place in the source.
    pub fn run(self) -> Statement {
        StatementKind::Expression(self).made()
    }
}

impl Loop {
    /// `for (i = first; i < end; i += stride)`, where `counter` names a new local.
    pub fn counting(
        counter: Expression,
        first: Expression,
        end: u32,
        stride: u32,
        body: Block,
    ) -> Self {
        let scalar = first.scalar().unwrap_or(Scalar::Int);
        let form = if stride == 1 {
            Form::Postfix
        } else {
            Form::Plain
        };
        let operands = vec![counter.clone(), number(scalar, stride.into())];
        let step = Expression::new(
            Kind::Assign(Some(BinaryOperator::Add), form),
            operands,
            counter.ty,
        );
        let start = counter
            .variable()
            .map(|id| StatementKind::Declare(id, Some(first)).made());
        Self {
            start: start.into_iter().collect(),
            condition: Some(binary(
                BinaryOperator::Less,
                counter,
                number(scalar, end.into()),
            )),
            step: vec![step.run()],
            body,
            ..Self::default()
        }
    }

    /// A statement that runs it, and has no place in the source.
    pub fn run(self) -> Statement {
        StatementKind::Loop(Box::new(self)).made()
    }

    /// The statement that does in a body what a condition does in the head.
    pub fn exit_unless(condition: Expression) -> Statement {
        StatementKind::only_if(condition.negated(), vec![StatementKind::Break.made()]).made()
    }
}

impl Program {
    /// The expression that names a variable.
    pub fn name(&self, id: VariableId) -> Expression {
        Expression::new(Kind::Variable(id), Vec::new(), self.variables[id].ty)
    }

    pub fn member(&self, whole: Expression, position: usize) -> Expression {
        let ty = self.fields(whole.ty)[position].ty;
        Expression::new(Kind::Member(position as u32), vec![whole], ty)
    }

    pub fn call(&self, function: FunctionId, arguments: Vec<Expression>) -> Expression {
        Expression::new(
            Kind::Call(function),
            arguments,
            self.functions[function].result,
        )
    }

    /// Computes a value into a temporary, as one of `steps`.
    pub fn hold(
        &mut self,
        name: &str,
        value: Expression,
        steps: &mut Vec<Expression>,
    ) -> Expression {
        let temporary = self.add_local(name, value.ty);
        steps.push(Expression::declare(temporary, Some(value)));
        self.name(temporary)
    }

    /// The value in a form that can be written several times.
    pub fn share(
        &mut self,
        name: &str,
        value: Expression,
        steps: &mut Vec<Expression>,
    ) -> Expression {
        if value.is_number() || value.is_fixed_place() {
            return value;
        }
        self.hold(name, value, steps)
    }

    /// Computes the indexes of a place into temporaries, so that it stays the same place.
    pub fn pin(&mut self, place: &mut Expression, steps: &mut Vec<Expression>) {
        if place.is_part() {
            self.pin(&mut place.operands[0], steps);
        }
        if place.kind == Kind::Index && place.operands[1].value.is_none() {
            place.operands[1] = self.hold("index", place.operands[1].take(), steps);
        }
    }

    /// Calls a function of ours, which `write` makes the body of when it is first needed.
    pub fn call_helper(
        &mut self,
        helper: (&str, &str),
        parameters: &[(&str, Direction)],
        arguments: Vec<Expression>,
        result: Type,
        write: impl FnOnce(&mut Self, Vec<Expression>) -> Vec<Statement>,
    ) -> Expression {
        let (name, about) = helper;
        let types = arguments.iter().map(|argument| argument.ty).chain([result]);
        let key = (name.to_string(), types.collect());
        if let Some(&function) = self.helpers.get(&key) {
            return self.call(function, arguments);
        }
        let mut ids = Vec::new();
        for (&(name, direction), argument) in parameters.iter().zip(&arguments) {
            ids.push(self.add_parameter(name, argument.ty, direction));
        }
        let names = ids.iter().map(|&id| self.name(id)).collect();
        let body = Block::of(write(self, names));
        let mut function = Function::new(name, ids, result, body);
        function.about = Some(about.into());
        let function = self.add_function(function);
        self.helpers.insert(key, function);
        self.call(function, arguments)
    }
}
