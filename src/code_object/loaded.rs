//! One target's code object, parsed and ready for look-ups.

use std::fmt;
use std::sync::OnceLock;

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, SectionHeader};

use super::image::Image;
use super::metadata::{self, Metadata};
use super::symbols::Symbols;
use super::{
    Error, Kernel, KernelDescriptor, KernelKind, PrintfFormat, Relocation, Result, Segment, Symbol, Target, source,
};

const NT_AMDGPU_METADATA: u32 = 32;

/// Every address here is an image address: an offset from wherever [`Self::image`] is placed.
pub struct CodeObject {
    data: Vec<u8>,
    digest: OnceLock<u128>,
    target: Target,
    version: u8,
    image: Image,
    symbols: Symbols,
    /// Its kernels are sorted by name.
    metadata: Metadata,
}

impl CodeObject {
    pub fn parse(data: Vec<u8>) -> Result<Self> {
        let file = data.as_slice();
        let (target, version) = Target::from_elf(file)?;
        let header = FileHeader64::<LE>::parse(file)?;
        if header.e_type(LE) != elf::ET_DYN {
            return Err(Error::Unsupported("the code object is not linked; link it with ld.lld -shared".into()));
        }
        let sections = header.sections(LE, file)?;
        // Thousands of headers for the same bytes would have them read thousands of times.
        let sizes = sections.iter().filter_map(|section| section.file_range(LE)).map(|(_, size)| size);
        if sizes.fold(0, u64::saturating_add) > file.len() as u64 {
            return Err(Error::malformed("the sections are larger than the file"));
        }
        let image = Image::parse(file, header.program_headers(LE, file)?, &sections)?;
        let symbols = Symbols::parse(file, &sections, image.size)?;
        let mut metadata = Metadata::default();
        for section in sections.iter() {
            let Some(mut notes) = section.notes(LE, file)? else { continue };
            while let Some(note) = notes.next()? {
                if note.name() == b"AMDGPU" && note.n_type(LE) == NT_AMDGPU_METADATA {
                    metadata.add_note(file, note.desc())?;
                }
            }
        }
        metadata.kernels.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { data, digest: OnceLock::new(), target, version, image, symbols, metadata })
    }

    /// The ELF file.
    pub fn file(&self) -> &[u8] {
        &self.data
    }

    /// A hash that stands for the file. It is made when it is first asked for.
    pub fn digest(&self) -> u128 {
        *self.digest.get_or_init(|| crate::util::cache::digest(&self.data))
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Such as `gfx1030` or `gfx11-generic`.
    pub fn processor(&self) -> &str {
        &self.target.processor
    }

    /// The code object version: 4, 5 or 6.
    pub fn version(&self) -> u8 {
        self.version
    }

    /// In sorted order.
    pub fn kernel_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.metadata.kernels.iter().map(|kernel| &*kernel.name)
    }

    pub fn kernel_names_of_kind(&self, kind: KernelKind) -> impl Iterator<Item = &str> {
        self.metadata.kernels.iter().filter(move |kernel| kernel.kind == kind).map(|kernel| &*kernel.name)
    }

    /// Decodes the kernel's metadata and descriptor anew on each call.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let kernels = &self.metadata.kernels;
        let index = kernels
            .binary_search_by(|kernel| (*kernel.name).cmp(name))
            .map_err(|_| Error::NoSuchKernel(name.to_owned()))?;
        let (kernel, symbol) = metadata::decode(&self.data, &kernels[index])?;
        let lacks = |what| Error::malformed(format_args!("kernel {name} has no {what}"));
        let descriptor_address = *self.symbols.descriptors.get(symbol).ok_or_else(|| lacks("descriptor"))?;
        let descriptor = self
            .bytes_from(descriptor_address)
            .and_then(|bytes| bytes.first_chunk())
            .map(KernelDescriptor::decode)
            .ok_or_else(|| lacks("descriptor"))?;
        let entry = descriptor_address.wrapping_add_signed(descriptor.entry_offset);
        Ok(Kernel {
            lds_size: descriptor.group_segment_size,
            scratch_size: descriptor.private_segment_size,
            uses_dynamic_stack: kernel.uses_dynamic_stack || descriptor.uses_dynamic_stack,
            // On gfx9 that bit is reserved, and every wave has 64 lanes.
            wave_size: if descriptor.wave32 && !self.processor().starts_with("gfx9") { 32 } else { 64 },
            short_workgroup_ids: self.processor().starts_with("gfx12"),
            descriptor,
            descriptor_address,
            entry,
            code_size: self.code_at(entry).ok_or_else(|| lacks("code"))?.len() as u64,
            ..kernel
        })
    }

    /// The code from `address` to the end of its function. Assembly often gives a function no size:
    /// it then runs to the next function or to the end of the segment.
    pub fn code_at(&self, address: u64) -> Option<&[u8]> {
        self.image.segment_at(address).filter(|segment| segment.executable)?;
        let bytes = self.bytes_from(address)?;
        let functions = self.functions();
        let next = || functions.get(functions.partition_point(|function| function.address <= address));
        let end = match self.function_at(address) {
            Some(function) if function.size != 0 => function.address + function.size,
            _ => next().map_or(u64::MAX, |function| function.address),
        };
        Some(&bytes[..(end - address).min(bytes.len() as u64) as usize])
    }

    /// The file's bytes from `address` to the end of its segment, before relocation.
    pub fn bytes_from(&self, address: u64) -> Option<&[u8]> {
        let segment = self.image.segment_at(address)?;
        let bytes = source::slice(&self.data, segment.file_offset, segment.file_size).ok()?;
        bytes.get(usize::try_from(address - segment.address).ok()?..)
    }

    /// The file's bytes at `address`, before relocation.
    pub fn bytes_at(&self, address: u64, size: usize) -> Option<&[u8]> {
        self.bytes_from(address)?.get(..size)
    }

    /// The bytes at `address`, if a kernel always reads just these: they are read-only, free of
    /// relocations, and in no exported variable. `__constant__` variables lie in read-only segments,
    /// yet the host writes to them.
    pub fn constant_bytes(&self, address: u64, size: usize) -> Option<&[u8]> {
        self.image.segment_at(address).filter(|segment| !segment.writable)?;
        let bytes = self.bytes_at(address, size)?;
        let overlaps = |start: u64, length: u64| start < address + size as u64 && address < start + length;
        let changes = self.relocations().iter().any(|place| overlaps(place.address, place.size()))
            || self.variables().iter().any(|variable| overlaps(variable.address, variable.size));
        (!changes).then_some(bytes)
    }

    /// Kernels and device functions, by address.
    pub fn functions(&self) -> &[Symbol] {
        &self.symbols.functions
    }

    /// The function that starts at or contains `address`.
    pub fn function_at(&self, address: u64) -> Option<&Symbol> {
        let functions = self.functions();
        let function = functions[..functions.partition_point(|function| function.address <= address)].last()?;
        (address - function.address < function.size.max(1)).then_some(function)
    }

    /// The exported device variables, by name.
    pub fn variables(&self) -> &[Symbol] {
        &self.symbols.variables
    }

    pub fn variable(&self, name: &str) -> Option<&Symbol> {
        let variables = self.variables();
        variables.binary_search_by(|variable| variable.name.as_str().cmp(name)).ok().map(|i| &variables[i])
    }

    pub fn segments(&self) -> &[Segment] {
        &self.image.segments
    }

    /// By address.
    pub fn relocations(&self) -> &[Relocation] {
        &self.image.relocations
    }

    pub fn image_size(&self) -> u64 {
        self.image.size
    }

    /// The [`Self::image_size`] bytes to copy to the device address `base`, relocated for it.
    /// It fails only for want of memory.
    pub fn image(&self, base: u64) -> Result<Vec<u8>> {
        self.image.load(&self.data, base)
    }

    pub fn printf_formats(&self) -> &[PrintfFormat] {
        &self.metadata.printf_formats
    }
}

impl fmt::Debug for CodeObject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kernels = self.metadata.kernels.len();
        write!(f, "CodeObject(v{} for {}, {kernels} kernels)", self.version, self.target)
    }
}
