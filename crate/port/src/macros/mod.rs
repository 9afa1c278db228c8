//! Turns macros back into constants and functions.
//!
//! The tree has them expanded. Where an expression stands in the use of a macro, it is laid over
//! the macro's body, to find the part that each argument became. With holes for those, it is the
//! body of a function:
//!
//! ```text
//! #define SQUARE(x) ((x) * (x))          float SQUARE(float x) { return x * x; }
//! (a + b) * (a + b)               =>     SQUARE(a + b)
//! ```
//!
//! The macro's text only guides this. A use becomes a call only of a function whose body is its own
//! expression, so a wrong guess could cost a name, but cannot change a value.

mod definitions;
mod named_numbers;

use crate::Input;
use crate::program::{
    Block, Expression, Function, Item, Kind, Program, StatementKind, Variable, convert, each_list,
};
use crate::syntax::{Head, Syntax};
use crate::text::Text;
use definitions::Macros;
use shaderscope_ir::{Scalar, Span};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Direction, Storage, VariableId};

/// How deep the bodies of macros are followed into each other.
const DEEPEST: usize = 16;
/// A macro whose uses differ in more ways than this stays expanded in the rest.
const MOST_INSTANCES: usize = 8;

struct Recovery<'a> {
    macros: &'a Macros,
    text: &'a Text<'a>,
    /// For each macro, the constants and functions that it has become.
    instances: Vec<Vec<Instance>>,
    /// The variable that stands for the first parameter in any body, for the second, and so on.
    holes: Vec<VariableId>,
    /// The uses that have been tried on an expression round the current one.
    tried: Vec<usize>,
    /// The use that is being tried.
    place: Span,
    /// Whether the target may need a constant expression here, which a call is not.
    wants_constant: bool,
    depth: usize,
}

struct Instance {
    /// With holes.
    body: Expression,
    item: Item,
}

/// A macro's parameters, and the expression that each has been found to be.
struct Frame<'a> {
    parameters: &'a [String],
    arguments: Vec<Option<Expression>>,
}

pub fn recover(program: &mut Program, input: &Input, text: &Text) {
    let macros = Macros::find(input, text);
    let mut recovery = Recovery {
        macros: &macros,
        text,
        instances: macros.all.iter().map(|_| Vec::new()).collect(),
        holes: Vec::new(),
        tried: Vec::new(),
        place: Span::NOWHERE,
        wants_constant: true,
        depth: 0,
    };
    for item in program.items.clone() {
        match item {
            Item::Function(id) => program.with_body(id, |program, body| {
                each_list(body, &mut |statements| {
                    for statement in statements {
                        recovery.wants_constant = match statement.kind {
                            StatementKind::Declare(id, _) => {
                                program.variables[id].attributes.is_constant
                            }
                            StatementKind::Loop(_) => true,
                            _ => false,
                        };
                        for root in statement.expressions_mut() {
                            recovery.visit(program, root);
                        }
                    }
                })
            }),
            _ => {
                recovery.wants_constant = true;
                program.rewrite_item(item, &mut |program, root, _| recovery.visit(program, root));
            }
        }
    }
    recovery.declare_other_numbers(program);
    named_numbers::restore(program, text);
}

impl<'a> Recovery<'a> {
    fn visit(&mut self, program: &mut Program, expression: &mut Expression) {
        let outer = self.tried.len();
        let around = match expression.is_implicit {
            true => Vec::new(),
            false => self.macros.uses_around(expression.span),
        };
        let mut recovered = None;
        for position in around {
            if recovered.is_none() && !self.tried.contains(&position) {
                self.tried.push(position);
                let used = self.macros.uses[position];
                self.place = used.span;
                recovered = self.apply(
                    program,
                    used.definition,
                    expression,
                    &mut |recovery, program, _, mut argument| {
                        let place = recovery.place;
                        recovery.visit(program, &mut argument);
                        recovery.place = place;
                        Some(argument)
                    },
                );
            }
        }
        match recovered {
            Some(recovered) => expression.replace(recovered),
            None => {
                for operand in &mut expression.operands {
                    self.visit(program, operand);
                }
            }
        }
        self.tried.truncate(outer);
    }

    /// Writes an expression as a use of a macro, if it is one. `finish` recovers the macros in an
    /// argument, which it gets with the position of its parameter.
    fn apply(
        &mut self,
        program: &mut Program,
        definition: usize,
        expression: &Expression,
        finish: &mut dyn FnMut(&mut Self, &mut Program, usize, Expression) -> Option<Expression>,
    ) -> Option<Expression> {
        let written = &self.macros.all[definition];
        let parameters = written.parameters.as_deref().unwrap_or_default();
        let pattern = written.body.as_ref().filter(|_| self.depth < DEEPEST)?;
        let mut frame = Frame {
            parameters,
            arguments: vec![None; parameters.len()],
        };
        self.depth += 1;
        let body = self.fit(program, pattern, expression, &mut frame);
        self.depth -= 1;
        let mut body = body?;
        let mut arguments = Vec::new();
        for (position, argument) in frame.arguments.into_iter().enumerate() {
            if let Some(argument) = argument {
                arguments.push((position, finish(self, program, position, argument)?));
            }
        }
        if !program.has_effects(expression)
            && let Some(named) = self.name(program, definition, &body, &arguments)
        {
            return Some(named);
        }
        body.rewrite(&mut |part| {
            let is_its_hole = |&&(position, _): &&(usize, Expression)| {
                part.variable() == Some(self.holes[position])
            };
            if let Some((_, argument)) = arguments.iter().find(is_its_hole) {
                *part = argument.clone();
            }
        });
        body.value = expression.value.clone();
        Some(body)
    }

    /// The expression with holes for the frame's parameters, if it has the form of the pattern.
    fn fit(
        &mut self,
        program: &mut Program,
        pattern: &Syntax,
        expression: &Expression,
        frame: &mut Frame,
    ) -> Option<Expression> {
        let patterns: Vec<&Syntax> = match (&pattern.head, &expression.kind) {
            _ if expression.is_implicit => vec![pattern],
            (Head::Name(name), _) if frame.parameters.contains(name) => {
                return self.hole(program, name, expression, frame);
            }
            (Head::Name(name) | Head::Call(name), _) if self.is_use(name, pattern) => {
                let definition = self.macros.named(self.text, name, self.place)?;
                return self.apply(
                    program,
                    definition,
                    expression,
                    &mut |recovery, program, position, argument| {
                        recovery.fit(program, pattern.operands.get(position)?, &argument, frame)
                    },
                );
            }
            (Head::Unary(shaderscope_tree::UnaryOperator::Plus), _) => {
                return self.fit(program, &pattern.operands[0], expression, frame);
            }
            (Head::Name(_), Kind::Variable(_) | Kind::Number(_) | Kind::Member(_))
            | (Head::Number(_) | Head::Unary(_), Kind::Number(_)) => {
                return Some(expression.clone());
            }
            (Head::Call(name), Kind::Binary(_)) if name == "mul" => {
                pattern.operands.iter().rev().collect()
            }
            (Head::Binary(written), Kind::Binary(operator)) if written != operator => return None,
            (
                Head::Call(_),
                Kind::Call(_)
                | Kind::BuiltIn(_)
                | Kind::Construct
                | Kind::Texture(..)
                | Kind::Binary(_),
            )
            | (Head::Binary(_), Kind::Binary(_))
            | (Head::Unary(_), Kind::Unary(_))
            | (Head::Field(_), Kind::Member(_) | Kind::Swizzle(..))
            | (Head::Index, Kind::Index)
            | (Head::Conditional, Kind::Conditional) => pattern.operands.iter().collect(),
            // A conversion that changes nothing has left no trace.
            (Head::Call(_), _) if pattern.operands.len() == 1 => {
                return self.fit(program, &pattern.operands[0], expression, frame);
            }
            _ => return None,
        };
        if patterns.len() != expression.operands.len() {
            return None;
        }
        let mut operands = Vec::new();
        for (pattern, operand) in patterns.into_iter().zip(&expression.operands) {
            operands.push(self.fit(program, pattern, operand, frame)?);
        }
        let is_known = operands.iter().all(|operand| operand.value.is_some());
        Some(Expression {
            kind: expression.kind.clone(),
            operands,
            value: expression.value.clone().filter(|_| is_known),
            ..*expression
        })
    }

    /// Whether a name in a pattern is a macro whose body can be followed.
    fn is_use(&self, name: &str, pattern: &Syntax) -> bool {
        self.macros
            .named(self.text, name, self.place)
            .is_some_and(|definition| {
                let written = &self.macros.all[definition];
                written.parameters.is_some() == matches!(pattern.head, Head::Call(_))
            })
    }

    fn hole(
        &mut self,
        program: &mut Program,
        name: &str,
        argument: &Expression,
        frame: &mut Frame,
    ) -> Option<Expression> {
        let position = frame.parameters.iter().position(|each| each == name)?;
        if frame.arguments[position].get_or_insert_with(|| argument.clone()) != argument {
            return None;
        }
        while self.holes.len() <= position {
            self.holes.push(program.add_local("hole", Type::Void));
        }
        Some(Expression::new(
            Kind::Variable(self.holes[position]),
            Vec::new(),
            argument.ty,
        ))
    }

    /// The constant or the call that stands for a body, if it can be declared outside functions.
    fn name(
        &mut self,
        program: &mut Program,
        definition: usize,
        body: &Expression,
        arguments: &[(usize, Expression)],
    ) -> Option<Expression> {
        let written = &self.macros.all[definition];
        let is_local = |part: &Expression| {
            part.variable()
                .is_some_and(|id| !program.variables[id].is_global() && !self.holes.contains(&id))
        };
        let is_value = |ty: Type| matches!(ty, Type::Shaped(_) | Type::Struct(_));
        let is_passable = |(_, argument): &(usize, Expression)| {
            is_value(argument.ty)
                || argument.variable().is_some() && matches!(argument.ty, Type::Opaque(_))
        };
        let is_constant = arguments.is_empty()
            && !body.any(&|part| match part.kind {
                Kind::Variable(id) => !program.variables[id].attributes.is_constant,
                _ => matches!(part.kind, Kind::Call(_) | Kind::Texture(..)),
            });
        // An alias says nothing, and nor does a macro that stands in for one of the target's functions.
        let is_alias = body.root().is_some() || program.to.has_function(&written.name);
        if body.any(&is_local)
            || !(is_value(body.ty) || is_constant && body.ty.is_array())
            || !arguments.iter().all(is_passable)
            || (!is_constant
                && (is_alias
                    || self.wants_constant
                        && arguments.iter().all(|(_, each)| each.value.is_some())))
        {
            return None;
        }
        // HLSL has made a float of `#define COUNT 4` here, and may leave it whole elsewhere.
        let is_whole = matches!(&written.body, Some(Syntax { head: Head::Number(digits), .. }) if digits.parse::<i32>().is_ok());
        let wanted = body.scalar().filter(|_| is_whole && body.is_number());
        let mut body = body.clone();
        if wanted.is_some() {
            body = convert(body, Scalar::Int);
            // A conversion forgets the digits, and each use must find the same constant.
            body.kind = Kind::Number(None);
        }
        body.move_to(written.span);
        let known = self.instances[definition]
            .iter()
            .find(|instance| instance.body == body);
        let item = match known {
            Some(instance) => instance.item,
            None if self.instances[definition].len() == MOST_INSTANCES => return None,
            None if is_constant => self.add_constant(program, definition, &body),
            None => self.add_function(program, definition, &body, arguments),
        };
        let named = match item {
            Item::Function(id) => {
                program.call(id, arguments.iter().map(|(_, each)| each.clone()).collect())
            }
            Item::Variable(id) => Expression {
                value: body.value,
                ..program.name(id)
            },
            _ => return None,
        };
        Some(match wanted {
            Some(scalar) => convert(named, scalar),
            None => named,
        })
    }

    fn add_constant(
        &mut self,
        program: &mut Program,
        definition: usize,
        body: &Expression,
    ) -> Item {
        let written = &self.macros.all[definition];
        let mut constant = Variable::new(&written.name, body.ty, Storage::Private);
        constant.span = written.span;
        constant.attributes.is_constant = true;
        constant.initializer = Some(body.clone());
        let item = Item::Variable(program.add_global(constant));
        self.instances[definition].push(Instance {
            body: body.clone(),
            item,
        });
        item
    }

    fn add_function(
        &mut self,
        program: &mut Program,
        definition: usize,
        body: &Expression,
        arguments: &[(usize, Expression)],
    ) -> Item {
        let written = &self.macros.all[definition];
        let names = written.parameters.as_deref().unwrap_or_default();
        let mut value = body.clone();
        let mut parameters = Vec::new();
        for (position, argument) in arguments {
            let parameter = program.add_parameter(&names[*position], argument.ty, Direction::In);
            parameters.push(parameter);
            value.rewrite(&mut |part| {
                if part.variable() == Some(self.holes[*position]) {
                    part.kind = Kind::Variable(parameter);
                }
            });
        }
        let statements = vec![StatementKind::Return(Some(value)).made()];
        let mut function = Function::new(&written.name, parameters, body.ty, Block::of(statements));
        function.span = written.span;
        let id = program.add_function(function);
        program.summarize_function(id);
        let item = Item::Function(id);
        self.instances[definition].push(Instance {
            body: body.clone(),
            item,
        });
        item
    }

    /// A macro that is one number becomes a constant even if no expression uses it. One that an
    /// `#if` tests does not, as changing it in the port would do nothing.
    fn declare_other_numbers(&mut self, program: &mut Program) {
        for (definition, written) in self.macros.all.iter().enumerate() {
            if self.instances[definition].is_empty()
                && written.parameters.is_none()
                && self.text.rank(written.span).is_some()
                && !self.macros.tested.contains(&written.name)
                && let Some(value) = written.body.as_ref().and_then(named_numbers::literal)
            {
                self.add_constant(program, definition, &value);
            }
        }
    }
}
