//! The halves of a dual-issue pair. The first half has opcodes below 16.

use super::row::{Form::*, *};
use crate::isa::{Op::*, Type::*};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row([ __,  __,  __,  __,  __,  __,   0,   0,   0], "v_dual_fmac_f32", v_fma_f32, F32, &[F32, F32, F32])
        .form(Accumulate),
    row([ __,  __,  __,  __,  __,  __,   1,   1,   1], "v_dual_fmaak_f32", v_fma_f32, F32, &[F32, F32, F32])
        .form(LiteralAddend),
    row([ __,  __,  __,  __,  __,  __,   2,   2,   2], "v_dual_fmamk_f32", v_fma_f32, F32, &[F32, F32, F32])
        .form(LiteralFactor),
    row([ __,  __,  __,  __,  __,  __,   3,   3,   3], "v_dual_mul_f32", v_mul_f32, F32, &[F32, F32]),
    row([ __,  __,  __,  __,  __,  __,   4,   4,   4], "v_dual_add_f32", v_add_f32, F32, &[F32, F32]),
    row([ __,  __,  __,  __,  __,  __,   5,   5,   5], "v_dual_sub_f32", v_sub_f32, F32, &[F32, F32]),
    row([ __,  __,  __,  __,  __,  __,   6,   6,   6], "v_dual_subrev_f32", v_subrev_f32, F32, &[F32, F32]),
    row([ __,  __,  __,  __,  __,  __,   7,   7,   7], "v_dual_mul_dx9_zero_f32", v_mul_dx9_zero_f32, F32, &[F32, F32]),
    row([ __,  __,  __,  __,  __,  __,   8,   8,   8], "v_dual_mov_b32", v_mov_b32, B32, &[B32]),
    row([ __,  __,  __,  __,  __,  __,   9,   9,   9], "v_dual_cndmask_b32", v_cndmask_b32, B32, &[B32, B32, Mask]),
    row([ __,  __,  __,  __,  __,  __,  10,  10,  10], "v_dual_max_f32", v_max_f32, F32, &[F32, F32])
        .now("v_dual_max_num_f32"),
    row([ __,  __,  __,  __,  __,  __,  11,  11,  11], "v_dual_min_f32", v_min_f32, F32, &[F32, F32])
        .now("v_dual_min_num_f32"),
    row([ __,  __,  __,  __,  __,  __,  12,  12,  12], "v_dual_dot2acc_f32_f16",
        v_dot2_f32_f16, F32, &[PkF16, PkF16, F32]).form(Accumulate),
    row([ __,  __,  __,  __,  __,  __,  13,  13,  13], "v_dual_dot2acc_f32_bf16",
        v_dot2_f32_bf16, F32, &[PkBF16, PkBF16, F32]).form(Accumulate),
    row([ __,  __,  __,  __,  __,  __,  16,  16,  16], "v_dual_add_nc_u32", v_add_nc_u32, U32, &[U32, U32]),
    row([ __,  __,  __,  __,  __,  __,  17,  17,  17], "v_dual_lshlrev_b32", v_lshlrev_b32, B32, &[U32, B32]),
    row([ __,  __,  __,  __,  __,  __,  18,  18,  18], "v_dual_and_b32", v_and_b32, B32, &[B32, B32]),
];
