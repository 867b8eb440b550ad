//! Bytes to [`Instruction`]. Bits with no defined meaning for an operation are an error, never ignored, where they
//! could change its result.

mod image;
mod matrix;
mod memory;
mod operands;
mod packed;
mod scalar;
mod vector;

use super::syntax::{Encoding, Syntax};
use super::tables::{Row, Table};
use super::{CachePolicy, Detail, Generation, Instruction, Operand, OutputModifier, Unused, WaveSize};

/// Why bytes are not an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("the code ends inside an instruction")]
    Truncated,
    #[error("{0:#010x} does not start a compute instruction")]
    UnknownEncoding(u32),
    #[error("unknown {family} opcode {opcode}")]
    UnknownOpcode { family: &'static str, opcode: u32 },
    #[error("operand code {0} is reserved, misaligned or out of range here")]
    InvalidOperand(u32),
    #[error("unsupported {0}")]
    Unsupported(&'static str),
}

type Result<T> = std::result::Result<T, DecodeError>;

/// Decodes the instruction at the start of `bytes`, which lie at `address`.
pub fn decode(bytes: &[u8], address: u64, generation: Generation, wave_size: WaveSize) -> Result<Instruction> {
    let mut decoder = Decoder { bytes, address, generation, wave_size, size: 0, literal: None };
    let word = decoder.next_word()?;
    let mut instruction = match word.field(26, 6) {
        0b00_0000..=0b01_1111 => decoder.short_vector(word),
        0b10_0000..=0b10_1111 => decoder.scalar(word),
        0b11_0000 if decoder.gfx9() => decoder.scalar_memory(word),
        0b11_0100 if decoder.gfx9() && word.field(23, 3) == 7 => decoder.packed(word),
        0b11_0100 if decoder.gfx9() => decoder.long_vector(word),
        0b11_1100 if decoder.gfx9() => decoder.gfx9_image(word),
        0b11_0011 | 0b11_0101 | 0b11_1101 if decoder.gfx9() => Err(DecodeError::UnknownEncoding(word.0)),
        0b11_0001 if decoder.gfx12() => decoder.gfx12_buffer(word),
        0b11_0100 | 0b11_1001 if decoder.gfx12() => decoder.gfx12_image(word),
        0b11_1011 if decoder.gfx12() => decoder.gfx12_flat(word),
        0b11_0111 | 0b11_1000 | 0b11_1010 | 0b11_1100 if decoder.gfx12() => Err(DecodeError::UnknownEncoding(word.0)),
        0b11_0010 if decoder.gfx11() => decoder.dual(word),
        0b11_0011 if word.field(24, 2) == 0 => decoder.packed(word),
        0b11_0101 => decoder.long_vector(word),
        0b11_0110 => decoder.data_share(word),
        0b11_0111 => decoder.flat(word),
        0b11_1000 => decoder.buffer(word, false),
        0b11_1010 => decoder.buffer(word, true),
        0b11_1100 => decoder.image(word),
        0b11_1101 => decoder.scalar_memory(word),
        _ => Err(DecodeError::UnknownEncoding(word.0)),
    }?;
    refuse_if(decoder.literal.is_some() && matches!(instruction.detail, Detail::Dpp(_)), "literal with DPP")?;
    refuse_if(decoder.literal.is_some() && decoder.gfx9() && decoder.size > 8, "literal in a 64-bit encoding")?;
    instruction.size = decoder.size;
    Ok(instruction)
}

/// A dword of an instruction.
#[derive(Clone, Copy)]
struct Word(u32);

impl Word {
    fn field(self, first: u32, width: u32) -> u32 {
        self.0 >> first & ((1 << width) - 1)
    }

    fn signed_field(self, first: u32, width: u32) -> i32 {
        (self.0 << (32 - first - width)) as i32 >> (32 - width)
    }

    fn bit(self, position: u32) -> bool {
        self.field(position, 1) != 0
    }

    /// The policy in the second word of gfx12's vector accesses.
    fn gfx12_cache(self) -> CachePolicy {
        CachePolicy { scope: self.field(18, 2) as u8, hint: self.field(20, 3) as u8, ..CachePolicy::default() }
    }
}

/// The state of decoding one instruction.
struct Decoder<'a> {
    bytes: &'a [u8],
    address: u64,
    generation: Generation,
    wave_size: WaveSize,
    /// The bytes read so far.
    size: u8,
    /// All the operands of an instruction share one literal.
    literal: Option<u32>,
}

impl Decoder<'_> {
    fn gfx9(&self) -> bool {
        self.generation.is_gfx9()
    }

    fn gfx11(&self) -> bool {
        self.generation.is_gfx11_or_later()
    }

    fn gfx12(&self) -> bool {
        self.generation.is_gfx12()
    }

    fn next_word(&mut self) -> Result<Word> {
        let bytes = self.bytes.get(self.size.into()..).and_then(<[u8]>::first_chunk).ok_or(DecodeError::Truncated)?;
        self.size += 4;
        Ok(Word(u32::from_le_bytes(*bytes)))
    }

    fn row(&self, table: &Table, opcode: u32) -> Result<&'static Row> {
        table.find(self.generation, opcode).ok_or(DecodeError::UnknownOpcode { family: table.family, opcode })
    }

    /// An instruction with no operands yet.
    fn start(&self, row: &'static Row, encoding: Encoding) -> Instruction {
        Instruction {
            address: self.address,
            size: 0,
            op: row.op,
            dst: Operand::NONE,
            sdst: Operand::NONE,
            src: [Operand::NONE; 3],
            unused: Unused::Preserve,
            clamp: false,
            omod: OutputModifier::None,
            detail: Detail::None,
            syntax: Syntax { row, encoding, generation: self.generation },
        }
    }
}

fn refuse_if(condition: bool, what: &'static str) -> Result<()> {
    if condition { Err(DecodeError::Unsupported(what)) } else { Ok(()) }
}
