//! Prints a module: its header and declarations here, its instructions in [`code`].

mod code;
mod names;
mod terms;
mod used_types;

pub use names::value_names;

use super::is_reserved;
use super::tokens::quote;
use crate::*;
use names::{as_word, distinct_words};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// With the sources, a comment says where each inlined construct was called from.
    pub sources: Option<&'a Sources>,
    /// Print the source variables and the `bind` markers.
    pub variables: bool,
    /// Print every span, scope and inlined call.
    pub locations: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub text: String,
    /// For each line of the text, the instruction that starts on it.
    pub lines: Vec<Option<Inst>>,
    /// The lines of each function, counted from 0.
    pub functions: Vec<(Function, std::ops::Range<usize>)>,
}

/// Everything in the module that bears on its meaning.
pub fn print(module: &Module) -> String {
    listing(module, Options::default()).text
}

pub fn listing(module: &Module, options: Options) -> Listing {
    let mut printer = Printer::new(module, options);
    printer.header();
    printer.type_declarations();
    printer.debug_tables();
    printer.paragraph();
    module[module.globals]
        .insts
        .iter()
        .for_each(|&inst| printer.inst(inst, None));
    module
        .function_order
        .iter()
        .for_each(|&function| printer.function(function));
    printer.listing
}

/// One instruction, without its regions. It takes as long as naming all of the module's values does.
pub fn inst_text(module: &Module, inst: Inst) -> String {
    Printer::new(
        module,
        Options {
            variables: true,
            ..Options::default()
        },
    )
    .head(inst)
}

/// A type, for a message.
pub fn type_text(module: &Module, ty: Type) -> String {
    Printer::unnamed(module, Options::default()).ty(ty)
}

/// A value of a data type, for a message or a debugger.
pub fn constant_text(module: &Module, ty: Type, components: &[Bits]) -> String {
    Printer::unnamed(module, Options::default()).constant(ty, components)
}

struct Printer<'a> {
    module: &'a Module,
    options: Options<'a>,
    values: SideTable<Value, String>,
    functions: FxHashMap<Function, String>,
    variables: FxHashMap<SourceVariable, String>,
    declared_types: Vec<Type>,
    type_names: FxHashMap<Type, String>,
    needing_labels: FxHashSet<Inst>,
    /// Of the constructs around the line being printed.
    open_labels: FxHashMap<Inst, String>,
    printed_regions: FxHashSet<Region>,
    depth: usize,
    wants_blank_line: bool,
    listing: Listing,
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

impl<'a> Printer<'a> {
    fn unnamed(module: &'a Module, options: Options<'a>) -> Self {
        Self {
            module,
            options,
            values: Default::default(),
            functions: Default::default(),
            variables: Default::default(),
            declared_types: Default::default(),
            type_names: Default::default(),
            needing_labels: Default::default(),
            open_labels: Default::default(),
            printed_regions: Default::default(),
            depth: 0,
            wants_blank_line: false,
            listing: Listing::default(),
        }
    }

    fn new(module: &'a Module, options: Options<'a>) -> Self {
        let declared_types = used_types::declared_types(module, options.variables);
        let types = declared_types
            .iter()
            .map(|&ty| (ty, module.types.as_struct(ty).and_then(|found| found.name)));
        let mut type_names = distinct_words(module, types.collect());
        type_names
            .values_mut()
            .filter(|name| is_reserved(name))
            .for_each(|name| *name = quote(name));
        let functions = module
            .function_order
            .iter()
            .map(|&function| (function, module[function].name));
        let variables = module.source_variables.iter().filter(|_| options.variables);
        Self {
            values: names::value_names(module),
            functions: distinct_words(module, functions.collect()),
            variables: distinct_words(
                module,
                variables
                    .map(|(id, variable)| (id, Some(variable.name)))
                    .collect(),
            ),
            needing_labels: names::needing_labels(module),
            declared_types,
            type_names,
            ..Self::unnamed(module, options)
        }
    }

    fn line(&mut self, text: &str, inst: Option<Inst>) {
        if std::mem::take(&mut self.wants_blank_line) {
            self.line("", None);
        }
        self.listing
            .text
            .extend(std::iter::repeat_n("  ", self.depth).chain([text, "\n"]));
        self.listing.lines.push(inst);
    }

    fn paragraph(&mut self) {
        self.wants_blank_line = !self.listing.lines.is_empty();
    }

    fn header(&mut self) {
        let (module, header) = (self.module, &self.module.header);
        let mut lines = Vec::new();
        lines.extend(
            header
                .version
                .map(|(major, minor)| format!("version {major}.{minor}")),
        );
        lines.extend(
            header
                .capabilities
                .iter()
                .map(|capability| format!("capability {capability:?}")),
        );
        lines.extend(
            header
                .extensions
                .iter()
                .map(|extension| format!("extension {}", quote(extension))),
        );
        lines.extend(
            header
                .memory_model
                .map(|(addressing, memory)| format!("memory_model {addressing:?} {memory:?}")),
        );
        lines.extend((module.origin == Origin::LowerLeft).then(|| "origin lower_left".into()));
        lines.extend(
            module
                .entry_points
                .iter()
                .map(|entry| self.entry_point(entry)),
        );
        lines.iter().for_each(|line| self.line(line, None));
    }

    fn entry_point(&self, entry: &EntryPoint) -> String {
        let mut text = format!(
            "entry {:?} {}",
            entry.stage,
            self.function_name(entry.function)
        );
        if self.functions.get(&entry.function) != Some(&as_word(&self.module.names[entry.name])) {
            text += &format!(" as {}", as_word(&self.module.names[entry.name]));
        }
        if !entry.modes.is_empty() {
            text += &format!(
                " [{}]",
                list(
                    entry
                        .modes
                        .iter()
                        .map(|mode| self.applied(mode.mode, &mode.operands))
                )
            );
        }
        if !entry.interface.is_empty() {
            text += &format!(
                " interface {}",
                list(entry.interface.iter().map(|&value| self.value(value)))
            );
        }
        text
    }

    fn type_declarations(&mut self) {
        let types = &self.module.types;
        self.paragraph();
        for ty in std::mem::take(&mut self.declared_types) {
            match types.kind(ty) {
                TypeKind::Struct(id) => self.struct_declaration(ty, &types[id]),
                TypeKind::Opaque(id) => {
                    let definition = self.opaque(&types[id].instruction, &[])
                        + &self.decorations(&types[id].decorations);
                    self.line(&format!("type {} = {definition}", self.ty(ty)), None);
                }
                _ => {}
            }
        }
    }

    fn struct_declaration(&mut self, ty: Type, definition: &StructType) {
        self.paragraph();
        self.line(
            &format!(
                "struct {}{} {{",
                self.ty(ty),
                self.decorations(&definition.decorations)
            ),
            None,
        );
        for member in &definition.members {
            let name = member
                .name
                .map_or("_".into(), |name| match &self.module.names[name] {
                    "_" => quote("_"),
                    name => as_word(name),
                });
            let offset = member
                .offset
                .map(|offset| format!(" offset {offset}"))
                .unwrap_or_default();
            self.line(
                &format!(
                    "  {name}: {}{offset}{}",
                    self.ty(member.ty),
                    self.decorations(&member.decorations)
                ),
                None,
            );
        }
        self.line("}", None);
    }

    fn debug_tables(&mut self) {
        let module = self.module;
        self.paragraph();
        if self.options.locations {
            for (id, scope) in module.scopes.iter() {
                let location = self.location(Location {
                    span: scope.span,
                    scope: scope.parent,
                    inlined_at: None,
                });
                self.line(
                    &format!(
                        "scope {} {}{location}",
                        id.index(),
                        as_word(&module.names[scope.function])
                    ),
                    None,
                );
            }
            for (id, &location) in module.call_sites.iter() {
                self.line(
                    &format!("call {}{}", id.index(), self.location(location)),
                    None,
                );
            }
        }
        if self.options.variables {
            for (id, variable) in module.source_variables.iter() {
                let position = variable
                    .parameter
                    .map(|index| format!(" parameter {index}"))
                    .unwrap_or_default();
                let location = self.location(Location {
                    span: variable.span,
                    scope: variable.scope,
                    inlined_at: None,
                });
                self.line(
                    &format!(
                        "variable {}: {}{position}{location}",
                        self.variables[&id],
                        self.ty(variable.ty)
                    ),
                    None,
                );
            }
        }
    }

    /// Empty unless locations are asked for.
    fn location(&self, location: Location) -> String {
        if !self.options.locations {
            return String::new();
        }
        let Span { file, start, end } = location.span;
        let fields = [
            file.map(|file| format!("file {} bytes {start} {end}", file.index())),
            location
                .scope
                .map(|scope| format!("scope {}", scope.index())),
            location
                .inlined_at
                .map(|call| format!("call {}", call.index())),
        ];
        format!(" at({})", list(fields.into_iter().flatten()))
    }

    fn function_name(&self, function: Function) -> String {
        self.functions
            .get(&function)
            .cloned()
            .unwrap_or_else(|| as_word(self.module.function_name(function)))
    }

    fn function(&mut self, function: Function) {
        let (module, data) = (self.module, &self.module[function]);
        let parameters = list(
            module
                .parameters(function)
                .iter()
                .map(|&parameter| self.definition(parameter)),
        );
        let mut head = format!("fn {}({parameters})", self.function_name(function));
        if data.result != Type::VOID {
            head += &format!(" -> {}", self.ty(data.result));
        }
        head.extend(
            data.control
                .iter_names()
                .map(|(name, _)| format!(" {}", name.to_lowercase())),
        );
        head += &(self.decorations(&data.decorations) + &self.location(data.location));
        self.paragraph();
        self.line(
            &(head
                + if module.is_imported(function) {
                    ""
                } else {
                    " {"
                }),
            None,
        );
        let first_line = self.listing.lines.len() - 1;
        if !module.is_imported(function) {
            self.region(data.body, None, None);
            self.line("}", None);
        }
        self.listing
            .functions
            .push((function, first_line..self.listing.lines.len()));
    }
}
