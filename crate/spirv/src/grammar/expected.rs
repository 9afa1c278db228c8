//! Follows the grammar through one instruction, as a predictive parser does.
//!
//! A stack holds the operands that may still come. Reading one pops it, unless it may repeat, and
//! its value can push more: a decoration has parameters, and so have some flags of a mask.

use super::{Context, Kind, enumerants, instruction, operand_of};
use rspirv::grammar::{LogicalOperand, OperandQuantifier};

/// The operands that may still come in one instruction.
#[derive(Default)]
pub(crate) struct Expected {
    /// The next operand is on top, at the end.
    stack: Vec<LogicalOperand>,
    /// The second half of a pair, which comes before anything on the stack.
    partner: Option<Kind>,
}

impl Expected {
    pub fn start(&mut self, operands: &[LogicalOperand]) {
        self.stack.clear();
        self.partner = None;
        self.insert(operands);
    }

    fn insert(&mut self, operands: &[LogicalOperand]) {
        self.stack.extend(operands.iter().rev().cloned());
    }

    /// Takes the kind of the next operand; `None` if no more may come.
    pub fn next(&mut self) -> Option<Kind> {
        if self.partner.is_some() {
            return self.partner.take();
        }
        let operand = self.stack.last()?.clone();
        if operand.quantifier != OperandQuantifier::ZeroOrMore {
            self.stack.pop();
        }
        let (kind, partner) = match operand.kind {
            Kind::PairLiteralIntegerIdRef => {
                (Kind::LiteralContextDependentNumber, Some(Kind::IdRef))
            }
            Kind::PairIdRefLiteralInteger => (Kind::IdRef, Some(Kind::LiteralInteger)),
            Kind::PairIdRefIdRef => (Kind::IdRef, Some(Kind::IdRef)),
            kind => (kind, None),
        };
        self.partner = partner;
        Some(kind)
    }

    /// The kind of the next operand, if the instruction cannot end without it.
    pub fn required(&self) -> Option<Kind> {
        if self.partner.is_some() {
            return self.partner;
        }
        let next = self.stack.last()?;
        if next.quantifier == OperandQuantifier::One {
            Some(next.kind)
        } else {
            None
        }
    }

    /// Adds the operands that the one just read calls for, as the decoration `Location` calls for a
    /// number. `previous` is the word before it.
    pub fn follow(&mut self, kind: Kind, value: u32, previous: u32, context: &Context) {
        match kind {
            Kind::LiteralExtInstInteger => {
                if let Some(extended) = context
                    .set(previous)
                    .and_then(|set| set.lookup_opcode(value))
                {
                    // These go on top of `OpExtInst`'s own list of any number of ids. That list
                    // then takes the operands which later versions of a debug info set add.
                    self.insert(extended.operands);
                }
            }
            Kind::LiteralSpecConstantOpInteger => {
                let operands = instruction(value).map_or(&[][..], |entry| entry.operands);
                self.insert(operands.get(2..).unwrap_or_default());
            }
            Kind::Decoration | Kind::ExecutionMode => match operand_of(kind, value) {
                Some(operand) => self.insert(&operand.additional_operands()),
                None => self.insert(&[LogicalOperand {
                    kind: Kind::LiteralInteger,
                    quantifier: OperandQuantifier::ZeroOrMore,
                }]),
            },
            _ if enumerants::is_mask(kind) => {
                // The lowest bit's operands come first, so they go on the stack last.
                for flag in enumerants::flags(value).rev() {
                    if let Some(operand) = operand_of(kind, flag) {
                        self.insert(&operand.additional_operands());
                    }
                }
            }
            _ => {}
        }
    }
}
