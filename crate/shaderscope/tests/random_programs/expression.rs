//! Random expressions of a given type. Operands that would make an operation undefined are masked into range.

use crate::program::{Generator, Variable};
use crate::types::{BOOL, FLOAT, INT, Kind, LANES, Type};

/// In a form, `T` is an operand of the wanted type, `S` one of its scalar, and `C` the type's own name.
const FLOAT_FORMS: &str = "(T+T) (T+T) (T-T) (T*T) (T*S) (S*T) (T/T) (T/S) (-T) (T+S) abs(T) floor(T) fract(T) sign(T) \
    min(T,T) max(T,S) clamp(T,0.0,1.0) min(max(T,-1.0),2.0) mix(T,T,S) mix(T,T,T) step(S,T) smoothstep(0.0,2.0,T) \
    mod(T,S) sin(T) sqrt(abs(T)) normalize(T) reflect(T,T) trunc(T) (T*T+T) (T-T*S) pow(abs(T),C(2.0))";
const INTEGER_FORMS: &str = "(T+T) (T+S) (T-T) (T*T) (T*S) (-T) (~T) (T&T) (T|S) (T^T) (T<<(T&C(31))) (T<<2) (T>>(T&C(31))) \
    (T/((T&C(7))+C(1))) ((T&C(255))%((T&C(3))+C(2))) (T/C(4)) min(T,T) max(T,S) clamp(T,C(0),C(3)) (T+C(1)) (T&C(3))";
const MATRIX_FORMS: &str = "(T+T) (T-T) (T*S) (T/S) (-T) matrixCompMult(T,T) C(S)";

impl Generator {
    pub fn literal(&mut self, ty: &Type) -> String {
        match ty {
            Type::Vector(Kind::Float, 1) => self
                .random
                .word("0.0 0.0 1.0 1.0 (-1.0) 2.0 0.5 0.1 3.0 (-0.0) 7.25 (-2.5) 1e20")
                .into(),
            Type::Vector(Kind::Int, 1) => self
                .random
                .word("0 0 1 1 2 2 3 4 (-1) (-3) 7 255 2147483647")
                .into(),
            Type::Vector(Kind::Uint, 1) => self
                .random
                .word("0u 1u 2u 3u 8u 4294967295u 2147483648u")
                .into(),
            Type::Vector(Kind::Bool, 1) => self.random.word("true false").into(),
            &Type::Vector(kind, _) if self.random.one_in(2) => {
                format!("{ty}({})", self.literal(&Type::Vector(kind, 1)))
            }
            _ => format!(
                "{ty}({})",
                ty.parts()
                    .iter()
                    .map(|part| self.literal(part))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
        }
    }

    pub fn expression(&mut self, ty: &Type, depth: usize) -> String {
        self.cost += self.repeats;
        let Some(depth) = depth.checked_sub(1) else {
            return self
                .place(ty, false, 0)
                .filter(|_| !self.random.one_in(5))
                .unwrap_or_else(|| self.literal(ty));
        };
        let chosen = match self.random.below(16) {
            0 | 1 => self.place(ty, false, depth),
            2 | 3 => self.call(Some(ty), depth),
            // GLSL ES leaves `?:` and the comma on arrays, and structs that hold them, to the implementation.
            4 if matches!(ty, Type::Vector(..) | Type::Matrix { .. }) => Some(format!(
                "({} ? {} : {})",
                self.expression(&BOOL, depth),
                self.expression(ty, depth),
                self.expression(ty, depth)
            )),
            5 => self
                .assignment(ty, depth)
                .map(|assignment| format!("({assignment})")),
            6 => Some(self.construction(ty, depth)),
            7 => self.part_of_value(ty, depth),
            8 => self
                .recent
                .iter()
                .rev()
                .find(|recent| recent.0 == *ty)
                .map(|recent| recent.1.clone()),
            _ => None,
        };
        let expression = chosen.unwrap_or_else(|| self.operation(ty, depth));
        if !expression.contains("fn") {
            self.recent.push((ty.clone(), expression.clone()));
        }
        expression
    }

    /// A variable or a part of one. Recent variables are likelier, so that values flow on.
    pub fn place(&mut self, ty: &Type, is_written: bool, depth: usize) -> Option<String> {
        let fits = |variable: &&Variable| {
            variable.ty.leads_to(ty) && (variable.is_writable || !is_written)
        };
        let candidates: Vec<Variable> = self.variables.iter().filter(fits).cloned().collect();
        let count = Some(candidates.len()).filter(|&count| count > 0)?;
        let variable = &candidates[self.random.below(count).max(self.random.below(count))];
        Some(format!(
            "{}{}",
            variable.name,
            self.path(&variable.ty, ty, depth)
        ))
    }

    fn path(&mut self, from: &Type, to: &Type, depth: usize) -> String {
        if from == to
            && (from.parts().is_empty()
                || !matches!(from, Type::Vector(..))
                || !self.random.one_in(4))
        {
            return String::new();
        }
        if let (&Type::Vector(_, available), &Type::Vector(_, lanes)) = (from, to)
            && (lanes > 1 || !self.random.one_in(5))
        {
            let mut letters = LANES[..available].to_vec();
            self.random.shuffle(&mut letters);
            return format!(".{}", letters[..lanes].iter().collect::<String>());
        }
        let parts = from.parts();
        let index = self.random.pick(
            &(0..parts.len())
                .filter(|&index| parts[index].leads_to(to))
                .collect::<Vec<_>>(),
        );
        let step = match from {
            Type::Struct(..) => format!(".m{index}"),
            _ if self.random.one_in(2) => format!("[{index}]"),
            // The uniform keeps the index from being a constant expression, which must be in range.
            _ if self.random.one_in(3) => {
                format!("[{} + zero]", self.expression(&INT, depth.min(1)))
            }
            _ => format!("[{}]", self.counters().pop().unwrap_or("one".into())),
        };
        step + &self.path(&parts[index], to, depth)
    }

    fn counters(&mut self) -> Vec<String> {
        let mut names: Vec<String> = self
            .variables
            .iter()
            .filter(|variable| variable.ty == INT)
            .map(|variable| variable.name.clone())
            .collect();
        self.random.shuffle(&mut names);
        names.sort_by_key(|name| name.starts_with('i'));
        names
    }

    fn part_of_value(&mut self, ty: &Type, depth: usize) -> Option<String> {
        let whole = Some(self.any_type()).filter(|whole| whole.leads_to(ty))?;
        Some(self.expression(&whole, depth) + &self.path(&whole, ty, depth))
    }

    pub fn assignment(&mut self, ty: &Type, depth: usize) -> Option<String> {
        let place = self.place(ty, true, depth)?;
        let operator = match ty {
            Type::Vector(Kind::Float, _) => self.random.word("= = += -= *= ++"),
            Type::Vector(Kind::Int | Kind::Uint, _) => self.random.word("= = += -= *= ^= |= ++ --"),
            Type::Matrix { .. } => self.random.word("= += --"),
            _ => "=",
        };
        Some(match operator {
            "++" | "--" if self.random.one_in(2) => format!("{operator}{place}"),
            "++" | "--" => format!("{place}{operator}"),
            _ => format!("{place} {operator} {}", self.expression(ty, depth)),
        })
    }

    fn construction(&mut self, ty: &Type, depth: usize) -> String {
        let parts = match *ty {
            Type::Vector(_, lanes) if lanes == 1 || self.random.one_in(4) => {
                vec![Type::Vector(self.any_kind(), lanes)]
            }
            Type::Vector(kind, _) if self.random.one_in(4) => vec![Type::Vector(kind, 1)],
            Type::Vector(kind, lanes) if self.random.one_in(2) => {
                let first = 1 + self.random.below(lanes - 1);
                vec![Type::Vector(kind, first), Type::Vector(kind, lanes - first)]
            }
            _ => ty.parts(),
        };
        let argument = |part: &Type| match (part, ty) {
            (Type::Vector(Kind::Float, _), Type::Vector(Kind::Int | Kind::Uint, _)) => {
                format!("clamp({}, 0.0, 1000.0)", self.expression(part, depth))
            }
            _ => self.expression(part, depth),
        };
        format!(
            "{ty}({})",
            parts.iter().map(argument).collect::<Vec<_>>().join(", ")
        )
    }

    fn operation(&mut self, ty: &Type, depth: usize) -> String {
        let size = 2 + self.random.below(3);
        let (vector, matrix) = (
            |lanes| Type::Vector(Kind::Float, lanes),
            |columns, rows| Type::Matrix { columns, rows },
        );
        match *ty {
            Type::Vector(Kind::Bool, lanes) => self.condition(lanes, depth),
            Type::Vector(Kind::Float, 1) if self.random.one_in(5) => {
                self.form("dot(T,T) length(T) distance(T,T)", &vector(size), depth)
            }
            Type::Vector(Kind::Float, lanes @ 2..) if self.random.one_in(8) => {
                match self.random.one_in(2) {
                    true => self.product(&matrix(size, lanes), &vector(size), depth),
                    false => self.product(&vector(size), &matrix(lanes, size), depth),
                }
            }
            Type::Vector(Kind::Float, lanes) if self.random.one_in(12) => {
                let choice = Type::Vector(Kind::Bool, lanes);
                format!(
                    "mix({}, {}, {})",
                    self.expression(ty, depth),
                    self.expression(ty, depth),
                    self.expression(&choice, depth)
                )
            }
            Type::Vector(Kind::Float, _) => self.form(FLOAT_FORMS, ty, depth),
            Type::Vector(..) => self.form(INTEGER_FORMS, ty, depth),
            Type::Matrix { columns, rows } => match self.random.below(5) {
                0 => self.product(&matrix(size, rows), &matrix(columns, size), depth),
                1 => format!(
                    "transpose({})",
                    self.expression(&matrix(rows, columns), depth)
                ),
                2 => format!(
                    "outerProduct({}, {})",
                    self.expression(&vector(rows), depth),
                    self.expression(&vector(columns), depth)
                ),
                _ => self.form(MATRIX_FORMS, ty, depth),
            },
            _ => self
                .place(ty, false, depth)
                .unwrap_or_else(|| self.construction(ty, depth)),
        }
    }

    fn product(&mut self, left: &Type, right: &Type, depth: usize) -> String {
        format!(
            "({} * {})",
            self.expression(left, depth),
            self.expression(right, depth)
        )
    }

    fn condition(&mut self, lanes: usize, depth: usize) -> String {
        let number = Type::Vector(
            self.random
                .pick(&[Kind::Float, Kind::Float, Kind::Int, Kind::Int, Kind::Uint]),
            lanes,
        );
        let (forms, operands) = match (lanes, self.random.below(10)) {
            (1, 0) => ("(T==T) (T!=T)", self.any_type()),
            (1, 1) => (
                "any(T) all(T)",
                Type::Vector(Kind::Bool, 2 + self.random.below(3)),
            ),
            (1, 2..=4) => ("(T&&T) (T&&T) (T||T) (T||T) (T^^T) (!T)", BOOL),
            (1, _) => ("(T<T) (T<T) (T>T) (T<=T) (T>=T) (T==T) (T!=T)", number),
            (_, 0) => ("not(T) equal(T,T)", Type::Vector(Kind::Bool, lanes)),
            (_, 1) => ("isnan(T) isinf(T)", Type::Vector(Kind::Float, lanes)),
            _ => (
                "lessThan(T,T) greaterThanEqual(T,T) equal(T,T) notEqual(T,T)",
                number,
            ),
        };
        self.form(forms, &operands, depth)
    }

    fn form(&mut self, forms: &'static str, ty: &Type, depth: usize) -> String {
        let scalar = if let Type::Vector(kind, _) = *ty {
            Type::Vector(kind, 1)
        } else {
            FLOAT
        };
        let form: Vec<char> = self.random.word(forms).chars().collect();
        let piece = |(index, &letter): (usize, &char)| {
            let is_in_name = index > 0 && form[index - 1].is_alphabetic();
            let depth = self
                .random
                .below(depth + 1)
                .max(self.random.below(depth + 1));
            match letter {
                'T' if !is_in_name => self.expression(ty, depth),
                'S' if !is_in_name => self.expression(&scalar, depth),
                'C' if !is_in_name => ty.to_string(),
                _ => letter.to_string(),
            }
        };
        form.iter().enumerate().map(piece).collect()
    }
}
