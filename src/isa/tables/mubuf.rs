//! Untyped buffer accesses, and cache invalidation.

use super::row::*;
use crate::isa::{AtomicOp::*, Op::*, Part::*, Type::*};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    family([  0,   0,   0,   0,   0,   0,   0,   0,   0], "buffer_load_format_x", read_format(1, Whole)),
    family([  1,   1,   1,   1,   1,   1,   1,   1,   1], "buffer_load_format_xy", read_format(2, Whole)),
    family([  2,   2,   2,   2,   2,   2,   2,   2,   2], "buffer_load_format_xyz", read_format(3, Whole)),
    family([  3,   3,   3,   3,   3,   3,   3,   3,   3], "buffer_load_format_xyzw", read_format(4, Whole)),
    family([  4,   4,   4,   4,   4,   4,   4,   4,   4], "buffer_store_format_x", write_format(1, Whole)),
    family([  5,   5,   5,   5,   5,   5,   5,   5,   5], "buffer_store_format_xy", write_format(2, Whole)),
    family([  6,   6,   6,   6,   6,   6,   6,   6,   6], "buffer_store_format_xyz", write_format(3, Whole)),
    family([  7,   7,   7,   7,   7,   7,   7,   7,   7], "buffer_store_format_xyzw", write_format(4, Whole)),
    family([ 16,  16,  16,  16,   8,   8,  16,  16,  16], "buffer_load_u8", read(1, Whole)).was("buffer_load_ubyte"),
    family([ 17,  17,  17,  17,   9,   9,  17,  17,  17], "buffer_load_i8", read_signed(1, Whole))
        .was("buffer_load_sbyte"),
    family([ 18,  18,  18,  18,  10,  10,  18,  18,  18], "buffer_load_u16", read(2, Whole)).was("buffer_load_ushort"),
    family([ 19,  19,  19,  19,  11,  11,  19,  19,  19], "buffer_load_i16", read_signed(2, Whole))
        .was("buffer_load_sshort"),
    family([ 20,  20,  20,  20,  12,  12,  20,  20,  20], "buffer_load_b32", read(4, Whole)).was("buffer_load_dword"),
    family([ 21,  21,  21,  21,  13,  13,  21,  21,  21], "buffer_load_b64", read(8, Whole)).was("buffer_load_dwordx2"),
    family([ 23,  23,  23,  23,  14,  14,  23,  23,  23], "buffer_load_b128", read(16, Whole))
        .was("buffer_load_dwordx4"),
    family([ 22,  22,  22,  22,  15,  15,  22,  22,  22], "buffer_load_b96", read(12, Whole))
        .was("buffer_load_dwordx3"),
    family([ 24,  24,  24,  24,  24,  24,  24,  24,  24], "buffer_store_b8", write(1, Whole)).was("buffer_store_byte"),
    family([ 25,  25,  25,  25,  25,  25,  36,  36,  36], "buffer_store_d16_hi_b8", write(1, High))
        .was("buffer_store_byte_d16_hi"),
    family([ 26,  26,  26,  26,  26,  26,  25,  25,  25], "buffer_store_b16", write(2, Whole))
        .was("buffer_store_short"),
    family([ 27,  27,  27,  27,  27,  27,  37,  37,  37], "buffer_store_d16_hi_b16", write(2, High))
        .was("buffer_store_short_d16_hi"),
    family([ 28,  28,  28,  28,  28,  28,  26,  26,  26], "buffer_store_b32", write(4, Whole))
        .was("buffer_store_dword"),
    family([ 29,  29,  29,  29,  29,  29,  27,  27,  27], "buffer_store_b64", write(8, Whole))
        .was("buffer_store_dwordx2"),
    family([ 31,  31,  31,  31,  30,  30,  29,  29,  29], "buffer_store_b128", write(16, Whole))
        .was("buffer_store_dwordx4"),
    family([ 30,  30,  30,  30,  31,  31,  28,  28,  28], "buffer_store_b96", write(12, Whole))
        .was("buffer_store_dwordx3"),
    family([ 32,  32,  32,  32,  32,  32,  30,  30,  30], "buffer_load_d16_u8", read(1, Low))
        .was("buffer_load_ubyte_d16"),
    family([ 33,  33,  33,  33,  33,  33,  33,  33,  33], "buffer_load_d16_hi_u8", read(1, High))
        .was("buffer_load_ubyte_d16_hi"),
    family([ 34,  34,  34,  34,  34,  34,  31,  31,  31], "buffer_load_d16_i8", read_signed(1, Low))
        .was("buffer_load_sbyte_d16"),
    family([ 35,  35,  35,  35,  35,  35,  34,  34,  34], "buffer_load_d16_hi_i8", read_signed(1, High))
        .was("buffer_load_sbyte_d16_hi"),
    family([ 36,  36,  36,  36,  36,  36,  32,  32,  32], "buffer_load_d16_b16", read(2, Low))
        .was("buffer_load_short_d16"),
    family([ 37,  37,  37,  37,  37,  37,  35,  35,  35], "buffer_load_d16_hi_b16", read(2, High))
        .was("buffer_load_short_d16_hi"),
    family([ 38,  38,  38,  38,  38,  38,  38,  38,  38], "buffer_load_d16_hi_format_x", read_format(1, High))
        .was("buffer_load_format_d16_hi_x"),
    family([ 39,  39,  39,  39,  39,  39,  39,  39,  39], "buffer_store_d16_hi_format_x", write_format(1, High))
        .was("buffer_store_format_d16_hi_x"),
    family([ 64,  64,  64,  64,  48,  48,  51,  51,  51], "buffer_atomic_swap_b32", update(Swap, B32))
        .was("buffer_atomic_swap"),
    family([ 65,  65,  65,  65,  49,  49,  52,  52,  52], "buffer_atomic_cmpswap_b32", update(CompareSwap, B32))
        .was("buffer_atomic_cmpswap"),
    family([ 66,  66,  66,  66,  50,  50,  53,  53,  53], "buffer_atomic_add_u32", update(Add, U32))
        .was("buffer_atomic_add"),
    family([ 67,  67,  67,  67,  51,  51,  54,  54,  54], "buffer_atomic_sub_u32", update(Sub, U32))
        .was("buffer_atomic_sub"),
    family([ 68,  68,  68,  68,  53,  53,  56,  56,  56], "buffer_atomic_min_i32", update(Min, I32))
        .was("buffer_atomic_smin"),
    family([ 69,  69,  69,  69,  54,  54,  57,  57,  57], "buffer_atomic_min_u32", update(Min, U32))
        .was("buffer_atomic_umin"),
    family([ 70,  70,  70,  70,  55,  55,  58,  58,  58], "buffer_atomic_max_i32", update(Max, I32))
        .was("buffer_atomic_smax"),
    family([ 71,  71,  71,  71,  56,  56,  59,  59,  59], "buffer_atomic_max_u32", update(Max, U32))
        .was("buffer_atomic_umax"),
    family([ 72,  72,  72,  72,  57,  57,  60,  60,  60], "buffer_atomic_and_b32", update(And, B32))
        .was("buffer_atomic_and"),
    family([ 73,  73,  73,  73,  58,  58,  61,  61,  61], "buffer_atomic_or_b32", update(Or, B32))
        .was("buffer_atomic_or"),
    family([ 74,  74,  74,  74,  59,  59,  62,  62,  62], "buffer_atomic_xor_b32", update(Xor, B32))
        .was("buffer_atomic_xor"),
    family([ 75,  75,  75,  75,  60,  60,  63,  63,  63], "buffer_atomic_inc_u32", update(Inc, U32))
        .was("buffer_atomic_inc"),
    family([ 76,  76,  76,  76,  61,  61,  64,  64,  64], "buffer_atomic_dec_u32", update(Dec, U32))
        .was("buffer_atomic_dec"),
    family([ __,  __,  __,  __,  62,  62,  80,  80,  __], "buffer_atomic_cmpswap_f32", update(CompareSwap, F32))
        .was("buffer_atomic_fcmpswap"),
    family([ __,  __,  __,  __,  63,  63,  81,  81,  81], "buffer_atomic_min_f32", update(Min, F32))
        .was("buffer_atomic_fmin").now("buffer_atomic_min_num_f32"),
    family([ __,  __,  __,  __,  64,  64,  82,  82,  82], "buffer_atomic_max_f32", update(Max, F32))
        .was("buffer_atomic_fmax").now("buffer_atomic_max_num_f32"),
    family([ 96,  96,  96,  96,  80,  80,  65,  65,  65], "buffer_atomic_swap_b64", update(Swap, B64))
        .was("buffer_atomic_swap_x2"),
    family([ 97,  97,  97,  97,  81,  81,  66,  66,  66], "buffer_atomic_cmpswap_b64", update(CompareSwap, B64))
        .was("buffer_atomic_cmpswap_x2"),
    family([ 98,  98,  98,  98,  82,  82,  67,  67,  67], "buffer_atomic_add_u64", update(Add, U64))
        .was("buffer_atomic_add_x2"),
    family([ 99,  99,  99,  99,  83,  83,  68,  68,  68], "buffer_atomic_sub_u64", update(Sub, U64))
        .was("buffer_atomic_sub_x2"),
    family([100, 100, 100, 100,  85,  85,  69,  69,  69], "buffer_atomic_min_i64", update(Min, I64))
        .was("buffer_atomic_smin_x2"),
    family([101, 101, 101, 101,  86,  86,  70,  70,  70], "buffer_atomic_min_u64", update(Min, U64))
        .was("buffer_atomic_umin_x2"),
    family([102, 102, 102, 102,  87,  87,  71,  71,  71], "buffer_atomic_max_i64", update(Max, I64))
        .was("buffer_atomic_smax_x2"),
    family([103, 103, 103, 103,  88,  88,  72,  72,  72], "buffer_atomic_max_u64", update(Max, U64))
        .was("buffer_atomic_umax_x2"),
    family([104, 104, 104, 104,  89,  89,  73,  73,  73], "buffer_atomic_and_b64", update(And, B64))
        .was("buffer_atomic_and_x2"),
    family([105, 105, 105, 105,  90,  90,  74,  74,  74], "buffer_atomic_or_b64", update(Or, B64))
        .was("buffer_atomic_or_x2"),
    family([106, 106, 106, 106,  91,  91,  75,  75,  75], "buffer_atomic_xor_b64", update(Xor, B64))
        .was("buffer_atomic_xor_x2"),
    family([107, 107, 107, 107,  92,  92,  76,  76,  76], "buffer_atomic_inc_u64", update(Inc, U64))
        .was("buffer_atomic_inc_x2"),
    family([108, 108, 108, 108,  93,  93,  77,  77,  77], "buffer_atomic_dec_u64", update(Dec, U64))
        .was("buffer_atomic_dec_x2"),
    family([ __,  __,  __,  __,  94,  94,  __,  __,  __], "buffer_atomic_fcmpswap_x2", update(CompareSwap, F64)),
    family([ __,  __,  __,  __,  95,  95,  __,  __,  __], "buffer_atomic_fmin_x2", update(Min, F64)),
    family([ __,  __,  __,  __,  96,  96,  __,  __,  __], "buffer_atomic_fmax_x2", update(Max, F64)),
    row([ __,  __,  __,  __, 113, 113,  43,  43,  __], "buffer_gl0_inv", buffer_gl0_inv, None, &[]),
    row([ __,  __,  __,  __, 114, 114,  44,  44,  __], "buffer_gl1_inv", buffer_gl1_inv, None, &[]),
    family([  8,   8,   8,   8, 128, 128,   8,   8,   8], "buffer_load_d16_format_x", read_format(1, Low))
        .was("buffer_load_format_d16_x"),
    family([  9,   9,   9,   9, 129, 129,   9,   9,   9], "buffer_load_d16_format_xy", read_format(2, Low))
        .was("buffer_load_format_d16_xy"),
    family([ 10,  10,  10,  10, 130, 130,  10,  10,  10], "buffer_load_d16_format_xyz", read_format(3, Low))
        .was("buffer_load_format_d16_xyz"),
    family([ 11,  11,  11,  11, 131, 131,  11,  11,  11], "buffer_load_d16_format_xyzw", read_format(4, Low))
        .was("buffer_load_format_d16_xyzw"),
    family([ 12,  12,  12,  12, 132, 132,  12,  12,  12], "buffer_store_d16_format_x", write_format(1, Low))
        .was("buffer_store_format_d16_x"),
    family([ 13,  13,  13,  13, 133, 133,  13,  13,  13], "buffer_store_d16_format_xy", write_format(2, Low))
        .was("buffer_store_format_d16_xy"),
    family([ 14,  14,  14,  14, 134, 134,  14,  14,  14], "buffer_store_d16_format_xyz", write_format(3, Low))
        .was("buffer_store_format_d16_xyz"),
    family([ 15,  15,  15,  15, 135, 135,  15,  15,  15], "buffer_store_d16_format_xyzw", write_format(4, Low))
        .was("buffer_store_format_d16_xyzw"),
    family([ __,  __,  __,  __,  __,  52,  55,  55,  55], "buffer_atomic_csub_u32", update(ClampedSub, U32))
        .was("buffer_atomic_csub").now("buffer_atomic_sub_clamp_u32"),
    family([ __,  77,  77,  77,  __,  __,  86,  86,  86], "buffer_atomic_add_f32", update(Add, F32)),
    family([ __,  78,  78,  78,  __,  __,  __,  __,  89], "buffer_atomic_pk_add_f16", update(Add, PkF16)),
    family([ __,  __,  79,  79,  __,  __,  __,  __,  __], "buffer_atomic_add_f64", update(Add, F64)),
    family([ __,  __,  80,  80,  __,  __,  __,  __,  __], "buffer_atomic_min_f64", update(Min, F64)),
    family([ __,  __,  81,  81,  __,  __,  __,  __,  __], "buffer_atomic_max_f64", update(Max, F64)),
    row([ 62,  62,  62,  62,  __,  __,  __,  __,  __], "buffer_wbinvl1", buffer_gl1_inv, None, &[]),
    row([ 63,  63,  63,  63,  __,  __,  __,  __,  __], "buffer_wbinvl1_vol", buffer_gl1_inv, None, &[]),
    row([ __,  __,  40,  40,  __,  __,  __,  __,  __], "buffer_wbl2", buffer_gl1_inv, None, &[]),
    row([ __,  __,  41,  __,  __,  __,  __,  __,  __], "buffer_invl2", buffer_gl1_inv, None, &[]),
    row([ __,  __,  __,  41,  __,  __,  __,  __,  __], "buffer_inv", buffer_gl1_inv, None, &[]),
    family([ __,  __,  __,  __,  __,  __,  __,  __,  80], "buffer_atomic_cond_sub_u32", update(ConditionalSub, U32)),
    family([ __,  __,  __,  __,  __,  __,  __,  __,  90], "buffer_atomic_pk_add_bf16", update(Add, PkBF16)),
];
