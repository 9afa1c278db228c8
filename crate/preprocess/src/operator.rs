//! The binary operators that symbols stand for, and C's order of precedence. `#if` and the parsers
//! share them.

use crate::token::Symbol;
use shaderscope_tree::BinaryOperator;

impl Symbol {
    /// The operator that this symbol is between two operands.
    pub fn binary_operator(self) -> Option<BinaryOperator> {
        Some(match self {
            Self::Comma => BinaryOperator::Comma,
            Self::PipePipe => BinaryOperator::LogicalOr,
            Self::CaretCaret => BinaryOperator::LogicalXor,
            Self::AmpAmp => BinaryOperator::LogicalAnd,
            Self::Pipe => BinaryOperator::BitOr,
            Self::Caret => BinaryOperator::BitXor,
            Self::Amp => BinaryOperator::BitAnd,
            Self::EqualEqual => BinaryOperator::Equal,
            Self::BangEqual => BinaryOperator::NotEqual,
            Self::Less => BinaryOperator::Less,
            Self::Greater => BinaryOperator::Greater,
            Self::LessEqual => BinaryOperator::LessEqual,
            Self::GreaterEqual => BinaryOperator::GreaterEqual,
            Self::LessLess => BinaryOperator::ShiftLeft,
            Self::GreaterGreater => BinaryOperator::ShiftRight,
            Self::Plus => BinaryOperator::Add,
            Self::Minus => BinaryOperator::Subtract,
            Self::Star => BinaryOperator::Multiply,
            Self::Slash => BinaryOperator::Divide,
            Self::Percent => BinaryOperator::Remainder,
            _ => return None,
        })
    }

    /// The operator in a compound assignment such as `+=`.
    pub fn assignment_operator(self) -> Option<BinaryOperator> {
        Some(match self {
            Self::PipeEqual => BinaryOperator::BitOr,
            Self::CaretEqual => BinaryOperator::BitXor,
            Self::AmpEqual => BinaryOperator::BitAnd,
            Self::LessLessEqual => BinaryOperator::ShiftLeft,
            Self::GreaterGreaterEqual => BinaryOperator::ShiftRight,
            Self::PlusEqual => BinaryOperator::Add,
            Self::MinusEqual => BinaryOperator::Subtract,
            Self::StarEqual => BinaryOperator::Multiply,
            Self::SlashEqual => BinaryOperator::Divide,
            Self::PercentEqual => BinaryOperator::Remainder,
            _ => return None,
        })
    }
}

/// The operator with the higher number binds tighter.
pub fn precedence(operator: BinaryOperator) -> u8 {
    match operator {
        BinaryOperator::Comma => 0,
        BinaryOperator::LogicalOr => 1,
        BinaryOperator::LogicalXor => 2,
        BinaryOperator::LogicalAnd => 3,
        BinaryOperator::BitOr => 4,
        BinaryOperator::BitXor => 5,
        BinaryOperator::BitAnd => 6,
        BinaryOperator::Equal | BinaryOperator::NotEqual => 7,
        BinaryOperator::Less
        | BinaryOperator::Greater
        | BinaryOperator::LessEqual
        | BinaryOperator::GreaterEqual => 8,
        BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight => 9,
        BinaryOperator::Add | BinaryOperator::Subtract => 10,
        BinaryOperator::Multiply | BinaryOperator::Divide | BinaryOperator::Remainder => 11,
    }
}
