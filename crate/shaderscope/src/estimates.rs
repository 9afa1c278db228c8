//! What a shader costs and what the analyses find, as plain data.

use crate::Location;
use crate::report::{Listing, Remark, SourceLine};
use serde::{Deserialize, Serialize};

/// Estimates, since a driver compiles the shader again. Each instruction counts once, however often it runs.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Stats {
    pub instructions: WorkCounts,
    /// As `instructions`, but arithmetic and transcendental ones count once for each lane.
    pub scalar_operations: WorkCounts,
    pub peak_live_scalars: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_location: Option<Location>,
    pub divergent_branches: Vec<DivergentBranch>,
    pub indexed_arrays: Vec<IndexedArray>,
    /// Empty unless there is a fragment shader.
    pub uniform_work: Vec<UniformWork>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WorkCounts {
    pub arithmetic: u32,
    pub transcendental: u32,
    pub texture: u32,
    pub memory: u32,
    pub branch: u32,
}

/// An `if` or a `switch` at which invocations may go different ways.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct DivergentBranch {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Inlining and unrolling make copies.
    pub copies: u32,
    /// From what varies by nature to the condition.
    pub reasons: Vec<Remark>,
}

/// A variable of each invocation that has a computed index, so that it may not fit in registers.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct IndexedArray {
    pub name: String,
    pub scalars: u32,
    /// Of one such index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

/// The instructions of one line that give every pixel the same result.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UniformWork {
    pub location: Location,
    pub instructions: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum AnalysisName {
    Liveness,
    Uniformity,
    Dominators,
}

/// The IR, with what an analysis says of its lines and of the source's.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct AnalysisView {
    pub listing: Listing,
    pub notes: Vec<ListingNote>,
    pub marks: Vec<SourceMark>,
    /// The line of the listing to look at first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<u32>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListingNote {
    /// From 1.
    pub line: u32,
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SourceMark {
    pub place: SourceLine,
    pub text: String,
}
