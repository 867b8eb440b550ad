//! The memory of `hipMemCreate` as a file descriptor, which holds the driver's files together with their description.

use std::sync::Arc;

use super::description::{self, Description, Form};
use super::system_error;
use crate::abi::{hipErrorInvalidValue, hipMemHandleTypePosixFileDescriptor};
use crate::runtime::memory::physical::{Physical, Request};
use crate::runtime::{Error, Result, device};
use crate::util::os_socket;

/// A new file descriptor, which the program closes. It keeps the memory.
pub fn export(memory: &Physical) -> Result<i32> {
    let (form, size) = (Form::of(&memory.backing), memory.size);
    let words = Description { form, whole: size, offset: 0, size }.words(&memory.context);
    Ok(os_socket::wrap(words, &description::export(&memory.backing)?).map_err(system_error)?.give_away())
}

/// The memory goes on the thread's device, or else on the first that can have it. The file stays the program's.
pub fn import(file: i32) -> Result<Arc<Physical>> {
    let current = device::current()?;
    let (words, files) = os_socket::unwrap(file).ok().filter(|(_, files)| !files.is_empty()).ok_or_else(|| {
        Error::with_cause(hipErrorInvalidValue, "the file descriptor is not one from hipMemExportToShareableHandle")
    })?;
    let owner = [current].into_iter().chain(device::all()?).find(|device| Description::is_for(&device.adapter, words));
    let context = owner.unwrap_or(current).context()?;
    let description = Description::read(&context, words)?;
    let request = Request { handle_type: hipMemHandleTypePosixFileDescriptor, ..Request::default() };
    Physical::adopt(&context, description.whole, request, || description.import(&context, files))
}
