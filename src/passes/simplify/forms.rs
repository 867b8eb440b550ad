//! A value for each form of instruction, to find equal ones by.
//!
//! A form's bucket is near the sum of its operands' numbers. Neighbours in the code mostly use recent values, so the
//! buckets that they touch are in the processor's cache, however long the kernel is. A general table has no such order.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::ir::{Function, Inst, Op, Value};

/// Marks a bucket that has been searched. The other bits number its first link, from 1.
const SEARCHED: u32 = 1 << 31;
/// A search looks no further, which bounds the time. It could only miss a merge.
const LONGEST_CHAIN: usize = 64;

struct Link {
    hash: u32,
    value: Value,
    next: u32,
}

pub struct Forms {
    /// Their number is a power of two.
    buckets: Vec<u32>,
    links: Vec<Link>,
}

impl Forms {
    pub fn new(function: &Function) -> Self {
        let count = function.placed_count();
        Self { buckets: vec![0; (2 * count).next_power_of_two()], links: Vec::with_capacity(count + count / 4) }
    }

    /// A hash, and the bucket.
    #[inline(always)]
    fn locate(&self, inst: &Inst) -> (u32, usize) {
        // The other fields rarely tell two instructions apart.
        let mut hasher = FxHasher::default();
        (std::mem::discriminant(&inst.op), if let Op::Part(index) = inst.op { index } else { 0 }).hash(&mut hasher);
        let (mut hash, mut sum) = (hasher.finish() as usize, 0);
        let near = hash & 31;
        inst.visit_operands(|operand| {
            sum += operand.index();
            hash = hash.wrapping_add(sum);
        });
        (hash as u32, (sum + near) & (self.buckets.len() - 1))
    }

    #[inline(always)]
    fn add(&mut self, (hash, bucket): (u32, usize), value: Value, mark: u32) {
        self.links.push(Link { hash, value, next: self.buckets[bucket] & !SEARCHED });
        self.buckets[bucket] = self.links.len() as u32 | mark;
    }

    /// Adds a value that no other one added this way can stand for, unless one that was searched for could. Says
    /// whether it did.
    #[inline(always)]
    pub fn add_unsearched(&mut self, inst: &Inst, value: Value) -> bool {
        let place = self.locate(inst);
        let is_alone = self.buckets[place.1] & SEARCHED == 0;
        if is_alone {
            self.add(place, value, 0);
        }
        is_alone
    }

    /// The value that stands for the form of `value`. If there is none yet, that is now `value`.
    #[inline(always)]
    pub fn find_or_add(&mut self, function: &Function, value: Value) -> Option<&mut Value> {
        let inst = &function[value];
        let (hash, bucket) = self.locate(inst);
        let mut number = self.buckets[bucket] & !SEARCHED;
        self.buckets[bucket] |= SEARCHED;
        for _ in 0..LONGEST_CHAIN {
            let Some(at) = (number as usize).checked_sub(1) else { break };
            let link = &self.links[at];
            if link.hash == hash && function[link.value] == *inst {
                return Some(&mut self.links[at].value);
            }
            number = link.next;
        }
        self.add((hash, bucket), value, SEARCHED);
        None
    }
}
