//! A logical device's place on a Vulkan device. Those on one GPU share a Vulkan device, and so its addresses.

use std::ops::Range;
use std::sync::Arc;

use super::schedule::Queues;
use super::{Error, Result};
use crate::abi::hipErrorNoDevice;
use crate::util::lock::{Mutex, rank};
use crate::vulkan::{self, Adapter};

pub(super) struct Seat {
    /// All the queues of the Vulkan device, once any of its seats has opened it.
    opened: Arc<Mutex<Option<Queues>, rank::Seat>>,
    /// How many those are, and which are this seat's.
    total: usize,
    own: Range<usize>,
}

impl Seat {
    /// The seats of `count` logical devices on an adapter.
    pub fn all(adapter: &Adapter, count: usize) -> impl Iterator<Item = Self> {
        let sharers = if adapter.shares_device() { count } else { 1 };
        let total = (adapter.limits.queues as usize * sharers).min(adapter.limits.family_queues as usize);
        let shared = Arc::new(Mutex::default());
        (0..count).map(move |index| Self {
            opened: if sharers > 1 { shared.clone() } else { Arc::default() },
            total,
            own: deal(total, index % sharers, sharers),
        })
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.opened, &other.opened)
    }

    pub fn queue_count(&self) -> usize {
        self.own.len()
    }

    /// The seat's queues. The first seat to ask opens the Vulkan device.
    pub fn take(&self, adapter: &Arc<Adapter>) -> Result<Queues> {
        let all = match &mut *self.opened.lock() {
            Some(all) => all.clone(),
            closed => closed.insert(open(adapter, self.total)?).clone(),
        };
        Ok(Queues { list: all.list[self.own.clone()].to_vec(), ..all })
    }

    /// Has the next seat that asks open a new Vulkan device, unless this lost one was replaced already.
    pub fn leave(&self, lost: &Arc<vulkan::Device>) {
        let _queues = self.opened.lock().take_if(|queues| Arc::ptr_eq(&queues.device, lost));
    }
}

/// An even share of the queues. Seats have one in common only if there are too few.
fn deal(queues: usize, seat: usize, seats: usize) -> Range<usize> {
    let first = seat * queues / seats;
    first..first + (queues / seats).max(1)
}

fn open(adapter: &Arc<Adapter>, queues: usize) -> Result<Queues> {
    let (device, queues) = vulkan::Device::open_with(adapter, queues as u32)?;
    vulkan::probe(&device, &queues[0]).map_err(|error| match error {
        vulkan::Error::Unsupported(faults) => Error::with_cause(hipErrorNoDevice, faults),
        other => other.into(),
    })?;
    Ok(Queues { device, list: queues.into_iter().map(Arc::new).collect(), last_cooperative: Arc::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seats_share_a_queue_only_if_there_are_too_few() {
        let dealt = |queues, seats| (0..seats).map(|seat| deal(queues, seat, seats)).collect::<Vec<_>>();
        assert_eq!(dealt(8, 2), [0..4, 4..8]);
        assert_eq!(dealt(8, 3), [0..2, 2..4, 5..7]);
        assert_eq!(dealt(2, 4), [0..1, 0..1, 1..2, 1..2]);
    }
}
