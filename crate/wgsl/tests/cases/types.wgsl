struct Light { power: f32; } //~ a member ends in `,`
struct Late { items: array<f32>, count: u32 } //~ only the last member
struct Tight { @align(8) at: vec3f } //~ must be aligned to 16 bytes
struct Small { @size(8) at: vec3f } //~ takes 12 bytes
alias Loop = array<Loop, 2>; //~ depends on itself
var<private> half: f16; //~ needs the extension `f16`
var<private> at: vec3; //~ `vec3` needs the type of its numbers
var<private> none: array<f32, 0>; //~ greater than zero
var<private> counter: atomic<u32>; //~ `private` memory cannot hold `atomic<u32>`
@group(0) @binding(0) var<uniform> flag: bool; //~ `uniform` memory cannot hold `bool`
var<storage> data: array<f32>; //~ needs `@group` and `@binding`
var level: f32; //~ needs an address space
@group(0) @binding(1) var picture: texture_storage_2d<rgba8unorn, write>; //~ is not a format
@id(1) override first = 1;
@id(1) override second = 2; //~ `@id(1)` is used twice
override colour = vec3f(1); //~ must be a number or a `bool`
const fixed = first + 1; //~ needs a constant value
