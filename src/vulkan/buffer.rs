//! Buffers, each with its own memory and a device address that nothing else in the process has.

use std::ffi::c_void;
use std::sync::Arc;

use ash::{ext, khr, vk};
use vk::MemoryPropertyFlags as Memory;

use super::external::FILE;
use super::{Ability, AdapterKind, Device, Error, MemoryFile, Result};
use crate::util::os::{Mapping, SharedPages};

/// How many device addresses to try before giving up on finding one that is free on the host.
const ADDRESS_TRIES: usize = 32;
const HOST_POINTER: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::HOST_ALLOCATION_EXT;
const MAPPABLE: Memory = Memory::from_raw(Memory::HOST_VISIBLE.as_raw() | Memory::HOST_COHERENT.as_raw());

/// Where a buffer lives and how the host reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Device memory. Its addresses are reserved on the host, which must not touch them.
    Device,
    /// System memory, at one address on both sides.
    Pinned,
    /// One address on both sides, and a running shader sees the host's writes. The host may read it slowly.
    Coherent,
    /// System memory, at any host address.
    Staging,
    /// Memory that the host writes and shaders read fast, at any host address.
    Upload,
}

pub struct Buffer {
    pub(super) device: Arc<Device>,
    pub(super) raw: vk::Buffer,
    pub(super) memory: vk::DeviceMemory,
    /// Whether the memory can be exported to another process.
    pub(super) shareable: bool,
    address: u64,
    size: u64,
    host: Option<u64>,
    /// Host ranges that must outlive the memory.
    mappings: Vec<Mapping>,
}

/// Where a buffer's memory comes from.
#[derive(Clone, Copy)]
enum Source<'a> {
    New,
    /// New memory that can be exported.
    Shareable,
    /// The host's pages at this address.
    Host(u64),
    File(&'a MemoryFile),
}

/// The outcome of one try at a buffer whose device address must be free on the host.
enum Try {
    Placed(Buffer),
    Clashed(Buffer),
}

impl Buffer {
    /// A buffer of at least `size` bytes.
    pub fn new(device: &Arc<Device>, placement: Placement, size: u64) -> Result<Self> {
        let adapter = &device.adapter;
        let size = size.checked_next_multiple_of(adapter.host_alignment).ok_or(Error::OutOfMemory)?;
        let system = Memory::HOST_CACHED;
        match placement {
            Placement::Staging => Self::mapped(device, size, system, Source::New),
            Placement::Upload => Self::mapped(device, size, Memory::DEVICE_LOCAL, Source::New)
                .or_else(|_| Self::mapped(device, size, system, Source::New)),
            Placement::Coherent if !adapter.has(Ability::CoherentSystemMemory) => {
                if !adapter.has(Ability::PlacedMapping) || adapter.kind == AdapterKind::Cpu {
                    return Err(lacks("coherent host memory", "VK_EXT_map_memory_placed for device memory"));
                }
                Self::retry(|| Self::placed(device, size, MAPPABLE | Memory::DEVICE_LOCAL, Memory::empty()))
            }
            Placement::Device if adapter.has(Ability::ExternalMemory) => {
                Self::on_device(device, size, Source::Shareable).or_else(|_| Self::on_device(device, size, Source::New))
            }
            Placement::Device => Self::on_device(device, size, Source::New),
            _ if adapter.kind == AdapterKind::Cpu => Self::in_host_space(device, size, Source::New),
            Placement::Pinned | Placement::Coherent => Self::pinned(device, size),
        }
    }

    /// A buffer over all of the memory that a process or an API has exported.
    pub fn open(device: &Arc<Device>, file: &MemoryFile) -> Result<Self> {
        device.require_sharing()?;
        Self::on_device(device, file.size, Source::File(file))
    }

    fn on_device(device: &Arc<Device>, size: u64, source: Source) -> Result<Self> {
        if device.adapter.kind == AdapterKind::Cpu {
            return Self::in_host_space(device, size, source);
        }
        Self::retry(|| Ok(Self::allocate(device, size, Memory::DEVICE_LOCAL, Memory::empty(), source)?.reserved()))
    }

    /// Our own pages are best, because the driver unmaps its own at exit. Some drivers cannot import shared pages.
    fn pinned(device: &Arc<Device>, size: u64) -> Result<Self> {
        let mut made = Err(lacks("pinned memory", "VK_EXT_external_memory_host or VK_EXT_map_memory_placed"));
        if device.adapter.has(Ability::HostImport) {
            made = Self::retry(|| Self::mapped_twice(device, size));
        }
        if made.is_err() && device.adapter.has(Ability::PlacedMapping) {
            made = Self::retry(|| Self::placed(device, size, MAPPABLE, Memory::HOST_CACHED));
        }
        made
    }

    /// A buffer over the pages that hold `size` bytes of the process's memory at `host`.
    ///
    /// # Safety
    /// The memory stays mapped and writable while the buffer lives.
    pub unsafe fn import(device: &Arc<Device>, host: u64, size: u64) -> Result<Self> {
        if !device.adapter.has(Ability::HostImport) {
            return Err(lacks("registered memory", "VK_EXT_external_memory_host"));
        }
        let alignment = device.adapter.host_alignment;
        let start = host - host % alignment;
        let size = (host - start).saturating_add(size).checked_next_multiple_of(alignment).ok_or(Error::OutOfMemory)?;
        Self::retry(|| {
            let buffer = Self::allocate(device, size, MAPPABLE, Memory::HOST_CACHED, Source::Host(start))?;
            Ok(if buffer.address == start { Try::Placed(buffer) } else { buffer.reserved() })
        })
    }

    /// A sparse buffer, which has its address before it has memory.
    ///
    /// # Safety
    /// `info` is valid for the device.
    pub(super) unsafe fn unbound(device: &Arc<Device>, info: &vk::BufferCreateInfo) -> Result<Self> {
        Self::retry(|| {
            // SAFETY: as this function requires.
            let raw = unsafe { device.raw.create_buffer(info, None) }?;
            // SAFETY: the buffer is live and sparse.
            let address = unsafe { address_of(device, raw) };
            let (memory, size) = (vk::DeviceMemory::null(), info.size);
            let buffer = Self {
                device: device.clone(),
                raw,
                memory,
                shareable: false,
                address,
                size,
                host: None,
                mappings: vec![],
            };
            Ok(if device.adapter.kind == AdapterKind::Cpu { Try::Placed(buffer) } else { buffer.reserved() })
        })
    }

    pub fn device(&self) -> &Arc<Device> {
        &self.device
    }

    pub fn address(&self) -> u64 {
        self.address
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// The host address of the first byte, if the buffer is mapped.
    pub fn host(&self) -> Option<u64> {
        self.host
    }

    /// Keeps each buffer that clashed until the end, so that the driver has to offer another address.
    fn retry(attempt: impl Fn() -> Result<Try>) -> Result<Self> {
        let mut clashed = Vec::new();
        while clashed.len() < ADDRESS_TRIES {
            match attempt()? {
                Try::Placed(buffer) => return Ok(buffer),
                Try::Clashed(buffer) => clashed.push(buffer),
            }
        }
        Err(Error::Unsupported("every device address that the Vulkan driver offered is in use on the host".into()))
    }

    fn reserved(mut self) -> Try {
        let Some(range) = Mapping::reserve(self.address, self.size) else { return Try::Clashed(self) };
        self.mappings.push(range);
        Try::Placed(self)
    }

    fn mapped(device: &Arc<Device>, size: u64, preferred: Memory, source: Source) -> Result<Self> {
        let mut buffer = Self::allocate(device, size, MAPPABLE, preferred, source)?;
        // SAFETY: the memory is host-visible and not yet mapped.
        let host = unsafe { device.raw.map_memory(buffer.memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty()) }?;
        buffer.host = Some(host as u64);
        Ok(buffer)
    }

    /// A CPU driver's device addresses are host pointers.
    fn in_host_space(device: &Arc<Device>, size: u64, source: Source) -> Result<Self> {
        let buffer = Self::mapped(device, size, Memory::HOST_CACHED, source)?;
        if buffer.host != Some(buffer.address) {
            return Err(lacks("a CPU driver", "device addresses that are host addresses"));
        }
        Ok(buffer)
    }

    /// Has the driver map the memory at the buffer's device address.
    fn placed(device: &Arc<Device>, size: u64, required: Memory, preferred: Memory) -> Result<Try> {
        let mut buffer = Self::allocate(device, size, required, preferred, Source::New)?;
        let aligned = buffer.address % device.adapter.host_alignment == 0;
        let Some(range) = Mapping::reserve(buffer.address, size).filter(|_| aligned) else {
            return Ok(Try::Clashed(buffer));
        };
        let mut place = vk::MemoryMapPlacedInfoEXT::default().placed_address(buffer.address as *mut c_void);
        let info = vk::MemoryMapInfoKHR::default()
            .flags(vk::MemoryMapFlags::PLACED_EXT)
            .memory(buffer.memory)
            .size(vk::WHOLE_SIZE)
            .push_next(&mut place);
        let mapper = khr::map_memory2::Device::new(&device.adapter.instance.raw, &device.raw);
        let mut host = std::ptr::null_mut();
        // SAFETY: the memory is host-visible and not yet mapped, and the mapping replaces only our own reservation.
        unsafe { (mapper.fp().map_memory2_khr)(device.raw.handle(), &info, &mut host) }.result()?;
        buffer.host = Some(host as u64);
        // The range is the driver's now, and goes when the memory is freed.
        std::mem::forget(range);
        Ok(Try::Placed(buffer))
    }

    /// Imports pages, then maps the same pages again at the address that the driver gave them.
    fn mapped_twice(device: &Arc<Device>, size: u64) -> Result<Try> {
        let pages = SharedPages::new(size).ok_or(Error::OutOfMemory)?;
        let first = pages.map(None).ok_or(Error::OutOfMemory)?;
        let mut buffer = Self::allocate(device, size, MAPPABLE, Memory::HOST_CACHED, Source::Host(first.address()))?;
        buffer.mappings.push(first);
        let Some(second) = pages.map(Some(buffer.address)) else { return Ok(Try::Clashed(buffer)) };
        buffer.mappings.push(second);
        buffer.host = Some(buffer.address);
        Ok(Try::Placed(buffer))
    }

    /// Makes a buffer and binds it to memory.
    fn allocate(device: &Arc<Device>, size: u64, required: Memory, preferred: Memory, source: Source) -> Result<Self> {
        device.running()?;
        let (limits, is_local) = (&device.adapter.limits, (required | preferred).contains(Memory::DEVICE_LOCAL));
        if size > if is_local { limits.buffer_bytes } else { limits.system_buffer_bytes } {
            return Err(Error::OutOfMemory);
        }
        let import = if let Source::Host(host) = source { Some(host) } else { None };
        let shareable = matches!(source, Source::Shareable);
        let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(if import.is_some() {
            HOST_POINTER
        } else {
            FILE
        });
        let mut info = vk::BufferCreateInfo::default().size(size).usage(usage());
        if !matches!(source, Source::New) {
            info = info.push_next(&mut external);
        }
        // SAFETY: the size is within the limit, and a buffer is external only where the device can share.
        let raw = unsafe { device.raw.create_buffer(&info, None) }?;
        let memory = vk::DeviceMemory::null();
        let mut buffer =
            Self { device: device.clone(), raw, memory, shareable, address: 0, size, host: import, mappings: vec![] };

        // SAFETY: the buffer is live.
        let needs = unsafe { device.raw.get_buffer_memory_requirements(raw) };
        let types = needs.memory_type_bits & import.map_or(Ok(u32::MAX), |host| importable_types(device, host))?;
        let (index, heap_size) = memory_type(device, types, required, preferred)
            .ok_or_else(|| lacks("this kind of memory", &format!("a memory type that is {required:?}")))?;
        if needs.size > heap_size {
            return Err(Error::OutOfMemory);
        }
        let mut addressed = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let mut imported = vk::ImportMemoryHostPointerInfoEXT::default().handle_type(HOST_POINTER);
        let mut info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(index)
            .push_next(&mut addressed);
        let mut exported = vk::ExportMemoryAllocateInfo::default().handle_types(FILE);
        if shareable {
            info = info.push_next(&mut exported);
        }
        if let Some(host) = import {
            imported.p_host_pointer = host as *mut c_void;
            info = info.push_next(&mut imported);
        }
        // SAFETY: the memory has the buffer's type and size, and imported pages are aligned and outlive it.
        unsafe {
            buffer.memory = match source {
                Source::File(file) => {
                    file.import(device, needs, vk::MemoryDedicatedAllocateInfo::default().buffer(raw))?
                }
                _ => device.raw.allocate_memory(&info, None)?,
            };
            device.raw.bind_buffer_memory(raw, buffer.memory, 0)?;
            buffer.address = address_of(device, raw);
        }
        // When the process has no addresses left, lavapipe reports success and gives `MAP_FAILED`.
        buffer.address.checked_add(size).ok_or(Error::OutOfMemory)?;
        Ok(buffer)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let Some(device) = self.device.destroyer() else {
            return std::mem::forget(std::mem::take(&mut self.mappings));
        };
        // SAFETY: whoever submits a buffer keeps it until the submission has ended.
        unsafe {
            device.destroy_buffer(self.raw, None);
            device.free_memory(self.memory, None);
        }
    }
}

/// # Safety
/// The buffer is the device's, and sparse or bound to memory.
unsafe fn address_of(device: &Device, buffer: vk::Buffer) -> u64 {
    // SAFETY: as this function requires.
    let own = unsafe { device.raw.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer)) };
    own.wrapping_sub(device.adapter.address_bias)
}

/// What every buffer can be used for.
pub(super) fn usage() -> vk::BufferUsageFlags {
    use vk::BufferUsageFlags as Usage;
    let shaders = Usage::SHADER_DEVICE_ADDRESS | Usage::STORAGE_BUFFER | Usage::UNIFORM_TEXEL_BUFFER;
    shaders | Usage::TRANSFER_SRC | Usage::TRANSFER_DST
}

pub(super) fn lacks(what: &str, need: &str) -> Error {
    Error::Unsupported(format!("{what} needs {need}, which the Vulkan driver lacks"))
}

fn importable_types(device: &Device, host: u64) -> Result<u32> {
    let importer = ext::external_memory_host::Device::new(&device.adapter.instance.raw, &device.raw);
    let query = importer.fp().get_memory_host_pointer_properties_ext;
    let mut properties = vk::MemoryHostPointerPropertiesEXT::default();
    // SAFETY: the extension is on, and `host` is aligned for import.
    unsafe { query(device.raw.handle(), HOST_POINTER, host as *const c_void, &mut properties) }.result()?;
    Ok(properties.memory_type_bits)
}

/// The index and heap size of the first type with all that is required, the most that is preferred and the least else.
pub(super) fn memory_type(device: &Device, types: u32, required: Memory, preferred: Memory) -> Option<(u32, u64)> {
    let memory = &device.adapter.memory;
    let count = |flags: Memory| flags.as_raw().count_ones();
    (0..)
        .zip(memory.memory_types_as_slice())
        .filter(|(index, kind)| types >> index & 1 != 0 && kind.property_flags.contains(required))
        .min_by_key(|(_, kind)| (count(preferred & !kind.property_flags), count(kind.property_flags & !preferred)))
        .map(|(index, kind)| (index, memory.memory_heaps[kind.heap_index as usize].size))
}
