//! Random statements, one to a line. Every loop has a counter that nothing else may write, so every program ends.

use crate::program::{Generator, Variable};
use crate::types::{BOOL, INT, Kind, LANES, Type};

/// What a jump may leave.
#[derive(Clone, Copy, Default)]
pub struct Around {
    pub depth: usize,
    has_loop: bool,
    has_switch: bool,
}

const DEEPEST: usize = 4;

impl Generator {
    pub fn statements(&mut self, count: usize, around: Around) {
        (0..count).for_each(|_| self.statement(around));
    }

    /// The lines between a pair of braces.
    fn block(&mut self, around: Around) {
        let outer = self.variables.len();
        let count = self.random.below(4);
        self.statements(
            count,
            Around {
                depth: around.depth + 1,
                ..around
            },
        );
        if self.random.one_in(4) {
            self.jump(around);
        }
        self.variables.truncate(outer);
        self.recent.clear();
    }

    fn any_expression(&mut self, ty: &Type) -> String {
        let depth = self.random.below(4);
        self.expression(ty, depth)
    }

    fn statement(&mut self, around: Around) {
        let (ty, may_nest) = (self.any_type(), around.depth < DEEPEST);
        let line = match self.random.below(20) {
            0..=2 if may_nest => return self.branch(around),
            3 | 4 if may_nest => return self.any_loop(around),
            5 if may_nest => return self.switch(around),
            6..=9 => return self.declaration(ty),
            10 | 11 => self.call(None, 1),
            12 | 13 => return self.observe_any(),
            _ => {
                let ty = if self.random.one_in(3) {
                    ty
                } else {
                    self.random.pick(&self.variables).ty
                };
                let depth = self.random.below(3);
                self.assignment(&ty, depth)
            }
        };
        self.lines.extend(line.map(|line| line + ";"));
    }

    fn declaration(&mut self, ty: Type) {
        let name = self.name("v");
        let initializer = if self.random.one_in(5) {
            String::new()
        } else {
            format!(" = {}", self.any_expression(&ty))
        };
        self.lines.push(format!("{ty} {name}{initializer};"));
        self.variables.push(Variable {
            name,
            ty,
            is_writable: true,
        });
    }

    pub fn observe_any(&mut self) {
        let count = self.variables.len();
        let Variable { name, ty, .. } =
            self.variables[self.random.below(count).max(self.random.below(count))].clone();
        self.observe(name, &ty);
    }

    /// Folds most of a value into the hash. The rest is left for passes to find dead.
    pub fn observe(&mut self, value: String, ty: &Type) {
        if let Type::Vector(kind, 1) = ty {
            let word = if *kind == Kind::Float { "bits" } else { "uint" };
            return self
                .lines
                .push(format!("hash = hash * 31u + {word}({value});"));
        }
        for (index, part) in ty.parts().iter().enumerate() {
            match ty {
                _ if self.random.one_in(4) => {}
                Type::Vector(..) => self.observe(format!("{value}.{}", LANES[index]), part),
                Type::Struct(..) => self.observe(format!("{value}.m{index}"), part),
                _ => self.observe(format!("{value}[{index}]"), part),
            }
        }
    }

    fn jump(&mut self, around: Around) {
        match self.random.below(12) {
            0..=4 if around.has_loop || around.has_switch => self.lines.push("break;".into()),
            5..=8 if around.has_loop => self.lines.push("continue;".into()),
            9 if around.depth > 1 => self.lines.push("discard;".into()),
            _ if self.may_return || around.depth > 1 => self.return_statement(),
            _ => {}
        }
    }

    pub fn return_statement(&mut self) {
        let value = self
            .result
            .clone()
            .map(|ty| self.any_expression(&ty))
            .unwrap_or_default();
        self.lines.push(format!("return {value};"));
    }

    fn branch(&mut self, around: Around) {
        let mut opening = "";
        while opening.is_empty() || self.random.one_in(5) {
            let condition = self.any_expression(&BOOL);
            self.lines.push(format!("{opening}if ({condition}) {{"));
            self.block(around);
            opening = "} else ";
        }
        if self.random.one_in(2) {
            self.lines.push("} else {".into());
            self.block(around);
        }
        self.lines.push("}".into());
    }

    fn any_loop(&mut self, around: Around) {
        let (counter, outer) = (self.name("i"), self.variables.len());
        let limit = match self.random.below(3) {
            0 => format!("({} & 3)", self.expression(&INT, 1)),
            _ => self.random.below(5).to_string(),
        };
        let repeats = self.repeats;
        self.repeats *= 4;
        self.variables.push(Variable {
            name: counter.clone(),
            ty: INT,
            is_writable: false,
        });
        let also = if self.random.one_in(4) {
            format!(" && {}", self.any_expression(&BOOL))
        } else {
            String::new()
        };
        let step = self
            .assignment(&INT, 1)
            .filter(|_| self.random.one_in(6))
            .map(|step| format!(", {step}"))
            .unwrap_or_default();
        let (opening, closing) = match self.random.below(11) {
            0 => (
                format!("int {counter} = 0; while ({counter}++ < {limit}{also}) {{"),
                "}".into(),
            ),
            1 => (
                format!("int {counter} = 0; do {{"),
                format!("}} while (++{counter} < {limit}{also});"),
            ),
            2 => (
                format!("int {counter} = 0; for (;;) {{ if ({counter}++ >= {limit}) break;"),
                "}".into(),
            ),
            3 => (
                format!(
                    "for (int {counter} = {limit}; {counter} >= 0{also}; {counter}--{step}) {{"
                ),
                "}".into(),
            ),
            4 => (
                format!(
                    "for (int {counter} = -1; {counter} <= {limit}{also}; {counter} += 2{step}) {{"
                ),
                "}".into(),
            ),
            5 => (
                format!("for (float f = 0.0; f < 1.0; f += 0.3) {{ int {counter} = int(f * 4.0);"),
                "}".into(),
            ),
            6 | 7 => {
                let (start, test, float_step) = self.random.pick(&[
                    ("-1.0", "< 2.5", "++"),
                    ("0.0", "<= 3.0", "++"),
                    ("2.0", "> -1.5", "--"),
                    ("3.0", ">= 0.0", "--"),
                ]);
                let header = format!("float f = {start}; f {test}{also}; f{float_step}{step}");
                (
                    format!("int {counter} = 0; for ({header}) {{ {counter} = int(f);"),
                    "}".into(),
                )
            }
            _ => (
                format!("for (int {counter} = 0; {counter} < {limit}{also}; {counter}++{step}) {{"),
                "}".into(),
            ),
        };
        self.lines.push(opening);
        self.statement(Around {
            depth: around.depth + 1,
            has_loop: true,
            has_switch: false,
        });
        self.block(Around {
            has_loop: true,
            has_switch: false,
            ..around
        });
        self.lines.push(closing);
        self.variables.truncate(outer);
        self.repeats = repeats;
    }

    fn switch(&mut self, around: Around) {
        let selector = self.any_expression(&INT);
        self.lines.push(format!("switch ({selector} & 3) {{"));
        let mut labels = ["case 0", "case 1", "case 2", "case 3", "case 7", "default"];
        self.random.shuffle(&mut labels);
        for label in &labels[..1 + self.random.below(5)] {
            self.lines.push(format!("{label}: {{"));
            self.block(Around {
                has_switch: true,
                ..around
            });
            self.lines.push(
                if self.random.one_in(3) {
                    "}"
                } else {
                    "} break;"
                }
                .into(),
            );
        }
        self.lines.push("break; }".into());
    }
}
