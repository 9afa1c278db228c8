//! A whole program: its entry points, globals and functions, and the tables that their ids index.

use crate::{
    Arena, CallSite, Components, ConstantId, Decoration, DecorationList, Decorations, Definition,
    FileId, Inst, InstData, Interner, Location, Name, Names, Op, Operand, Region, RegionData,
    Scope, ScopeData, SideTable, SourceVariable, SourceVariableData, Type, Types, Value, ValueData,
    define_id,
};
use spirv::{AddressingModel, Capability, ExecutionModel, FunctionControl, MemoryModel};
use std::ops::{Index, IndexMut};

define_id! {
/// A function. `module[function]` is its [`FunctionData`].
pub struct Function;
}

/// A program. Index it with a [`Function`], [`Region`], [`Inst`] or [`Value`] to get that one's
/// data.
///
/// Nothing is ever taken out of the tables. An instruction is part of the program for as long as a
/// region lists it, and a function for as long as `function_order` does.
#[derive(Clone, Debug)]
pub struct Module {
    pub entry_points: Vec<EntryPoint>,
    /// Global variables, specialization constants and what is computed from those, as instructions
    /// whose results every function can see. The one region without a terminator.
    pub globals: Region,
    /// The functions that are still part of the program, in the order to print them.
    pub function_order: Vec<Function>,
    pub origin: Origin,
    pub header: Header,

    pub names: Names,
    pub types: Types,
    pub functions: Arena<Function, FunctionData>,
    pub regions: Arena<Region, RegionData>,
    pub insts: Arena<Inst, InstData>,
    pub values: Arena<Value, ValueData>,
    pub scopes: Arena<Scope, ScopeData>,
    pub call_sites: Arena<CallSite, Location>,
    pub source_variables: Arena<SourceVariable, SourceVariableData>,
    /// Whether passes leave `bind` markers, which tell a debugger what value a source variable has
    /// once its loads and stores are gone.
    pub tracks_variables: bool,

    pub(crate) constants: Interner<ConstantId, (Type, Components)>,
    pub(crate) constant_values: SideTable<ConstantId, Option<Value>>,
    pub(crate) undefined_values: SideTable<Type, Option<Value>>,
    pub(crate) decoration_lists: Interner<DecorationList, Vec<Decoration>>,
}

/// The corner of the picture that the source counts pixels from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    UpperLeft,
    LowerLeft,
}

/// What a SPIR-V module states about itself. The emitter adds whatever it can tell from the code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    /// Major and minor, where the module must keep its version.
    pub version: Option<(u8, u8)>,
    pub capabilities: Vec<Capability>,
    /// The numbers of capabilities that are newer than our grammar.
    pub newer_capabilities: Vec<u32>,
    pub extensions: Vec<String>,
    pub memory_model: Option<(AddressingModel, MemoryModel)>,
    /// The language that the module was compiled from, and its version.
    pub source_language: Option<(spirv::SourceLanguage, u32)>,
    /// The debug info to write.
    pub debug_info: Option<DebugFormat>,
    /// The SPIR-V text that the module was read from. A span in it says nothing about the module's
    /// own source.
    pub assembly: Option<FileId>,
}

/// A way for SPIR-V to say where its instructions came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugFormat {
    /// `OpLine` alone.
    Lines,
    /// `NonSemantic.Shader.DebugInfo.100`.
    Shader,
    /// `OpenCL.DebugInfo.100`.
    OpenCl,
}

/// A function that the host can run as a stage of a pipeline.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: Name,
    pub stage: ExecutionModel,
    pub function: Function,
    pub modes: Vec<ExecutionMode>,
    /// Globals that belong to the stage's interface even where the code does not use them.
    pub interface: Vec<Value>,
}

/// A setting of an entry point, such as the size of its workgroup.
#[derive(Clone, Debug, PartialEq)]
pub struct ExecutionMode {
    pub mode: spirv::ExecutionMode,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Debug)]
pub struct FunctionData {
    pub name: Option<Name>,
    pub result: Type,
    /// Its parameters are the function's. An imported function's body has no instructions.
    pub body: Region,
    pub control: FunctionControl,
    pub decorations: Vec<Decoration>,
    /// Where it is declared. The scope is that of the whole function.
    pub location: Location,
}

impl FunctionData {
    /// Whether the function is imported or exported, so that code we cannot see relies on it.
    pub fn has_linkage(&self) -> bool {
        self.decorations.has(spirv::Decoration::LinkageAttributes)
    }
}

impl Default for Module {
    fn default() -> Self {
        let mut regions = Arena::default();
        Self {
            entry_points: Vec::new(),
            globals: regions.push(RegionData::default()),
            function_order: Vec::new(),
            origin: Origin::default(),
            header: Header::default(),
            names: Names::default(),
            types: Types::default(),
            functions: Arena::default(),
            regions,
            insts: Arena::default(),
            values: Arena::default(),
            scopes: Arena::default(),
            call_sites: Arena::default(),
            source_variables: Arena::default(),
            tracks_variables: false,
            constants: Interner::default(),
            constant_values: SideTable::default(),
            undefined_values: SideTable::default(),
            decoration_lists: Interner::default(),
        }
    }
}

impl Module {
    /// A new function, with no parameters and an empty body so far.
    pub fn add_function(
        &mut self,
        name: Option<Name>,
        result: Type,
        location: Location,
    ) -> Function {
        let body = self.add_region();
        let function = self.functions.push(FunctionData {
            name,
            result,
            body,
            control: FunctionControl::NONE,
            decorations: Vec::new(),
            location,
        });
        self.function_order.push(function);
        function
    }

    pub fn add_region(&mut self) -> Region {
        self.regions.push(RegionData::default())
    }

    /// Gives the body of a function or a loop one more parameter.
    pub fn add_parameter(&mut self, region: Region, ty: Type) -> Value {
        let value = self.add_value(ty, Definition::Parameter(region));
        self[region].parameters.push(value);
        value
    }

    /// Gives the instruction one more result.
    pub fn add_result(&mut self, inst: Inst, ty: Type) -> Value {
        let value = self.add_value(ty, Definition::Result(inst));
        self[inst].results.push(value);
        value
    }

    pub fn parameters(&self, function: Function) -> &[Value] {
        &self[self[function].body].parameters
    }

    /// The function's name for a message: "unnamed" if it has none.
    pub fn function_name(&self, function: Function) -> &str {
        self[function]
            .name
            .map_or("unnamed", |name| &self.names[name])
    }

    /// Whether the body is in another module.
    pub fn is_imported(&self, function: Function) -> bool {
        self[self[function].body].insts.is_empty()
    }

    /// The region's last instruction, if that is a terminator.
    pub fn terminator(&self, region: Region) -> Option<Inst> {
        let last = *self[region].insts.last()?;
        if self[last].op.is_terminator() {
            Some(last)
        } else {
            None
        }
    }

    /// The instruction that made `value`, if its operation is `op`.
    #[inline]
    pub fn made_by(&self, value: Value, op: Op) -> Option<&InstData> {
        let data = &self[self.producer(value)?];
        if data.op == op { Some(data) } else { None }
    }

    /// The variable or parameter that a chain of `access` instructions starts from.
    pub fn root_of(&self, mut pointer: Value) -> Value {
        while let Some(access) = self.made_by(pointer, Op::Access) {
            pointer = access.operands[0];
        }
        pointer
    }

    /// The kind of memory that a pointer points into. `None` for a value that is no pointer.
    pub fn storage_class(&self, pointer: Value) -> Option<spirv::StorageClass> {
        let (class, _) = self.types.as_pointer(self.ty(pointer))?;
        Some(class)
    }

    /// The global variables, as pointers.
    pub fn global_variables(&self) -> impl Iterator<Item = Value> {
        let insts = self[self.globals].insts.iter().map(|&inst| &self[inst]);
        insts
            .filter(|inst| inst.op == Op::Var)
            .filter_map(InstData::result)
    }

    /// Whether the global is imported or exported, so that code we cannot see relies on it.
    pub fn is_linked(&self, global: Value) -> bool {
        self.decorations(global)
            .has(spirv::Decoration::LinkageAttributes)
    }

    /// The calls that `location` was inlined through, innermost first.
    pub fn inlined_through(&self, location: Location) -> impl Iterator<Item = Location> {
        let caller = |location: &Location| Some(self.call_sites[location.inlined_at?]);
        std::iter::successors(caller(&location), caller)
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $data:ty),*) => {$(
        impl Index<$id> for Module {
            type Output = $data;

            #[inline]
            fn index(&self, id: $id) -> &$data {
                &self.$table[id]
            }
        }

        impl IndexMut<$id> for Module {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $data {
                &mut self.$table[id]
            }
        }
    )*};
}

index_by! {
    Function => functions: FunctionData,
    Region => regions: RegionData,
    Inst => insts: InstData,
    Value => values: ValueData
}
