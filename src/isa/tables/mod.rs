//! The opcode tables: a file per encoding family, a row per mnemonic, a column per generation.
//!
//! The columns are gfx900, gfx906 with gfx908, gfx90a, gfx942, gfx10.1, gfx10.3, gfx11, gfx11.5 and gfx12. Operations
//! that only graphics stages use are left out.

pub mod buffer_formats;
mod ds;
mod flat;
mod mimg;
mod mtbuf;
mod mubuf;
mod row;
mod smem;
mod sop1;
mod sop2;
mod sopc;
mod sopk;
mod sopp;
mod vop1;
mod vop2;
mod vop3;
mod vop3p;
mod vopc;
mod vopd;

use super::Generation;
pub use row::{Counter, Form, Row};

pub static SOP1: Table = Table::new("SOP1", sop1::ROWS);
pub static SOP2: Table = Table::new("SOP2", sop2::ROWS);
pub static SOPC: Table = Table::new("SOPC", sopc::ROWS);
pub static SOPK: Table = Table::new("SOPK", sopk::ROWS);
pub static SOPP: Table = Table::new("SOPP", sopp::ROWS);
pub static SMEM: Table = Table::new("SMEM", smem::ROWS);
pub static VOP1: Table = Table::new("VOP1", vop1::ROWS);
pub static VOP2: Table = Table::new("VOP2", vop2::ROWS);
pub static VOPC: Table = Table::new("VOPC", vopc::ROWS);
pub static VOP3: Table = Table::new("VOP3", vop3::ROWS);
pub static VOP3P: Table = Table::new("VOP3P", vop3p::ROWS);
pub static VOPD: Table = Table::new("VOPD", vopd::ROWS);
pub static DS: Table = Table::new("DS", ds::ROWS);
pub static FLAT: Table = Table::new("FLAT", flat::ROWS);
pub static MUBUF: Table = Table::new("MUBUF", mubuf::ROWS);
pub static MTBUF: Table = Table::new("MTBUF", mtbuf::ROWS);
pub static MIMG: Table = Table::new("MIMG", mimg::ROWS);

/// The widest opcode field has ten bits.
const OPCODES: usize = 1 << 10;
const NO_ROW: u8 = u8::MAX;

/// The rows of a family, indexed by generation and opcode when the crate is compiled.
pub struct Table {
    pub family: &'static str,
    rows: &'static [Row],
    index: [[u8; OPCODES]; Generation::ALL.len()],
}

impl Table {
    const fn new(family: &'static str, rows: &'static [Row]) -> Self {
        assert!(rows.len() <= NO_ROW as usize);
        let mut index = [[NO_ROW; OPCODES]; Generation::ALL.len()];
        let mut column = 0;
        while column < index.len() {
            let mut position = 0;
            while position < rows.len() {
                let opcode = rows[position].opcodes[column];
                if opcode != row::__ {
                    assert!(index[column][opcode as usize] == NO_ROW, "two rows have the same opcode");
                    index[column][opcode as usize] = position as u8;
                }
                position += 1;
            }
            column += 1;
        }
        Self { family, rows, index }
    }

    pub fn find(&self, generation: Generation, opcode: u32) -> Option<&'static Row> {
        self.rows.get(usize::from(*self.index[generation as usize].get(opcode as usize)?))
    }
}
