//! Vector operations with two encoded sources.

use super::row::{Form::*, *};
use crate::isa::{Op::*, Type::*};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row([  0,   0,   0,   0,   1,   1,   1,   1,   1], "v_cndmask_b32", v_cndmask_b32, B32, &[B32, B32, Mask]),
    row([ __,  55,  55,  55,   2,   2,   2,   2,  __], "v_dot2acc_f32_f16", v_dot2_f32_f16, F32, &[PkF16, PkF16, F32])
        .form(Accumulate).short_only().was("v_dot2c_f32_f16"),
    row([  1,   1,   1,   1,   3,   3,   3,   3,   3], "v_add_f32", v_add_f32, F32, &[F32, F32]),
    row([  2,   2,   2,   2,   4,   4,   4,   4,   4], "v_sub_f32", v_sub_f32, F32, &[F32, F32]),
    row([  3,   3,   3,   3,   5,   5,   5,   5,   5], "v_subrev_f32", v_subrev_f32, F32, &[F32, F32]),
    row([ __,  __,  __,  __,   6,  __,  __,  __,  __], "v_mac_legacy_f32", v_mad_legacy_f32, F32, &[F32, F32, F32])
        .form(Accumulate),
    row([  4,   4,  __,  __,   7,   7,   7,   7,   7], "v_mul_dx9_zero_f32", v_mul_dx9_zero_f32, F32, &[F32, F32])
        .was("v_mul_legacy_f32"),
    row([  5,   5,   5,   5,   8,   8,   8,   8,   8], "v_mul_f32", v_mul_f32, F32, &[F32, F32]),
    row([  6,   6,   6,   6,   9,   9,   9,   9,   9], "v_mul_i32_i24", v_mul_i32_i24, I32, &[I32, I32]),
    row([  7,   7,   7,   7,  10,  10,  10,  10,  10], "v_mul_hi_i32_i24", v_mul_hi_i32_i24, I32, &[I32, I32]),
    row([  8,   8,   8,   8,  11,  11,  11,  11,  11], "v_mul_u32_u24", v_mul_u32_u24, U32, &[U32, U32]),
    row([  9,   9,   9,   9,  12,  12,  12,  12,  12], "v_mul_hi_u32_u24", v_mul_hi_u32_u24, U32, &[U32, U32]),
    row([ __,  57,  57,  57,  13,  13,  __,  __,  __], "v_dot4c_i32_i8", v_dot4_i32_i8, I32, &[B32, B32, I32])
        .form(Accumulate).short_only(),
    row([ 10,  10,  10,  10,  15,  15,  15,  15,  21], "v_min_f32", v_min_f32, F32, &[F32, F32]).now("v_min_num_f32"),
    row([ 11,  11,  11,  11,  16,  16,  16,  16,  22], "v_max_f32", v_max_f32, F32, &[F32, F32]).now("v_max_num_f32"),
    row([ 12,  12,  12,  12,  17,  17,  17,  17,  17], "v_min_i32", v_min_i32, I32, &[I32, I32]),
    row([ 13,  13,  13,  13,  18,  18,  18,  18,  18], "v_max_i32", v_max_i32, I32, &[I32, I32]),
    row([ 14,  14,  14,  14,  19,  19,  19,  19,  19], "v_min_u32", v_min_u32, U32, &[U32, U32]),
    row([ 15,  15,  15,  15,  20,  20,  20,  20,  20], "v_max_u32", v_max_u32, U32, &[U32, U32]),
    row([ 16,  16,  16,  16,  22,  22,  25,  25,  25], "v_lshrrev_b32", v_lshrrev_b32, B32, &[U32, B32]),
    row([ 17,  17,  17,  17,  24,  24,  26,  26,  26], "v_ashrrev_i32", v_ashrrev_i32, I32, &[U32, I32]),
    row([ 18,  18,  18,  18,  26,  26,  24,  24,  24], "v_lshlrev_b32", v_lshlrev_b32, B32, &[U32, B32]),
    row([ 19,  19,  19,  19,  27,  27,  27,  27,  27], "v_and_b32", v_and_b32, B32, &[B32, B32]),
    row([ 20,  20,  20,  20,  28,  28,  28,  28,  28], "v_or_b32", v_or_b32, B32, &[B32, B32]),
    row([ 21,  21,  21,  21,  29,  29,  29,  29,  29], "v_xor_b32", v_xor_b32, B32, &[B32, B32]),
    row([ __,  61,  61,  61,  30,  30,  30,  30,  30], "v_xnor_b32", v_xnor_b32, B32, &[B32, B32]),
    row([ 22,  22,  22,  __,  31,  __,  __,  __,  __], "v_mac_f32", v_mad_f32, F32, &[F32, F32, F32]).form(Accumulate),
    row([ 23,  23,  23,  __,  32,  __,  __,  __,  __], "v_madmk_f32", v_mad_f32, F32, &[F32, F32, F32])
        .form(LiteralFactor).short_only(),
    row([ 24,  24,  24,  __,  33,  __,  __,  __,  __], "v_madak_f32", v_mad_f32, F32, &[F32, F32, F32])
        .form(LiteralAddend).short_only(),
    row([ __,  __,  __,  __,  37,  37,  37,  37,  37], "v_add_nc_u32", v_add_nc_u32, U32, &[U32, U32]),
    row([ __,  __,  __,  __,  38,  38,  38,  38,  38], "v_sub_nc_u32", v_sub_nc_u32, U32, &[U32, U32]),
    row([ __,  __,  __,  __,  39,  39,  39,  39,  39], "v_subrev_nc_u32", v_subrev_nc_u32, U32, &[U32, U32]),
    row([ __,  __,  __,  __,  40,  40,  32,  32,  32], "v_add_co_ci_u32", v_add_co_ci_u32, U32, &[U32, U32, Mask])
        .form(CarryOut),
    row([ __,  __,  __,  __,  41,  41,  33,  33,  33], "v_sub_co_ci_u32", v_sub_co_ci_u32, U32, &[U32, U32, Mask])
        .form(CarryOut),
    row([ __,  __,  __,  __,  42,  42,  34,  34,  34], "v_subrev_co_ci_u32", v_subrev_co_ci_u32, U32, &[U32, U32, Mask])
        .form(CarryOut),
    row([ __,  59,  59,  59,  43,  43,  43,  43,  43], "v_fmac_f32", v_fma_f32, F32, &[F32, F32, F32]).form(Accumulate),
    row([ __,  __,  __,  23,  44,  44,  44,  44,  44], "v_fmamk_f32", v_fma_f32, F32, &[F32, F32, F32])
        .form(LiteralFactor).short_only(),
    row([ __,  __,  __,  24,  45,  45,  45,  45,  45], "v_fmaak_f32", v_fma_f32, F32, &[F32, F32, F32])
        .form(LiteralAddend).short_only(),
    row([ __,  __,  __,  __,  47,  47,  47,  47,  47], "v_cvt_pk_rtz_f16_f32", v_cvt_pk_rtz_f16_f32, PkF16, &[F32, F32])
        .was("v_cvt_pkrtz_f16_f32"),
    row([ 31,  31,  31,  31,  50,  50,  50,  50,  50], "v_add_f16", v_add_f16, F16, &[F16, F16]),
    row([ 32,  32,  32,  32,  51,  51,  51,  51,  51], "v_sub_f16", v_sub_f16, F16, &[F16, F16]),
    row([ 33,  33,  33,  33,  52,  52,  52,  52,  52], "v_subrev_f16", v_subrev_f16, F16, &[F16, F16]),
    row([ 34,  34,  34,  34,  53,  53,  53,  53,  53], "v_mul_f16", v_mul_f16, F16, &[F16, F16]),
    row([ __,  __,  __,  __,  54,  54,  54,  54,  54], "v_fmac_f16", v_fma_f16, F16, &[F16, F16, F16]).form(Accumulate),
    row([ __,  __,  __,  __,  55,  55,  55,  55,  55], "v_fmamk_f16", v_fma_f16, F16, &[F16, F16, F16])
        .form(LiteralFactor).short_only(),
    row([ __,  __,  __,  __,  56,  56,  56,  56,  56], "v_fmaak_f16", v_fma_f16, F16, &[F16, F16, F16])
        .form(LiteralAddend).short_only(),
    row([ 45,  45,  45,  45,  57,  57,  57,  57,  49], "v_max_f16", v_max_f16, F16, &[F16, F16]).now("v_max_num_f16"),
    row([ 46,  46,  46,  46,  58,  58,  58,  58,  48], "v_min_f16", v_min_f16, F16, &[F16, F16]).now("v_min_num_f16"),
    row([ 51,  51,  51,  51,  59,  59,  59,  59,  59], "v_ldexp_f16", v_ldexp_f16, F16, &[F16, I16]),
    row([ __,  60,  60,  60,  60,  60,  60,  60,  60], "v_pk_fmac_f16", v_pk_fma_f16, PkF16, &[PkF16, PkF16, PkF16])
        .form(Accumulate).short_only(),
    row([ __,  __,  __,  __,  __,   6,   6,   6,  __], "v_fmac_dx9_zero_f32", v_fma_dx9_zero_f32, F32, &[F32, F32, F32])
        .form(Accumulate).was("v_fmac_legacy_f32"),
    row([ __,  __,   4,   4,  __,  __,  __,  __,  __], "v_fmac_f64", v_fma_f64, F64, &[F64, F64, F64]).form(Accumulate),
    row([ 25,  25,  25,  25,  __,  __,  __,  __,  __], "v_add_co_u32", v_add_co_u32, U32, &[U32, U32]).form(CarryOut),
    row([ 28,  28,  28,  28,  __,  __,  __,  __,  __], "v_addc_co_u32", v_add_co_ci_u32, U32, &[U32, U32, Mask])
        .form(CarryOut),
    row([ 52,  52,  52,  52,  __,  __,  __,  __,  __], "v_add_u32", v_add_nc_u32, U32, &[U32, U32]),
    row([ 38,  38,  38,  38,  __,  __,  __,  __,  __], "v_add_u16", v_add_nc_u16, U16, &[U16, U16]),
    row([ 26,  26,  26,  26,  __,  __,  __,  __,  __], "v_sub_co_u32", v_sub_co_u32, U32, &[U32, U32]).form(CarryOut),
    row([ 29,  29,  29,  29,  __,  __,  __,  __,  __], "v_subb_co_u32", v_sub_co_ci_u32, U32, &[U32, U32, Mask])
        .form(CarryOut),
    row([ 53,  53,  53,  53,  __,  __,  __,  __,  __], "v_sub_u32", v_sub_nc_u32, U32, &[U32, U32]),
    row([ 39,  39,  39,  39,  __,  __,  __,  __,  __], "v_sub_u16", v_sub_nc_u16, U16, &[U16, U16]),
    row([ 27,  27,  27,  27,  __,  __,  __,  __,  __], "v_subrev_co_u32", v_subrev_co_u32, U32, &[U32, U32])
        .form(CarryOut),
    row([ 30,  30,  30,  30,  __,  __,  __,  __,  __], "v_subbrev_co_u32", v_subrev_co_ci_u32, U32, &[U32, U32, Mask])
        .form(CarryOut),
    row([ 54,  54,  54,  54,  __,  __,  __,  __,  __], "v_subrev_u32", v_subrev_nc_u32, U32, &[U32, U32]),
    row([ 40,  40,  40,  40,  __,  __,  __,  __,  __], "v_subrev_u16", v_subrev_nc_u16, U16, &[U16, U16]),
    row([ 35,  35,  35,  35,  __,  __,  __,  __,  __], "v_mac_f16", v_mad_f16, F16, &[F16, F16, F16]).form(Accumulate),
    row([ 36,  36,  36,  36,  __,  __,  __,  __,  __], "v_madmk_f16", v_mad_f16, F16, &[F16, F16, F16])
        .form(LiteralFactor).short_only(),
    row([ 37,  37,  37,  37,  __,  __,  __,  __,  __], "v_madak_f16", v_mad_f16, F16, &[F16, F16, F16])
        .form(LiteralAddend).short_only(),
    row([ 41,  41,  41,  41,  __,  __,  __,  __,  __], "v_mul_lo_u16", v_mul_lo_u16, U16, &[U16, U16]),
    row([ 42,  42,  42,  42,  __,  __,  __,  __,  __], "v_lshlrev_b16", v_lshlrev_b16, B16, &[U16, B16]),
    row([ 43,  43,  43,  43,  __,  __,  __,  __,  __], "v_lshrrev_b16", v_lshrrev_b16, B16, &[U16, B16]),
    row([ 44,  44,  44,  44,  __,  __,  __,  __,  __], "v_ashrrev_i16", v_ashrrev_i16, I16, &[U16, I16]),
    row([ 47,  47,  47,  47,  __,  __,  __,  __,  __], "v_max_u16", v_max_u16, U16, &[U16, U16]),
    row([ 48,  48,  48,  48,  __,  __,  __,  __,  __], "v_max_i16", v_max_i16, I16, &[I16, I16]),
    row([ 49,  49,  49,  49,  __,  __,  __,  __,  __], "v_min_u16", v_min_u16, U16, &[U16, U16]),
    row([ 50,  50,  50,  50,  __,  __,  __,  __,  __], "v_min_i16", v_min_i16, I16, &[I16, I16]),
    row([ __,  56,  56,  56,  __,  __,  __,  __,  __], "v_dot2c_i32_i16", v_dot2_i32_i16, I32, &[PkI16, PkI16, I32])
        .form(Accumulate),
    row([ __,  58,  58,  58,  __,  __,  __,  __,  __], "v_dot8c_i32_i4", v_dot8_i32_i4, I32, &[B32, B32, I32])
        .form(Accumulate),
    row([ __,  __,  __,  __,  __,  __,  __,  __,   2], "v_add_f64", v_add_f64, F64, &[F64, F64]),
    row([ __,  __,  __,  __,  __,  __,  __,  __,   6], "v_mul_f64", v_mul_f64, F64, &[F64, F64]),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  13], "v_min_num_f64", v_min_f64, F64, &[F64, F64]),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  14], "v_max_num_f64", v_max_f64, F64, &[F64, F64]),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  31], "v_lshlrev_b64", v_lshlrev_b64, B64, &[U32, B64]),
];
