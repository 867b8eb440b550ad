//! Reads the arguments of dispatch packets.
//!
//! A device reads them as its kernel starts. Here the host does, and to keep the device busy it does so while earlier
//! kernels of the queue still run, unless one of those could change them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::status::MEMORY_FAULT;
use crate::code_object::{Kernel, ValueKind};
use crate::runtime::code::{Function, packet};
use crate::runtime::memory::{self, Allocation, Completion, Rows, Shape};
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Error, Result};
use crate::util::os;

/// Past this many pointers, the reader waits for the kernels that had them.
const MOST_POINTERS: usize = 1 << 16;

/// What the kernels of one queue that may be running can change.
#[derive(Default)]
pub(super) struct ArgumentReader {
    /// All that could be a pointer among their arguments.
    pointers: BTreeSet<u64>,
    reaches_anywhere: bool,
}

impl ArgumentReader {
    /// The part of a kernel's segment that comes from the program, as it is once the stream's work has ended.
    pub fn read(&mut self, stream: &Stream, address: u64, kernel: &Kernel) -> Result<Vec<u8>> {
        let (found, mut bytes) = (memory::find(address), vec![0; packet::bytes_to_read(kernel)]);
        let may_change = found.as_ref().is_none_or(|(allocation, _)| self.reaches(allocation));
        if may_change && !bytes.is_empty() || self.pointers.len() > MOST_POINTERS {
            stream.synchronize()?;
        }
        if stream.enqueue([]).is_reached() {
            *self = Self::default();
        }
        match found {
            Some((allocation, offset)) => {
                // What is left out can only be hidden arguments, or the kernel would fault on AMD's devices.
                let length = bytes.len().min((allocation.size - offset) as usize);
                match allocation.start.offset(offset) {
                    place if allocation.host.is_some() => {
                        place.span.read_bytes(place.address - place.span.address(), &mut bytes[..length])
                    }
                    _ => download(stream, address, &mut bytes[..length])?,
                }
            }
            None if bytes.is_empty() => {}
            None if os::is_mapped(address, bytes.len() as u64) => download(stream, address, &mut bytes)?,
            None => return Err(Error::with_cause(MEMORY_FAULT, "a packet's arguments are in no memory")),
        }
        Ok(bytes)
    }

    /// Call this for each kernel that is enqueued.
    pub fn note(&mut self, context: &Arc<Context>, function: &Function, segment: &[u8]) -> Result<()> {
        self.reaches_anywhere |= packet::reaches_beyond_arguments(context, function)?;
        // A packed structure can hold a pointer at any offset.
        let values = function.kernel()?.arguments.iter().filter(|argument| argument.kind == ValueKind::ByValue);
        let values = values.filter_map(|value| segment.get(value.offset as usize..)?.get(..value.size as usize));
        let words = values.flat_map(|value| value.windows(8)).chain(segment.chunks(8));
        self.pointers.extend(words.filter_map(|word| word.try_into().ok()).map(u64::from_le_bytes));
        Ok(())
    }

    /// Registered memory has two addresses, and a pointer to the end of an array leads into it too.
    fn reaches(&self, allocation: &Allocation) -> bool {
        let is_given = |start: u64| self.pointers.range(start..=start + allocation.size).next().is_some();
        self.reaches_anywhere || is_given(allocation.address()) || allocation.host.is_some_and(is_given)
    }
}

fn download(stream: &Stream, address: u64, bytes: &mut [u8]) -> Result<()> {
    let size = bytes.len() as u64;
    let [to, from] = [bytes.as_mut_ptr() as u64, address].map(|address| Rows::linear(address, size));
    // SAFETY: the source is an allocation or is mapped, and `bytes` has the size.
    let copied = unsafe { memory::copy(stream, to, from, Shape::linear(size), Completion::Blocking) };
    copied.map_err(|_| Error::with_cause(MEMORY_FAULT, "a packet's arguments cannot be read"))
}
