//! The five languages, and what each can say.

pub mod stage_values;
mod type_names;
pub mod words;

use shaderscope_ir::Origin;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Wgsl,
    Hlsl,
    Glsl,
    Msl,
    Sksl,
}

/// Which operands a language promises to evaluate from left to right.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    All,
    Arguments,
    None,
}

pub struct Rules {
    pub name: &'static str,
    /// The corner from which its API counts pixels. With the lower one, clip depth starts at `-w`.
    pub origin: Origin,
    pub order: Order,
    /// An assignment can be a part of an expression.
    pub assigns_in_expressions: bool,
    /// `&&` and `||` skip their right side. HLSL before 2021 does not.
    pub short_circuits: bool,
    pub falls_through: bool,
    pub has_overloads: bool,
    /// A function writes its caller's variable itself, and not a copy that is stored afterwards.
    pub passes_references: bool,
    pub zeroes_variables: bool,
    /// A texture has its sampler with it.
    pub combines_samplers: bool,
    /// What atomic operations work on has a type of its own.
    pub has_atomic_types: bool,
    /// The uniforms are the members of a struct.
    pub names_its_blocks: bool,
    /// It has GLSL's constructors, its operators on matrices, and its `==` on whole values.
    pub is_like_glsl: bool,
}

#[rustfmt::skip]
const RULES: [Rules; 5] = [
    Rules {
        name: "WGSL", origin: Origin::UpperLeft, order: Order::All,
        assigns_in_expressions: false, short_circuits: true, falls_through: false, has_overloads: false,
        passes_references: true, zeroes_variables: true, combines_samplers: false,
        has_atomic_types: true, names_its_blocks: true, is_like_glsl: false,
    },
    Rules {
        name: "HLSL", origin: Origin::UpperLeft, order: Order::None,
        assigns_in_expressions: true, short_circuits: false, falls_through: false, has_overloads: true,
        passes_references: false, zeroes_variables: false, combines_samplers: false,
        has_atomic_types: false, names_its_blocks: false, is_like_glsl: false,
    },
    Rules {
        name: "GLSL ES", origin: Origin::LowerLeft, order: Order::Arguments,
        assigns_in_expressions: true, short_circuits: true, falls_through: true, has_overloads: true,
        passes_references: false, zeroes_variables: false, combines_samplers: true,
        has_atomic_types: false, names_its_blocks: false, is_like_glsl: true,
    },
    Rules {
        name: "MSL", origin: Origin::UpperLeft, order: Order::None,
        assigns_in_expressions: true, short_circuits: true, falls_through: true, has_overloads: true,
        passes_references: true, zeroes_variables: false, combines_samplers: false,
        has_atomic_types: true, names_its_blocks: true, is_like_glsl: false,
    },
    Rules {
        name: "SkSL", origin: Origin::UpperLeft, order: Order::Arguments,
        assigns_in_expressions: true, short_circuits: true, falls_through: true, has_overloads: true,
        passes_references: false, zeroes_variables: false, combines_samplers: true,
        has_atomic_types: false, names_its_blocks: false, is_like_glsl: true,
    },
];

impl Language {
    pub const ALL: [Self; 5] = [Self::Wgsl, Self::Hlsl, Self::Glsl, Self::Msl, Self::Sksl];

    /// How an option names it.
    pub fn word(self) -> &'static str {
        ["wgsl", "hlsl", "glsl", "msl", "sksl"][self as usize]
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|language| language.word() == word)
    }

    pub(crate) fn rules(self) -> &'static Rules {
        &RULES[self as usize]
    }

    /// How a message calls it.
    pub fn name(self) -> &'static str {
        self.rules().name
    }
}
