//! An open device, with all that streams share on it.

use std::sync::{Arc, OnceLock};

use super::code::LoadedCode;
use super::device::{self, Settings};
use super::memory::{Span, TransferPrograms, peer};
use super::schedule::{Engine, Role, Sequence};
use super::seat::Seat;
use super::{Result, process};
use crate::translate::launch::LOCKS_BYTES;
use crate::vulkan::{Adapter, Placement};

pub struct Context {
    pub(super) engine: Arc<Engine>,
    /// The commands of the null stream.
    pub(super) null: Arc<Sequence>,
    /// The runtime's own commands, which wait for none of the program's.
    pub(super) internal: Arc<Sequence>,
    pub(super) code: LoadedCode,
    pub(super) transfers: TransferPrograms,
    locks: OnceLock<Span>,
}

impl Context {
    pub(super) fn open(adapter: &Arc<Adapter>, seat: &Seat, settings: Arc<Settings>) -> Result<Arc<Self>> {
        let _span = tracing::info_span!("open", device = adapter.name).entered();
        let queues = seat.take(adapter)?;
        process::watch();
        peer::count_opening();
        let engine = Arc::new(Engine::new(queues, settings));
        Ok(Arc::new(Self {
            null: Sequence::new(&engine, Role::Null, false),
            internal: Sequence::new(&engine, Role::Internal, false),
            code: LoadedCode::default(),
            transfers: TransferPrograms::default(),
            locks: OnceLock::new(),
            engine,
        }))
    }

    pub fn ordinal(&self) -> i32 {
        device::ordinal_of(&self.engine.settings)
    }

    /// The locks that kernels take where the driver has no 64-bit atomics.
    pub(super) fn locks(&self) -> Result<&Span> {
        if let Some(locks) = self.locks.get() {
            return Ok(locks);
        }
        let locks = self.engine.heaps.allocate(Placement::Upload, LOCKS_BYTES)?;
        locks.write(0, &vec![0u8; LOCKS_BYTES as usize]);
        Ok(self.locks.get_or_init(|| locks))
    }

    pub(super) fn adapter(&self) -> &Adapter {
        &self.engine.device.adapter
    }

    /// Whether both run on one Vulkan device, so that the commands of each can name the other's buffers.
    pub(super) fn shares_buffers(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.engine.device, &other.engine.device)
    }

    /// Waits for all the work that was enqueued before the call.
    pub fn synchronize(&self) -> Result<()> {
        let points = self.engine.unfinished(|_| true);
        // Every stream is waited for even after an error, because the caller may be about to free memory.
        points.iter().for_each(|point| point.flush());
        points.iter().for_each(|point| _ = point.wait());
        self.engine.check()
    }
}
