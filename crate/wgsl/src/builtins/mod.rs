//! WGSL's built-in functions. Each is one row of [`table`] or of [`textures`].

pub mod domain;
mod formula;
pub mod signature;
mod table;
pub mod textures;

use rustc_hash::FxHashMap;
use shaderscope_ir::Kinds;
use shaderscope_tree::intrinsic::Intrinsic;
use std::sync::OnceLock;

pub struct Function {
    pub name: &'static str,
    /// Its overloads, as [`signature`] reads them. Those of a texture function are in [`textures`].
    pub signatures: &'static [&'static str],
    /// The scalars that `S` and `T` can be made of.
    pub kinds: Kinds,
    pub action: Action,
    pub needs: Needs,
    pub domain: Option<domain::Check>,
    pub help: &'static str,
}

/// How a call is checked, and what it does.
#[derive(Clone, Copy)]
pub enum Action {
    /// It is checked against the signatures.
    Plain(Intrinsic),
    Texture(&'static textures::Form),
    /// These three have types that no signature can say.
    Bitcast,
    ArrayLength,
    UniformLoad,
}

/// What a function needs of the invocations round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    /// The neighbouring pixels must make the same call.
    Neighbours,
    /// The whole workgroup must make the same call.
    Workgroup,
    /// The whole subgroup must make the same call.
    Subgroup,
    /// It shares memory with others, which a vertex shader cannot do.
    Memory,
}

impl Needs {
    pub fn allows_stage(self, stage: &str) -> bool {
        match self {
            Self::Nothing => true,
            Self::Neighbours => stage == "fragment",
            Self::Workgroup => stage == "compute",
            Self::Subgroup | Self::Memory => stage != "vertex",
        }
    }

    /// The rule by which `diagnostic` can switch off the demand for uniform control flow.
    pub fn rule(self) -> Option<&'static str> {
        match self {
            Self::Neighbours => Some("derivative_uniformity"),
            Self::Subgroup => Some("subgroup_uniformity"),
            _ => None,
        }
    }
}

pub fn all() -> &'static [Function] {
    table::FUNCTIONS
}

pub fn find(name: &str) -> Option<&'static Function> {
    static BY_NAME: OnceLock<FxHashMap<&str, &Function>> = OnceLock::new();
    let index = || {
        all()
            .iter()
            .map(|function| (function.name, function))
            .collect()
    };
    BY_NAME.get_or_init(index).get(name).copied()
}

pub fn exists(name: &str) -> bool {
    find(name).is_some()
}

impl Function {
    /// Each overload, as a message or a hover shows it.
    pub fn overloads(&self) -> Vec<String> {
        if let Action::Texture(form) = self.action {
            return form.overloads(self.name);
        }
        let name = self.name;
        self.signatures
            .iter()
            .map(|signature| format!("{name}{signature}"))
            .collect()
    }
}
