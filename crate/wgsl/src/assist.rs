//! WGSL's part in the editor's questions: its built-in names, and how it writes declarations.

use crate::builtins::{self, signature};
use crate::check::LANE_NAMES;
use crate::types::{self, Predeclared, access_name, type_name};
use crate::words::{self, ATTRIBUTES, BUILT_IN_VALUES, KEYWORDS, address_space_name};
use shaderscope_tree::assist::{Meaning, Question, Vocabulary};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Storage, Symbol, Tree, VariableId};

struct Wgsl<'a> {
    variables: &'a crate::check::Variables,
}

/// After `@` the names are attributes, and in `@builtin(` they are built-in values.
pub fn meanings(
    tree: &mut Tree,
    variables: &crate::check::Variables,
    question: Question,
) -> Vec<Meaning> {
    let text = &question.sources[question.file].text;
    let before = text
        .get(..question.offset as usize)
        .unwrap_or_default()
        .trim_end();
    let mut found = Vec::new();
    if before.ends_with('@') {
        for (name, _, _, help) in ATTRIBUTES {
            found.push(described(name, "keyword", vec![format!("@{name}")], help));
        }
    } else if before.ends_with("@builtin(") {
        for value in &BUILT_IN_VALUES {
            let signature = format!("{}: {}", value.name, type_name(tree, value.ty));
            found.push(described(
                value.name,
                "constant",
                vec![signature],
                value.help,
            ));
        }
    } else {
        return shaderscope_tree::assist::meanings(tree, &Wgsl { variables }, &[], question);
    }
    found.retain(|meaning| question.only.is_none_or(|only| only == meaning.name));
    found
}

fn described(name: &str, kind: &'static str, signatures: Vec<String>, help: &str) -> Meaning {
    Meaning {
        signatures,
        help: Some(help.into()),
        ..Meaning::new(name, kind)
    }
}

/// A vector or a matrix comes with the constructor that takes each of its lanes or columns.
fn type_meaning(name: &str) -> Meaning {
    let (columns, rows, element) = match types::predeclared(name) {
        Some(Predeclared::Complete(Type::Shaped(shape))) if shape.rows > 1 => {
            (shape.columns, shape.rows, types::scalar_name(shape.scalar))
        }
        Some(Predeclared::Shaped(columns, rows)) => (columns, rows, "T"),
        _ => return Meaning::new(name, "type"),
    };
    let mut parameters = Vec::new();
    let help = if columns == 1 {
        for lane in LANE_NAMES[0].chars().take(rows.into()) {
            parameters.push(format!("{lane}: {element}"));
        }
        format!(
            "A vector of {rows} lanes. One value fills them all, and a shorter vector gives several."
        )
    } else {
        for column in 0..columns {
            parameters.push(format!("column{column}: vec{rows}<{element}>"));
        }
        format!(
            "A matrix of {columns} columns and {rows} rows. It can also be given its numbers, column by column."
        )
    };
    let signature = format!("{name}({})", parameters.join(", "));
    described(name, "type", vec![signature], &help)
}

impl Wgsl<'_> {
    /// `let`, `var<storage, read>` and so on, with a space after it. A parameter has none.
    fn introduction(&self, tree: &Tree, id: VariableId) -> String {
        let variable = &tree[id];
        let keyword = self.variables.introducers[id].text();
        match variable.storage {
            Storage::Parameter(_) => String::new(),
            Storage::Buffer => {
                format!(
                    "var<storage, {}> ",
                    access_name(true, !variable.attributes.memory.is_read_only)
                )
            }
            storage
                if keyword == "var"
                    && storage != Storage::Local
                    && types::is_plain(variable.ty) =>
            {
                format!("var<{}> ", address_space_name(storage))
            }
            _ => format!("{keyword} "),
        }
    }
}

impl Vocabulary for Wgsl<'_> {
    fn built_ins(&self, _: &mut Tree, only: Option<&str>) -> Vec<Meaning> {
        let spaces = words::ADDRESS_SPACES.map(|(name, _)| name);
        let modes = words::ACCESS_MODES.map(|(name, _)| name);
        let plain_words = KEYWORDS.split(' ').chain(spaces).chain(modes);
        let mut meanings: Vec<Meaning> = plain_words
            .map(|word| Meaning::new(word, "keyword"))
            .collect();
        for name in types::predeclared_names() {
            meanings.push(type_meaning(&name));
        }
        for function in builtins::all() {
            if only.is_none_or(|only| only == function.name) {
                let help = match signature::legend(function.signatures, function.kinds) {
                    Some(legend) => format!("{} {legend}.", function.help),
                    None => function.help.into(),
                };
                meanings.push(described(
                    function.name,
                    "function",
                    function.overloads(),
                    &help,
                ));
            }
        }
        meanings
    }

    fn built_in_type(&self, name: &str) -> Option<Type> {
        match types::predeclared(name)? {
            Predeclared::Complete(ty) => Some(ty),
            _ => None,
        }
    }

    fn typed_name(&self, tree: &Tree, name: &str, ty: Type) -> String {
        format!("{name}: {}", type_name(tree, ty))
    }

    fn declaration(&self, tree: &Tree, name: &str, symbol: Symbol) -> Option<String> {
        match symbol {
            Symbol::Variable(id) => {
                Some(self.introduction(tree, id) + &self.typed_name(tree, name, tree[id].ty))
            }
            Symbol::Function(id) => {
                let function = &tree[id];
                let parameter = |&id: &VariableId| {
                    self.typed_name(tree, &tree.names[tree[id].name], tree[id].ty)
                };
                let parameters: Vec<String> = function.parameters.iter().map(parameter).collect();
                let head = format!("fn {name}({})", parameters.join(", "));
                Some(match function.result {
                    Type::Void => head,
                    result => format!("{head} -> {}", type_name(tree, result)),
                })
            }
            Symbol::Type(Type::Error) => None,
            Symbol::Type(ty) if type_name(tree, ty) == name => Some(format!("struct {name}")),
            Symbol::Type(ty) => Some(format!("alias {name} = {}", type_name(tree, ty))),
            Symbol::Member(..) | Symbol::Block(_) => None,
        }
    }

    fn lane_names(&self) -> &'static [&'static str] {
        LANE_NAMES
    }
}
