//! Finds a home for each value: global variables, constants, and the results of instructions.

use super::slots::SlotFinder;
use super::step::{Address, Space};
use super::{Decoder, Global, Home, MOST_COMPONENTS, scalars_of, too_large};
use crate::Failure;
use crate::lanes::Rows;
use shaderscope_ir::{Bits, Detail, InstData, Op, Type, Value, spirv};

impl Decoder<'_> {
    /// Gives each global variable its buffer, its address and its slots.
    pub(super) fn globals(&mut self) -> Result<(), Failure> {
        let module = self.module;
        let mut total = 0usize;
        for &inst in &module[module.globals].insts {
            let data = &module[inst];
            if data.op != Op::Var {
                continue;
            }
            let variable = data.results[0];
            let size = self.layout.size(self.pointee(variable));
            total = total.saturating_add(size);
            if total > MOST_COMPONENTS {
                return Err(too_large(data.location.span));
            }
            let initializer = data
                .operands
                .first()
                .and_then(|&first| self.layout.constant(first));
            let initial = match initializer {
                Some(components) => components.to_vec(),
                None if module.storage_class(variable) == Some(spirv::StorageClass::Private) => {
                    self.unset(data, size)
                }
                None => vec![0; size],
            };
            let buffer = self.program.globals.len();
            let mut row = None;
            let mut address = (buffer as Address) << 32;
            if self.layout.space(variable) == Some(Space::Private) {
                let first = self.allocator.permanent(size).first;
                row = Some(first);
                address = first as Address;
            }
            self.program.homes[variable] = Home::Fixed(address);
            self.program.globals.push(Global {
                variable,
                initial,
                row,
            });
            let mut finder = SlotFinder {
                module,
                layout: &mut self.layout,
                slots: &mut self.program.slots,
            };
            finder.global(variable, buffer);
        }
        Ok(())
    }

    pub(super) fn pointee(&self, pointer: Value) -> Type {
        self.module
            .types
            .pointee(self.module.ty(pointer))
            .unwrap_or(Type::VOID)
    }

    /// What a `var` without an initializer starts as.
    pub(super) fn unset(&self, var: &InstData, size: usize) -> Vec<Bits> {
        let is_zeroed = matches!(var.detail, Detail::Variable { zeroed: true, .. });
        let mut components = if is_zeroed {
            Vec::new()
        } else {
            self.undefined(self.pointee(var.results[0]))
        };
        components.resize(size, 0);
        components
    }

    fn undefined(&self, ty: Type) -> Vec<Bits> {
        scalars_of(&self.module.types, ty)
            .iter()
            .map(|scalar| scalar.encode(self.program.settings.undefined))
            .collect()
    }

    /// The rows that hold these components in every lane.
    pub(super) fn constant(&mut self, components: &[Bits]) -> Rows {
        *self
            .constant_rows
            .entry(components.into())
            .or_insert_with(|| {
                let rows = self.allocator.permanent(components.len());
                // A program that has outgrown the limit will not run, and need not fill the memory
                // first.
                if self.allocator.rows <= MOST_COMPONENTS {
                    self.program.constants.push((rows.first, components.into()));
                }
                rows
            })
    }

    /// The registers of an operand. A constant gets its own at its first use.
    pub(super) fn rows(&mut self, value: Value) -> Rows {
        match self.program.homes[value] {
            Home::Rows(rows) => rows,
            Home::Fixed(address) => self.constant(&[address]),
            Home::Nowhere => {
                let components = match self.layout.constant(value) {
                    Some(known) => known.to_vec(),
                    None => self.undefined(self.module.ty(value)),
                };
                let rows = self.constant(&components);
                self.program.homes[value] = Home::Rows(rows);
                rows
            }
        }
    }

    /// Takes rows for a result or a parameter.
    pub(super) fn define(&mut self, value: Value) -> Rows {
        let rows = self.allocator.take(self.layout.size(self.module.ty(value)));
        self.program.homes[value] = Home::Rows(rows);
        rows
    }
}
