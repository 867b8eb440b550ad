//! The scalar stores and atomics of gfx9 and gfx10.1, which lane 0 makes whatever EXEC is, and gfx12's short loads.

use super::lifter::Lifter;
use super::memory::Place;
use super::{Lifted, Refusal};
use crate::ir::{Emit, Space, Value};
use crate::isa::{self, Instruction, Memory};

/// Not an error: the kernel has to be lifted again, with [`Lifter::writes_scalars`] set.
pub const WRITES_SCALARS: Refusal = "scalar memory is written";

pub fn is_scalar(memory: &Memory) -> bool {
    matches!(memory.space, isa::Space::Scalar | isa::Space::ScalarBuffer)
}

impl Lifter<'_> {
    /// A scalar place as ordinary device memory.
    fn in_global_memory(&mut self, place: Place) -> Place {
        Place { space: Space::Global, address: self.and(place.address, !3), ..place }
    }

    pub fn scalar_target(&mut self, place: Place) -> Lifted<Place> {
        if !self.writes_scalars {
            return Err(WRITES_SCALARS);
        }
        let first = nest!(self, eq(lane(), 0));
        let guard = place.guard.map_or(first, |in_range| self.and(in_range, first));
        Ok(Place { guard: Some(guard), ..self.in_global_memory(place) })
    }

    pub fn scalar_store(&mut self, inst: &Instruction, memory: &Memory, bytes: u8) -> Lifted {
        for word in 0..bytes / 4 {
            let place = self.locate(memory, memory.offset + 4 * i32::from(word), 4)?;
            let place = self.scalar_target(place)?;
            nest!(self, store_at(place, 4, read_word(&inst.src[0], word.into())));
        }
        Ok(())
    }

    /// One or two bytes, out of the word that holds them.
    pub fn short_scalar_load(&mut self, place: Place, bytes: u8, memory: &Memory) -> Value {
        let skipped = nest!(self, shl(and(part(place.address, 0), u64::from(4 - bytes)), 3));
        nest!(self, field(shr(load_at(place, 4, memory), skipped), 0, 8 * u32::from(bytes), false))
    }

    /// A scalar load that sees the wave's own stores.
    pub fn changing_scalar_load(&mut self, place: Place, bytes: u8, memory: &Memory) -> Value {
        nest!(self, first_lane(load_at(in_global_memory(place), bytes, memory)))
    }

    pub fn first_lane(&mut self, value: Value) -> Value {
        let words: Vec<_> = self.split(value).into_iter().map(|word| self.agreed(word)).collect();
        self.concat(&words)
    }
}
