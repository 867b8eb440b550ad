//! Packed, mixed-precision, dot-product and matrix operations.

use super::row::{Form::*, *};
use crate::isa::{Op::*, Type::*};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row([  0,   0,   0,   0], "v_pk_mad_i16", v_pk_mad_i16, PkI16, &[PkI16, PkI16, PkI16]),
    row([  1,   1,   1,   1], "v_pk_mul_lo_u16", v_pk_mul_lo_u16, PkU16, &[PkU16, PkU16]),
    row([  2,   2,   2,   2], "v_pk_add_i16", v_pk_add_i16, PkI16, &[PkI16, PkI16]),
    row([  3,   3,   3,   3], "v_pk_sub_i16", v_pk_sub_i16, PkI16, &[PkI16, PkI16]),
    row([  4,   4,   4,   4], "v_pk_lshlrev_b16", v_pk_lshlrev_b16, PkU16, &[PkU16, PkU16]),
    row([  5,   5,   5,   5], "v_pk_lshrrev_b16", v_pk_lshrrev_b16, PkU16, &[PkU16, PkU16]),
    row([  6,   6,   6,   6], "v_pk_ashrrev_i16", v_pk_ashrrev_i16, PkI16, &[PkI16, PkI16]),
    row([  7,   7,   7,   7], "v_pk_max_i16", v_pk_max_i16, PkI16, &[PkI16, PkI16]),
    row([  8,   8,   8,   8], "v_pk_min_i16", v_pk_min_i16, PkI16, &[PkI16, PkI16]),
    row([  9,   9,   9,   9], "v_pk_mad_u16", v_pk_mad_u16, PkU16, &[PkU16, PkU16, PkU16]),
    row([ 10,  10,  10,  10], "v_pk_add_u16", v_pk_add_u16, PkU16, &[PkU16, PkU16]),
    row([ 11,  11,  11,  11], "v_pk_sub_u16", v_pk_sub_u16, PkU16, &[PkU16, PkU16]),
    row([ 12,  12,  12,  12], "v_pk_max_u16", v_pk_max_u16, PkU16, &[PkU16, PkU16]),
    row([ 13,  13,  13,  13], "v_pk_min_u16", v_pk_min_u16, PkU16, &[PkU16, PkU16]),
    row([ 14,  14,  14,  14], "v_pk_fma_f16", v_pk_fma_f16, PkF16, &[PkF16, PkF16, PkF16]),
    row([ 15,  15,  15,  15], "v_pk_add_f16", v_pk_add_f16, PkF16, &[PkF16, PkF16]),
    row([ 16,  16,  16,  16], "v_pk_mul_f16", v_pk_mul_f16, PkF16, &[PkF16, PkF16]),
    row([ 17,  17,  17,  17], "v_pk_min_f16", v_pk_min_f16, PkF16, &[PkF16, PkF16]),
    row([ 18,  18,  18,  18], "v_pk_max_f16", v_pk_max_f16, PkF16, &[PkF16, PkF16]),
    row([ 19,  19,  19,  19], "v_dot2_f32_f16", v_dot2_f32_f16, F32, &[PkF16, PkF16, F32]),
    row([ 20,  20,  __,  __], "v_dot2_i32_i16", v_dot2_i32_i16, I32, &[PkI16, PkI16, I32]),
    row([ 21,  21,  __,  __], "v_dot2_u32_u16", v_dot2_u32_u16, U32, &[PkU16, PkU16, U32]),
    row([ 22,  22,  __,  __], "v_dot4_i32_i8", v_dot4_i32_i8, I32, &[B32, B32, I32]),
    row([ 23,  23,  23,  23], "v_dot4_u32_u8", v_dot4_u32_u8, U32, &[B32, B32, U32]),
    row([ 24,  24,  __,  __], "v_dot8_i32_i4", v_dot8_i32_i4, I32, &[B32, B32, I32]),
    row([ 25,  25,  25,  25], "v_dot8_u32_u4", v_dot8_u32_u4, U32, &[B32, B32, U32]),
    row([ 32,  32,  32,  32], "v_fma_mix_f32", v_fma_mix_f32, F32, &[F32, F32, F32]).form(MixedPrecision),
    row([ 33,  33,  33,  33], "v_fma_mixlo_f16", v_fma_mixlo_f16, F16, &[F32, F32, F32]).form(MixedPrecision),
    row([ 34,  34,  34,  34], "v_fma_mixhi_f16", v_fma_mixhi_f16, F16, &[F32, F32, F32]).form(MixedPrecision),
    row([ __,  __,  22,  22], "v_dot4_i32_iu8", v_dot4_i32_iu8, I32, &[B32, B32, I32]).form(MixedSign),
    row([ __,  __,  24,  24], "v_dot8_i32_iu4", v_dot8_i32_iu4, I32, &[B32, B32, I32]).form(MixedSign),
    row([ __,  __,  26,  26], "v_dot2_f32_bf16", v_dot2_f32_bf16, F32, &[PkBF16, PkBF16, F32]),
    row([ __,  __,  64,  64], "v_wmma_f32_16x16x16_f16",
        v_wmma_f32_16x16x16_f16, Matrix, &[Dwords(8), Dwords(8), Matrix])
        ,
    row([ __,  __,  65,  65], "v_wmma_f32_16x16x16_bf16",
        v_wmma_f32_16x16x16_bf16, Matrix, &[Dwords(8), Dwords(8), Matrix])
        ,
    row([ __,  __,  66,  66], "v_wmma_f16_16x16x16_f16",
        v_wmma_f16_16x16x16_f16, Matrix, &[Dwords(8), Dwords(8), Matrix])
        ,
    row([ __,  __,  67,  67], "v_wmma_bf16_16x16x16_bf16",
        v_wmma_bf16_16x16x16_bf16, Matrix, &[Dwords(8), Dwords(8), Matrix])
        ,
    row([ __,  __,  68,  68], "v_wmma_i32_16x16x16_iu8",
        v_wmma_i32_16x16x16_iu8, Matrix, &[Dwords(4), Dwords(4), Matrix])
        .form(MixedSign),
    row([ __,  __,  69,  69], "v_wmma_i32_16x16x16_iu4",
        v_wmma_i32_16x16x16_iu4, Matrix, &[Dwords(2), Dwords(2), Matrix])
        .form(MixedSign),
];
