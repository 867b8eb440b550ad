//! The symbols of executables and of code objects.

use std::ffi::c_char;

use super::agent::{self, Agent};
use super::boundary::*;
use super::code_object::VisitInside;
use crate::runtime::hsa::executable::{Executable, Symbol, SymbolKind};

const LINKAGE_PROGRAM: u32 = 1;
/// The least alignment of a kernel's arguments, and the most that a variable is said to have.
const ALIGNMENTS: [u32; 2] = [16, 256];

type VisitOfAgent = Option<extern "C" fn(Handle, Handle, Handle, Address) -> Status>;

pub fn full_name(module: In<c_char>, name: In<c_char>) -> Result<String> {
    let module = module.text().ok().filter(|module| !module.is_empty());
    name.text().map(|name| module.map_or(name.to_string(), |module| format!("{module}::{name}")))
}

/// The attributes that both kinds of symbol have.
fn tell(symbol: &Symbol, attribute: u32, value: Answer) -> Result<()> {
    use SymbolKind::*;
    match (attribute, &symbol.kind) {
        /* TYPE */ (0, kind) => value.give(u32::from(matches!(kind, Kernel(_)))),
        /* NAME_LENGTH */ (1, _) => value.give(symbol.name.len() as u32),
        /* NAME */ (2, _) => value.set_all(symbol.name.as_bytes()),
        /* MODULE_NAME_LENGTH, KERNEL_CALL_CONVENTION */ (3, _) | (18, Kernel(_)) => value.give(0u32),
        /* MODULE_NAME */ (4, _) => Ok(()),
        /* LINKAGE */ (5, _) => value.give(LINKAGE_PROGRAM),
        /* IS_DEFINITION */ (17, _) => value.give(symbol.is_definition),
        /* ALLOCATION */
        (6, Variable { .. }) => value.give(u32::from(symbol.device.is_none() && !symbol.is_definition)),
        /* SEGMENT */ (7, Variable { is_constant, .. }) => value.give(u32::from(*is_constant)),
        /* ALIGNMENT */
        (8, Variable { .. }) => value.give(1u32 << (symbol.address as u32 | ALIGNMENTS[1]).trailing_zeros()),
        /* SIZE */ (9, Variable { size, .. }) => value.give(*size as u32),
        /* IS_CONST */ (10, Variable { is_constant, .. }) => value.give(*is_constant),
        /* KERNARG_SEGMENT_SIZE */ (11, Kernel(kernel)) => value.give(kernel.kernarg_size),
        /* KERNARG_SEGMENT_ALIGNMENT */
        (12, Kernel(kernel)) => value.give(kernel.kernarg_alignment.max(ALIGNMENTS[0])),
        /* GROUP_SEGMENT_SIZE */ (13, Kernel(kernel)) => value.give(kernel.lds_size),
        /* PRIVATE_SEGMENT_SIZE */ (14, Kernel(kernel)) => value.give(kernel.scratch_size),
        /* DYNAMIC_CALLSTACK */ (15, Kernel(kernel)) => value.give(kernel.uses_dynamic_stack),
        /* WAVEFRONT_SIZE */ (19, Kernel(kernel)) => value.give(kernel.wave_size),
        _ => require(false),
    }
}

pub extern "C" fn hsa_code_symbol_get_info(symbol: Handle, attribute: u32, value: Answer) -> Status {
    hsa!(hsa_code_symbol_get_info(symbol, attribute, value), {
        tell(&*Symbol::find(symbol).ok_or(INVALID_CODE_SYMBOL)?, attribute, value)
    })
}

/// A name has no terminator. A kernel object is the device address of the kernel's descriptor.
pub extern "C" fn hsa_executable_symbol_get_info(symbol: Handle, attribute: u32, value: Answer) -> Status {
    hsa!(hsa_executable_symbol_get_info(symbol, attribute, value), {
        let symbol = Symbol::find(symbol).ok_or(INVALID_EXECUTABLE_SYMBOL)?;
        match attribute {
            /* AGENT */ 20 => value.give(symbol.device.map_or(0, agent::handle_of)),
            /* VARIABLE_ADDRESS, KERNEL_OBJECT */ 21 | 22 => value.give(symbol.address),
            _ => tell(&symbol, attribute, value),
        }
    })
}

fn look_up(executable: Handle, name: &str, agent: Option<Handle>, symbol: Out<Handle>) -> Result<()> {
    let device = agent.filter(|agent| *agent != 0).map(|agent| Agent::find(agent).map(Agent::ordinal)).transpose()?;
    let executable = Executable::find(executable)?;
    symbol.set(executable.symbol(name, device).or_else(|_| executable.symbol(name, None))?)
}

/// As on AMD's runtime, a kernel's symbol is its name with `.kd`.
pub extern "C" fn hsa_executable_get_symbol_by_name(
    executable: Handle,
    name: In<c_char>,
    agent: In<Handle>,
    symbol: Out<Handle>,
) -> Status {
    hsa!(hsa_executable_get_symbol_by_name(executable, name, agent, symbol), {
        look_up(executable, &name.text()?, agent.get().ok(), symbol)
    })
}

pub extern "C" fn hsa_executable_get_symbol(
    executable: Handle,
    module: In<c_char>,
    name: In<c_char>,
    agent: Handle,
    convention: i32,
    symbol: Out<Handle>,
) -> Status {
    hsa!(hsa_executable_get_symbol(executable, module, name, agent, convention, symbol), {
        look_up(executable, &full_name(module, name)?, Some(agent), symbol)
    })
}

fn visit(
    executable: Handle,
    wanted: &dyn Fn(Option<i32>) -> bool,
    callback: VisitInside,
    data: Address,
) -> Result<Status> {
    let (symbols, callback) = (Executable::find(executable)?.symbols(wanted), callback.ok_or(INVALID_ARGUMENT)?);
    iterate(symbols, &|symbol| callback(executable, symbol, data))
}

pub extern "C" fn hsa_executable_iterate_symbols(executable: Handle, callback: VisitInside, data: Address) -> Status {
    hsa!(hsa_executable_iterate_symbols(executable, callback, data), visit(executable, &|_| true, callback, data))
}

pub extern "C" fn hsa_executable_iterate_program_symbols(
    executable: Handle,
    callback: VisitInside,
    data: Address,
) -> Status {
    hsa!(hsa_executable_iterate_program_symbols(executable, callback, data), {
        visit(executable, &|device| device.is_none(), callback, data)
    })
}

pub extern "C" fn hsa_executable_iterate_agent_symbols(
    executable: Handle,
    agent: Handle,
    callback: VisitOfAgent,
    data: Address,
) -> Status {
    hsa!(hsa_executable_iterate_agent_symbols(executable, agent, callback, data), {
        let (ordinal, callback) = (Agent::find(agent)?.ordinal(), callback.ok_or(INVALID_ARGUMENT)?);
        let symbols = Executable::find(executable)?.symbols(&|device| device == Some(ordinal));
        iterate(symbols, &|symbol| callback(executable, agent, symbol, data))
    })
}
