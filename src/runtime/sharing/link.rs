//! This process's connection to another's server. There is one for each server, however much is borrowed from it.

use std::io::{self, ErrorKind};
use std::sync::{Arc, Weak};
use std::time::Duration;

use super::server::{BORROW, FAILED, GONE, RETURN};
use crate::abi::hipError_t;
use crate::runtime::{Error, Result};
use crate::util::lock::Mutex;
use crate::util::os_descriptor::Descriptor;
use crate::util::os_socket::{Connection, Words};

/// How long a server has to greet a new connection.
const PATIENCE: Duration = Duration::from_secs(30);

static LINKS: Mutex<Vec<(u64, Weak<Mutex<Connection>>)>> = Mutex::new(Vec::new());

/// Makes the lender keep something until this is dropped.
pub struct Lease {
    link: Arc<Mutex<Connection>>,
    token: u64,
}

fn link(server: u64) -> io::Result<Arc<Mutex<Connection>>> {
    if let Some(link) = LINKS.lock().iter().filter(|(name, _)| *name == server).find_map(|(_, link)| link.upgrade()) {
        return Ok(link);
    }
    let connection = Connection::to(server)?;
    connection.set_patience(Some(PATIENCE))?;
    connection.receive()?;
    connection.set_patience(None)?;
    let (link, mut links) = (Arc::new(Mutex::new(connection)), LINKS.lock());
    links.retain(|(_, link)| link.strong_count() > 0);
    links.push((server, Arc::downgrade(&link)));
    Ok(link)
}

fn explain(error: &io::Error) -> String {
    use ErrorKind::*;
    match error.kind() {
        PermissionDenied => "the handle is another user's; run both processes as one user".into(),
        ConnectionRefused | ConnectionReset | BrokenPipe | UnexpectedEof => {
            "the handle's process has ended, or is on another machine or in another network namespace".into()
        }
        WouldBlock => "the handle's process does not answer; it may be stopped, or out of file descriptors".into(),
        _ => format!("the handle's process cannot be reached: {error}"),
    }
}

/// The description and the files, which are not none, of what a server offers. Every failure has the given code.
pub fn borrow(server: u64, token: u64, code: hipError_t) -> Result<(Words, Vec<Descriptor>, Lease)> {
    let unreachable = |error| Error::with_cause(code, explain(&error));
    let link = link(server).map_err(unreachable)?;
    let connection = link.lock();
    let answer = connection.send([BORROW, token, 0, 0, 0, 0, 0, 0], &[]).and_then(|()| connection.receive());
    drop(connection);
    let cause = match answer.map_err(unreachable)? {
        (description, files) if !files.is_empty() => return Ok((description, files, Lease { link, token })),
        ([GONE, GONE, ..], _) => "the handle's process has freed what the handle named",
        ([FAILED, FAILED, ..], _) => "the handle's process is out of file descriptors or memory; raise its ulimit -n",
        _ => {
            drop(Lease { link, token });
            "this process is out of file descriptors; raise its ulimit -n"
        }
    };
    Err(Error::with_cause(code, cause))
}

impl Drop for Lease {
    fn drop(&mut self) {
        // A lender that has ended keeps nothing.
        _ = self.link.lock().send([RETURN, self.token, 0, 0, 0, 0, 0, 0], &[]);
    }
}
