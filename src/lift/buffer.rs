//! Addresses and range checks from buffer descriptors.
//!
//! A descriptor is data, so every choice that it makes is a select. They fold where it is constant.

use super::lifter::Lifter;
use super::memory::Place;
use crate::ir::{Cond, Emit, Space, Value, launch};
use crate::isa::{self, Memory};

/// In the last word: the lane number is added to the index.
const ADD_TID_ENABLE: u32 = 1 << 23;

/// The private segment, at address 0.
pub const PRIVATE_DESCRIPTOR: [u32; 4] = [0, 1 << 31, u32::MAX, ADD_TID_ENABLE | 2 << 28];

struct Descriptor {
    high: Value,
    base: Value,
    stride: Value,
    records: Value,
    flags: Value,
}

impl Lifter<'_> {
    /// The calling convention reserves s[0:3] for the private segment. Unoptimised code hides that behind spills.
    fn is_reserved(&self, memory: &Memory) -> bool {
        let has_one = self.in_callee && self.kernel.descriptor.enable_private_segment_buffer;
        has_one && memory.sbase.location == isa::Location::Sgpr(0)
    }

    fn descriptor(&mut self, memory: &Memory) -> Descriptor {
        let mut words = [0, 1, 2, 3].map(|index| self.read_word(&memory.sbase, index));
        if self.is_reserved(memory) {
            words[1..].copy_from_slice(&PRIVATE_DESCRIPTOR.map(|word| self.b32(word))[1..]);
        }
        let [low, high, records, flags] = words;
        let base = nest!(self, pair(low, and(high, 0xffff)));
        Descriptor { high, base, stride: self.field(high, 16, 14, false), records, flags }
    }

    /// Whether a descriptor is [`PRIVATE_DESCRIPTOR`], moved to some frame.
    fn is_private(&mut self, descriptor: &Descriptor) -> Value {
        let [_, high, records, _] = PRIVATE_DESCRIPTOR.map(u64::from);
        let unbounded = nest!(self, and(eq(descriptor.high, high), eq(descriptor.records, records)));
        nest!(self, and(has(descriptor.flags, ADD_TID_ENABLE.into()), unbounded))
    }

    /// Whether a buffer in device memory interleaves its records.
    pub fn is_swizzled(&mut self, memory: &Memory) -> Value {
        if self.is_reserved(memory) {
            return self.bool(false);
        }
        let descriptor = self.descriptor(memory);
        let bits = if self.generation.is_gfx11_or_later() { 3 << 30 } else { 1 << 31 };
        nest!(self, and(has(descriptor.high, bits), not(is_private(&descriptor))))
    }

    /// Groups of 8 to 64 records take turns with elements of 4 bytes, or on gfx11 of up to 16.
    fn swizzled_offset(&mut self, descriptor: &Descriptor, index: Value, offset: Value) -> Value {
        let element_shift = match self.generation.is_gfx11_or_later() {
            true => nest!(self, add(shr(descriptor.high, 30), 1)),
            false => self.b32(2),
        };
        let group_shift = nest!(self, add(field(descriptor.flags, 21, 2, false), 3));
        let [in_element, in_group] = [(offset, element_shift), (index, group_shift)]
            .map(|(value, shift)| nest!(self, and(value, sub(shl(b32(1), shift), 1))));
        let group = nest!(self, mul(sub(index, in_group), descriptor.stride));
        let row = nest!(self, shl(sub(offset, in_element), group_shift));
        nest!(self, add(add(group, row), add(shl(in_group, element_shift), in_element)))
    }

    /// The flat address of an access, if its descriptor is the private segment's.
    fn in_scratch(&mut self, memory: &Memory, immediate: i32) -> Value {
        // The wave's scratch interleaves its lanes, so its scalar offsets count each byte once for every lane.
        let shift = u64::from(self.wave_size().ilog2());
        let frame = nest!(self, shr(add(read_word(&memory.sbase, 0), read(&memory.soffset)), shift));
        nest!(self, pair(offset(add(read(&memory.vaddr), frame), immediate.into()), b32(launch::PRIVATE_APERTURE)))
    }

    pub fn locate_in_buffer(&mut self, memory: &Memory, immediate: i32, bytes: u8) -> Place {
        if self.is_reserved(memory) {
            return Place { space: Space::Flat, address: self.in_scratch(memory, immediate), guard: Some(self.exec()) };
        }
        let mut descriptor = self.descriptor(memory);
        if self.generation.is_gfx9() {
            // Where the lane number is added, the format's bits widen the stride.
            let wider = nest!(self, or(descriptor.stride, shl(field(descriptor.flags, 15, 4, false), 14)));
            descriptor.stride =
                nest!(self, select(has(descriptor.flags, ADD_TID_ENABLE.into()), wider, descriptor.stride));
        }
        if self.generation.is_gfx12() {
            // Two bits multiply the stride by 1, 4, 8 or 32.
            let doublings = nest!(self, and(shr(b32(0x5320), shl(field(descriptor.flags, 18, 2, false), 2)), 7));
            descriptor.stride = self.shl(descriptor.stride, doublings);
        }
        let [index, voffset, soffset] = [&memory.vindex, &memory.vaddr, &memory.soffset].map(|part| self.read(part));
        let offset = self.offset(voffset, immediate.into());
        let (private, swizzled) = (self.is_private(&descriptor), self.is_swizzled(memory));
        let index = nest!(self, add(index, select(has(descriptor.flags, ADD_TID_ENABLE.into()), lane(), 0)));

        let in_scratch = self.in_scratch(memory, immediate);
        let linear = nest!(self, add(mul(index, descriptor.stride), offset));
        let within = nest!(self, extend(select(swizzled, swizzled_offset(&descriptor, index, offset), linear), false));
        let in_memory = nest!(self, add(add(descriptor.base, extend(soffset, false)), within));

        let end = nest!(self, add(add(extend(offset, false), extend(soffset, false)), u64::from(bytes)));
        let raw = nest!(self, compare(Cond::LeU, end, extend(descriptor.records, false)));
        let indexed = self.below(index, descriptor.records);
        let structured = nest!(self, and(indexed, below(offset, descriptor.stride)));
        let in_record = nest!(self, compare(Cond::LeU, add(offset, u64::from(bytes)), descriptor.stride));
        let raw = nest!(self, select(and(swizzled, ne(descriptor.stride, 0)), and(indexed, in_record), raw));
        let in_range = match (self.generation.is_gfx9(), memory.vindex.is_present()) {
            (true, true) => nest!(self, select(ne(descriptor.stride, 0), indexed, raw)),
            (true, false) => nest!(self, or(has(descriptor.flags, ADD_TID_ENABLE.into()), raw)),
            // The two bits of OOB_SELECT choose the check.
            (false, _) => {
                let (odd, upper) = (self.has(descriptor.flags, 1 << 28), self.has(descriptor.flags, 1 << 29));
                nest!(
                    self,
                    select(upper, select(odd, raw, ne(descriptor.records, 0)), select(odd, indexed, structured))
                )
            }
        };

        let guard = nest!(self, and(exec(), or(private, in_range)));
        Place { space: Space::Flat, address: self.select(private, in_scratch, in_memory), guard: Some(guard) }
    }

    /// A wide access goes word by word where it is swizzled or runs past the end of its buffer. These are the words' places.
    pub fn straddling_words(&mut self, memory: &Memory, whole: Place, bytes: u8) -> Vec<Place> {
        let (isa::Space::Buffer, 5.., Some(made)) = (memory.space, bytes, whole.guard) else { return Vec::new() };
        if self.is_reserved(memory) {
            return Vec::new();
        }
        let descriptor = self.descriptor(memory);
        let left_out = nest!(self, and(not(made), not(is_private(&descriptor))));
        let starts = (0..i32::from(bytes)).step_by(4);
        starts
            .map(|start| {
                let word = self.locate_in_buffer(memory, memory.offset + start, 4);
                let wanted = if start + 4 == i32::from(bytes) { self.is_swizzled(memory) } else { left_out };
                Place { guard: word.guard.map(|fits| self.and(fits, wanted)), ..word }
            })
            .collect()
    }

    /// Whether a wide load can read its words past the buffer's end too: an aligned one stays within a page, and its
    /// offset does not wrap. The memory checker would report it.
    pub fn may_read_past_end(&mut self, memory: &Memory, whole: Place, bytes: u8) -> Value {
        if !bytes.is_power_of_two() || self.features.check_memory {
            return self.bool(false);
        }
        let offset = nest!(self, offset(read(&memory.vaddr), memory.offset.into()));
        let aligned = nest!(self, eq(and(or(part(whole.address, 0), offset), u64::from(bytes) - 1), 0));
        nest!(self, and(aligned, not(is_swizzled(memory))))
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
