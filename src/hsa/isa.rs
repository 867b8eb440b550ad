//! Instruction sets and their wavefronts. A wavefront's handle is its size.

use std::ffi::c_char;

use super::agent::{Agent, PROFILE_FULL};
use super::boundary::*;
use crate::code_object::Target;
use crate::runtime::code::target;
use crate::runtime::device;
use crate::runtime::properties::MOST_THREADS;
use crate::util::lock::Mutex;

/// The least that HSA allows. Only HSAIL has them.
pub const FBARRIERS: u32 = 32;
const TRIPLE: &str = "amdgcn-amd-amdhsa--";
const FIRST_HANDLE: Handle = 0x15a0_0000;

/// Each target that has been given a handle, in the order of those.
static KNOWN: Mutex<Vec<Target>> = Mutex::new(Vec::new());

pub fn handle_of(target: &Target) -> Handle {
    let mut known = KNOWN.lock();
    if !known.contains(target) {
        known.push(target.clone());
    }
    FIRST_HANDLE + known.iter().take_while(|other| *other != target).count() as u64
}

/// That of the devices.
pub fn own() -> Handle {
    handle_of(&Target::parse(target::processor()))
}

fn find(handle: Handle) -> Result<Target> {
    Ok(KNOWN.lock().get(handle.wrapping_sub(FIRST_HANDLE) as usize).cloned().ok_or(INVALID_ISA)?)
}

fn tell(isa: Handle, attribute: u32, value: Answer) -> Result<()> {
    let target = find(isa)?;
    let (name, wave_size) = (format!("{TRIPLE}{target}"), target::wave_size_of(&target.processor));
    match attribute {
        /* NAME_LENGTH */ 0 => value.give(name.len() as u32 + 1),
        /* NAME */ 1 => value.give_text(&name, name.len() + 1),
        /* CALL_CONVENTION_COUNT */ 2 => value.give(1u32),
        /* .._WAVEFRONT_SIZE */ 3 => value.give(wave_size),
        /* .._WAVEFRONTS_PER_COMPUTE_UNIT */ 4 => value.give(device::get(0)?.processors().threads / wave_size),
        /* MACHINE_MODELS */ 5 => value.give([false, true]),
        /* PROFILES */ 6 => value.give([true, false]),
        /* DEFAULT_FLOAT_ROUNDING_MODES, BASE_PROFILE_.. */ 7 | 8 => value.give([false, false, true]),
        /* FAST_F16_OPERATION */ 9 => value.give(true),
        /* WORKGROUP_MAX_DIM */ 12 => value.give([MOST_THREADS as u16; 3]),
        /* WORKGROUP_MAX_SIZE */ 13 => value.give(MOST_THREADS),
        /* GRID_MAX_DIM */ 14 => value.give([u32::MAX; 3]),
        /* GRID_MAX_SIZE */ 16 => value.give(u64::MAX),
        /* FBARRIER_MAX_SIZE */ 17 => value.give(FBARRIERS),
        _ => require(false),
    }
}

/// A device has one, though it runs the code of every target with that wave size.
pub extern "C" fn hsa_agent_iterate_isas(agent: Handle, callback: Visit, data: Address) -> Status {
    hsa!(hsa_agent_iterate_isas(agent, callback, data), {
        visit_all(Agent::find(agent)?.device().map(|_| own()).into_iter().collect(), callback, data)
    })
}

pub extern "C" fn hsa_isa_from_name(name: In<c_char>, isa: Out<Handle>) -> Status {
    hsa!(hsa_isa_from_name(name, isa), {
        let target = name.text()?.strip_prefix(TRIPLE).map(Target::parse).filter(Target::is_known);
        isa.set(handle_of(&target.ok_or(INVALID_ISA_NAME)?))
    })
}

pub extern "C" fn hsa_isa_get_info(isa: Handle, attribute: u32, index: u32, value: Answer) -> Status {
    hsa!(hsa_isa_get_info(isa, attribute, index, value), {
        if index == 0 { tell(isa, attribute, value) } else { Err(INVALID_INDEX.into()) }
    })
}

/// As on AMD's runtime, the name's length counts its terminator.
pub extern "C" fn hsa_isa_get_info_alt(isa: Handle, attribute: u32, value: Answer) -> Status {
    hsa!(hsa_isa_get_info_alt(isa, attribute, value), tell(isa, attribute, value))
}

/// There are none.
pub extern "C" fn hsa_isa_get_exception_policies(isa: Handle, profile: u32, mask: Out<u16>) -> Status {
    hsa!(hsa_isa_get_exception_policies(isa, profile, mask), {
        find(isa).and(require(profile <= PROFILE_FULL)).and_then(|()| mask.set(0))
    })
}

pub extern "C" fn hsa_isa_get_round_method(isa: Handle, float: u32, flush: u32, method: Out<u32>) -> Status {
    const SINGLE: u32 = 1;
    hsa!(hsa_isa_get_round_method(isa, float, flush, method), {
        find(isa).and(require(matches!((float, flush), (1 | 2 | 4, 1 | 2)))).and_then(|()| method.set(SINGLE))
    })
}

/// True if hipvk translates the code's target, and both have one wave size.
pub extern "C" fn hsa_isa_compatible(code: Handle, agent: Handle, result: Out<bool>) -> Status {
    hsa!(hsa_isa_compatible(code, agent, result), {
        result.set(target::runs(&find(agent)?.processor, &find(code)?.processor))
    })
}

pub extern "C" fn hsa_isa_iterate_wavefronts(isa: Handle, callback: Visit, data: Address) -> Status {
    hsa!(hsa_isa_iterate_wavefronts(isa, callback, data), {
        visit_all(vec![target::wave_size_of(&find(isa)?.processor).into()], callback, data)
    })
}

pub extern "C" fn hsa_wavefront_get_info(wavefront: Handle, attribute: u32, value: Answer) -> Status {
    hsa!(hsa_wavefront_get_info(wavefront, attribute, value), {
        let size = matches!(wavefront, 32 | 64).then_some(wavefront as u32).ok_or(INVALID_WAVEFRONT)?;
        require(attribute == 0).and_then(|()| value.give(size))
    })
}
