//! Atomic operations on floats and on 64 bits, and those and barriers with a scope and an ordering.

use crate::builtins::Family::{Images, One, Scalars};
use crate::builtins::Source::Constant;
use crate::builtins::common::REAL;
use crate::builtins::images::{MULTISAMPLED, STORED};
use crate::builtins::{Layer, function as f, variable as v};
use crate::profile::vulkan::{FLOAT_ATOMICS, LONG_IMAGES, MEMORY_SCOPES, RAY_TRACING};
use crate::profile::{Extension, Feature, only_with};
use shaderscope_ir::spirv::{MemorySemantics as Memory, Scope};
use shaderscope_ir::{Builder, Detail, Kinds, Op, Scalar, Type, Value, Values};
use shaderscope_tree::intrinsic::ImageAccess;
use shaderscope_tree::intrinsic::Intrinsic::{self, Action, Atomic, Counter, Image};

const LONG: Kinds = Kinds::of(Scalar::Int64).or(Kinds::of(Scalar::Uint64));
const INTEGER: Kinds = Kinds::INTEGER32.or(LONG);
const NUMBER: Kinds = INTEGER.or(REAL);
const TEXELS: Kinds = INTEGER.or(Kinds::FLOAT32);

const LONG_ATOMICS: Feature = only_with(&[Extension::AtomicInt64]);
const FLOAT_EXTREMES: Feature = only_with(&[Extension::AtomicFloat2]);
const COUNTER_OPERATIONS: Feature = only_with(&[Extension::CounterOperations]);

const fn on_texel(op: Op) -> Intrinsic {
    Image(ImageAccess::Atomic(op))
}

/// One or two scopes, then kinds of memory and their semantics, which SPIR-V has in one number.
fn barrier(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let numbers: Vec<u32> = arguments
        .iter()
        .filter_map(|&argument| builder.module.as_index(argument))
        .collect();
    let (op, settings) = match numbers[..] {
        [waiting, scope, kinds, semantics] => {
            (Op::ControlBarrier, vec![waiting, scope, kinds | semantics])
        }
        [scope, kinds, semantics] => (Op::MemoryBarrier, vec![scope, kinds | semantics]),
        _ => return Values::new(),
    };
    let operands: Values = settings
        .into_iter()
        .map(|number| builder.module.uint(number))
        .collect();
    builder.inst(op, &operands, Detail::None);
    Values::new()
}

#[rustfmt::skip]
pub static LAYER: Layer = Layer { variables: &[
    v("gl_ScopeDevice", "int", Constant(&[Scope::Device as i32]), MEMORY_SCOPES),
    v("gl_ScopeWorkgroup", "int", Constant(&[Scope::Workgroup as i32]), MEMORY_SCOPES),
    v("gl_ScopeSubgroup", "int", Constant(&[Scope::Subgroup as i32]), MEMORY_SCOPES),
    v("gl_ScopeInvocation", "int", Constant(&[Scope::Invocation as i32]), MEMORY_SCOPES),
    v("gl_ScopeQueueFamily", "int", Constant(&[Scope::QueueFamily as i32]), MEMORY_SCOPES),
    v("gl_ScopeShaderCallEXT", "int", Constant(&[Scope::ShaderCallKHR as i32]), RAY_TRACING),
    v("gl_SemanticsRelaxed", "int", Constant(&[0]), MEMORY_SCOPES),
    v("gl_SemanticsAcquire", "int", Constant(&[Memory::ACQUIRE.bits() as i32]), MEMORY_SCOPES),
    v("gl_SemanticsRelease", "int", Constant(&[Memory::RELEASE.bits() as i32]), MEMORY_SCOPES),
    v("gl_SemanticsAcquireRelease", "int", Constant(&[Memory::ACQUIRE_RELEASE.bits() as i32]), MEMORY_SCOPES),
    v("gl_SemanticsMakeAvailable", "int", Constant(&[Memory::MAKE_AVAILABLE.bits() as i32]), MEMORY_SCOPES),
    v("gl_SemanticsMakeVisible", "int", Constant(&[Memory::MAKE_VISIBLE.bits() as i32]), MEMORY_SCOPES),
    v("gl_SemanticsVolatile", "int", Constant(&[Memory::VOLATILE.bits() as i32]), MEMORY_SCOPES),
    v("gl_StorageSemanticsNone", "int", Constant(&[0]), MEMORY_SCOPES),
    v("gl_StorageSemanticsBuffer", "int", Constant(&[Memory::UNIFORM_MEMORY.bits() as i32]), MEMORY_SCOPES),
    v("gl_StorageSemanticsShared", "int", Constant(&[Memory::WORKGROUP_MEMORY.bits() as i32]), MEMORY_SCOPES),
    v("gl_StorageSemanticsImage", "int", Constant(&[Memory::IMAGE_MEMORY.bits() as i32]), MEMORY_SCOPES),
    v("gl_StorageSemanticsOutput", "int", Constant(&[Memory::OUTPUT_MEMORY.bits() as i32]), MEMORY_SCOPES),
], functions: &[
    f("atomicAdd", "T(place T, T)", Scalars(LONG), Atomic(Op::AtomicAdd), LONG_ATOMICS),
    f("atomicMin", "T(place T, T)", Scalars(LONG), Atomic(Op::AtomicMin), LONG_ATOMICS),
    f("atomicMax", "T(place T, T)", Scalars(LONG), Atomic(Op::AtomicMax), LONG_ATOMICS),
    f("atomicAnd", "T(place T, T)", Scalars(LONG), Atomic(Op::AtomicAnd), LONG_ATOMICS),
    f("atomicOr", "T(place T, T)", Scalars(LONG), Atomic(Op::AtomicOr), LONG_ATOMICS),
    f("atomicXor", "T(place T, T)", Scalars(LONG), Atomic(Op::AtomicXor), LONG_ATOMICS),
    f("atomicExchange", "T(place T, T)", Scalars(LONG), Atomic(Op::AtomicExchange), LONG_ATOMICS),
    f("atomicCompSwap", "T(place T, T, T)", Scalars(LONG), Atomic(Op::AtomicCompareExchange), LONG_ATOMICS),
    f("atomicAdd", "T(place T, T)", Scalars(REAL), Atomic(Op::AtomicAdd), FLOAT_ATOMICS),
    f("atomicExchange", "T(place T, T)", Scalars(REAL), Atomic(Op::AtomicExchange), FLOAT_ATOMICS),
    f("atomicMin", "T(place T, T)", Scalars(REAL), Atomic(Op::AtomicMin), FLOAT_EXTREMES),
    f("atomicMax", "T(place T, T)", Scalars(REAL), Atomic(Op::AtomicMax), FLOAT_EXTREMES),

    // The last three arguments are a scope, kinds of memory and their semantics.
    f("atomicAdd", "T(place T, T, const int, const int, const int)", Scalars(NUMBER), Atomic(Op::AtomicAdd), MEMORY_SCOPES),
    f("atomicMin", "T(place T, T, const int, const int, const int)", Scalars(NUMBER), Atomic(Op::AtomicMin), MEMORY_SCOPES),
    f("atomicMax", "T(place T, T, const int, const int, const int)", Scalars(NUMBER), Atomic(Op::AtomicMax), MEMORY_SCOPES),
    f("atomicAnd", "T(place T, T, const int, const int, const int)", Scalars(INTEGER), Atomic(Op::AtomicAnd), MEMORY_SCOPES),
    f("atomicOr", "T(place T, T, const int, const int, const int)", Scalars(INTEGER), Atomic(Op::AtomicOr), MEMORY_SCOPES),
    f("atomicXor", "T(place T, T, const int, const int, const int)", Scalars(INTEGER), Atomic(Op::AtomicXor), MEMORY_SCOPES),
    f("atomicExchange", "T(place T, T, const int, const int, const int)", Scalars(NUMBER), Atomic(Op::AtomicExchange), MEMORY_SCOPES),
    f("atomicCompSwap", "T(place T, T, T, const int, const int, const int, const int, const int)", Scalars(INTEGER), Atomic(Op::AtomicCompareExchange), MEMORY_SCOPES),
    f("atomicLoad", "T(place T, const int, const int, const int)", Scalars(NUMBER), Atomic(Op::AtomicLoad), MEMORY_SCOPES),
    f("atomicStore", "void(place T, T, const int, const int, const int)", Scalars(NUMBER), Atomic(Op::AtomicExchange), MEMORY_SCOPES),
    f("imageAtomicAdd", "S(T, position, S, const int, const int, const int)", Images(STORED, TEXELS), on_texel(Op::AtomicAdd), MEMORY_SCOPES),
    f("imageAtomicMin", "S(T, position, S, const int, const int, const int)", Images(STORED, TEXELS), on_texel(Op::AtomicMin), MEMORY_SCOPES),
    f("imageAtomicMax", "S(T, position, S, const int, const int, const int)", Images(STORED, TEXELS), on_texel(Op::AtomicMax), MEMORY_SCOPES),
    f("imageAtomicAnd", "S(T, position, S, const int, const int, const int)", Images(STORED, INTEGER), on_texel(Op::AtomicAnd), MEMORY_SCOPES),
    f("imageAtomicOr", "S(T, position, S, const int, const int, const int)", Images(STORED, INTEGER), on_texel(Op::AtomicOr), MEMORY_SCOPES),
    f("imageAtomicXor", "S(T, position, S, const int, const int, const int)", Images(STORED, INTEGER), on_texel(Op::AtomicXor), MEMORY_SCOPES),
    f("imageAtomicExchange", "S(T, position, S, const int, const int, const int)", Images(STORED, TEXELS), on_texel(Op::AtomicExchange), MEMORY_SCOPES),
    f("imageAtomicCompSwap", "S(T, position, S, S, const int, const int, const int, const int, const int)", Images(STORED, INTEGER), on_texel(Op::AtomicCompareExchange), MEMORY_SCOPES),
    f("imageAtomicLoad", "S(T, position, const int, const int, const int)", Images(STORED, TEXELS), on_texel(Op::AtomicLoad), MEMORY_SCOPES),
    f("imageAtomicStore", "void(T, position, S, const int, const int, const int)", Images(STORED, TEXELS), on_texel(Op::AtomicExchange), MEMORY_SCOPES),
    f("memoryBarrier", "void(const int, const int, const int)", One, Action(barrier), MEMORY_SCOPES),
    f("controlBarrier", "void(const int, const int, const int, const int)", One, Action(barrier), MEMORY_SCOPES),

    f("imageAtomicAdd", "S(T, position, S)", Images(STORED, Kinds::FLOAT32), on_texel(Op::AtomicAdd), FLOAT_ATOMICS),
    f("imageAtomicMin", "S(T, position, S)", Images(STORED, Kinds::FLOAT32), on_texel(Op::AtomicMin), FLOAT_EXTREMES),
    f("imageAtomicMax", "S(T, position, S)", Images(STORED, Kinds::FLOAT32), on_texel(Op::AtomicMax), FLOAT_EXTREMES),
    f("imageAtomicAdd", "S(T, position, S)", Images(STORED, LONG), on_texel(Op::AtomicAdd), LONG_IMAGES),
    f("imageAtomicMin", "S(T, position, S)", Images(STORED, LONG), on_texel(Op::AtomicMin), LONG_IMAGES),
    f("imageAtomicMax", "S(T, position, S)", Images(STORED, LONG), on_texel(Op::AtomicMax), LONG_IMAGES),
    f("imageAtomicAnd", "S(T, position, S)", Images(STORED, LONG), on_texel(Op::AtomicAnd), LONG_IMAGES),
    f("imageAtomicOr", "S(T, position, S)", Images(STORED, LONG), on_texel(Op::AtomicOr), LONG_IMAGES),
    f("imageAtomicXor", "S(T, position, S)", Images(STORED, LONG), on_texel(Op::AtomicXor), LONG_IMAGES),
    f("imageAtomicExchange", "S(T, position, S)", Images(STORED, LONG), on_texel(Op::AtomicExchange), LONG_IMAGES),
    f("imageAtomicCompSwap", "S(T, position, S, S)", Images(STORED, LONG), on_texel(Op::AtomicCompareExchange), LONG_IMAGES),
    f("imageLoad", "S4(T, position)", Images(STORED, LONG), Image(ImageAccess::Read), LONG_IMAGES),
    f("imageLoad", "S4(T, position, sample)", Images(MULTISAMPLED, LONG), Image(ImageAccess::Read), LONG_IMAGES),
    f("imageStore", "void(T, position, S4)", Images(STORED, LONG), Image(ImageAccess::Write), LONG_IMAGES),
    f("imageStore", "void(T, position, sample, S4)", Images(MULTISAMPLED, LONG), Image(ImageAccess::Write), LONG_IMAGES),
    f("imageSize", "size(T)", Images(STORED, LONG), Image(ImageAccess::Size), LONG_IMAGES),
    f("imageSize", "size(T)", Images(MULTISAMPLED, LONG), Image(ImageAccess::Size), LONG_IMAGES),

    f("atomicCounterAddARB", "uint(atomic_uint, uint)", One, Counter(Op::AtomicAdd), COUNTER_OPERATIONS),
    f("atomicCounterMinARB", "uint(atomic_uint, uint)", One, Counter(Op::AtomicMin), COUNTER_OPERATIONS),
    f("atomicCounterMaxARB", "uint(atomic_uint, uint)", One, Counter(Op::AtomicMax), COUNTER_OPERATIONS),
    f("atomicCounterAndARB", "uint(atomic_uint, uint)", One, Counter(Op::AtomicAnd), COUNTER_OPERATIONS),
    f("atomicCounterOrARB", "uint(atomic_uint, uint)", One, Counter(Op::AtomicOr), COUNTER_OPERATIONS),
    f("atomicCounterXorARB", "uint(atomic_uint, uint)", One, Counter(Op::AtomicXor), COUNTER_OPERATIONS),
    f("atomicCounterExchangeARB", "uint(atomic_uint, uint)", One, Counter(Op::AtomicExchange), COUNTER_OPERATIONS),
    f("atomicCounterSubtractARB", "uint(atomic_uint, uint)", One, Counter(Op::Sub), COUNTER_OPERATIONS),
    f("atomicCounterCompSwapARB", "uint(atomic_uint, uint, uint)", One, Counter(Op::AtomicCompareExchange), COUNTER_OPERATIONS),
]};
