//! A random well-typed GLSL ES 3.00 fragment shader, whose colour is a hash of much of what it computes.

use crate::random::Random;
use crate::statement::Around;
use crate::types::{FLOAT, INT, Kind, Type};

const PRELUDE: &str = "#version 300 es
precision highp float; precision highp int;
uniform int zero, one; uniform vec3 given; uniform mat2 turn; uniform float weights[3];
out vec4 color;
uint hash;
uint bits(float x) { return isnan(x) ? 1u : floatBitsToUint(x); }";

/// What the uniforms are set to.
pub const UNIFORMS: [(&str, &[f64]); 4] = [
    ("one", &[1.0]),
    ("given", &[0.75, -2.0, 0.0]),
    ("turn", &[0.6, 0.8, -0.8, 0.6]),
    ("weights", &[1.0, 0.3, -4.0]),
];

/// Calls are left out where they would take the expressions that a function evaluates past this many.
const BUDGET: usize = 4000;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub is_writable: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    result: Option<Type>,
    /// Each with its qualifier.
    parameters: Vec<(&'static str, Type)>,
    cost: usize,
}

pub struct Generator {
    pub random: Random,
    pub lines: Vec<String>,
    pub structs: Vec<Type>,
    pub variables: Vec<Variable>,
    /// Expressions that are still in scope, to be repeated for the passes that look for common ones.
    pub recent: Vec<(Type, String)>,
    functions: Vec<Function>,
    names: usize,
    /// Of the function being written.
    pub result: Option<Type>,
    pub may_return: bool,
    pub cost: usize,
    /// How often the statement being written may run in one call.
    pub repeats: usize,
}

pub fn generate(seed: u64) -> String {
    let given = |name: &str, ty| Variable {
        name: name.into(),
        ty,
        is_writable: false,
    };
    let mut generator = Generator {
        random: Random(seed),
        lines: vec![PRELUDE.into()],
        structs: Vec::new(),
        variables: vec![
            given("one", INT),
            given("given", Type::Vector(Kind::Float, 3)),
            given(
                "turn",
                Type::Matrix {
                    columns: 2,
                    rows: 2,
                },
            ),
            given("weights", Type::Array(Box::new(FLOAT), 3)),
            given("gl_FragCoord.xy", Type::Vector(Kind::Float, 2)),
            given("ivec2(gl_FragCoord)", Type::Vector(Kind::Int, 2)),
        ],
        recent: Vec::new(),
        functions: Vec::new(),
        names: 0,
        result: None,
        may_return: true,
        cost: 0,
        repeats: 1,
    };
    (0..generator.random.below(3)).for_each(|number| generator.struct_declaration(number));
    (0..generator.random.below(4)).for_each(|_| generator.global());
    (0..generator.random.below(5)).for_each(|_| generator.function());
    generator.main();
    generator.lines.join("\n") + "\n"
}

impl Generator {
    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn struct_declaration(&mut self, number: usize) {
        let members: Vec<Type> = (0..1 + self.random.below(3))
            .map(|_| self.any_type())
            .collect();
        let fields: String = members
            .iter()
            .enumerate()
            .map(|(index, ty)| format!("{ty} m{index}; "))
            .collect();
        self.lines.push(format!("struct S{number} {{ {fields}}};"));
        self.structs.push(Type::Struct(number, members));
    }

    fn global(&mut self) {
        let (name, ty, is_writable) = (self.name("g"), self.any_type(), !self.random.one_in(5));
        let initializer = if is_writable && self.random.one_in(3) {
            String::new()
        } else {
            format!(" = {}", self.literal(&ty))
        };
        // A constant index must be in range, so an `int` that might serve as one is never constant.
        let qualifier = if is_writable || ty == INT {
            ""
        } else {
            "const "
        };
        self.lines
            .push(format!("{qualifier}{ty} {name}{initializer};"));
        self.variables.push(Variable {
            name,
            ty,
            is_writable,
        });
    }

    fn function(&mut self) {
        let (name, outer) = (self.name("fn"), self.variables.len());
        self.result = Some(self.any_type()).filter(|_| !self.random.one_in(4));
        let parameters: Vec<_> = (0..self.random.below(4))
            .map(|_| {
                (
                    self.random.word("in in in inout inout out"),
                    self.any_type(),
                )
            })
            .collect();
        let declare = |(qualifier, ty): &(&str, Type)| {
            let name = self.name("p");
            self.variables.push(Variable {
                name: name.clone(),
                ty: ty.clone(),
                is_writable: true,
            });
            format!("{qualifier} {ty} {name}")
        };
        let list = parameters
            .iter()
            .map(declare)
            .collect::<Vec<_>>()
            .join(", ");
        self.lines.push(format!(
            "{} {name}({list}) {{",
            self.result.as_ref().map_or("void".into(), Type::to_string)
        ));
        self.body(5);
        self.return_statement();
        self.lines.push("}".into());
        self.variables.truncate(outer);
        self.functions.push(Function {
            name,
            result: self.result.take(),
            parameters,
            cost: self.cost,
        });
    }

    fn body(&mut self, most_statements: usize) {
        self.recent.clear();
        self.cost = 1;
        let count = 1 + self.random.below(most_statements);
        self.statements(count, Around::default());
    }

    fn main(&mut self) {
        self.may_return = false;
        self.lines.push("void work() {".into());
        self.body(12);
        for function in self.functions.clone() {
            let (call, name) = (self.call_of(&function, 1), self.name("r"));
            self.lines
                .extend(call.as_ref().map(|call| match &function.result {
                    Some(ty) => format!("{ty} {name} = {call};"),
                    None => format!("{call};"),
                }));
            call.and(function.result)
                .inspect(|ty| self.observe(name, ty));
        }
        (0..4).for_each(|_| self.observe_any());
        self.lines.push(
            "}\nvoid main() { work(); color = vec4(hash & 65535u, hash >> 16, 0, 1); }".into(),
        );
    }

    /// A call of a function with this result, or of any function.
    pub fn call(&mut self, result: Option<&Type>, depth: usize) -> Option<String> {
        let fitting: Vec<_> = self
            .functions
            .iter()
            .filter(|function| result.is_none() || function.result.as_ref() == result)
            .cloned()
            .collect();
        let function = (!fitting.is_empty()).then(|| self.random.pick(&fitting))?;
        self.call_of(&function, depth)
    }

    fn call_of(&mut self, function: &Function, depth: usize) -> Option<String> {
        self.cost = Some(self.cost + self.repeats * function.cost).filter(|&cost| cost < BUDGET)?;
        let argument = |(qualifier, ty): &(&str, Type)| match *qualifier {
            "in" => Some(self.expression(ty, depth)),
            _ => self.place(ty, true, depth),
        };
        Some(format!(
            "{}({})",
            function.name,
            function
                .parameters
                .iter()
                .map(argument)
                .collect::<Option<Vec<_>>>()?
                .join(", ")
        ))
    }
}
