//! The features of Vulkan's later extensions. Only the complete build has those: see
//! [`Profile::has_later_extensions`](super::Profile::has_later_extensions).

use super::Extension::{
    self, AtomicFloat, AtomicFloat2, SizedFloat16, SizedFloat32, SizedFloat64, SizedInt8,
    SizedInt16, SizedInt32, SizedInt64, SizedTypes, Storage8, Storage16, SubgroupArithmetic,
    SubgroupBallot, SubgroupBasic, SubgroupClustered, SubgroupQuad, SubgroupRotate,
    SubgroupShuffle, SubgroupShuffleRelative, SubgroupVote,
};
use super::{Feature, only_with};

pub const INT8: Feature = only_with(&[SizedInt8, SizedTypes, Storage8]);
pub const INT16: Feature = only_with(&[SizedInt16, SizedTypes, Storage16]);
pub const INT32: Feature = only_with(&[SizedInt32, SizedTypes]);
pub const FLOAT16: Feature = only_with(&[SizedFloat16, SizedTypes, Storage16]);
pub const FLOAT32: Feature = only_with(&[SizedFloat32, SizedTypes]);
pub const FLOAT64: Feature = only_with(&[SizedFloat64, SizedTypes]);
/// Each of these brings the conversions and the functions of all the sized types that there are.
pub const SIZED_TYPES: Feature = only_with(&[
    SizedTypes,
    SizedInt8,
    SizedInt16,
    SizedInt32,
    SizedInt64,
    SizedFloat16,
    SizedFloat32,
    SizedFloat64,
]);

/// Each extension for subgroups brings the basic one.
pub const SUBGROUPS: Feature = only_with(&[
    SubgroupBasic,
    SubgroupVote,
    SubgroupArithmetic,
    SubgroupBallot,
    SubgroupShuffle,
    SubgroupShuffleRelative,
    SubgroupClustered,
    SubgroupQuad,
    SubgroupRotate,
]);

pub const REFERENCE_ARITHMETIC: Feature = only_with(&[Extension::BufferReference2]);
pub const MEMORY_SCOPES: Feature =
    only_with(&[Extension::MemoryScopes, Extension::CooperativeMatrix]);
pub const FLOAT_ATOMICS: Feature = only_with(&[AtomicFloat, AtomicFloat2]);
pub const LONG_IMAGES: Feature = only_with(&[Extension::ImageInt64]);
pub const UNFORMATTED_LOADS: Feature = only_with(&[Extension::ImageLoadFormatted]);

pub const RAY_TRACING: Feature = only_with(&[Extension::RayTracing]);
pub const RAY_QUERIES: Feature = only_with(&[Extension::RayQuery]);
pub const RAYS: Feature = only_with(&[Extension::RayTracing, Extension::RayQuery]);
pub const MESHES: Feature = only_with(&[Extension::MeshShader]);
pub const COOPERATIVE_MATRICES: Feature = only_with(&[Extension::CooperativeMatrix]);
pub const TENSORS: Feature = only_with(&[Extension::Tensors]);

pub const QUAD_CONTROL: Feature = only_with(&[Extension::QuadControl]);
pub const INTERLOCK: Feature = only_with(&[Extension::Interlock]);
pub const COMPUTE_DERIVATIVES: Feature = only_with(&[Extension::ComputeDerivatives]);
