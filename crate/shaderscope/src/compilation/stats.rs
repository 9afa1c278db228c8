//! Sums up what a shader costs.

use super::Compilation;
use super::reasons::in_words;
use crate::diagnostic::Locator;
use crate::estimates::{DivergentBranch, IndexedArray, Stats, UniformWork, WorkCounts};
use shaderscope_ir::spirv::{ExecutionModel, StorageClass};
use shaderscope_ir::{Module, Op, Span};
use shaderscope_opt::{Divergence, Pressure, Usages, Work, uniform_work};
use std::collections::BTreeMap;

impl Compilation {
    /// Of the IR as it stood at the goal.
    pub fn stats(&self) -> Stats {
        let module = self.module.as_ref();
        module.map_or_else(Stats::default, |module| self.stats_of(module))
    }

    /// Of the IR after one of the summary's steps.
    pub fn stats_after(&self, step: usize) -> Stats {
        let module = self.module_after(step);
        module.map_or_else(Stats::default, |module| self.stats_of(&module))
    }

    fn stats_of(&self, module: &Module) -> Stats {
        let mut locator = Locator::new(&self.sources);
        let divergence = Divergence::of(module);
        let mut stats = Stats {
            divergent_branches: divergent_branches(module, &divergence, &mut locator),
            indexed_arrays: indexed_arrays(module, &mut locator),
            uniform_work: self.uniform_lines(module, &divergence, &mut locator),
            ..Stats::default()
        };
        for inst in module.walk_functions() {
            let Some(work) = Work::of(module, inst) else {
                continue;
            };
            *count_of(&mut stats.instructions, work) += 1;
            for (work, steps) in work.steps(module, inst) {
                *count_of(&mut stats.scalar_operations, work) += steps as u32;
            }
        }
        if let Some(peak) = Pressure::of(module).peak {
            stats.peak_live_scalars = peak.scalars as u32;
            stats.peak_location = locator.location(module[peak.inst].location.span);
        }
        stats
    }

    fn uniform_lines(
        &self,
        module: &Module,
        divergence: &Divergence,
        locator: &mut Locator,
    ) -> Vec<UniformWork> {
        let mut stages = module.entry_points.iter().map(|entry| entry.stage);
        if !stages.any(|stage| stage == ExecutionModel::Fragment) {
            return Vec::new();
        }
        let mut lines = BTreeMap::new();
        for inst in uniform_work(module, divergence) {
            let span = module[inst].location.span;
            let key = (span.file, self.sources.line(span));
            let (whole, count) = lines.entry(key).or_insert((span, 0));
            *whole = whole.to(span);
            *count += 1;
        }
        let mut found = Vec::new();
        for (span, instructions) in lines.into_values() {
            if let Some(location) = locator.location(span) {
                found.push(UniformWork {
                    location,
                    instructions,
                });
            }
        }
        found
    }
}

fn count_of(counts: &mut WorkCounts, work: Work) -> &mut u32 {
    match work {
        Work::Arithmetic => &mut counts.arithmetic,
        Work::Transcendental => &mut counts.transcendental,
        Work::Texture => &mut counts.texture,
        Work::Memory => &mut counts.memory,
        Work::Branch => &mut counts.branch,
    }
}

fn divergent_branches(
    module: &Module,
    divergence: &Divergence,
    locator: &mut Locator,
) -> Vec<DivergentBranch> {
    let mut branches = BTreeMap::<Span, DivergentBranch>::new();
    for inst in module.walk_functions() {
        if !divergence.is_divergent(inst) {
            continue;
        }
        let span = module[inst].location.span;
        let branch = branches.entry(span).or_insert_with(|| {
            let reasons = divergence.why_it_varies(module[inst].operands[0]);
            DivergentBranch {
                location: locator.location(span),
                copies: 0,
                reasons: in_words(module, reasons, locator),
            }
        });
        branch.copies += 1;
    }
    branches.into_values().collect()
}

fn indexed_arrays(module: &Module, locator: &mut Locator) -> Vec<IndexedArray> {
    let usages = Usages::of(module);
    let mut found = Vec::new();
    for inst in module.walk(module.globals).chain(module.walk_functions()) {
        if module[inst].op != Op::Var {
            continue;
        }
        let variable = module[inst].results[0];
        if let Some((StorageClass::Function | StorageClass::Private, ty)) =
            module.types.as_pointer(module.ty(variable))
            && let Some(access) = usages[variable].computed_index
        {
            found.push(IndexedArray {
                name: module.name(variable).unwrap_or("unnamed").into(),
                scalars: module.types.components(ty) as u32,
                location: locator.location(module[access].location.span),
            });
        }
    }
    found
}
