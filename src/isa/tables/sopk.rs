//! Scalar operations with a register and a 16-bit immediate.

use super::row::{Form::*, *};
use crate::isa::{Condition::*, Op::*, Type::*};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row([  0,   0,   0,   0,   0,   0,   0,   0,   0], "s_movk_i32", s_mov_b32, I32, &[I32]).form(Immediate),
    row([ __,  __,  __,  __,   1,   1,   1,   1,   1], "s_version", s_version, None, &[U32]).form(Decimal),
    row([  1,   1,   1,   1,   2,   2,   2,   2,   2], "s_cmovk_i32", s_cmov_b32, I32, &[I32]).form(Immediate),
    row([  2,   2,   2,   2,   3,   3,   3,   3,  __], "s_cmpk_eq_i32", scalar_compare(Eq, I32), None, &[I32, I32])
        .form(Immediate),
    row([  3,   3,   3,   3,   4,   4,   4,   4,  __], "s_cmpk_lg_i32", scalar_compare(Ne, I32), None, &[I32, I32])
        .form(Immediate),
    row([  4,   4,   4,   4,   5,   5,   5,   5,  __], "s_cmpk_gt_i32", scalar_compare(Gt, I32), None, &[I32, I32])
        .form(Immediate),
    row([  5,   5,   5,   5,   6,   6,   6,   6,  __], "s_cmpk_ge_i32", scalar_compare(Ge, I32), None, &[I32, I32])
        .form(Immediate),
    row([  6,   6,   6,   6,   7,   7,   7,   7,  __], "s_cmpk_lt_i32", scalar_compare(Lt, I32), None, &[I32, I32])
        .form(Immediate),
    row([  7,   7,   7,   7,   8,   8,   8,   8,  __], "s_cmpk_le_i32", scalar_compare(Le, I32), None, &[I32, I32])
        .form(Immediate),
    row([  8,   8,   8,   8,   9,   9,   9,   9,  __], "s_cmpk_eq_u32", scalar_compare(Eq, U32), None, &[U32, U32])
        .form(Immediate),
    row([  9,   9,   9,   9,  10,  10,  10,  10,  __], "s_cmpk_lg_u32", scalar_compare(Ne, U32), None, &[U32, U32])
        .form(Immediate),
    row([ 10,  10,  10,  10,  11,  11,  11,  11,  __], "s_cmpk_gt_u32", scalar_compare(Gt, U32), None, &[U32, U32])
        .form(Immediate),
    row([ 11,  11,  11,  11,  12,  12,  12,  12,  __], "s_cmpk_ge_u32", scalar_compare(Ge, U32), None, &[U32, U32])
        .form(Immediate),
    row([ 12,  12,  12,  12,  13,  13,  13,  13,  __], "s_cmpk_lt_u32", scalar_compare(Lt, U32), None, &[U32, U32])
        .form(Immediate),
    row([ 13,  13,  13,  13,  14,  14,  14,  14,  __], "s_cmpk_le_u32", scalar_compare(Le, U32), None, &[U32, U32])
        .form(Immediate),
    row([ 14,  14,  14,  14,  15,  15,  15,  15,  15], "s_addk_i32", s_add_i32, I32, &[I32, I32])
        .form(Immediate).now("s_addk_co_i32"),
    row([ 15,  15,  15,  15,  16,  16,  16,  16,  16], "s_mulk_i32", s_mul_i32, I32, &[I32, I32]).form(Immediate),
    row([ 17,  17,  17,  17,  18,  18,  17,  17,  17], "s_getreg_b32", s_getreg_b32, B32, &[]).form(HardwareRegister),
    row([ 18,  18,  18,  18,  19,  19,  18,  18,  18], "s_setreg_b32", s_setreg_b32, None, &[B32])
        .form(HardwareRegister),
    row([ 20,  20,  20,  20,  21,  21,  19,  19,  19], "s_setreg_imm32_b32", s_setreg_b32, None, &[B32])
        .form(HardwareRegisterLiteral),
    row([ 21,  21,  21,  21,  22,  22,  20,  20,  20], "s_call_b64", s_call_b64, B64, &[]).form(Branch),
    row([ __,  __,  __,  __,  23,  23,  24,  24,  __], "s_waitcnt_vscnt", s_waitcnt, None, &[B32])
        .form(WaitFor(Counter::Vs)),
    row([ __,  __,  __,  __,  24,  24,  25,  25,  __], "s_waitcnt_vmcnt", s_waitcnt, None, &[B32])
        .form(WaitFor(Counter::Vm)),
    row([ __,  __,  __,  __,  25,  25,  26,  26,  __], "s_waitcnt_expcnt", s_waitcnt, None, &[B32])
        .form(WaitFor(Counter::Exp)),
    row([ __,  __,  __,  __,  26,  26,  27,  27,  __], "s_waitcnt_lgkmcnt", s_waitcnt, None, &[B32])
        .form(WaitFor(Counter::Lgkm)),
    row([ __,  __,  __,  __,  27,  27,  22,  22,  __], "s_subvector_loop_begin", s_subvector_loop_begin, B32, &[])
        .form(Branch),
    row([ __,  __,  __,  __,  28,  28,  23,  23,  __], "s_subvector_loop_end", s_subvector_loop_end, B32, &[])
        .form(Branch),
];
