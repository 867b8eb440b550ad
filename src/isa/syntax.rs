//! What the disassembler needs to know of an instruction beyond its meaning.

use super::tables::Row;
use super::{CachePolicy, Generation};

/// Which of the equivalent ways to write an instruction its bytes chose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Syntax {
    pub row: &'static Row,
    pub encoding: Encoding,
    pub generation: Generation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Scalar,
    /// VOP1, VOP2 or VOPC.
    Short,
    Sdwa,
    /// The VOP3 form of a VOP1, VOP2 or VOPC operation.
    Promoted,
    Vop3,
    Vop3p,
    Vopd,
    Memory,
    /// A scalar access of gfx9 or gfx12 that has both a register and an immediate offset, which may be zero.
    BothOffsets,
    /// A write-back or invalidation of gfx942, whose bits give a scope.
    CacheControl(CachePolicy),
    /// `listed` is the number of address operands; the last is a run of all the remaining registers.
    Image {
        listed: u8,
    },
}
