//! The keywords, types, variables and functions that the program's language has.

use super::{Meaning, Query, help};
use crate::builtins::{FunctionRow, Overload, Use, layers};
use crate::profile::words::Keyword;
use crate::tree::Tree;
use crate::types::built_in_type_names;

impl Query<'_> {
    pub(super) fn add_built_ins(&mut self) {
        let profile = self.tree.profile;
        for keyword in Keyword::ALL
            .iter()
            .filter(|keyword| profile.has(keyword.feature()))
        {
            self.add(Meaning::new(keyword.text(), "keyword"));
        }
        for name in built_in_type_names(&profile) {
            self.add(Meaning::new(&name, "type"));
        }
        for row in layers(&profile)
            .flat_map(|layer| layer.variables)
            .filter(|row| profile.has(row.feature))
        {
            // A channel's type is its row's only until a use or the request says otherwise.
            let made = self.tree.variables.iter().find(|(_, variable)| {
                variable.span.file.is_none() && &self.tree.names[variable.name] == row.name
            });
            let ty = made.map_or(row.ty.into(), |(_, variable)| {
                self.tree.type_name(variable.ty)
            });
            let (signatures, help) = (
                vec![format!("{ty} {}", row.name)],
                help::by_name(row.name).map(String::from),
            );
            self.add(Meaning {
                signatures,
                help,
                ..Meaning::new(row.name, "variable")
            });
        }
        for row in layers(&profile).flat_map(|layer| layer.functions) {
            if profile.has(row.feature) && self.wants(row.name) {
                self.add_function(row);
            }
        }
    }

    fn add_function(&mut self, row: &'static FunctionRow) {
        let mut overloads = Vec::new();
        row.expand(&self.tree.profile, &mut self.tree.types, |overload| {
            overloads.push(overload)
        });
        let signatures: Vec<_> = overloads
            .iter()
            .map(|overload| signature(self.tree, overload))
            .collect();
        if !signatures.is_empty() {
            let help = help::of_function(row).map(String::from);
            self.add(Meaning {
                signatures,
                help,
                ..Meaning::new(row.name, "function")
            });
        }
    }
}

fn signature(tree: &Tree, overload: &Overload) -> String {
    let parameters = overload.parameters.iter().map(|parameter| {
        let direction = if parameter.usage == Use::Out {
            "out "
        } else {
            ""
        };
        format!("{direction}{}", tree.type_name(parameter.ty))
    });
    format!(
        "{} {}({})",
        tree.type_name(overload.result),
        overload.row.name,
        parameters.collect::<Vec<_>>().join(", ")
    )
}
