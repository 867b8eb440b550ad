//! The 64-byte kernel descriptor, which says how the hardware sets up each wave.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum RoundMode {
    #[default]
    NearestEven,
    Up,
    Down,
    TowardZero,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum DenormalMode {
    FlushBoth,
    FlushResults,
    FlushSources,
    #[default]
    Preserve,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct FloatMode {
    pub round: RoundMode,
    pub denormals: DenormalMode,
}

/// The `enable_*` fields stand in the order in which enabled values fill the SGPRs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct KernelDescriptor {
    /// Static LDS bytes per workgroup.
    pub group_segment_size: u32,
    /// Fixed scratch bytes per lane.
    pub private_segment_size: u32,
    pub kernarg_size: u32,
    /// From the descriptor to the first instruction.
    pub entry_offset: i64,

    /// Four SGPRs.
    pub enable_private_segment_buffer: bool,
    /// Two SGPRs, as are the next four.
    pub enable_dispatch_ptr: bool,
    pub enable_queue_ptr: bool,
    pub enable_kernarg_segment_ptr: bool,
    pub enable_dispatch_id: bool,
    pub enable_flat_scratch_init: bool,
    /// One SGPR.
    pub enable_private_segment_size: bool,
    /// Argument dwords that follow in SGPRs, and the dword they start at (gfx90a and later CDNA).
    pub kernarg_preload_length: u32,
    pub kernarg_preload_offset: u32,
    /// The number of the first system SGPR. It can exceed what the enables above add up to.
    pub user_sgpr_count: u32,

    pub enable_workgroup_id: [bool; 3],
    pub enable_workgroup_info: bool,
    /// Scratch is in use. Without architected flat scratch, the wave's offset takes the next SGPR.
    pub enable_private_segment: bool,
    /// How many of the work-item IDs x, y and z are set up in VGPRs: 1 to 3.
    pub workitem_id_count: u32,

    pub float_mode_32: FloatMode,
    pub float_mode_16_64: FloatMode,
    /// This bit and the next mean something else from gfx12 on.
    pub dx10_clamp: bool,
    pub ieee_mode: bool,
    /// An f16 overflow gives the largest finite value, not infinity.
    pub fp16_overflow_clamp: bool,
    pub wave32: bool,
    pub uses_dynamic_stack: bool,
}

impl KernelDescriptor {
    pub const SIZE: usize = 64;

    pub fn decode(bytes: &[u8; Self::SIZE]) -> Self {
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|i| bytes[at + i]));
        let field = |word: u32, low: u32, width: u32| word >> low & ((1 << width) - 1);
        let bit = |word: u32, at: u32| field(word, at, 1) != 0;
        let (rsrc1, rsrc2, properties) = (word(48), word(52), word(56));
        let float_mode = |low: u32| {
            use {DenormalMode::*, RoundMode::*};
            FloatMode {
                round: [NearestEven, Up, Down, TowardZero][field(rsrc1, low, 2) as usize],
                denormals: [FlushBoth, FlushResults, FlushSources, Preserve][field(rsrc1, low + 4, 2) as usize],
            }
        };
        Self {
            group_segment_size: word(0),
            private_segment_size: word(4),
            kernarg_size: word(8),
            entry_offset: i64::from_le_bytes(std::array::from_fn(|i| bytes[16 + i])),
            enable_private_segment_buffer: bit(properties, 0),
            enable_dispatch_ptr: bit(properties, 1),
            enable_queue_ptr: bit(properties, 2),
            enable_kernarg_segment_ptr: bit(properties, 3),
            enable_dispatch_id: bit(properties, 4),
            enable_flat_scratch_init: bit(properties, 5),
            enable_private_segment_size: bit(properties, 6),
            kernarg_preload_length: field(properties, 16, 7),
            kernarg_preload_offset: field(properties, 23, 9),
            user_sgpr_count: field(rsrc2, 1, 5),
            enable_workgroup_id: [7, 8, 9].map(|at| bit(rsrc2, at)),
            enable_workgroup_info: bit(rsrc2, 10),
            enable_private_segment: bit(rsrc2, 0),
            workitem_id_count: field(rsrc2, 11, 2).min(2) + 1,
            float_mode_32: float_mode(12),
            float_mode_16_64: float_mode(14),
            dx10_clamp: bit(rsrc1, 21),
            ieee_mode: bit(rsrc1, 23),
            fp16_overflow_clamp: bit(rsrc1, 26),
            wave32: bit(properties, 10),
            uses_dynamic_stack: bit(properties, 11),
        }
    }
}
