//! The record of one invocation: where it went and what it wrote, in order. From these the page works out the
//! variables at any moment, so stepping backwards costs no more than stepping forwards.

use serde::Serialize;
use shaderscope_ir::{Module, Type, TypeKind, text};

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Trace {
    /// Each place at which a debugger can wait, just before a line runs: its site, its frame, and the writes so far.
    #[serde(skip)]
    pub stops: Vec<[u32; 3]>,
    /// Each call: the caller's frame, the site of the call, and the writes so far. Frame 0 is the entry point.
    #[serde(skip)]
    pub frames: Vec<[u32; 3]>,
    /// Each write: the variable, its first component, where its numbers start, the site, and the frame.
    #[serde(skip)]
    pub writes: Vec<[u32; 5]>,
    #[serde(skip)]
    pub numbers: Vec<f64>,
    /// The first stands for code that has no place in the source.
    pub sites: Vec<Site>,
    pub variables: Vec<TracedVariable>,
    /// The scope around each scope.
    pub scope_parents: Vec<Option<u32>>,
    /// Whether the run went on past what a trace can hold.
    pub is_cut_short: bool,
    pub instructions: f64,
    /// Missing for a discarded pixel, and in other stages.
    pub color: Option<[f32; 4]>,
    pub non_finite: Option<NonFinite>,
    /// Why the run did not come to its end.
    pub failure: Option<String>,
}

/// A place in the code.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Site {
    /// An index into the request's sources.
    pub source: u32,
    /// From 1. Where the trace is of a step's IR, this is a line of that listing.
    pub line: u32,
    pub scope: Option<u32>,
    pub function: String,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct TracedVariable {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: TracedType,
    pub is_global: bool,
    /// Of its declaration, or 0.
    pub line: u32,
    /// Where it can be seen. A value of the IR has none, and is shown in all of its function.
    pub scope: Option<u32>,
}

/// A scalar, a vector or a matrix is known by its name.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct TracedType {
    pub name: String,
    pub components: u32,
    /// Of an array.
    pub element: Option<Box<TracedType>>,
    pub members: Vec<(String, TracedType)>,
}

/// The first operation that gave a NaN or an infinity.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct NonFinite {
    pub site: u32,
    /// Missing where it came after the trace was cut short.
    pub stop: Option<u32>,
    /// The operation with its operands' values: `sqrt -1.0`.
    pub operation: String,
    pub result: String,
}

impl TracedType {
    pub(super) fn of(module: &Module, ty: Type) -> Self {
        let mut element = None;
        let mut members = Vec::new();
        match module.types.kind(ty) {
            TypeKind::Array { element: inner, .. } => {
                element = Some(Box::new(Self::of(module, inner)))
            }
            TypeKind::Struct(id) => {
                for (index, member) in module.types[id].members.iter().enumerate() {
                    let name = member
                        .name
                        .map_or_else(|| index.to_string(), |name| module.names[name].into());
                    if module.types.components(member.ty) > 0 {
                        members.push((name, Self::of(module, member.ty)));
                    }
                }
            }
            _ => {}
        }
        Self {
            name: text::type_text(module, ty),
            components: module.types.components(ty) as u32,
            element,
            members,
        }
    }
}
