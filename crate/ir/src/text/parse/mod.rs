//! A recursive descent parser for a module: its header and declarations here, its instructions in
//! [`code`].
//!
//! Functions, structs and globals may be named before they are defined, so a first look at the
//! tokens makes an empty one of each. A local value that is used too early gets its id at that use,
//! and the validator objects.

mod code;
mod constant;
mod cursor;
mod debug;
mod types;

pub(super) use constant::quiet_nan;
pub(super) use types::shaped_type;

use super::tokens::{Kind, Token, tokenize};
use crate::{
    Diagnostic, EntryPoint, ExecutionMode, FileId, Function, Inst, Module, Name, Origin, SideTable,
    SourceVariable, Sources, StructType, Type, Value,
};
use cursor::error;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::FunctionControl;

/// The error is boxed to keep the frames of the recursive descent small.
type Parsed<T> = Result<T, Box<Diagnostic>>;

/// Reads one of `sources` as IR text. Each instruction's span is its place in that text, unless it
/// has an `at(…)` that points into another of the sources. The module is not validated.
#[allow(clippy::result_large_err)]
pub fn parse(sources: &Sources, file: FileId) -> Result<Module, Diagnostic> {
    let mut parser = Parser {
        sources,
        file,
        tokens: tokenize(&sources[file].text, file).map_err(|error| *error)?,
        at: 0,
        module: Module::default(),
        names: Declared::default(),
        open: Vec::new(),
        term_depth: 0,
        type_depths: SideTable::default(),
        constant_components: 0,
    };
    parser.module().map_err(|error| *error)?;
    Ok(parser.module)
}

struct Parser<'a> {
    sources: &'a Sources,
    file: FileId,
    tokens: Vec<Token<'a>>,
    /// The index of the next token.
    at: usize,
    module: Module,
    names: Declared<'a>,
    /// The constructs around the instruction being read, outermost first.
    open: Vec<Inst>,
    /// How many types and constants are open around the one being read.
    term_depth: usize,
    /// How deep each type nests. A chain of declarations can nest deeply without any one of them
    /// doing so.
    type_depths: SideTable<Type, usize>,
    /// How many components the constants that were written short have been filled to.
    constant_components: usize,
}

/// What each name in the text stands for.
#[derive(Default)]
struct Declared<'a> {
    functions: FxHashMap<Name, Function>,
    types: FxHashMap<Name, Type>,
    variables: FxHashMap<Name, SourceVariable>,
    globals: FxHashMap<&'a str, Value>,
    locals: FxHashMap<&'a str, Value>,
    /// Values that have been named and not yet defined, with the place that first named them.
    awaited_values: FxHashMap<Value, Token<'a>>,
    /// Structs whose members have not been read yet.
    awaited_structs: FxHashSet<Type>,
}

fn defined_twice(token: Token) -> Box<Diagnostic> {
    error(token.span, format!("`{}` is defined twice", token.text))
}

/// Fails if declaring the token's name has displaced an `earlier` meaning.
fn require_new<T>(earlier: Option<T>, token: Token) -> Parsed<()> {
    match earlier {
        Some(_) => Err(defined_twice(token)),
        None => Ok(()),
    }
}

impl Parser<'_> {
    fn module(&mut self) -> Parsed<()> {
        self.declare_ahead()?;
        self.skip_line_ends();
        while self.peek().kind != Kind::End {
            self.item()?;
            self.end_line()?;
        }
        self.require_defined(|_| true)
    }

    /// The first look at the tokens, which finds the globals, functions and structs.
    fn declare_ahead(&mut self) -> Parsed<()> {
        let mut depth = 0;
        let mut starts_line = true;
        while self.peek().kind != Kind::End {
            let token = self.take();
            match (token.kind, token.text) {
                (Kind::Symbol, "{" | "(" | "[") => depth += 1,
                (Kind::Symbol, "}" | ")" | "]") => depth -= 1,
                _ if depth != 0 || !starts_line => {}
                (Kind::Value, text) => {
                    let value = self.awaited_value(token);
                    require_new(self.names.globals.insert(text, value), token)?;
                }
                (Kind::Word, "fn") => {
                    let (name, token) = self.name()?;
                    let function =
                        self.module
                            .add_function(Some(name), Type::VOID, token.span.into());
                    require_new(self.names.functions.insert(name, function), token)?;
                }
                (Kind::Word, "struct") => {
                    let (name, token) = self.name()?;
                    let ty = self.module.types.add_struct(StructType::default());
                    self.names.awaited_structs.insert(ty);
                    require_new(self.names.types.insert(name, ty), token)?;
                }
                _ => {}
            }
            starts_line = token.kind == Kind::LineEnd;
        }
        self.at = 0;
        Ok(())
    }

    /// Fails at the first awaited value that `is_due` says should have been defined by now.
    fn require_defined(&self, is_due: impl Fn(&Token) -> bool) -> Parsed<()> {
        let awaited = self.names.awaited_values.values();
        let missing = awaited.filter(|token| is_due(token));
        match missing.min_by_key(|token| token.span) {
            Some(token) => Err(error(
                token.span,
                format!("`%{}` is never defined", token.text),
            )),
            None => Ok(()),
        }
    }

    fn item(&mut self) -> Parsed<()> {
        let first = self.peek();
        let read = match (first.kind, first.text) {
            (Kind::Word, "version") => Self::version,
            (Kind::Word, "capability") => Self::capability,
            (Kind::Word, "extension") => Self::extension,
            (Kind::Word, "memory_model") => Self::memory_model,
            (Kind::Word, "origin") => Self::origin,
            (Kind::Word, "entry") => Self::entry_point,
            (Kind::Word, "struct") => Self::struct_declaration,
            (Kind::Word, "type") => Self::opaque_type,
            (Kind::Word, "scope") => Self::scope,
            (Kind::Word, "call") => Self::call_site,
            (Kind::Word, "variable") => Self::source_variable,
            (Kind::Word, "fn") => Self::function,
            (Kind::Value, _) | (Kind::Word, "opaque") => return self.inst(self.module.globals),
            _ => return Err(self.expected("`fn`, `struct`, `entry` or a global")),
        };
        self.take();
        read(self)
    }

    fn version(&mut self) -> Parsed<()> {
        let numbers = self.peek().text.split_once('.');
        let version = numbers.and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
        self.module.header.version =
            Some(version.ok_or_else(|| self.expected("a version such as `1.3`"))?);
        self.take();
        Ok(())
    }

    fn capability(&mut self) -> Parsed<()> {
        if self.peek().kind == Kind::Number {
            let number = self.count()?;
            self.module.header.newer_capabilities.push(number);
            return Ok(());
        }
        let capability = self.spelled("a capability")?;
        self.module.header.capabilities.push(capability);
        Ok(())
    }

    fn extension(&mut self) -> Parsed<()> {
        let (name, _) = self.name()?;
        let extension = self.module.names[name].into();
        self.module.header.extensions.push(extension);
        Ok(())
    }

    fn memory_model(&mut self) -> Parsed<()> {
        self.module.header.memory_model = Some((
            self.spelled("an addressing model")?,
            self.spelled("a memory model")?,
        ));
        Ok(())
    }

    fn origin(&mut self) -> Parsed<()> {
        let origin = self.eat_one_of(&[
            ("lower_left", Origin::LowerLeft),
            ("upper_left", Origin::UpperLeft),
        ]);
        self.module.origin = origin.ok_or_else(|| self.expected("`lower_left` or `upper_left`"))?;
        Ok(())
    }

    fn entry_point(&mut self) -> Parsed<()> {
        let stage = self.spelled("a stage such as `Fragment`")?;
        let (function, own_name) = self.function_name()?;
        let name = if self.eat("as") {
            self.name()?.0
        } else {
            own_name
        };
        let mode = |parser: &mut Self| {
            Ok(ExecutionMode {
                mode: parser.spelled("an execution mode")?,
                operands: parser.operands(None)?,
            })
        };
        let modes = if self.eat("[") {
            self.list("]", mode)?
        } else {
            Vec::new()
        };
        let mut interface = Vec::new();
        if self.eat("interface") {
            interface.push(self.value()?);
            while self.eat(",") {
                interface.push(self.value()?);
            }
        }
        self.module.entry_points.push(EntryPoint {
            name,
            stage,
            function,
            modes,
            interface,
        });
        Ok(())
    }

    fn function_name(&mut self) -> Parsed<(Function, Name)> {
        let (name, token) = self.name()?;
        match self.names.functions.get(&name) {
            Some(&function) => Ok((function, name)),
            None => Err(error(
                token.span,
                format!("there is no function `{}`", token.text),
            )),
        }
    }

    fn function(&mut self) -> Parsed<()> {
        let (function, _) = self.function_name()?;
        let body = self.module[function].body;
        self.expect("(")?;
        self.list(")", |parser| parser.parameter(body))?;
        if self.eat("->") {
            self.module[function].result = self.ty()?;
        }
        while let Some(control) = FunctionControl::from_name(&self.peek().text.to_uppercase()) {
            self.module[function].control |= control;
            self.take();
        }
        self.module[function].decorations = self.decorations()?;
        self.module[function].location = self.location(self.module[function].location.span)?;
        if self.sees("{") {
            let start = self.peek();
            self.region(body)?;
            if self.module.is_imported(function) {
                return Err(error(
                    self.since(start),
                    "a function's body needs at least a `return`",
                ));
            }
        }
        let locals = std::mem::take(&mut self.names.locals);
        let is_awaited = |value| self.names.awaited_values.contains_key(value);
        if locals.values().any(is_awaited) {
            self.require_defined(|token| locals.contains_key(token.text))?;
        }
        Ok(())
    }
}
