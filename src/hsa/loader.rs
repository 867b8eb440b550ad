//! AMD's loader extension, which tells where code is loaded. Programs get its functions from its table.

use std::ffi::c_int;

use super::agent;
use super::boundary::*;
use super::code_object::{self, VisitInside};
use crate::runtime::hsa::executable::{Executable, Loaded, Origin};

const STORAGE_FILE: u32 = 1;
const STORAGE_MEMORY: u32 = 2;
const KIND_AGENT: u32 = 2;

/// `hsa_ven_amd_loader_segment_descriptor_t`: the agent, the executable, the storage's type, base and size, and the
/// segment's offset there, its address and its size.
type Segment = [u64; 8];

/// The result points into a copy of the image as it was loaded.
pub extern "C" fn hsa_ven_amd_loader_query_host_address(address: u64, host: Out<*const u8>) -> Status {
    hsa!(hsa_ven_amd_loader_query_host_address(address, host), {
        let loaded = Loaded::at(address).ok_or(INVALID_ARGUMENT)?;
        host.set(&loaded.host_copy()?[(address - loaded.base) as usize])
    })
}

/// Their storage is the runtime's copy of each code object.
pub extern "C" fn hsa_ven_amd_loader_query_segment_descriptors(segments: Out<Segment>, count: Out<usize>) -> Status {
    hsa!(hsa_ven_amd_loader_query_segment_descriptors(segments, count), {
        let mut all = Vec::new();
        for loaded in Loaded::all() {
            let (agent, file) = (agent::handle_of(loaded.device), loaded.object.file());
            let [storage, start, size] = [STORAGE_MEMORY.into(), file.as_ptr() as u64, file.len() as u64];
            all.extend(loaded.object.segments().iter().map(|segment| {
                [
                    agent,
                    loaded.executable,
                    storage,
                    start,
                    size,
                    segment.file_offset,
                    loaded.base + segment.address,
                    segment.size,
                ]
            }));
        }
        match count.input::<usize>().get()? {
            0 if segments.is_null() => count.set(all.len()),
            room if room == all.len() || room == 0 => require(room > 0).and_then(|()| segments.set_all(&all)),
            _ => Err(INCOMPATIBLE_ARGUMENTS.into()),
        }
    })
}

pub extern "C" fn hsa_ven_amd_loader_query_executable(address: u64, executable: Out<Handle>) -> Status {
    hsa!(hsa_ven_amd_loader_query_executable(address, executable), {
        executable.set(Loaded::at(address).ok_or(INVALID_ARGUMENT)?.executable)
    })
}

pub extern "C" fn hsa_ven_amd_loader_executable_iterate_loaded_code_objects(
    executable: Handle,
    callback: VisitInside,
    data: Address,
) -> Status {
    hsa!(hsa_ven_amd_loader_executable_iterate_loaded_code_objects(executable, callback, data), {
        let callback = callback.ok_or(INVALID_ARGUMENT)?;
        iterate(Executable::find(executable)?.loaded(), &|loaded| callback(executable, loaded, data))
    })
}

pub extern "C" fn hsa_ven_amd_loader_loaded_code_object_get_info(
    loaded: Handle,
    attribute: u32,
    value: Answer,
) -> Status {
    hsa!(hsa_ven_amd_loader_loaded_code_object_get_info(loaded, attribute, value), {
        let loaded = Loaded::at(loaded).filter(|found| found.base == loaded).ok_or(INVALID_CODE_OBJECT)?;
        let source = &loaded.source;
        match (attribute, source.origin) {
            /* EXECUTABLE */ (1, _) => value.give(loaded.executable),
            /* KIND */ (2, _) => value.give(KIND_AGENT),
            /* AGENT */ (3, _) => value.give(agent::handle_of(loaded.device)),
            /* STORAGE_TYPE */ (4, Origin::File(_)) => value.give(STORAGE_FILE),
            (4, Origin::Memory(_)) => value.give(STORAGE_MEMORY),
            /* STORAGE_MEMORY_BASE */ (5, Origin::Memory(address)) => value.give(address),
            /* STORAGE_MEMORY_SIZE */ (6, _) => value.give(source.bytes.len()),
            /* STORAGE_FILE */ (7, Origin::File(file)) => value.give(file),
            /* LOAD_DELTA, LOAD_BASE */ (8 | 9, _) => value.give(loaded.base),
            /* LOAD_SIZE */ (10, _) => value.give(loaded.object.image_size()),
            /* URI_LENGTH */ (11, _) => value.give(source.uri.len() as u32),
            /* URI */ (12, _) => value.set_all(source.uri.as_bytes()),
            _ => require(false),
        }
    })
}

pub extern "C" fn hsa_ven_amd_loader_code_object_reader_create_from_file_with_offset_size(
    file: c_int,
    offset: u64,
    size: u64,
    reader: Out<Handle>,
) -> Status {
    hsa!(hsa_ven_amd_loader_code_object_reader_create_from_file_with_offset_size(file, offset, size, reader), {
        if size > 0 {
            code_object::read_file(file, Some([offset, size]), reader)
        } else {
            Err(INVALID_CODE_OBJECT.into())
        }
    })
}

pub extern "C" fn hsa_ven_amd_loader_iterate_executables(callback: Visit, data: Address) -> Status {
    hsa!(hsa_ven_amd_loader_iterate_executables(callback, data), visit_all(Executable::handles(), callback, data))
}
