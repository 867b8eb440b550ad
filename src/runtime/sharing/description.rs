//! What another process is told of the memory in some files.

use super::system_error;
use crate::abi::{hipErrorInvalidDevice, hipErrorInvalidValue};
use crate::runtime::memory::physical::Backing;
use crate::runtime::{Context, Error, Result};
use crate::util::os::SharedPages;
use crate::util::os_descriptor::Descriptor;
use crate::util::os_socket::Words;
use crate::vulkan::{Ability, Adapter};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Pages,
    Sparse,
    /// A heap's buffer, with its address in its own process.
    Chunk(u64),
}

#[derive(Clone, Copy)]
pub struct Description {
    pub form: Form,
    /// The size of all the memory, and the part of it that is meant.
    pub whole: u64,
    pub offset: u64,
    pub size: u64,
}

pub fn can_export(backing: &Backing) -> bool {
    !matches!(backing, Backing::Sparse(memory) if !memory.is_shareable())
}

pub fn export(backing: &Backing) -> Result<Vec<Descriptor>> {
    match backing {
        Backing::Pages(pages) => Ok(vec![pages.export().map_err(system_error)?]),
        Backing::Sparse(memory) => Ok(memory.export()?),
    }
}

fn identity(adapter: &Adapter) -> [u64; 4] {
    let [device, driver] = adapter.identity.map(u128::from_le_bytes);
    [device, device >> 64, driver, driver >> 64].map(|half| half as u64)
}

fn foreign() -> Error {
    let cause = "the memory is on another GPU or Vulkan driver; choose its device with hipSetDevice";
    Error::with_cause(hipErrorInvalidDevice, cause)
}

impl Form {
    pub fn of(backing: &Backing) -> Self {
        if matches!(backing, Backing::Pages(_)) { Self::Pages } else { Self::Sparse }
    }
}

impl Description {
    pub fn words(self, context: &Context) -> Words {
        let form = match self.form {
            Form::Pages => 1,
            Form::Sparse => 2,
            Form::Chunk(address) => address,
        };
        let [a, b, c, d] = identity(context.adapter());
        [form, self.whole, self.offset, self.size, a, b, c, d]
    }

    pub fn is_for(adapter: &Adapter, [_, _, _, _, device @ ..]: Words) -> bool {
        device == identity(adapter)
    }

    /// Fails unless the device can import the memory.
    pub fn read(context: &Context, words @ [form, whole, offset, size, ..]: Words) -> Result<Self> {
        offset.checked_add(size).filter(|end| size > 0 && *end <= whole).ok_or(hipErrorInvalidValue)?;
        let form = match form {
            1 => Form::Pages,
            2 => Form::Sparse,
            address => Form::Chunk(address),
        };
        if Self::is_for(context.adapter(), words) { Ok(Self { form, whole, offset, size }) } else { Err(foreign()) }
    }

    /// The memory of any form but a chunk. There is a file.
    pub fn import(self, context: &Context, mut files: Vec<Descriptor>) -> Result<Backing> {
        Ok(match (self.form, context.adapter().has(Ability::HostAddresses)) {
            (Form::Pages, true) => {
                Backing::Pages(SharedPages::import(files.remove(0), self.whole).ok_or(hipErrorInvalidValue)?)
            }
            (Form::Sparse, false) => Backing::Sparse(context.engine.heaps.sparse.import(self.whole, files)?),
            _ => return Err(foreign()),
        })
    }
}
