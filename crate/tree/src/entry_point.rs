//! An entry point in a language where its inputs are its parameters, and its outputs its result.

use crate::attributes::Varying;
use crate::tree::{ExpressionId, FunctionId, VariableId};
use crate::types::Type;
use shaderscope_ir::spirv::{BuiltIn, ExecutionModel};
use shaderscope_ir::{Name, Span};

pub struct EntryPoint {
    pub function: FunctionId,
    pub model: ExecutionModel,
    /// Three integer constants, which may be specialized.
    pub workgroup_size: Option<[ExpressionId; 3]>,
    /// The sides as the source computes them. `workgroup_size` may have their defaults in their
    /// place, for a target that cannot compute a size.
    pub written_workgroup_size: Option<[ExpressionId; 3]>,
    /// One for each parameter, or for each of its members if it is a struct.
    pub inputs: Vec<Port>,
    /// One for the result, or for each of its members if it is a struct.
    pub outputs: Vec<Port>,
    /// The globals that it or its callees name, even in code that never runs.
    pub globals: Vec<VariableId>,
}

/// One value that passes between a stage and the rest of the pipeline.
#[derive(Clone)]
pub struct Port {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    pub built_in: Option<BuiltIn>,
    /// The built-in is a position in the grid of a dispatch, and this is its rank when the grid is
    /// counted row by row.
    pub is_rank: bool,
    pub varying: Varying,
}
