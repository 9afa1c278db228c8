//! Prints instructions and the regions that nest them.

use super::names::{after_sigil, numbered};
use super::{Printer, list};
use crate::text::tokens::is_word;
use crate::text::{HINTS, LANE_LETTERS, ROLES, SECOND_LANE_LETTERS, word_for};
use crate::{CallSite, Detail, Id, Inst, InstData, Location, Op, Region, Type};

impl Printer<'_> {
    /// The instructions of `region` that the text shows. A last, bare `exit` of the region's own
    /// construct is left out, as the parser supplies it.
    fn shown(&self, region: Region, owner: Option<Inst>) -> Vec<Inst> {
        let module = self.module;
        let is_implied = |last: &InstData| {
            let leaves_owner = owner
                .is_some_and(|owner| last.target() == Some(owner) && module[owner].op != Op::Loop);
            last.op == Op::Exit
                && last.operands.is_empty()
                && leaves_owner
                && !self.options.locations
        };
        let insts = match module[region].insts.split_last() {
            Some((&last, rest)) if is_implied(&module[last]) => rest,
            _ => &module[region].insts,
        };
        insts
            .iter()
            .copied()
            .filter(|&inst| self.options.variables || module[inst].op != Op::Bind)
            .collect()
    }

    /// `call` is the inlined call that the lines around the region came from.
    pub(super) fn region(&mut self, region: Region, owner: Option<Inst>, call: Option<CallSite>) {
        self.depth += 1;
        if self.printed_regions.insert(region) {
            for inst in self.shown(region, owner) {
                self.inst(inst, call);
            }
        } else {
            self.line("; a region that stands in two places", None);
        }
        self.depth -= 1;
    }

    pub(super) fn inst(&mut self, inst: Inst, call: Option<CallSite>) {
        if self.module[inst].regions.is_empty() {
            let text = self.head(inst) + &self.location(self.module[inst].location);
            self.line(&text, Some(inst));
            return;
        }
        if self.needing_labels.contains(&inst) {
            let label = self.free_label(inst);
            self.open_labels.insert(inst, label);
        }
        match self.brief_if(inst) {
            Some(text) => self.line(&text, Some(inst)),
            None => self.construct(inst, call),
        }
        self.open_labels.remove(&inst);
    }

    fn label_name(&self, construct: Inst) -> &str {
        match self.module[construct].label {
            Some(label) => &self.module.names[label],
            None => self.module[construct].op.name(),
        }
    }

    /// A label for the construct that no construct around it has.
    fn free_label(&self, construct: Inst) -> String {
        let is_free = |name: &str| !self.open_labels.values().any(|open| open == name);
        let name = self.label_name(construct);
        if is_free(name) {
            name.into()
        } else {
            numbered(name, construct.index(), is_free)
        }
    }

    /// `{}` or `{ exit @loop }`, for a region that holds at most a terminator.
    fn brief(&self, region: Region, owner: Inst) -> Option<String> {
        if self.options.locations {
            return None;
        }
        match self.shown(region, Some(owner))[..] {
            [] => Some("{}".into()),
            [only] if self.module[only].op.is_terminator() => {
                Some(format!("{{ {} }}", self.head(only)))
            }
            _ => None,
        }
    }

    /// An `if` on one line, where both its arms are brief.
    fn brief_if(&self, inst: Inst) -> Option<String> {
        let (Op::If, &[then, otherwise]) = (self.module[inst].op, &self.module[inst].regions[..])
        else {
            return None;
        };
        let then = self.brief(then, inst)?;
        let otherwise = self.brief(otherwise, inst)?;
        let otherwise = if otherwise == "{}" {
            String::new()
        } else {
            format!(" else {otherwise}")
        };
        Some(format!("{} {then}{otherwise}", self.head(inst)))
    }

    fn construct(&mut self, inst: Inst, outer_call: Option<CallSite>) {
        let data = &self.module[inst];
        // The block around an inlined body has the call's location, so the callee is found from the
        // block's last instruction.
        let origin = match self.module.terminator(data.regions[0]) {
            Some(last) if data.op == Op::Block => self.module[last].location,
            _ => data.location,
        };
        let call = origin.inlined_at;
        let comment = if call == outer_call {
            String::new()
        } else {
            self.inlining_comment(origin).unwrap_or_default()
        };
        self.line(&format!("{} {{{comment}", self.head(inst)), Some(inst));
        for (index, &region) in data.regions.iter().enumerate() {
            if data.op == Op::Switch {
                self.case(inst, index, call);
            } else if index == 0 {
                self.region(region, Some(inst), call);
            } else if !self.shown(region, Some(inst)).is_empty() {
                self.line("} else {", None);
                self.region(region, Some(inst), call);
            }
        }
        self.line(&format!("}}{}", self.location(data.location)), None);
    }

    fn inlining_comment(&self, location: Location) -> Option<String> {
        let call = self.module.call_sites[location.inlined_at?];
        let line = self.options.sources?.line(call.span)?;
        let function = &self.module.names[self.module.scopes[location.scope?].function];
        Some(format!(
            "  ; inlined from {}(), line {line}",
            function.escape_debug()
        ))
    }

    fn case(&mut self, switch: Inst, index: usize, call: Option<CallSite>) {
        let data = &self.module[switch];
        let selector = data
            .operands
            .first()
            .map_or(Type::INT, |&selector| self.module.ty(selector));
        let head = match data.cases().get(index) {
            Some(values) => {
                let values = values.iter().map(|&bits| self.constant(selector, &[bits]));
                format!("case {}", list(values))
            }
            None => "default".into(),
        };
        self.depth += 1;
        match self.brief(data.regions[index], switch) {
            Some(body) if head == "default" && body == "{}" => {}
            Some(body) => self.line(
                &format!("{head} {body}"),
                self.module.terminator(data.regions[index]),
            ),
            None => {
                self.line(&format!("{head} {{"), None);
                self.region(data.regions[index], Some(switch), call);
                self.line("}", None);
            }
        }
        self.depth -= 1;
    }

    /// An instruction up to its first region.
    pub(super) fn head(&self, inst: Inst) -> String {
        let data = &self.module[inst];
        let mut words = Vec::new();
        if !data.results.is_empty() {
            words.push(list(data.results.iter().map(|&result| self.definition(result))) + " =");
        }
        words.push(data.op.name().into());
        // A jump shows the label of its target, and a construct its own.
        let named = data.target().unwrap_or(inst);
        if self.needing_labels.contains(&named) {
            let label = match self.open_labels.get(&named) {
                Some(label) => label,
                None => self.label_name(named),
            };
            words.push(format!("@{}", after_sigil(label)));
        }
        if data.op.is_construct()
            && let Some(hint) = data.hint
        {
            words.push(word_for(&HINTS, hint).into());
        }
        self.arguments(data, &mut words);
        words.retain(|word| !word.is_empty());
        words.join(" ")
    }

    /// Appends the words that follow the operation's name and label.
    fn arguments(&self, data: &InstData, words: &mut Vec<String>) {
        let mut operands: Vec<String> = data
            .operands
            .iter()
            .map(|&operand| self.value(operand))
            .collect();
        let mut suffix = None;
        match &data.detail {
            Detail::Opaque(opaque) => {
                words.push(self.opaque(opaque, &data.operands));
                return;
            }
            Detail::Callee(function) => words.push(self.function_name(*function)),
            Detail::Binding(variable) => words.extend(self.variables.get(variable).cloned()),
            Detail::Indices(indices) if !operands.is_empty() => {
                operands[0] += &self.path(data, indices)
            }
            Detail::Variable { source, zeroed } => {
                if *zeroed {
                    words.push("zeroed".into());
                }
                suffix = source
                    .and_then(|source| self.variables.get(&source))
                    .map(|name| format!("for {name}"));
            }
            Detail::Roles(roles) => {
                for (operand, &role) in operands.iter_mut().rev().zip(roles.iter().rev()) {
                    *operand = format!("{} {operand}", word_for(&ROLES, role));
                }
            }
            Detail::Scan { is_inclusive: true } => words.push("inclusive".into()),
            Detail::Scan {
                is_inclusive: false,
            } => words.push("exclusive".into()),
            Detail::Memory(memory) => {
                suffix = Some(format!("memory({})", self.operands(memory, &[])))
            }
            _ => {}
        }
        if data.op == Op::Loop
            && !operands.is_empty()
            && let Some(&body) = data.regions.first()
        {
            let mut pairs = Vec::new();
            for (&parameter, first) in self.module[body].parameters.iter().zip(operands) {
                pairs.push(format!("{} = {first}", self.definition(parameter)));
            }
            words.push(format!("({})", list(pairs)));
        } else {
            words.push(list(operands));
        }
        words.extend(suffix);
    }

    /// `.xyz`, `.color.x`, `.2`: what follows the first operand.
    fn path(&self, data: &InstData, indices: &[u32]) -> String {
        let types = &self.module.types;
        let first = self.module.ty(data.operands[0]);
        let letter = |letters: &'static str, lane: u32| letters.get(lane as usize..)?.get(..1);
        if data.op == Op::Swizzle {
            let lanes = match first.lanes() {
                Some(lanes) if data.operands.len() > 1 => u32::from(lanes),
                _ => 4,
            };
            let lane = |&lane: &u32| match lane.checked_sub(lanes) {
                Some(lane) => letter(SECOND_LANE_LETTERS, lane).unwrap_or("?"),
                None => letter(LANE_LETTERS, lane).unwrap_or("?"),
            };
            return format!(".{}", indices.iter().map(lane).collect::<String>());
        }
        let mut ty = types.pointee(first).unwrap_or(first);
        let mut path = String::new();
        for &index in indices {
            let name = if ty.is_vector() {
                letter(LANE_LETTERS, index)
            } else {
                self.member_name(ty, index)
            };
            path += &match name {
                Some(name) => format!(".{name}"),
                None => format!(".{index}"),
            };
            ty = types.part(ty, index).unwrap_or(Type::VOID);
        }
        path
    }

    /// The member's name, if it is a plain word and no earlier member has it too.
    fn member_name(&self, ty: Type, index: u32) -> Option<&str> {
        let members = &self.module.types.as_struct(ty)?.members;
        let name = members.get(index as usize)?.name?;
        let is_first =
            members.iter().position(|member| member.name == Some(name)) == Some(index as usize);
        let text = &self.module.names[name];
        if is_first && is_word(text) {
            Some(text)
        } else {
            None
        }
    }
}
