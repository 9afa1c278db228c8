//! The record of one invocation: where it went and what it wrote, in order. From these the page works out the
//! variables at any moment, so stepping backwards costs no more than stepping forwards.

use serde::Serialize;
use shaderscope_ir::{Inst, Module, SourceVariable, Span, Type, TypeKind, Value, text};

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
    /// The machine's clock at each stop, and at each write. By these the traces of a quad's four pixels are lined up.
    #[serde(skip)]
    pub(crate) stop_times: Vec<u64>,
    #[serde(skip)]
    pub(crate) write_times: Vec<u64>,
    /// The first stands for code that has no place in the source.
    pub sites: Vec<Site>,
    pub variables: Vec<TracedVariable>,
    /// The scope around each scope.
    pub scope_parents: Vec<Option<u32>>,
    /// The lines on which a breakpoint can stop a run.
    pub breakpoint_lines: Vec<BreakpointLine>,
    /// Whether the run went on past what a trace can hold.
    pub is_cut_short: bool,
    pub instructions: f64,
    /// Missing for a discarded pixel, and in other stages.
    pub color: Option<[f32; 4]>,
    /// Where the NaN or the infinity in the run's result was made. If the result has none, the first that the run made.
    pub non_finite: Option<NonFinite>,
    /// The way from that result back to the operation that began it, with one step for each line.
    pub non_finite_path: Vec<NonFinite>,
    /// Why the run did not come to its end.
    pub failure: Option<String>,
}

/// A place in the code.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Site {
    /// An index into the request's sources, and on into its files.
    pub source: u32,
    /// From 1. Where the trace is of a step's IR, this is a line of that listing.
    pub line: u32,
    pub scope: Option<u32>,
    pub function: String,
    /// The position of its instruction in the module's text, from 1.
    pub order: u32,
    #[serde(skip)]
    pub(crate) inst: Option<Inst>,
}

/// Where a breakpoint on a line of a source stops.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BreakpointLine {
    pub source: u32,
    pub line: u32,
    /// The line itself if it has code, or else the next in its function that has.
    pub stops_on: u32,
    /// Whether it comes before all of its function's code, and so stops just once in a call.
    pub is_heading: bool,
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
    /// It exists only at sites whose `order` is greater. Before those, it would have its value of a loop's last turn.
    pub order: u32,
    /// Of the name in its declaration.
    #[serde(skip)]
    pub(crate) span: Span,
    #[serde(skip)]
    pub(crate) identity: Identity,
}

/// What a traced variable is in the module. Its number differs from trace to trace, and this does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    /// An SSA value, or what it points to.
    Value(Value),
    /// A parameter, or a variable that has left memory. Several values stand for it in turn.
    Source(SourceVariable),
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

/// An operation that gave a NaN or an infinity.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct NonFinite {
    pub site: u32,
    /// Missing where it came after the trace was cut short.
    pub stop: Option<u32>,
    /// The operation with its operands' values: `sqrt -1.0`.
    pub operation: String,
    pub result: String,
    pub is_nan: bool,
}

impl TracedType {
    pub(crate) fn of(module: &Module, ty: Type) -> Self {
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
