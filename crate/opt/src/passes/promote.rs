//! Turns local variables into SSA values.
//!
//! ```text
//! %x = var 1.0                          %x: float = if %c {
//! if %c { store %x, 2.0 }         =>      exit 2.0
//! %y: float = load %x                   } else {
//!                                         exit 1.0
//!                                       }
//! ```
//!
//! The walk keeps each variable's current value: a store sets it and a load reads it. A construct that stores to a
//! variable from outside it gets a result for that variable, which each of its exits supplies; a loop gets a parameter
//! too. These are what SPIR-V writes as `OpPhi`.

use crate::analysis::{Usages, initial_value, local_variable};
use crate::rewrite::{Action, Replacements, bodies, rewrite, take_insts};
use crate::{Context, Pass};
use shaderscope_ir::{
    Builder, Detail, Indices, Inst, Module, Op, Region, SideTable, Type, Value, Values,
};

pub const PASS: Pass = Pass {
    name: "promote",
    help: "Turns local variables into SSA values",
    run,
};

/// Each store into a promoted variable stands for a copy of all of it, so large arrays stay in memory.
const MOST_COMPONENTS: usize = 256;
/// Each jump to a construct passes every variable that the construct stores to. That product can grow as the square of
/// the source, so past this the variables stay in memory.
const MOST_JUMP_OPERANDS: usize = 1 << 16;

fn run(module: &mut Module, context: &mut Context) -> bool {
    let mut promoter = Promoter::default();
    let has_followed = module.tracks_variables && follow_bound_variables(module);
    let usages = Usages::of(module);
    for body in bodies(module) {
        let before = promoter.count;
        promoter.survey(module, body, &usages, &mut Vec::new(), context);
        promoter.spare_crowded_constructs();
        if promoter.count > before {
            promoter.region(module, body);
        }
    }
    promoter.count > 0 || has_followed
}

/// Imported debug info binds a pointer parameter, which inlining makes a pointer into the caller's variable. Such a
/// marker would keep that variable in memory. So it is given the value there instead, then and after each store.
fn follow_bound_variables(module: &mut Module) -> bool {
    let mut markers = SideTable::<Value, Option<Inst>>::default();
    rewrite(module, |builder, inst| {
        let (module, data) = (&*builder.module, &builder.module[inst]);
        let (Op::Bind | Op::Store, Some(&pointer)) = (data.op, data.operands.first()) else {
            return Action::Keep;
        };
        let root = module.root_of(pointer);
        let marker = match data.op {
            Op::Bind => module
                .producer(root)
                .and_then(|var| local_variable(module, var))
                .map(|_| inst),
            _ => markers[root]
                .filter(|&marker| module[marker].location.inlined_at == data.location.inlined_at),
        };
        let Some(marker) = marker else {
            return Action::Keep;
        };
        let (place, binding) = (module[marker].operands[0], module[marker].detail.clone());
        if marker != inst {
            builder.append(inst);
        }
        markers[root] = Some(marker).filter(|_| place == root);
        let value = builder.load(place);
        builder.inst(Op::Bind, &[value], binding);
        Action::Remove
    })
}

#[derive(Default)]
struct Promoter {
    count: usize,
    /// For each variable to promote, how many constructs enclose it.
    depth: SideTable<Value, Option<usize>>,
    /// For each construct, the variables from outside it that it stores to.
    stored_in: SideTable<Inst, Values>,
    /// The constructs of the function in hand that have any, and how many jumps name each.
    storing: Vec<Inst>,
    jumps_to: SideTable<Inst, u32>,
    /// The survey counts stores: a variable is listed for a construct if its last one came after the construct began.
    stores_seen: u32,
    last_store: SideTable<Value, u32>,
    current: SideTable<Value, Option<Value>>,
    replacements: Replacements,
}

/// The part of a variable that a pointer leads to.
struct Place {
    variable: Value,
    path: Indices,
    /// The computed index of a lane of the vector at `path`.
    lane: Option<Value>,
}

impl Promoter {
    fn survey(
        &mut self,
        module: &Module,
        region: Region,
        usages: &Usages,
        open: &mut Vec<(Inst, u32)>,
        context: &mut Context,
    ) {
        for &inst in &module[region].insts {
            if let Some(variable) = local_variable(module, inst)
                .filter(|&var| can_promote(module, var, usages, context))
            {
                self.depth[variable] = Some(open.len());
                self.count += 1;
            } else if module[inst].op == Op::Store {
                self.note_store(module.root_of(module[inst].operands[0]), open);
            } else if let Some(construct) = module[inst].target() {
                self.jumps_to[construct] += 1;
            }
            let began = self.stores_seen;
            for &inner in &module[inst].regions {
                open.push((inst, began));
                self.survey(module, inner, usages, open, context);
                open.pop();
            }
        }
    }

    fn note_store(&mut self, variable: Value, open: &[(Inst, u32)]) {
        let Some(depth) = self.depth[variable] else {
            return;
        };
        self.stores_seen += 1;
        let previous = std::mem::replace(&mut self.last_store[variable], self.stores_seen);
        for &(construct, _) in open[depth..]
            .iter()
            .rev()
            .take_while(|&&(_, began)| began >= previous)
        {
            self.storing
                .extend(self.stored_in[construct].is_empty().then_some(construct));
            self.stored_in[construct].push(variable);
        }
    }

    fn spare_crowded_constructs(&mut self) {
        for &construct in &self.storing {
            let stored = &self.stored_in[construct];
            if stored
                .len()
                .saturating_mul(self.jumps_to[construct] as usize)
                > MOST_JUMP_OPERANDS
            {
                self.count -= stored
                    .iter()
                    .filter_map(|&variable| self.depth[variable].take())
                    .count();
            }
        }
        for construct in self.storing.drain(..) {
            self.stored_in[construct].retain(|variable| self.depth[*variable].is_some());
        }
    }

    fn value_of(&self, variable: Value) -> Value {
        self.current[variable].unwrap_or(variable)
    }

    fn region(&mut self, module: &mut Module, region: Region) {
        for inst in take_insts(module, region) {
            self.replacements.update_operands(module, inst);
            let location = module[inst].location;
            let builder = &mut Builder {
                module,
                region,
                location,
            };
            if self.replace_memory_operation(builder, inst).is_some() {
                continue;
            }
            builder.append(inst);
            if let Some(target) = builder.module[inst].target() {
                builder.module[inst].operands.extend(
                    self.stored_in[target]
                        .iter()
                        .map(|&stored| self.value_of(stored)),
                );
            } else if builder.module[inst].op.is_construct() {
                self.construct(builder, inst);
            }
        }
    }

    /// `None` unless `inst` is about a promoted variable.
    fn replace_memory_operation(&mut self, builder: &mut Builder, inst: Inst) -> Option<()> {
        let data = &builder.module[inst];
        match data.op {
            Op::Var => {
                let variable = data
                    .result()
                    .filter(|&variable| self.depth[variable].is_some())?;
                let value = initial_value(builder.module, inst);
                self.assign(builder, variable, value);
            }
            Op::Access => _ = self.depth[builder.module.root_of(data.operands[0])]?,
            Op::Load => {
                let (place, result) = (
                    self.place(builder.module, data.operands[0])?,
                    data.results[0],
                );
                let part = self.read(builder, &place);
                let value = place
                    .lane
                    .map_or(part, |lane| builder.op(Op::ExtractLane, &[part, lane]));
                self.replacements.replace(builder.module, result, value);
            }
            Op::Store => {
                let (place, mut value) = (
                    self.place(builder.module, data.operands[0])?,
                    data.operands[1],
                );
                if let Some(lane) = place.lane {
                    let vector = self.read(builder, &place);
                    value = builder.op(Op::InsertLane, &[vector, lane, value]);
                }
                if !place.path.is_empty() {
                    value = builder.insert(self.value_of(place.variable), &place.path, value);
                }
                self.assign(builder, place.variable, value);
            }
            _ => return None,
        }
        Some(())
    }

    fn place(&self, module: &Module, pointer: Value) -> Option<Place> {
        let Some(access) = module.made_by(pointer, Op::Access) else {
            return self.depth[pointer].map(|_| Place {
                variable: pointer,
                path: Indices::new(),
                lane: None,
            });
        };
        let mut place = self.place(module, access.operands[0])?;
        let whole = module.ty(self.value_of(place.variable));
        for &index in &access.operands[1..] {
            let (part, _) = module.types.part_at(whole, &place.path)?;
            match module
                .as_index(index)
                .filter(|&index| module.types.part(part, index).is_some())
            {
                Some(index) => place.path.push(index),
                None => place.lane = Some(index),
            }
        }
        Some(place)
    }

    fn read(&self, builder: &mut Builder, place: &Place) -> Value {
        let whole = self.value_of(place.variable);
        if place.path.is_empty() {
            whole
        } else {
            builder.extract(whole, &place.path)
        }
    }

    fn assign(&mut self, builder: &mut Builder, variable: Value, value: Value) {
        self.current[variable] = Some(value);
        builder
            .module
            .suggest_name(value, builder.module[variable].name);
        if builder.module.tracks_variables
            && let Some(&Detail::Variable {
                source: Some(source),
                ..
            }) = builder
                .module
                .made_by(variable, Op::Var)
                .map(|var| &var.detail)
        {
            builder.inst(Op::Bind, &[value], Detail::Binding(source));
        }
    }

    fn construct(&mut self, builder: &mut Builder, construct: Inst) {
        let stored = self.stored_in[construct].clone();
        let on_entry: Values = stored
            .iter()
            .map(|&variable| self.value_of(variable))
            .collect();
        let types: Vec<Type> = on_entry.iter().map(|&value| builder.ty(value)).collect();
        for region in builder.module[construct].regions.clone() {
            let original = take_insts(builder.module, region);
            for ((&variable, &value), &ty) in stored.iter().zip(&on_entry).zip(&types) {
                self.current[variable] = Some(value);
                if builder.module[construct].op == Op::Loop {
                    builder.module[construct].operands.push(value);
                    let parameter = builder.module.add_parameter(region, ty);
                    builder.within(region, |builder| self.assign(builder, variable, parameter));
                }
            }
            builder.module[region].insts.extend(original);
            self.region(builder.module, region);
        }
        for (&variable, &ty) in stored.iter().zip(&types) {
            let result = builder.module.add_result(construct, ty);
            self.assign(builder, variable, result);
        }
    }
}

fn can_promote(module: &Module, variable: Value, usages: &Usages, context: &mut Context) -> bool {
    let usage = usages[variable];
    if let (Some(access), Some(name)) = (usage.computed_index, module.name(variable)) {
        context.remark(module[access].location.span, || {
            format!("`{name}` stays in memory: this index is computed")
        });
    }
    let is_small_data =
        |ty| module.types.components(ty) <= MOST_COMPONENTS && module.types.is_data(ty);
    !usage.escapes
        && usage.computed_index.is_none()
        && module
            .types
            .pointee(module.ty(variable))
            .is_some_and(is_small_data)
}
