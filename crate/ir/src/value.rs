//! SSA values: each is defined once, as a constant, a parameter or an instruction's result.

use crate::{Bits, Decoration, Inst, Member, Module, Name, Region, Type, define_id};
use smallvec::SmallVec;

define_id! {
/// An SSA value. `module[value]` is its [`ValueData`].
pub struct Value;
}
define_id! {
/// An interned constant: a type and its components.
pub struct ConstantId;
}
define_id! {
    /// An interned list of decorations.
    pub struct DecorationList;
}

/// A constant's scalars, flattened in order.
pub type Components = SmallVec<[Bits; 4]>;

#[derive(Clone, Copy, Debug)]
pub struct ValueData {
    pub ty: Type,
    pub definition: Definition,
    /// What the source called it. Names need not be unique.
    pub name: Option<Name>,
    pub decorations: Option<DecorationList>,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// Interned, so equal constants are the same value. Visible everywhere.
    Constant(ConstantId),
    /// Any value of its type. One for each type, visible everywhere.
    Undefined,
    /// A parameter of the function or the loop whose body this region is.
    Parameter(Region),
    Result(Inst),
}

impl Module {
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    pub(crate) fn add_value(&mut self, ty: Type, definition: Definition) -> Value {
        self.values.push(ValueData {
            ty,
            definition,
            name: None,
            decorations: None,
        })
    }

    /// The constant of a [data](crate::Types::is_data) type with these components.
    pub fn constant(&mut self, ty: Type, components: &[Bits]) -> Value {
        let id = self.constants.intern((ty, components.into()));
        if let Some(value) = self.constant_values[id] {
            return value;
        }
        let value = self.add_value(ty, Definition::Constant(id));
        self.constant_values[id] = Some(value);
        value
    }

    /// The constant of a data type whose components are all zero or false.
    pub fn zero(&mut self, ty: Type) -> Value {
        self.constant(ty, &Components::from_elem(0, self.types.components(ty)))
    }

    /// The scalar, vector or matrix with `number` in every component.
    pub fn number(&mut self, ty: Type, number: f64) -> Value {
        let bits = ty.scalar().map_or(0, |scalar| scalar.encode(number));
        self.constant(ty, &Components::from_elem(bits, self.types.components(ty)))
    }

    pub fn bool(&mut self, truth: bool) -> Value {
        self.constant(Type::BOOL, &[truth.into()])
    }

    pub fn int(&mut self, number: i32) -> Value {
        self.number(Type::INT, number.into())
    }

    pub fn uint(&mut self, number: u32) -> Value {
        self.constant(Type::UINT, &[number.into()])
    }

    pub fn float(&mut self, number: f32) -> Value {
        self.constant(Type::FLOAT, &[number.to_bits().into()])
    }

    /// The value that stands for any value of this type.
    pub fn undefined(&mut self, ty: Type) -> Value {
        if let Some(value) = self.undefined_values[ty] {
            return value;
        }
        let value = self.add_value(ty, Definition::Undefined);
        self.undefined_values[ty] = Some(value);
        value
    }

    /// The components of `value`, if it is a constant.
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<&[Bits]> {
        match self.values[value].definition {
            Definition::Constant(id) => Some(&self.constants[id].1),
            _ => None,
        }
    }

    #[inline]
    pub fn is_constant(&self, value: Value) -> bool {
        matches!(self.values[value].definition, Definition::Constant(_))
    }

    pub fn is_undefined(&self, value: Value) -> bool {
        self.values[value].definition == Definition::Undefined
    }

    /// The number in every component of `value`, if it is a constant of one number.
    pub fn as_number(&self, value: Value) -> Option<f64> {
        let (first, rest) = self.as_constant(value)?.split_first()?;
        let scalar = self.ty(value).scalar()?;
        if rest.iter().any(|bits| bits != first) {
            return None;
        }
        Some(scalar.decode(*first))
    }

    /// A constant integer as an index. A negative one comes out too large for anything.
    pub fn as_index(&self, value: Value) -> Option<u32> {
        match self.as_constant(value)? {
            &[bits] if self.ty(value).scalar()?.is_integer() => {
                Some(u32::try_from(bits).unwrap_or(u32::MAX))
            }
            _ => None,
        }
    }

    /// The instruction whose result `value` is.
    #[inline]
    pub fn producer(&self, value: Value) -> Option<Inst> {
        match self.values[value].definition {
            Definition::Result(inst) => Some(inst),
            _ => None,
        }
    }

    pub fn name(&self, value: Value) -> Option<&str> {
        Some(&self.names[self.values[value].name?])
    }

    /// The name by which the host knows a member of a struct, such as `light.color`. `whole` is the
    /// struct's own such name, and `index` names a member that has no name.
    pub fn member_path(&self, whole: &str, member: &Member, index: usize) -> String {
        let own = match member.name {
            Some(name) => self.names[name].into(),
            None => format!("member{index}"),
        };
        if whole.is_empty() {
            own
        } else {
            format!("{whole}.{own}")
        }
    }

    /// A WGSL buffer may have any type, so naga wraps it in a block with one nameless member. If
    /// `block` is such a one, this gives that member and the name by which the host knows it. The
    /// name is empty for a struct, whose members go by their own names.
    pub fn wrapped_buffer(&self, variable: Value, block: Type) -> Option<(&Member, &str)> {
        let [only] = &self.types.as_struct(block)?.members[..] else {
            return None;
        };
        if only.name.is_some() || only.offset != Some(0) {
            return None;
        }
        if self.types.as_struct(only.ty).is_some() {
            return Some((only, ""));
        }
        Some((only, self.name(variable).unwrap_or_default()))
    }

    /// Names a value that has no name yet. Constants are shared, so they take none.
    pub fn suggest_name(&mut self, value: Value, name: Option<Name>) {
        let data = &mut self.values[value];
        if matches!(
            data.definition,
            Definition::Parameter(_) | Definition::Result(_)
        ) {
            data.name = data.name.or(name);
        }
    }

    pub fn decorations(&self, value: Value) -> &[Decoration] {
        match self.values[value].decorations {
            Some(list) => &self.decoration_lists[list],
            None => &[],
        }
    }

    pub fn set_decorations(&mut self, value: Value, decorations: Vec<Decoration>) {
        self.values[value].decorations = if decorations.is_empty() {
            None
        } else {
            Some(self.decoration_lists.intern(decorations))
        };
    }

    /// Adds a decoration, unless the value has it.
    pub fn decorate(&mut self, value: Value, decoration: Decoration) {
        if !self.decorations(value).contains(&decoration) {
            self.set_decorations(value, [self.decorations(value), &[decoration]].concat());
        }
    }
}
