//! The variants of one kernel that a device holds, which are bounded in number.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Twice the block sizes that a search over whole waves tries.
const MOST_VARIANTS: usize = 64;

/// A full table drops a variant at random. Then a launch need not note its use, and a program that cycles through a
/// few too many still finds most of them, where dropping the oldest would leave it none.
pub(super) struct VariantTable<K, V> {
    held: FxHashMap<K, V>,
    drops: u64,
}

impl<K: Clone + Eq + Hash, V: Clone> VariantTable<K, V> {
    pub fn new() -> Self {
        Self { held: FxHashMap::default(), drops: 0 }
    }

    pub fn get(&self, variant: &K) -> Option<&V> {
        self.held.get(variant)
    }

    /// Gives the variant's value, which another thread may have added first, and the one that is no longer held.
    pub fn add(&mut self, variant: K, value: V) -> (V, Option<V>) {
        if let Some(first) = self.held.get(&variant) {
            return (first.clone(), Some(value));
        }
        let mut dropped = None;
        if self.held.len() == MOST_VARIANTS {
            self.drops += 1;
            let victim = self.held.keys().min_by_key(|held| FxBuildHasher.hash_one((self.drops, held))).cloned();
            dropped = victim.and_then(|victim| self.held.remove(&victim));
        }
        self.held.insert(variant, value.clone());
        (value, dropped)
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    #[test]
    fn a_cycle_of_any_length_holds_a_bounded_number() {
        for (length, most_misses) in [(MOST_VARIANTS, 0), (MOST_VARIANTS + 4, 20), (1000, 1000)] {
            let (mut table, alive, mut misses) = (VariantTable::new(), Rc::new(()), 0);
            for _ in 0..6 {
                misses = 0;
                for variant in 0..length {
                    let found = table.get(&variant).cloned().unwrap_or_else(|| {
                        misses += 1;
                        table.add(variant, (variant, alive.clone())).0
                    });
                    assert_eq!(found.0, variant);
                }
                assert_eq!(Rc::strong_count(&alive), 1 + MOST_VARIANTS);
            }
            assert!(misses <= most_misses, "{misses} misses in a cycle of {length}");
        }
    }
}
