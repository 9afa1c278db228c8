//! Takes out of the first wasm module all that it would do just before a trap.
//!
//! That module traps on a panic, on an error in the shader, and wherever else it lacks something.
//! Its state is then thrown away, and the full module does the same compile and has its say. So
//! the code that would put a message together is of no use, and neither are the places of panics.

use walrus::ir::{Instr, InstrSeq, Value, VisitorMut, dfs_pre_order_mut};
use walrus::{ConstExpr, DataKind, Module};

pub fn remove(module: &mut Module) {
    for (_, function) in module.funcs.iter_local_mut() {
        let body = function.entry_block();
        dfs_pre_order_mut(&mut EarlyTraps, function, body);
    }
    let segments: Vec<_> = module.data.iter().map(walrus::Data::id).collect();
    for segment in segments {
        let data = module.data.get_mut(segment);
        if let DataKind::Active {
            offset: ConstExpr::Value(Value::I32(address)),
            ..
        } = data.kind
        {
            blank_panic_locations(&mut data.value, address as usize);
        }
    }
}

/// Moves each trap up, over the straight run of instructions that leads to it.
struct EarlyTraps;

impl VisitorMut for EarlyTraps {
    fn start_instr_seq_mut(&mut self, sequence: &mut InstrSeq) {
        let instrs = &mut sequence.instrs;
        let Some(trap) = instrs.iter().position(|(instr, _)| instr.is_unreachable()) else {
            return;
        };
        let last_jump = instrs[..trap]
            .iter()
            .rposition(|(instr, _)| may_jump(instr));
        instrs.drain(last_jump.map_or(0, |jump| jump + 1)..trap);
    }
}

/// These are all that rustc writes. It uses neither tail calls nor exceptions.
fn may_jump(instr: &Instr) -> bool {
    use Instr::{Block, Br, BrIf, BrTable, IfElse, Loop, Return};
    matches!(
        instr,
        Block(_) | Loop(_) | IfElse(_) | Br(_) | BrIf(_) | BrTable(_) | Return(_)
    )
}

/// Zeros, which compress to nothing, replace each `panic::Location` and its file's name. A location
/// is four words: the name's address and its length, a line and a column.
fn blank_panic_locations(bytes: &mut [u8], address: usize) {
    let mut blanks = Vec::new();
    for (index, location) in bytes.windows(16).enumerate().step_by(4) {
        let (words, _) = location.as_chunks::<4>();
        let [name, length] = [0, 1].map(|word| u32::from_le_bytes(words[word]) as usize);
        let Some(start) = name.checked_sub(address) else {
            continue;
        };
        // Only these names end in a zero byte that their length leaves out.
        let file = bytes.get(start..=start + length);
        if file.is_some_and(|file| file.ends_with(b".rs\0") && is_path(&file[..length])) {
            blanks.extend([index..index + 16, start..start + length]);
        }
    }
    for blank in blanks {
        bytes[blank].fill(0);
    }
}

fn is_path(bytes: &[u8]) -> bool {
    let is_separator = |byte: &u8| matches!(byte, b'/' | b'\\');
    bytes.iter().any(is_separator) && !bytes.iter().any(u8::is_ascii_control)
}
