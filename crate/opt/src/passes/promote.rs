//! Turns local variables into SSA values. Textbooks call this SSA construction, and LLVM `mem2reg`.
//!
//! ```text
//! %x = var 1.0                       %x = if %c {
//! if %c { store %x, 2.0 }      =>      exit 2.0
//! %y = load %x                       } else {
//! return %y                            exit 1.0
//!                                    }
//!                                    return %x
//! ```
//!
//! Where paths meet, a *phi* gives the variable the value from the path that was taken. The
//! textbook algorithm finds those places from dominance frontiers. In structured code, paths meet
//! only after a *construct* (an `if`, `switch`, `block` or `loop`) and at the top of a loop, so two
//! walks over each function are enough:
//!
//! 1. The *survey* chooses the variables to promote, and lists for each construct the variables
//!    from outside it that it stores to.
//! 2. The *rewrite* keeps each variable's current value. A `store` sets that value and a `load`
//!    reads it, and both are removed. Each construct gets one more result for each variable on its
//!    list, and each of its exits passes the variable's current value. These results are the phis.
//!
//! A loop also gets a parameter for each such variable, which carries it from turn to turn:
//!
//! ```text
//! %n = var 0                         %last = loop @l (%n = 0) {
//! loop @l {                            if %done { exit @l %n }
//!   if %done { exit @l }       =>      %next = add %n, 1
//!   %old = load %n                     repeat %next
//!   %next = add %old, 1              }
//!   store %n, %next
//!   repeat
//! }
//! ```
//!
//! A load of a part of a variable becomes an `extract` from its value, and a store to a part an
//! `insert`. The pass does not ask whether a phi is needed: `merges` and `dead-code` remove those
//! that are not. [`can_promote`] and [`MOST_JUMP_OPERANDS`] say which variables stay in memory.
//!
//! Where the module tracks variables for a debugger, each new current value gets a `bind` marker:
//! an instruction that computes nothing, and says which value a variable of the source now has.

use crate::analysis::{Usages, initial_value, local_variable};
use crate::rewrite::{Action, Replacements, bodies, rewrite, take_insts};
use crate::{Context, Pass};
use shaderscope_ir::{
    Builder, Detail, Indices, Inst, Module, Op, Region, SideTable, Value, Values,
};

pub const PASS: Pass = Pass {
    name: "promote",
    help: "Turns local variables into SSA values",
    run,
};

/// Each store into a promoted variable stands for a copy of all of it, so large arrays stay in
/// memory.
const MOST_COMPONENTS: usize = 256;
/// Each jump to a construct passes every variable that the construct stores to. That product can
/// grow as the square of the source, so past this the variables stay in memory.
const MOST_JUMP_OPERANDS: usize = 1 << 16;

fn run(module: &mut Module, context: &mut Context) -> bool {
    let changed_markers = module.tracks_variables && bind_values_instead_of_pointers(module);
    let usages = Usages::of(module);
    let mut promoter = Promoter::default();
    for body in bodies(module) {
        let promoted_before = promoter.promoted;
        promoter.survey(module, body, &usages, &mut Vec::new(), context);
        promoter.give_up_on_crowded_constructs();
        if promoter.promoted > promoted_before {
            promoter.rewrite_region(module, body);
        }
    }
    promoter.promoted > 0 || changed_markers
}

/// A variable can be promoted if it is small plain data, and each load and store names a part of it
/// that is known at compile time. A computed lane of a vector is allowed, because `extract_lane`
/// and `insert_lane` can reach that in a value.
fn can_promote(module: &Module, variable: Value, usages: &Usages, context: &mut Context) -> bool {
    let usage = usages[variable];
    if let Some(access) = usage.computed_index {
        if let Some(name) = module.name(variable) {
            context.remark(module[access].location.span, || {
                format!("`{name}` stays in memory: this index is computed")
            });
        }
        return false;
    }
    // Whatever is given a pointer to the variable could read or write it unseen.
    if usage.escapes {
        return false;
    }
    let pointee = module.types.pointee(module.ty(variable));
    pointee.is_some_and(|ty| {
        module.types.components(ty) <= MOST_COMPONENTS && module.types.is_data(ty)
    })
}

#[derive(Default)]
struct Promoter {
    /// How many variables have been chosen so far, in all functions.
    promoted: usize,
    /// For each chosen variable, how many constructs enclose its declaration. `None` for any other
    /// value.
    depth: SideTable<Value, Option<usize>>,
    /// For each construct, the chosen variables from outside it that it stores to.
    stored_in: SideTable<Inst, Values>,
    /// The constructs of this function whose list in `stored_in` is not empty.
    storing: Vec<Inst>,
    /// How many `exit` and `repeat` instructions name each construct.
    jumps_to: SideTable<Inst, u32>,
    /// The survey's clock, which ticks at each store to a chosen variable. Comparing two times shows
    /// whether a construct lists a variable already, without a search of its list.
    clock: u32,
    /// When the survey last saw a store to each variable, or 0 if it has seen none.
    last_store: SideTable<Value, u32>,
    /// What each chosen variable holds at the point that the rewrite has reached.
    current: SideTable<Value, Option<Value>>,
    /// The value that takes the place of each removed load.
    replacements: Replacements,
}

/// A construct that the survey is inside.
struct OpenConstruct {
    construct: Inst,
    /// The survey's clock when it entered the construct.
    began: u32,
}

/// The part of a variable that a pointer leads to.
struct Place {
    variable: Value,
    /// The constant indices that lead to the part.
    path: Indices,
    /// The computed index of a lane of the vector at `path`.
    lane: Option<Value>,
}

impl Promoter {
    /// The first walk. `open` holds the constructs around `region`, outermost first.
    fn survey(
        &mut self,
        module: &Module,
        region: Region,
        usages: &Usages,
        open: &mut Vec<OpenConstruct>,
        context: &mut Context,
    ) {
        for &inst in &module[region].insts {
            if let Some(variable) = local_variable(module, inst)
                && can_promote(module, variable, usages, context)
            {
                self.depth[variable] = Some(open.len());
                self.promoted += 1;
            } else if module[inst].op == Op::Store {
                self.note_store(module.root_of(module[inst].operands[0]), open);
            } else if let Some(construct) = module[inst].target() {
                self.jumps_to[construct] += 1;
            }
            let began = self.clock;
            for &inner in &module[inst].regions {
                open.push(OpenConstruct {
                    construct: inst,
                    began,
                });
                self.survey(module, inner, usages, open, context);
                open.pop();
            }
        }
    }

    /// Lists the variable for each construct that lies between its declaration and this store.
    fn note_store(&mut self, variable: Value, open: &[OpenConstruct]) {
        let Some(depth) = self.depth[variable] else {
            return;
        };
        let previous_store = self.last_store[variable];
        self.clock += 1;
        self.last_store[variable] = self.clock;
        for &OpenConstruct { construct, began } in open[depth..].iter().rev() {
            if previous_store > began {
                // The previous store was inside this construct too, so it has listed the variable
                // here and in the constructs further out.
                break;
            }
            if self.stored_in[construct].is_empty() {
                self.storing.push(construct);
            }
            self.stored_in[construct].push(variable);
        }
    }

    /// Leaves in memory the variables of each construct whose jumps would together need more than
    /// [`MOST_JUMP_OPERANDS`].
    fn give_up_on_crowded_constructs(&mut self) {
        for &construct in &self.storing {
            let stored = &self.stored_in[construct];
            let jumps = self.jumps_to[construct] as usize;
            if stored.len().saturating_mul(jumps) <= MOST_JUMP_OPERANDS {
                continue;
            }
            for &variable in stored {
                if self.depth[variable].is_some() {
                    self.depth[variable] = None;
                    self.promoted -= 1;
                }
            }
        }
        for construct in self.storing.drain(..) {
            self.stored_in[construct].retain(|variable| self.depth[*variable].is_some());
        }
    }

    fn is_chosen(&self, variable: Value) -> bool {
        self.depth[variable].is_some()
    }

    /// The variable's current value. There always is one, as a `var` comes before its uses.
    fn value_of(&self, variable: Value) -> Value {
        self.current[variable].unwrap_or(variable)
    }

    /// The second walk. It empties the region, and puts back the instructions that stay.
    fn rewrite_region(&mut self, module: &mut Module, region: Region) {
        for inst in take_insts(module, region) {
            self.replacements.update_operands(module, inst);
            let location = module[inst].location;
            let builder = &mut Builder::at(module, region, location);
            if self.replace_memory_operation(builder, inst) {
                continue;
            }
            builder.append(inst);
            if let Some(target) = builder.module[inst].target() {
                // A jump gives a value to each phi of its target: an `exit` to the results, and a
                // `repeat` to the loop's parameters.
                for &variable in &self.stored_in[target] {
                    builder.module[inst].operands.push(self.value_of(variable));
                }
            } else if builder.module[inst].op.is_construct() {
                self.rewrite_construct(builder, inst);
            }
        }
    }

    /// Rewrites the construct's regions, and adds its phis.
    fn rewrite_construct(&mut self, builder: &mut Builder, construct: Inst) {
        let stored = self.stored_in[construct].clone();
        let on_entry: Values = stored
            .iter()
            .map(|&variable| self.value_of(variable))
            .collect();
        for region in builder.module[construct].regions.clone() {
            // The region is emptied for now, so that the `bind` markers of new parameters come
            // first in it.
            let original = take_insts(builder.module, region);
            for (&variable, &value) in stored.iter().zip(&on_entry) {
                // Each arm starts from the values before the construct, whatever an earlier arm
                // stored.
                self.current[variable] = Some(value);
                if builder.module[construct].op == Op::Loop {
                    builder.module[construct].operands.push(value);
                    let parameter = builder.module.add_parameter(region, builder.ty(value));
                    builder.within(region, |builder| self.assign(builder, variable, parameter));
                }
            }
            builder.module[region].insts.extend(original);
            self.rewrite_region(builder.module, region);
        }
        for (&variable, &value) in stored.iter().zip(&on_entry) {
            let result = builder.module.add_result(construct, builder.ty(value));
            self.assign(builder, variable, result);
        }
    }

    /// If `inst` declares, points into, loads or stores a chosen variable, does the same with
    /// values and gives true. The instruction is then not needed.
    fn replace_memory_operation(&mut self, builder: &mut Builder, inst: Inst) -> bool {
        let data = &builder.module[inst];
        match data.op {
            Op::Var if self.is_chosen(data.results[0]) => {
                let variable = data.results[0];
                let value = initial_value(builder.module, inst);
                self.assign(builder, variable, value);
                true
            }
            // Each load and store reads its path from the removed `access` when its turn comes.
            Op::Access => self.is_chosen(builder.module.root_of(data.operands[0])),
            Op::Load => {
                let result = data.results[0];
                let Some(place) = self.place(builder.module, data.operands[0]) else {
                    return false;
                };
                let mut value = self.read(builder, &place);
                if let Some(lane) = place.lane {
                    value = builder.op(Op::ExtractLane, &[value, lane]);
                }
                self.replacements.replace(builder.module, result, value);
                true
            }
            Op::Store => {
                let mut value = data.operands[1];
                let Some(place) = self.place(builder.module, data.operands[0]) else {
                    return false;
                };
                if let Some(lane) = place.lane {
                    let vector = self.read(builder, &place);
                    value = builder.op(Op::InsertLane, &[vector, lane, value]);
                }
                if !place.path.is_empty() {
                    value = builder.insert(self.value_of(place.variable), &place.path, value);
                }
                self.assign(builder, place.variable, value);
                true
            }
            _ => false,
        }
    }

    /// Follows a chain of `access` instructions. Gives `None` unless it starts at a chosen
    /// variable.
    fn place(&self, module: &Module, pointer: Value) -> Option<Place> {
        let Some(access) = module.made_by(pointer, Op::Access) else {
            if !self.is_chosen(pointer) {
                return None;
            }
            return Some(Place {
                variable: pointer,
                path: Indices::new(),
                lane: None,
            });
        };
        let mut place = self.place(module, access.operands[0])?;
        let whole = module.ty(self.value_of(place.variable));
        for &index in &access.operands[1..] {
            let (part, _) = module.types.part_at(whole, &place.path)?;
            match module.as_index(index) {
                Some(constant) if module.types.part(part, constant).is_some() => {
                    place.path.push(constant)
                }
                // `can_promote` allows a computed or out-of-range index only into a vector.
                _ => place.lane = Some(index),
            }
        }
        Some(place)
    }

    /// The current value of the part at the place's `path`.
    fn read(&self, builder: &mut Builder, place: &Place) -> Value {
        let whole = self.value_of(place.variable);
        if place.path.is_empty() {
            whole
        } else {
            builder.extract(whole, &place.path)
        }
    }

    /// Makes `value` the variable's current value. The value also gets the variable's name, and a
    /// `bind` marker if the module tracks variables.
    fn assign(&mut self, builder: &mut Builder, variable: Value, value: Value) {
        self.current[variable] = Some(value);
        let name = builder.module[variable].name;
        builder.module.suggest_name(value, name);
        if builder.module.tracks_variables
            && let Some(declaration) = builder.module.made_by(variable, Op::Var)
            && let Detail::Variable { source, .. } = declaration.detail
            && let Some(source) = source
        {
            builder.inst(Op::Bind, &[value], Detail::Binding(source));
        }
    }
}

/// Prepares a module with imported debug info, which has a `bind` marker on each pointer parameter.
/// After inlining, such a marker names a pointer into the caller's variable, and would keep that
/// variable in memory. So this binds the loaded value instead: where the marker stood, and again
/// after each store that the same inlined call makes.
fn bind_values_instead_of_pointers(module: &mut Module) -> bool {
    // For each variable, the marker to repeat after a store to it.
    let mut markers = SideTable::<Value, Option<Inst>>::default();
    rewrite(module, |builder, inst| {
        let module = &*builder.module;
        let data = &module[inst];
        if !matches!(data.op, Op::Bind | Op::Store) {
            return Action::Keep;
        }
        let root = module.root_of(data.operands[0]);
        let marker = if data.op == Op::Bind {
            match module.producer(root) {
                Some(var) if local_variable(module, var).is_some() => inst,
                _ => return Action::Keep,
            }
        } else {
            match markers[root] {
                Some(marker) if module[marker].location.inlined_at == data.location.inlined_at => {
                    marker
                }
                _ => return Action::Keep,
            }
        };
        let pointer = module[marker].operands[0];
        let binding = module[marker].detail.clone();
        if data.op == Op::Store {
            // `Action::Remove` below only keeps `rewrite` from appending the store a second time.
            builder.append(inst);
        }
        // A pointer to a part may not be visible at a later store.
        markers[root] = if pointer == root { Some(marker) } else { None };
        let value = builder.load(pointer);
        builder.inst(Op::Bind, &[value], binding);
        Action::Remove
    })
}
