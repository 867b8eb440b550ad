//! AMD's instruction set: opcode tables, a decoder and a disassembler.
#![forbid(unsafe_code)]

mod generation;
mod instruction;
mod op;
mod operand;

pub use generation::{Generation, WaveSize};
pub use instruction::{
    CachePolicy, Detail, Dimension, Dpp, DppControl, Image, Instruction, Memory, OutputModifier, Space, Unused, Wait,
};
pub use op::{AtomicOp, BranchCondition, Condition, ImageKind, Logic, Op, Part, image_flags};
pub use operand::{Location, Operand, Select, Special, Type};
