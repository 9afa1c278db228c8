//! Parses instructions, the values that they name and the regions that they hold.

use super::{Parsed, Parser, defined_twice, error};
use crate::text::tokens::{Kind, Token};
use crate::text::{HINTS, LANE_LETTERS, ROLES, SECOND_LANE_LETTERS};
use crate::*;

/// Each level of a source's nesting may lower to several constructs. SPIR-V itself stops at 1,023.
const CONSTRUCT_NESTING: usize = 4 * limits::NESTING;

impl<'a> Parser<'a> {
    pub(super) fn awaited_value(&mut self, token: Token<'a>) -> Value {
        let value = self.module.add_value(Type::VOID, Definition::Undefined);
        self.module[value].name = self.intern(token);
        self.names.awaited_values.insert(value, token);
        value
    }

    fn named_value(&mut self, token: Token<'a>) -> Value {
        if let Some(&value) = self
            .names
            .locals
            .get(token.text)
            .or(self.names.globals.get(token.text))
        {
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
        self.expect(">").map(|()| self.module.undefined(ty))
    }

    /// `%name: type [decorations]`. The type stays void where it is left out.
    fn definition(&mut self, definition: Definition) -> Parsed<Value> {
        let token = self.expect_kind(Kind::Value, "a name such as `%x`")?;
        let value = self.named_value(token);
        self.names
            .awaited_values
            .remove(&value)
            .ok_or_else(|| defined_twice(token))?;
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
        let inst = self.module.insts.push(InstData::new(
            Op::Block,
            &[],
            Detail::None,
            Location::default(),
        ));
        self.module[region].insts.push(inst);
        if first.kind == Kind::Value {
            self.module[inst].results = self
                .list("=", |parser| parser.definition(Definition::Result(inst)))?
                .into();
        }
        let op = Op::from_name(self.peek().text).filter(|_| self.peek().kind == Kind::Word);
        self.module[inst].op = op.ok_or_else(|| self.expected("an operation"))?;
        let op_token = self.take();
        self.arguments(inst, op_token)?;
        let span = self.since(first);
        self.infer_type(inst, span).map(|()| (inst, span))
    }

    fn infer_type(&mut self, inst: Inst, span: Span) -> Parsed<()> {
        let results = &self.module[inst].results;
        let Some(&untyped) = results
            .iter()
            .find(|&&result| self.module.ty(result) == Type::VOID)
        else {
            return Ok(());
        };
        let inferred = self
            .module
            .result_type(inst)
            .ok()
            .filter(|&ty| ty != Type::VOID && results.len() == 1);
        self.module[untyped].ty =
            inferred.ok_or_else(|| error(span, "this result needs a type: `%name: type`"))?;
        Ok(())
    }

    fn arguments(&mut self, inst: Inst, op_token: Token) -> Parsed<()> {
        let op = self.module[inst].op;
        if op.is_construct() {
            self.module[inst].label = self
                .eat_kind(Kind::Label)
                .and_then(|label| self.intern(label));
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
            _ => Detail::None,
        };
        if !self.at_line_end()
            && !["{", "at", "for"]
                .iter()
                .any(|follower| self.sees(follower))
        {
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
        let (mut roles, mut indices) = (Vec::new(), Indices::new());
        let is_plain = self.module[inst].detail == Detail::None;
        loop {
            match if is_plain {
                self.eat_one_of(&ROLES)
            } else {
                None
            } {
                Some(role) => roles.push(role),
                None if roles.is_empty() => {}
                None => return Err(self.expected("a role such as `offset`")),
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
                let lanes = usize::from(first.lanes().unwrap_or(4));
                let lane = |letter| {
                    LANE_LETTERS
                        .find(letter)
                        .or(SECOND_LANE_LETTERS.find(letter).map(|lane| lane + lanes))
                };
                return part
                    .text
                    .chars()
                    .map(|letter| lane(letter).map(|lane| lane as u32).ok_or_else(unknown))
                    .collect();
            }
            let named = match self.module.types.as_struct(ty) {
                Some(definition) => {
                    let name = self.module.names.find(part.text);
                    definition
                        .members
                        .iter()
                        .position(|member| name.is_some() && member.name == name)
                }
                None => LANE_LETTERS
                    .find(part.text)
                    .filter(|_| part.text.len() == 1),
            };
            let index = part
                .text
                .parse()
                .ok()
                .or(named.map(|index| index as u32))
                .ok_or_else(unknown)?;
            indices.push(index);
            ty = self.module.types.part(ty, index).unwrap_or(Type::VOID);
        }
        Ok(indices)
    }

    fn target(&mut self, op: Op, op_token: Token) -> Parsed<Inst> {
        let label = self.eat_kind(Kind::Label);
        let name = label.and_then(|label| self.intern(label));
        let is_meant = |&construct: &Inst| match label {
            Some(_) => self.module[construct].label == name,
            None => op == Op::Exit || self.module[construct].op == Op::Loop,
        };
        self.open
            .iter()
            .rev()
            .copied()
            .find(is_meant)
            .ok_or_else(|| match label {
                Some(label) => error(
                    label.span,
                    format!("no construct around this is labelled `@{}`", label.text),
                ),
                None if op == Op::Exit => {
                    error(op_token.span, "there is no construct here to leave")
                }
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

    /// One more region of `construct`, which leaves the construct unless it ends otherwise.
    fn arm(&mut self, construct: Inst, is_written: bool) -> Parsed<()> {
        let region = self.new_region(construct);
        if is_written {
            self.region(region)?;
        }
        if self.module.terminator(region).is_none() {
            let location = self.tokens[self.at - 1].span.into();
            Builder {
                module: &mut self.module,
                region,
                location,
            }
            .exit(construct, &[]);
        }
        Ok(())
    }

    fn cases(&mut self, switch: Inst) -> Parsed<()> {
        let selector = self.module[switch]
            .operands
            .first()
            .and_then(|&selector| self.module.ty(selector).scalar());
        let mut cases = Vec::new();
        self.expect("{")?;
        self.skip_line_ends();
        while self.eat("case") {
            let mut values = Vec::new();
            while !self.sees("{") && (values.is_empty() || self.eat(",")) {
                values.push(
                    self.literal(
                        selector
                            .filter(|scalar| scalar.is_integer())
                            .unwrap_or(Scalar::Int),
                    )?,
                );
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
