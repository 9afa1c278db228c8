//! The call graph of the IR, and the control-flow graph of the SPIR-V. The page lays them out.

use super::Compilation;
use crate::report::{Graph, GraphEdge, GraphNode};
use shaderscope_ir::Function;
use shaderscope_spirv as spirv;
use std::collections::BTreeMap;

impl Compilation {
    /// Which function calls which, and how often, after one of the summary's steps.
    pub fn call_graph(&self, step: usize) -> Graph {
        let mut graph = Graph::default();
        let Some(module) = self.module_after(step) else {
            return graph;
        };
        let names = self.print(&module).function_names;
        for function in &module.function_order {
            let data = &module[*function];
            graph.nodes.push(GraphNode {
                id: names[function].clone(),
                lines: Vec::new(),
                origins: vec![self.origins(&module, data.location)],
            });
            let mut counts: BTreeMap<Function, usize> = BTreeMap::new();
            for callee in module
                .walk(data.body)
                .filter_map(|inst| module[inst].callee())
            {
                *counts.entry(callee).or_default() += 1;
            }
            for (callee, count) in counts {
                graph.edges.push(GraphEdge {
                    from: names[function].clone(),
                    to: names[&callee].clone(),
                    label: if count > 1 {
                        Some(format!("×{count}"))
                    } else {
                        None
                    },
                    is_structural: false,
                });
            }
        }
        graph
    }

    /// The blocks of the function that the disassembly calls `name`. It is empty where there is none.
    pub fn flow_graph(&self, name: &str) -> Result<Graph, String> {
        let mut graph = Graph::default();
        let (Some(emitted), Some(module)) = (&self.spirv, &self.module) else {
            return Ok(graph);
        };
        let printed = spirv::disassemble(&emitted.words).map_err(|error| error.message)?;
        let outline = spirv::outline(&emitted.words).map_err(|error| error.message)?;
        let Some(function) = outline
            .functions
            .into_iter()
            .find(|found| found.name == name)
        else {
            return Ok(graph);
        };
        for block in function.blocks {
            let mut node = GraphNode {
                id: format!("%{}", block.name),
                lines: Vec::new(),
                origins: Vec::new(),
            };
            for (word, bytes) in &printed.instructions[block.instructions] {
                node.lines.push(printed.text[bytes.clone()].into());
                node.origins
                    .push(self.origins_of_word(module, emitted, *word));
            }
            for edge in block.edges {
                graph.edges.push(GraphEdge {
                    from: node.id.clone(),
                    to: format!("%{}", edge.to),
                    label: edge.label,
                    is_structural: edge.is_structural,
                });
            }
            graph.nodes.push(node);
        }
        Ok(graph)
    }
}
