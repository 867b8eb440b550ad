//! The 64 bytes by which one process names something that another offers.

use crate::abi::hipErrorInvalidValue;
use crate::runtime::Result;
use crate::util::os_socket::Words;

/// Changes with the messages and with the layout of whatever is shared.
const MAGIC: u64 = u64::from_le_bytes(*b"hipvk-1\0");

#[derive(Clone, Copy)]
pub(super) enum Subject {
    Memory = 1,
    Event,
    Pool,
    PoolMemory,
    #[cfg(unix)]
    Page,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle(pub Words);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Contents {
    pub server: u64,
    pub token: u64,
    /// The offset in an allocation, or an event's place on its board.
    pub index: u64,
    /// The pool's handle in the process that made it.
    pub pool: u64,
}

/// The 32 bytes of HSA's handles: those words of a [`Handle`] that its subject does not tell.
#[cfg(unix)]
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Brief([u64; 4]);

#[cfg(unix)]
impl From<Handle> for Brief {
    fn from(Handle([_, _, server, token, index, _, _, sum]): Handle) -> Self {
        Self([server, token, index, sum])
    }
}

#[cfg(unix)]
impl Brief {
    pub(super) fn widen(self, subject: Subject) -> Handle {
        let [server, token, index, sum] = self.0;
        Handle([MAGIC, subject as u64, server, token, index, 0, 0, sum])
    }

    pub fn of_memory(self) -> Handle {
        self.widen(Subject::Memory)
    }
}

impl Handle {
    pub(super) fn new(subject: Subject, Contents { server, token, index, pool }: Contents) -> Self {
        let mut words = [MAGIC, subject as u64, server, token, index, pool, 0, 0];
        // A damaged offset must not pass for another one.
        words[7] = words.iter().fold(0, |sum: u64, word| (sum.rotate_left(29) ^ word).wrapping_mul(MAGIC | 1));
        Self(words)
    }

    pub(super) fn read(self, subject: Subject) -> Result<Contents> {
        let [_, _, server, token, index, pool, ..] = self.0;
        let contents = Contents { server, token, index, pool };
        if self == Self::new(subject, contents) { Ok(contents) } else { Err(hipErrorInvalidValue.into()) }
    }
}
