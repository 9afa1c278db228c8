//! Reads a SPIR-V module into the IR.
//!
//! Structured control flow becomes regions, and phis become the results of constructs and the
//! parameters of loops. What the operation table or the type system lacks is carried through
//! opaque, so that nothing is lost.
//!
//! The steps are those of [`import`]: split the words into instructions, read the debug info, then
//! the globals, the functions' signatures and their bodies, and last validate the IR.

mod annotations;
mod blocks;
mod constants;
mod control;
mod debug;
mod entry_points;
mod escapes;
mod expansions;
mod functions;
mod globals;
mod images;
mod opaque;
mod operations;
mod signedness;
mod types;

use crate::binary::{Binary, Error, Instruction};
use crate::text::{Assembly, assemble};
use rspirv::spirv::Op;
use shaderscope_ir::{
    Builder, Diagnostic, FileId, Function, Id, Location, Module, Name, Region, Sources, Type, Value,
};

/// Reads a binary module. The source files that its debug info names are added to `sources`.
pub fn import_words(words: &[u32], sources: &mut Sources) -> Result<Module, Diagnostic> {
    Ok(import(words, None, sources)?)
}

/// As [`import_words`], for assembly text. An instruction that has no line of debug info gets its
/// own text as span.
pub fn import_text(file: FileId, sources: &mut Sources) -> Result<Module, Diagnostic> {
    let assembly = assemble(&sources[file].text, file)?;
    let located = |error: Error| Diagnostic::error(assembly.span(error.word), error.message);
    let mut module = import(&assembly.words, Some(&assembly), sources).map_err(located)?;
    module.header.assembly = Some(file);
    Ok(module)
}

type Outcome<T = ()> = Result<T, Error>;

fn import(words: &[u32], assembly: Option<&Assembly>, sources: &mut Sources) -> Outcome<Module> {
    let binary = Binary::read(words)?;
    let mut module = Module::default();
    module.header.version = Some((1, binary.minor_version));
    let debug = debug::DebugInfo::read(&binary, assembly, &mut module, sources)?;
    let mut importer = Importer {
        binary: &binary,
        region: module.globals,
        module,
        location: Location::default(),
        offset: 0,
        offsets: Vec::new(),
        entities: vec![None; binary.bound as usize],
        annotations: annotations::Annotations::of(&binary),
        type_facts: Default::default(),
        constant_components: 0,
        debug,
    };
    let first_function = binary
        .instructions
        .iter()
        .position(|instruction| instruction.opcode == Op::Function);
    let (globals, functions) = binary
        .instructions
        .split_at(first_function.unwrap_or(binary.instructions.len()));
    importer.globals(globals)?;
    let functions = importer.declare_functions(functions)?;
    importer.finish_globals(globals)?;
    for (function, instructions) in functions {
        importer.function(function, instructions)?;
    }
    importer.validate()?;
    Ok(importer.module)
}

/// What an id has become.
#[derive(Clone, Copy)]
enum Entity {
    Type(Type),
    Value(Value),
    Function(Function),
}

struct Importer<'a> {
    binary: &'a Binary<'a>,
    module: Module,
    /// Where the next IR instruction goes.
    region: Region,
    /// The source location that it gets.
    location: Location,
    /// The word at which the SPIR-V instruction being read starts.
    offset: usize,
    /// For each IR instruction, the word of the SPIR-V instruction that it came from. It is filled
    /// in by [`Self::visit`].
    offsets: Vec<u32>,
    /// What each id has become so far.
    entities: Vec<Option<Entity>>,
    annotations: annotations::Annotations<'a>,
    type_facts: types::TypeFacts,
    /// How many components all the constants so far have.
    constant_components: usize,
    debug: debug::DebugInfo,
}

impl Importer<'_> {
    fn builder(&mut self) -> Builder<'_> {
        Builder {
            module: &mut self.module,
            region: self.region,
            location: self.location,
        }
    }

    /// Moves on to `instruction`. The IR and the errors that are made from now on are attributed to
    /// it.
    fn visit(&mut self, instruction: &Instruction) {
        self.offsets
            .resize(self.module.insts.len(), self.offset as u32);
        self.offset = instruction.offset;
        self.location = self.debug.location(instruction);
    }

    fn error(&self, message: impl Into<String>) -> Error {
        Error::new(self.offset, message)
    }

    fn text(&mut self, words: &[u32]) -> Name {
        self.module
            .names
            .intern(&crate::words::decode_string(words))
    }

    /// The error for an id that is not the kind of thing `expected`, or not yet.
    fn misuse(&self, id: u32, expected: &str) -> Error {
        let found = self
            .binary
            .definition(id)
            .map(Instruction::name)
            .unwrap_or_default();
        self.error(format!(
            "expected {expected} that is defined before this use, found the id of an `{found}`"
        ))
    }

    fn ty(&self, id: u32) -> Outcome<Type> {
        match self.entities[id as usize] {
            Some(Entity::Type(ty)) => Ok(ty),
            _ => Err(self.misuse(id, "a type")),
        }
    }

    fn result_type(&self, instruction: &Instruction) -> Outcome<Type> {
        instruction
            .result_type
            .map_or(Ok(Type::VOID), |id| self.ty(id))
    }

    fn value(&mut self, id: u32) -> Outcome<Value> {
        match (self.entities[id as usize], self.binary.definition(id)) {
            (Some(Entity::Value(value)), _) => Ok(value),
            (_, Some(undefined)) if undefined.opcode == Op::Undef => {
                Ok(self.module.undefined(self.result_type(undefined)?))
            }
            _ => Err(self.misuse(id, "a value")),
        }
    }

    fn function_named(&self, id: u32) -> Outcome<Function> {
        match self.entities[id as usize] {
            Some(Entity::Function(function)) => Ok(function),
            _ => Err(self.misuse(id, "a function")),
        }
    }

    fn record(&mut self, instruction: &Instruction, entity: Entity) {
        if let Some(id) = instruction.result {
            self.entities[id as usize] = Some(entity);
        }
    }

    /// Runs the IR's validator, and points its error at the SPIR-V instruction that the faulty IR
    /// came from.
    fn validate(&mut self) -> Outcome {
        self.offsets
            .resize(self.module.insts.len(), self.offset as u32);
        let Err(invalid) = shaderscope_ir::validate(&self.module) else {
            return Ok(());
        };
        if let Some(inst) = invalid.inst {
            return Err(Error::new(
                self.offsets[inst.index()] as usize,
                invalid.message,
            ));
        }
        let entry_point = self
            .binary
            .instructions
            .iter()
            .find(|instruction| instruction.opcode == Op::EntryPoint);
        let word = entry_point.map_or(0, |instruction| instruction.offset);
        Err(Error::new(word, invalid.to_string()))
    }
}
