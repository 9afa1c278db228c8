//! The rules in which SkSL differs from GLSL ES, each with the programs that follow it.
//!
//! The parser and the checker ask whether a profile [`follows`](super::Profile::follows) a rule,
//! never whether it is SkSL. The longer rules have their code in `parse/sksl.rs` and `check/sksl/`.
//! What SkSL merely has or lacks is in the tables of features, keywords, layouts and built-ins.

/// A rule is known by the programs that follow it.
#[derive(Clone, Copy)]
pub enum Rule {
    /// All of SkSL.
    Sksl,
    /// Shaders, colour filters and blenders, as Skia and Android have them today.
    RuntimeEffects,
    /// The other five kinds of program, which follow Skia's compiler of 2019.
    ProgramsOf2019,
    /// The one of those five that carries C++ for its host.
    FragmentProcessors,
}

use Rule::{FragmentProcessors, ProgramsOf2019, RuntimeEffects, Sksl};

// The text.

/// There are no macros, and no directive but `#version`.
pub const NO_PREPROCESSOR: Rule = Sksl;
/// The versions are 100 and 300, with no suffix.
pub const OWN_VERSIONS: Rule = Sksl;
/// `#extension` is accepted, and does nothing.
pub const IGNORED_EXTENSIONS: Rule = ProgramsOf2019;
/// A quote outside C++ stops the compile: it shows that the host's code was pasted in too.
pub const NO_STRINGS: Rule = Sksl;
/// `@` sections and the values of some layouts are C++, which may hold strings and directives.
pub const EMBEDDED_CPP: Rule = FragmentProcessors;
/// The words that GLSL reserves are ordinary names.
pub const NO_RESERVED_WORDS: Rule = ProgramsOf2019;
/// A `;` alone between declarations is an error.
pub const NO_STRAY_SEMICOLONS: Rule = RuntimeEffects;

// Types.

/// Types are written `float3` and `float2x2`. GLSL's names are read too.
pub const OWN_TYPE_NAMES: Rule = Sksl;
/// `half` and `short` are `mediump float` and `mediump int`, and overloads may differ in that
/// alone.
pub const HALF_TYPES: Rule = Sksl;
/// `float[2] a` is allowed even where arrays are not values.
pub const SIZE_BEFORE_NAME: Rule = Sksl;
/// There is `enum class`, and `Enum::Member` names a member.
pub const ENUMS: Rule = ProgramsOf2019;
/// The enums `GrClipEdgeType` and `PMConversion` need no declaration.
pub const HOST_ENUMS: Rule = FragmentProcessors;
/// A `?` after a type marks a child that may be absent.
pub const NULLABLE_CHILDREN: Rule = FragmentProcessors;
/// The names of GLSL's samplers and images are reserved, though the types are missing.
pub const RESERVED_RESOURCE_NAMES: Rule = RuntimeEffects;
/// A struct must be defined outside functions.
pub const GLOBAL_STRUCTS: Rule = RuntimeEffects;

// Declarations.

/// `float;` is an error.
pub const NO_EMPTY_DECLARATIONS: Rule = Sksl;
/// `in` can go with `out`, and with `uniform`.
pub const PAIRED_STORAGE_WORDS: Rule = Sksl;
/// A global can be `in uniform`.
pub const IN_UNIFORMS: Rule = ProgramsOf2019;
/// A global `in` is a parameter from the host: a constant if it is a bool or an integer, and
/// otherwise a uniform.
pub const HOST_PARAMETERS: Rule = FragmentProcessors;
/// `const` only forbids assignment: the initializer may be missing, or computed at run time.
pub const LOOSE_CONST: Rule = ProgramsOf2019;
/// A global's initializer that is not constant is an error in version 100, not a warning.
pub const STRICT_GLOBAL_INITIALIZERS: Rule = Sksl;
/// Skia limits the types that a variable can have, and where `layout(color)` can stand.
pub const RESTRICTED_VARIABLES: Rule = Sksl;
/// A uniform is a child, or is made of `float`, `half` or `int`; a matrix is square.
pub const PLAIN_UNIFORMS: Rule = RuntimeEffects;
/// A member of any block can have a `binding`, a `location` or an `offset`.
pub const BLOCK_MEMBER_LAYOUTS: Rule = Sksl;
/// A member of a struct can have a layout, to no effect.
pub const STRUCT_MEMBER_LAYOUTS: Rule = ProgramsOf2019;
/// A layout of the stage replaces an earlier one that disagrees.
pub const LAST_LAYOUT_WINS: Rule = Sksl;
/// An integer input is flat without saying so.
pub const IMPLICIT_FLAT: Rule = Sksl;
/// The source cannot declare inputs or outputs.
pub const NO_VARYINGS: Rule = RuntimeEffects;
/// A global cannot take the name of a built-in function, nor a function its name and parameters.
pub const RESERVED_FUNCTION_NAMES: Rule = RuntimeEffects;

// Expressions.

/// An integer made of literals converts to `float` and to `uint`.
pub const UNTYPED_LITERALS: Rule = Sksl;
/// An integer literal that is too large for an `int` is a `uint`, until it is negated.
pub const LITERALS_TYPED_BY_SIZE: Rule = RuntimeEffects;
/// A float literal that overflows is an error.
pub const FINITE_LITERALS: Rule = Sksl;
/// A swizzle may hold `0` and `1`.
pub const SWIZZLE_CONSTANTS: Rule = Sksl;
/// Only the last component of a swizzle may be `0` or `1`.
pub const SWIZZLE_CONSTANT_LAST: Rule = ProgramsOf2019;
/// A fourth set of letters names the sides of a rectangle in a swizzle.
pub const RECTANGLE_SWIZZLES: Rule = Sksl;
/// A constructor cannot drop components.
pub const EXACT_CONSTRUCTORS: Rule = Sksl;
/// A struct has no constructor, and other constructors hardly mix bools with numbers.
pub const FEW_CONSTRUCTORS: Rule = ProgramsOf2019;
/// `+x` is `x` itself, so it can be assigned.
pub const TRANSPARENT_PLUS: Rule = Sksl;
/// Dividing by a constant zero is an error.
pub const NO_ZERO_DIVISORS: Rule = Sksl;
/// `(c ? a : b) = x` is allowed if `c` is constant.
pub const ASSIGNABLE_CONSTANT_CHOICES: Rule = Sksl;
/// `(c ? a : b) = x` is allowed for any `c`.
pub const ASSIGNABLE_CHOICES: Rule = ProgramsOf2019;
/// There are `&&=`, `||=` and `^^=`.
pub const LOGICAL_ASSIGNMENTS: Rule = ProgramsOf2019;
/// `sk_Caps.name` and `sk_Args.name` are constants that the caller sets.
pub const SETTINGS: Rule = ProgramsOf2019;
/// A value that is constant here may differ on the real host. So `@if` need not fold, and only a
/// literal counts as a zero divisor.
pub const LATE_SETTINGS: Rule = FragmentProcessors;
/// `process(child)` runs the child at this pixel.
pub const IMPLICIT_CHILD_POSITION: Rule = ProgramsOf2019;

// Statements.

/// There are `@if` and `@switch`, which test what is known at compile time.
pub const STATIC_BRANCHES: Rule = ProgramsOf2019;
/// A declaration that is the body of a branch or a loop needs braces.
pub const BRACED_DECLARATIONS: Rule = RuntimeEffects;
/// The body of a `for` or a `while` has a scope apart from that of its head.
pub const LOOP_BODY_SCOPES: Rule = ProgramsOf2019;
/// Before version 300, every loop must unroll and every index must then be constant.
pub const UNROLLED_LOOPS: Rule = Sksl;
/// A loop is taken to run at least once, and code after one is never called unreachable.
pub const LOOPS_RUN_ONCE: Rule = RuntimeEffects;
/// The last label of a `switch` needs no statement after it.
pub const EMPTY_LAST_CASE: Rule = Sksl;
/// `default` must be the last label.
pub const DEFAULT_LAST: Rule = RuntimeEffects;
/// `discard` is an error.
pub const NO_DISCARD: Rule = RuntimeEffects;
/// Code after a jump is an error, not a warning.
pub const NO_UNREACHABLE_CODE: Rule = ProgramsOf2019;

// Functions, and the program as a whole.

/// A path that does not return its function's value is an error, not a warning.
pub const EVERY_PATH_RETURNS: Rule = Sksl;
/// An `out` parameter that is never assigned is an error.
pub const ASSIGNED_OUT_PARAMETERS: Rule = Sksl;
/// The older programs are exempt from [`ASSIGNED_OUT_PARAMETERS`].
pub const UNCHECKED_OUT_PARAMETERS: Rule = ProgramsOf2019;
/// Reading a variable before it is assigned is an error, not a warning.
pub const DEFINITE_ASSIGNMENT: Rule = ProgramsOf2019;
/// A function that is called must be defined, even in a source with no `main`.
pub const NO_LINKING: Rule = Sksl;
/// `main` cannot be called or overloaded.
pub const SINGLE_MAIN: Rule = Sksl;
/// Structs, calls and variables are held to Skia's limits of depth and size.
pub const SIZE_LIMITS: Rule = RuntimeEffects;
/// The built-in variables are Skia's. GLSL's own are missing, as are its functions on images.
pub const OWN_BUILT_INS: Rule = Sksl;
/// Pixels count from the upper left.
pub const UPPER_LEFT_ORIGIN: Rule = Sksl;
