//! Lists of ids and numbers, which are nearly always short.

use smallvec::SmallVec;

/// A [`SmallVec`] that holds up to `N` items in place, and copies them all at once. `SmallVec`
/// itself clones them one by one, which would take a tenth of a compile.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct List<T, const N: usize>(SmallVec<[T; N]>);

impl<T, const N: usize> List<T, N> {
    pub fn new() -> Self {
        Self(SmallVec::new())
    }
}

impl<T, const N: usize> Default for List<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Copy, const N: usize> From<&[T]> for List<T, N> {
    #[inline]
    fn from(items: &[T]) -> Self {
        Self(SmallVec::from_slice(items))
    }
}

impl<T, const N: usize> From<Vec<T>> for List<T, N> {
    fn from(items: Vec<T>) -> Self {
        Self(items.into())
    }
}

impl<T: Copy, const N: usize, const COUNT: usize> From<[T; COUNT]> for List<T, N> {
    fn from(items: [T; COUNT]) -> Self {
        items[..].into()
    }
}

impl<T: Copy, const N: usize> Clone for List<T, N> {
    #[inline]
    fn clone(&self) -> Self {
        if self.is_empty() {
            Self::new()
        } else {
            self[..].into()
        }
    }
}

impl<T, const N: usize> std::ops::Deref for List<T, N> {
    type Target = SmallVec<[T; N]>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T, const N: usize> std::ops::DerefMut for List<T, N> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<T, const N: usize> FromIterator<T> for List<T, N> {
    #[inline]
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        let mut list = Self::new();
        items.into_iter().for_each(|item| list.push(item));
        list
    }
}

impl<T, const N: usize> IntoIterator for List<T, N> {
    type Item = T;
    type IntoIter = smallvec::IntoIter<[T; N]>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a List<T, N> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a mut List<T, N> {
    type Item = &'a mut T;
    type IntoIter = std::slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter_mut()
    }
}

/// A stable sort by up to four numbers. Every call shares one copy of the sorting code, where
/// `sort_by_key` would add 4 kB to the wasm for each.
pub fn sort_by_ranks<T, const N: usize>(items: &mut [T], ranks: impl Fn(&T) -> [u32; N]) {
    const { assert!(N <= 4) };
    items.sort_by_cached_key(|item| {
        let mut key = 0u128;
        for rank in ranks(item) {
            key = (key << u32::BITS) | u128::from(rank);
        }
        key
    });
}
