//! Superword-level parallelism (SLP): does the same work on several scalars as one operation on a
//! vector.
//!
//! ```text
//! %r = sin %x;  %r_2 = mul %r, 2.0          %1: vec2 = construct %x, %y
//! %g = sin %y;  %g_2 = mul %g, 3.0    =>    %2: vec2 = sin %1
//! %c: vec2 = construct %r_2, %g_2           %c: vec2 = mul %2, vec2(2.0, 3.0)
//! ```
//!
//! A *pack* is a row of scalars that could be the lanes of one vector. Neighbouring operands of an
//! instruction make the first one. If they all come from the same operation, and nothing else uses
//! them, then their first operands are a pack too, and so are their second. Where this ends, a
//! `construct` gathers the lanes. The plan is carried out if it saves instructions, and `combine`
//! then tidies the gathering. The walk goes backwards, so that it meets the deepest plan first.
//!
//! Each lane is computed just as before. Most GPUs run a vector lane by lane, so the code gets
//! smaller rather than faster. WebGPU's is left alone, since WGSL would lose the scalars' names.

use crate::rewrite::{bodies, take_insts};
use crate::{Context, Pass, Target};
use shaderscope_ir::{
    Builder, Detail, Inst, InstData, Module, Op, Region, Scalar, SideTable, Type, Value, Values,
    leave_to_full_module,
};

pub const PASS: Pass = Pass {
    name: "vectorize",
    help: "Does the same work on several scalars as one operation on a vector",
    run,
};

const MOST_LANES: usize = 4;
/// No plan grows further than this, which keeps the pass linear.
const MOST_PACKS: usize = 64;

fn run(module: &mut Module, context: &mut Context) -> bool {
    if context.settings.target == Target::WebGpu {
        return false;
    }
    leave_to_full_module();
    let mut packer = Packer::default();
    for inst in module.walk_functions() {
        for &operand in &module[inst].operands {
            packer.uses[operand] += 1;
        }
    }
    for body in bodies(module) {
        packer.region(module, body);
    }
    packer.changed
}

struct Pack {
    lanes: Values,
    /// How often the plan uses the pack.
    uses: u32,
    /// Whether one operation computes all the lanes. If not, they are gathered.
    is_computed: bool,
    vector: Option<Value>,
}

#[derive(Default)]
struct Packer {
    uses: SideTable<Value, u32>,
    /// The region of each value whose instruction could work on vectors. Work never leaves its
    /// region, or it might end up in a loop.
    home: SideTable<Value, Option<Region>>,
    /// The instructions whose work a vector operation has taken over.
    is_replaced: SideTable<Inst, bool>,
    plan: Vec<Pack>,
    changed: bool,
}

impl Packer {
    fn region(&mut self, module: &mut Module, region: Region) {
        let insts = take_insts(module, region);
        for &inst in &insts {
            if can_widen(module, &module[inst]) {
                self.home[module[inst].results[0]] = Some(region);
            }
        }
        // The region is filled from its end, and turned round afterwards.
        for &inst in insts.iter().rev() {
            if self.is_replaced[inst] {
                continue;
            }
            for index in 0..module[inst].regions.len() {
                self.region(module, module[inst].regions[index]);
            }
            let start = module[region].insts.len();
            self.pack_operands(module, region, inst);
            module[region].insts.push(inst);
            module[region].insts[start..].reverse();
        }
        module[region].insts.reverse();
    }

    /// Finds the longest run of operands that pays, and takes those out of a vector instead.
    fn pack_operands(&mut self, module: &mut Module, region: Region, inst: Inst) {
        let count = module[inst].operands.len();
        if count > MOST_LANES {
            return;
        }
        for width in (2..=count).rev() {
            for start in 0..=count - width {
                let lanes = &module[inst].operands[start..start + width];
                if !self.are_alike(module, region, lanes, 1) {
                    continue;
                }
                let lanes = Values::from(lanes);
                self.plan.clear();
                self.want(module, region, lanes.clone());
                if self.growth(module) + unpacking(module, &module[inst], width) >= 0 {
                    continue;
                }
                let location = module[inst].location;
                let builder = &mut Builder::at(module, region, location);
                let vector = self.build(builder, &lanes);
                for lane in 0..width {
                    let scalar = builder.extract(vector, &[lane as u32]);
                    builder.module[inst].operands[start + lane] = scalar;
                }
                self.changed = true;
                return;
            }
        }
    }

    /// Whether the lanes are different results of one operation on the same types, each used just
    /// `uses` times.
    fn are_alike(&self, module: &Module, region: Region, lanes: &[Value], uses: u32) -> bool {
        let is_free = |&lane: &Value| self.home[lane] == Some(region) && self.uses[lane] == uses;
        if !lanes.iter().all(is_free) {
            return false;
        }
        let Some(first) = module.producer(lanes[0]) else {
            return false;
        };
        let has_same_type = |(&x, &y): (&Value, &Value)| module.ty(x) == module.ty(y);
        (1..lanes.len()).all(|index| {
            let lane = lanes[index];
            !lanes[..index].contains(&lane)
                && module.ty(lane) == module.ty(lanes[0])
                && module[lane].decorations == module[lanes[0]].decorations
                && module.made_by(lane, module[first].op).is_some_and(|other| {
                    let mut pairs = other.operands.iter().zip(&module[first].operands);
                    pairs.all(has_same_type)
                })
        })
    }

    fn find(&self, lanes: &[Value]) -> Option<usize> {
        self.plan.iter().position(|pack| pack.lanes[..] == *lanes)
    }

    /// Adds a use of the lanes to the plan. Once the plan has all their uses, it computes them too.
    fn want(&mut self, module: &Module, region: Region, lanes: Values) {
        let index = self.find(&lanes).unwrap_or(self.plan.len());
        if index == self.plan.len() {
            self.plan.push(Pack {
                lanes: lanes.clone(),
                uses: 0,
                is_computed: false,
                vector: None,
            });
        }
        self.plan[index].uses += 1;
        if self.plan.len() < MOST_PACKS
            && self.are_alike(module, region, &lanes, self.plan[index].uses)
            && let Some(first) = module.producer(lanes[0])
        {
            self.plan[index].is_computed = true;
            let can_scale = module[first].op == Op::Mul && module.ty(lanes[0]) == Type::FLOAT;
            for position in 0..module[first].operands.len() {
                let operands = operands_at(module, &lanes, position);
                // A factor that all lanes share needs no vector: `algebra` makes that a `scale`.
                if !can_scale || operands.iter().any(|&other| other != operands[0]) {
                    self.want(module, region, operands);
                }
            }
        }
    }

    /// How many instructions the plan adds, less those that it removes.
    fn growth(&self, module: &Module) -> isize {
        let mut growth = 0;
        for pack in &self.plan {
            if pack.is_computed {
                growth += 1 - pack.lanes.len() as isize;
            } else if !pack.lanes.iter().all(|&lane| module.is_constant(lane)) {
                growth += self.gathering(module, pack);
            }
        }
        growth
    }

    /// The same for gathering one pack. Lanes of one vector need no `extract`, and if they are all
    /// its lanes in order, no `swizzle` either.
    fn gathering(&self, module: &Module, pack: &Pack) -> isize {
        let Some(first) = module.made_by(pack.lanes[0], Op::Extract) else {
            return 1;
        };
        let source = first.operands[0];
        let mut is_whole = module.ty(source).lanes() == Some(pack.lanes.len() as u8);
        let mut saved = 0;
        for (index, &lane) in (0..).zip(&pack.lanes) {
            match module.made_by(lane, Op::Extract) {
                Some(from) if from.operands[0] == source && module.ty(source).is_vector() => {
                    is_whole &= from.indices() == [index];
                    saved += isize::from(self.uses[lane] == pack.uses);
                }
                _ => return 1,
            }
        }
        isize::from(!is_whole) - saved
    }

    /// Carries out the plan for these lanes, and gives their vector.
    fn build(&mut self, builder: &mut Builder, lanes: &[Value]) -> Value {
        let scalar = builder.ty(lanes[0]).scalar().unwrap_or(Scalar::Float);
        let ty = Type::vector(scalar, lanes.len() as u8);
        let computed = self.find(lanes).filter(|&at| self.plan[at].is_computed);
        let (Some(index), Some(first)) = (computed, builder.module.producer(lanes[0])) else {
            return builder.construct(ty, lanes);
        };
        if let Some(vector) = self.plan[index].vector {
            return vector;
        }
        let mut operands = Values::new();
        for position in 0..builder.module[first].operands.len() {
            let scalars = operands_at(builder.module, lanes, position);
            operands.push(self.build(builder, &scalars));
        }
        builder.location = builder.module[first].location;
        let vector = builder.typed(builder.module[first].op, ty, &operands, Detail::None);
        builder.module[vector].decorations = builder.module[lanes[0]].decorations;
        for &lane in lanes {
            if let Some(inst) = builder.module.producer(lane) {
                self.is_replaced[inst] = true;
            }
        }
        self.plan[index].vector = Some(vector);
        vector
    }
}

/// Whether the instruction works on scalars, and could as well on vectors. A vector of 8 or 16 bits
/// could need a capability that the shader has not asked for.
fn can_widen(module: &Module, data: &InstData) -> bool {
    let is_plain = |&value: &Value| {
        matches!(
            module.ty(value),
            Type::FLOAT | Type::INT | Type::UINT | Type::BOOL
        )
    };
    // A bit field's offset and count stay scalars.
    data.op.is_lanewise()
        && !matches!(data.op, Op::BitFieldExtract | Op::BitFieldInsert)
        && data.results.iter().chain(&data.operands).all(is_plain)
}

/// The operand at `position` of each lane's instruction.
fn operands_at(module: &Module, lanes: &[Value], position: usize) -> Values {
    let insts = lanes.iter().filter_map(|&lane| module.producer(lane));
    insts.map(|inst| module[inst].operands[position]).collect()
}

/// How many instructions it adds if `user` gets `width` of its operands out of a vector. One that
/// builds a vector can take it whole, and is not needed at all if it adds nothing to it.
fn unpacking(module: &Module, user: &InstData, width: usize) -> isize {
    if user.op == Op::Construct && module.ty(user.results[0]).is_vector() {
        -isize::from(width == user.operands.len())
    } else {
        width as isize
    }
}
