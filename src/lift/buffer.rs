//! Addresses and range checks from buffer descriptors.
//!
//! A descriptor is data, so every choice that it makes is a select. They fold where it is constant.

use super::lifter::Lifter;
use super::memory::Place;
use crate::ir::{Cond, Emit, Space, Value, launch};
use crate::isa::{self, Memory};

/// In the last word: the lane number counts as an index, as it does for scratch alone.
const ADD_TID_ENABLE: u32 = 1 << 23;

/// The private segment, at address 0.
pub const PRIVATE_DESCRIPTOR: [u32; 4] = [0, 1 << 31, u32::MAX, ADD_TID_ENABLE | 2 << 28];

struct Descriptor {
    low: Value,
    base: Value,
    stride: Value,
    records: Value,
    flags: Value,
}

impl Lifter<'_> {
    fn descriptor(&mut self, memory: &Memory) -> Descriptor {
        let [low, high, records, flags] = [0, 1, 2, 3].map(|index| self.read_word(&memory.sbase, index));
        let base = nest!(self, pair(low, and(high, 0xffff)));
        Descriptor { low, base, stride: self.field(high, 16, 14, false), records, flags }
    }

    pub fn locate_in_buffer(&mut self, memory: &Memory, immediate: i32, bytes: u8) -> Place {
        let descriptor = self.descriptor(memory);
        let [index, voffset, soffset] = [&memory.vindex, &memory.vaddr, &memory.soffset].map(|part| self.read(part));
        let offset = self.offset(voffset, immediate.into());
        let private = self.has(descriptor.flags, ADD_TID_ENABLE.into());

        // The wave's scratch interleaves its lanes, so its scalar offsets count each byte once for every lane.
        let frame = nest!(self, shr(add(descriptor.low, soffset), u64::from(self.wave_size().ilog2())));
        let in_scratch =
            nest!(self, pair(offset(add(voffset, frame), immediate.into()), b32(launch::PRIVATE_APERTURE)));
        let within = nest!(self, extend(add(mul(index, descriptor.stride), offset), false));
        let in_memory = nest!(self, add(add(descriptor.base, extend(soffset, false)), within));

        let end = nest!(self, add(add(extend(offset, false), extend(soffset, false)), u64::from(bytes)));
        let raw = nest!(self, compare(Cond::LeU, end, extend(descriptor.records, false)));
        let indexed = self.below(index, descriptor.records);
        let structured = nest!(self, and(indexed, below(offset, descriptor.stride)));
        // The two bits of OOB_SELECT choose the check.
        let (odd, upper) = (self.has(descriptor.flags, 1 << 28), self.has(descriptor.flags, 1 << 29));
        let in_range =
            nest!(self, select(upper, select(odd, raw, ne(descriptor.records, 0)), select(odd, indexed, structured)));

        let guard = nest!(self, and(exec(), or(private, in_range)));
        Place { space: Space::Flat, address: self.select(private, in_scratch, in_memory), guard: Some(guard) }
    }

    /// A wide access that runs past the end of a buffer still makes its first words. These are their places.
    pub fn straddling_words(&mut self, memory: &Memory, whole: Place, bytes: u8) -> Vec<Place> {
        let (isa::Space::Buffer, Some(made)) = (memory.space, whole.guard) else { return Vec::new() };
        let starts = (0..i32::from(bytes) - 4).step_by(4);
        starts
            .map(|start| {
                let word = self.locate_in_buffer(memory, memory.offset + start, 4);
                let flags = self.read_word(&memory.sbase, 3);
                let left_out = nest!(self, and(not(made), not(has(flags, ADD_TID_ENABLE.into()))));
                Place { guard: word.guard.map(|fits| self.and(fits, left_out)), ..word }
            })
            .collect()
    }

    /// The place of one word.
    pub fn locate_in_scalar_buffer(&mut self, memory: &Memory, immediate: i32) -> Place {
        let descriptor = self.descriptor(memory);
        let offset = nest!(self, extend(offset(read(&memory.soffset), immediate.into()), false));
        let size = nest!(self, mul(extend(max(descriptor.stride, 1, false), false), extend(descriptor.records, false)));
        let guard = nest!(self, below(and(offset, !3), size));
        Place { space: Space::Constant, address: self.add(descriptor.base, offset), guard: Some(guard) }
    }
}
