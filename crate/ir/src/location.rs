//! The way back from an instruction to the source: its span, its scope, and the calls it was
//! inlined through.

use crate::{Name, Span, Type, define_id};

define_id! {
    /// A function or a block of the source.
    pub struct Scope;
}
define_id! {
    /// A call that has been inlined. Its own [`Location`] leads on to the call that it was inlined
    /// through.
    pub struct CallSite;
}
define_id! {
    /// A variable as the user declared it, whatever has become of it since.
    pub struct SourceVariable;
}

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub span: Span,
    /// `None` outside every function.
    pub scope: Option<Scope>,
    /// The innermost call that this instruction was inlined through.
    pub inlined_at: Option<CallSite>,
}

impl From<Span> for Location {
    fn from(span: Span) -> Self {
        Self {
            span,
            scope: None,
            inlined_at: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScopeData {
    /// `None` for a whole function.
    pub parent: Option<Scope>,
    /// The source function that this scope is, or is in.
    pub function: Name,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SourceVariableData {
    pub name: Name,
    pub ty: Type,
    pub span: Span,
    /// `None` for a global.
    pub scope: Option<Scope>,
    /// Its position among the function's parameters, if it is one.
    pub parameter: Option<u32>,
}
