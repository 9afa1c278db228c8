//! HLSL's part in the editor's questions: its built-in names, and how it writes declarations.

use crate::library::INTRINSICS;
use crate::library::methods::{METHODS, Owner};
use crate::types::{Form, Ty, Types};
use crate::words::{self, KEYWORDS, OBJECTS, SCALARS};
use shaderscope_ir::SideTable;
use shaderscope_tree::assist::{Meaning, Vocabulary};
use shaderscope_tree::types::{Opaque, Type};
use shaderscope_tree::{Direction, FunctionId, Storage, Symbol, Tree, VariableId};

/// The types as the source has them. The tree's would turn `half` into `float`.
#[derive(Default)]
pub struct Written {
    pub types: Types,
    pub variables: SideTable<VariableId, Option<Ty>>,
    pub results: SideTable<FunctionId, Option<Ty>>,
}

impl Written {
    fn variable(&self, tree: &Tree, id: VariableId) -> Option<String> {
        let direction = match tree.direction(id) {
            Direction::In => "",
            Direction::Out => "out ",
            Direction::InOut => "inout ",
        };
        Some(
            direction.to_string()
                + &self
                    .types
                    .typed_name(&tree.names[tree[id].name], self.variables[id]?),
        )
    }
}

impl Vocabulary for Written {
    fn built_ins(&self, _: &mut Tree, _: Option<&str>) -> Vec<Meaning> {
        let mut meanings: Vec<Meaning> = KEYWORDS
            .iter()
            .map(|word| Meaning::new(word, "keyword"))
            .collect();
        for (scalar, _) in &SCALARS[..6] {
            for suffix in ["", "2", "3", "4", "2x2", "3x3", "4x4"] {
                meanings.push(Meaning::new(&format!("{scalar}{suffix}"), "type"));
            }
        }
        for (name, _) in OBJECTS {
            meanings.push(Meaning::new(name, "type"));
            let writable = format!("RW{name}");
            if words::object(&writable).is_some() {
                meanings.push(Meaning::new(&writable, "type"));
            }
        }
        for intrinsic in INTRINSICS {
            meanings.push(Meaning {
                signatures: vec![intrinsic.signature()],
                help: Some(intrinsic.help.into()),
                ..Meaning::new(intrinsic.name, "function")
            });
        }
        meanings
    }

    fn built_in_type(&self, name: &str) -> Option<Type> {
        let numeric = words::numeric(name).filter(|numeric| !numeric.form.is_grid())?;
        Some(Type::vector(numeric.kind.scalar(), numeric.form.count()))
    }

    fn typed_name(&self, tree: &Tree, name: &str, ty: Type) -> String {
        if let Some(array) = tree.types.as_array(ty) {
            let length = array
                .length
                .known()
                .map_or(String::new(), |length| length.to_string());
            return self.typed_name(tree, &format!("{name}[{length}]"), array.element);
        }
        match ty {
            Type::Shaped(shape) => {
                let row = SCALARS
                    .iter()
                    .find(|row| row.1.scalar() == shape.scalar)
                    .unwrap_or(&SCALARS[0]);
                let spelled = if shape.is_matrix() {
                    Ty::new(row.1, Form::Matrix(shape.columns, shape.rows))
                } else {
                    Ty::lanes(row.1, shape.rows)
                };
                self.types.typed_name(name, spelled)
            }
            Type::Struct(id) => format!(
                "{} {name}",
                tree.types[id].name.map_or("struct", |own| &tree.names[own])
            ),
            _ => name.into(),
        }
    }

    fn declaration(&self, tree: &Tree, name: &str, symbol: Symbol) -> Option<String> {
        match symbol {
            Symbol::Variable(id) => self.variable(tree, id),
            Symbol::Function(id) => {
                let parameters: Vec<String> = tree[id]
                    .parameters
                    .iter()
                    .filter_map(|&each| self.variable(tree, each))
                    .collect();
                Some(format!(
                    "{} {name}({})",
                    self.types.name(self.results[id]?),
                    parameters.join(", ")
                ))
            }
            Symbol::Member(..) => Some(self.typed_name(tree, name, tree.type_of(symbol)?)),
            Symbol::Type(Type::Struct(_)) => Some(format!("struct {name}")),
            Symbol::Type(ty) => Some(format!("typedef {}", self.typed_name(tree, name, ty))),
            Symbol::Block(_) => None,
        }
    }

    fn methods(&self, tree: &Tree, ty: Type) -> Vec<Meaning> {
        let pointer = tree.types.as_pointer(ty);
        let is_buffer = pointer.is_some_and(|pointer| pointer.storage == Storage::Buffer)
            || tree
                .types
                .as_array(ty)
                .is_some_and(|array| array.length.known().is_none());
        let owners: &[Owner] = match ty {
            Type::Opaque(Opaque::Texture(_)) => &[Owner::Sampled, Owner::Texture],
            Type::Opaque(Opaque::Storage(_)) => &[Owner::Texture],
            _ if is_buffer => &[Owner::Buffer],
            _ => &[],
        };
        let mut meanings = Vec::new();
        for (owner, name, parameters, help) in METHODS {
            if owners.contains(owner) {
                meanings.push(Meaning {
                    signatures: vec![format!("{name}({parameters})")],
                    help: Some(help.to_string()),
                    ..Meaning::new(name, "function")
                });
            }
        }
        meanings
    }

    fn lane_names(&self) -> &'static [&'static str] {
        &["xyzw", "rgba"]
    }
}
