//! Finds the structs and opaque types that the text must declare.

use super::names::{defined_by, insts_under};
use crate::{Decoration, Detail, Module, Operand, Region, Type, TypeKind, Types, Value};
use rustc_hash::FxHashSet;

struct Finder<'a> {
    module: &'a Module,
    found: FxHashSet<Type>,
    pending: Vec<Type>,
}

/// Opaque types first, then each struct after the structs that it holds.
pub fn declared_types(module: &Module, variables: bool) -> Vec<Type> {
    let mut finder = Finder {
        module,
        found: FxHashSet::default(),
        pending: Vec::new(),
    };
    finder.module_roots();
    if variables {
        for (_, variable) in module.source_variables.iter() {
            finder.ty(variable.ty);
        }
    }
    while let Some(ty) = finder.pending.pop() {
        finder.inside(ty);
    }
    let mut order = Vec::new();
    for (ty, kind) in module.types.iter() {
        if matches!(kind, TypeKind::Opaque(_)) && finder.found.contains(&ty) {
            order.push(ty);
        }
    }
    let mut placed = FxHashSet::default();
    for (ty, kind) in module.types.iter() {
        if matches!(kind, TypeKind::Struct(_)) && finder.found.contains(&ty) {
            place_structs(&module.types, ty, &mut placed, &mut order);
        }
    }
    order
}

fn place_structs(types: &Types, ty: Type, placed: &mut FxHashSet<Type>, order: &mut Vec<Type>) {
    match types.kind(ty) {
        TypeKind::Array { element, .. } => place_structs(types, element, placed, order),
        TypeKind::Struct(id) if placed.insert(ty) => {
            for member in &types[id].members {
                place_structs(types, member.ty, placed, order);
            }
            order.push(ty);
        }
        _ => {}
    }
}

impl Finder<'_> {
    fn ty(&mut self, ty: Type) {
        if ty.shape().is_none() && self.found.insert(ty) {
            self.pending.push(ty);
        }
    }

    fn value(&mut self, value: Value) {
        self.ty(self.module.ty(value));
        self.decorations(self.module.decorations(value));
    }

    fn operands(&mut self, operands: &[Operand]) {
        for operand in operands {
            match *operand {
                Operand::Type(ty) => self.ty(ty),
                Operand::Global(value) => self.ty(self.module.ty(value)),
                _ => {}
            }
        }
    }

    fn decorations(&mut self, decorations: &[Decoration]) {
        for decoration in decorations {
            self.operands(&decoration.operands);
        }
    }

    fn module_roots(&mut self) {
        let module = self.module;
        for entry in &module.entry_points {
            for mode in &entry.modes {
                self.operands(&mode.operands);
            }
        }
        self.region(module.globals);
        for &function in &module.function_order {
            self.ty(module[function].result);
            self.decorations(&module[function].decorations);
            for &parameter in module.parameters(function) {
                self.value(parameter);
            }
            self.region(module[function].body);
        }
    }

    fn region(&mut self, region: Region) {
        let module = self.module;
        for inst in insts_under(module, region) {
            for value in defined_by(module, inst) {
                self.value(value);
            }
            for &operand in &module[inst].operands {
                self.value(operand);
            }
            match &module[inst].detail {
                Detail::Opaque(opaque) => self.operands(&opaque.operands),
                Detail::Memory(operands) => self.operands(operands),
                _ => {}
            }
        }
    }

    fn inside(&mut self, ty: Type) {
        let types = &self.module.types;
        match types.kind(ty) {
            TypeKind::Array { element: inner, .. } | TypeKind::Pointer { pointee: inner, .. } => {
                self.ty(inner)
            }
            TypeKind::Struct(id) => {
                self.decorations(&types[id].decorations);
                for member in &types[id].members {
                    self.ty(member.ty);
                    self.decorations(&member.decorations);
                }
            }
            TypeKind::Opaque(id) => {
                self.operands(&types[id].instruction.operands);
                self.decorations(&types[id].decorations);
            }
            _ => {}
        }
    }
}
