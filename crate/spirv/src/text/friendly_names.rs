//! Names for ids in a listing, on the pattern of `spirv-dis`: `%main`, `%v4float`, `%float_0_5`,
//! `%gl_FragCoord`.

use super::number;
use crate::binary::{Binary, Instruction};
use crate::grammar::{self, Kind};
use crate::words;
use rspirv::spirv::{Decoration, Op};
use rustc_hash::FxHashMap;
use std::fmt::{self, Display};

/// The names of nested types hold those of their parts, so without a limit they would grow with the
/// nesting.
const LONGEST_NAME: usize = 100;

#[derive(Default)]
pub(super) struct FriendlyNames {
    names: FxHashMap<u32, String>,
    /// Each name that is taken, and the next suffix to try after it.
    taken: FxHashMap<String, u32>,
}

pub(super) enum IdName<'a> {
    Named(&'a str),
    Numbered(u32),
}

impl Display for IdName<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name) => formatter.write_str(name),
            Self::Numbered(id) => write!(formatter, "{id}"),
        }
    }
}

impl FriendlyNames {
    pub fn of(binary: &Binary) -> Self {
        let mut names = Self::default();
        for instruction in &binary.instructions {
            if let Some((id, name)) = names.suggest(binary, instruction) {
                names.give(id, &name);
            }
        }
        names
    }

    pub fn get(&self, id: u32) -> IdName<'_> {
        self.names
            .get(&id)
            .map_or(IdName::Numbered(id), |name| IdName::Named(name))
    }

    /// Names `id`, unless it has a name. The suggestion is made fit for assembly text, and unique.
    fn give(&mut self, id: u32, suggestion: &str) {
        if suggestion.is_empty() || self.names.contains_key(&id) {
            return;
        }
        // A name that starts with a digit could be that of a numbered id.
        let mut stem = String::new();
        if suggestion.starts_with(|first: char| first.is_ascii_digit()) {
            stem.push('_');
        }
        for next in suggestion.chars().take(LONGEST_NAME - stem.len()) {
            stem.push(if next.is_ascii_alphanumeric() {
                next
            } else {
                '_'
            });
        }
        let mut name = stem.clone();
        while self.taken.contains_key(&name) {
            let suffix = self.taken.entry(stem.clone()).or_default();
            name = format!("{stem}_{suffix}");
            *suffix += 1;
        }
        self.taken.insert(name.clone(), 0);
        self.names.insert(id, name);
    }

    /// The id that an instruction suggests a name for, and that name.
    fn suggest(&self, binary: &Binary, instruction: &Instruction) -> Option<(u32, String)> {
        const BUILT_IN: u32 = Decoration::BuiltIn as u32;
        let name = match (instruction.opcode, instruction.words) {
            (Op::Name, [id, name @ ..]) => return Some((*id, words::decode_string(name))),
            (Op::Decorate, &[id, BUILT_IN, built_in]) => {
                return Some((
                    id,
                    format!("gl_{}", grammar::enumerant_name(Kind::BuiltIn, built_in)?),
                ));
            }
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            (Op::Constant, value) => {
                let ty = instruction.result_type?;
                let number = number::print(words::decode_number(value), binary.context.number(ty)?);
                format!("{}_{}", self.get(ty), number.replace('-', "n"))
            }
            _ => self.type_name(instruction)?,
        };
        Some((instruction.result?, name))
    }

    fn type_name(&self, instruction: &Instruction) -> Option<String> {
        Some(match (instruction.opcode, instruction.words) {
            (Op::TypeVoid, _) => "void".into(),
            (Op::TypeBool, _) => "bool".into(),
            (Op::TypeInt, &[bits, signed]) => {
                let sign = if signed == 0 { "u" } else { "" };
                match bits {
                    8 => format!("{sign}char"),
                    16 => format!("{sign}short"),
                    32 => format!("{sign}int"),
                    64 => format!("{sign}long"),
                    _ => format!("{sign}int{bits}"),
                }
            }
            (Op::TypeFloat, [16]) => "half".into(),
            (Op::TypeFloat, [32]) => "float".into(),
            (Op::TypeFloat, [64]) => "double".into(),
            (Op::TypeFloat, [bits, ..]) => format!("fp{bits}"),
            (Op::TypeVector, &[scalar, size]) => format!("v{size}{}", self.get(scalar)),
            (Op::TypeMatrix, &[column, columns]) => format!("mat{columns}{}", self.get(column)),
            (Op::TypeArray, &[element, length]) => {
                format!("_arr_{}_{}", self.get(element), self.get(length))
            }
            (Op::TypeRuntimeArray, &[element]) => format!("_runtimearr_{}", self.get(element)),
            (Op::TypePointer, &[class, pointee]) => {
                format!(
                    "_ptr_{}_{}",
                    grammar::enumerant_name(Kind::StorageClass, class)?,
                    self.get(pointee)
                )
            }
            (Op::TypeStruct, _) => format!("_struct_{}", instruction.result?),
            _ => return None,
        })
    }
}
