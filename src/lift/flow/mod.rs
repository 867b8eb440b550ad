//! Control flow: finding a kernel's code, and joining it with the functions that it calls.

mod facts;
mod link;
mod routine;
mod stack;

use std::rc::Rc;

use object::LittleEndian as LE;
use object::elf::{FileHeader64, PT_GNU_RELRO};
use object::read::elf::{FileHeader, ProgramHeader};
use rustc_hash::FxHashMap;

use super::Error;
use crate::code_object::{CodeObject, Kernel, RelocationKind};
use crate::isa::{self, Generation, Instruction, WaveSize};
pub use link::link;
use routine::Routine;

/// The trap that compilers use for `abort`. It also ends a wave that runs out of code.
const ABORT: u32 = 2;

/// The most instructions in a kernel and the functions that it calls.
const MAX_INSTRUCTIONS: usize = 1 << 20;

fn check_length(instructions: usize) -> Result<(), Error> {
    if instructions > MAX_INSTRUCTIONS {
        return Err(Error(format!(
            "it has more than {MAX_INSTRUCTIONS} instructions, which is hipvk's limit; split it"
        )));
    }
    Ok(())
}

/// A code object's machine code, decoded as it is asked for.
pub struct Code<'a> {
    object: &'a CodeObject,
    pub generation: Generation,
    wave_size: WaveSize,
    routines: FxHashMap<u64, Rc<Routine>>,
    address_taken: Option<Vec<u64>>,
}

impl<'a> Code<'a> {
    pub fn new(object: &'a CodeObject, kernel: &Kernel) -> Result<Self, Error> {
        let processor = object.processor();
        let generation = Generation::from_processor(processor)
            .ok_or_else(|| Error(format!("{processor} code is not supported; build for gfx1030 or gfx1100")))?;
        // No compiler's instructions average 16 bytes, so this much code needs no decoding to be refused.
        check_length((kernel.code_size / 16) as usize)?;
        let wave_size = if kernel.wave_size == 32 { WaveSize::Wave32 } else { WaveSize::Wave64 };
        Ok(Self { object, generation, wave_size, routines: FxHashMap::default(), address_taken: None })
    }

    /// The code from an address to the end of its function.
    fn bytes(&self, address: u64) -> Result<&'a [u8], Error> {
        self.object.code_at(address).ok_or_else(|| Error(format!("there is no code at {address:#x}")))
    }

    pub fn decode(&self, address: u64) -> Result<Instruction, Error> {
        self.decode_from(self.bytes(address)?, address)
    }

    #[inline]
    fn decode_from(&self, bytes: &[u8], address: u64) -> Result<Instruction, Error> {
        isa::decode(bytes, address, self.generation, self.wave_size)
            .map_err(|error| Error(format!("the instruction at {address:#x} cannot be decoded: {error}")))
    }

    pub fn routine(&mut self, entry: u64) -> Result<Rc<Routine>, Error> {
        if !self.routines.contains_key(&entry) {
            self.routines.insert(entry, Rc::new(Routine::new(self, entry)?));
        }
        Ok(self.routines[&entry].clone())
    }

    /// The image address that loading stores at `address`, if nothing can change it afterwards.
    fn fixed_pointer(&self, address: u64) -> Option<u64> {
        let relocations = self.object.relocations();
        let relocation = relocations[relocations.binary_search_by_key(&address, |place| place.address).ok()?];
        let file = self.object.file();
        let segments = FileHeader64::<LE>::parse(file).ok()?.program_headers(LE, file).ok()?;
        let read_only = segments.iter().any(|segment| {
            segment.p_type(LE) == PT_GNU_RELRO && address.wrapping_sub(segment.p_vaddr(LE)) < segment.p_memsz(LE)
        });
        let exported =
            || self.object.variables().iter().any(|symbol| address.wrapping_sub(symbol.address) < symbol.size);
        (relocation.relative && relocation.kind == RelocationKind::Whole && read_only && !exported())
            .then_some(relocation.target)
    }

    /// The functions that a pointer may lead to. Any kernel of the object may have stored it.
    fn address_taken(&mut self) -> Vec<u64> {
        if let Some(known) = &self.address_taken {
            return known.clone();
        }
        let object = self.object;
        let mut taken: Vec<u64> =
            object.relocations().iter().filter(|place| place.relative).map(|place| place.target).collect();
        for function in object.functions() {
            // Code that cannot be decoded cannot have run.
            taken.extend(Routine::new(self, function.address).into_iter().flat_map(|routine| routine.escaped));
        }
        taken.retain(|&address| {
            object.code_at(address).is_some()
                && object.function_at(address).is_none_or(|symbol| symbol.address == address)
        });
        taken.sort_unstable();
        taken.dedup();
        self.address_taken.insert(taken).clone()
    }
}
