//! The local and global data shares.

use super::row::{Form::*, *};
use crate::isa::{AtomicOp::*, Op::*, Part::*, Type::*};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    family([  0,   0,   0,   0,   0,   0,   0,   0,   0], "ds_add_u32", update(Add, U32)),
    family([  1,   1,   1,   1,   1,   1,   1,   1,   1], "ds_sub_u32", update(Sub, U32)),
    family([  2,   2,   2,   2,   2,   2,   2,   2,   2], "ds_rsub_u32", update(ReverseSub, U32)),
    family([  3,   3,   3,   3,   3,   3,   3,   3,   3], "ds_inc_u32", update(Inc, U32)),
    family([  4,   4,   4,   4,   4,   4,   4,   4,   4], "ds_dec_u32", update(Dec, U32)),
    family([  5,   5,   5,   5,   5,   5,   5,   5,   5], "ds_min_i32", update(Min, I32)),
    family([  6,   6,   6,   6,   6,   6,   6,   6,   6], "ds_max_i32", update(Max, I32)),
    family([  7,   7,   7,   7,   7,   7,   7,   7,   7], "ds_min_u32", update(Min, U32)),
    family([  8,   8,   8,   8,   8,   8,   8,   8,   8], "ds_max_u32", update(Max, U32)),
    family([  9,   9,   9,   9,   9,   9,   9,   9,   9], "ds_and_b32", update(And, B32)),
    family([ 10,  10,  10,  10,  10,  10,  10,  10,  10], "ds_or_b32", update(Or, B32)),
    family([ 11,  11,  11,  11,  11,  11,  11,  11,  11], "ds_xor_b32", update(Xor, B32)),
    family([ 12,  12,  12,  12,  12,  12,  12,  12,  12], "ds_mskor_b32", update(MaskOr, B32)),
    family([ 13,  13,  13,  13,  13,  13,  13,  13,  13], "ds_store_b32", write(4, Whole)).was("ds_write_b32"),
    family([ 14,  14,  14,  14,  14,  14,  14,  14,  14], "ds_store_2addr_b32", store_pair { bytes: 4 })
        .was("ds_write2_b32"),
    family([ 15,  15,  15,  15,  15,  15,  15,  15,  15], "ds_store_2addr_stride64_b32", store_pair { bytes: 4 })
        .form(Stride64).was("ds_write2st64_b32"),
    family([ 16,  16,  16,  16,  16,  16,  16,  16,  16], "ds_cmpstore_b32", update(CompareSwap, B32))
        .was("ds_cmpst_b32"),
    family([ 17,  17,  17,  17,  17,  17,  17,  17,  __], "ds_cmpstore_f32", update(CompareSwap, F32))
        .was("ds_cmpst_f32"),
    family([ 18,  18,  18,  18,  18,  18,  18,  18,  18], "ds_min_f32", update(Min, F32)).now("ds_min_num_f32"),
    family([ 19,  19,  19,  19,  19,  19,  19,  19,  19], "ds_max_f32", update(Max, F32)).now("ds_max_num_f32"),
    row([ 20,  20,  20,  20,  20,  20,  20,  20,  20], "ds_nop", ds_nop, None, &[]),
    family([ 21,  21,  21,  21,  21,  21,  21,  21,  21], "ds_add_f32", update(Add, F32)),
    row([152, 152, 152, 152,  24,  24,  24,  24,  __], "ds_gws_sema_release_all", ds_gws_sema_release_all, None, &[]),
    row([153, 153, 153, 153,  25,  25,  25,  25,  __], "ds_gws_init", ds_gws_init, None, &[B32]),
    row([154, 154, 154, 154,  26,  26,  26,  26,  __], "ds_gws_sema_v", ds_gws_sema_v, None, &[]),
    row([155, 155, 155, 155,  27,  27,  27,  27,  __], "ds_gws_sema_br", ds_gws_sema_br, None, &[B32]),
    row([156, 156, 156, 156,  28,  28,  28,  28,  __], "ds_gws_sema_p", ds_gws_sema_p, None, &[]),
    row([157, 157, 157, 157,  29,  29,  29,  29,  __], "ds_gws_barrier", ds_gws_barrier, None, &[B32]),
    family([ 30,  30,  30,  30,  30,  30,  30,  30,  30], "ds_store_b8", write(1, Whole)).was("ds_write_b8"),
    family([ 31,  31,  31,  31,  31,  31,  31,  31,  31], "ds_store_b16", write(2, Whole)).was("ds_write_b16"),
    family([ 32,  32,  32,  32,  32,  32,  32,  32,  32], "ds_add_rtn_u32", fetch_update(Add, U32)),
    family([ 33,  33,  33,  33,  33,  33,  33,  33,  33], "ds_sub_rtn_u32", fetch_update(Sub, U32)),
    family([ 34,  34,  34,  34,  34,  34,  34,  34,  34], "ds_rsub_rtn_u32", fetch_update(ReverseSub, U32)),
    family([ 35,  35,  35,  35,  35,  35,  35,  35,  35], "ds_inc_rtn_u32", fetch_update(Inc, U32)),
    family([ 36,  36,  36,  36,  36,  36,  36,  36,  36], "ds_dec_rtn_u32", fetch_update(Dec, U32)),
    family([ 37,  37,  37,  37,  37,  37,  37,  37,  37], "ds_min_rtn_i32", fetch_update(Min, I32)),
    family([ 38,  38,  38,  38,  38,  38,  38,  38,  38], "ds_max_rtn_i32", fetch_update(Max, I32)),
    family([ 39,  39,  39,  39,  39,  39,  39,  39,  39], "ds_min_rtn_u32", fetch_update(Min, U32)),
    family([ 40,  40,  40,  40,  40,  40,  40,  40,  40], "ds_max_rtn_u32", fetch_update(Max, U32)),
    family([ 41,  41,  41,  41,  41,  41,  41,  41,  41], "ds_and_rtn_b32", fetch_update(And, B32)),
    family([ 42,  42,  42,  42,  42,  42,  42,  42,  42], "ds_or_rtn_b32", fetch_update(Or, B32)),
    family([ 43,  43,  43,  43,  43,  43,  43,  43,  43], "ds_xor_rtn_b32", fetch_update(Xor, B32)),
    family([ 44,  44,  44,  44,  44,  44,  44,  44,  44], "ds_mskor_rtn_b32", fetch_update(MaskOr, B32)),
    family([ 45,  45,  45,  45,  45,  45,  45,  45,  45], "ds_storexchg_rtn_b32", fetch_update(Swap, B32))
        .was("ds_wrxchg_rtn_b32"),
    family([ 46,  46,  46,  46,  46,  46,  46,  46,  46], "ds_storexchg_2addr_rtn_b32", swap_pair { bytes: 4 })
        .was("ds_wrxchg2_rtn_b32"),
    family([ 47,  47,  47,  47,  47,  47,  47,  47,  47], "ds_storexchg_2addr_stride64_rtn_b32", swap_pair { bytes: 4 })
        .form(Stride64).was("ds_wrxchg2st64_rtn_b32"),
    family([ 48,  48,  48,  48,  48,  48,  48,  48,  48], "ds_cmpstore_rtn_b32", fetch_update(CompareSwap, B32))
        .was("ds_cmpst_rtn_b32"),
    family([ 49,  49,  49,  49,  49,  49,  49,  49,  __], "ds_cmpstore_rtn_f32", fetch_update(CompareSwap, F32))
        .was("ds_cmpst_rtn_f32"),
    family([ 50,  50,  50,  50,  50,  50,  50,  50,  50], "ds_min_rtn_f32", fetch_update(Min, F32))
        .now("ds_min_num_rtn_f32"),
    family([ 51,  51,  51,  51,  51,  51,  51,  51,  51], "ds_max_rtn_f32", fetch_update(Max, F32))
        .now("ds_max_num_rtn_f32"),
    family([ 52,  52,  52,  52,  52,  52,  52,  52,  __], "ds_wrap_rtn_b32", fetch_update(Wrap, B32)),
    row([ 61,  61,  61,  61,  53,  53,  53,  53,  53], "ds_swizzle_b32", ds_swizzle_b32, B32, &[B32]),
    family([ 54,  54,  54,  54,  54,  54,  54,  54,  54], "ds_load_b32", read(4, Whole)).was("ds_read_b32"),
    family([ 55,  55,  55,  55,  55,  55,  55,  55,  55], "ds_load_2addr_b32", load_pair { bytes: 4 })
        .was("ds_read2_b32"),
    family([ 56,  56,  56,  56,  56,  56,  56,  56,  56], "ds_load_2addr_stride64_b32", load_pair { bytes: 4 })
        .form(Stride64).was("ds_read2st64_b32"),
    family([ 57,  57,  57,  57,  57,  57,  57,  57,  57], "ds_load_i8", read_signed(1, Whole)).was("ds_read_i8"),
    family([ 58,  58,  58,  58,  58,  58,  58,  58,  58], "ds_load_u8", read(1, Whole)).was("ds_read_u8"),
    family([ 59,  59,  59,  59,  59,  59,  59,  59,  59], "ds_load_i16", read_signed(2, Whole)).was("ds_read_i16"),
    family([ 60,  60,  60,  60,  60,  60,  60,  60,  60], "ds_load_u16", read(2, Whole)).was("ds_read_u16"),
    row([189, 189, 189, 189,  61,  61,  61,  61,  61], "ds_consume", ds_consume, B32, &[]),
    row([190, 190, 190, 190,  62,  62,  62,  62,  62], "ds_append", ds_append, B32, &[]),
    family([ 64,  64,  64,  64,  64,  64,  64,  64,  64], "ds_add_u64", update(Add, U64)),
    family([ 65,  65,  65,  65,  65,  65,  65,  65,  65], "ds_sub_u64", update(Sub, U64)),
    family([ 66,  66,  66,  66,  66,  66,  66,  66,  66], "ds_rsub_u64", update(ReverseSub, U64)),
    family([ 67,  67,  67,  67,  67,  67,  67,  67,  67], "ds_inc_u64", update(Inc, U64)),
    family([ 68,  68,  68,  68,  68,  68,  68,  68,  68], "ds_dec_u64", update(Dec, U64)),
    family([ 69,  69,  69,  69,  69,  69,  69,  69,  69], "ds_min_i64", update(Min, I64)),
    family([ 70,  70,  70,  70,  70,  70,  70,  70,  70], "ds_max_i64", update(Max, I64)),
    family([ 71,  71,  71,  71,  71,  71,  71,  71,  71], "ds_min_u64", update(Min, U64)),
    family([ 72,  72,  72,  72,  72,  72,  72,  72,  72], "ds_max_u64", update(Max, U64)),
    family([ 73,  73,  73,  73,  73,  73,  73,  73,  73], "ds_and_b64", update(And, B64)),
    family([ 74,  74,  74,  74,  74,  74,  74,  74,  74], "ds_or_b64", update(Or, B64)),
    family([ 75,  75,  75,  75,  75,  75,  75,  75,  75], "ds_xor_b64", update(Xor, B64)),
    family([ 76,  76,  76,  76,  76,  76,  76,  76,  76], "ds_mskor_b64", update(MaskOr, B64)),
    family([ 77,  77,  77,  77,  77,  77,  77,  77,  77], "ds_store_b64", write(8, Whole)).was("ds_write_b64"),
    family([ 78,  78,  78,  78,  78,  78,  78,  78,  78], "ds_store_2addr_b64", store_pair { bytes: 8 })
        .was("ds_write2_b64"),
    family([ 79,  79,  79,  79,  79,  79,  79,  79,  79], "ds_store_2addr_stride64_b64", store_pair { bytes: 8 })
        .form(Stride64).was("ds_write2st64_b64"),
    family([ 80,  80,  80,  80,  80,  80,  80,  80,  80], "ds_cmpstore_b64", update(CompareSwap, B64))
        .was("ds_cmpst_b64"),
    family([ 81,  81,  81,  81,  81,  81,  81,  81,  __], "ds_cmpstore_f64", update(CompareSwap, F64))
        .was("ds_cmpst_f64"),
    family([ 82,  82,  82,  82,  82,  82,  82,  82,  82], "ds_min_f64", update(Min, F64)).now("ds_min_num_f64"),
    family([ 83,  83,  83,  83,  83,  83,  83,  83,  83], "ds_max_f64", update(Max, F64)).now("ds_max_num_f64"),
    family([ 53,  53,  53,  53,  85,  85, 121, 121, 121], "ds_add_rtn_f32", fetch_update(Add, F32)),
    family([ 96,  96,  96,  96,  96,  96,  96,  96,  96], "ds_add_rtn_u64", fetch_update(Add, U64)),
    family([ 97,  97,  97,  97,  97,  97,  97,  97,  97], "ds_sub_rtn_u64", fetch_update(Sub, U64)),
    family([ 98,  98,  98,  98,  98,  98,  98,  98,  98], "ds_rsub_rtn_u64", fetch_update(ReverseSub, U64)),
    family([ 99,  99,  99,  99,  99,  99,  99,  99,  99], "ds_inc_rtn_u64", fetch_update(Inc, U64)),
    family([100, 100, 100, 100, 100, 100, 100, 100, 100], "ds_dec_rtn_u64", fetch_update(Dec, U64)),
    family([101, 101, 101, 101, 101, 101, 101, 101, 101], "ds_min_rtn_i64", fetch_update(Min, I64)),
    family([102, 102, 102, 102, 102, 102, 102, 102, 102], "ds_max_rtn_i64", fetch_update(Max, I64)),
    family([103, 103, 103, 103, 103, 103, 103, 103, 103], "ds_min_rtn_u64", fetch_update(Min, U64)),
    family([104, 104, 104, 104, 104, 104, 104, 104, 104], "ds_max_rtn_u64", fetch_update(Max, U64)),
    family([105, 105, 105, 105, 105, 105, 105, 105, 105], "ds_and_rtn_b64", fetch_update(And, B64)),
    family([106, 106, 106, 106, 106, 106, 106, 106, 106], "ds_or_rtn_b64", fetch_update(Or, B64)),
    family([107, 107, 107, 107, 107, 107, 107, 107, 107], "ds_xor_rtn_b64", fetch_update(Xor, B64)),
    family([108, 108, 108, 108, 108, 108, 108, 108, 108], "ds_mskor_rtn_b64", fetch_update(MaskOr, B64)),
    family([109, 109, 109, 109, 109, 109, 109, 109, 109], "ds_storexchg_rtn_b64", fetch_update(Swap, B64))
        .was("ds_wrxchg_rtn_b64"),
    family([110, 110, 110, 110, 110, 110, 110, 110, 110], "ds_storexchg_2addr_rtn_b64", swap_pair { bytes: 8 })
        .was("ds_wrxchg2_rtn_b64"),
    family([111, 111, 111, 111, 111, 111, 111, 111, 111], "ds_storexchg_2addr_stride64_rtn_b64", swap_pair { bytes: 8 })
        .form(Stride64).was("ds_wrxchg2st64_rtn_b64"),
    family([112, 112, 112, 112, 112, 112, 112, 112, 112], "ds_cmpstore_rtn_b64", fetch_update(CompareSwap, B64))
        .was("ds_cmpst_rtn_b64"),
    family([113, 113, 113, 113, 113, 113, 113, 113,  __], "ds_cmpstore_rtn_f64", fetch_update(CompareSwap, F64))
        .was("ds_cmpst_rtn_f64"),
    family([114, 114, 114, 114, 114, 114, 114, 114, 114], "ds_min_rtn_f64", fetch_update(Min, F64))
        .now("ds_min_num_rtn_f64"),
    family([115, 115, 115, 115, 115, 115, 115, 115, 115], "ds_max_rtn_f64", fetch_update(Max, F64))
        .now("ds_max_num_rtn_f64"),
    family([118, 118, 118, 118, 118, 118, 118, 118, 118], "ds_load_b64", read(8, Whole)).was("ds_read_b64"),
    family([119, 119, 119, 119, 119, 119, 119, 119, 119], "ds_load_2addr_b64", load_pair { bytes: 8 })
        .was("ds_read2_b64"),
    family([120, 120, 120, 120, 120, 120, 120, 120, 120], "ds_load_2addr_stride64_b64", load_pair { bytes: 8 })
        .form(Stride64).was("ds_read2st64_b64"),
    family([126, 126, 126, 126, 126, 126, 126, 126, 126], "ds_condxchg32_rtn_b64", fetch_update(ConditionalSwap, B64)),
    family([ 84,  84,  84,  84, 160, 160, 160, 160, 160], "ds_store_b8_d16_hi", write(1, High))
        .was("ds_write_b8_d16_hi"),
    family([ 85,  85,  85,  85, 161, 161, 161, 161, 161], "ds_store_b16_d16_hi", write(2, High))
        .was("ds_write_b16_d16_hi"),
    family([ 86,  86,  86,  86, 162, 162, 162, 162, 162], "ds_load_u8_d16", read(1, Low)).was("ds_read_u8_d16"),
    family([ 87,  87,  87,  87, 163, 163, 163, 163, 163], "ds_load_u8_d16_hi", read(1, High)).was("ds_read_u8_d16_hi"),
    family([ 88,  88,  88,  88, 164, 164, 164, 164, 164], "ds_load_i8_d16", read_signed(1, Low)).was("ds_read_i8_d16"),
    family([ 89,  89,  89,  89, 165, 165, 165, 165, 165], "ds_load_i8_d16_hi", read_signed(1, High))
        .was("ds_read_i8_d16_hi"),
    family([ 90,  90,  90,  90, 166, 166, 166, 166, 166], "ds_load_u16_d16", read(2, Low)).was("ds_read_u16_d16"),
    family([ 91,  91,  91,  91, 167, 167, 167, 167, 167], "ds_load_u16_d16_hi", read(2, High))
        .was("ds_read_u16_d16_hi"),
    row([ 29,  29,  29,  29, 176, 176, 176, 176, 176], "ds_store_addtid_b32", store_addtid, None, &[B32])
        .was("ds_write_addtid_b32"),
    row([182, 182, 182, 182, 177, 177, 177, 177, 177], "ds_load_addtid_b32", load_addtid, B32, &[])
        .was("ds_read_addtid_b32"),
    row([ 62,  62,  62,  62, 178, 178, 178, 178, 178], "ds_permute_b32", ds_permute_b32, B32, &[B32, B32]),
    row([ 63,  63,  63,  63, 179, 179, 179, 179, 179], "ds_bpermute_b32", ds_bpermute_b32, B32, &[B32, B32]),
    family([222, 222, 222, 222, 222, 222, 222, 222, 222], "ds_store_b96", write(12, Whole)).was("ds_write_b96"),
    family([223, 223, 223, 223, 223, 223, 223, 223, 223], "ds_store_b128", write(16, Whole)).was("ds_write_b128"),
    family([254, 254, 254, 254, 254, 254, 254, 254, 254], "ds_load_b96", read(12, Whole)).was("ds_read_b96"),
    family([255, 255, 255, 255, 255, 255, 255, 255, 255], "ds_load_b128", read(16, Whole)).was("ds_read_b128"),
    family([ __,  __,  __,  23,  __,  __,  __,  __, 154], "ds_pk_add_f16", update(Add, PkF16)),
    family([ __,  __,  __, 183,  __,  __,  __,  __, 170], "ds_pk_add_rtn_f16", fetch_update(Add, PkF16)),
    family([ __,  __,  __,  24,  __,  __,  __,  __, 155], "ds_pk_add_bf16", update(Add, PkBF16)),
    family([ __,  __,  __, 184,  __,  __,  __,  __, 171], "ds_pk_add_rtn_bf16", fetch_update(Add, PkBF16)),
    family([ __,  __,  92,  92,  __,  __,  __,  __,  __], "ds_add_f64", update(Add, F64)),
    family([ __,  __, 124, 124,  __,  __,  __,  __,  __], "ds_add_rtn_f64", fetch_update(Add, F64)),
    family([ __,  __,  __,  __,  __,  __,  __,  __, 152], "ds_cond_sub_u32", update(ConditionalSub, U32)),
    family([ __,  __,  __,  __,  __,  __,  __,  __, 168], "ds_cond_sub_rtn_u32", fetch_update(ConditionalSub, U32)),
    family([ __,  __,  __,  __,  __,  __,  __,  __, 153], "ds_sub_clamp_u32", update(ClampedSub, U32)),
    family([ __,  __,  __,  __,  __,  __,  __,  __, 169], "ds_sub_clamp_rtn_u32", fetch_update(ClampedSub, U32)),
];
