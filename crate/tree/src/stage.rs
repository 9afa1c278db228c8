//! The entry point's place in a pipeline, in the terms that the IR uses for it.

use crate::tree::ExpressionId;
use shaderscope_ir::spirv::{ExecutionMode as Mode, ExecutionModel};
use shaderscope_ir::{ExecutionMode, Origin};

/// What is true of the shader as a whole.
pub struct Stage {
    pub model: ExecutionModel,
    /// Such as a fixed workgroup size, or the primitive that a geometry shader takes.
    pub modes: Vec<ExecutionMode>,
    /// A workgroup size that specialization can change, as the constructor of a vector of three.
    pub specialized_workgroup_size: Option<ExpressionId>,
    /// The corner from which the shader counts pixels.
    pub origin: Origin,
    /// Whether resources that ask for the same binding all get it. If not, the later ones move to
    /// a free binding.
    pub shares_bindings: bool,
}

impl Stage {
    /// A stage with no execution modes.
    pub fn new(model: ExecutionModel) -> Self {
        Self {
            model,
            modes: Vec::new(),
            specialized_workgroup_size: None,
            origin: Origin::UpperLeft,
            shares_bindings: false,
        }
    }

    /// Whether invocations have neighbours to take differences with.
    pub fn has_derivatives(&self) -> bool {
        let groups = |each: &ExecutionMode| {
            matches!(
                each.mode,
                Mode::DerivativeGroupQuadsKHR | Mode::DerivativeGroupLinearKHR
            )
        };
        self.is_fragment() || self.modes.iter().any(groups)
    }

    pub fn is_fragment(&self) -> bool {
        self.model == ExecutionModel::Fragment
    }
}
