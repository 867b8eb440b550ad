//! Windows has no file descriptors to share, so nothing here can be made, and every way to make one says so.

use std::convert::Infallible;
use std::io;

fn refusal<T>() -> io::Result<T> {
    Err(io::ErrorKind::Unsupported.into())
}

pub mod os_descriptor {
    use super::*;

    pub struct Descriptor(Infallible);

    impl Descriptor {
        /// # Safety
        /// The number is an open file, which none is.
        pub unsafe fn adopt(_: i32) -> Self {
            unreachable!("Windows has no file descriptors")
        }

        pub fn copy_of(_: i32) -> io::Result<Self> {
            refusal()
        }

        pub fn number(&self) -> i32 {
            match self.0 {}
        }

        #[allow(dead_code)]
        pub fn read(self, _: Option<[u64; 2]>) -> io::Result<(std::path::PathBuf, Vec<u8>)> {
            match self.0 {}
        }

        pub fn give_away(self) -> i32 {
            self.number()
        }
    }
}

pub mod os_socket {
    use std::time::Duration;

    use super::os_descriptor::Descriptor;
    use super::*;

    pub type Words = [u64; 8];

    pub struct Listener(Infallible);

    pub struct Connection(Infallible);

    impl Listener {
        pub fn bind(_: u64) -> io::Result<Self> {
            refusal()
        }

        pub fn accept(&self) -> io::Result<Connection> {
            match self.0 {}
        }
    }

    impl Connection {
        pub fn to(_: u64) -> io::Result<Self> {
            refusal()
        }

        pub fn set_patience(&self, _: Option<Duration>) -> io::Result<()> {
            match self.0 {}
        }

        pub fn send(&self, _: Words, _: &[Descriptor]) -> io::Result<()> {
            match self.0 {}
        }

        pub fn receive(&self) -> io::Result<(Words, Vec<Descriptor>)> {
            match self.0 {}
        }
    }

    pub fn wrap(_: Words, _: &[Descriptor]) -> io::Result<Descriptor> {
        refusal()
    }

    pub fn unwrap(_: i32) -> io::Result<(Words, Vec<Descriptor>)> {
        refusal()
    }
}

pub mod os_shared {
    use std::ops::Range;
    use std::sync::atomic::AtomicU32;
    use std::time::Duration;

    use super::os_descriptor::Descriptor;
    use super::*;
    use crate::util::os::SharedPages;

    impl SharedPages {
        pub fn export(&self) -> io::Result<Descriptor> {
            refusal()
        }

        pub fn import(_: Descriptor, _: u64) -> Option<Self> {
            None
        }
    }

    pub fn sleep_on(_: &AtomicU32, _: u32, limit: Duration) {
        std::thread::sleep(limit);
    }

    pub fn wake(_: &AtomicU32) {}

    /// # Safety
    /// As on Linux.
    pub unsafe fn set_writable(_: Range<u64>, _: bool) -> bool {
        false
    }
}
