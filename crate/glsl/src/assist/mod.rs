//! The words of GLSL and SkSL for the editor: the built-in names, and how declarations are written.

mod help;

use crate::builtins::{FunctionRow, VariableRow, layers};
use crate::profile::Profile;
use crate::profile::words::Keyword;
use crate::type_names::{built_in_type, built_in_type_names};
use shaderscope_tree::assist::{Meaning, Vocabulary};
use shaderscope_tree::intrinsic::{Overload, Use};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Direction, Storage, Symbol, Tree, VariableId};

impl Vocabulary for Profile {
    fn built_ins(&self, tree: &mut Tree, only: Option<&str>) -> Vec<Meaning> {
        let mut meanings = Vec::new();
        for keyword in Keyword::ALL {
            if self.has(keyword.feature()) {
                meanings.push(Meaning::new(keyword.text(), "keyword"));
            }
        }
        for name in built_in_type_names(self) {
            meanings.push(Meaning::new(&name, "type"));
        }
        for row in layers(self).flat_map(|layer| layer.variables) {
            if self.has(row.feature) {
                meanings.push(built_in_variable(self, tree, row));
            }
        }
        for row in layers(self).flat_map(|layer| layer.functions) {
            if self.has(row.feature) && only.is_none_or(|only| only == row.name) {
                meanings.extend(built_in_function(self, tree, row));
            }
        }
        meanings
    }

    fn built_in_type(&self, name: &str) -> Option<Type> {
        let mut variables = layers(self).flat_map(|layer| layer.variables);
        let variable = variables.find(|row| row.name == name);
        let (ty, _) = built_in_type(variable.map_or(name, |row| row.ty), self)?;
        Some(ty)
    }

    fn typed_name(&self, tree: &Tree, name: &str, ty: Type) -> String {
        format!("{} {name}", self.type_name(tree, ty))
    }

    fn declaration(&self, tree: &Tree, name: &str, symbol: Symbol) -> Option<String> {
        match symbol {
            Symbol::Variable(variable) => Some(variable_declaration(self, tree, variable)),
            Symbol::Member(..) => Some(self.typed_name(tree, name, tree.type_of(symbol)?)),
            Symbol::Function(id) => {
                let head = self.typed_name(tree, name, tree[id].result);
                let mut parameters = Vec::new();
                for &parameter in &tree[id].parameters {
                    parameters.push(variable_declaration(self, tree, parameter));
                }
                Some(format!("{head}({})", parameters.join(", ")))
            }
            Symbol::Type(_) => Some(format!("struct {name}")),
            Symbol::Block(_) => None,
        }
    }

    fn lane_names(&self) -> &'static [&'static str] {
        &["xyzw", "rgba", "stpq"]
    }
}

fn built_in_variable(profile: &Profile, tree: &Tree, row: &VariableRow) -> Meaning {
    // A Shadertoy channel may have got another type than its row's, from a use or from the options.
    let in_tree = tree.variables.iter().find(|(_, variable)| {
        variable.span.file.is_none() && &tree.names[variable.name] == row.name
    });
    let ty = match in_tree {
        Some((_, variable)) => profile.type_name(tree, variable.ty),
        None => row.ty.into(),
    };
    Meaning {
        signatures: vec![format!("{ty} {}", row.name)],
        help: help::by_name(row.name).map(String::from),
        ..Meaning::new(row.name, "variable")
    }
}

/// `None` if the language lacks the types of all the row's overloads.
fn built_in_function(profile: &Profile, tree: &mut Tree, row: &FunctionRow) -> Option<Meaning> {
    let mut overloads = Vec::new();
    row.expand(profile, &mut tree.types, |overload| {
        overloads.push(overload)
    });
    if overloads.is_empty() {
        return None;
    }
    let signatures = overloads
        .iter()
        .map(|overload| signature(profile, tree, overload));
    Some(Meaning {
        signatures: signatures.collect(),
        help: help::of_function(row).map(String::from),
        ..Meaning::new(row.name, "function")
    })
}

fn signature(profile: &Profile, tree: &Tree, overload: &Overload) -> String {
    let mut parameters = Vec::new();
    for parameter in &overload.parameters {
        let direction = if parameter.usage == Use::Out {
            "out "
        } else {
            ""
        };
        parameters.push(format!(
            "{direction}{}",
            profile.type_name(tree, parameter.ty)
        ));
    }
    let head = profile.typed_name(tree, overload.name, overload.result);
    format!("{head}({})", parameters.join(", "))
}

fn variable_declaration(profile: &Profile, tree: &Tree, id: VariableId) -> String {
    let variable = &tree[id];
    let storage = match variable.storage {
        Storage::Local | Storage::Private | Storage::Parameter(Direction::In) => "",
        Storage::Input => "in ",
        Storage::Output | Storage::Parameter(Direction::Out) => "out ",
        Storage::Parameter(Direction::InOut) => "inout ",
        Storage::Uniform => "uniform ",
        Storage::Buffer => "buffer ",
        Storage::Shared => "shared ",
    };
    let typed_name = profile.typed_name(tree, &tree.names[variable.name], variable.ty);
    format!("{storage}{}", typed_name.trim_end())
}

#[cfg(test)]
mod tests;
