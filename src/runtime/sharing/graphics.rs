//! Registered OpenGL objects. Mapping one copies it to its [`Mirror`], and unmapping copies it back.

use std::sync::Arc;

use super::mirror::Mirror;
use crate::abi::*;
pub use crate::opengl::Object;
use crate::opengl::{self, Gl, ShareGroup, Way};
use crate::runtime::handles::{Handles, unique_id};
use crate::runtime::memory::{self, Completion};
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Error, Result, device, process};
use crate::util::lock::{Mutex, rank};

static RESOURCES: Handles<Arc<Resource>> = Handles::new();

struct Resource {
    context: Arc<Context>,
    object: Object,
    flags: u32,
    group: ShareGroup,
    state: Mutex<State, rank::Sharing>,
}

#[derive(Default)]
struct State {
    /// Made by the first mapping, and again by one that finds the object changed in shape.
    mirror: Option<Mirror>,
    is_mapped: bool,
}

impl From<opengl::Error> for Error {
    fn from(error: opengl::Error) -> Self {
        match error {
            opengl::Error::NoObject => Self::new(hipErrorInvalidValue),
            opengl::Error::OutOfMemory => Self::new(hipErrorOutOfMemory),
            opengl::Error::Unsupported(_) => Self::with_cause(hipErrorNotSupported, error),
            opengl::Error::Driver(_) => Self::with_cause(hipErrorUnknown, error),
        }
    }
}

fn current(otherwise: hipError_t) -> Result<Gl> {
    process::check()?;
    Gl::current()?.ok_or_else(|| Error::with_cause(otherwise, "the thread has no EGL or GLX context; make one current"))
}

/// The devices that OpenGL renders on. If it uses none of them, any can be copied to, and this gives the thread's.
pub fn devices() -> Result<Vec<i32>> {
    let identity = current(hipErrorInvalidValue)?.identity();
    let is_used = |device: &&device::Device| identity.is_some_and(|[uuid, _]| uuid == device.adapter.uuid);
    let used: Vec<_> = device::all()?.iter().filter(is_used).map(device::Device::ordinal).collect();
    Ok(if used.is_empty() { vec![device::current()?.ordinal()] } else { used })
}

/// Registers an object of the thread's OpenGL context with the thread's device, and returns its handle.
pub fn register(object: Object, flags: u32) -> Result<u64> {
    let (gl, context) = (current(hipErrorInvalidValue)?, device::context()?);
    object.describe(&gl)?;
    let group = ShareGroup::new(&gl, unique_id())?;
    Ok(RESOURCES.insert(Arc::new(Resource { context, object, flags, group, state: Mutex::default() })))
}

pub fn unregister(handle: u64) -> Result<()> {
    if find(handle, hipErrorInvalidContext)?.state.lock().is_mapped {
        return Err(hipErrorAlreadyMapped.into());
    }
    Ok(RESOURCES.remove(handle).map(drop).ok_or(hipErrorInvalidContext)?)
}

pub(super) fn destroy_all(context: &Arc<Context>) {
    RESOURCES.remove_where(|resource| Arc::ptr_eq(&resource.context, context));
}

/// The codes for a stale handle differ from call to call.
fn find(handle: u64, stale: hipError_t) -> Result<Arc<Resource>> {
    process::check()?;
    Ok(RESOURCES.get(handle).ok_or(stale)?)
}

/// Returns once OpenGL's earlier commands have ended, and any stream can use the contents.
pub fn map(handles: &[u64], stream: &Stream) -> Result<()> {
    change(handles, stream, true)
}

/// Returns once the stream's work has ended, and any OpenGL context can use the contents.
pub fn unmap(handles: &[u64], stream: &Stream) -> Result<()> {
    change(handles, stream, false)
}

/// A failure leaves every resource mapped or unmapped, as it was.
fn change(handles: &[u64], stream: &Stream, to_mapped: bool) -> Result<()> {
    memory::is_captured(stream, Completion::Blocking)?;
    let resources = handles.iter().map(|handle| find(*handle, hipErrorInvalidHandle)).collect::<Result<Vec<_>>>()?;
    let is_repeated = (1..handles.len()).any(|at| handles[..at].contains(&handles[at]));
    if is_repeated || resources.iter().any(|resource| resource.state.lock().is_mapped == to_mapped) {
        return Err(if to_mapped { hipErrorAlreadyMapped } else { hipErrorNotMapped }.into());
    }
    let gl = current(hipErrorInvalidGraphicsContext)?;
    if !resources.iter().all(|resource| resource.group.includes(&gl)) {
        let cause = "the thread's OpenGL context shares no objects with the one that registered the resource";
        return Err(Error::with_cause(hipErrorInvalidGraphicsContext, cause));
    }
    if !to_mapped {
        stream.catch_up().and(stream.synchronize())?;
    }
    resources.iter().try_for_each(|resource| if to_mapped { resource.read(&gl) } else { resource.write(&gl) })?;
    gl.finish()?;
    resources.iter().for_each(|resource| resource.state.lock().is_mapped = to_mapped);
    Ok(())
}

fn with_mapped<T>(handle: u64, action: impl FnOnce(&mut Mirror) -> Result<T>) -> Result<T> {
    let resource = find(handle, hipErrorContextIsDestroyed)?;
    let State { mirror, is_mapped } = &mut *resource.state.lock();
    action(mirror.as_mut().filter(|_| *is_mapped).ok_or(hipErrorNotMapped)?)
}

/// A mapped buffer's address and size.
pub fn pointer(handle: u64) -> Result<(u64, u64)> {
    with_mapped(handle, |mirror| mirror.pointer())
}

/// The handle of the array for a layer or a face of a mapped image's level.
pub fn array(handle: u64, index: u32, level: u32) -> Result<u64> {
    with_mapped(handle, |mirror| mirror.array(index, level))
}

impl Resource {
    fn read(&self, gl: &Gl) -> Result<()> {
        let (contents, mirror) = (self.object.describe(gl)?, &mut self.state.lock().mirror);
        if let Some(mirror) = mirror.as_ref().filter(|mirror| mirror.contents == contents) {
            let is_discarded = self.flags & hipGraphicsRegisterFlagsWriteDiscard != 0;
            return if is_discarded { Ok(()) } else { mirror.pass(gl, Way::Read, self.object) };
        }
        mirror.take().inspect(|old| old.ferry.delete(gl));
        // A new one is filled even so, as programs that promise to write everything often leave some of it.
        let new = Mirror::new(gl, &self.group, &self.context, contents)?;
        new.pass(gl, Way::Read, self.object).inspect_err(|_| new.ferry.delete(gl))?;
        *mirror = Some(new);
        Ok(())
    }

    fn write(&self, gl: &Gl) -> Result<()> {
        let state = self.state.lock();
        let mirror = state.mirror.as_ref().ok_or(hipErrorNotMapped)?;
        if self.flags & hipGraphicsRegisterFlagsReadOnly != 0 {
            return Ok(());
        }
        match self.object.describe(gl) {
            Ok(contents) if contents == mirror.contents => mirror.pass(gl, Way::Write, self.object),
            // The program has deleted or replaced the storage that was mapped, and HIP's writes go with it.
            Ok(_) | Err(opengl::Error::NoObject) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }
}

impl Drop for Resource {
    /// With no context of its group at hand, the buffers last as long as the group does.
    fn drop(&mut self) {
        if let Some(gl) = Gl::current().ok().flatten().filter(|gl| self.group.includes(gl)) {
            self.state.get_mut().mirror.iter().for_each(|mirror| mirror.ferry.delete(&gl));
            self.group.delete(&gl);
        }
    }
}
