//! SkSL's built-ins.

use super::Layer;
use crate::ProgramKind;

pub static COMMON: Layer = Layer { variables: &[], functions: &[] };

pub fn layers(_kind: ProgramKind) -> [&'static Layer; 3] {
    [&super::EMPTY; 3]
}
