//! A range of addresses into which memory can be mapped.

use std::ops::Range;
use std::sync::Arc;

use super::physical::{self, Backing, Physical};
use super::{Place, Span, large};
use crate::abi::{hipErrorInvalidValue, hipErrorNotSupported, hipErrorOutOfMemory};
use crate::runtime::{Context, Error, Result};
use crate::util::os::Mapping;
use crate::vulkan::{Ability, Placement, SparseBuffer};

pub struct Reservation {
    pub range: Range<u64>,
    granule: u64,
    space: Space,
    /// The whole range, for each Vulkan device whose memory was mapped into it.
    spans: Vec<(Arc<Context>, Arc<Span>)>,
}

enum Space {
    /// The process's own addresses, which have no limit on their size and serve every device.
    Host(Arc<Mapping>),
    Sparse(Arc<SparseBuffer>, Arc<Context>),
}

impl Reservation {
    /// The alignment is zero or a power of two. `wish` is the address to take if it is free, or zero.
    pub fn new(context: &Arc<Context>, size: u64, alignment: u64, wish: u64) -> Result<Self> {
        let (granule, alignment) = (physical::granule(context)?, alignment.max(1));
        let slack = alignment.saturating_sub(granule);
        // AMD's runtime gives this code for every bad size.
        let padded = size.checked_add(slack).filter(|_| size > 0 && size.is_multiple_of(granule));
        let padded = padded.ok_or(hipErrorOutOfMemory)?;
        let (first, space) = if context.adapter().has(Ability::HostAddresses) {
            let wished =
                (wish != 0 && wish.is_multiple_of(alignment.max(granule))).then(|| Mapping::reserve(wish, size));
            let pages = wished.flatten().or_else(|| Mapping::reserve_anywhere(padded)).ok_or(hipErrorOutOfMemory)?;
            (pages.address(), Space::Host(Arc::new(pages)))
        } else {
            let sparse = large::sparse_buffer(&context.engine.heaps, padded)?;
            (sparse.buffer.address(), Space::Sparse(Arc::new(sparse), context.clone()))
        };
        let start = first.next_multiple_of(alignment);
        if !(start - first).is_multiple_of(granule) {
            let cause = "the Vulkan driver's sparse buffers are not aligned; ask for no alignment";
            return Err(Error::with_cause(hipErrorOutOfMemory, cause));
        }
        Ok(Self { range: start..start + size, granule, space, spans: Vec::new() })
    }

    /// Puts the first `size` bytes of the memory at an address, and returns that place.
    ///
    /// # Safety
    /// Nothing is mapped there. The memory lives until [`Reservation::clear`].
    pub unsafe fn fill(&mut self, address: u64, size: u64, memory: &Physical) -> Result<Place> {
        let inside = self.range.contains(&address) && (1..=self.range.end - address).contains(&size);
        if !inside || size > memory.size || !((address - self.range.start) | size).is_multiple_of(self.granule) {
            return Err(hipErrorInvalidValue.into());
        }
        let span = self.span_on(&memory.context)?;
        // SAFETY: the range is made of whole granules of the reservation and is not in use, and the memory holds it.
        unsafe {
            match (&self.space, &memory.backing) {
                (Space::Host(host), Backing::Pages(pages)) => {
                    host.replace(address, size, Some(pages)).ok_or(hipErrorOutOfMemory)?
                }
                (Space::Sparse(sparse, _), Backing::Sparse(memory)) => sparse.bind(address, size, Some(memory))?,
                _ => return Err(foreign()),
            }
        }
        Ok(Place { span, address })
    }

    /// # Safety
    /// The range was filled, and no work is using it.
    pub unsafe fn clear(&self, address: u64, size: u64) -> Result<()> {
        // SAFETY: as this function requires.
        unsafe {
            match &self.space {
                Space::Host(host) => Ok(host.replace(address, size, None).ok_or(hipErrorOutOfMemory)?),
                Space::Sparse(sparse, _) => Ok(sparse.bind(address, size, None)?),
            }
        }
    }

    fn span_on(&mut self, context: &Arc<Context>) -> Result<Arc<Span>> {
        if let Some((_, span)) = self.spans.iter().find(|(other, _)| other.shares_buffers(context)) {
            return Ok(span.clone());
        }
        let (start, size) = (self.range.start, self.range.end - self.range.start);
        let span = Arc::new(match &self.space {
            Space::Host(host) if context.adapter().has(Ability::HostAddresses) => {
                // SAFETY: the span keeps the range, and such a driver touches only the pages that a command names.
                unsafe { Span::over_host(&context.engine.device, start, size) }?
                    .keeping(Placement::Device, host.clone())
            }
            Space::Sparse(sparse, owner) if owner.shares_buffers(context) => {
                Span::new(sparse.buffer.clone(), start, size, None).keeping(Placement::Device, sparse.clone())
            }
            _ => return Err(foreign()),
        });
        self.spans.push((context.clone(), span.clone()));
        Ok(span)
    }
}

fn foreign() -> Error {
    let cause = "these addresses were reserved on another device than the memory's; call hipSetDevice before reserving";
    Error::with_cause(hipErrorNotSupported, cause)
}
