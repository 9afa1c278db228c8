//! The built-in functions. Each is one [`Row`] of [`table`], with its spelling in every language,
//! and a formula for the languages that lack it.

pub mod formula;
mod table;

use crate::Language;
use crate::program::{Expression, Kind, Piece, Spelled};
use shaderscope_ir::{Op, Scalar};
use shaderscope_tree::types::Type;
use std::rc::Rc;
use table::ROWS;

pub struct Row {
    /// The name, and the names of the parameters.
    pub signature: &'static str,
    /// The operation of the typed tree that it stands for.
    op: Option<Op>,
    only: Only,
    /// The parameters that GLSL lets be scalars among vectors, if all of them are.
    pub spread: &'static [usize],
    pub effect: Effect,
    /// In WGSL, HLSL, GLSL, MSL and SkSL. See [`Spelling`].
    spellings: [&'static str; 5],
    /// Steps such as `half = x / 2.0;`, and then the result. See [`formula`].
    pub formula: &'static str,
    /// The comment on a helper that is made from the formula.
    pub about: &'static str,
}

/// The first arguments that a row is for. Of the rows with one name, the first that fits is taken.
#[derive(Clone, Copy)]
enum Only {
    Any,
    Signed,
    Integers,
    Scalars,
    Square(u8),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    None,
    Derivative,
    /// It stores a result in this parameter.
    Stores(usize),
    /// It works on the place that is its first argument.
    Atomic,
    Barrier,
}

pub struct Spelling {
    /// A call or an expression, in the names of the parameters. `T` is the type of the result.
    pub template: String,
    /// The kind of scalar that it gives, where that can differ from the row's.
    pub gives: Option<Scalar>,
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Row {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    /// A row's spelling is `=` for its own name, another name, or a template. `int:` or `uint:`
    /// before it says what it gives. It is empty where the language lacks the function.
    pub fn spelling(&self, language: Language) -> Option<Spelling> {
        let text = self.spellings[language as usize];
        let (gives, text) = match text.split_once(':') {
            Some(("int", rest)) => (Some(Scalar::Int), rest),
            Some(("uint", rest)) => (Some(Scalar::Uint), rest),
            _ => (None, text),
        };
        let template = match text {
            "" => return None,
            "=" => self.signature.into(),
            _ if text.contains('(') || parameters(self.signature).contains(&text) => text.into(),
            _ => self.signature.replacen(self.name(), text, 1),
        };
        Some(Spelling { template, gives })
    }

    fn fits(&self, arguments: &[Expression]) -> bool {
        let Some(first) = arguments.first() else {
            return true;
        };
        match self.only {
            Only::Any => true,
            Only::Signed => first.scalar() == Some(Scalar::Int),
            Only::Integers => first.is_integer(),
            Only::Scalars => first.is_scalar(),
            Only::Square(size) => first.lanes() == size,
        }
    }
}

/// The names between the parentheses of a signature.
pub fn parameters(signature: &str) -> Vec<&str> {
    let words = signature.split(['(', ',', ' ', ')']).skip(1);
    words.filter(|word| !word.is_empty()).collect()
}

pub fn name_of(op: Op) -> Option<&'static str> {
    ROWS.iter().find(|row| row.op == Some(op)).map(Row::name)
}

pub fn find(name: &str, arguments: &[Expression]) -> Option<&'static Row> {
    ROWS.iter()
        .find(|row| row.name() == name && row.fits(arguments))
}

/// Calls a row that the table is known to have.
pub fn call(name: &str, arguments: Vec<Expression>, result: Type) -> Expression {
    let row = find(name, &arguments).expect("the library has a row of this name");
    Expression::new(Kind::BuiltIn(row), arguments, result)
}

/// Whether the language has a built-in function of this name.
pub fn spells(language: Language, word: &str) -> bool {
    ROWS.iter()
        .any(|row| match row.spellings[language as usize] {
            "=" => row.name() == word,
            text => {
                text.rsplit(':')
                    .next()
                    .and_then(|call| call.split('(').next())
                    == Some(word)
            }
        })
}

/// Splits text into its words and what is between them.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    let mut rest = text;
    std::iter::from_fn(move || {
        let is_word = is_letter(rest.chars().next()?);
        let length = rest
            .find(|each| is_letter(each) != is_word)
            .unwrap_or(rest.len());
        let (piece, later) = rest.split_at(length);
        rest = later;
        Some(piece)
    })
}

/// The target's own text, with each operand where the template has its name. `T` is the type `ty`.
pub fn spelled(
    template: &str,
    operands: Vec<(&str, Expression)>,
    ty: Type,
    facts: Spelled,
) -> Expression {
    let mut pieces = Vec::new();
    for word in words(template) {
        let is_member = matches!(pieces.last(), Some(Piece::Text(text)) if text.ends_with('.'));
        let operand = operands.iter().position(|(name, _)| *name == word);
        match (operand.filter(|_| !is_member), pieces.last_mut()) {
            (Some(position), _) => pieces.push(Piece::Operand(position)),
            _ if word == "T" => pieces.push(Piece::Type(ty)),
            (_, Some(Piece::Text(text))) => text.push_str(word),
            _ => pieces.push(Piece::Text(word.into())),
        }
    }
    let operands = operands.into_iter().map(|(_, operand)| operand).collect();
    Expression::new(
        Kind::Spelled(Rc::new(Spelled { pieces, ..facts })),
        operands,
        ty,
    )
}

/// As [`spelled`], for text that only computes, and can be a part of a constant.
pub fn spelled_plainly(template: &str, operands: Vec<(&str, Expression)>, ty: Type) -> Expression {
    let facts = Spelled {
        is_constant: true,
        ..Spelled::default()
    };
    spelled(template, operands, ty, facts)
}
