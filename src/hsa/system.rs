//! Starting and stopping, what the system says about itself, and extensions.

use std::cell::RefCell;
use std::ffi::c_char;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;

use parking_lot::ReentrantMutex;

use super::agent::Agent;
use super::boundary::*;
use super::tables::{Tools, generated};
use super::{code_object, queue, signal};
use crate::runtime::{device, hsa};

pub const VERSION: [u16; 2] = [1, 1];
pub const TICKS_PER_SECOND: u64 = 1_000_000_000;
pub const LARGE_MODEL: u32 = 1;

const IMAGES: u16 = 1;
const PROFILER: u16 = 0x200;
const LOADER: u16 = 0x201;
const EXTENSIONS: [(u16, &std::ffi::CStr); 8] = [
    (0, c"HSA_EXTENSION_FINALIZER"),
    (IMAGES, c"HSA_EXTENSION_IMAGES"),
    (2, c"HSA_EXTENSION_PERFORMANCE_COUNTERS"),
    (3, c"HSA_EXTENSION_PROFILING_EVENTS"),
    (PROFILER, c"HSA_EXTENSION_AMD_PROFILER"),
    (LOADER, c"HSA_EXTENSION_AMD_LOADER"),
    (0x202, c"HSA_EXTENSION_AMD_AQLPROFILE"),
    (0x203, c"HSA_EXTENSION_AMD_PC_SAMPLING"),
];

/// How many more calls of `hsa_init` than of `hsa_shut_down` there were.
static USERS: AtomicU32 = AtomicU32::new(0);
/// Held while those two run. A tool that they call may call them.
static TOOLS: ReentrantMutex<RefCell<Option<Tools>>> = ReentrantMutex::new(RefCell::new(None));

pub fn require_started() -> Result<()> {
    if USERS.load(SeqCst) == 0 { Err(NOT_INITIALIZED.into()) } else { device::all().map(drop) }
}

/// The first call loads the tools of `HSA_TOOLS_LIB`. With no usable Vulkan device it gives `OUT_OF_RESOURCES`.
pub extern "C" fn hsa_init() -> Status {
    at_any_time(call!(hsa_init()), &mut || {
        device::all()?;
        let tools = TOOLS.lock();
        let more = |users: u32| (users < i32::MAX as u32).then_some(users + 1);
        if USERS.fetch_update(SeqCst, SeqCst, more).map_err(|_| REFCOUNT_OVERFLOW)? == 0 {
            let loaded = Tools::load();
            tools.replace(Some(loaded));
        }
        Ok(SUCCESS)
    })
}

/// The last call unloads the tools and destroys what was made through HSA. What was made through HIP stays.
pub extern "C" fn hsa_shut_down() -> Status {
    hsa!(hsa_shut_down(), {
        let tools = TOOLS.lock();
        if USERS.load(SeqCst) == 1
            && let Some(loaded) = tools.take()
        {
            loaded.unload();
            hsa::destroy_all();
            code_object::destroy_all();
            signal::destroy_groups();
            queue::forget_event_handlers();
        }
        let fewer = USERS.fetch_update(SeqCst, SeqCst, |users| users.checked_sub(1));
        fewer.map(drop).map_err(|_| Error::new(NOT_INITIALIZED))
    })
}

pub extern "C" fn hsa_status_string(status: Status, string: Out<*const c_char>) -> Status {
    at_any_time(call!(hsa_status_string(status, string)), &mut || {
        string.set(text(status).ok_or(INVALID_ARGUMENT)?.as_ptr()).status()
    })
}

/// The greatest minor version of an extension, whose major one is 1, if an agent or else the system has it.
fn minor_of(extension: u16, agent: Option<Agent>) -> Result<Option<u16>> {
    require(EXTENSIONS.iter().any(|(known, _)| *known == extension))?;
    let agents = agent.map_or_else(Agent::all, |agent| Ok(vec![agent]))?;
    let mut devices = agents.into_iter().filter_map(Agent::device);
    Ok(match extension {
        IMAGES => devices.any(device::Device::has_images).then_some(0),
        PROFILER => devices.next().map(|_| 0),
        LOADER => agent.is_none().then_some(3),
        _ => None,
    })
}

/// A bit for each extension of an agent, or else of the system.
pub fn extension_mask(agent: Option<Agent>) -> Result<[u8; 128]> {
    let mut mask = [0; 128];
    for (extension, _) in EXTENSIONS {
        mask[usize::from(extension / 8)] |= u8::from(minor_of(extension, agent)?.is_some()) << (extension % 8);
    }
    Ok(mask)
}

/// A tick is a nanosecond.
pub extern "C" fn hsa_system_get_info(attribute: u32, value: Answer) -> Status {
    hsa!(hsa_system_get_info(attribute, value), {
        const SVM: u32 = 0x201;
        const DMABUF: u32 = 0x204;
        const XNACK: u32 = 0x206;
        match attribute {
            /* VERSION_MAJOR, _MINOR */ 0 | 1 => value.give(VERSION[attribute as usize]),
            /* TIMESTAMP */ 2 => value.give(hsa::now()),
            /* TIMESTAMP_FREQUENCY */ 3 => value.give(TICKS_PER_SECOND),
            /* SIGNAL_MAX_WAIT */ 4 => value.give(u64::MAX),
            /* ENDIANNESS */ 5 => value.give(0u32),
            /* MACHINE_MODEL */ 6 => value.give(LARGE_MODEL),
            /* EXTENSIONS */ 7 => value.give(extension_mask(None)?),
            /* BUILD_VERSION */ 0x200 => value.give(concat!("hipvk ", env!("CARGO_PKG_VERSION"), "\0").as_ptr()),
            SVM..=DMABUF | XNACK => value.give(false),
            /* VIRTUAL_MEM_API_SUPPORTED */
            0x205 => value.give(device::all()?.iter().all(|it| it.has_virtual_memory())),
            /* EXT_VERSION_MAJOR, _MINOR */ 0x207 | 0x208 => value.give([1u16, 6][attribute as usize - 0x207]),
            _ => require(false),
        }
    })
}

pub extern "C" fn hsa_extension_get_name(extension: u16, name: Out<*const c_char>) -> Status {
    hsa!(hsa_extension_get_name(extension, name), {
        name.set(EXTENSIONS.iter().find(|(known, _)| *known == extension).ok_or(INVALID_ARGUMENT)?.1.as_ptr())
    })
}

fn supports(extension: u16, agent: Option<Agent>, [major, minor]: [u16; 2]) -> Result<bool> {
    Ok(minor_of(extension, agent)?.is_some_and(|most| major == 1 && minor <= most))
}

fn tell_minor(extension: u16, agent: Option<Agent>, major: u16, minor: Out<u16>, result: Out<bool>) -> Result<()> {
    let most = minor_of(extension, agent)?.filter(|_| major == 1);
    minor.set(most.unwrap_or(0)).and(result.set(most.is_some()))
}

/// Images, AMD's profiler and AMD's loader are supported.
pub extern "C" fn hsa_system_extension_supported(extension: u16, major: u16, minor: u16, result: Out<bool>) -> Status {
    hsa!(hsa_system_extension_supported(extension, major, minor, result), {
        result.set(supports(extension, None, [major, minor])?)
    })
}

pub extern "C" fn hsa_system_major_extension_supported(
    extension: u16,
    major: u16,
    minor: Out<u16>,
    result: Out<bool>,
) -> Status {
    hsa!(hsa_system_major_extension_supported(extension, major, minor, result), {
        tell_minor(extension, None, major, minor, result)
    })
}

pub extern "C" fn hsa_agent_extension_supported(
    extension: u16,
    agent: Handle,
    major: u16,
    minor: u16,
    result: Out<bool>,
) -> Status {
    hsa!(hsa_agent_extension_supported(extension, agent, major, minor, result), {
        result.set(supports(extension, Some(Agent::find(agent)?), [major, minor])?)
    })
}

pub extern "C" fn hsa_agent_major_extension_supported(
    extension: u16,
    agent: Handle,
    major: u16,
    minor: Out<u16>,
    result: Out<bool>,
) -> Status {
    hsa!(hsa_agent_major_extension_supported(extension, agent, major, minor, result), {
        tell_minor(extension, Some(Agent::find(agent)?), major, minor, result)
    })
}

/// Stores up to `count` of an extension's functions.
fn store_table(extension: u16, major: u16, count: usize, table: Out<Address>) -> Result<()> {
    /// The images' own table has another order than the one that tools get.
    const IMAGE_ORDER: [usize; 14] = [0, 1, 2, 7, 5, 3, 4, 6, 8, 9, 10, 11, 12, 13];
    let entries = match (extension, major) {
        (IMAGES, 1) => IMAGE_ORDER.map(|index| generated::hipvk_hsa_image.entries()[index]).to_vec(),
        (LOADER, 1) => generated::hipvk_hsa_loader.entries().to_vec(),
        _ => return require(false),
    };
    table.set_all(&entries[..count.min(entries.len())])
}

pub extern "C" fn hsa_system_get_extension_table(
    extension: u16,
    major: u16,
    minor: u16,
    table: Out<Address>,
) -> Status {
    hsa!(hsa_system_get_extension_table(extension, major, minor, table), {
        let counts: &[usize] = if extension == LOADER { &[3, 5, 6, 7] } else { &[10] };
        store_table(extension, major, *counts.get(usize::from(minor)).ok_or(INVALID_ARGUMENT)?, table)
    })
}

pub extern "C" fn hsa_system_get_major_extension_table(
    extension: u16,
    major: u16,
    length: usize,
    table: Out<Address>,
) -> Status {
    hsa!(hsa_system_get_major_extension_table(extension, major, length, table), {
        require(length > 0).and_then(|()| store_table(extension, major, length / size_of::<Address>(), table))
    })
}
