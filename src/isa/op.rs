//! What an instruction does: one variant per meaning, for all generations and encodings.

use super::{Type, WaveSize};

/// An operation, under its gfx11 mnemonic where it has one.
///
/// Mnemonics that differ only in where an operand is encoded share a variant: `v_fmac_f32`, `v_fmaak_f32` and
/// `v_fmamk_f32` are `v_fma_f32`; `v_mac_f32` is `v_mad_f32`; `v_dot2acc_f32_f16` is `v_dot2_f32_f16`; `s_movk_i32` is
/// `s_mov_b32`; `s_addk_i32` is `s_add_i32`; `s_cmpk_*` is `s_cmp`; `s_waitcnt_vscnt` is `s_waitcnt`.
/// `v_mov_b64` and `v_accvgpr_*` are `v_mov_b32`, and gfx9's write-backs and invalidations are `buffer_gl1_inv`.
/// gfx12's `*_min_num_*` are the earlier `*_min_*`, `v_s_*` are the vector operations, and `s_wait_*cnt` are `s_waitcnt`.
///
/// SCC and EXEC are never listed as implicit operands, nor is the VCC that `v_div_fmas_*` reads, nor the M0 of
/// `*_movrel*`. `s_bitset*` has the old value of its destination as `src[1]`.
#[allow(non_camel_case_types)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Op {
    /// `SCC = src[0] condition src[1]`.
    s_cmp { condition: Condition, ty: Type },
    /// `dst = EXEC; EXEC = logic(src[0], EXEC); SCC = EXEC != 0`, as wide as `dst`.
    s_saveexec(Logic),
    /// `dst = EXEC = logic(src[0], EXEC); SCC = EXEC != 0`, as wide as `dst`.
    s_wrexec(Logic),
    /// A conditional branch to [`Detail::Target`](super::Detail::Target).
    s_cbranch(BranchCondition),
    /// The mask of `src[0] condition src[1]` goes to `sdst`, if there is one, and to EXEC if `writes_exec`.
    v_cmp { condition: Condition, ty: Type, writes_exec: bool },
    /// As `v_cmp`, for the test that the class of `src[0]` is in the set `src[1]`.
    v_cmp_class { ty: Type, writes_exec: bool },
    /// `dst = src[0] * src[1] + src[2]` on matrices that the whole wave holds.
    v_mfma(Product),
    /// gfx12's `v_wmma_*`, likewise, and `v_swmmac_*`, which adds to `dst` and has A's indices in `src[2]`.
    v_wmma(Tile),
    /// `src[2]` plus the dot product of two words of 8-bit floats.
    v_dot4_f32([Element; 2]),

    // Accesses, in any space: `Detail::Memory` has the address.
    /// Loads `bytes` bytes and extends them to fill `dst`, or the half of it that `part` names.
    load { bytes: u8, signed: bool, part: Part },
    /// Stores the first `bytes` bytes of `src[0]`, or of its high half.
    store { bytes: u8, part: Part },
    /// Loads `bytes` bytes from `offset` into the first half of `dst`, and as many from `offset1` into the second.
    load_pair { bytes: u8 },
    /// Stores `src[0]` at `offset`, then `src[1]` at `offset1`.
    store_pair { bytes: u8 },
    /// `load_pair` and `store_pair` as two atomic exchanges.
    swap_pair { bytes: u8 },
    /// Combines memory with `src[0]` (and `src[1]`). If it `returns`, `dst` gets the old value.
    atomic { op: AtomicOp, ty: Type, returns: bool },
    /// Each lane loads eight elements of so many bits, and each group of eight lanes transposes them.
    load_transposed { bits: u8 },
    /// A dword load whose address also has four times the lane number (and, in LDS, M0) added.
    load_addtid,
    /// The store that matches `load_addtid`.
    store_addtid,
    /// A buffer load that converts from the buffer's format; to 16-bit components unless `part` is `Whole`.
    load_format { components: u8, part: Part },
    /// The store that matches `load_format`.
    store_format { components: u8, part: Part },
    /// A texture access; see [`Detail::Image`](super::Detail::Image). `flags` is a set of [`image_flags`].
    image { kind: ImageKind, flags: u16 },

    // Other operations of the memory encodings. `ds_swizzle_b32` has its data in `src[0]` and its pattern in `offset`;
    // `ds_permute_b32` and `ds_bpermute_b32` have the address in `src[0]` and the data in `src[1]`.
    s_gl1_inv, s_dcache_inv, s_dcache_wb, s_memtime, s_memrealtime, s_get_waveid_in_workgroup, ds_nop,
    ds_gws_sema_release_all, ds_gws_init, ds_gws_sema_v, ds_gws_sema_br, ds_gws_sema_p, ds_gws_barrier, ds_swizzle_b32,
    ds_consume, ds_append, ds_permute_b32, ds_bpermute_b32, buffer_gl0_inv, buffer_gl1_inv,

    // SOP1
    s_mov_b32, s_mov_b64, s_cmov_b32, s_cmov_b64, s_not_b32, s_not_b64, s_wqm_b32, s_wqm_b64, s_brev_b32, s_brev_b64,
    s_bcnt0_i32_b32, s_bcnt0_i32_b64, s_bcnt1_i32_b32, s_bcnt1_i32_b64, s_ff0_i32_b32, s_ff0_i32_b64, s_ctz_i32_b32,
    s_ctz_i32_b64, s_clz_i32_u32, s_clz_i32_u64, s_cls_i32, s_cls_i32_i64, s_sext_i32_i8, s_sext_i32_i16, s_bitset0_b32,
    s_bitset0_b64, s_bitset1_b32, s_bitset1_b64, s_getpc_b64, s_setpc_b64, s_swappc_b64, s_rfe_b64, s_quadmask_b32,
    s_quadmask_b64, s_movrels_b32, s_movrels_b64, s_movreld_b32, s_movreld_b64, s_abs_i32, s_bitreplicate_b64_b32,
    s_movrelsd_2_b32, s_sendmsg_rtn_b32, s_sendmsg_rtn_b64, s_ceil_f32, s_floor_f32, s_trunc_f32, s_rndne_f32,
    s_cvt_f32_i32, s_cvt_f32_u32, s_cvt_i32_f32, s_cvt_u32_f32, s_cvt_f16_f32, s_cvt_f32_f16, s_cvt_hi_f32_f16,
    s_ceil_f16, s_floor_f16, s_trunc_f16, s_rndne_f16,

    // SOP2
    s_add_u32, s_sub_u32, s_add_i32, s_sub_i32, s_addc_u32, s_subb_u32, s_min_i32, s_min_u32, s_max_i32, s_max_u32,
    s_cselect_b32, s_cselect_b64, s_and_b32, s_and_b64, s_or_b32, s_or_b64, s_xor_b32, s_xor_b64, s_and_not1_b32,
    s_and_not1_b64, s_or_not1_b32, s_or_not1_b64, s_nand_b32, s_nand_b64, s_nor_b32, s_nor_b64, s_xnor_b32, s_xnor_b64,
    s_lshl_b32, s_lshl_b64, s_lshr_b32, s_lshr_b64, s_ashr_i32, s_ashr_i64, s_bfm_b32, s_bfm_b64, s_mul_i32, s_bfe_u32,
    s_bfe_i32, s_bfe_u64, s_bfe_i64, s_absdiff_i32, s_lshl1_add_u32, s_lshl2_add_u32, s_lshl3_add_u32, s_lshl4_add_u32,
    s_pack_ll_b32_b16, s_pack_lh_b32_b16, s_pack_hh_b32_b16, s_mul_hi_u32, s_mul_hi_i32, s_pack_hl_b32_b16, s_add_f32,
    s_sub_f32, s_min_f32, s_max_f32, s_mul_f32, s_fma_f32, s_cvt_pk_rtz_f16_f32, s_add_f16, s_sub_f16, s_min_f16,
    s_max_f16, s_mul_f16, s_fma_f16,

    // SOPC
    s_bitcmp0_b32, s_bitcmp1_b32, s_bitcmp0_b64, s_bitcmp1_b64,

    // SOPK
    s_version, s_getreg_b32, s_setreg_b32, s_call_b64, s_waitcnt, s_subvector_loop_begin, s_subvector_loop_end,

    // SOPP. An immediate that is not a target or a wait is the constant `src[0]`.
    s_nop, s_endpgm, s_branch, s_wakeup, s_barrier, s_setkill, s_sethalt, s_sleep, s_setprio, s_sendmsg, s_sendmsghalt,
    s_trap, s_icache_inv, s_incperflevel, s_decperflevel, s_ttracedata, s_endpgm_saved, s_endpgm_ordered_ps_done,
    s_code_end, s_set_inst_prefetch_distance, s_clause, s_wait_idle, s_waitcnt_depctr, s_round_mode, s_denorm_mode,
    s_ttracedata_imm, s_delay_alu, s_wait_event, s_singleuse_vdst,

    // VOP1
    v_nop, v_mov_b32, v_readfirstlane_b32, v_cvt_i32_f64, v_cvt_f64_i32, v_cvt_f32_i32, v_cvt_f32_u32, v_cvt_u32_f32,
    v_cvt_i32_f32, v_cvt_f16_f32, v_cvt_f32_f16, v_cvt_nearest_i32_f32, v_cvt_floor_i32_f32, v_cvt_off_f32_i4,
    v_cvt_f32_f64, v_cvt_f64_f32, v_cvt_f32_ubyte0, v_cvt_f32_ubyte1, v_cvt_f32_ubyte2, v_cvt_f32_ubyte3, v_cvt_u32_f64,
    v_cvt_f64_u32, v_trunc_f64, v_ceil_f64, v_rndne_f64, v_floor_f64, v_pipeflush, v_fract_f32, v_trunc_f32, v_ceil_f32,
    v_rndne_f32, v_floor_f32, v_exp_f32, v_log_f32, v_rcp_f32, v_rcp_iflag_f32, v_rsq_f32, v_rcp_f64, v_rsq_f64,
    v_sqrt_f32, v_sqrt_f64, v_sin_f32, v_cos_f32, v_not_b32, v_bfrev_b32, v_clz_i32_u32, v_ctz_i32_b32, v_cls_i32,
    v_frexp_exp_i32_f64, v_frexp_mant_f64, v_fract_f64, v_frexp_exp_i32_f32, v_frexp_mant_f32, v_clrexcp, v_movreld_b32,
    v_movrels_b32, v_movrelsd_b32, v_movrelsd_2_b32, v_cvt_f16_u16, v_cvt_f16_i16, v_cvt_u16_f16, v_cvt_i16_f16,
    v_rcp_f16, v_sqrt_f16, v_rsq_f16, v_log_f16, v_exp_f16, v_frexp_mant_f16, v_frexp_exp_i16_f16, v_floor_f16,
    v_ceil_f16, v_trunc_f16, v_rndne_f16, v_fract_f16, v_sin_f16, v_cos_f16, v_sat_pk_u8_i16, v_cvt_norm_i16_f16,
    v_cvt_norm_u16_f16, v_swap_b32, v_swaprel_b32, v_mov_b16, v_permlane64_b32, v_not_b16, v_cvt_i32_i16, v_cvt_u32_u16,
    v_swap_b16,

    // VOP2
    v_cndmask_b32, v_dot2_f32_f16, v_add_f32, v_sub_f32, v_subrev_f32, v_mad_legacy_f32, v_mul_dx9_zero_f32, v_mul_f32,
    v_mul_i32_i24, v_mul_hi_i32_i24, v_mul_u32_u24, v_mul_hi_u32_u24, v_dot4_i32_i8, v_min_f32, v_max_f32, v_min_i32,
    v_max_i32, v_min_u32, v_max_u32, v_lshrrev_b32, v_ashrrev_i32, v_lshlrev_b32, v_and_b32, v_or_b32, v_xor_b32,
    v_xnor_b32, v_mad_f32, v_add_nc_u32, v_sub_nc_u32, v_subrev_nc_u32, v_add_co_ci_u32, v_sub_co_ci_u32,
    v_subrev_co_ci_u32, v_fma_f32, v_cvt_pk_rtz_f16_f32, v_add_f16, v_sub_f16, v_subrev_f16, v_mul_f16, v_fma_f16,
    v_max_f16, v_min_f16, v_ldexp_f16, v_pk_fma_f16, v_fma_dx9_zero_f32,

    // VOP3
    v_mad_i32_i24, v_mad_u32_u24, v_cubeid_f32, v_cubesc_f32, v_cubetc_f32, v_cubema_f32, v_bfe_u32, v_bfe_i32,
    v_bfi_b32, v_fma_f64, v_lerp_u8, v_alignbit_b32, v_alignbyte_b32, v_mullit_f32, v_min3_f32, v_min3_i32, v_min3_u32,
    v_max3_f32, v_max3_i32, v_max3_u32, v_med3_f32, v_med3_i32, v_med3_u32, v_sad_u8, v_sad_hi_u8, v_sad_u16, v_sad_u32,
    v_cvt_pk_u8_f32, v_div_fixup_f32, v_div_fixup_f64, v_add_f64, v_mul_f64, v_min_f64, v_max_f64, v_ldexp_f64,
    v_mul_lo_u32, v_mul_hi_u32, v_mul_hi_i32, v_div_scale_f32, v_div_scale_f64, v_div_fmas_f32, v_div_fmas_f64,
    v_msad_u8, v_qsad_pk_u16_u8, v_mqsad_pk_u16_u8, v_trig_preop_f64, v_mqsad_u32_u8, v_mad_u64_u32, v_mad_i64_i32,
    v_xor3_b32, v_lshlrev_b64, v_lshrrev_b64, v_ashrrev_i64, v_add_nc_u16, v_sub_nc_u16, v_mul_lo_u16, v_lshrrev_b16,
    v_ashrrev_i16, v_max_u16, v_max_i16, v_min_u16, v_min_i16, v_add_nc_i16, v_sub_nc_i16, v_add_co_u32, v_sub_co_u32,
    v_pack_b32_f16, v_cvt_pk_norm_i16_f16, v_cvt_pk_norm_u16_f16, v_lshlrev_b16, v_subrev_co_u32, v_mad_u16, v_perm_b32,
    v_xad_u32, v_lshl_add_u32, v_add_lshl_u32, v_min3_f16, v_min3_i16, v_min3_u16, v_max3_f16, v_max3_i16, v_max3_u16,
    v_med3_f16, v_med3_i16, v_med3_u16, v_mad_i16, v_div_fixup_f16, v_readlane_b32, v_writelane_b32, v_ldexp_f32,
    v_bfm_b32, v_bcnt_u32_b32, v_mbcnt_lo_u32_b32, v_mbcnt_hi_u32_b32, v_cvt_pk_norm_i16_f32, v_cvt_pk_norm_u16_f32,
    v_cvt_pk_u16_u32, v_cvt_pk_i16_i32, v_add3_u32, v_lshl_or_b32, v_and_or_b32, v_or3_b32, v_mad_u32_u16,
    v_mad_i32_i16, v_sub_nc_i32, v_permlane16_b32, v_permlanex16_b32, v_add_nc_i32, v_cndmask_b16, v_maxmin_f32,
    v_minmax_f32, v_maxmin_f16, v_minmax_f16, v_maxmin_u32, v_minmax_u32, v_maxmin_i32, v_minmax_i32, v_dot2_f16_f16,
    v_dot2_bf16_bf16, v_cvt_pk_i16_f32, v_cvt_pk_u16_f32, v_and_b16, v_or_b16, v_xor_b16,

    // VOP3P
    v_pk_mad_i16, v_pk_mul_lo_u16, v_pk_add_i16, v_pk_sub_i16, v_pk_lshlrev_b16, v_pk_lshrrev_b16, v_pk_ashrrev_i16,
    v_pk_max_i16, v_pk_min_i16, v_pk_mad_u16, v_pk_add_u16, v_pk_sub_u16, v_pk_max_u16, v_pk_min_u16, v_pk_add_f16,
    v_pk_mul_f16, v_pk_min_f16, v_pk_max_f16, v_dot2_i32_i16, v_dot2_u32_u16, v_dot4_u32_u8, v_dot8_i32_i4,
    v_dot8_u32_u4, v_fma_mix_f32, v_fma_mixlo_f16, v_fma_mixhi_f16, v_dot4_i32_iu8, v_dot8_i32_iu4, v_dot2_f32_bf16,
    v_wmma_f32_16x16x16_f16, v_wmma_f32_16x16x16_bf16, v_wmma_f16_16x16x16_f16, v_wmma_bf16_16x16x16_bf16,
    v_wmma_i32_16x16x16_iu8, v_wmma_i32_16x16x16_iu4,

    // gfx9 alone, but that gfx12 has the 8-bit floats too
    s_set_gpr_idx_on, s_set_gpr_idx_off, s_set_gpr_idx_idx, s_set_gpr_idx_mode, v_subrev_nc_u16, v_lshl_add_u64,
    v_mad_f16, v_mad_mix_f32, v_mad_mixlo_f16, v_mad_mixhi_f16, v_pk_fma_f32, v_pk_mul_f32, v_pk_add_f32, v_pk_mov_b32,
    v_cvt_f32_fp8, v_cvt_f32_bf8, v_cvt_pk_f32_fp8, v_cvt_pk_f32_bf8, v_cvt_pk_fp8_f32, v_cvt_pk_bf8_f32,

    // gfx12 alone. The first three have their scope in `Detail::Memory`. Minimum and maximum, scalar or vector and of any
    // width, give NaN if a source is NaN.
    global_inv, global_wb, global_wbinv, s_barrier_signal, s_barrier_wait, s_prefetch, s_add_nc_u64, s_sub_nc_u64,
    s_mul_u64, v_minimum, v_maximum, v_minimum3, v_maximum3, v_minimummaximum, v_maximumminimum, v_pk_minimum_f16,
    v_pk_maximum_f16, v_cvt_sr_fp8_f32, v_cvt_sr_bf8_f32,
}

/// The shape of `v_mfma_*`: `blocks` products, each of a `size` by `depth` matrix and a `depth` by `size` one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Product {
    pub size: u8,
    pub depth: u8,
    pub blocks: u8,
    pub factors: [Element; 2],
}

impl Product {
    /// How many elements of each factor a lane holds.
    pub const fn run(self) -> u8 {
        self.depth / (64 / (self.size * self.blocks))
    }

    pub const fn is_double(self) -> bool {
        matches!(self.factors[0], Element::Double)
    }

    /// How many bytes of the result a lane holds.
    pub const fn sum_bytes(self) -> u8 {
        self.size * self.blocks / 4 * (self.size / 4) * if self.is_double() { 2 } else { 1 }
    }
}

/// The shape of gfx12's products, of a 16 by `depth` matrix and a `depth` by 16 one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    pub depth: u8,
    pub factors: [Element; 2],
    pub sums: Type,
    /// The first factor holds two of every four elements along the depth. The others are zero.
    pub sparse: bool,
}

impl Tile {
    /// How many groups of 16 lanes share a factor, and how many registers of it each lane has.
    pub(super) fn spread(self, factor: usize, wave_size: WaveSize) -> (u8, u8) {
        let words = (self.depth / 8 * self.factors[factor].bits() / 4) >> u8::from(self.sparse && factor == 0);
        let groups = words.min(wave_size.lanes() as u8 / 16);
        (groups, words / groups)
    }

    /// The registers of the result.
    pub(super) fn sum_words(self, wave_size: WaveSize) -> u8 {
        (256 / wave_size.lanes()) as u8 >> u8::from(self.sums.is_16_bit())
    }
}

/// The format of a matrix's elements. `Fp8` and `Bf8` have 3 and 2 bits of fraction; the rest is up to the generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    Double,
    Single,
    Half,
    Brain,
    Fp8,
    Bf8,
    /// An integer: signed in `v_mfma_*`, and elsewhere if its operand has `sext`.
    Byte,
    Nibble,
}

impl Element {
    pub const fn bits(self) -> u8 {
        match self {
            Self::Double => 64,
            Self::Single => 32,
            Self::Half | Self::Brain => 16,
            Self::Fp8 | Self::Bf8 | Self::Byte => 8,
            Self::Nibble => 4,
        }
    }
}

/// A comparison. On floats, `Lt` to `Ge` are false with a NaN, and their `Not` forms true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Never,
    Lt,
    Eq,
    Le,
    Gt,
    /// Less or greater: `lg` and `ne`.
    Ne,
    Ge,
    Ordered,
    Unordered,
    NotGe,
    /// `nlg`: equal or unordered.
    NotNe,
    NotGt,
    NotLe,
    /// `neq`: less, greater or unordered.
    NotEq,
    NotLt,
    Always,
}

/// A bitwise function of two values. `Not0` inverts the first and `Not1` the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Logic {
    And,
    Or,
    Xor,
    Nand,
    Nor,
    Xnor,
    AndNot0,
    AndNot1,
    OrNot0,
    OrNot1,
}

/// When a conditional branch is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BranchCondition {
    Scc0,
    Scc1,
    Vccz,
    Vccnz,
    Execz,
    Execnz,
    /// Only under a debugger: `s_cbranch_cdbg*`.
    Debugger,
}

/// The part of its data register that an access uses. A load into one half keeps the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Whole,
    Low,
    High,
}

/// What an atomic stores, given the `old` value, `a = src[0]` and `b = src[1]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Swap,
    /// `old == b ? a : old`, whichever order the encoding has them in.
    CompareSwap,
    Add,
    Sub,
    /// `a - old`
    ReverseSub,
    /// `old < a ? 0 : old - a`
    ClampedSub,
    /// `old < a ? old : old - a`
    ConditionalSub,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// `old >= a ? 0 : old + 1`
    Inc,
    /// `old == 0 || old > a ? a : old - 1`
    Dec,
    /// `old & !a | b`
    MaskOr,
    /// `old >= a ? old - a : old + b`
    Wrap,
    /// Each dword of `a` whose top bit is set, without that bit.
    ConditionalSwap,
}

/// What a texture instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageKind {
    Load,
    /// `image_msaa_load`
    LoadSamples,
    Store,
    /// The type is that of one dword; `dmask` says whether the access is twice as wide.
    Atomic(AtomicOp, Type),
    ResourceInfo,
    Lod,
    Sample,
    Gather,
    /// `image_gather4h`
    GatherRow,
}

/// The suffixes of a texture mnemonic.
///
/// The address holds, in this order: offset, bias, comparand, gradients, coordinates, and level or clamp.
pub mod image_flags {
    pub const OFFSET: u16 = 1;
    pub const BIAS: u16 = 1 << 1;
    pub const COMPARE: u16 = 1 << 2;
    pub const GRADIENTS: u16 = 1 << 3;
    pub const COARSE: u16 = 1 << 4;
    pub const GRADIENTS_16: u16 = 1 << 5;
    pub const MIP: u16 = 1 << 6;
    pub const LOD: u16 = 1 << 7;
    pub const LOD_ZERO: u16 = 1 << 8;
    pub const CLAMP: u16 = 1 << 9;
    pub const PACKED: u16 = 1 << 10;
    pub const SIGNED: u16 = 1 << 11;
}
