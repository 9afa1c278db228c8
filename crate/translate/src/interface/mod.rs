//! Gives WGSL that was made from WGSL the interface of its source, so that it drops into the program
//! that used that.
//!
//! SPIR-V loses some of it: the exact names, an override's lack of a default or its dependence on
//! another, three kinds of resource, and the resources that an entry point names but has no use for.
//! What naga's module can say is put back in that, and the rest in its text.

pub mod exchanges;
mod text;
mod types;

pub use text::restore_text;
pub use types::{reserve_names, restore_types};

use naga::Module;
use naga::valid::ModuleInfo;

/// The name that naga is given for the kept name at this position. It would add a suffix to many of
/// the source's, and it leaves these alone.
fn placeholder(position: usize) -> String {
    format!("shaderscope_kept_{position}_name")
}

/// The source's name for each placeholder, by its position.
pub type KeptNames = Vec<String>;

/// Whether naga's code for an entry point uses a resource. Both are given by their names in the source.
pub fn is_used(
    module: &Module,
    info: &ModuleInfo,
    kept: &[String],
    entry: &str,
    resource: &str,
) -> bool {
    let name_for = |name: &str| kept.iter().position(|each| each == name).map(placeholder);
    let [entry, resource] = [entry, resource].map(name_for);
    let index = module
        .entry_points
        .iter()
        .position(|each| Some(&each.name) == entry.as_ref());
    let global = module
        .global_variables
        .iter()
        .find(|(_, global)| global.name == resource);
    index
        .zip(global)
        .is_some_and(|(index, (global, _))| !info.get_entry_point(index)[global].is_empty())
}
