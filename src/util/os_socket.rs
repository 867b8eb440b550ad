//! Local sockets that carry a few words and some files between one user's processes. They have no name in the file
//! system, and go with their process.

use std::ffi::c_int;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::sync::{Mutex, Once, PoisonError};
use std::time::Duration;

use super::os;
use super::os_descriptor::{Descriptor, checked};

pub type Words = [u64; 8];

/// In one message. The kernel allows 253.
const MOST_FILES: usize = 252;

/// The sockets that a forked child closes. In its hands they would make a process that has ended look alive.
/// The standard mutex, because its unlocking needs no table that a thread of the parent may have held.
static UNINHERITED: Mutex<Vec<c_int>> = Mutex::new(Vec::new());

struct Uninherited<T: AsRawFd>(T);

pub struct Listener(Uninherited<UnixListener>);

pub struct Connection(Uninherited<UnixStream>);

/// The control data of a message with files.
#[repr(C)]
struct Attachment {
    header: libc::cmsghdr,
    files: [c_int; MOST_FILES],
}

impl<T: AsRawFd> Uninherited<T> {
    fn new(socket: T) -> Self {
        extern "C" fn close_all() {
            for number in UNINHERITED.try_lock().iter_mut().flat_map(|numbers| numbers.drain(..)) {
                // SAFETY: the runtime refuses every call in a forked child, so the owner is never used or dropped.
                unsafe { libc::close(number) };
            }
        }
        static WATCH: Once = Once::new();
        WATCH.call_once(|| os::in_forked_child(close_all));
        UNINHERITED.lock().unwrap_or_else(PoisonError::into_inner).push(socket.as_raw_fd());
        Self(socket)
    }
}

impl<T: AsRawFd> Drop for Uninherited<T> {
    fn drop(&mut self) {
        UNINHERITED.lock().unwrap_or_else(PoisonError::into_inner).retain(|number| *number != self.0.as_raw_fd());
    }
}

fn address(name: u64) -> io::Result<SocketAddr> {
    SocketAddr::from_abstract_name(format!("hipvk-{name:016x}"))
}

impl Listener {
    pub fn bind(name: u64) -> io::Result<Self> {
        Ok(Self(Uninherited::new(UnixListener::bind_addr(&address(name)?)?)))
    }

    /// Another user's connection is closed, and gives `PermissionDenied`.
    pub fn accept(&self) -> io::Result<Connection> {
        Connection::new(self.0.0.accept()?.0)
    }
}

impl Connection {
    /// Gives `ConnectionRefused` if nothing listens under the name, and `PermissionDenied` if another user does.
    pub fn to(name: u64) -> io::Result<Self> {
        Self::new(UnixStream::connect_addr(&address(name)?)?)
    }

    fn new(socket: UnixStream) -> io::Result<Self> {
        let (mut peer, mut length) = (libc::ucred { pid: 0, uid: 0, gid: 0 }, size_of::<libc::ucred>() as u32);
        let place = (&raw mut peer).cast();
        // SAFETY: the place has that length, and geteuid has no preconditions.
        let user = unsafe {
            checked(libc::getsockopt(socket.as_raw_fd(), libc::SOL_SOCKET, libc::SO_PEERCRED, place, &mut length))?;
            libc::geteuid()
        };
        if peer.uid == user { Ok(Self(Uninherited::new(socket))) } else { Err(io::ErrorKind::PermissionDenied.into()) }
    }

    /// How long [`Connection::receive`] waits.
    pub fn set_patience(&self, limit: Option<Duration>) -> io::Result<()> {
        self.0.0.set_read_timeout(limit)
    }

    pub fn send(&self, words: Words, files: &[Descriptor]) -> io::Result<()> {
        send(self.0.0.as_raw_fd(), words, files)
    }

    pub fn receive(&self) -> io::Result<(Words, Vec<Descriptor>)> {
        receive(self.0.0.as_raw_fd(), libc::MSG_WAITALL)
    }
}

/// One file that holds the words and other files, for as long as some process has it open.
pub fn wrap(words: Words, files: &[Descriptor]) -> io::Result<Descriptor> {
    let (sender, parcel) = UnixStream::pair()?;
    send(sender.as_raw_fd(), words, files).map(|()| Descriptor(OwnedFd::from(parcel)))
}

/// A copy of what [`wrap`] put in the file with this number.
pub fn unwrap(number: c_int) -> io::Result<(Words, Vec<Descriptor>)> {
    receive(number, libc::MSG_PEEK | libc::MSG_DONTWAIT)
}

/// Makes a call on a whole message, again if a signal interrupts it. Says whether all its files came through.
fn transfer(
    words: &mut Words,
    attachment: &mut Attachment,
    call: impl Fn(&mut libc::msghdr) -> isize,
) -> io::Result<bool> {
    let mut data = libc::iovec { iov_base: words.as_mut_ptr().cast(), iov_len: size_of::<Words>() };
    // SAFETY: the structure holds only numbers and pointers.
    let mut message: libc::msghdr = unsafe { std::mem::zeroed() };
    (message.msg_iov, message.msg_iovlen) = (&raw mut data, 1);
    (message.msg_control, message.msg_controllen) = (std::ptr::from_mut(attachment).cast(), attachment.header.cmsg_len);
    loop {
        match checked(call(&mut message)) {
            Ok(_) if message.msg_flags & libc::MSG_CTRUNC != 0 => return Ok(false),
            Ok(length) if length as usize == size_of::<Words>() => return Ok(true),
            Ok(_) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

impl Attachment {
    fn with_room(count: usize) -> Self {
        let cmsg_len = size_of::<libc::cmsghdr>() + count * size_of::<c_int>();
        let header = libc::cmsghdr { cmsg_len, cmsg_level: libc::SOL_SOCKET, cmsg_type: libc::SCM_RIGHTS };
        Self { header, files: [-1; MOST_FILES] }
    }
}

fn send(socket: c_int, mut words: Words, files: &[Descriptor]) -> io::Result<()> {
    if files.len() > MOST_FILES {
        return Err(io::ErrorKind::ArgumentListTooLong.into());
    }
    let mut attachment = Attachment::with_room(files.len());
    attachment.files.iter_mut().zip(files).for_each(|(number, file)| *number = file.number());
    // SAFETY: the message points at live data of the lengths that it gives.
    let call = |message: &mut libc::msghdr| unsafe { libc::sendmsg(socket, message, libc::MSG_NOSIGNAL) };
    transfer(&mut words, &mut attachment, call).map(drop)
}

/// Gives no files unless the process has a descriptor for each.
fn receive(socket: c_int, flags: c_int) -> io::Result<(Words, Vec<Descriptor>)> {
    let (mut words, mut attachment) = (Words::default(), Attachment::with_room(MOST_FILES));
    // SAFETY: the message points at live places of the lengths that it gives.
    let call = |message: &mut libc::msghdr| unsafe { libc::recvmsg(socket, message, flags | libc::MSG_CMSG_CLOEXEC) };
    let outcome = transfer(&mut words, &mut attachment, call);
    let Attachment { header, files } = attachment;
    let has_files = (header.cmsg_level, header.cmsg_type) == (libc::SOL_SOCKET, libc::SCM_RIGHTS);
    let numbers = files.into_iter().take_while(|number| has_files && *number >= 0);
    // SAFETY: the kernel has just opened these descriptors for us.
    let files = numbers.map(|number| unsafe { Descriptor::adopt(number) }).collect();
    outcome.map(|whole| (words, if whole { files } else { Vec::new() }))
}
