//! Resources that outlive a frame, by handle and revision.
//!
//! The scene keeps the data, so a renderer can build its copies again after a lost context.

use std::{marker::PhantomData, sync::Arc};

/// Names a resource, and keeps it alive.
#[derive(Debug)]
pub struct Handle<T>(Arc<usize>, PhantomData<fn() -> T>);

impl<T> Handle<T> {
    /// Its position among [`Retained::slots`].
    pub fn index(&self) -> usize {
        *self.0
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0), PhantomData)
    }
}

#[derive(Debug)]
struct Slot<T> {
    handle: Arc<usize>,
    revision: u64,
    value: T,
}

/// The resources of one type.
#[derive(Debug)]
pub struct Retained<T> {
    slots: Vec<Option<Slot<T>>>,
    revisions: u64,
}

impl<T> Default for Retained<T> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            revisions: 0,
        }
    }
}

impl<T> Retained<T> {
    /// Keeps `value` for as long as the handle or a clone of it lives.
    pub fn insert(&mut self, value: T) -> Handle<T> {
        let index = self.slots.iter().position(Option::is_none);
        let index = index.unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        let handle = Arc::new(index);
        self.revisions += 1;
        self.slots[index] = Some(Slot {
            handle: Arc::clone(&handle),
            revision: self.revisions,
            value,
        });
        Handle(handle, PhantomData)
    }

    /// The resource.
    ///
    /// # Panics
    /// If the handle is from another scene.
    pub fn get(&self, handle: &Handle<T>) -> &T {
        let slot = self.slots[handle.index()].as_ref();
        &slot.expect("a live handle keeps its resource").value
    }

    /// The resource, to be changed. It gets a new revision.
    ///
    /// # Panics
    /// If the handle is from another scene.
    pub fn edit(&mut self, handle: &Handle<T>) -> &mut T {
        let slot = self.slots[handle.index()].as_mut();
        let slot = slot.expect("a live handle keeps its resource");
        self.revisions += 1;
        slot.revision = self.revisions;
        &mut slot.value
    }

    /// Each index's revision and resource. No two states of any resources share a revision.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = Option<(u64, &T)>> {
        let slots = self.slots.iter();
        slots.map(|slot| slot.as_ref().map(|slot| (slot.revision, &slot.value)))
    }

    pub(crate) fn sweep(&mut self) {
        for slot in &mut self.slots {
            slot.take_if(|slot| Arc::strong_count(&slot.handle) == 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resource_goes_with_its_last_handle_and_its_index_gets_a_new_revision() {
        let mut store = Retained::default();
        let first = store.insert("first");
        let copy = first.clone();
        drop(first);
        store.sweep();
        *store.edit(&copy) = "edited";
        assert_eq!(store.slots().collect::<Vec<_>>(), [Some((2, &"edited"))]);
        drop(copy);
        store.sweep();
        let _second = store.insert("second");
        assert_eq!(store.slots().collect::<Vec<_>>(), [Some((3, &"second"))]);
    }
}
