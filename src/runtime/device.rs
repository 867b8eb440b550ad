//! The HIP devices, and the one that each thread has chosen.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use super::remembered::Remembered;
use super::seat::Seat;
use super::{Context, Result, discovery, event, graph, memory, process, sharing, stream, texture};
use crate::abi::*;
use crate::util::lock::{RwLock, rank};
use crate::vulkan::Adapter;

/// The most scratch memory that a lane may have, as on AMD's devices.
pub const MOST_STACK_BYTES: u32 = 128 * 1024 - 16;
pub(super) const DEFAULT_STACK_BYTES: u32 = 1024;
const DEFAULT_HEAP_BYTES: u64 = 8 << 20;
const DEFAULT_PRINTF_BYTES: u32 = 4 << 20;
pub const MOST_PRINTF_BYTES: u32 = 1 << 30;

static DEVICES: Remembered<Vec<Device>> = Remembered::new();

thread_local! {
    static CURRENT: Cell<usize> = const { Cell::new(0) };
    /// Whether the thread has chosen its device, and does not just have a default one.
    static CHOSEN: Cell<bool> = const { Cell::new(false) };
}

/// A logical device. Nothing assumes that its adapter is its alone.
pub struct Device {
    pub(super) adapter: Arc<Adapter>,
    pub(super) seat: Seat,
    pub(super) identity: discovery::Identity,
    /// Opened at first use, and again after the Vulkan device was lost.
    context: RwLock<Option<Arc<Context>>, rank::Context>,
    settings: Arc<Settings>,
}

/// What a program can set on a device without opening it.
#[derive(Default)]
pub struct Settings {
    pub flags: AtomicU32,
    /// The stack of each lane, for kernels whose use of it is not known in advance.
    pub stack_bytes: AtomicU32,
    /// What is set aside for `malloc` in kernels. The heap can grow past it.
    pub heap_bytes: AtomicU64,
    /// The buffer of each launch whose `printf` is buffered.
    pub printf_bytes: AtomicU32,
}

impl Settings {
    fn reset(&self) {
        self.flags.store(hipDeviceScheduleAuto, Ordering::Relaxed);
        self.stack_bytes.store(DEFAULT_STACK_BYTES, Ordering::Relaxed);
        self.heap_bytes.store(DEFAULT_HEAP_BYTES, Ordering::Relaxed);
        self.printf_bytes.store(DEFAULT_PRINTF_BYTES, Ordering::Relaxed);
    }
}

pub fn all() -> Result<&'static [Device]> {
    process::check()?;
    DEVICES.get_or_make(discovery::devices).map(Vec::as_slice)
}

pub fn get(ordinal: i32) -> Result<&'static Device> {
    let devices = all()?;
    Ok(usize::try_from(ordinal).ok().and_then(|index| devices.get(index)).ok_or(hipErrorInvalidDevice)?)
}

pub fn current() -> Result<&'static Device> {
    Ok(&all()?[CURRENT.get()])
}

pub fn set_current(ordinal: i32) -> Result<()> {
    get(ordinal).map(|_| CURRENT.set(ordinal as usize))?;
    CHOSEN.set(true);
    Ok(())
}

/// Makes a device the thread's, unless the thread has chosen one.
pub fn set_default(ordinal: i32) -> Result<()> {
    get(ordinal).map(|_| CURRENT.set(if CHOSEN.get() { CURRENT.get() } else { ordinal as usize }))
}

/// The context of the thread's device.
pub fn context() -> Result<Arc<Context>> {
    current()?.context()
}

/// The contexts that are open. This opens none, and does not start Vulkan.
pub(super) fn open_contexts() -> Vec<Arc<Context>> {
    let devices = DEVICES.get().map(Vec::as_slice).filter(|_| process::check().is_ok());
    devices.unwrap_or_default().iter().filter_map(|device| device.context.read().clone()).collect()
}

/// The ordinal of the device that has these settings.
pub(super) fn ordinal_of(settings: &Arc<Settings>) -> i32 {
    let position = all().unwrap_or_default().iter().position(|device| Arc::ptr_eq(&device.settings, settings));
    position.expect("a context is used only after discovery") as i32
}

impl Device {
    pub(super) fn new(adapter: Arc<Adapter>, seat: Seat) -> Self {
        let settings = Settings::default();
        settings.reset();
        Self { adapter, seat, identity: Default::default(), context: RwLock::new(None), settings: Arc::new(settings) }
    }

    pub fn ordinal(&self) -> i32 {
        ordinal_of(&self.settings)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn is_open(&self) -> bool {
        self.context.read().is_some()
    }

    /// The context, or the error that has made it unusable.
    pub fn context(&self) -> Result<Arc<Context>> {
        let context = self.open()?;
        context.engine.check()?;
        Ok(context)
    }

    pub(super) fn open(&self) -> Result<Arc<Context>> {
        if let Some(context) = &*self.context.read() {
            return Ok(context.clone());
        }
        match &mut *self.context.write() {
            Some(context) => Ok(context.clone()),
            closed => Ok(closed.insert(Context::open(&self.adapter, &self.seat, self.settings.clone())?).clone()),
        }
    }

    /// Ends the device's work, destroys what the program made on it, and clears its error.
    pub fn reset(&self) {
        self.settings.reset();
        memory::peer::reset(self.ordinal());
        let Some(context) = self.context.read().clone() else { return memory::pool::reset(self.ordinal()) };
        // The error is about to be cleared.
        _ = context.synchronize();
        stream::destroy_all(&context);
        event::destroy_all(&context);
        texture::destroy_all(&context);
        sharing::destroy_all(&context);
        context.code.clear();
        graph::capture::abandon_all(&context);
        graph::memory::free_all(&context);
        memory::pool::reset(self.ordinal());
        context.engine.services.reset();
        memory::free_all(&context);
        context.engine.heaps.trim();
        if !context.engine.recover() {
            self.seat.leave(&context.engine.device);
            *self.context.write() = None;
        }
    }
}
