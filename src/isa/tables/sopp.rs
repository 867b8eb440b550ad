//! Program control.

use super::row::{Form::*, *};
use crate::isa::{BranchCondition::*, Op::*, Type::*};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row([  0,   0,   0,   0,   0,   0,   0,   0,   0], "s_nop", s_nop, None, &[U32]).form(Decimal),
    row([  1,   1,   1,   1,   1,   1,  48,  48,  48], "s_endpgm", s_endpgm, None, &[U32]).form(Optional),
    row([  2,   2,   2,   2,   2,   2,  32,  32,  32], "s_branch", s_branch, None, &[]).form(Branch),
    row([  3,   3,   3,   3,   3,   3,  52,  52,  52], "s_wakeup", s_wakeup, None, &[]),
    row([  4,   4,   4,   4,   4,   4,  33,  33,  33], "s_cbranch_scc0", s_cbranch(Scc0), None, &[]).form(Branch),
    row([  5,   5,   5,   5,   5,   5,  34,  34,  34], "s_cbranch_scc1", s_cbranch(Scc1), None, &[]).form(Branch),
    row([  6,   6,   6,   6,   6,   6,  35,  35,  35], "s_cbranch_vccz", s_cbranch(Vccz), None, &[]).form(Branch),
    row([  7,   7,   7,   7,   7,   7,  36,  36,  36], "s_cbranch_vccnz", s_cbranch(Vccnz), None, &[]).form(Branch),
    row([  8,   8,   8,   8,   8,   8,  37,  37,  37], "s_cbranch_execz", s_cbranch(Execz), None, &[]).form(Branch),
    row([  9,   9,   9,   9,   9,   9,  38,  38,  38], "s_cbranch_execnz", s_cbranch(Execnz), None, &[]).form(Branch),
    row([ 10,  10,  10,  10,  10,  10,  61,  61,  __], "s_barrier", s_barrier, None, &[]),
    row([ 11,  11,  11,  11,  11,  11,   1,   1,   1], "s_setkill", s_setkill, None, &[U32]).form(Decimal),
    row([ 12,  12,  12,  12,  12,  12,   9,   9,   9], "s_waitcnt", s_waitcnt, None, &[]).form(Wait),
    row([ 13,  13,  13,  13,  13,  13,   2,   2,   2], "s_sethalt", s_sethalt, None, &[U32]).form(Decimal),
    row([ 14,  14,  14,  14,  14,  14,   3,   3,   3], "s_sleep", s_sleep, None, &[U32]).form(Decimal),
    row([ 15,  15,  15,  15,  15,  15,  53,  53,  53], "s_setprio", s_setprio, None, &[U32]).form(Decimal),
    row([ 16,  16,  16,  16,  16,  16,  54,  54,  54], "s_sendmsg", s_sendmsg, None, &[U32]).form(Message),
    row([ 17,  17,  17,  17,  17,  17,  55,  55,  55], "s_sendmsghalt", s_sendmsghalt, None, &[U32]).form(Message),
    row([ 18,  18,  18,  18,  18,  18,  16,  16,  16], "s_trap", s_trap, None, &[U32]).form(Decimal),
    row([ 19,  19,  19,  19,  19,  19,  60,  60,  60], "s_icache_inv", s_icache_inv, None, &[]),
    row([ 20,  20,  20,  20,  20,  20,  56,  56,  56], "s_incperflevel", s_incperflevel, None, &[U32]).form(Decimal),
    row([ 21,  21,  21,  21,  21,  21,  57,  57,  57], "s_decperflevel", s_decperflevel, None, &[U32]).form(Decimal),
    row([ 22,  22,  22,  22,  22,  22,  58,  58,  58], "s_ttracedata", s_ttracedata, None, &[]),
    row([ 23,  23,  23,  23,  23,  23,  39,  39,  __], "s_cbranch_cdbgsys", s_cbranch(Debugger), None, &[])
        .form(Branch),
    row([ 24,  24,  24,  24,  24,  24,  40,  40,  __], "s_cbranch_cdbguser", s_cbranch(Debugger), None, &[])
        .form(Branch),
    row([ 25,  25,  25,  25,  25,  25,  41,  41,  __], "s_cbranch_cdbgsys_or_user", s_cbranch(Debugger), None, &[])
        .form(Branch),
    row([ 26,  26,  26,  26,  26,  26,  42,  42,  __], "s_cbranch_cdbgsys_and_user", s_cbranch(Debugger), None, &[])
        .form(Branch),
    row([ 27,  27,  27,  27,  27,  27,  49,  49,  49], "s_endpgm_saved", s_endpgm_saved, None, &[]),
    row([ 30,  30,  30,  30,  30,  30,  __,  __,  __], "s_endpgm_ordered_ps_done", s_endpgm_ordered_ps_done, None, &[]),
    row([ __,  __,  __,  __,  31,  31,  31,  31,  31], "s_code_end", s_code_end, None, &[]),
    row([ __,  __,  __,  __,  32,  32,   4,   4,  __], "s_set_inst_prefetch_distance",
        s_set_inst_prefetch_distance, None, &[U32]).form(Hex).was("s_inst_prefetch"),
    row([ __,  __,  __,  __,  33,  33,   5,   5,   5], "s_clause", s_clause, None, &[U32]).form(Hex),
    row([ __,  __,  __,  __,  34,  34,  10,  10,  10], "s_wait_idle", s_wait_idle, None, &[]),
    row([ __,  __,  __,  __,  35,  35,   8,   8,   8], "s_waitcnt_depctr", s_waitcnt_depctr, None, &[U32])
        .form(Dependencies).now("s_wait_alu"),
    row([ __,  __,  __,  __,  36,  36,  17,  17,  17], "s_round_mode", s_round_mode, None, &[U32]).form(Hex),
    row([ __,  __,  __,  __,  37,  37,  18,  18,  18], "s_denorm_mode", s_denorm_mode, None, &[U32]).form(Decimal),
    row([ __,  __,  __,  __,  40,  40,  59,  59,  59], "s_ttracedata_imm", s_ttracedata_imm, None, &[U32]).form(Hex),
    row([ __,  __,  __,  __,  __,  __,   7,   7,   7], "s_delay_alu", s_delay_alu, None, &[U32]).form(Delay),
    row([ __,  __,  __,  __,  __,  __,  11,  11,  11], "s_wait_event", s_wait_event, None, &[U32]).form(Hex),
    row([ __,  __,  __,  __,  __,  __,  __,  19,  19], "s_singleuse_vdst", s_singleuse_vdst, None, &[U32]).form(Hex),
    row([ 28,  28,  28,  28,  __,  __,  __,  __,  __], "s_set_gpr_idx_off", s_set_gpr_idx_off, None, &[]),
    row([ 29,  29,  29,  29,  __,  __,  __,  __,  __], "s_set_gpr_idx_mode", s_set_gpr_idx_mode, None, &[U32])
        .form(IndexMode),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  20], "s_barrier_wait", s_barrier_wait, None, &[I32]).form(Decimal),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  64], "s_wait_loadcnt", s_waitcnt, None, &[U32]).form(Hex),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  65], "s_wait_storecnt", s_waitcnt, None, &[U32]).form(StoreCount(0)),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  66], "s_wait_samplecnt", s_waitcnt, None, &[U32]).form(Hex),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  67], "s_wait_bvhcnt", s_waitcnt, None, &[U32]).form(Hex),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  68], "s_wait_expcnt", s_waitcnt, None, &[U32]).form(Hex),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  70], "s_wait_dscnt", s_waitcnt, None, &[U32]).form(Hex),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  71], "s_wait_kmcnt", s_waitcnt, None, &[U32]).form(Hex),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  72], "s_wait_loadcnt_dscnt", s_waitcnt, None, &[U32]).form(Hex),
    row([ __,  __,  __,  __,  __,  __,  __,  __,  73], "s_wait_storecnt_dscnt", s_waitcnt, None, &[U32])
        .form(StoreCount(8)),
];
