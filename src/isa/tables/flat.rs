//! Flat, global and scratch accesses. A mnemonic is the space, an underscore and the name here.

use super::row::{Form::*, *};
use crate::isa::{AtomicOp::*, Op::*, Part::*, Type::*};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    family([ 16,  16,  16,  16,   8,   8,  16,  16,  16], "load_u8", read(1, Whole)).was("load_ubyte"),
    family([ 17,  17,  17,  17,   9,   9,  17,  17,  17], "load_i8", read_signed(1, Whole)).was("load_sbyte"),
    family([ 18,  18,  18,  18,  10,  10,  18,  18,  18], "load_u16", read(2, Whole)).was("load_ushort"),
    family([ 19,  19,  19,  19,  11,  11,  19,  19,  19], "load_i16", read_signed(2, Whole)).was("load_sshort"),
    family([ 20,  20,  20,  20,  12,  12,  20,  20,  20], "load_b32", read(4, Whole)).was("load_dword"),
    family([ 21,  21,  21,  21,  13,  13,  21,  21,  21], "load_b64", read(8, Whole)).was("load_dwordx2"),
    family([ 23,  23,  23,  23,  14,  14,  23,  23,  23], "load_b128", read(16, Whole)).was("load_dwordx4"),
    family([ 22,  22,  22,  22,  15,  15,  22,  22,  22], "load_b96", read(12, Whole)).was("load_dwordx3"),
    family([ 24,  24,  24,  24,  24,  24,  24,  24,  24], "store_b8", write(1, Whole)).was("store_byte"),
    family([ 25,  25,  25,  25,  25,  25,  36,  36,  36], "store_d16_hi_b8", write(1, High)).was("store_byte_d16_hi"),
    family([ 26,  26,  26,  26,  26,  26,  25,  25,  25], "store_b16", write(2, Whole)).was("store_short"),
    family([ 27,  27,  27,  27,  27,  27,  37,  37,  37], "store_d16_hi_b16", write(2, High)).was("store_short_d16_hi"),
    family([ 28,  28,  28,  28,  28,  28,  26,  26,  26], "store_b32", write(4, Whole)).was("store_dword"),
    family([ 29,  29,  29,  29,  29,  29,  27,  27,  27], "store_b64", write(8, Whole)).was("store_dwordx2"),
    family([ 31,  31,  31,  31,  30,  30,  29,  29,  29], "store_b128", write(16, Whole)).was("store_dwordx4"),
    family([ 30,  30,  30,  30,  31,  31,  28,  28,  28], "store_b96", write(12, Whole)).was("store_dwordx3"),
    family([ 32,  32,  32,  32,  32,  32,  30,  30,  30], "load_d16_u8", read(1, Low)).was("load_ubyte_d16"),
    family([ 33,  33,  33,  33,  33,  33,  33,  33,  33], "load_d16_hi_u8", read(1, High)).was("load_ubyte_d16_hi"),
    family([ 34,  34,  34,  34,  34,  34,  31,  31,  31], "load_d16_i8", read_signed(1, Low)).was("load_sbyte_d16"),
    family([ 35,  35,  35,  35,  35,  35,  34,  34,  34], "load_d16_hi_i8", read_signed(1, High))
        .was("load_sbyte_d16_hi"),
    family([ 36,  36,  36,  36,  36,  36,  32,  32,  32], "load_d16_b16", read(2, Low)).was("load_short_d16"),
    family([ 37,  37,  37,  37,  37,  37,  35,  35,  35], "load_d16_hi_b16", read(2, High)).was("load_short_d16_hi"),
    family([ 64,  64,  64,  64,  48,  48,  51,  51,  51], "atomic_swap_b32", update(Swap, B32)).was("atomic_swap"),
    family([ 65,  65,  65,  65,  49,  49,  52,  52,  52], "atomic_cmpswap_b32", update(CompareSwap, B32))
        .was("atomic_cmpswap"),
    family([ 66,  66,  66,  66,  50,  50,  53,  53,  53], "atomic_add_u32", update(Add, U32)).was("atomic_add"),
    family([ 67,  67,  67,  67,  51,  51,  54,  54,  54], "atomic_sub_u32", update(Sub, U32)).was("atomic_sub"),
    family([ 68,  68,  68,  68,  53,  53,  56,  56,  56], "atomic_min_i32", update(Min, I32)).was("atomic_smin"),
    family([ 69,  69,  69,  69,  54,  54,  57,  57,  57], "atomic_min_u32", update(Min, U32)).was("atomic_umin"),
    family([ 70,  70,  70,  70,  55,  55,  58,  58,  58], "atomic_max_i32", update(Max, I32)).was("atomic_smax"),
    family([ 71,  71,  71,  71,  56,  56,  59,  59,  59], "atomic_max_u32", update(Max, U32)).was("atomic_umax"),
    family([ 72,  72,  72,  72,  57,  57,  60,  60,  60], "atomic_and_b32", update(And, B32)).was("atomic_and"),
    family([ 73,  73,  73,  73,  58,  58,  61,  61,  61], "atomic_or_b32", update(Or, B32)).was("atomic_or"),
    family([ 74,  74,  74,  74,  59,  59,  62,  62,  62], "atomic_xor_b32", update(Xor, B32)).was("atomic_xor"),
    family([ 75,  75,  75,  75,  60,  60,  63,  63,  63], "atomic_inc_u32", update(Inc, U32)).was("atomic_inc"),
    family([ 76,  76,  76,  76,  61,  61,  64,  64,  64], "atomic_dec_u32", update(Dec, U32)).was("atomic_dec"),
    family([ __,  __,  __,  __,  62,  62,  80,  80,  __], "atomic_cmpswap_f32", update(CompareSwap, F32))
        .was("atomic_fcmpswap"),
    family([ __,  __,  __,  __,  63,  63,  81,  81,  81], "atomic_min_f32", update(Min, F32))
        .was("atomic_fmin").now("atomic_min_num_f32"),
    family([ __,  __,  __,  __,  64,  64,  82,  82,  82], "atomic_max_f32", update(Max, F32))
        .was("atomic_fmax").now("atomic_max_num_f32"),
    family([ 96,  96,  96,  96,  80,  80,  65,  65,  65], "atomic_swap_b64", update(Swap, B64)).was("atomic_swap_x2"),
    family([ 97,  97,  97,  97,  81,  81,  66,  66,  66], "atomic_cmpswap_b64", update(CompareSwap, B64))
        .was("atomic_cmpswap_x2"),
    family([ 98,  98,  98,  98,  82,  82,  67,  67,  67], "atomic_add_u64", update(Add, U64)).was("atomic_add_x2"),
    family([ 99,  99,  99,  99,  83,  83,  68,  68,  68], "atomic_sub_u64", update(Sub, U64)).was("atomic_sub_x2"),
    family([100, 100, 100, 100,  85,  85,  69,  69,  69], "atomic_min_i64", update(Min, I64)).was("atomic_smin_x2"),
    family([101, 101, 101, 101,  86,  86,  70,  70,  70], "atomic_min_u64", update(Min, U64)).was("atomic_umin_x2"),
    family([102, 102, 102, 102,  87,  87,  71,  71,  71], "atomic_max_i64", update(Max, I64)).was("atomic_smax_x2"),
    family([103, 103, 103, 103,  88,  88,  72,  72,  72], "atomic_max_u64", update(Max, U64)).was("atomic_umax_x2"),
    family([104, 104, 104, 104,  89,  89,  73,  73,  73], "atomic_and_b64", update(And, B64)).was("atomic_and_x2"),
    family([105, 105, 105, 105,  90,  90,  74,  74,  74], "atomic_or_b64", update(Or, B64)).was("atomic_or_x2"),
    family([106, 106, 106, 106,  91,  91,  75,  75,  75], "atomic_xor_b64", update(Xor, B64)).was("atomic_xor_x2"),
    family([107, 107, 107, 107,  92,  92,  76,  76,  76], "atomic_inc_u64", update(Inc, U64)).was("atomic_inc_x2"),
    family([108, 108, 108, 108,  93,  93,  77,  77,  77], "atomic_dec_u64", update(Dec, U64)).was("atomic_dec_x2"),
    family([ __,  __,  __,  __,  94,  94,  __,  __,  __], "atomic_fcmpswap_x2", update(CompareSwap, F64)),
    family([ __,  __,  __,  __,  95,  95,  __,  __,  __], "atomic_fmin_x2", update(Min, F64)),
    family([ __,  __,  __,  __,  96,  96,  __,  __,  __], "atomic_fmax_x2", update(Max, F64)),
    row([ __,  __,  __,  __,  __,  22,  40,  40,  40], "load_addtid_b32", load_addtid, B32, &[])
        .form(GlobalOnly).was("load_dword_addtid"),
    row([ __,  __,  __,  __,  __,  23,  41,  41,  41], "store_addtid_b32", store_addtid, None, &[B32])
        .form(GlobalOnly).was("store_dword_addtid"),
    family([ __,  __,  __,  __,  __,  52,  55,  55,  55], "atomic_csub_u32", update(ClampedSub, U32))
        .form(GlobalOnly).was("atomic_csub").now("atomic_sub_clamp_u32"),
    family([ __,  77,  77,  77,  __,  __,  86,  86,  86], "atomic_add_f32", update(Add, F32)),
    family([ __,  78,  78,  78,  __,  __,  __,  __,  89], "atomic_pk_add_f16", update(Add, PkF16)),
    family([ __,  __,  79,  79,  __,  __,  __,  __,  __], "atomic_add_f64", update(Add, F64)),
    family([ __,  __,  80,  80,  __,  __,  __,  __,  __], "atomic_min_f64", update(Min, F64)),
    family([ __,  __,  81,  81,  __,  __,  __,  __,  __], "atomic_max_f64", update(Max, F64)),
    family([ __,  __,  __,  82,  __,  __,  __,  __,  90], "atomic_pk_add_bf16", update(Add, PkBF16)),
    family([ __,  __,  __,  __,  __,  __,  __,  __,  80], "atomic_cond_sub_u32", update(ConditionalSub, U32)),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  43], "inv", global_inv, None, &[]).form(GlobalOnly),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  44], "wb", global_wb, None, &[]).form(GlobalOnly),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  79], "wbinv", global_wbinv, None, &[]).form(GlobalOnly),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  87], "load_tr_b128", load_transposed { bits: 16 }, Dwords(4), &[])
        .form(GlobalOnly),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  88], "load_tr_b64", load_transposed { bits: 8 }, B64, &[])
        .form(GlobalOnly),
];
