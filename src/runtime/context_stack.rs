//! The driver-style contexts. As on AMD's runtime each device has one, so a context is another name for its device.

use std::cell::RefCell;
use std::sync::LazyLock;

use super::device::{self, Device};
use super::handles::unique_id;
use super::{Error, Result};
use crate::abi::{hipErrorDeinitialized, hipErrorInvalidContext, hipErrorInvalidValue};
use crate::util::lock::Mutex;

struct Known {
    handle: u64,
    /// How often it was created or retained, and not destroyed.
    references: u64,
}

/// By ordinal. It is first used once the devices are found.
static CONTEXTS: LazyLock<Mutex<Vec<Known>>> = LazyLock::new(|| {
    let devices = device::all().unwrap_or_default();
    Mutex::new(devices.iter().map(|_| Known { handle: unique_id(), references: 0 }).collect())
});

/// A context on a thread's stack, and the device that was current before it.
struct Frame {
    ordinal: i32,
    before: i32,
}

thread_local! {
    static STACK: RefCell<Vec<Frame>> = const { RefCell::new(Vec::new()) };
}

fn with_stack<T>(action: impl FnOnce(&mut Vec<Frame>) -> T) -> Result<T> {
    STACK.try_with(|stack| action(&mut stack.borrow_mut())).map_err(|_| Error::new(hipErrorDeinitialized))
}

pub fn handle_of(device: &Device) -> u64 {
    let ordinal = device.ordinal() as usize;
    CONTEXTS.lock()[ordinal].handle
}

pub fn find(handle: u64) -> Result<&'static Device> {
    let devices = device::all()?;
    Ok(&devices[CONTEXTS.lock().iter().position(|known| known.handle == handle).ok_or(hipErrorInvalidContext)?])
}

pub fn retain(device: &Device) -> u64 {
    CONTEXTS.lock()[device.ordinal() as usize].references += 1;
    handle_of(device)
}

pub fn is_active(device: &Device) -> bool {
    device.is_open() || CONTEXTS.lock()[device.ordinal() as usize].references > 0
}

/// Drops a reference, and pops the context if it is the thread's top one. The device keeps all that was made on it.
pub fn destroy(handle: u64) -> Result<()> {
    device::all()?;
    let mut contexts = CONTEXTS.lock();
    let held = |known: &Known| known.handle == handle && known.references > 0;
    let ordinal = contexts.iter().position(held).ok_or(hipErrorInvalidValue)?;
    contexts[ordinal].references -= 1;
    drop(contexts);
    // A static destructor may come here after the stack is gone.
    let top = with_stack(|stack| stack.pop_if(|top| top.ordinal == ordinal as i32)).ok().flatten();
    top.map_or(Ok(()), |top| device::set_current(top.before))
}

pub fn push(device: &Device) -> Result<()> {
    let frame = Frame { ordinal: device.ordinal(), before: device::current()?.ordinal() };
    with_stack(|stack| stack.push(frame))?;
    device::set_current(device.ordinal())
}

/// Makes current the device that was so before the top context, and returns that context.
pub fn pop() -> Result<u64> {
    device::all()?;
    let top = with_stack(Vec::pop)?.ok_or(hipErrorInvalidContext)?;
    device::set_current(top.before)?;
    device::get(top.ordinal).map(handle_of)
}

/// Takes the top context off, if there is one, and puts another in its place, if one is given.
pub fn replace(device: Option<&Device>) -> Result<()> {
    if with_stack(|stack| !stack.is_empty())? {
        pop()?;
    }
    device.map_or(Ok(()), push)
}
