//! Shaderscope's typed tree, which knows no one source language. Internal: use the `shaderscope`
//! crate.
//!
//! ```text
//! a front end ─► Tree ─┬─ lower ──► IR
//!                      └─ assist ─► what a name means, for the editor
//! ```
//!
//! A front end parses and checks by its own rules, and builds a [`Tree`] in which every name is
//! resolved and every conversion is explicit. It adds expressions through a [`Folder`], which
//! evaluates those that are constant.
//!
//! Where languages differ, the tree holds a plain fact in place of the language's name:
//!
//! | Facts about | Are in |
//! |---|---|
//! | what operators and variables do | [`Semantics`] |
//! | one variable, member or function | [`attributes`] |
//! | the entry point's place in a pipeline | [`Stage`], or [`EntryPoint`] where there can be several |
//! | what a built-in function does | [`intrinsic`] |
//! | how names and types are written | [`assist::Vocabulary`] |

pub mod assist;
pub mod attributes;
mod compute;
mod entry_point;
mod fold;
pub mod intrinsic;
pub mod live;
mod lower;
mod operator;
pub mod report;
mod semantics;
mod stage;
mod tree;
pub mod types;
pub mod watch;

pub use compute::{formula, guard::convertible_range};
pub use entry_point::{EntryPoint, Port};
pub use fold::Folder;
pub use lower::{lower, lower_entry_points};
pub use operator::{BinaryOperator, UnaryOperator};
pub use semantics::{RemainderSign, Semantics};
pub use stage::Stage;
pub use tree::{
    Arguments, Binding, BindingId, Block, Case, Constant, Direction, Expression, ExpressionId,
    ExpressionKind, Function, FunctionId, Lanes, Loop, OverloadId, Scope, ScopeId, Statement,
    StatementKind, Storage, Switch, Symbol, Tree, Variable, VariableId,
};
