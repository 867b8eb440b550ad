//! The handles that programs hold. None is ever reused, so a stale or foreign one finds nothing.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::util::lock::RwLock;

/// A number that no other call returns. It is far from the small integers that are HIP's special handles.
pub fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1 << 48);
    NEXT.fetch_add(16, Ordering::Relaxed)
}

pub struct Handles<T>(RwLock<FxHashMap<u64, T>>);

impl<T: Clone> Handles<T> {
    pub const fn new() -> Self {
        Self(RwLock::new(FxHashMap::with_hasher(FxBuildHasher)))
    }

    pub fn insert(&self, value: T) -> u64 {
        let handle = unique_id();
        self.0.write().insert(handle, value);
        handle
    }

    pub fn get(&self, handle: u64) -> Option<T> {
        self.0.read().get(&handle).cloned()
    }

    pub fn remove(&self, handle: u64) -> Option<T> {
        self.0.write().remove(&handle)
    }

    /// From the oldest to the newest.
    #[cfg(unix)]
    pub fn handles(&self) -> Vec<u64> {
        let mut handles: Vec<_> = self.0.read().keys().copied().collect();
        handles.sort_unstable();
        handles
    }

    pub fn values(&self) -> Vec<T> {
        self.0.read().values().cloned().collect()
    }

    /// Returns what it removed, so that it is dropped under no lock.
    pub fn remove_where(&self, condition: impl Fn(&T) -> bool) -> Vec<T> {
        self.0.write().extract_if(|_, value| condition(value)).map(|(_, value)| value).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stale_and_foreign_handles_find_nothing() {
        let (streams, events) = (Handles::new(), Handles::new());
        let (stream, event) = (streams.insert('s'), events.insert('e'));
        assert_eq!((streams.get(stream), streams.get(event)), (Some('s'), None));
        assert_eq!(streams.remove(stream), Some('s'));
        streams.insert('t');
        assert_eq!(streams.get(stream), None);
    }
}
