//! `EvaluateAttributeAtSample` and its relatives, which interpolate an input again at another point.
//!
//! By then the input is only a parameter. So the call becomes that of a function which reads the
//! whole parameter anew, and which gets its body once the entry point is known.
//!
//! ```text
//! EvaluateAttributeCentroid(input.uv.y)    =>    input_again().uv.y
//! ```

use super::call::Call;
use super::reach::UnitId;
use super::scope::Entity;
use super::statement::run;
use super::varying::Side;
use super::{Checker, Value};
use crate::syntax::{Expression, ExpressionKind as Written, Word};
use crate::types::{Kind, Ty};
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Op, Scalar, Span};
use shaderscope_tree::BinaryOperator::{Divide, ShiftLeft, ShiftRight};
use shaderscope_tree::intrinsic::{Intrinsic, Use};
use shaderscope_tree::{
    Block, Direction, ExpressionKind, FunctionId, Statement, StatementKind, Storage,
};

const ONLY_PARAMETERS: &str =
    "evaluating an attribute that is not a parameter of the entry point, or a part of one";

/// A function that is to read a parameter anew.
pub struct Rereader {
    function: FunctionId,
    caller: FunctionId,
    unit: UnitId,
    parameter: Word,
    op: Op,
    /// The type of the sample's number, or of the offset.
    point: Option<Ty>,
}

/// The name that members and indexes are taken from.
fn root_of(mut written: &Expression) -> Option<Word> {
    loop {
        match &*written.kind {
            Written::Member(whole, _) | Written::Index(whole, _) => written = whole,
            Written::Name(path) if path.holders.is_empty() => return Some(path.last.word),
            _ => return None,
        }
    }
}

impl<'a> Checker<'a> {
    /// Gives `None` if the arguments do not fit. It may hold values.
    pub(super) fn evaluate_attribute(
        &mut self,
        name: &'static str,
        call: Call<'_, 'a>,
    ) -> Option<Value> {
        let span = call.span;
        self.require_stage(ExecutionModel::Fragment, name, span);
        call.arguments[0].ty.numeric()?;
        let written = call.written.first()?;
        let root = root_of(written);
        let entity = root
            .and_then(|word| self.look_up(word.name))
            .map(|entry| entry.entity);
        let (Some(parameter), Some(Entity::Variable(id, ty)), Some(caller)) =
            (root, entity, self.body.function)
        else {
            return Some(self.unsupported(written.span, ONLY_PARAMETERS));
        };
        if !matches!(self.tree[id].storage, Storage::Parameter(_)) {
            return Some(self.unsupported(written.span, ONLY_PARAMETERS));
        }
        let (op, point) = match call.arguments.get(1) {
            None => (Op::InterpolateAtCentroid, None),
            Some(&sample) if name.ends_with("Sample") => {
                (Op::InterpolateAtSample, Some(self.convert(sample, Ty::INT)))
            }
            Some(&offset) => (Op::InterpolateAtOffset, Some(self.snapped(offset))),
        };
        let word = self.made_up_word(&format!("{}_again", self.text(parameter.name)), span);
        let function = self.add_empty_function(word, ty);
        self.interface.rereaders.push(Rereader {
            function,
            caller,
            unit: self.unit,
            parameter,
            op,
            point: point.map(|point| point.ty),
        });
        let again = self.add(
            ExpressionKind::Call(function, point.iter().map(|point| point.id).collect()),
            ty,
            span,
        );
        let again = self.hold(again);
        let space = self.add_space();
        Some(self.in_space(space, |checker| {
            checker.declare(parameter, Entity::Alias(again));
            checker.expression(written)
        }))
    }

    /// The low four bits of an offset count sixteenths of a pixel, from -8 to 7.
    fn snapped(&mut self, offset: Value) -> Value {
        let offset = self.convert(offset, Ty::lanes(Kind::Int, 2));
        let at_top = self.with_number(ShiftLeft, offset, 28);
        let steps = self.with_number(ShiftRight, at_top, 28);
        let steps = self.with_kind(steps, Kind::Float);
        self.with_number(Divide, steps, 16)
    }

    pub(super) fn define_rereaders(&mut self, entry: FunctionId) {
        for rereader in std::mem::take(&mut self.interface.rereaders) {
            if rereader.caller == entry && self.tree.stage.is_fragment() {
                let space = self.add_scope(rereader.parameter.span);
                self.in_space(space, |checker| checker.define_rereader(&rereader));
            } else {
                let outer = std::mem::replace(&mut self.unit, rereader.unit);
                self.unsupported(rereader.parameter.span, ONLY_PARAMETERS);
                self.unit = outer;
            }
        }
    }

    fn define_rereader(&mut self, rereader: &Rereader) {
        let span = rereader.parameter.span;
        let mut parameters = self.signatures[&rereader.caller].parameters.iter();
        let Some(&parameter) = parameters.find(|each| each.word.name == rereader.parameter.name)
        else {
            return;
        };
        let point = rereader.point.map(|ty| {
            let word = self.made_up_word("at", span);
            let id = self.add_variable(word, ty, Storage::Parameter(Direction::In));
            self.tree.functions[rereader.function].parameters.push(id);
            self.variable(id, ty, span)
        });
        let mut statements = Vec::new();
        let value = self.add_local(parameter.word, parameter.ty, None, &mut statements);
        let leaves = self.split(value, parameter.word, parameter.port);
        let side = Side {
            interpolation: Some((rereader.op, point)),
            ..Side::of(Storage::Input)
        };
        statements.extend(self.copy(&leaves, side, true).into_iter().map(run));
        let kind = StatementKind::Return(Some(value.id));
        statements.push(Statement { kind, span });
        self.tree.functions[rereader.function].body = Some(Block {
            scope: self.spaces[self.space].scope,
            statements,
        });
    }

    /// An input at another point of the pixel. Only floats differ there.
    pub(super) fn interpolated(
        &mut self,
        input: Value,
        op: Op,
        point: Option<Value>,
        span: Span,
    ) -> Value {
        match input.ty.numeric() {
            _ if input.ty == Ty::Error => input,
            Some(numeric) if numeric.kind.scalar() != Scalar::Float => input,
            Some(numeric) if !numeric.form.is_grid() => {
                let mut operands = vec![(input, Use::Place)];
                operands.extend(point.map(|point| (point, Use::Value)));
                self.built_in_with_uses(
                    "EvaluateAttribute",
                    Intrinsic::Interpolate(op),
                    &operands,
                    input.ty,
                    span,
                )
            }
            _ if self.types.is_leaf(input.ty) => input,
            _ => {
                let mut parts = self.parts(input);
                for part in &mut parts {
                    *part = self.interpolated(*part, op, point, span);
                }
                self.construct(input.ty, &parts, span)
            }
        }
    }
}
