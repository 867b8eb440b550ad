//! What an instruction's text does not show.

use super::ADDRESS;
use crate::isa::Generation::{Gfx10_3, Gfx11};
use crate::isa::Location::{Sgpr, Vgpr};
use crate::isa::*;

const VCC: Location = Location::Special(Special::VccLo);

fn decode_words(generation: Generation, wave_size: WaveSize, words: &[u32]) -> Result<Instruction, DecodeError> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    decode(&bytes, ADDRESS, generation, wave_size)
}

fn checked(generation: Generation, words: &[u32], text: &str) -> Instruction {
    let instruction = decode_words(generation, WaveSize::Wave32, words).unwrap();
    assert_eq!(instruction.to_string(), text);
    instruction
}

fn sources(instruction: &Instruction) -> [Location; 3] {
    instruction.src.map(|source| source.location)
}

#[test]
fn constants_are_bits_of_the_operand_type() {
    for (instruction, bits) in [
        (checked(Gfx10_3, &[0x7e00_02c1], "v_mov_b32_e32 v0, -1"), 0xffff_ffff),
        (checked(Gfx10_3, &[0xbe80_04c1], "s_mov_b64 s[0:1], -1"), u64::MAX),
        (checked(Gfx10_3, &[0xbe80_04ff, 0x8000_0000], "s_mov_b64 s[0:1], 0x80000000"), 0x8000_0000),
        (checked(Gfx10_3, &[0x9180_81ff, 0x8000_0000], "s_ashr_i64 s[0:1], 0x80000000, 1"), 0xffff_ffff_8000_0000),
        (checked(Gfx10_3, &[0xb000_8000], "s_movk_i32 s0, 0x8000"), 0xffff_8000),
        (checked(Gfx10_3, &[0x7e00_5eff, 0x4059_0000], "v_rcp_f64_e32 v[0:1], 0x40590000"), 100f64.to_bits()),
        (checked(Gfx10_3, &[0x7e00_5ef7], "v_rcp_f64_e32 v[0:1], -4.0"), (-4f64).to_bits()),
        (checked(Gfx10_3, &[0x7e00_5482], "v_rcp_f32_e32 v0, 2"), 2),
        (checked(Gfx10_3, &[0x7e00_a8f2], "v_rcp_f16_e32 v0, 1.0"), 0x3c00),
        (checked(Gfx10_3, &[0xcc0f_4000, 0x1802_02f2], "v_pk_add_f16 v0, 1.0, v1"), 0x3c00),
    ] {
        assert_eq!(instruction.src[0].constant(), Some(bits), "{instruction}");
    }
    let unsigned = checked(Gfx10_3, &[0xb683_8000], "s_cmpk_lt_u32 s3, 0x8000");
    assert_eq!(unsigned.op, Op::s_cmp { condition: Condition::Lt, ty: Type::U32 });
    assert_eq!(sources(&unsigned), [Sgpr(3), Location::Constant(0x8000), Location::None]);
}

#[test]
fn implicit_operands_are_explicit() {
    let fmac = checked(Gfx10_3, &[0x5606_0501], "v_fmac_f32_e32 v3, v1, v2");
    assert_eq!((fmac.op, sources(&fmac)), (Op::v_fma_f32, [Vgpr(1), Vgpr(2), Vgpr(3)]));
    let addk = checked(Gfx11, &[0xb785_0100], "s_addk_i32 s5, 0x100");
    assert_eq!((addk.op, sources(&addk)), (Op::s_add_i32, [Sgpr(5), Location::Constant(0x100), Location::None]));
    let bitset = checked(Gfx11, &[0xbe82_1307], "s_bitset1_b64 s[2:3], s7");
    assert_eq!(bitset.src[1], Operand::new(Sgpr(2), Type::B64));
    let cmpx = checked(Gfx10_3, &[0x7c3a_0501], "v_cmpx_neq_f32_e32 v1, v2");
    assert_eq!(cmpx.op, Op::v_cmp { condition: Condition::NotEq, ty: Type::F32, writes_exec: true });
    assert!(!cmpx.sdst.is_present());
    let carry = decode_words(Gfx10_3, WaveSize::Wave64, &[0x5000_0501]).unwrap();
    assert_eq!([carry.sdst, carry.src[2]], [Operand::new(VCC, Type::B64); 2]);
}

#[test]
fn dual_halves_are_ordinary_instructions() {
    let first = checked(
        Gfx11,
        &[0xca42_0501, 0x0004_0f06, 0x0000_1234],
        "v_dual_cndmask_b32 v0, v1, v2 :: v_dual_fmaak_f32 v5, v6, v7, 0x1234",
    );
    let Detail::Dual(second) = &first.detail else { panic!("{first:?}") };
    assert_eq!((first.op, sources(&first)), (Op::v_cndmask_b32, [Vgpr(1), Vgpr(2), VCC]));
    assert_eq!((second.op, sources(second)), (Op::v_fma_f32, [Vgpr(6), Vgpr(7), Location::Constant(0x1234)]));
    assert_eq!([first.size, second.size], [12, 12]);
}

#[test]
fn halves_are_selects() {
    let plain = checked(Gfx10_3, &[0x6502_0782], "v_add_f16_e32 v129, v130, v3");
    assert_eq!((plain.dst.location, plain.dst.select, plain.unused), (Vgpr(129), Select::Word0, Unused::Preserve));
    let true16 = checked(Gfx11, &[0x6502_0782], "v_add_f16_e32 v1.h, v2.h, v3.l");
    assert_eq!((true16.dst.location, true16.dst.select), (Vgpr(1), Select::Word1));
    let shift = checked(Gfx11, &[0xd616_2000, 0x040e_0501], "v_alignbit_b32 v0, v1, v2, v3 op_sel:[0,0,1,0]");
    assert_eq!(shift.src.map(|source| source.select), [Select::Dword, Select::Dword, Select::Word1]);
    let long = checked(Gfx11, &[0xd764_4801, 0x0002_1301], "v_xor_b16 v1, v1, v9 op_sel:[1,0,1]");
    assert_eq!(
        [long.src[0].select, long.src[1].select, long.dst.select],
        [Select::Word1, Select::Dword, Select::Word1]
    );
    let mix = checked(
        Gfx10_3,
        &[0xcc22_0800, 0x1bc9_e501],
        "v_fma_mixhi_f16 v0, v1, 1.0, 1.0 op_sel:[1,0,0] op_sel_hi:[1,1,0]",
    );
    assert_eq!((mix.dst.select, mix.src[0].select, mix.src[0].ty), (Select::Word1, Select::Word1, Type::F16));
    assert_eq!([mix.src[1].constant(), mix.src[2].constant()], [Some(0x3c00), Some(0x3f80_0000)]);
    let packed = checked(Gfx10_3, &[0xcc0f_4000, 0x1802_0501], "v_pk_add_f16 v0, v1, v2");
    assert_eq!(packed.dst.select, Select::Dword);
}

#[test]
fn compare_and_swap_has_the_new_value_first() {
    for instruction in [
        checked(Gfx10_3, &[0xd8c0_0000, 0x0002_0301], "ds_cmpst_rtn_b32 v0, v1, v3, v2"),
        checked(Gfx11, &[0xd8c0_0000, 0x0003_0201], "ds_cmpstore_rtn_b32 v0, v1, v2, v3"),
        checked(Gfx10_3, &[0xdcc5_8000, 0x007d_0204], "global_atomic_cmpswap v0, v[4:5], v[2:3], off glc"),
    ] {
        assert_eq!(instruction.op, Op::atomic { op: AtomicOp::CompareSwap, ty: Type::B32, returns: true });
        assert_eq!(sources(&instruction), [Vgpr(2), Vgpr(3), Location::None], "{instruction}");
    }
}

#[test]
fn accesses_are_data() {
    let pair = checked(Gfx10_3, &[0xd9e0_ff01, 0x0000_0004], "ds_read2st64_b64 v[0:3], v4 offset0:1 offset1:255");
    assert_eq!(pair.op, Op::load_pair { bytes: 8 });
    assert_eq!(pair.memory().map(|memory| (memory.offset, memory.offset1)), Some((512, 255 * 512)));
    let half = checked(Gfx10_3, &[0xdc8c_8800, 0x0002_0001], "global_load_sbyte_d16_hi v0, v1, s[2:3] offset:-2048");
    assert_eq!(half.op, Op::load { bytes: 1, signed: true, part: Part::High });
    let indexed = checked(Gfx11, &[0xe064_0000, 0x80c1_0002], "buffer_store_b16 v0, v[2:3], s[4:7], 0 idxen offen");
    assert_eq!(indexed.op, Op::store { bytes: 2, part: Part::Whole });
    assert_eq!(
        indexed.memory().map(|memory| [memory.vindex.location, memory.vaddr.location]),
        Some([Vgpr(2), Vgpr(3)])
    );
}

#[test]
fn branches_and_waits_are_resolved() {
    assert_eq!(checked(Gfx11, &[0xbfa5_fffd], "s_cbranch_execz 65533").target(), Some(ADDRESS - 8));
    let stores = checked(Gfx10_3, &[0xbbfd_0000], "s_waitcnt_vscnt null, 0x0");
    assert_eq!((stores.op, stores.detail), (Op::s_waitcnt, Detail::Wait(Wait { vs: Some(0), ..Wait::default() })));
}

#[test]
fn undefined_operands_are_refused() {
    for (words, error) in [
        // s_mov_b64 s[0:1], s[3:4]
        (&[0xbe80_0403][..], DecodeError::InvalidOperand(3)),
        // v_rcp_f64 v[0:1], v[255:256]
        (&[0x7e00_5fff], DecodeError::InvalidOperand(511)),
        // v_add_nc_u32 v0, -v1, v2
        (&[0xd525_0000, 0x2002_0501], DecodeError::Unsupported("abs or neg on an integer operand")),
        // exp
        (&[0xf800_0000, 0], DecodeError::UnknownEncoding(0xf800_0000)),
    ] {
        assert_eq!(decode_words(Gfx10_3, WaveSize::Wave32, words), Err(error));
    }
}
