//! A value for each form of instruction, to find equal ones by.
//!
//! A form's bucket is near the sum of its operands' numbers. Neighbours in the code mostly use recent values, so the
//! buckets that they touch are in the processor's cache, however long the kernel is. A general table has no such order.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::ir::{Function, Op, Value};

const END: u32 = u32::MAX;
/// A search looks no further, which bounds the time. It could only miss a merge.
const LONGEST_CHAIN: usize = 64;

struct Link {
    hash: u32,
    value: Value,
    next: u32,
}

pub struct Forms {
    /// The first link of each bucket. Their number is a power of two.
    buckets: Vec<u32>,
    links: Vec<Link>,
}

impl Forms {
    pub fn new(function: &Function) -> Self {
        let count = function.placed_count();
        Self { buckets: vec![END; (4 * count).next_power_of_two()], links: Vec::with_capacity(count) }
    }

    /// The value that stands for the form of `value`. If there is none yet, that is now `value`.
    #[inline(always)]
    pub fn find_or_add(&mut self, function: &Function, value: Value) -> Option<&mut Value> {
        let inst = &function[value];
        // The other fields rarely tell two instructions apart.
        let (mut hasher, mut sum) = (FxHasher::default(), 0);
        (std::mem::discriminant(&inst.op), if let Op::Part(index) = inst.op { index } else { 0 }).hash(&mut hasher);
        inst.visit_operands(|operand| {
            operand.hash(&mut hasher);
            sum += operand.index();
        });
        let hash = hasher.finish() as u32;
        let bucket = (sum + (hash & 31) as usize) & (self.buckets.len() - 1);
        let mut at = self.buckets[bucket];
        for _ in 0..LONGEST_CHAIN {
            let Some(link) = self.links.get(at as usize) else { break };
            if link.hash == hash && function[link.value] == *inst {
                return Some(&mut self.links[at as usize].value);
            }
            at = link.next;
        }
        let next = std::mem::replace(&mut self.buckets[bucket], self.links.len() as u32);
        self.links.push(Link { hash, value, next });
        None
    }
}
