//! Prints a module: its header and declarations here, its instructions in [`code`].

mod code;
mod names;
mod terms;
mod used_types;

pub use names::value_names;

use super::is_reserved;
use super::tokens::quote;
use crate::{
    Bits, EntryPoint, Function, Id, Inst, Location, Module, Origin, Region, SideTable,
    SourceVariable, Sources, Span, StructType, Type, TypeKind, Value,
};
use names::{as_word, distinct_words};
use rustc_hash::{FxHashMap, FxHashSet};

/// What to print besides the code.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// With the sources, a comment says where each inlined construct was called from.
    pub sources: Option<&'a Sources>,
    /// Print the source variables and the `bind` markers.
    pub variables: bool,
    /// Print every span, scope and inlined call.
    pub locations: bool,
}

/// A module's text, and the way back from its lines to the module.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub text: String,
    /// For each line of the text, the instruction that starts on it.
    pub lines: Vec<Option<Inst>>,
    /// The lines of each function, counted from 0.
    pub functions: Vec<(Function, std::ops::Range<usize>)>,
    /// What the text calls each function.
    pub function_names: FxHashMap<Function, String>,
    /// What the text calls each value, after its `%`.
    pub value_names: SideTable<Value, String>,
}

/// The text of everything in the module that bears on its meaning.
pub fn print(module: &Module) -> String {
    listing(module, Options::default()).text
}

/// As [`print`], with options, and with what each line shows.
pub fn listing(module: &Module, options: Options) -> Listing {
    let mut printer = Printer::new(module, options);
    printer.header();
    printer.type_declarations();
    printer.debug_tables();
    printer.paragraph();
    for &inst in &module[module.globals].insts {
        printer.inst(inst, None);
    }
    for &function in &module.function_order {
        printer.function(function);
    }
    Listing {
        function_names: printer.functions,
        value_names: printer.values,
        ..printer.listing
    }
}

/// One instruction, without its regions. It takes as long as naming all of the module's values
/// does.
pub fn inst_text(module: &Module, inst: Inst) -> String {
    let options = Options {
        variables: true,
        ..Options::default()
    };
    Printer::new(module, options).head(inst)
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
    /// What the text calls each value, function and source variable.
    values: SideTable<Value, String>,
    functions: FxHashMap<Function, String>,
    variables: FxHashMap<SourceVariable, String>,
    declared_types: Vec<Type>,
    type_names: FxHashMap<Type, String>,
    /// The constructs that some jump has to name.
    needing_labels: FxHashSet<Inst>,
    /// The labels of the constructs around the line being printed.
    open_labels: FxHashMap<Inst, String>,
    /// Broken IR may have a region inside itself, which must not be printed for ever.
    printed_regions: FxHashSet<Region>,
    /// The indentation, in levels.
    depth: usize,
    wants_blank_line: bool,
    listing: Listing,
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

impl<'a> Printer<'a> {
    /// A printer that has chosen no names, which is enough for types and constants.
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
        for name in type_names.values_mut() {
            if is_reserved(name) {
                *name = quote(name);
            }
        }
        let functions = module
            .function_order
            .iter()
            .map(|&function| (function, module[function].name));
        let mut variables = Vec::new();
        if options.variables {
            for (id, variable) in module.source_variables.iter() {
                variables.push((id, Some(variable.name)));
            }
        }
        Self {
            values: names::value_names(module),
            functions: distinct_words(module, functions.collect()),
            variables: distinct_words(module, variables),
            needing_labels: names::needing_labels(module),
            declared_types,
            type_names,
            ..Self::unnamed(module, options)
        }
    }

    fn line(&mut self, text: &str, inst: Option<Inst>) {
        if self.wants_blank_line {
            self.wants_blank_line = false;
            self.line("", None);
        }
        for _ in 0..self.depth {
            self.listing.text.push_str("  ");
        }
        self.listing.text.push_str(text);
        self.listing.text.push('\n');
        self.listing.lines.push(inst);
    }

    /// Puts a blank line before the next line, if there is a next one and it is not the first.
    fn paragraph(&mut self) {
        self.wants_blank_line = !self.listing.lines.is_empty();
    }

    fn header(&mut self) {
        let module = self.module;
        let header = &module.header;
        if let Some((major, minor)) = header.version {
            self.line(&format!("version {major}.{minor}"), None);
        }
        for capability in &header.capabilities {
            crate::leave_to_full_module();
            self.line(&format!("capability {capability:?}"), None);
        }
        for number in &header.newer_capabilities {
            self.line(&format!("capability {number}"), None);
        }
        for extension in &header.extensions {
            self.line(&format!("extension {}", quote(extension)), None);
        }
        if let Some((addressing, memory)) = header.memory_model {
            self.line(&format!("memory_model {addressing:?} {memory:?}"), None);
        }
        if module.origin == Origin::LowerLeft {
            self.line("origin lower_left", None);
        }
        for entry in &module.entry_points {
            self.line(&self.entry_point(entry), None);
        }
    }

    fn entry_point(&self, entry: &EntryPoint) -> String {
        let function = self.function_name(entry.function);
        let mut text = format!("entry {:?} {function}", entry.stage);
        let name = as_word(&self.module.names[entry.name]);
        if self.functions.get(&entry.function) != Some(&name) {
            text += &format!(" as {name}");
        }
        if !entry.modes.is_empty() {
            let modes = entry
                .modes
                .iter()
                .map(|mode| self.applied(mode.mode, &mode.operands));
            text += &format!(" [{}]", list(modes));
        }
        if !entry.interface.is_empty() {
            let globals = entry.interface.iter().map(|&value| self.value(value));
            text += &format!(" interface {}", list(globals));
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
        let decorations = self.decorations(&definition.decorations);
        self.line(&format!("struct {}{decorations} {{", self.ty(ty)), None);
        for member in &definition.members {
            // A bare `_` is a member without a name.
            let name = match member.name.map(|name| &self.module.names[name]) {
                None => "_".into(),
                Some("_") => quote("_"),
                Some(name) => as_word(name),
            };
            let offset = match member.offset {
                Some(offset) => format!(" offset {offset}"),
                None => String::new(),
            };
            let ty = self.ty(member.ty);
            let decorations = self.decorations(&member.decorations);
            self.line(&format!("  {name}: {ty}{offset}{decorations}"), None);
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
                let function = as_word(&module.names[scope.function]);
                self.line(&format!("scope {} {function}{location}", id.index()), None);
            }
            for (id, &location) in module.call_sites.iter() {
                let location = self.location(location);
                self.line(&format!("call {}{location}", id.index()), None);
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
                let name = &self.variables[&id];
                let ty = self.ty(variable.ty);
                self.line(&format!("variable {name}: {ty}{position}{location}"), None);
            }
        }
    }

    /// The ` at(…)` that ends a line. It is empty unless locations are asked for.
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
        let module = self.module;
        let data = &module[function];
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
        for (name, _) in data.control.iter_names() {
            head += &format!(" {}", name.to_ascii_lowercase());
        }
        head += &(self.decorations(&data.decorations) + &self.location(data.location));
        if !module.is_imported(function) {
            head += " {";
        }
        self.paragraph();
        self.line(&head, None);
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
