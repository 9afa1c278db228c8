//! Copying instructions, for the inliner and the unroller.

use rustc_hash::FxHashMap;
use shaderscope_ir::{
    CallSite, Definition, Detail, Inst, Location, Module, Region, SideTable, Value, ValueData,
};

/// Remembers the copy of each value and construct, so that later copies refer to those. Whatever
/// has not been copied stands for itself.
#[derive(Default)]
pub struct Copier {
    values: SideTable<Value, Option<Value>>,
    constructs: SideTable<Inst, Option<Inst>>,
}

impl Copier {
    /// Makes later copies use `replacement` where their originals use `original`.
    pub fn substitute(&mut self, original: Value, replacement: Value) {
        self.values[original] = Some(replacement);
    }

    pub fn copy_of(&self, original: Value) -> Value {
        self.values[original].unwrap_or(original)
    }

    /// Appends copies of `insts` to `region`, each at the location that `relocate` gives.
    pub fn copy(
        &mut self,
        module: &mut Module,
        insts: &[Inst],
        region: Region,
        relocate: &mut dyn FnMut(&mut Module, Location) -> Location,
    ) {
        module[region].insts.reserve(insts.len());
        for &original in insts {
            let mut data = module[original].clone();
            data.location = relocate(module, data.location);
            for operand in &mut data.operands {
                *operand = self.copy_of(*operand);
            }
            if let Detail::Target(construct) = &mut data.detail {
                *construct = self.constructs[*construct].unwrap_or(*construct);
            }
            let copy = module.insts.push(data);
            module[region].insts.push(copy);
            for index in 0..module[copy].results.len() {
                let result = module[copy].results[index];
                module[copy].results[index] =
                    self.copy_value(module, result, Definition::Result(copy));
            }
            for index in 0..module[copy].regions.len() {
                self.constructs[original] = Some(copy);
                let from = module[copy].regions[index];
                let to = module.add_region();
                module[copy].regions[index] = to;
                let contents = module[from].clone();
                for parameter in contents.parameters {
                    let parameter = self.copy_value(module, parameter, Definition::Parameter(to));
                    module[to].parameters.push(parameter);
                }
                self.copy(module, &contents.insts, to, relocate);
            }
        }
    }

    fn copy_value(
        &mut self,
        module: &mut Module,
        original: Value,
        definition: Definition,
    ) -> Value {
        let copy = module.values.push(ValueData {
            definition,
            ..module[original]
        });
        self.substitute(original, copy);
        copy
    }
}

/// Gives the copies that are made for one call their locations.
///
/// A location names the call that it was inlined through, which names the next call further out,
/// and so on. This adds one more call at the outer end of each such chain.
pub struct ThroughCall {
    call: CallSite,
    /// For each call that was inlined into the callee earlier, its twin with the longer chain.
    extended: FxHashMap<CallSite, CallSite>,
}

impl ThroughCall {
    pub fn new(module: &mut Module, call: Location) -> Self {
        Self {
            call: module.call_sites.push(call),
            extended: Default::default(),
        }
    }

    pub fn relocate(&mut self, module: &mut Module, location: Location) -> Location {
        // Go outward to the end of the chain, or to a link that already has a twin.
        let mut unseen = Vec::new();
        let mut link = location.inlined_at;
        while let Some(site) = link
            && !self.extended.contains_key(&site)
        {
            unseen.push(site);
            link = module.call_sites[site].inlined_at;
        }
        // Then make the missing twins, from the outside in.
        let mut chain = link.map_or(self.call, |site| self.extended[&site]);
        for site in unseen.into_iter().rev() {
            chain = module.call_sites.push(Location {
                inlined_at: Some(chain),
                ..module.call_sites[site]
            });
            self.extended.insert(site, chain);
        }
        Location {
            inlined_at: Some(chain),
            ..location
        }
    }
}
