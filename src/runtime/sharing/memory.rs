//! Allocations that other processes open.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use super::description::{self, Description, Form};
use super::handle::{Contents, Handle, Subject};
use super::link::{self, Lease};
use super::server::{self, Loan, Offer};
use super::window::Window;
use crate::abi::*;
use crate::runtime::memory::{self, Allocation, Kind, Span, large};
use crate::runtime::{Context, Error, Result, process};
use crate::util::lock::{Mutex, rank};
use crate::vulkan::{MemoryFile, Placement};

/// By the device that opened them, the server, and a number that is the server's own.
type Imports<T, R> = Mutex<BTreeMap<(i32, u64, u64), T>, R>;

/// Each allocation by its token, with how often it is open.
static OPENED: Imports<(Weak<Allocation>, u64), rank::Sharing> = Mutex::new(BTreeMap::new());
/// By the chunk's address in its own process.
static WINDOWS: Imports<Weak<Window>, rank::Connecting> = Mutex::new(BTreeMap::new());
/// How many loans there are of the span at each address.
static LENT: Mutex<BTreeMap<u64, usize>> = Mutex::new(BTreeMap::new());

/// Keeps a span from reuse while another process has it open, even if the program frees it.
struct Lent(Arc<Span>);

impl Lent {
    fn new(span: &Arc<Span>) -> Self {
        *LENT.lock().entry(span.address()).or_default() += 1;
        Self(span.clone())
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        let mut lent = LENT.lock();
        let left = lent.remove(&self.0.address()).filter(|count| *count > 1);
        lent.extend(left.map(|count| (self.0.address(), count - 1)));
    }
}

pub(in crate::runtime) fn is_lent(span: &Span) -> bool {
    LENT.lock().contains_key(&span.address())
}

impl Offer for Allocation {
    fn lend(&self) -> Result<Option<Loan>> {
        // First, so that a pool cannot reuse the span between the test and the loan.
        let kept = Lent::new(&self.start.span);
        if !self.is_live() {
            return Ok(None);
        }
        let (span, size) = (&self.start.span, self.size);
        let (form, whole, files) = match &span.backing {
            Some((backing, whole)) => (Form::of(backing), *whole, description::export(backing)?),
            None => (Form::Chunk(span.buffer().address()), span.buffer().size(), vec![span.buffer().export()?]),
        };
        let description = Description { form, whole, offset: self.address() - span.buffer().address(), size };
        Ok(Some(Loan { description: description.words(&self.context), files, kept: Some(Box::new(kept)) }))
    }
}

/// Offers the allocation that holds an address. No file is made until a process asks for one.
pub(super) fn offer(address: u64) -> Result<(Arc<Allocation>, Contents)> {
    process::check()?;
    let (allocation, index) = memory::find(address).ok_or(hipErrorInvalidValue)?;
    allocation.context.engine.device.require_sharing()?;
    if !can_export(&allocation) {
        let cause = "only memory from hipMalloc, hipMallocPitch, hipMalloc3D or a pool can be exported; copy to that";
        return Err(Error::with_cause(hipErrorInvalidValue, cause));
    }
    let server = server::get()?;
    let token = server.offer(allocation.id, &allocation);
    Ok((allocation, Contents { server: server.name, token, index, pool: 0 }))
}

fn can_export(allocation: &Allocation) -> bool {
    let span = &allocation.start.span;
    let shareable = span.backing.as_ref().map(|(backing, _)| description::can_export(backing));
    allocation.kind == Kind::Device && shareable.unwrap_or_else(|| span.buffer().is_shareable())
}

/// Makes what a server offers an allocation of this process's own, which freeing gives back.
pub(super) fn import(context: &Arc<Context>, contents: Contents) -> Result<Arc<Allocation>> {
    let (words, mut files, lease) = link::borrow(contents.server, contents.token, hipErrorInvalidDevicePointer)?;
    let description @ Description { form, whole, .. } = Description::read(context, words)?;
    let span = match form {
        Form::Chunk(chunk) => {
            let file = MemoryFile { file: files.remove(0), size: whole, dedicated: false };
            through_window(context, (contents.server, chunk), &file, description, lease)?
        }
        _ => {
            let (engine, backing) = (&context.engine, description.import(context, files)?);
            large::map(&engine.heaps, &engine.device, Placement::Device, backing, whole, lease)?
        }
    };
    Ok(memory::adopt(context, Kind::Device, 0, Arc::new(span).start(), description.size))
}

fn through_window(
    context: &Arc<Context>,
    (server, chunk): (u64, u64),
    file: &MemoryFile,
    Description { offset, size, .. }: Description,
    lease: Lease,
) -> Result<Span> {
    let (key, mut windows) = ((context.ordinal(), server, chunk), WINDOWS.lock());
    windows.retain(|_, window| window.strong_count() > 0);
    // An allocation that is imported twice needs two addresses.
    let is_usable = |window: &Arc<Window>| window.is_on(context) && !window.has_open(offset);
    let window = windows.get(&key).and_then(Weak::upgrade).filter(is_usable);
    let window = window.map_or_else(|| Window::new(context, file), Ok)?;
    windows.insert(key, Arc::downgrade(&window));
    window.span(offset, size, lease)
}

pub fn export(address: u64) -> Result<Handle> {
    offer(address).map(|(_, contents)| Handle::new(Subject::Memory, contents))
}

/// The address that the handle was made for. A device opens an allocation once, and counts the calls.
pub fn open(context: &Arc<Context>, handle: Handle) -> Result<u64> {
    let contents = handle.read(Subject::Memory)?;
    server::forbid_own(contents.server)?;
    let (key, mut opened) = ((context.ordinal(), contents.server, contents.token), OPENED.lock());
    let known = opened.get(&key).and_then(|(allocation, count)| Some((allocation.upgrade()?, *count)));
    let (allocation, count) = match known.filter(|(allocation, _)| allocation.is_live()) {
        Some(known) => known,
        None => (import(context, contents)?, 0),
    };
    opened.insert(key, (Arc::downgrade(&allocation), count + 1));
    Ok(allocation.address() + contents.index)
}

/// The last close waits for the device, as freeing does.
pub fn close(address: u64) -> Result<()> {
    process::check()?;
    let (allocation, _) = memory::find(address).ok_or(hipErrorInvalidValue)?;
    let mut opened = OPENED.lock();
    let entry = opened.iter_mut().find(|(_, (other, _))| other.as_ptr() == Arc::as_ptr(&allocation));
    let (&key, (_, count)) = entry.ok_or(hipErrorInvalidValue)?;
    *count -= 1;
    if *count > 0 {
        return Ok(());
    }
    opened.remove(&key);
    drop(opened);
    memory::free(allocation.address())
}
