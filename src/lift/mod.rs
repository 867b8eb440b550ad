//! Machine code to IR.
//!
//! The result models the wave exactly. Every register is a variable, lane masks are integers, and a vector write is a
//! select on EXEC. Hardly anything is optimised here: the passes recognise these shapes and fold them.

#![forbid(unsafe_code)]

mod atomic;
mod bits;
mod buffer;
mod compare;
mod control;
mod convert;
mod cube;
mod dispatch;
mod entry;
mod float;
mod float8;
mod flow;
mod grid_barrier;
mod image;
mod integer;
mod lanes;
mod lifter;
mod math;
mod matrix;
mod matrix_native;
mod memory;
mod mfma;
mod mode;
mod operands;
mod packed;
mod pitched;
mod relative;
mod scalar;
mod scalar_memory;
mod sparse;
mod subvector;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use crate::code_object::{CodeObject, Kernel};
use crate::ir::{Features, Function};
use crate::isa::Instruction;
use flow::Code;
use lifter::Lifter;
pub use matrix_native::WANTS_TILES;

/// Why a kernel cannot be lifted, in one line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn at(inst: &Instruction, reason: Refusal) -> Self {
        Self(format!("`{inst}` at {:#x}: {reason}", inst.address))
    }
}

/// Why one instruction cannot be lifted.
type Refusal = &'static str;
type Lifted<T = ()> = Result<T, Refusal>;

const UNSUPPORTED: Refusal = "this instruction is not supported";

/// A kernel, with all that it calls, as one function.
pub fn lift(object: &CodeObject, kernel: &Kernel, features: &Features) -> Result<Function, Error> {
    // Two rare things change how all of a kernel is lifted, so finding one starts it over.
    let (mut tracks_mode, mut writes_scalars) = (!mode::is_native(&kernel.descriptor), false);
    loop {
        let code = Code::new(object, kernel)?;
        let mut lifter = Lifter::new(kernel, code.generation, features);
        lifter.writes_scalars = writes_scalars;
        lifter.loads_whole_registers = object.target().may_use_sramecc();
        if tracks_mode {
            lifter.track_mode();
        }
        lifter.set_up_wave()?;
        match flow::link(code, lifter) {
            Err(Error(text)) if text.ends_with(mode::CHANGES_MODE) => tracks_mode = true,
            Err(Error(text)) if text.ends_with(scalar_memory::WRITES_SCALARS) => writes_scalars = true,
            lifted => return lifted,
        }
    }
}

/// The text of a kernel and of the functions that it calls directly.
pub fn disassemble(object: &CodeObject, kernel: &Kernel) -> String {
    let mut code = match Code::new(object, kernel) {
        Ok(code) => code,
        Err(error) => return format!("; {error}\n"),
    };
    let mut text = String::new();
    let mut entries = vec![kernel.entry];
    let mut done = 0;
    while let Some(&entry) = entries.get(done) {
        done += 1;
        let name = object.function_at(entry).map_or("function", |symbol| &symbol.name);
        let _ = writeln!(text, "{name}:");
        let end = entry + object.code_at(entry).map_or(0, <[u8]>::len) as u64;
        let mut address = entry;
        while address < end {
            let (line, size) = match code.decode(address) {
                Ok(inst) => (inst.to_string(), inst.size),
                Err(error) => (format!("; {error}"), 4),
            };
            let _ = writeln!(text, "  {address:6x}: {line}");
            address += u64::from(size);
        }
        // A function that cannot be followed shows why in its text above.
        for callee in code.routine(entry).iter().flat_map(|routine| routine.callees()) {
            if !entries.contains(&callee) {
                entries.push(callee);
            }
        }
    }
    text
}
