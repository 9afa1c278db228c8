//! Built-in functions, by what they do. A front end gives them its own names and signatures.

pub use crate::compute::Formula;
use crate::types::Type;
use shaderscope_ir::spirv::{self, MemorySemantics, Scope};
use shaderscope_ir::{Effect, Op, Role};
use smallvec::SmallVec;

/// A built-in function with one list of parameter types.
pub struct Overload {
    /// What the source's language calls it.
    pub name: &'static str,
    pub intrinsic: Intrinsic,
    pub result: Type,
    pub parameters: SmallVec<[Parameter; 4]>,
}

impl Overload {
    /// Whether a call does more than give a value, so that it must run even if that is unused.
    pub fn has_effects(&self) -> bool {
        let is_written = |parameter: &Parameter| parameter.usage == Use::Out;
        self.intrinsic.has_effects() || self.parameters.iter().any(is_written)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Parameter {
    pub ty: Type,
    pub usage: Use,
    /// Whether the argument must be a constant expression.
    pub is_constant: bool,
}

/// What a built-in function does with an argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Value,
    /// It stores a result there.
    Out,
    /// It works on the variable itself, not on a copy.
    Place,
    /// A coordinate with the depth to compare in its last lane.
    ShadowCoordinate,
    /// A coordinate to divide by its last lane.
    Projective,
    /// The sampler to pair with the texture.
    Sampler,
    /// The layer of an array texture, apart from the coordinate.
    Layer,
    /// An optional operand of an image operation, such as a level or an offset.
    Role(Role),
}

/// What a call of a built-in function does.
#[derive(Clone, Copy)]
pub enum Intrinsic {
    /// An operation on the arguments, where a scalar among vectors fills every lane.
    Spread(Op),
    /// An operation on the arguments as they are.
    Plain(Op),
    /// Several operations, from [`formula`](crate::formula).
    Formula(Formula),
    /// An atomic operation on the variable that is the first argument, or that it points to. `Sub`
    /// adds the negative. If the result is a struct, it has the old value and whether that was
    /// exchanged. After the values may come a scope, and for each ordering its kinds of memory and its
    /// semantics.
    Atomic(Op),
    /// Interpolates an input again, at another point of the pixel.
    Interpolate(Op),
    /// Adds this to an atomic counter.
    Count(i32),
    /// An atomic operation on a counter. `Sub` adds the negative.
    Counter(Op),
    /// An operation on a subgroup, which takes the arguments as they are.
    Subgroup(Op, SubgroupDetail),
    /// A SPIR-V instruction that the IR has no row for, with the arguments as its operands. One
    /// that must be a constant bool is given as 0 or 1.
    Instruction(spirv::Op),
    /// As `Instruction`, for one that ends the invocation.
    Exit(spirv::Op),
    /// As `Formula`, but it may have any effect, and so is never folded.
    Action(Formula),
    /// Reads shared memory through a pointer, with a barrier before and after.
    UniformLoad,
    /// Gives zero, whatever its argument is. GLSL defines its noise functions so.
    Zero,
    /// Works on the first argument that is a texture or an image.
    Image(ImageAccess),
    /// Waits for the invocations of the first scope, if there is one, and orders the accesses to
    /// these kinds of memory within the second.
    Barrier(Option<Scope>, Scope, MemorySemantics),
    /// Whether the code that a sparse lookup gave says that its texels were in memory.
    TexelsResident,
    /// Gives its argument, which may differ between invocations.
    NonUniform,
    /// Prints values by a format, for a debugging layer of the driver.
    Print,
    /// Notes a false condition in [`Tree::failed_assertion`](crate::Tree::failed_assertion).
    Assert,
    /// Runs a [`Child`](crate::types::Child).
    Evaluate,
}

/// What an operation on a subgroup takes besides the arguments.
#[derive(Clone, Copy)]
pub enum SubgroupDetail {
    None,
    /// Whether it reduces or scans.
    Operation(spirv::GroupOperation),
    /// The number of the direction in which to swap within a quad.
    Direction(u32),
}

/// What a built-in function does with a texture or an image.
#[derive(Clone, Copy, PartialEq)]
pub enum ImageAccess {
    Sample,
    /// Samples the first level, whatever the stage.
    SampleFirstLevel,
    /// Samples the first level, no nearer to its edge than the centre of a texel.
    SampleInside,
    /// Takes one component from each of the four texels that a linear filter would mix.
    Gather,
    /// Reads one texel of a texture, with no filter.
    Fetch,
    /// Reads one texel of a storage image.
    Read,
    Write,
    Size,
    /// The number of layers of an array.
    Layers,
    /// An operation on the image alone.
    Query(Op),
    /// Asks which mip level sampling would use.
    Lod,
    Atomic(Op),
}

impl Intrinsic {
    /// Whether a call with constant arguments is a constant.
    pub fn can_fold(self) -> bool {
        match self {
            Intrinsic::Spread(op) | Intrinsic::Plain(op) => op.row().evaluator.is_some(),
            Intrinsic::Formula(_) => true,
            _ => false,
        }
    }

    /// Whether control never comes back from it.
    pub fn ends_invocation(self) -> bool {
        matches!(self, Intrinsic::Exit(_) | Intrinsic::Plain(Op::Terminate))
    }

    /// Whether it changes something other than an `out` argument.
    pub fn has_effects(self) -> bool {
        match self {
            Intrinsic::Plain(op) => matches!(op.effect(), Effect::Write | Effect::Terminator),
            Intrinsic::Image(access) => {
                matches!(access, ImageAccess::Write | ImageAccess::Atomic(_))
            }
            Intrinsic::Assert
            | Intrinsic::Atomic(_)
            | Intrinsic::Count(_)
            | Intrinsic::Counter(_)
            | Intrinsic::Barrier(..)
            | Intrinsic::UniformLoad
            | Intrinsic::Instruction(_)
            | Intrinsic::Exit(_)
            | Intrinsic::Action(_)
            | Intrinsic::Print => true,
            _ => false,
        }
    }
}
