//! The functions, blocks and branches of a module, under the names that its disassembly gives them.
//!
//! An instruction is known here by its position among all of the module's, which is also its index
//! in [`Listing::instructions`](super::Listing::instructions).

use super::friendly_names::FriendlyNames;
use super::number;
use crate::binary::{Binary, Error, Instruction};
use crate::words;
use rspirv::spirv::Op;
use std::ops::Range;

#[derive(Default)]
pub struct Outline {
    /// Each instruction that has a result, and the name of that, without its `%`.
    pub results: Vec<(usize, String)>,
    pub functions: Vec<Function>,
}

pub struct Function {
    pub name: String,
    /// From `OpFunction` to `OpFunctionEnd`.
    pub instructions: Range<usize>,
    pub blocks: Vec<Block>,
}

pub struct Block {
    pub name: String,
    /// Those after its label.
    pub instructions: Range<usize>,
    pub edges: Vec<Edge>,
}

pub struct Edge {
    /// The name of a block.
    pub to: String,
    /// When the branch is taken, or what the block is to the construct.
    pub label: Option<String>,
    /// Whether it only says where a construct ends or a loop goes on. Control never takes it.
    pub is_structural: bool,
}

/// Fails only if the words are not a well-formed module.
pub fn outline(words: &[u32]) -> Result<Outline, Error> {
    let binary = Binary::read(words)?;
    let names = FriendlyNames::of(&binary);
    let mut outline = Outline::default();
    for (at, instruction) in binary.instructions.iter().enumerate() {
        let mut name = String::new();
        if let Some(result) = instruction.result {
            name = names.get(result).to_string();
            outline.results.push((at, name.clone()));
        }
        let next = at + 1;
        match (instruction.opcode, outline.functions.last_mut()) {
            (Op::Function, _) => outline.functions.push(Function {
                name,
                instructions: at..next,
                blocks: Vec::new(),
            }),
            (Op::FunctionEnd, Some(function)) => function.instructions.end = next,
            (Op::Label, Some(function)) => function.blocks.push(Block {
                name,
                instructions: next..next,
                edges: Vec::new(),
            }),
            (_, Some(function)) => {
                if let Some(block) = function.blocks.last_mut() {
                    block.instructions.end = next;
                    block.edges.extend(edges_of(instruction, &binary, &names));
                }
            }
            (_, None) => {}
        }
    }
    Ok(outline)
}

fn edges_of(instruction: &Instruction, binary: &Binary, names: &FriendlyNames) -> Vec<Edge> {
    let is_structural = matches!(instruction.opcode, Op::SelectionMerge | Op::LoopMerge);
    let edge = |target: u32, label: Option<&str>| Edge {
        to: names.get(target).to_string(),
        label: label.map(String::from),
        is_structural,
    };
    let operands = instruction.words;
    match instruction.opcode {
        Op::Branch => vec![edge(operands[0], None)],
        Op::BranchConditional => vec![
            edge(operands[1], Some("true")),
            edge(operands[2], Some("false")),
        ],
        Op::SelectionMerge => vec![edge(operands[0], Some("merge"))],
        Op::LoopMerge => vec![
            edge(operands[0], Some("merge")),
            edge(operands[1], Some("continue")),
        ],
        Op::Switch => {
            let mut edges = vec![edge(operands[1], Some("default"))];
            let selector_type = binary.context.number(operands[0]);
            for [value, target] in binary.operands(instruction)[2..].as_chunks().0 {
                let bits = words::decode_number(value.words);
                let label = selector_type.map(|ty| number::print(bits, ty));
                edges.push(edge(target.word(), label.as_deref()));
            }
            edges
        }
        _ => Vec::new(),
    }
}
