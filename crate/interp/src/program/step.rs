//! What a module is decoded into.
//!
//! Each construct and each function has a *gate*, which remembers the lanes that have left it and
//! those that still wait for an arm or for the next turn. Nothing recurses, so one gate apiece is
//! enough, and a machine has no stack but return addresses. An `if` becomes:
//!
//! ```text
//! Enter    Arm(condition) … Exit    Arm(the rest) … Exit    Merge
//! ```

use crate::Moment;
use crate::lanes::Rows;

use shaderscope_ir::{Bits, Detail, Evaluator, ImageType, Inst, Op, Role, Type};

/// A private address is a row of the registers. A shared one has a buffer's index in its high half,
/// and a component of that buffer in its low half.
pub type Address = Bits;

#[derive(Clone, Copy, Debug)]
pub enum Pointer {
    Fixed(Address),
    /// The row that holds each lane's address.
    Varying(usize),
}

/// The kind of memory that an address is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    /// Each lane has its own.
    Private,
    /// The buffers of [`Memory`](crate::Memory), which all lanes see.
    Shared,
    /// A texture's handle in the high half of the address, and a texel in the low half.
    Texels,
}

/// A copy of rows, to those that start at `to`.
#[derive(Clone, Copy)]
pub struct Move {
    pub from: Rows,
    pub to: usize,
}

/// A computed index of an `access`.
pub struct Index {
    pub row: usize,
    pub signed: bool,
    /// The largest index that is in range.
    pub last: Bits,
    /// The size of one element, in components.
    pub stride: Bits,
}

/// Which lanes take an arm. The number is the row of the condition or the selector.
pub enum Test<'m> {
    True(usize),
    OneOf(usize, &'m [Bits]),
    Otherwise,
}

/// An operation that the operation table has an evaluator for.
pub struct Evaluation<'m> {
    pub evaluator: Evaluator,
    pub needs_widening: bool,
    pub inputs: Box<[(Type, Rows)]>,
    pub indices: &'m [u32],
    pub result: Type,
    pub out: Rows,
}

pub struct ImageStep<'m> {
    pub op: Op,
    pub image: ImageType,
    /// The image's handle comes first.
    pub operands: Box<[Rows]>,
    pub roles: &'m [Role],
    pub out: Rows,
}

pub struct Atomic {
    pub op: Op,
    pub ty: Type,
    pub space: Space,
    pub pointer: usize,
    /// The rows of the value and of the comparator, where it has them.
    pub values: Box<[usize]>,
    pub out: usize,
}

pub struct Subgroup<'m> {
    pub op: Op,
    pub detail: &'m Detail,
    /// Of the first operand.
    pub ty: Type,
    pub operands: Box<[Rows]>,
    pub out: Rows,
}

/// What one step does. An `out` names the rows of the result, or the first of them.
pub enum Action<'m> {
    Evaluate(Evaluation<'m>),
    /// For every lane, in or out of the mask.
    Copy(Box<[Move]>),
    Access {
        base: Pointer,
        offset: Bits,
        indices: Box<[Index]>,
        out: usize,
    },
    Load {
        space: Space,
        pointer: Pointer,
        out: Rows,
    },
    Store {
        space: Space,
        pointer: Pointer,
        value: Rows,
    },
    ArrayLength {
        pointer: usize,
        offset: usize,
        stride: usize,
        out: usize,
    },
    Atomic(Box<Atomic>),
    Derivative {
        op: Op,
        operand: Rows,
        out: Rows,
    },
    Subgroup(Box<Subgroup<'m>>),
    Image(Box<ImageStep<'m>>),
    /// `combine`, `image_of`, `to_handle` and `from_handle`.
    Handle {
        op: Op,
        operands: Box<[Rows]>,
        out: Rows,
    },

    /// Starts a construct: the active lanes wait at its gate for an arm to take them.
    Enter {
        gate: usize,
    },
    /// Takes the waiting lanes that pass the test; with none, goes on at `skip`.
    Arm {
        gate: usize,
        test: Test<'m>,
        skip: usize,
    },
    /// `exit` and `return`.
    Exit {
        gate: usize,
        moves: Box<[Move]>,
    },
    Repeat {
        gate: usize,
        moves: Box<[Move]>,
    },
    /// Goes back to `start` with the lanes that asked for another turn.
    Turn {
        gate: usize,
        start: usize,
    },
    /// Takes the lanes that left the construct; with none, goes on at `skip`, past the end of the
    /// region around it.
    Merge {
        gate: usize,
        skip: usize,
    },
    /// Goes to the first step of the function that has this gate.
    Call {
        gate: usize,
    },
    /// Ends a function, and goes back to the step after its call.
    Leave,

    /// Ends the lanes, with no output.
    Discard,
    /// Makes the lanes helpers: they run on, but have no output.
    Demote,
    Barrier,
    EmitVertex,
    EndPrimitive,
    /// An instruction that only an observer needs to hear of.
    Nothing,
    /// What the interpreter cannot do is an error only where it is reached.
    Fail(&'static str),
}

pub struct Step<'m> {
    pub action: Action<'m>,
    /// The instruction that this is a part of, and what an observer is told; `None` for
    /// bookkeeping.
    pub event: Option<(Moment, Inst)>,
}
