//! `hsa_status_t`. No error here has the number of one of HIP's, so an [`Error`](crate::runtime::Error) can hold either.

use std::ffi::CStr;

use crate::abi::*;

pub type Status = u32;

macro_rules! statuses {
    ($($name:ident = $number:literal, $prefix:literal, $text:literal;)*) => {
        $(pub const $name: Status = $number;)*

        const TEXTS: &[(Status, &str)] = &[$(($name, concat!($prefix, stringify!($name), ": ", $text, "\0")),)*];
    };
}

statuses! {
    SUCCESS = 0, "HSA_STATUS_", "The call succeeded.";
    INFO_BREAK = 1, "HSA_STATUS_", "A callback ended the iteration.";
    INVALID_MEMORY_POOL = 40, "HSA_STATUS_ERROR_", "There is no such memory pool.";
    MEMORY_APERTURE_VIOLATION = 41, "HSA_STATUS_ERROR_", "An agent used an address past the last one.";
    ILLEGAL_INSTRUCTION = 42, "HSA_STATUS_ERROR_", "An agent met an instruction that it cannot run.";
    MEMORY_FAULT = 43, "HSA_STATUS_ERROR_", "An agent used memory that it has no access to.";
    CU_MASK_REDUCED = 44, "HSA_STATUS_", "The queue has fewer compute units than were asked for.";
    OUT_OF_REGISTERS = 45, "HSA_STATUS_ERROR_", "A kernel needs more registers than the agent has.";
    RESOURCE_BUSY = 46, "HSA_STATUS_ERROR_", "The resource is in use.";
    NOT_SUPPORTED = 47, "HSA_STATUS_ERROR_", "The runtime does not support this.";
    ERROR = 0x1000, "HSA_STATUS_", "The call failed.";
    INVALID_ARGUMENT = 0x1001, "HSA_STATUS_ERROR_", "An argument is not valid.";
    INVALID_QUEUE_CREATION = 0x1002, "HSA_STATUS_ERROR_", "The agent has no queues of this kind.";
    INVALID_ALLOCATION = 0x1003, "HSA_STATUS_ERROR_", "Such memory cannot be allocated.";
    INVALID_AGENT = 0x1004, "HSA_STATUS_ERROR_", "There is no such agent.";
    INVALID_REGION = 0x1005, "HSA_STATUS_ERROR_", "There is no such region.";
    INVALID_SIGNAL = 0x1006, "HSA_STATUS_ERROR_", "There is no such signal.";
    INVALID_QUEUE = 0x1007, "HSA_STATUS_ERROR_", "There is no such queue.";
    OUT_OF_RESOURCES = 0x1008, "HSA_STATUS_ERROR_", "Memory, a device or another resource is lacking.";
    INVALID_PACKET_FORMAT = 0x1009, "HSA_STATUS_ERROR_", "An AQL packet is malformed.";
    RESOURCE_FREE = 0x100a, "HSA_STATUS_ERROR_", "A resource could not be released.";
    NOT_INITIALIZED = 0x100b, "HSA_STATUS_ERROR_", "hsa_init has not been called.";
    REFCOUNT_OVERFLOW = 0x100c, "HSA_STATUS_ERROR_", "hsa_init has been called too often.";
    INCOMPATIBLE_ARGUMENTS = 0x100d, "HSA_STATUS_ERROR_", "The arguments do not go together.";
    INVALID_INDEX = 0x100e, "HSA_STATUS_ERROR_", "The index is out of range.";
    INVALID_ISA = 0x100f, "HSA_STATUS_ERROR_", "There is no such instruction set.";
    INVALID_CODE_OBJECT = 0x1010, "HSA_STATUS_ERROR_", "The code object is not valid.";
    INVALID_EXECUTABLE = 0x1011, "HSA_STATUS_ERROR_", "There is no such executable.";
    FROZEN_EXECUTABLE = 0x1012, "HSA_STATUS_ERROR_", "The executable is frozen.";
    INVALID_SYMBOL_NAME = 0x1013, "HSA_STATUS_ERROR_", "No symbol has this name.";
    VARIABLE_ALREADY_DEFINED = 0x1014, "HSA_STATUS_ERROR_", "The variable is defined already.";
    VARIABLE_UNDEFINED = 0x1015, "HSA_STATUS_ERROR_", "A variable is not defined.";
    EXCEPTION = 0x1016, "HSA_STATUS_ERROR_", "A kernel trapped, or its device failed.";
    INVALID_ISA_NAME = 0x1017, "HSA_STATUS_ERROR_", "No instruction set has this name.";
    INVALID_CODE_SYMBOL = 0x1018, "HSA_STATUS_ERROR_", "There is no such symbol of a code object.";
    INVALID_EXECUTABLE_SYMBOL = 0x1019, "HSA_STATUS_ERROR_", "There is no such symbol of an executable.";
    INVALID_FILE = 0x1020, "HSA_STATUS_ERROR_", "The file cannot be read.";
    INVALID_CODE_OBJECT_READER = 0x1021, "HSA_STATUS_ERROR_", "There is no such code object reader.";
    INVALID_CACHE = 0x1022, "HSA_STATUS_ERROR_", "There is no such cache.";
    INVALID_WAVEFRONT = 0x1023, "HSA_STATUS_ERROR_", "There is no such wavefront.";
    INVALID_SIGNAL_GROUP = 0x1024, "HSA_STATUS_ERROR_", "There is no such signal group.";
    INVALID_RUNTIME_STATE = 0x1025, "HSA_STATUS_ERROR_", "The runtime is in the wrong state for this.";
    FATAL = 0x1026, "HSA_STATUS_ERROR_", "A queue has failed for good.";
    IMAGE_FORMAT_UNSUPPORTED = 0x3000, "HSA_EXT_STATUS_ERROR_", "No image has this format.";
    IMAGE_SIZE_UNSUPPORTED = 0x3001, "HSA_EXT_STATUS_ERROR_", "No image has this size.";
    IMAGE_PITCH_UNSUPPORTED = 0x3002, "HSA_EXT_STATUS_ERROR_", "No image has this pitch.";
    SAMPLER_DESCRIPTOR_UNSUPPORTED = 0x3003, "HSA_EXT_STATUS_ERROR_", "No sampler has these settings.";
}

/// The status's name, a colon, and what it means.
pub fn text(status: Status) -> Option<&'static CStr> {
    let (_, text) = TEXTS.iter().find(|(known, _)| *known == status)?;
    CStr::from_bytes_with_nul(text.as_bytes()).ok()
}

/// The status for an error's code.
#[allow(non_upper_case_globals)]
pub fn of(code: u32) -> Status {
    match code {
        hipErrorInvalidValue | hipErrorInvalidHandle | hipErrorInvalidDevicePointer | hipErrorInvalidContext => {
            INVALID_ARGUMENT
        }
        hipErrorOutOfMemory | hipErrorNoDevice | hipErrorOperatingSystem => OUT_OF_RESOURCES,
        hipErrorNotInitialized | hipErrorDeinitialized => NOT_INITIALIZED,
        hipErrorInvalidDevice => INVALID_AGENT,
        hipErrorInvalidImage => INVALID_CODE_OBJECT,
        hipErrorNoBinaryForGpu => INCOMPATIBLE_ARGUMENTS,
        hipErrorSharedObjectSymbolNotFound => VARIABLE_UNDEFINED,
        hipErrorLaunchFailure => EXCEPTION,
        hipErrorCooperativeLaunchTooLarge => OUT_OF_RESOURCES,
        hipErrorNotSupported => NOT_SUPPORTED,
        _ if text(code).is_some() => code,
        _ => ERROR,
    }
}
