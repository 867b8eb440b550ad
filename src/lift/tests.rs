//! Single instructions: each lifts to valid IR or is refused for a known reason. conformance/ checks their results.

use std::collections::BTreeSet;

use super::dispatch::Context;
use super::mode::CHANGES_MODE;
use super::relative::NOT_A_REGISTER;
use super::scalar_memory::WRITES_SCALARS;
use super::{Lifted, Lifter};
use crate::code_object::{Kernel, KernelDescriptor};
use crate::ir::{Exit, Features, Function, verify};
use crate::isa::{Generation, Instruction, WaveSize, decode};

fn lift_one(
    inst: &Instruction,
    generation: Generation,
    wave_size: u32,
    features: &Features,
    rare: bool,
) -> Lifted<Function> {
    let descriptor = KernelDescriptor { ieee_mode: true, dx10_clamp: true, ..KernelDescriptor::default() };
    let kernel = Kernel { wave_size, sgpr_count: 106, vgpr_count: 256, descriptor, ..Kernel::default() };
    let mut lifter = Lifter::new(&kernel, generation, features);
    if rare {
        lifter.track_mode();
        lifter.writes_scalars = true;
    }
    lifter.instruction(inst, Context::default())?;
    lifter.end_block(Exit::Return);
    Ok(lifter.function)
}

/// Parts of the mnemonics that end a block, or that docs/instructions.md lists as refused.
const NOT_LIFTED: &str = "branch s_call s_swappc s_setpc s_endpgm s_trap s_code_end s_sethalt s_sendmsg s_rfe \
    s_subvector s_barrier_ s_setkill s_getreg s_setreg image_ _format_ ds_gws_init ds_gws_sema gds";

#[test]
fn every_sample_encoding_lifts_to_valid_ir() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/isa/tests/encodings");
    let files = std::fs::read_dir(folder).unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let plain = Features::generic(32);
    let quirky = Features { exact_division: true, denorm_preserve: [false; 3], ..plain.clone() };
    let mut refused = BTreeSet::new();
    for line in files.collect::<String>().lines().filter(|line| !line.starts_with('#')) {
        let [processor, lanes, words, text] = line.splitn(4, ' ').collect::<Vec<_>>().try_into().unwrap();
        let (generation, lanes) = (Generation::from_processor(processor).unwrap(), lanes.parse().unwrap());
        let bytes: Vec<u8> =
            words.split(',').flat_map(|word| u32::from_str_radix(word, 16).unwrap().to_le_bytes()).collect();
        let inst = decode(&bytes, 0, generation, WaveSize::from_lanes(lanes).unwrap()).unwrap();
        for (features, rare) in [(&plain, false), (&quirky, false), (&plain, true)] {
            match lift_one(&inst, generation, lanes, features, rare) {
                Ok(function) => assert_eq!(verify(&function), Ok(()), "{text}"),
                Err(NOT_A_REGISTER) => {}
                Err(CHANGES_MODE | WRITES_SCALARS) if !rare => {}
                Err(_) if NOT_LIFTED.split_whitespace().any(|part| text.contains(part)) => {}
                Err(reason) => drop(refused.insert((text.to_owned(), reason))),
            }
        }
    }
    assert_eq!(refused, BTreeSet::new());
}

#[test]
fn only_a_real_change_makes_the_mode_a_variable() {
    let lift = |word: u32| {
        let inst = decode(&word.to_le_bytes(), 0, Generation::Gfx10_3, WaveSize::Wave32).unwrap();
        lift_one(&inst, Generation::Gfx10_3, 32, &Features::generic(32), false).map(drop)
    };
    let (s_round_mode, s_denorm_mode) = (0xbfa4_0000, 0xbfa5_0000);
    assert_eq!(lift(s_round_mode), Ok(()));
    assert_eq!(lift(s_denorm_mode | 15), Ok(()));
    assert_eq!(lift(s_round_mode | 3), Err(CHANGES_MODE));
    assert_eq!(lift(s_denorm_mode | 12), Err(CHANGES_MODE));
}
