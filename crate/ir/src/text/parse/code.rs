//! Parses instructions, the values that they name and the regions that they hold.

use super::{Parsed, Parser, defined_twice, error};
use crate::text::tokens::{Kind, Token};
use crate::text::{HINTS, LANE_LETTERS, ROLES, SECOND_LANE_LETTERS};
use crate::{
    Builder, Definition, Detail, Indices, Inst, InstData, Location, Op, Region, Scalar, Span, Type,
    Value, Values, limits,
};

/// Each level of a source's nesting may lower to several constructs. SPIR-V itself stops at 1,023.
const CONSTRUCT_NESTING: usize = 4 * limits::NESTING;

impl<'a> Parser<'a> {
    /// A value that has been named, and whose definition is still to come.
    pub(super) fn awaited_value(&mut self, token: Token<'a>) -> Value {
        let value = self.module.add_value(Type::VOID, Definition::Undefined);
        self.module[value].name = self.intern(token);
        self.names.awaited_values.insert(value, token);
        value
    }

    /// The value that the token names. A name not seen before makes an awaited one.
    fn named_value(&mut self, token: Token<'a>) -> Value {
        let local = self.names.locals.get(token.text);
        if let Some(&value) = local.or(self.names.globals.get(token.text)) {
            return value;
        }
        let value = self.awaited_value(token);
        self.names.locals.insert(token.text, value);
        value
    }

    pub(super) fn value(&mut self) -> Parsed<Value> {
        if let Some(token) = self.eat_kind(Kind::Value) {
            return Ok(self.named_value(token));
        }
        if !self.eat("undef") {
            return self.constant();
        }
        self.expect("<")?;
        let ty = self.ty()?;
        self.expect(">")?;
        Ok(self.module.undefined(ty))
    }

    /// `%name: type [decorations]`. The type stays void where it is left out.
    fn definition(&mut self, definition: Definition) -> Parsed<Value> {
        let token = self.expect_kind(Kind::Value, "a name such as `%x`")?;
        let value = self.named_value(token);
        if self.names.awaited_values.remove(&value).is_none() {
            return Err(defined_twice(token));
        }
        self.module[value].definition = definition;
        if self.eat(":") {
            self.module[value].ty = self.ty()?;
        }
        let decorations = self.decorations()?;
        self.module.set_decorations(value, decorations);
        Ok(value)
    }

    pub(super) fn parameter(&mut self, region: Region) -> Parsed<()> {
        let value = self.definition(Definition::Parameter(region))?;
        if self.module.ty(value) == Type::VOID {
            return Err(self.expected("`:` and a type"));
        }
        self.module[region].parameters.push(value);
        Ok(())
    }

    pub(super) fn region(&mut self, region: Region) -> Parsed<()> {
        self.expect("{")?;
        self.skip_line_ends();
        while !self.eat("}") {
            self.inst(region)?;
            self.end_line()?;
        }
        Ok(())
    }

    pub(super) fn inst(&mut self, region: Region) -> Parsed<()> {
        let (inst, span) = self.head(region)?;
        if self.module[inst].op.is_construct() {
            if self.open.len() == CONSTRUCT_NESTING {
                return Err(error(
                    span,
                    format!("constructs nest at most {CONSTRUCT_NESTING} deep"),
                ));
            }
            self.open.push(inst);
            self.regions(inst)?;
            self.open.pop();
        }
        self.module[inst].location = self.location(span)?;
        Ok(())
    }

    /// An instruction up to its first region.
    fn head(&mut self, region: Region) -> Parsed<(Inst, Span)> {
        let first = self.peek();
        // The results come first in the text, and need an instruction. Its operation is filled in
        // below.
        let blank = InstData::new(Op::Block, &[], Detail::None, Location::default());
        let inst = self.module.insts.push(blank);
        self.module[region].insts.push(inst);
        if first.kind == Kind::Value {
            let results = self.list("=", |parser| parser.definition(Definition::Result(inst)))?;
            self.module[inst].results = results.into();
        }
        self.module[inst].op = match Op::from_name(self.peek().text) {
            Some(op) if self.peek().kind == Kind::Word => op,
            _ => return Err(self.expected("an operation")),
        };
        let op_token = self.take();
        self.arguments(inst, op_token)?;
        let span = self.since(first);
        self.infer_type(inst, span)?;
        Ok((inst, span))
    }

    /// Gives a result that was written without a type the one that its operation's rule finds.
    fn infer_type(&mut self, inst: Inst, span: Span) -> Parsed<()> {
        let results = &self.module[inst].results;
        let Some(&untyped) = results
            .iter()
            .find(|&&result| self.module.ty(result) == Type::VOID)
        else {
            return Ok(());
        };
        self.module[untyped].ty = match self.module.result_type(inst) {
            Ok(ty) if ty != Type::VOID && results.len() == 1 => ty,
            _ => return Err(error(span, "this result needs a type: `%name: type`")),
        };
        Ok(())
    }

    /// What follows the operation's name, up to the first region.
    fn arguments(&mut self, inst: Inst, op_token: Token) -> Parsed<()> {
        let op = self.module[inst].op;
        if op.is_construct() {
            if let Some(label) = self.eat_kind(Kind::Label) {
                self.module[inst].label = self.intern(label);
            }
            self.module[inst].hint = self.eat_one_of(&HINTS);
        }
        self.module[inst].detail = match op {
            Op::Loop => return self.loop_parameters(inst),
            Op::Opaque | Op::OpaqueExit => {
                let mut operands = Values::new();
                self.module[inst].detail =
                    Detail::Opaque(Box::new(self.opaque(Some(&mut operands))?));
                self.module[inst].operands = operands;
                return Ok(());
            }
            Op::Exit | Op::Repeat => Detail::Target(self.target(op, op_token)?),
            Op::Call => Detail::Callee(self.function_name()?.0),
            Op::Bind => Detail::Binding(self.variable_name()?),
            Op::Var => Detail::Variable {
                source: None,
                zeroed: self.eat("zeroed"),
            },
            _ if op.can_scan() && self.eat("inclusive") => Detail::Scan { is_inclusive: true },
            _ if op.can_scan() && self.eat("exclusive") => Detail::Scan {
                is_inclusive: false,
            },
            _ => Detail::None,
        };
        let has_no_operands =
            self.at_line_end() || self.sees("{") || self.sees("at") || self.sees("for");
        if !has_no_operands {
            self.operand_list(inst)?;
        }
        match self.module[inst].detail.clone() {
            Detail::Variable { zeroed, .. } if self.eat("for") => {
                self.module[inst].detail = Detail::Variable {
                    source: Some(self.variable_name()?),
                    zeroed,
                };
            }
            Detail::None if self.eat("memory") => {
                self.module[inst].detail = Detail::Memory(self.operands(None)?)
            }
            _ => {}
        }
        Ok(())
    }

    fn operand_list(&mut self, inst: Inst) -> Parsed<()> {
        let mut roles = Vec::new();
        let mut indices = Indices::new();
        // Roles and indices are a detail, so they need an instruction that has none yet.
        let is_plain = self.module[inst].detail == Detail::None;
        loop {
            if is_plain && let Some(role) = self.eat_one_of(&ROLES) {
                roles.push(role);
            } else if !roles.is_empty() {
                return Err(self.expected("a role such as `offset`"));
            }
            let operand = self.value()?;
            self.module[inst].operands.push(operand);
            if is_plain && self.module[inst].operands.len() == 1 {
                indices = self.path(self.module[inst].op, self.module.ty(operand))?;
            }
            if !self.eat(",") {
                break;
            }
        }
        if !indices.is_empty() {
            self.module[inst].detail = Detail::Indices(indices);
        } else if !roles.is_empty() {
            self.module[inst].detail = Detail::Roles(roles.into());
        }
        Ok(())
    }

    /// `.xyz`, `.color.x`, `.2`: what follows a first operand of type `first`.
    fn path(&mut self, op: Op, first: Type) -> Parsed<Indices> {
        let mut ty = self.module.types.pointee(first).unwrap_or(first);
        let mut indices = Indices::new();
        while let Some(part) = self.eat_kind(Kind::Part) {
            let unknown = || error(part.span, format!("there is no part `{}` here", part.text));
            if op == Op::Swizzle {
                let first_lanes = usize::from(first.lanes().unwrap_or(4));
                for letter in part.text.chars() {
                    let lane = match LANE_LETTERS.find(letter) {
                        Some(lane) => lane,
                        None => {
                            first_lanes + SECOND_LANE_LETTERS.find(letter).ok_or_else(unknown)?
                        }
                    };
                    indices.push(lane as u32);
                }
                return Ok(indices);
            }
            let index = match part.text.parse() {
                Ok(index) => index,
                Err(_) => self.part_named(ty, part.text).ok_or_else(unknown)? as u32,
            };
            indices.push(index);
            ty = self.module.types.part(ty, index).unwrap_or(Type::VOID);
        }
        Ok(indices)
    }

    /// The index of the member or the lane that has this name.
    fn part_named(&self, whole: Type, text: &str) -> Option<usize> {
        if let Some(definition) = self.module.types.as_struct(whole) {
            let name = self.module.names.find(text)?;
            let mut members = definition.members.iter();
            members.position(|member| member.name == Some(name))
        } else if text.len() == 1 {
            LANE_LETTERS.find(text)
        } else {
            None
        }
    }

    /// The construct that an `exit` or a `repeat` names, or else the innermost that it can mean.
    fn target(&mut self, op: Op, op_token: Token) -> Parsed<Inst> {
        let label = self.eat_kind(Kind::Label);
        let name = label.and_then(|label| self.intern(label));
        let is_meant = |&construct: &Inst| match label {
            Some(_) => self.module[construct].label == name,
            None => op == Op::Exit || self.module[construct].op == Op::Loop,
        };
        if let Some(construct) = self.open.iter().rev().copied().find(is_meant) {
            return Ok(construct);
        }
        Err(match label {
            Some(label) => error(
                label.span,
                format!("no construct around this is labelled `@{}`", label.text),
            ),
            None if op == Op::Exit => error(op_token.span, "there is no construct here to leave"),
            None => error(op_token.span, "there is no loop here to repeat"),
        })
    }

    fn loop_parameters(&mut self, inst: Inst) -> Parsed<()> {
        let body = self.new_region(inst);
        if self.eat("(") {
            let first_value = |parser: &mut Self| {
                parser.parameter(body)?;
                parser.expect("=")?;
                parser.value()
            };
            self.module[inst].operands = self.list(")", first_value)?.into();
        }
        Ok(())
    }

    fn new_region(&mut self, construct: Inst) -> Region {
        let region = self.module.add_region();
        self.module[construct].regions.push(region);
        region
    }

    fn regions(&mut self, inst: Inst) -> Parsed<()> {
        match self.module[inst].op {
            Op::Loop => self.region(self.module[inst].regions[0]),
            Op::Switch => self.cases(inst),
            Op::If => {
                self.arm(inst, true)?;
                let has_else = self.eat("else");
                self.arm(inst, has_else)
            }
            _ => self.arm(inst, true),
        }
    }

    /// Adds a region to `construct`, and reads it if the text has it. One without a terminator gets
    /// an `exit`.
    fn arm(&mut self, construct: Inst, is_written: bool) -> Parsed<()> {
        let region = self.new_region(construct);
        if is_written {
            self.region(region)?;
        }
        if self.module.terminator(region).is_none() {
            let location = self.tokens[self.at - 1].span.into();
            Builder::at(&mut self.module, region, location).exit(construct, &[]);
        }
        Ok(())
    }

    fn cases(&mut self, switch: Inst) -> Parsed<()> {
        let mut scalar = Scalar::Int;
        if let Some(&selector) = self.module[switch].operands.first()
            && let Some(own) = self.module.ty(selector).scalar()
            && own.is_integer()
        {
            scalar = own;
        }
        let mut cases = Vec::new();
        self.expect("{")?;
        self.skip_line_ends();
        while self.eat("case") {
            let mut values = Vec::new();
            while !self.sees("{") && (values.is_empty() || self.eat(",")) {
                values.push(self.literal(scalar)?);
            }
            cases.push(values);
            self.arm(switch, true)?;
            self.skip_line_ends();
        }
        self.module[switch].detail = Detail::Cases(cases);
        let has_default = self.eat("default");
        self.arm(switch, has_default)?;
        self.skip_line_ends();
        self.expect("}")
    }
}
