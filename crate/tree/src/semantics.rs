//! The points on which languages give the same code different meanings. A front end settles each
//! before it adds an expression, and constant folding and lowering obey.

/// What the source's language promises, beyond what all of them do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Semantics {
    /// A variable with no initializer starts at zero, and so does a fragment shader's colour.
    pub zeroes_variables: bool,
    /// A computed index is clamped to the length of its array, vector or matrix.
    pub clamps_indexes: bool,
    pub remainder_sign: RemainderSign,
    /// In `x * (x += 1.0)`, the `x` on the left is read after the right side has run.
    pub reads_variables_late: bool,
    /// `(a, b)` is a constant if `a` and `b` are.
    pub folds_commas: bool,
    /// A call on constants that has no defined result, such as `sqrt(-1.0)`, gives zero.
    pub folds_undefined_to_zero: bool,
    /// Samplers and images are ordinary values, held as 64-bit handles.
    pub is_bindless: bool,
    /// A computed index into an array of resources may differ between the invocations of a draw.
    pub has_non_uniform_indexes: bool,
    /// `==` and `!=` on vectors give a bool for each lane, and not one for all.
    pub compares_lanes: bool,
    /// In `x += f()`, the `x` is read before `f` runs.
    pub reads_targets_early: bool,
    /// A shift's count is taken modulo 32.
    pub wraps_shifts: bool,
    /// Integer division by zero gives the dividend, and a float that is too large for an integer
    /// converts to the nearest that is not.
    pub guards_arithmetic: bool,
    /// After `discard` the invocation runs on, so that its neighbours still have derivatives.
    pub discard_demotes: bool,
    /// Shared memory starts at zero.
    pub zeroes_shared_memory: bool,
    /// A global can be named before its declaration.
    pub hoists_globals: bool,
}

/// The operand from which `a % b` takes its sign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RemainderSign {
    /// `-7 % 3` is `-1`.
    #[default]
    Dividend,
    /// `-7 % 3` is `2`.
    Divisor,
}
