//! Signatures such as `(e: T, low: T, high: T) -> T`, and the matching of a call against one.
//!
//! | Pattern | Stands for |
//! |---|---|
//! | `S` | One of the function's kinds of scalar, the same throughout |
//! | `T` | `S`, or a vector of `S` |
//! | `T<bool>` | As many lanes as `T`, of another scalar |
//! | `vecN<S>`, `vec3<S>`, `matCxR<S>` | A shape, in which a letter is the same size throughout |
//! | `i32 or u32` | Either |
//! | `ptr<atomic<S>>` | A pointer to an atomic, in any address space |
//!
//! No conversion changes a shape, so the sizes are read straight off the arguments. Only `S` takes a
//! search: it is the first kind, in the specification's order of rank, to which all its arguments
//! convert.

use crate::types::{ABSTRACT_FLOAT, ABSTRACT_INT, Predeclared, converts, is_abstract, predeclared};
use shaderscope_ir::{Kinds, Scalar, Shape};
use shaderscope_tree::types::{Type, Types};

const BY_RANK: [Scalar; 7] = [
    ABSTRACT_INT,
    Scalar::Int,
    Scalar::Uint,
    ABSTRACT_FLOAT,
    Scalar::Float,
    Scalar::Half,
    Scalar::Bool,
];

/// The structs that built-in functions give.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Record {
    Frexp,
    Modf,
    Exchange,
}

pub enum Outcome {
    Type(Type),
    /// With the shape of its first member.
    Record(Record, Shape),
}

pub struct Match {
    pub parameters: Vec<Type>,
    pub result: Outcome,
}

/// What the letters of a signature stand for in one call.
struct Letters {
    scalar: Scalar,
    lanes: Option<u8>,
    columns: Option<u8>,
    rows: Option<u8>,
}

/// The patterns of a signature's parameters, and that of its result.
fn patterns(signature: &str) -> (Vec<&str>, &str) {
    let (list, result) = signature.split_once(" -> ").unwrap_or((signature, ""));
    let parameters = list[1..list.len() - 1].split(", ");
    let patterns = parameters.filter_map(|parameter| Some(parameter.split_once(": ")?.1));
    (patterns.collect(), result)
}

pub fn parameter_count(signature: &str) -> usize {
    patterns(signature).0.len()
}

/// Matches the types of a call's arguments. `S` can be abstract only if the call `is_constant`.
pub fn matching(
    signature: &str,
    kinds: Kinds,
    types: &Types,
    arguments: &[Type],
    is_constant: bool,
) -> Option<Match> {
    let (parameters, result) = patterns(signature);
    if parameters.len() != arguments.len() {
        return None;
    }
    for scalar in BY_RANK {
        if !kinds.contains(scalar) || (is_abstract(scalar) && !is_constant) {
            continue;
        }
        let mut letters = Letters {
            scalar,
            lanes: None,
            columns: None,
            rows: None,
        };
        let pairs = parameters.iter().zip(arguments);
        let accepted = pairs.map(|(pattern, &argument)| letters.accept(pattern, argument, types));
        if let Some(parameters) = accepted.collect() {
            let result = letters.outcome(result)?;
            return Some(Match { parameters, result });
        }
    }
    None
}

/// The type that an argument converts to, where the pattern is `i32 or u32`, or a vector of those.
pub fn either_integer(argument: Type, lanes: u8) -> Option<Type> {
    let shape = argument.shape()?;
    let wanted = Type::vector(crate::types::concrete(shape.scalar), lanes);
    let fits = shape.scalar.is_integer() && argument == Type::vector(shape.scalar, lanes);
    if fits { Some(wanted) } else { None }
}

/// Whether the argument has the wanted shape, and a scalar that converts.
pub fn fits(argument: Type, wanted: Type) -> bool {
    match (argument.shape(), wanted.shape()) {
        (Some(from), Some(to)) => {
            (from.columns, from.rows) == (to.columns, to.rows) && converts(from.scalar, to.scalar)
        }
        _ => argument == wanted,
    }
}

impl Letters {
    /// The type that the argument must become, if it can. The first argument to meet a letter
    /// settles it.
    fn accept(&mut self, pattern: &str, argument: Type, types: &Types) -> Option<Type> {
        if pattern == "i32 or u32" {
            return either_integer(argument, 1);
        }
        if pattern == "ptr<atomic<S>>" {
            let is_atomic = types.as_pointer(argument)?.pointee == Type::Atomic(self.scalar);
            return if is_atomic { Some(argument) } else { None };
        }
        let shape = argument.shape()?;
        if pattern.starts_with('T') || (pattern.starts_with("vecN") && shape.is_vector()) {
            self.lanes.get_or_insert(shape.rows);
        } else if pattern.starts_with("matC") && shape.is_matrix() {
            self.columns = Some(shape.columns);
            self.rows = Some(shape.rows);
        }
        let wanted = self.resolve(pattern)?;
        if fits(argument, wanted) {
            Some(wanted)
        } else {
            None
        }
    }

    fn resolve(&self, pattern: &str) -> Option<Type> {
        let (head, inner) = pattern
            .trim_end_matches('>')
            .split_once('<')
            .unwrap_or((pattern, "S"));
        let scalar = match predeclared(inner) {
            Some(Predeclared::Complete(ty)) => ty.shape()?.scalar,
            _ => self.scalar,
        };
        let (columns, rows) = match head {
            "S" => (1, 1),
            "T" => (1, self.lanes?),
            "vecN" => (1, self.lanes.filter(|&lanes| lanes > 1)?),
            "matCxR" => (self.columns?, self.rows?),
            "matRxC" => (self.rows?, self.columns?),
            "matCxC" => (self.columns?, self.columns?),
            _ => match predeclared(head)? {
                Predeclared::Shaped(columns, rows) => (columns, rows),
                Predeclared::Complete(ty) => return Some(ty),
                _ => return None,
            },
        };
        Some(Type::Shaped(Shape {
            scalar,
            rows,
            columns,
        }))
    }

    fn outcome(&self, pattern: &str) -> Option<Outcome> {
        let record = match pattern {
            "" => return Some(Outcome::Type(Type::Void)),
            "{ fract: T, exp: T<i32> }" => Record::Frexp,
            "{ fract: T, whole: T }" => Record::Modf,
            "{ old_value: S, exchanged: bool }" => Record::Exchange,
            _ => return self.resolve(pattern).map(Outcome::Type),
        };
        let first = Type::vector(self.scalar, self.lanes.unwrap_or(1));
        Some(Outcome::Record(record, first.shape()?))
    }
}

/// Says what `S` and `T` can be, for a signature that has them.
pub fn legend(signatures: &[&str], kinds: Kinds) -> Option<String> {
    let mut names = Vec::new();
    for scalar in BY_RANK {
        if kinds.contains(scalar) && !is_abstract(scalar) {
            names.push(format!("`{}`", crate::types::scalar_name(scalar)));
        }
    }
    let last = names.pop()?;
    let choice = if names.is_empty() {
        last
    } else {
        format!("{} or {last}", names.join(", "))
    };
    let has = |letter: &str| {
        signatures
            .iter()
            .any(|signature| signature.contains(letter))
    };
    match (has(" S") || has("<S"), has(" T")) {
        (true, true) => Some(format!(
            "`S` is {choice}, and `T` is `S` or a vector of them"
        )),
        (true, false) => Some(format!("`S` is {choice}")),
        (false, true) => Some(format!("`T` is {choice}, or a vector of them")),
        (false, false) => None,
    }
}
