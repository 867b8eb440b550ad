//! Executables: making them, loading code into them, and giving addresses to the variables that it declares.

use std::ffi::c_char;

use super::agent::{Agent, PROFILE_FULL, ROUND_TO_NEAREST};
use super::boundary::*;
use super::code_object;
use crate::runtime::hsa::executable::Executable;

const FROZEN: u32 = 1;

pub extern "C" fn hsa_executable_create(
    profile: u32,
    state: u32,
    options: In<c_char>,
    executable: Out<Handle>,
) -> Status {
    hsa!(hsa_executable_create(profile, state, options, executable), {
        require(profile <= PROFILE_FULL && state <= FROZEN)?;
        executable.checked()?.set(Executable::create(profile, ROUND_TO_NEAREST, state == FROZEN))
    })
}

/// The profile and the rounding can be read back. Each kernel's descriptor says how it rounds.
pub extern "C" fn hsa_executable_create_alt(
    profile: u32,
    rounding: u32,
    options: In<c_char>,
    executable: Out<Handle>,
) -> Status {
    hsa!(hsa_executable_create_alt(profile, rounding, options, executable), {
        require(profile <= PROFILE_FULL && rounding <= ROUND_TO_NEAREST)?;
        executable.checked()?.set(Executable::create(profile, rounding, false))
    })
}

pub extern "C" fn hsa_executable_destroy(executable: Handle) -> Status {
    hsa!(hsa_executable_destroy(executable), Executable::destroy(executable))
}

/// It takes the code that `hipModuleLoad` takes. As on AMD's runtime, constructors are left for the program to launch.
pub extern "C" fn hsa_executable_load_agent_code_object(
    executable: Handle,
    agent: Handle,
    reader: Handle,
    options: In<c_char>,
    loaded: Out<Handle>,
) -> Status {
    hsa!(hsa_executable_load_agent_code_object(executable, agent, reader, options, loaded), {
        let (context, source) = (Agent::find(agent)?.context()?, code_object::of_reader(reader)?);
        Executable::load(executable, &context, source).map(|handle| loaded.offer(handle))
    })
}

pub extern "C" fn hsa_executable_load_code_object(
    executable: Handle,
    agent: Handle,
    object: Handle,
    options: In<c_char>,
) -> Status {
    hsa!(hsa_executable_load_code_object(executable, agent, object, options), {
        Executable::load(executable, &Agent::find(agent)?.context()?, code_object::of_object(object)?).map(drop)
    })
}

/// A kernel is translated at its first dispatch.
pub extern "C" fn hsa_executable_freeze(executable: Handle, options: In<c_char>) -> Status {
    hsa!(hsa_executable_freeze(executable, options), Executable::find(executable)?.freeze())
}

pub extern "C" fn hsa_executable_get_info(executable: Handle, attribute: u32, value: Answer) -> Status {
    hsa!(hsa_executable_get_info(executable, attribute, value), {
        let executable = Executable::find(executable)?;
        match attribute {
            /* PROFILE */ 1 => value.give(executable.profile),
            /* STATE */ 2 => value.give(u32::from(executable.is_frozen())),
            /* DEFAULT_FLOAT_ROUNDING_MODE */ 3 => value.give(executable.rounding),
            _ => require(false),
        }
    })
}

/// Always valid, since a load fails on what is not.
pub extern "C" fn hsa_executable_validate(executable: Handle, result: Out<u32>) -> Status {
    hsa!(hsa_executable_validate(executable, result), Executable::find(executable).and_then(|_| result.set(0)))
}

/// Always valid, since a load fails on what is not.
pub extern "C" fn hsa_executable_validate_alt(executable: Handle, options: In<c_char>, result: Out<u32>) -> Status {
    hsa!(hsa_executable_validate_alt(executable, options, result), {
        Executable::find(executable).and_then(|_| result.set(0))
    })
}

fn define(
    executable: Handle,
    agent: Option<Handle>,
    name: In<c_char>,
    address: Address,
    is_constant: bool,
) -> Result<()> {
    let device = agent.map(|agent| Agent::find(agent).map(Agent::ordinal)).transpose()?;
    Executable::find(executable)?.define(&name.text()?, device, address as u64, is_constant)
}

/// As on AMD's runtime, define a variable before loading the code that uses it.
pub extern "C" fn hsa_executable_global_variable_define(
    executable: Handle,
    name: In<c_char>,
    address: Address,
) -> Status {
    hsa!(
        hsa_executable_global_variable_define(executable, name, address),
        define(executable, None, name, address, false)
    )
}

pub extern "C" fn hsa_executable_agent_global_variable_define(
    executable: Handle,
    agent: Handle,
    name: In<c_char>,
    address: Address,
) -> Status {
    hsa!(hsa_executable_agent_global_variable_define(executable, agent, name, address), {
        define(executable, Some(agent), name, address, false)
    })
}

pub extern "C" fn hsa_executable_readonly_variable_define(
    executable: Handle,
    agent: Handle,
    name: In<c_char>,
    address: Address,
) -> Status {
    hsa!(hsa_executable_readonly_variable_define(executable, agent, name, address), {
        define(executable, Some(agent), name, address, true)
    })
}
