//! The scopes and orderings that `GL_KHR_memory_scope_semantics` lets atomics and barriers name.

use crate::check::Checker;
use shaderscope_ir::spirv::{MemorySemantics as Memory, Scope};
use shaderscope_tree::ExpressionId;

const KINDS: Memory = Memory::UNIFORM_MEMORY
    .union(Memory::WORKGROUP_MEMORY)
    .union(Memory::IMAGE_MEMORY)
    .union(Memory::OUTPUT_MEMORY);
const ACQUIRING: Memory = Memory::ACQUIRE.union(Memory::ACQUIRE_RELEASE);
const RELEASING: Memory = Memory::RELEASE.union(Memory::ACQUIRE_RELEASE);
const ORDERS: Memory = ACQUIRING.union(RELEASING);
const SEMANTICS: Memory = ORDERS
    .union(Memory::MAKE_AVAILABLE)
    .union(Memory::MAKE_VISIBLE)
    .union(Memory::VOLATILE);

/// What is wrong with an ordering in a call of the function `name`, if anything is.
fn fault(name: &str, kinds: Memory, semantics: Memory, only_reads: bool) -> Option<&'static str> {
    let orders = semantics.intersection(ORDERS).bits().count_ones();
    Some(
        if !KINDS.contains(kinds) || !SEMANTICS.contains(semantics) {
            "expected `gl_StorageSemantics…` flags, and then `gl_Semantics…` flags"
        } else if orders > 1 {
            "choose one of acquire, release and acquire-release"
        } else if orders == 0 && name == "memoryBarrier" {
            "a memory barrier must acquire or release"
        } else if (orders == 0) != kinds.is_empty() {
            "an ordering needs kinds of memory, and kinds of memory need an ordering"
        } else if only_reads && semantics.intersects(RELEASING) {
            "what only reads cannot release"
        } else if name.ends_with("Store") && semantics.intersects(ACQUIRING) {
            "what only writes cannot acquire"
        } else if semantics.contains(Memory::MAKE_AVAILABLE) && !semantics.intersects(RELEASING) {
            "only a release can make writes available"
        } else if semantics.contains(Memory::MAKE_VISIBLE) && !semantics.intersects(ACQUIRING) {
            "only an acquire can make writes visible"
        } else if semantics.contains(Memory::VOLATILE) && name.ends_with("Barrier") {
            "a barrier cannot be volatile"
        } else {
            return None;
        },
    )
}

impl Checker<'_> {
    /// `settings` are one or two scopes, and then for each ordering its kinds of memory and its
    /// semantics. A compare-and-swap has a second ordering, for when it only reads.
    pub(super) fn check_scopes(&mut self, name: &str, settings: &[ExpressionId]) {
        let (scopes, orderings) = settings.split_at(2 - settings.len() % 2);
        let known = Scope::Device as u32..=Scope::ShaderCallKHR as u32;
        for &scope in scopes {
            if self
                .literal_argument(scope)
                .is_some_and(|number| !known.contains(&number))
            {
                self.error(
                    self.span(scope),
                    "expected a scope, such as `gl_ScopeWorkgroup`",
                );
            }
        }
        for (index, pair) in orderings.chunks(2).enumerate() {
            let flags = [pair[0], pair[1]]
                .map(|each| self.literal_argument(each).map(Memory::from_bits_retain));
            let only_reads = index == 1 || name.ends_with("Load");
            if let [Some(kinds), Some(semantics)] = flags
                && let Some(message) = fault(name, kinds, semantics, only_reads)
            {
                self.error(self.span(pair[0]).to(self.span(pair[1])), message);
            }
        }
    }
}
