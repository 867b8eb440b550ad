//! A decoded instruction, in a form that does not depend on its encoding or generation.

use super::syntax::Syntax;
use super::{Op, Operand};

/// One instruction. Absent operands are [`Operand::NONE`]. `Display` gives llvm-objdump's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub address: u64,
    /// In bytes, with any literal.
    pub size: u8,
    pub op: Op,
    /// The result, scalar or vector; the data that a load or a returning atomic delivers.
    pub dst: Operand,
    /// The lane mask that a vector operation writes: a comparison's result or a carry. `v_cmpx` has one on gfx9 alone.
    pub sdst: Operand,
    /// The sources, or the data to store. A carry in, the mask of `v_cndmask` and an accumulator are `src[2]`.
    pub src: [Operand; 3],
    /// What becomes of the bits outside `dst.select`.
    pub unused: Unused,
    pub clamp: bool,
    pub omod: OutputModifier,
    pub detail: Detail,
    pub(super) syntax: Syntax,
}

impl Instruction {
    /// The address of the instruction that follows.
    pub fn next_address(&self) -> u64 {
        self.address.wrapping_add(self.size.into())
    }

    /// Where a branch or `s_call_b64` goes.
    pub fn target(&self) -> Option<u64> {
        match self.detail {
            Detail::Target(address) => Some(address),
            _ => None,
        }
    }

    pub fn memory(&self) -> Option<&Memory> {
        match &self.detail {
            Detail::Memory(memory) => Some(memory),
            _ => None,
        }
    }
}

/// What a write to a part of a register does with the other bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unused {
    /// They become zero.
    Pad,
    /// Those above take the sign; those below become zero.
    SignExtend,
    Preserve,
}

/// A factor on a floating-point result, applied before `clamp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputModifier {
    None,
    Mul2,
    Mul4,
    Div2,
}

/// What only some instructions have.
#[derive(Clone, Debug, PartialEq)]
pub enum Detail {
    None,
    /// The address that a branch or call goes to.
    Target(u64),
    Wait(Wait),
    /// The bits `offset..offset + width` of the hardware register `id`, for `s_getreg_b32` and `s_setreg_b32`.
    HardwareRegister {
        id: u8,
        offset: u8,
        width: u8,
    },
    /// `src[0]` comes from another lane.
    Dpp(Dpp),
    /// For `v_permlane16_b32` and `v_permlanex16_b32`; the flags mean what they do in [`Dpp`].
    Permlane {
        fetch_inactive: bool,
        bound_ctrl: bool,
    },
    /// The second half of a VOPD pair, with the same address and size. Both halves read before either writes.
    Dual(Box<Instruction>),
    Memory(Memory),
    Image(Image),
    Broadcast(Broadcast),
}

/// Where `v_mfma_*` takes its factors from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Broadcast {
    /// Each group of `1 << cbsz` blocks uses the first factor of its block `abid`.
    pub cbsz: u8,
    pub abid: u8,
    /// The lanes of the second factor: its own, either half of the wave, 16 further on, or any quarter.
    pub blgp: u8,
}

/// How many operations of each kind may still be outstanding; `None` does not wait.
///
/// The one-counter forms such as `s_waitcnt_vscnt` add the register `src[0]`, which compilers leave as `null`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wait {
    /// Vector loads and returning atomics; on gfx9, every vector access.
    pub vm: Option<u16>,
    /// Vector stores and the other atomics.
    pub vs: Option<u16>,
    /// LDS, scalar memory and messages.
    pub lgkm: Option<u16>,
    pub exp: Option<u16>,
}

/// A data-parallel primitive: which lane each lane reads, and which lanes write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dpp {
    pub control: DppControl,
    /// A bit per row of 16 lanes; the lanes of a clear row do not write.
    pub row_mask: u8,
    /// A bit per group of 4 lanes within each row; likewise.
    pub bank_mask: u8,
    /// A lane whose source is out of range or inactive reads zero; without this, it does not write. Set for DPP8.
    pub bound_ctrl: bool,
    /// An inactive lane is a valid source.
    pub fetch_inactive: bool,
}

/// The lane that lane `i` reads, within its row of 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DppControl {
    /// Two bits for each lane of a group of four.
    QuadPerm(u8),
    /// `i + n`
    RowShl(u8),
    /// `i - n`
    RowShr(u8),
    /// `(i - n) % 16`
    RowRor(u8),
    /// `i ^ 15`
    RowMirror,
    /// `i ^ 7`
    RowHalfMirror,
    /// `n`
    RowShare(u8),
    /// `i ^ n`
    RowXmask(u8),
    /// Three bits for each lane of a group of eight.
    Dpp8(u32),
    // The rest are gfx9's, and go across rows.
    /// `i + 1`
    WaveShl,
    /// `(i + 1) % 64`
    WaveRol,
    /// `i - 1`
    WaveShr,
    /// `(i - 1) % 64`
    WaveRor,
    /// The last lane of the row before.
    RowBcast15,
    /// Lane 31, for the upper half of the wave.
    RowBcast31,
}

/// How an access forms its address, from the fields of [`Memory`]. An absent operand counts as zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// `sbase + soffset + offset`, rounded down to a dword.
    Scalar,
    /// `soffset + offset` in the buffer that the descriptor `sbase` describes.
    ScalarBuffer,
    /// `vaddr + offset`
    Lds,
    /// As `Lds`, in the global data share.
    Gds,
    /// The 64-bit `vaddr + offset`, in the space that the apertures say.
    Flat,
    /// `sbase + vaddr + offset`. `vaddr` has 64 bits without `sbase`; with it, 32 unsigned ones.
    Global,
    /// `sbase + vaddr + offset` in the lane's private memory, all of 32 bits.
    Scratch,
    /// The element `vindex`, at `vaddr + offset`, of the descriptor `sbase`, whose base moves by `soffset`.
    Buffer,
}

/// The address and the cache policy of an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    pub space: Space,
    pub vaddr: Operand,
    pub vindex: Operand,
    pub sbase: Operand,
    pub soffset: Operand,
    /// In bytes.
    pub offset: i32,
    /// The second offset of the `*_pair` operations, in bytes.
    pub offset1: i32,
    pub cache: CachePolicy,
    /// The format that a `tbuffer_*` instruction uses instead of the descriptor's, in its generation's numbering.
    pub format: Option<u8>,
}

/// The cache bits. On an atomic, `glc` only says that it returns. gfx942 calls them `sc0`, `nt` and `sc1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CachePolicy {
    pub glc: bool,
    pub slc: bool,
    pub dlc: bool,
    /// In their place, gfx12 says who must see the access: the compute unit (0), its shader engine, the device or the system.
    pub scope: u8,
    /// And how long to keep the data. On an atomic, the lowest bit says that it returns.
    pub hint: u8,
}

impl CachePolicy {
    pub const DEVICE_SCOPE: u8 = 2;
    pub const SYSTEM_SCOPE: u8 = 3;

    pub(super) fn bits(glc: bool, slc: bool, dlc: bool) -> Self {
        Self { glc, slc, dlc, ..Self::default() }
    }

    pub(super) fn returns(self) -> bool {
        self.glc || self.hint & 1 != 0
    }

    /// Whether a load goes past the nearest cache.
    pub fn is_coherent(self) -> bool {
        self.glc || self.dlc || self.scope > 0
    }
}

/// The operands of a texture instruction, besides its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    /// The VGPR of each dword of the address; the first `address_count` are valid.
    pub addresses: [u8; 13],
    pub address_count: u8,
    pub resource: Operand,
    pub sampler: Operand,
    /// gfx9 takes the shape from the descriptor, and says only whether there are layers. It has `D1` or `D1Array` here,
    /// and all of `addresses` count up from the first.
    pub dimension: Dimension,
    /// The components to transfer, which take consecutive registers.
    pub dmask: u8,
    pub cache: CachePolicy,
    /// The coordinates are in texels.
    pub unorm: bool,
    /// The resource descriptor has 128 bits.
    pub r128: bool,
    /// The address components have 16 bits.
    pub a16: bool,
    /// The data components have 16 bits.
    pub d16: bool,
    /// `tfe` and `lwe` each ask for a status dword after the data.
    pub tfe: bool,
    pub lwe: bool,
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    D1Array,
    D2Array,
    D2Msaa,
    D2MsaaArray,
}
