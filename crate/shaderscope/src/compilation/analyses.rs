//! The views of liveness, uniformity and dominators, after any pass.

use super::Compilation;
use super::reasons::in_words;
use crate::diagnostic::Locator;
use crate::estimates::{AnalysisName, AnalysisView, ListingNote, SourceMark};
use crate::report::{Graph, GraphEdge, GraphNode, Remark};
use shaderscope_ir::text::Listing;
use shaderscope_ir::{Function, Id, Inst, Module, Op, SideTable, Value};
use shaderscope_opt::{
    Block, Divergence, Dominators, FlowGraph, Liveness, Loops, Pressure, local_variable,
};
use std::collections::BTreeMap;

/// What an analysis says of one instruction.
#[derive(Default)]
struct Finding {
    /// For its line of the IR.
    note: Option<String>,
    /// For its line of the source, which shows the heaviest of its instructions.
    mark: Option<String>,
    weight: usize,
}

type Findings = SideTable<Inst, Finding>;

impl Compilation {
    /// The IR after one of the summary's steps, with what an analysis finds in it.
    pub fn analysis_view(&self, step: usize, analysis: AnalysisName) -> AnalysisView {
        let Some(module) = self.module_after(step) else {
            return AnalysisView::default();
        };
        let findings = match analysis {
            AnalysisName::Liveness => live_scalars(&module),
            AnalysisName::Uniformity => uniformity(&module),
            AnalysisName::Dominators => blocks_and_loops(&module),
        };
        let mut view = AnalysisView {
            listing: self.list(&module),
            ..AnalysisView::default()
        };
        let mut marks = BTreeMap::new();
        let mut heaviest = None;
        for (line, &inst) in (1..).zip(&self.print(&module).lines) {
            let Some(inst) = inst else { continue };
            let Finding { note, mark, weight } = &findings[inst];
            if let Some(text) = note.clone() {
                view.notes.push(ListingNote { line, text });
                if heaviest < Some(weight) {
                    heaviest = Some(weight);
                    view.focus = Some(line);
                }
            }
            if let Some(place) = self.source_line(module[inst].location.span)
                && let Some(text) = mark
            {
                let found = (weight, place, text);
                let known = marks.entry((place.source, place.line)).or_insert(found);
                if known.0 < weight {
                    *known = found;
                }
            }
        }
        for (_, place, text) in marks.into_values() {
            let text = text.clone();
            view.marks.push(SourceMark { place, text });
        }
        view
    }

    /// All that an analysis knows of one line of its view, counted from 1.
    pub fn explain(&self, step: usize, analysis: AnalysisName, line: usize) -> Vec<Remark> {
        let Some(module) = self.module_after(step) else {
            return Vec::new();
        };
        let printed = self.print(&module);
        let line = line.saturating_sub(1);
        let mut functions = printed.functions.iter();
        let (Some(&Some(inst)), Some(&(function, _))) = (
            printed.lines.get(line),
            functions.find(|(_, lines)| lines.contains(&line)),
        ) else {
            return Vec::new();
        };
        let mut subject = Subject {
            module: &module,
            printed: &printed,
            locator: Locator::new(&self.sources),
            function,
            inst,
        };
        match analysis {
            AnalysisName::Liveness => subject.live_values(),
            AnalysisName::Uniformity => subject.reasons(),
            AnalysisName::Dominators => subject.block(),
        }
    }

    /// The flow graph of the function that the listing calls `name`, or else its dominator tree.
    pub fn block_graph(&self, step: usize, name: &str, as_tree: bool) -> Graph {
        let mut drawn = Graph::default();
        let Some(module) = self.module_after(step) else {
            return drawn;
        };
        let printed = self.print(&module);
        let is_named = |function: &&Function| printed.function_names[*function] == name;
        let Some(&function) = module.function_order.iter().find(is_named) else {
            return drawn;
        };
        let mut text_of = SideTable::<Inst, Option<&str>>::default();
        for (text, &inst) in printed.text.lines().zip(&printed.lines) {
            if let Some(inst) = inst {
                text_of[inst] = text.trim().split(" {").next();
            }
        }
        let graph = FlowGraph::of(&module, function);
        let dominators = Dominators::of(&graph);
        let loops = Loops::of(&graph, &dominators);
        for (block, data) in graph.blocks.iter() {
            let mut node = GraphNode {
                id: block_title(block, &loops),
                lines: Vec::new(),
                origins: Vec::new(),
            };
            for &inst in &data.insts {
                // An arm that only jumps has no line of its own.
                let text = text_of[inst].unwrap_or(module[inst].op.name());
                node.lines.push(text.into());
                node.origins
                    .push(self.origins(&module, module[inst].location));
            }
            drawn.nodes.push(node);
            let mut add_edge = |from: Block, to: Block, label: Option<&str>| {
                drawn.edges.push(GraphEdge {
                    from: block_title(from, &loops),
                    to: block_title(to, &loops),
                    label: label.map(String::from),
                    is_structural: false,
                });
            };
            if as_tree {
                if let Some(parent) = dominators.parent(block) {
                    add_edge(parent, block, None);
                }
                continue;
            }
            let ends_in_if = data
                .insts
                .last()
                .is_some_and(|&last| module[last].op == Op::If);
            for (arm, &successor) in data.successors.iter().enumerate() {
                let label = match arm {
                    _ if dominators.dominates(successor, block) => Some("back"),
                    0 if ends_in_if => Some("true"),
                    1 if ends_in_if => Some("false"),
                    _ => None,
                };
                add_edge(block, successor, label);
            }
        }
        drawn
    }
}

fn live_scalars(module: &Module) -> Findings {
    let pressure = Pressure::of(module);
    let mut findings = Findings::default();
    for inst in module.walk_functions() {
        let mut weight = pressure.before[inst];
        let mut text = format!("{weight} live");
        if let Some(peak) = pressure.peak.filter(|peak| peak.inst == inst) {
            text += &match peak.scalars {
                scalars if scalars == weight => ", the peak".into(),
                scalars => format!(", the peak: {scalars} with its callers"),
            };
            weight = usize::MAX;
        }
        findings[inst] = Finding {
            note: Some(text.clone()),
            mark: Some(text),
            weight,
        };
    }
    findings
}

/// The values that decide what an instruction does, or else those that it makes.
fn subjects(module: &Module, inst: Inst) -> Vec<Value> {
    let data = &module[inst];
    let mut values = Vec::new();
    match data.op {
        Op::If | Op::Switch => values.push(data.operands[0]),
        Op::Store => values.push(data.operands[1]),
        Op::Loop => values.extend(&module[data.regions[0]].parameters),
        _ => {}
    }
    values.extend(&data.results);
    values
}

fn uniformity(module: &Module) -> Findings {
    let divergence = Divergence::of(module);
    let mut findings = Findings::default();
    for inst in module.walk_functions() {
        let values = subjects(module, inst);
        let (weight, text) = match module[inst].op {
            _ if divergence.is_divergent(inst) => (3, "divergent branch"),
            _ if values.iter().any(|&value| divergence.varies(value)) => (2, "varies"),
            Op::If | Op::Switch => (1, "uniform branch"),
            _ if !values.is_empty() => (0, "uniform"),
            _ => continue,
        };
        // A variable counts as all that it will ever hold, which says nothing of its own line.
        let is_marked = local_variable(module, inst).is_none();
        findings[inst] = Finding {
            note: Some(text.into()),
            mark: is_marked.then(|| text.into()),
            weight,
        };
    }
    findings
}

fn blocks_and_loops(module: &Module) -> Findings {
    let mut findings = Findings::default();
    for &function in &module.function_order {
        let graph = FlowGraph::of(module, function);
        let loops = Loops::of(&graph, &Dominators::of(&graph));
        for (block, data) in graph.blocks.iter() {
            let weight = loops.around(block).len();
            for &inst in &data.insts {
                findings[inst] = Finding {
                    note: (inst == data.insts[0]).then(|| block_title(block, &loops)),
                    mark: (weight > 0).then(|| format!("loop depth {weight}")),
                    weight,
                };
            }
        }
    }
    findings
}

fn block_name(block: Block) -> String {
    format!("b{}", block.index())
}

fn block_title(block: Block, loops: &Loops) -> String {
    let name = block_name(block);
    match loops.around(block).last() {
        None => name,
        Some(_) if loops.is_header(block) => format!("{name}, a loop's header"),
        Some(&header) => format!("{name}, in the loop of {}", block_name(header)),
    }
}

/// One instruction that the user asks about.
struct Subject<'a> {
    module: &'a Module,
    printed: &'a Listing,
    locator: Locator<'a>,
    function: Function,
    inst: Inst,
}

impl Subject<'_> {
    fn remark(&mut self, message: String, about: Option<Inst>) -> Remark {
        let span = about.map(|inst| self.module[inst].location.span);
        let location = span.and_then(|span| self.locator.location(span));
        Remark { message, location }
    }

    fn live_values(&mut self) -> Vec<Remark> {
        let graph = FlowGraph::of(self.module, self.function);
        let liveness = Liveness::of(self.module, &graph);
        let mut remarks = Vec::new();
        for value in liveness.live_before(self.inst) {
            let name = &self.printed.value_names[value];
            let message = match liveness.scalars_in(value) {
                1 => format!("`%{name}` keeps 1 scalar"),
                scalars => format!("`%{name}` keeps {scalars} scalars"),
            };
            remarks.push(self.remark(message, self.module.producer(value)));
        }
        if remarks.is_empty() {
            remarks.push(self.remark("nothing is live here".into(), None));
        }
        remarks
    }

    /// Tells the story of the first value that varies, and the verdict on each.
    fn reasons(&mut self) -> Vec<Remark> {
        let divergence = Divergence::of(self.module);
        let values = subjects(self.module, self.inst);
        let mut remarks = Vec::new();
        if let Some(&first) = values.iter().find(|&&value| divergence.varies(value)) {
            let chain = divergence.why_it_varies(first);
            remarks = in_words(self.module, chain, &mut self.locator);
        }
        for value in values {
            let name = &self.printed.value_names[value];
            let message = match divergence.varies(value) {
                true => format!("`%{name}` may differ between invocations"),
                false if self.module.is_constant(value) => "a constant is uniform".into(),
                false => format!("`%{name}` is the same for all invocations"),
            };
            remarks.push(self.remark(message, Some(self.inst)));
        }
        remarks
    }

    fn block(&mut self) -> Vec<Remark> {
        let graph = FlowGraph::of(self.module, self.function);
        let Some(block) = graph.block_of(self.inst) else {
            return vec![self.remark("no path leads here".into(), None)];
        };
        let dominators = Dominators::of(&graph);
        let loops = Loops::of(&graph, &dominators);
        let above = |&block: &Block| dominators.parent(block);
        let dominated_by: Vec<Block> = std::iter::successors(above(&block), above).collect();
        let data = &graph.blocks[block];
        let mut remarks = Vec::new();
        for (words, blocks) in [
            ("comes after", &data.predecessors[..]),
            ("goes on to", &data.successors),
            ("is dominated by", &dominated_by),
            ("is in the loop of", loops.around(block)),
        ] {
            if let Some(&first) = blocks.first() {
                let names: Vec<String> = blocks.iter().copied().map(block_name).collect();
                let message = format!("{} {words} {}", block_name(block), names.join(", "));
                remarks.push(self.remark(message, graph.blocks[first].insts.first().copied()));
            }
        }
        if remarks.is_empty() {
            remarks.push(self.remark("this function is one block".into(), None));
        }
        remarks
    }
}
