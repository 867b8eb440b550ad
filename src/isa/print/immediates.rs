//! The symbolic forms of immediates that hold several fields.

use crate::isa::Generation;

pub fn hardware_register(id: u8, offset: u8, width: u8, generation: Generation) -> String {
    let gfx10 = !generation.is_gfx11_or_later();
    let name = match id {
        _ if generation.is_gfx12() => gfx12_hardware_register(id),
        1 => "MODE",
        2 => "STATUS",
        3 => "TRAPSTS",
        4 if generation.is_gfx9() => "HW_ID",
        5 => "GPR_ALLOC",
        6 => "LDS_ALLOC",
        7 => "IB_STS",
        15 => "SH_MEM_BASES",
        16 if gfx10 => "TBA_LO",
        17 if gfx10 => "TBA_HI",
        18 if gfx10 => "TMA_LO",
        19 if gfx10 => "TMA_HI",
        18 => "PERF_SNAPSHOT_PC_LO",
        19 => "PERF_SNAPSHOT_PC_HI",
        20 if generation == Generation::Gfx942 => "XCC_ID",
        20.. if generation.is_gfx9() => "",
        20 => "FLAT_SCR_LO",
        21 => "FLAT_SCR_HI",
        22 if generation == Generation::Gfx10_1 => "XNACK_MASK",
        23 => "HW_ID1",
        24 => "HW_ID2",
        25 if gfx10 => "POPS_PACKER",
        27 if !gfx10 => "PERF_SNAPSHOT_DATA",
        29 if generation >= Generation::Gfx10_3 => "SHADER_CYCLES",
        _ => "",
    };
    let register = if name.is_empty() { id.to_string() } else { format!("HW_REG_{name}") };
    if (offset, width) == (0, 32) {
        format!("hwreg({register})")
    } else {
        format!("hwreg({register}, {offset}, {width})")
    }
}

fn gfx12_hardware_register(id: u8) -> &'static str {
    #[rustfmt::skip]
    const NAMES: [&str; 33] = [
        "", "MODE", "STATUS", "", "STATE_PRIV", "GPR_ALLOC", "LDS_ALLOC", "IB_STS", "", "", "PERF_SNAPSHOT_DATA",
        "PERF_SNAPSHOT_PC_LO", "PERF_SNAPSHOT_PC_HI", "", "", "PERF_SNAPSHOT_DATA1", "PERF_SNAPSHOT_DATA2",
        "EXCP_FLAG_PRIV", "EXCP_FLAG_USER", "TRAP_CTRL", "SCRATCH_BASE_LO", "SCRATCH_BASE_HI", "", "HW_ID1", "HW_ID2", "",
        "", "", "", "SHADER_CYCLES_LO", "SHADER_CYCLES_HI", "DVGPR_ALLOC_LO", "DVGPR_ALLOC_HI",
    ];
    NAMES.get(usize::from(id)).unwrap_or(&"")
}

/// Names the messages that a compute kernel can send.
pub fn message(immediate: u16, generation: Generation) -> String {
    let gfx11 = generation.is_gfx11_or_later();
    let name = match (immediate, gfx11) {
        (1, _) => "INTERRUPT",
        (3, true) => "DEALLOC_VGPRS",
        (10, false) => "GET_DOORBELL",
        (11, false) if !generation.is_gfx9() => "GET_DDID",
        (128, true) => "RTN_GET_DOORBELL",
        (129, true) => "RTN_GET_DDID",
        (130, true) => "RTN_GET_TMA",
        (131, true) => "RTN_GET_REALTIME",
        (132, true) => "RTN_SAVE_WAVE",
        (133, true) => "RTN_GET_TBA",
        _ => return immediate.to_string(),
    };
    format!("sendmsg(MSG_{name})")
}

/// The counters of `s_waitcnt_depctr` that it waits for; all of them if it waits for none.
pub fn dependencies(immediate: u16, generation: Generation) -> String {
    const FIELDS: [(&str, u32, u16); 7] = [
        ("hold_cnt", 7, 1),
        ("sa_sdst", 0, 1),
        ("va_vdst", 12, 15),
        ("va_sdst", 9, 7),
        ("va_ssrc", 8, 1),
        ("va_vcc", 1, 1),
        ("vm_vsrc", 2, 7),
    ];
    let fields = &FIELDS[usize::from(generation == Generation::Gfx10_1)..];
    let known = fields.iter().fold(0, |bits, (_, first, largest)| bits | largest << first);
    if immediate & !known != 0 {
        return format!("{immediate:#x}");
    }
    let parts = fields.iter().filter_map(|&(name, first, largest)| {
        let value = immediate >> first & largest;
        (value != largest || immediate == known).then(|| format!("depctr_{name}({value})"))
    });
    parts.collect::<Vec<_>>().join(" ")
}

/// The operands that `s_set_gpr_idx_on` indexes.
pub fn index_mode(immediate: u16) -> String {
    let names = ["SRC0", "SRC1", "SRC2", "DST"].into_iter().enumerate().filter(|(bit, _)| immediate >> bit & 1 != 0);
    format!("gpr_idx({})", names.map(|(_, name)| name).collect::<Vec<_>>().join(","))
}

/// The fields of `s_delay_alu`.
pub fn delay(immediate: u16) -> String {
    let dependency = |code: u16| match code {
        1..=4 => format!("VALU_DEP_{code}"),
        5..=7 => format!("TRANS32_DEP_{}", code - 4),
        8 => "FMA_ACCUM_CYCLE_1".to_owned(),
        9..=11 => format!("SALU_CYCLE_{}", code - 8),
        _ => "/* invalid instid value */".to_owned(),
    };
    let distance = |code: u16| match code {
        1 => "NEXT".to_owned(),
        2..=5 => format!("SKIP_{}", code - 1),
        _ => "/* invalid instskip value */".to_owned(),
    };
    let (first, skip, second) = (immediate & 0xf, immediate >> 4 & 7, immediate >> 7 & 0xf);
    let parts = [
        (first != 0).then(|| format!("instid0({})", dependency(first))),
        (skip != 0).then(|| format!("instskip({})", distance(skip))),
        (second != 0).then(|| format!("instid1({})", dependency(second))),
    ];
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join(" | ");
    if text.is_empty() { "0".to_owned() } else { text }
}

/// The lane pattern of `ds_swizzle_b32`.
pub fn swizzle(pattern: u16) -> String {
    if pattern >> 8 == 0x80 {
        let [a, b, c, d] = [0, 2, 4, 6].map(|first| pattern >> first & 3);
        return format!("swizzle(QUAD_PERM,{a},{b},{c},{d})");
    }
    if pattern >> 15 != 0 {
        return pattern.to_string();
    }
    let [and, or, xor] = [0, 5, 10].map(|first| pattern >> first & 31);
    let group = 32 - and;
    if and == 31 && or == 0 && xor.is_power_of_two() {
        format!("swizzle(SWAP,{xor})")
    } else if and == 31 && or == 0 && xor > 0 && (xor + 1).is_power_of_two() {
        format!("swizzle(REVERSE,{})", xor + 1)
    } else if group > 1 && group.is_power_of_two() && or < group && xor == 0 {
        format!("swizzle(BROADCAST,{group},{or})")
    } else {
        // What becomes of each bit of the lane number: cleared, preserved, inverted or set.
        let (from_zero, from_one) = (or ^ xor, (and | or) ^ xor);
        let effect = |bit: u32| ['0', 'p', 'i', '1'][usize::from((from_zero >> bit & 1) << 1 | from_one >> bit & 1)];
        format!("swizzle(BITMASK_PERM,\"{}\")", (0..5).rev().map(effect).collect::<String>())
    }
}
