//! Loads and stores, and the addresses of all accesses.

use super::lifter::{Lifter, M0};
use super::scalar_memory::is_scalar;
use super::{Lifted, UNSUPPORTED};
use crate::ir::{Access, Emit, Op, Space, Type, Value};
use crate::isa::{self, Instruction, Memory, Op::*, Part, Select, Unused};

/// Where an access goes, and which lanes make it.
#[derive(Clone, Copy)]
pub struct Place {
    pub space: Space,
    pub address: Value,
    pub guard: Option<Value>,
}

impl Lifter<'_> {
    /// The place of `bytes` bytes at the instruction's address, with `offset` for its immediate.
    pub fn locate(&mut self, memory: &Memory, offset: i32, bytes: u8) -> Lifted<Place> {
        let (space, parts) = match memory.space {
            isa::Space::Scalar => (Space::Constant, [&memory.sbase, &memory.soffset]),
            isa::Space::Lds => (Space::Shared, [&memory.sbase, &memory.vaddr]),
            isa::Space::Flat => (Space::Flat, [&memory.sbase, &memory.vaddr]),
            isa::Space::Global => (Space::Global, [&memory.sbase, &memory.vaddr]),
            isa::Space::Scratch => (Space::Scratch, [&memory.sbase, &memory.vaddr]),
            isa::Space::Buffer => return Ok(self.locate_in_buffer(memory, offset, bytes)),
            isa::Space::ScalarBuffer => return Ok(self.locate_in_scalar_buffer(memory, offset)),
            isa::Space::Gds => return Err("the global data share is not supported"),
        };
        let ty = if matches!(space, Space::Shared | Space::Scratch) { Type::B32 } else { Type::B64 };
        let mut sum = None;
        for part in parts.into_iter().filter(|part| part.is_present()) {
            let value = self.read(part);
            let value = if self.ty(value) == ty { value } else { self.zext(value, ty) };
            sum = Some(sum.map_or(value, |sum| self.add(sum, value)));
        }
        let base = sum.unwrap_or_else(|| self.constant(ty, 0));
        let guard = (space != Space::Constant).then(|| self.exec());
        Ok(Place { space, address: self.offset(base, offset.into()), guard })
    }

    /// As `locate`, for the lanes whose access need not be split into words.
    fn locate_unsplit(&mut self, memory: &Memory, offset: i32, bytes: u8) -> Lifted<Place> {
        let place = self.locate(memory, offset, bytes)?;
        let (isa::Space::Buffer, 5.., Some(guard)) = (memory.space, bytes, place.guard) else { return Ok(place) };
        Ok(Place { guard: Some(nest!(self, and(guard, not(is_swizzled(memory))))), ..place })
    }

    pub fn load_at(&mut self, place: Place, bytes: u8, memory: &Memory) -> Value {
        if self.writes_scalars && place.space == Space::Constant {
            return self.changing_scalar_load(place, bytes, memory);
        }
        let access = Access { coherent: memory.cache.is_coherent(), ..Access::new(place.space, bytes) };
        self.guarded(place.guard, |l| l.emit(Op::Load(access), Type::of_bytes(bytes.into()), &[place.address]))
    }

    pub fn store_at(&mut self, place: Place, bytes: u8, value: Value) {
        let op = Op::Store(Access::new(place.space, bytes));
        self.guarded(place.guard, |l| l.emit(op, Type::Void, &[place.address, value]));
    }

    /// `value`, or zero where a buffer's range check has stopped the access.
    pub fn zero_if_refused(&mut self, place: Place, memory: &Memory, value: Value) -> Value {
        match (memory.space, place.guard) {
            (isa::Space::Buffer | isa::Space::ScalarBuffer, Some(made)) => self.select(made, value, 0),
            _ => value,
        }
    }

    pub fn transfer(&mut self, inst: &Instruction) -> Lifted {
        let memory = inst.memory().ok_or(UNSUPPORTED)?;
        let offsets = [memory.offset, memory.offset1];
        match inst.op {
            load { bytes: bytes @ 4.., .. } => {
                let words = self.load_words(memory, memory.offset, bytes)?;
                self.write_words(&inst.dst, &words);
            }
            load { bytes, signed, part } => {
                let place = self.locate(memory, memory.offset, bytes)?;
                let loaded = match place.space {
                    Space::Constant => self.short_scalar_load(place, bytes, memory),
                    _ => self.load_at(place, bytes, memory),
                };
                let mut value = self.zero_if_refused(place, memory, loaded);
                if signed {
                    value = self.field(value, 0, 8 * u32::from(bytes), true);
                }
                let select = match part {
                    Part::Whole => Select::Dword,
                    Part::Low => Select::Word0,
                    Part::High => Select::Word1,
                };
                let unused = if self.loads_whole_registers { Unused::Pad } else { Unused::Preserve };
                self.write_part(&inst.dst, select, unused, value);
            }
            load_transposed { bits } => {
                let words = self.load_words(memory, memory.offset, bits)?;
                let words = self.transposed(&words, bits.into());
                self.write_words(&inst.dst, &words);
            }
            load_pair { bytes } => {
                let mut words = self.load_words(memory, offsets[0], bytes)?;
                words.extend(self.load_words(memory, offsets[1], bytes)?);
                self.write_words(&inst.dst, &words);
            }
            store { bytes, .. } if is_scalar(memory) => self.scalar_store(inst, memory, bytes)?,
            store { bytes, part } => {
                let place = self.locate_unsplit(memory, memory.offset, bytes)?;
                let data = self.read(&inst.src[0]);
                let data = if part == Part::High { self.shr(data, 16) } else { data };
                self.store_at(place, bytes, data);
                for (index, place) in self.straddling_words(memory, place, bytes).into_iter().enumerate() {
                    nest!(self, store_at(place, 4, part(data, index)));
                }
            }
            store_pair { bytes } => {
                for (offset, data) in offsets.into_iter().zip(&inst.src) {
                    let place = self.locate(memory, offset, bytes)?;
                    nest!(self, store_at(place, bytes, read(data)));
                }
            }
            load_addtid => {
                let place = self.locate_by_lane(memory)?;
                nest!(self, write(&inst.dst, load_at(place, 4, memory)));
            }
            store_addtid => {
                let place = self.locate_by_lane(memory)?;
                nest!(self, store_at(place, 4, read(&inst.src[0])));
            }
            _ => return Err(UNSUPPORTED),
        }
        Ok(())
    }

    fn load_words(&mut self, memory: &Memory, offset: i32, bytes: u8) -> Lifted<Vec<Value>> {
        // A scalar buffer checks each word's range by itself.
        let piece = if memory.space == isa::Space::ScalarBuffer { 4 } else { bytes.min(16) };
        let mut words = Vec::new();
        for start in (0..bytes).step_by(piece.into()) {
            let place = self.locate_unsplit(memory, offset + i32::from(start), piece)?;
            let singles = self.straddling_words(memory, place, piece);
            if singles.is_empty() {
                let loaded = nest!(self, split(load_at(place, piece, memory)));
                words.extend(loaded.into_iter().map(|word| self.zero_if_refused(place, memory, word)));
            } else {
                words.extend(self.load_from_buffer(memory, place, &singles).ok_or(UNSUPPORTED)?);
            }
        }
        Ok(words)
    }

    /// A wide load whose `singles` may lie partly past the buffer's end. If it is aligned it reads them all at once.
    fn load_from_buffer(&mut self, memory: &Memory, whole: Place, singles: &[Place]) -> Option<Vec<Value>> {
        let bytes = 4 * singles.len() as u8;
        let (fits, at_once) = (whole.guard?, self.may_read_past_end(memory, whole, bytes));
        let made = nest!(self, or(fits, and(at_once, singles[0].guard?)));
        let loaded = self.load_at(Place { guard: Some(made), ..whole }, bytes, memory);
        let word = |(index, single): (usize, &Place)| {
            let alone = nest!(self, and(single.guard?, not(at_once)));
            let kept = nest!(self, select(or(fits, and(at_once, single.guard?)), part(loaded, index), 0));
            Some(nest!(self, select(alone, load_at(Place { guard: Some(alone), ..*single }, 4, memory), kept)))
        };
        singles.iter().enumerate().map(word).collect()
    }

    fn locate_by_lane(&mut self, memory: &Memory) -> Lifted<Place> {
        let place = self.locate(memory, 0, 4)?;
        let along = nest!(self, shl(lane(), 2));
        let base = match place.space {
            Space::Shared => nest!(self, add(and(whole(M0), 0xffff), along)),
            _ => nest!(self, add(place.address, zext(along, Type::B64))),
        };
        Ok(Place { address: self.offset(base, memory.offset.into()), ..place })
    }
}
