//! Scalar operations with one source.

use super::row::{Form::*, *};
use crate::isa::{Logic::*, Op::*, Type::*};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row([  0,   0,   0,   0,   3,   3,   0,   0,   0], "s_mov_b32", s_mov_b32, B32, &[B32]),
    row([  1,   1,   1,   1,   4,   4,   1,   1,   1], "s_mov_b64", s_mov_b64, B64, &[B64]),
    row([  2,   2,   2,   2,   5,   5,   2,   2,   2], "s_cmov_b32", s_cmov_b32, B32, &[B32]),
    row([  3,   3,   3,   3,   6,   6,   3,   3,   3], "s_cmov_b64", s_cmov_b64, B64, &[B64]),
    row([  4,   4,   4,   4,   7,   7,  30,  30,  30], "s_not_b32", s_not_b32, B32, &[B32]),
    row([  5,   5,   5,   5,   8,   8,  31,  31,  31], "s_not_b64", s_not_b64, B64, &[B64]),
    row([  6,   6,   6,   6,   9,   9,  28,  28,  28], "s_wqm_b32", s_wqm_b32, B32, &[B32]),
    row([  7,   7,   7,   7,  10,  10,  29,  29,  29], "s_wqm_b64", s_wqm_b64, B64, &[B64]),
    row([  8,   8,   8,   8,  11,  11,   4,   4,   4], "s_brev_b32", s_brev_b32, B32, &[B32]),
    row([  9,   9,   9,   9,  12,  12,   5,   5,   5], "s_brev_b64", s_brev_b64, B64, &[B64]),
    row([ 10,  10,  10,  10,  13,  13,  22,  22,  22], "s_bcnt0_i32_b32", s_bcnt0_i32_b32, I32, &[B32]),
    row([ 11,  11,  11,  11,  14,  14,  23,  23,  23], "s_bcnt0_i32_b64", s_bcnt0_i32_b64, I32, &[B64]),
    row([ 12,  12,  12,  12,  15,  15,  24,  24,  24], "s_bcnt1_i32_b32", s_bcnt1_i32_b32, I32, &[B32]),
    row([ 13,  13,  13,  13,  16,  16,  25,  25,  25], "s_bcnt1_i32_b64", s_bcnt1_i32_b64, I32, &[B64]),
    row([ 14,  14,  14,  14,  17,  17,  __,  __,  __], "s_ff0_i32_b32", s_ff0_i32_b32, I32, &[B32]),
    row([ 15,  15,  15,  15,  18,  18,  __,  __,  __], "s_ff0_i32_b64", s_ff0_i32_b64, I32, &[B64]),
    row([ 16,  16,  16,  16,  19,  19,   8,   8,   8], "s_ctz_i32_b32", s_ctz_i32_b32, I32, &[B32])
        .was("s_ff1_i32_b32"),
    row([ 17,  17,  17,  17,  20,  20,   9,   9,   9], "s_ctz_i32_b64", s_ctz_i32_b64, I32, &[B64])
        .was("s_ff1_i32_b64"),
    row([ 18,  18,  18,  18,  21,  21,  10,  10,  10], "s_clz_i32_u32", s_clz_i32_u32, I32, &[U32])
        .was("s_flbit_i32_b32"),
    row([ 19,  19,  19,  19,  22,  22,  11,  11,  11], "s_clz_i32_u64", s_clz_i32_u64, I32, &[U64])
        .was("s_flbit_i32_b64"),
    row([ 20,  20,  20,  20,  23,  23,  12,  12,  12], "s_cls_i32", s_cls_i32, I32, &[I32]).was("s_flbit_i32"),
    row([ 21,  21,  21,  21,  24,  24,  13,  13,  13], "s_cls_i32_i64", s_cls_i32_i64, I32, &[I64])
        .was("s_flbit_i32_i64"),
    row([ 22,  22,  22,  22,  25,  25,  14,  14,  14], "s_sext_i32_i8", s_sext_i32_i8, I32, &[B32]),
    row([ 23,  23,  23,  23,  26,  26,  15,  15,  15], "s_sext_i32_i16", s_sext_i32_i16, I32, &[B32]),
    row([ 24,  24,  24,  24,  27,  27,  16,  16,  16], "s_bitset0_b32", s_bitset0_b32, B32, &[U32, B32])
        .form(Accumulate),
    row([ 25,  25,  25,  25,  28,  28,  17,  17,  17], "s_bitset0_b64", s_bitset0_b64, B64, &[U32, B64])
        .form(Accumulate),
    row([ 26,  26,  26,  26,  29,  29,  18,  18,  18], "s_bitset1_b32", s_bitset1_b32, B32, &[U32, B32])
        .form(Accumulate),
    row([ 27,  27,  27,  27,  30,  30,  19,  19,  19], "s_bitset1_b64", s_bitset1_b64, B64, &[U32, B64])
        .form(Accumulate),
    row([ 28,  28,  28,  28,  31,  31,  71,  71,  71], "s_getpc_b64", s_getpc_b64, B64, &[]),
    row([ 29,  29,  29,  29,  32,  32,  72,  72,  72], "s_setpc_b64", s_setpc_b64, None, &[B64]),
    row([ 30,  30,  30,  30,  33,  33,  73,  73,  73], "s_swappc_b64", s_swappc_b64, B64, &[B64]),
    row([ 31,  31,  31,  31,  34,  34,  74,  74,  74], "s_rfe_b64", s_rfe_b64, None, &[B64]),
    row([ 32,  32,  32,  32,  36,  36,  33,  33,  33], "s_and_saveexec_b64", s_saveexec(And), B64, &[B64]),
    row([ 33,  33,  33,  33,  37,  37,  35,  35,  35], "s_or_saveexec_b64", s_saveexec(Or), B64, &[B64]),
    row([ 34,  34,  34,  34,  38,  38,  37,  37,  37], "s_xor_saveexec_b64", s_saveexec(Xor), B64, &[B64]),
    row([ 35,  35,  35,  35,  39,  39,  49,  49,  49], "s_and_not1_saveexec_b64", s_saveexec(AndNot1), B64, &[B64])
        .was("s_andn2_saveexec_b64"),
    row([ 36,  36,  36,  36,  40,  40,  51,  51,  51], "s_or_not1_saveexec_b64", s_saveexec(OrNot1), B64, &[B64])
        .was("s_orn2_saveexec_b64"),
    row([ 37,  37,  37,  37,  41,  41,  39,  39,  39], "s_nand_saveexec_b64", s_saveexec(Nand), B64, &[B64]),
    row([ 38,  38,  38,  38,  42,  42,  41,  41,  41], "s_nor_saveexec_b64", s_saveexec(Nor), B64, &[B64]),
    row([ 39,  39,  39,  39,  43,  43,  43,  43,  43], "s_xnor_saveexec_b64", s_saveexec(Xnor), B64, &[B64]),
    row([ 40,  40,  40,  40,  44,  44,  26,  26,  26], "s_quadmask_b32", s_quadmask_b32, B32, &[B32]),
    row([ 41,  41,  41,  41,  45,  45,  27,  27,  27], "s_quadmask_b64", s_quadmask_b64, B64, &[B64]),
    row([ 42,  42,  42,  42,  46,  46,  64,  64,  64], "s_movrels_b32", s_movrels_b32, B32, &[B32]),
    row([ 43,  43,  43,  43,  47,  47,  65,  65,  65], "s_movrels_b64", s_movrels_b64, B64, &[B64]),
    row([ 44,  44,  44,  44,  48,  48,  66,  66,  66], "s_movreld_b32", s_movreld_b32, B32, &[B32]),
    row([ 45,  45,  45,  45,  49,  49,  67,  67,  67], "s_movreld_b64", s_movreld_b64, B64, &[B64]),
    row([ 48,  48,  48,  48,  52,  52,  21,  21,  21], "s_abs_i32", s_abs_i32, I32, &[I32]),
    row([ 51,  51,  51,  51,  55,  55,  45,  45,  45], "s_and_not0_saveexec_b64", s_saveexec(AndNot0), B64, &[B64])
        .was("s_andn1_saveexec_b64"),
    row([ 52,  52,  52,  52,  56,  56,  47,  47,  47], "s_or_not0_saveexec_b64", s_saveexec(OrNot0), B64, &[B64])
        .was("s_orn1_saveexec_b64"),
    row([ 53,  53,  53,  53,  57,  57,  53,  53,  53], "s_and_not0_wrexec_b64", s_wrexec(AndNot0), B64, &[B64])
        .was("s_andn1_wrexec_b64"),
    row([ 54,  54,  54,  54,  58,  58,  55,  55,  55], "s_and_not1_wrexec_b64", s_wrexec(AndNot1), B64, &[B64])
        .was("s_andn2_wrexec_b64"),
    row([ 55,  55,  55,  55,  59,  59,  20,  20,  20], "s_bitreplicate_b64_b32", s_bitreplicate_b64_b32, B64, &[B32]),
    row([ __,  __,  __,  __,  60,  60,  32,  32,  32], "s_and_saveexec_b32", s_saveexec(And), B32, &[B32]),
    row([ __,  __,  __,  __,  61,  61,  34,  34,  34], "s_or_saveexec_b32", s_saveexec(Or), B32, &[B32]),
    row([ __,  __,  __,  __,  62,  62,  36,  36,  36], "s_xor_saveexec_b32", s_saveexec(Xor), B32, &[B32]),
    row([ __,  __,  __,  __,  63,  63,  48,  48,  48], "s_and_not1_saveexec_b32", s_saveexec(AndNot1), B32, &[B32])
        .was("s_andn2_saveexec_b32"),
    row([ __,  __,  __,  __,  64,  64,  50,  50,  50], "s_or_not1_saveexec_b32", s_saveexec(OrNot1), B32, &[B32])
        .was("s_orn2_saveexec_b32"),
    row([ __,  __,  __,  __,  65,  65,  38,  38,  38], "s_nand_saveexec_b32", s_saveexec(Nand), B32, &[B32]),
    row([ __,  __,  __,  __,  66,  66,  40,  40,  40], "s_nor_saveexec_b32", s_saveexec(Nor), B32, &[B32]),
    row([ __,  __,  __,  __,  67,  67,  42,  42,  42], "s_xnor_saveexec_b32", s_saveexec(Xnor), B32, &[B32]),
    row([ __,  __,  __,  __,  68,  68,  44,  44,  44], "s_and_not0_saveexec_b32", s_saveexec(AndNot0), B32, &[B32])
        .was("s_andn1_saveexec_b32"),
    row([ __,  __,  __,  __,  69,  69,  46,  46,  46], "s_or_not0_saveexec_b32", s_saveexec(OrNot0), B32, &[B32])
        .was("s_orn1_saveexec_b32"),
    row([ __,  __,  __,  __,  70,  70,  52,  52,  52], "s_and_not0_wrexec_b32", s_wrexec(AndNot0), B32, &[B32])
        .was("s_andn1_wrexec_b32"),
    row([ __,  __,  __,  __,  71,  71,  54,  54,  54], "s_and_not1_wrexec_b32", s_wrexec(AndNot1), B32, &[B32])
        .was("s_andn2_wrexec_b32"),
    row([ __,  __,  __,  __,  73,  73,  68,  68,  68], "s_movrelsd_2_b32", s_movrelsd_2_b32, B32, &[B32]),
    row([ __,  __,  __,  __,  __,  __,  76,  76,  76], "s_sendmsg_rtn_b32", s_sendmsg_rtn_b32, B32, &[U32])
        .form(Message),
    row([ __,  __,  __,  __,  __,  __,  77,  77,  77], "s_sendmsg_rtn_b64", s_sendmsg_rtn_b64, B64, &[U32])
        .form(Message),
    row([ __,  __,  __,  __,  __,  __,  __,  96,  96], "s_ceil_f32", s_ceil_f32, F32, &[F32]),
    row([ __,  __,  __,  __,  __,  __,  __,  97,  97], "s_floor_f32", s_floor_f32, F32, &[F32]),
    row([ __,  __,  __,  __,  __,  __,  __,  98,  98], "s_trunc_f32", s_trunc_f32, F32, &[F32]),
    row([ __,  __,  __,  __,  __,  __,  __,  99,  99], "s_rndne_f32", s_rndne_f32, F32, &[F32]),
    row([ __,  __,  __,  __,  __,  __,  __, 100, 100], "s_cvt_f32_i32", s_cvt_f32_i32, F32, &[I32]),
    row([ __,  __,  __,  __,  __,  __,  __, 101, 101], "s_cvt_f32_u32", s_cvt_f32_u32, F32, &[U32]),
    row([ __,  __,  __,  __,  __,  __,  __, 102, 102], "s_cvt_i32_f32", s_cvt_i32_f32, I32, &[F32]),
    row([ __,  __,  __,  __,  __,  __,  __, 103, 103], "s_cvt_u32_f32", s_cvt_u32_f32, U32, &[F32]),
    row([ __,  __,  __,  __,  __,  __,  __, 104, 104], "s_cvt_f16_f32", s_cvt_f16_f32, F16, &[F32]),
    row([ __,  __,  __,  __,  __,  __,  __, 105, 105], "s_cvt_f32_f16", s_cvt_f32_f16, F32, &[F16]),
    row([ __,  __,  __,  __,  __,  __,  __, 106, 106], "s_cvt_hi_f32_f16", s_cvt_hi_f32_f16, F32, &[B32]),
    row([ __,  __,  __,  __,  __,  __,  __, 107, 107], "s_ceil_f16", s_ceil_f16, F16, &[F16]),
    row([ __,  __,  __,  __,  __,  __,  __, 108, 108], "s_floor_f16", s_floor_f16, F16, &[F16]),
    row([ __,  __,  __,  __,  __,  __,  __, 109, 109], "s_trunc_f16", s_trunc_f16, F16, &[F16]),
    row([ __,  __,  __,  __,  __,  __,  __, 110, 110], "s_rndne_f16", s_rndne_f16, F16, &[F16]),
    row([ 50,  50,  50,  50,  __,  __,  __,  __,  __], "s_set_gpr_idx_idx", s_set_gpr_idx_idx, None, &[U32]),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  78], "s_barrier_signal", s_barrier_signal, None, &[I32]),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  88], "s_sleep_var", s_sleep, None, &[U32]),
];
