//! What the disassembler needs to know of an instruction beyond its meaning.

use super::Generation;
use super::tables::Row;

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
    /// `listed` is the number of address operands; the last is a run of all the remaining registers.
    Image {
        listed: u8,
    },
}
