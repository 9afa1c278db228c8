//! Writes an IR module as SPIR-V words.
//!
//! The emitter walks the globals and then each function once, in order. SPIR-V wants its
//! instructions grouped by kind, so each goes to the [`Section`] for its kind, and the sections are
//! joined at the end. Types and constants are declared when they are first needed, and ids are
//! numbered in the order in which they are asked for.
//!
//! The module's exits must be legal already (the pass `legal-exits`): the emitter changes no
//! control flow, it only chooses the shortest way to say it.

mod annotations;
mod blocks;
mod constants;
mod control;
mod debug;
mod entry_points;
mod functions;
mod globals;
mod images;
mod integer_dot;
mod loops;
mod narrow;
mod operations;
mod plain;
mod requirements;
mod section;
mod specialization;
mod subgroups;
mod types;

pub use section::Origin;

use crate::words::{self, MAX_INSTRUCTION_WORDS};
use rspirv::spirv::{self, AddressingModel, Capability, MemoryModel};
use rustc_hash::FxHashMap;
use section::Section;
use shaderscope_ir::{
    Diagnostic, Function, IS_FIRST_MODULE, Inst, Module, Name, SideTable, Sources, Span, Type,
    Value, leave_to_full_module,
};
use smallvec::SmallVec;

/// Modules from our own front ends are of SPIR-V 1.5, and get what is newer through extensions.
const DEFAULT_MINOR_VERSION: u8 = 5;

/// Who is to read the module. Both flavours are valid SPIR-V.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flavor {
    /// As few instructions as the rules allow.
    #[default]
    Vulkan,
    /// The shapes that naga reads rightly and turns into flat WGSL, with no debug info.
    Naga,
}

#[derive(Clone, Copy, Default)]
pub struct EmitOptions<'a> {
    pub flavor: Flavor,
    /// The text that the module's spans are in. Debug info needs it, and is written if the module's
    /// header asks.
    pub sources: Option<&'a Sources>,
}

/// A binary module, and the way back from its instructions to the IR.
#[derive(Clone, Debug, Default)]
pub struct Emitted {
    pub words: Vec<u32>,
    /// The origin of each instruction that stands for something in the IR, in order.
    pub origins: Vec<Origin>,
}

impl Emitted {
    /// The origin of the instruction that starts at this word.
    pub fn origin(&self, word: usize) -> Option<Origin> {
        let index = self
            .origins
            .binary_search_by_key(&word, |origin| origin.word as usize)
            .ok()?;
        Some(self.origins[index])
    }
}

/// Writes a valid module. Fails where it uses something that SPIR-V has no way to say.
pub fn emit(module: &Module, options: EmitOptions) -> Result<Emitted, Diagnostic> {
    if options.flavor == Flavor::Vulkan {
        leave_to_full_module();
    }
    let mut emitter = Emitter::new(module, options);
    emitter.globals();
    emitter.functions();
    emitter.entry_points();
    emitter.finish()
}

/// A SPIR-V result id. Zero stands for none.
type Id = u32;
type Words = SmallVec<[u32; 8]>;

/// The parts of a module that grow as it is written, in the order of the layout.
#[derive(Default)]
struct Sections {
    imports: Section,
    entry_points: Section,
    execution_modes: Section,
    strings: Section,
    names: Section,
    annotations: Section,
    declarations: Section,
    functions: Section,
}

struct Emitter<'a> {
    module: &'a Module,
    flavor: Flavor,
    minor_version: u8,
    sections: Sections,
    last_id: Id,
    /// The id of each value; zero until it has one. `types` and `function_ids` work the same way.
    values: SideTable<Value, Id>,
    types: SideTable<Type, Id>,
    /// Whether a type is that of a uniform or storage buffer, or of a part of one.
    is_in_buffer: SideTable<Type, bool>,
    function_ids: SideTable<Function, Id>,
    /// Declarations that need not, or must not, be made twice, by their opcode and operands.
    shared: FxHashMap<Words, Id>,
    imports: Vec<(&'a str, Id)>,
    strings: FxHashMap<Name, Id>,
    pending_types: types::PendingTypes,
    /// The function being written; `None` among the globals.
    function: Option<Function>,
    body: blocks::Body,
    /// The instruction being written.
    inst: Option<Inst>,
    reach: functions::Reach,
    requirements: requirements::Requirements,
    debug: Option<debug::DebugWriter<'a>>,
    error: Option<Diagnostic>,
}

impl<'a> Emitter<'a> {
    fn new(module: &'a Module, options: EmitOptions<'a>) -> Self {
        let debug = match (module.header.debug_info, options.sources, options.flavor) {
            (Some(format), Some(sources), Flavor::Vulkan) => {
                Some(debug::DebugWriter::new(format, sources))
            }
            _ => None,
        };
        Self {
            module,
            flavor: options.flavor,
            minor_version: module
                .header
                .version
                .map_or(DEFAULT_MINOR_VERSION, |(_, minor)| minor),
            sections: Sections::default(),
            last_id: 0,
            values: SideTable::default(),
            types: SideTable::default(),
            is_in_buffer: types::types_in_buffers(module),
            function_ids: SideTable::default(),
            shared: FxHashMap::default(),
            imports: Vec::new(),
            strings: FxHashMap::default(),
            pending_types: Default::default(),
            function: None,
            body: Default::default(),
            inst: None,
            reach: Default::default(),
            requirements: Default::default(),
            debug,
            error: None,
        }
    }

    fn fresh_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    fn for_naga(&self) -> bool {
        IS_FIRST_MODULE || self.flavor == Flavor::Naga
    }

    /// Keeps the first error. Writing goes on, so that no caller has to check.
    fn fail(&mut self, message: impl Into<String>) {
        let span = self
            .inst
            .map_or(Span::NOWHERE, |inst| self.module[inst].location.span);
        self.error
            .get_or_insert_with(|| Diagnostic::error(span, message));
    }

    /// The id of an extended instruction set.
    fn import(&mut self, name: &'a str) -> Id {
        if let Some(&(_, id)) = self.imports.iter().find(|(known, _)| *known == name) {
            return id;
        }
        let id = self.fresh_id();
        self.imports.push((name, id));
        self.sections
            .imports
            .push_with_text(spirv::Op::ExtInstImport, &[id], name, &[]);
        id
    }

    /// Joins the header and the sections, in the order that SPIR-V prescribes.
    fn finish(mut self) -> Result<Emitted, Diagnostic> {
        let mut all = Section::default();
        all.words
            .extend(words::header(self.minor_version, self.last_id + 1));
        let (capabilities, extensions) = self.capabilities_and_extensions();
        for &capability in &capabilities {
            all.push(spirv::Op::Capability, &[capability as u32]);
        }
        for &number in &self.module.header.newer_capabilities {
            all.push(spirv::Op::Capability, &[number]);
        }
        for extension in extensions {
            all.push_with_text(spirv::Op::Extension, &[], extension, &[]);
        }
        all.append(&mut self.sections.imports);
        let has_addresses = capabilities.contains(&Capability::PhysicalStorageBufferAddresses);
        let addressing = if has_addresses {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let (addressing, memory) = self
            .module
            .header
            .memory_model
            .unwrap_or((addressing, MemoryModel::GLSL450));
        all.push(spirv::Op::MemoryModel, &[addressing as u32, memory as u32]);

        if let Some((language, version)) = self.module.header.source_language {
            self.sections
                .strings
                .push(spirv::Op::Source, &[language as u32, version]);
        }
        all.append(&mut self.sections.entry_points);
        all.append(&mut self.sections.execution_modes);
        all.append(&mut self.sections.strings);
        all.append(&mut self.sections.names);
        all.append(&mut self.sections.annotations);
        all.append(&mut self.sections.declarations);
        all.append(&mut self.sections.functions);
        if let Some(too_long) = all.too_long {
            self.inst = too_long.inst;
            let limit = MAX_INSTRUCTION_WORDS;
            self.fail(format!(
                "this needs an instruction longer than SPIR-V's limit of {limit} words"
            ));
        }
        match self.error {
            Some(error) => Err(error),
            None => Ok(Emitted {
                words: all.words,
                origins: all.origins,
            }),
        }
    }
}
