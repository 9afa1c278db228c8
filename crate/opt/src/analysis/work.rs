//! What kinds of work a module holds, and which of it need not be done for each pixel.

use super::Divergence;
use shaderscope_ir::{Effect, Inst, Module, Op, Region, Shape, SideTable, Value};

/// The part of a GPU that an instruction keeps busy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Arithmetic,
    /// Roots, powers, logarithms and trigonometry, which a slower unit works out.
    Transcendental,
    Texture,
    Memory,
    Branch,
}

impl Work {
    /// `None` for what only names, regroups or hands on values, and so is free as a rule.
    pub fn of(module: &Module, inst: Inst) -> Option<Self> {
        let data = &module[inst];
        let first = data.operands.first().map(|&operand| module.ty(operand));
        let takes_image = first.is_some_and(|ty| module.types.as_image(ty).is_some());
        let takes_pointer = first.is_some_and(|ty| module.types.pointee(ty).is_some());
        let gives_data = |&result: &Value| module.types.is_data(module.ty(result));
        let row = data.op.row();
        Some(match data.op {
            Op::If | Op::Switch | Op::Loop | Op::Call | Op::Discard | Op::Terminate => Self::Branch,
            Op::Construct | Op::Extract | Op::Insert | Op::Swizzle | Op::Bitcast => return None,
            Op::Block | Op::Var | Op::Bind => return None,
            op if op.is_terminator() => return None,
            // A pointer or a texture costs nothing until something reads through it.
            _ if !data.results.iter().all(gives_data) => return None,
            _ if takes_image => Self::Texture,
            _ if takes_pointer || row.effect == Effect::Write => Self::Memory,
            op if op == Op::Sqrt || takes_one_root(op) => Self::Transcendental,
            Op::Fma => Self::Arithmetic,
            // The operation table marks what GPUs only approximate.
            _ if row.evaluator.is_some() && !row.exact => Self::Transcendental,
            _ => Self::Arithmetic,
        })
    }

    /// The steps on single scalars that an instruction of this kind takes: the `sin` of a `vec3` is
    /// three, and its `length` is three of arithmetic and one root.
    pub fn steps(self, module: &Module, inst: Inst) -> Vec<(Self, usize)> {
        let data = &module[inst];
        let values = data.operands.iter().chain(&data.results);
        let shapes: Vec<Shape> = values
            .filter_map(|&value| module.ty(value).shape())
            .collect();
        let widest = shapes.iter().map(|shape| shape.components()).max();
        let width = widest.unwrap_or(1);
        match (self, data.op, &shapes[..]) {
            (Self::Texture | Self::Memory | Self::Branch, ..) => vec![(self, 1)],
            (_, op, _) if takes_one_root(op) => vec![(Self::Arithmetic, width), (self, 1)],
            // Each scalar of the product sums over a column of the right side.
            (_, Op::MatrixProduct, [_, right, product]) => {
                vec![(self, product.components() * usize::from(right.rows))]
            }
            _ => vec![(self, width)],
        }
    }
}

fn takes_one_root(op: Op) -> bool {
    matches!(op, Op::Length | Op::Distance | Op::Normalize | Op::Refract)
}

/// The computations that give every invocation the same result, so that the host could do them
/// once. A loop's counter is uniform too, but what is made from it differs from turn to turn.
pub fn uniform_work(module: &Module, divergence: &Divergence) -> Vec<Inst> {
    let mut search = Search {
        module,
        divergence,
        changes: SideTable::default(),
        found: Vec::new(),
    };
    for &function in &module.function_order {
        search.visit(module[function].body, false);
    }
    search.found
}

struct Search<'a> {
    module: &'a Module,
    divergence: &'a Divergence<'a>,
    /// The values that may differ from one turn of a loop, or one call, to the next.
    changes: SideTable<Value, bool>,
    found: Vec<Inst>,
}

impl Search<'_> {
    fn visit(&mut self, region: Region, is_in_loop: bool) {
        let module = self.module;
        for &parameter in &module[region].parameters {
            self.changes[parameter] = true;
        }
        for &inst in &module[region].insts {
            let data = &module[inst];
            for &inner in &data.regions {
                self.visit(inner, is_in_loop || data.op == Op::Loop);
            }
            let has_state = match data.op {
                Op::Load => !super::is_read_only(module, data.operands[0]),
                op => op.is_construct() || op == Op::Call,
            };
            let changes =
                (is_in_loop && has_state) || data.operands.iter().any(|&value| self.changes[value]);
            for &result in &data.results {
                self.changes[result] = changes;
            }
            let computes = matches!(
                Work::of(module, inst),
                Some(Work::Arithmetic | Work::Transcendental | Work::Texture)
            );
            // A driver folds what is made of constants alone.
            let is_constant = data.operands.iter().all(|&value| module.is_constant(value));
            let is_uniform = |result: Value| !self.divergence.varies(result);
            if computes && !changes && !is_constant && data.result().is_some_and(is_uniform) {
                self.found.push(inst);
            }
        }
    }
}
