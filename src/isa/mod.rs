//! AMD's instruction set: opcode tables, a decoder and a disassembler.
//!
//! [`decode`] turns bytes into an [`Instruction`], whose form is the same for every encoding and generation. A new
//! generation needs a [`Generation`], a column in `tables`, and its field positions in `decode`.

#![forbid(unsafe_code)]

mod constants;
mod decode;
mod generation;
mod instruction;
mod op;
mod operand;
mod print;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;

pub use decode::{DecodeError, decode};
pub use generation::{Generation, WaveSize};
pub use instruction::{
    Broadcast, CachePolicy, Detail, Dimension, Dpp, DppControl, Image, Instruction, Memory, OutputModifier, Space,
    Unused, Wait,
};
pub use op::{AtomicOp, BranchCondition, Condition, Element, ImageKind, Logic, Op, Part, Product, Tile, image_flags};
pub use operand::{Location, Operand, Select, Special, Type};
