//! Words of memory that a stream writes, or waits for.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use super::copy::stage;
use super::end::End;
use super::transfer::{self, Area};
use super::{Rows, Shape, find};
use crate::abi::{hipErrorInvalidValue, hipMemAccessFlagsProtRead, hipMemAccessFlagsProtReadWrite};
use crate::runtime::schedule::Command;
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Result};
use crate::vulkan::Ability;

/// What a stream does with the 4 or 8 bytes at an address.
#[derive(Clone, Copy)]
pub struct WordOperation {
    pub address: u64,
    pub bytes: u64,
    pub value: u64,
    /// What it waits for, among the bits of a mask. With none, it writes the value.
    pub wait: Option<(Comparison, u64)>,
}

/// Words are compared as unsigned numbers, as on AMD's runtime. The order is that of `hipStreamWaitValueGte` and its kin.
#[derive(Clone, Copy)]
pub enum Comparison {
    AtLeast,
    Equal,
    /// Some bit is set in both the word and the value.
    And,
    /// Some bit is set in neither.
    Nor,
}

struct Word {
    owner: Arc<Context>,
    area: Area,
    shape: Shape,
    /// Its aligned address on the host, if the host can touch it while kernels run.
    host: Option<u64>,
}

impl Comparison {
    fn holds(self, word: u64, value: u64, mask: u64) -> bool {
        match self {
            Self::AtLeast => word & mask >= value,
            Self::Equal => word & mask == value,
            Self::And => word & value & mask != 0,
            Self::Nor => !(word | value) & mask != 0,
        }
    }
}

impl WordOperation {
    /// Fails unless the word is aligned and inside an allocation.
    pub fn check(&self) -> Result<()> {
        Word::find(self).map(drop)
    }

    /// The commands for a stream of this context, which can run more than once.
    pub(in crate::runtime) fn commands(&self, context: &Arc<Context>) -> Result<Vec<Command>> {
        let (word, value) = (Word::find(self)?, self.value);
        Ok(match self.wait {
            Some((comparison, mask)) => {
                vec![Command::hold_until(move || Ok(comparison.holds(word.read()?, value, mask)))]
            }
            // The end of a batch shows its writes to the host: first the earlier work's, and then the word.
            None if Arc::ptr_eq(&word.owner, context) => {
                [vec![Command::Marker(None)], word.writing(value)?, vec![Command::Marker(None)]].concat()
            }
            None => vec![Command::hold_until(move || word.run(word.writing(value)?).map(|()| true))],
        })
    }
}

impl Word {
    fn find(operation: &WordOperation) -> Result<Self> {
        let (address, bytes) = (operation.address, operation.bytes);
        let (allocation, _) =
            find(address).filter(|_| address.is_multiple_of(bytes)).ok_or_else(|| super::not_allocated(address))?;
        let (owner, shape) = (allocation.context.clone(), Shape::linear(bytes));
        let access = if operation.wait.is_some() { hipMemAccessFlagsProtRead } else { hipMemAccessFlagsProtReadWrite };
        let end = End::new(&owner, Rows::linear(address, bytes), shape, access)?;
        let area = end.on_device(&owner).ok_or(hipErrorInvalidValue)?;
        let host =
            area.start.host().filter(|_| allocation.host.is_some() || owner.adapter().has(Ability::HostAddresses));
        Ok(Self { owner, area, shape, host })
    }

    /// Runs commands on the word's device, behind none of the program's.
    fn run(&self, commands: Vec<Command>) -> Result<()> {
        Stream::internal(self.owner.clone()).enqueue(commands).wait()
    }

    fn read(&self) -> Result<u64> {
        if let Some(host) = self.host {
            // SAFETY: the word is aligned, and the area keeps it mapped.
            return Ok(unsafe { load(host, self.shape.width) });
        }
        let (staged, host) = stage(&self.owner, self.shape)?;
        self.run(transfer::copy(&self.owner, &staged, &self.area, self.shape)?)?;
        // SAFETY: staging memory is aligned, and `staged` keeps it mapped.
        Ok(unsafe { load(host.address, self.shape.width) })
    }

    /// It is one copy, because a fill would write 8 bytes as two halves.
    fn writing(&self, value: u64) -> Result<Vec<Command>> {
        let (staged, _) = stage(&self.owner, self.shape)?;
        staged.start.span.write(0, &value.to_le_bytes()[..self.shape.width as usize]);
        transfer::copy(&self.owner, &self.area, &staged, self.shape)
    }
}

/// # Safety
/// The address is that of 4 or 8 aligned, mapped bytes.
unsafe fn load(address: u64, bytes: u64) -> u64 {
    // SAFETY: as this function requires.
    unsafe {
        match bytes {
            4 => AtomicU32::from_ptr(address as *mut u32).load(Ordering::Acquire).into(),
            _ => AtomicU64::from_ptr(address as *mut u64).load(Ordering::Acquire),
        }
    }
}
