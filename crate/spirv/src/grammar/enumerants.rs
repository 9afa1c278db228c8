//! The names and values of enumerations and bit masks, by operand kind.

use super::Kind;
use rspirv::binary::Disassemble;
use rspirv::dr::Operand;
use rspirv::grammar::debuginfo::ExtOperandKind as Debug;
use rspirv::grammar::opencl_debuginfo_100::ExtOperandKind as OpenCl;
use rspirv::spirv;

/// rspirv has a Rust type for each kind, but no way from a kind to its type.
macro_rules! kinds {
    (masks: $($mask:ident)*; values: $($value:ident)*;) => {
        pub(super) fn is_mask(kind: Kind) -> bool {
            matches!(kind, $(Kind::$mask)|*
                | Kind::Debuginfo(Debug::DebugInfoFlags)
                | Kind::OpenclDebuginfo100(OpenCl::DebugInfoFlags))
        }

        /// rspirv's form of an enumerant, which knows its parameters, capabilities and extensions.
        pub(crate) fn operand_of(kind: Kind, value: u32) -> Option<Operand> {
            match kind {
                $(Kind::$mask => spirv::$mask::from_bits(value).map(Operand::$mask),)*
                $(Kind::$value => spirv::$value::from_u32(value).map(Operand::$value),)*
                _ => None,
            }
        }

        fn single_name(kind: Kind, value: u32) -> Option<String> {
            match kind {
                $(Kind::$mask => spirv::$mask::from_bits(value).map(|mask| mask.disassemble()),)*
                $(Kind::$value => operand_of(kind, value).map(|operand| operand.to_string()),)*
                _ => {
                    let bits = u32::BITS - value.leading_zeros();
                    let index = if is_mask(kind) { bits } else { value };
                    debug_names(kind).split_whitespace().nth(index as usize).map(str::to_owned)
                }
            }
        }

        fn single_value(kind: Kind, name: &str) -> Option<u32> {
            match kind {
                _ if is_mask(kind) => std::iter::once(0).chain(flags(u32::MAX))
                    .find(|&flag| single_name(kind, flag).is_some_and(|known| known == name)),
                $(Kind::$value => name.parse::<spirv::$value>().ok().map(|value| value as u32),)*
                _ => {
                    let mut names = debug_names(kind).split_whitespace();
                    Some(names.position(|known| known == name)? as u32)
                }
            }
        }
    };
}

kinds! {
    masks: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemorySemantics
        MemoryAccess KernelProfilingInfo RayFlags FragmentShadingRate RawAccessChainOperands
        CooperativeMatrixOperands CooperativeMatrixReduce TensorAddressingOperands
        MatrixMultiplyAccumulateOperands TensorOperands;
    values: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
        SamplerAddressingMode SamplerFilterMode ImageFormat ImageChannelOrder ImageChannelDataType
        FPRoundingMode FPDenormMode QuantizationModes FPOperationMode OverflowModes LinkageType
        AccessQualifier HostAccessQualifier FunctionParameterAttribute Decoration BuiltIn Scope
        GroupOperation KernelEnqueueFlags Capability RayQueryIntersection
        RayQueryCommittedIntersectionType RayQueryCandidateIntersectionType PackedVectorFormat
        CooperativeMatrixLayout CooperativeMatrixUse TensorClampMode InitializationModeQualifier
        LoadCacheControl StoreCacheControl NamedMaximumNumberOfRegisters FPEncoding
        CooperativeVectorMatrixLayout ComponentType;
}

/// The enumerants of the debug info sets, which rspirv lacks. A name's position is its value; for
/// flags, `None` comes first and then a name for each bit.
fn debug_names(kind: Kind) -> &'static str {
    match kind {
        Kind::Debuginfo(Debug::DebugInfoFlags)
        | Kind::OpenclDebuginfo100(OpenCl::DebugInfoFlags) => {
            "None FlagIsProtected FlagIsPrivate FlagIsLocal FlagIsDefinition FlagFwdDecl
            FlagArtificial FlagExplicit FlagPrototyped FlagObjectPointer FlagStaticMember
            FlagIndirectVariable FlagLValueReference FlagRValueReference FlagIsOptimized
            FlagIsEnumClass FlagTypePassByValue FlagTypePassByReference"
        }
        Kind::Debuginfo(Debug::DebugBaseTypeAttributeEncoding) => {
            "Unspecified Address Boolean Unspecified Float Signed SignedChar Unsigned UnsignedChar"
        }
        Kind::OpenclDebuginfo100(OpenCl::DebugBaseTypeAttributeEncoding) => {
            "Unspecified Address Boolean Float Signed SignedChar Unsigned UnsignedChar"
        }
        Kind::Debuginfo(Debug::DebugCompositeType)
        | Kind::OpenclDebuginfo100(OpenCl::DebugCompositeType) => "Class Structure Union",
        Kind::Debuginfo(Debug::DebugTypeQualifier)
        | Kind::OpenclDebuginfo100(OpenCl::DebugTypeQualifier) => {
            "ConstType VolatileType RestrictType AtomicType"
        }
        Kind::Debuginfo(Debug::DebugOperation)
        | Kind::OpenclDebuginfo100(OpenCl::DebugOperation) => {
            "Deref Plus Minus PlusUconst BitPiece Swap Xderef StackValue Constu Fragment"
        }
        Kind::OpenclDebuginfo100(OpenCl::DebugImportedEntity) => {
            "ImportedModule ImportedDeclaration"
        }
        _ => "",
    }
}

/// The enumerants of `SPV_EXT_ocp_microscaling_types`, which is newer than rspirv.
const NEWER: &[(Kind, &str, u32)] = &[
    (Kind::FPEncoding, "Float6E2M3EXT", 4223),
    (Kind::FPEncoding, "Float6E3M2EXT", 4224),
    (Kind::FPEncoding, "Float4E2M1EXT", 4225),
    (Kind::FPEncoding, "Float8UnsignedE8M0EXT", 4226),
    (Kind::FPEncoding, "MXInt8EXT", 4227),
    (Kind::Capability, "Float6EXT", 4228),
    (Kind::Capability, "Float4EXT", 4229),
    (Kind::Capability, "Float8UnsignedE8M0EXT", 4230),
    (Kind::Capability, "MXInt8EXT", 4231),
];

fn newer_of(kind: Kind) -> impl Iterator<Item = (&'static str, u32)> {
    NEWER
        .iter()
        .filter(move |row| row.0 == kind)
        .map(|&(_, name, value)| (name, value))
}

/// Whether we have a name for the value, and rspirv has none.
pub(crate) fn is_newer(kind: Kind, value: u32) -> bool {
    newer_of(kind).any(|(_, known)| known == value)
}

/// Each set bit of a mask on its own, lowest first.
pub(super) fn flags(mask: u32) -> impl DoubleEndedIterator<Item = u32> {
    (0..u32::BITS - mask.leading_zeros())
        .map(|bit| 1 << bit)
        .filter(move |flag| mask & flag != 0)
}

/// The name of a value, or those of a mask's flags with `|` between them.
pub(crate) fn enumerant_name(kind: Kind, value: u32) -> Option<String> {
    if let Some((name, _)) = newer_of(kind).find(|&(_, known)| known == value) {
        return Some(name.to_owned());
    }
    if !is_mask(kind) || value == 0 {
        return single_name(kind, value);
    }
    let mut names = Vec::new();
    for flag in flags(value) {
        names.push(single_name(kind, flag)?);
    }
    Some(names.join("|"))
}

/// The reverse of [`enumerant_name`].
pub(crate) fn enumerant_value(kind: Kind, name: &str) -> Option<u32> {
    if let Some((_, value)) = newer_of(kind).find(|&(known, _)| known == name) {
        return Some(value);
    }
    match kind {
        Kind::Dim => single_value(kind, &format!("Dim{name}")),
        _ if is_mask(kind) => {
            let mut mask = 0;
            for flag in name.split('|') {
                mask |= flag_value(kind, flag)?;
            }
            Some(mask)
        }
        _ => single_value(kind, name),
    }
}

/// Takes the older names of flags as well, which end in the extension's vendor.
fn flag_value(kind: Kind, name: &str) -> Option<u32> {
    match name {
        "FlagIsPublic" => enumerant_value(kind, "FlagIsProtected|FlagIsPrivate"),
        _ => single_value(kind, name).or_else(|| single_value(kind, name.strip_suffix("KHR")?)),
    }
}
