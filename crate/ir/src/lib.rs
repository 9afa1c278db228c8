//! Shaderscope's intermediate representation. Internal: use the `shaderscope` crate.
//!
//! A [`Module`] is SSA values in nested regions, with no control-flow graph. A value is visible
//! later in its own region and in the regions inside that, so one walk in program order meets every
//! definition before its uses.
//!
//! The IR knows no source language and no target's limits. It borrows SPIR-V's vocabulary for
//! storage classes, decorations and execution modes, so that any module can pass through whole.
//!
//! To learn it, read `module.rs`, `inst.rs` and `value.rs`, then the operations in `op/table.rs`,
//! and then the rules at the top of `validate/mod.rs`.

mod arena;
mod build;
mod builder;
mod bytes;
mod decoration;
mod diagnostic;
mod inst;
pub mod limits;
mod list;
mod location;
mod module;
mod name;
mod op;
mod shape;
mod source;
pub mod text;
mod types;
mod validate;
mod value;
mod walk;

pub use spirv;

pub use arena::{Arena, Id, Interner, SideTable};
pub use build::{IS_COMPLETE, IS_FIRST_MODULE, leave_to_full_module};
pub use builder::Builder;
pub use bytes::ByteSizes;
pub use decoration::{Decoration, Decorations, Opaque, Operand};
pub use diagnostic::{Diagnostic, Fix, Label, Severity};
pub use inst::{Detail, Hint, Indices, Inst, InstData, Region, RegionData, Role, Values};
pub use list::{List, sort_by_ranks};
pub use location::{CallSite, Location, Scope, ScopeData, SourceVariable, SourceVariableData};
pub use module::{
    DebugFormat, EntryPoint, ExecutionMode, Function, FunctionData, Header, Module, Origin,
};
pub use name::{Name, Names};
pub use op::{Batch, Effect, Evaluator, Input, Mismatch, Op, Opcode, Row, widened};
pub use shape::{Bits, Kinds, Scalar, Shape};
pub use source::{FileId, Inclusion, LineColumn, SourceFile, Sources, Span};
pub use types::{
    ArrayLength, ImageType, Member, OpaqueType, OpaqueTypeId, StructId, StructType, Type, TypeKind,
    Types,
};
pub use validate::{Invalid, validate};
pub use value::{Components, ConstantId, DecorationList, Definition, Value, ValueData};
