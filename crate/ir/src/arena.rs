//! Small typed ids, and the tables that they index.
//!
//! The IR refers to its parts by id rather than by reference. An id is cheap to copy and compare,
//! and holding one does not borrow the module. An [`Arena`] owns the items, a [`SideTable`] adds a
//! fact about each, and an [`Interner`] gives equal items one id.

use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// An index into one kind of table. Declare one with [`define_id!`](crate::define_id).
pub trait Id: Copy + Eq + Hash {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares an [`Id`] type. `Option` of it takes no more room than the id.
#[macro_export]
macro_rules! define_id {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident;) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $visibility struct $name(std::num::NonZeroU32);

        impl $name {
            const fn at(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }
        }

        impl $crate::Id for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::at(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "{}#{}", stringify!($name), $crate::Id::index(*self))
            }
        }
    };
}

/// Owns the items that ids of type `I` stand for. Items are never removed, so ids stay valid.
#[derive(Clone, Debug)]
pub struct Arena<I, T> {
    items: Vec<T>,
    id: PhantomData<I>,
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            id: PhantomData,
        }
    }
}

impl<I: Id, T> Arena<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::from_index(self.items.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.index())
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.items.len()).map(I::from_index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.items
            .iter()
            .enumerate()
            .map(|(index, item)| (I::from_index(index), item))
    }
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

/// An extra fact about each id. An id that was never written reads as the default.
#[derive(Clone, Debug)]
pub struct SideTable<I, T> {
    items: Vec<T>,
    default: T,
    id: PhantomData<I>,
}

impl<I, T: Default> Default for SideTable<I, T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            default: T::default(),
            id: PhantomData,
        }
    }
}

impl<I: Id, T> Index<I> for SideTable<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        self.items.get(id.index()).unwrap_or(&self.default)
    }
}

impl<I: Id, T: Default> IndexMut<I> for SideTable<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        if id.index() >= self.items.len() {
            let length = (id.index() + 1).next_power_of_two();
            self.items.resize_with(length, T::default);
        }
        &mut self.items[id.index()]
    }
}

/// Gives equal items one id, so that comparing ids compares the items.
#[derive(Clone, Debug)]
pub struct Interner<I, T> {
    items: Arena<I, T>,
    ids: FxHashMap<T, I>,
}

impl<I, T> Default for Interner<I, T> {
    fn default() -> Self {
        Self {
            items: Arena::default(),
            ids: FxHashMap::default(),
        }
    }
}

impl<I: Id, T: Clone + Eq + Hash> Interner<I, T> {
    /// The item's id, which is new unless an equal item has one.
    pub fn intern(&mut self, item: T) -> I {
        let entry = self.ids.entry(item);
        *entry.or_insert_with_key(|item| self.items.push(item.clone()))
    }

    /// The item's id, if it has been interned.
    pub fn find<Key: Eq + Hash + ?Sized>(&self, item: &Key) -> Option<I>
    where
        T: std::borrow::Borrow<Key>,
    {
        self.ids.get(item).copied()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.items.iter()
    }
}

impl<I: Id, T> Index<I> for Interner<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.items[id]
    }
}
