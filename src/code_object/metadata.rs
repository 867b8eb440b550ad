//! The `NT_AMDGPU_METADATA` note. Loading only indexes it; a kernel's entry is decoded on demand.

use super::msgpack::Cursor;
use super::{Argument, Error, Kernel, KernelKind, Result, ValueKind};

/// Each launch copies the whole segment. HIP promises 4 KiB.
const MAX_ARGUMENT_BYTES: u64 = 1 << 20;
const MAX_THREADS: u32 = 1024;

/// One entry of `amdhsa.printf`, for buffered printf.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PrintfFormat {
    /// What the kernel writes to the buffer in place of the format. HIP leaves it 0.
    pub id: u32,
    pub argument_sizes: Vec<u32>,
    /// Escapes are left as they are. In HIP it is a hash in hexadecimal, a comma, then the format.
    pub format: Vec<u8>,
}

pub(super) struct IndexedKernel {
    pub name: Box<str>,
    pub kind: KernelKind,
    /// Where its entry starts in the file.
    pub offset: usize,
}

#[derive(Default)]
pub(super) struct Metadata {
    pub kernels: Vec<IndexedKernel>,
    pub printf_formats: Vec<PrintfFormat>,
}

impl Metadata {
    /// Adds a note, which must be a part of `file`. Linking several objects leaves a note from each.
    pub fn add_note(&mut self, file: &[u8], note: &[u8]) -> Result<()> {
        Cursor(note).map(|key, value| {
            match key {
                "amdhsa.kernels" => self.kernels.extend(value.array(|entry| index(file, entry))?),
                "amdhsa.printf" => self.printf_formats.extend(value.array(printf_format)?),
                _ => value.skip()?,
            }
            Ok(())
        })
    }
}

fn index(file: &[u8], entry: &mut Cursor) -> Result<IndexedKernel> {
    let offset = entry.0.as_ptr().addr() - file.as_ptr().addr();
    let (mut name, mut kind) = (None, KernelKind::Normal);
    entry.map(|key, value| {
        match key {
            ".name" => name = Some(value.str()?),
            ".kind" => match value.str()? {
                "init" => kind = KernelKind::Init,
                "fini" => kind = KernelKind::Fini,
                _ => {}
            },
            _ => value.skip()?,
        }
        Ok(())
    })?;
    let name = name.ok_or_else(|| Error::malformed("a kernel has no name"))?.into();
    Ok(IndexedKernel { name, kind, offset })
}

/// The fields that the metadata gives, and the name of the descriptor's symbol.
pub(super) fn decode<'a>(file: &'a [u8], indexed: &IndexedKernel) -> Result<(Kernel, &'a str)> {
    let mut kernel = Kernel {
        name: indexed.name.to_string(),
        kind: indexed.kind,
        max_flat_workgroup_size: MAX_THREADS,
        ..Kernel::default()
    };
    let mut symbol = "";
    Cursor(&file[indexed.offset..]).map(|key, value| {
        match key {
            ".symbol" => symbol = value.str()?,
            ".args" => kernel.arguments = value.array(argument)?,
            ".kernarg_segment_size" => kernel.kernarg_size = value.u32()?,
            ".kernarg_segment_align" => kernel.kernarg_alignment = value.u32()?,
            ".uses_dynamic_stack" => kernel.uses_dynamic_stack = value.flag()?,
            ".max_flat_workgroup_size" => kernel.max_flat_workgroup_size = value.u32()?,
            ".reqd_workgroup_size" => {
                let size = value.array(Cursor::u32)?.try_into().ok();
                kernel.required_workgroup_size = size.filter(|size| *size != [0; 3]);
            }
            ".uniform_work_group_size" => kernel.uniform_workgroup_size = value.flag()?,
            ".sgpr_count" => kernel.sgpr_count = value.u32()?,
            ".vgpr_count" => kernel.vgpr_count = value.u32()?,
            _ => value.skip()?,
        }
        Ok(())
    })?;
    Error::check_limit("a kernel's argument segment", kernel.kernarg_size.into(), MAX_ARGUMENT_BYTES)?;
    let threads = kernel.required_workgroup_size.map(|size| size.into_iter().fold(1, u32::saturating_mul));
    if !threads.into_iter().chain([kernel.max_flat_workgroup_size]).all(|threads| (1..=MAX_THREADS).contains(&threads))
    {
        return Err(Error::malformed("a kernel's block has no threads, or more than a workgroup holds"));
    }
    let fits = |a: &Argument| a.offset.checked_add(a.size).is_some_and(|end| end <= kernel.kernarg_size);
    if !kernel.arguments.iter().all(fits) {
        return Err(Error::malformed("an argument lies outside its kernel's argument segment"));
    }
    Ok((kernel, symbol))
}

fn argument(entry: &mut Cursor) -> Result<Argument> {
    let (mut offset, mut size, mut kind) = (None, None, None);
    entry.map(|key, value| {
        match key {
            ".offset" => offset = Some(value.u32()?),
            ".size" => size = Some(value.u32()?),
            ".value_kind" => kind = Some(value.str()?),
            _ => value.skip()?,
        }
        Ok(())
    })?;
    let (Some(offset), Some(size), Some(kind)) = (offset, size, kind) else {
        return Err(Error::malformed("an argument lacks its offset, size or kind"));
    };
    let kind = ValueKind::from_name(kind)
        .ok_or_else(|| Error::Unsupported(format!("kernel arguments of kind {kind} are not supported")))?;
    Ok(Argument { offset, size, kind })
}

/// `ID:N:SIZE1:...:SIZEN:FORMAT`, where the format may hold colons itself.
fn printf_format(entry: &mut Cursor) -> Result<PrintfFormat> {
    let mut rest = entry.bytes()?;
    let mut number = || {
        let colon = rest.iter().position(|&byte| byte == b':')?;
        let digits = str::from_utf8(&rest[..colon]).ok()?;
        rest = &rest[colon + 1..];
        digits.parse::<u32>().ok()
    };
    let (id, argument_sizes) = number()
        .and_then(|id| Some((id, (0..number()?).map(|_| number()).collect::<Option<_>>()?)))
        .ok_or_else(|| Error::malformed("a printf format entry cannot be read"))?;
    Ok(PrintfFormat { id, argument_sizes, format: rest.to_vec() })
}
