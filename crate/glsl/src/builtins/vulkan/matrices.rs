//! Cooperative matrices and tensors. Their types take arguments, so no family can list the overloads.
//! Each row here expands to none, and `check::vulkan` makes one to fit each call.

use crate::builtins::Family::One;
use crate::builtins::Source::Constant;
use crate::builtins::{Layer, function as f, variable as v};
use crate::profile::vulkan::{COOPERATIVE_MATRICES, TENSORS};
use shaderscope_ir::spirv::{CooperativeMatrixOperands, MemoryAccess, Op, StorageClass};
use shaderscope_ir::{Builder, Operand, Scalar, Type, TypeKind, Value, Values};
use shaderscope_tree::intrinsic::Intrinsic::{Action, Instruction};

/// A load or a store of a matrix, with the alignment that one through a buffer reference must state.
fn transfer(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let opcode = if result == Type::VOID {
        Op::CooperativeMatrixStoreKHR
    } else {
        Op::CooperativeMatrixLoadKHR
    };
    let mut operands = vec![Operand::Next; arguments.len()];
    let types = &builder.module.types;
    if let Some((StorageClass::PhysicalStorageBuffer, element)) =
        types.as_pointer(builder.ty(arguments[0]))
    {
        operands.extend(
            [
                MemoryAccess::ALIGNED.bits(),
                types.widest_scalar_bytes(element),
            ]
            .map(Operand::Literal),
        );
    }
    builder
        .opaque(opcode, result, arguments, operands)
        .into_iter()
        .collect()
}

/// `a * b + c`. SPIR-V wants to be told which of the matrices are signed, beside the source's flags.
fn multiply_add(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    const SIGNS: [CooperativeMatrixOperands; 3] = [
        CooperativeMatrixOperands::MATRIX_A_SIGNED_COMPONENTS_KHR,
        CooperativeMatrixOperands::MATRIX_B_SIGNED_COMPONENTS_KHR,
        CooperativeMatrixOperands::MATRIX_C_SIGNED_COMPONENTS_KHR
            .union(CooperativeMatrixOperands::MATRIX_RESULT_SIGNED_COMPONENTS_KHR),
    ];
    let module = &*builder.module;
    let mut flags = arguments
        .get(3)
        .and_then(|&flags| module.as_index(flags))
        .unwrap_or(0);
    for (&matrix, sign) in arguments.iter().zip(SIGNS) {
        if let TypeKind::Opaque(id) = module.types.kind(module.ty(matrix))
            && let Operand::Type(element) = module.types[id].instruction.operands[0]
            && element.scalar().is_some_and(Scalar::is_signed)
        {
            flags |= sign.bits();
        }
    }
    let mut operands = vec![Operand::Next; 3];
    if flags != 0 {
        operands.push(Operand::Literal(flags));
    }
    builder
        .opaque(
            Op::CooperativeMatrixMulAddKHR,
            result,
            &arguments[..3],
            operands,
        )
        .into_iter()
        .collect()
}

/// A read or a write of a tensor. The flags, if there are any, are a literal among the values.
fn access_tensor(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let (opcode, fixed) = if result == Type::VOID {
        (Op::TensorWriteARM, 3)
    } else {
        (Op::TensorReadARM, 2)
    };
    let mut values = arguments.to_vec();
    let mut operands = vec![Operand::Next; values.len()];
    if values.len() > fixed {
        operands[fixed] =
            Operand::Literal(builder.module.as_index(values.remove(fixed)).unwrap_or(0));
    }
    builder
        .opaque(opcode, result, &values, operands)
        .into_iter()
        .collect()
}

#[rustfmt::skip]
pub static LAYER: Layer = Layer { variables: &[
    v("gl_MatrixUseA", "int", Constant(&[0]), COOPERATIVE_MATRICES),
    v("gl_MatrixUseB", "int", Constant(&[1]), COOPERATIVE_MATRICES),
    v("gl_MatrixUseAccumulator", "int", Constant(&[2]), COOPERATIVE_MATRICES),
    v("gl_MatrixOperandsSaturatingAccumulation", "int", Constant(&[0x10]), COOPERATIVE_MATRICES),
    v("gl_CooperativeMatrixLayoutRowMajor", "int", Constant(&[0]), COOPERATIVE_MATRICES),
    v("gl_CooperativeMatrixLayoutColumnMajor", "int", Constant(&[1]), COOPERATIVE_MATRICES),
    v("gl_TensorOperandsNonTemporalARM", "uint", Constant(&[1]), TENSORS),
    v("gl_TensorOperandsOutOfBoundsValueARM", "uint", Constant(&[2]), TENSORS),
], functions: &[
    f("coopMatLoad", "void(out coopmat, array, uint element, uint stride, const int layout)", One, Action(transfer), COOPERATIVE_MATRICES),
    f("coopMatStore", "void(coopmat, out array, uint element, uint stride, const int layout)", One, Action(transfer), COOPERATIVE_MATRICES),
    f("coopMatMulAdd", "coopmat(coopmat a, coopmat b, coopmat c, const int flags?)", One, Action(multiply_add), COOPERATIVE_MATRICES),
    f("tensorReadARM", "void(tensorARM, uint[] position, out value, const uint flags?, outside?)", One, Action(access_tensor), TENSORS),
    f("tensorWriteARM", "void(tensorARM, uint[] position, value, const uint flags?)", One, Action(access_tensor), TENSORS),
    f("tensorSizeARM", "uint(tensorARM, const uint dimension)", One, Instruction(Op::TensorQuerySizeARM), TENSORS),
]};
