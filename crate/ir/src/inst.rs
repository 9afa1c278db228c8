//! Instructions, and the regions that nest them.
//!
//! A region is a list of instructions that ends in a terminator. A *construct* (`if`, `switch`,
//! `loop`, `block`) is an instruction that holds regions; its results are the operands of whichever
//! `exit` leaves it.

use crate::{
    Bits, Function, List, Location, Name, Op, Opaque, Operand, SourceVariable, Value, define_id,
};
use smallvec::SmallVec;

define_id! {
/// An instruction. `module[inst]` is its [`InstData`].
pub struct Inst;
}
define_id! {
/// A list of instructions: a function's body, an arm of a branch and so on. `module[region]` is its
/// [`RegionData`].
pub struct Region;
}

pub type Values = List<Value, 4>;
/// A path to a part of a composite, or the lanes of a swizzle.
pub type Indices = List<u32, 4>;

#[derive(Clone, Debug, Default)]
pub struct RegionData {
    /// Only the body of a function or of a loop has any.
    pub parameters: Values,
    pub insts: Vec<Inst>,
}

#[derive(Clone, Debug)]
pub struct InstData {
    pub op: Op,
    /// Every value that the instruction uses.
    pub operands: Values,
    /// Only a construct has more than one.
    pub results: Values,
    /// `if`: then and else. `switch`: each case, and the default last. `loop` and `block`: the
    /// body.
    pub regions: List<Region, 2>,
    pub detail: Detail,
    /// What to call a construct in the text form.
    pub label: Option<Name>,
    pub hint: Option<Hint>,
    pub location: Location,
}

/// The part of an instruction that is fixed at compile time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Detail {
    #[default]
    None,
    /// `extract`, `insert`: the path to a part. `swizzle`: the lanes. `array_length`: the member.
    Indices(Indices),
    /// `exit`, `repeat`: the enclosing construct.
    Target(Inst),
    /// `call`: the function.
    Callee(Function),
    /// `switch`: the selector's values for each region but the default.
    Cases(Vec<Vec<Bits>>),
    /// `var`. Without an initializer it starts as zero if `zeroed`, and else undefined.
    Variable {
        source: Option<SourceVariable>,
        zeroed: bool,
    },
    /// `bind`: the variable that holds the operand from here on.
    Binding(SourceVariable),
    /// Image operations: what each of the last operands is for, in ascending order.
    Roles(SmallVec<[Role; 8]>),
    /// `load`, `store`: SPIR-V's memory operands. Passes leave such an access as it is.
    Memory(Vec<Operand>),
    /// `subgroup_add` and its kin: only the invocations before this one count, and this one too if
    /// `is_inclusive`.
    Scan { is_inclusive: bool },
    /// `opaque`, `opaque_exit`: the SPIR-V instruction.
    Opaque(Box<Opaque>),
}

/// What an optional operand of an image operation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    /// The depth to compare with.
    Reference,
    /// The component to gather.
    Component,
    Bias,
    Lod,
    GradientX,
    GradientY,
    Offset,
    /// An array of four offsets, one for each gathered texel.
    Offsets,
    Sample,
    MinLod,
}

/// The author's wish for a construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// Unroll the loop, or flatten the branch.
    Flatten,
    /// Keep it as control flow.
    Keep,
    /// SkSL's `@if` and `@switch`: it is an error unless the condition is known at compile time.
    Static,
}

impl InstData {
    /// An instruction with no results and no regions so far.
    pub fn new(op: Op, operands: &[Value], detail: Detail, location: Location) -> Self {
        Self {
            op,
            operands: operands.into(),
            results: Values::new(),
            regions: List::new(),
            detail,
            label: None,
            hint: None,
            location,
        }
    }

    /// The first result, which is the only one unless this is a construct.
    #[inline]
    pub fn result(&self) -> Option<Value> {
        self.results.first().copied()
    }

    /// The construct that an `exit` leaves or a `repeat` restarts.
    #[inline]
    pub fn target(&self) -> Option<Inst> {
        match self.detail {
            Detail::Target(construct) => Some(construct),
            _ => None,
        }
    }

    /// The function that a `call` calls.
    pub fn callee(&self) -> Option<Function> {
        match self.detail {
            Detail::Callee(function) => Some(function),
            _ => None,
        }
    }

    /// The [`Detail::Indices`], or none for an instruction with another detail. So with `cases` and
    /// `roles`.
    pub fn indices(&self) -> &[u32] {
        match &self.detail {
            Detail::Indices(indices) => indices,
            _ => &[],
        }
    }

    pub fn cases(&self) -> &[Vec<Bits>] {
        match &self.detail {
            Detail::Cases(cases) => cases,
            _ => &[],
        }
    }

    pub fn roles(&self) -> &[Role] {
        match &self.detail {
            Detail::Roles(roles) => roles,
            _ => &[],
        }
    }

    /// The operand of an image operation that has this role.
    pub fn operand_for(&self, role: Role) -> Option<Value> {
        let from_end = self.roles().iter().rev().position(|&other| other == role)?;
        self.operands.iter().rev().nth(from_end).copied()
    }

    /// The region that an `if` or a `switch` runs for this value of its operand.
    pub fn region_for(&self, selector: Bits) -> Region {
        if self.op == Op::If {
            let is_true = selector != 0;
            return self.regions[if is_true { 0 } else { 1 }];
        }
        let cases = self.cases();
        let matching = cases.iter().position(|values| values.contains(&selector));
        let default = cases.len();
        self.regions[matching.unwrap_or(default)]
    }
}
