//! Lends what this process has exported to the same user's other processes.

use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind;
use std::sync::{Arc, OnceLock, Weak};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use super::{NAP, system_error};
use crate::abi::hipErrorInvalidContext;
use crate::runtime::Result;
use crate::runtime::schedule::worker;
use crate::util::lock::{Mutex, rank};
use crate::util::os_descriptor::Descriptor;
use crate::util::os_socket::{Connection, Listener, Words};

/// The first word of a request, which a token follows. Only a borrowing is answered.
pub const BORROW: u64 = 1;
pub const RETURN: u64 = 2;
/// The first word of an answer that has no loan.
pub const GONE: u64 = 1;
pub const FAILED: u64 = 2;

static SERVER: OnceLock<Server> = OnceLock::new();

pub trait Offer: Send + Sync {
    /// Gives `None` if the program has freed it.
    fn lend(&self) -> Result<Option<Loan>>;
}

pub struct Loan {
    pub description: Words,
    pub files: Vec<Descriptor>,
    /// Kept until the borrower returns the loan, or ends.
    pub kept: Option<Box<dyn Send>>,
}

pub struct Server {
    pub name: u64,
    /// Makes tokens, which only a handle can tell.
    secret: RandomState,
    offers: Mutex<FxHashMap<u64, Weak<dyn Offer>>>,
}

/// This process's server, which starts at the first call.
pub fn get() -> Result<&'static Server> {
    static STARTING: Mutex<(), rank::Server> = Mutex::new(());
    if let Some(server) = SERVER.get() {
        return Ok(server);
    }
    let _alone = STARTING.lock();
    if let Some(server) = SERVER.get() {
        return Ok(server);
    }
    let secret = RandomState::new();
    // Processes that were forked from one parent can have one secret.
    let name = secret.hash_one((std::process::id(), SystemTime::now()));
    let listener = Listener::bind(name).map_err(system_error)?;
    let server = SERVER.get_or_init(|| Server { name, secret, offers: Mutex::default() });
    worker::run_unawaited(move || server.listen(&listener));
    Ok(server)
}

pub fn is_own(name: u64) -> bool {
    SERVER.get().is_some_and(|server| server.name == name)
}

/// As on AMD's runtime, a process cannot open its own IPC handles.
pub fn forbid_own(name: u64) -> Result<()> {
    if is_own(name) { Err(hipErrorInvalidContext.into()) } else { Ok(()) }
}

/// Whether the process that ran a server has ended.
pub fn has_ended(name: u64) -> bool {
    !is_own(name) && Connection::to(name).is_err_and(|error| error.kind() == ErrorKind::ConnectionRefused)
}

impl Server {
    /// The token of something with a unique id, which is on offer from now until it is dropped.
    pub fn offer(&self, id: u64, offer: &Arc<impl Offer + 'static>) -> u64 {
        let (token, mut offers) = (self.secret.hash_one((self.name, id)), self.offers.lock());
        if offers.len() == offers.capacity() {
            offers.retain(|_, offer| offer.strong_count() > 0);
        }
        offers.insert(token, Arc::downgrade(offer) as _);
        token
    }

    fn listen(&'static self, listener: &Listener) {
        loop {
            match listener.accept() {
                Ok(connection) => worker::run_unawaited(move || _ = self.serve(&connection)),
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {}
                // The process is out of descriptors, for now.
                Err(_) => std::thread::sleep(NAP),
            }
        }
    }

    /// Greets a process, and answers it until it hangs up.
    fn serve(&self, connection: &Connection) -> std::io::Result<()> {
        let mut lent: FxHashMap<u64, Vec<Box<dyn Send>>> = FxHashMap::default();
        connection.send(Words::default(), &[])?;
        loop {
            let ([request, token, ..], _) = connection.receive()?;
            if request == RETURN {
                let mut loans = lent.remove(&token).unwrap_or_default();
                loans.pop();
                lent.extend((!loans.is_empty()).then_some((token, loans)));
                continue;
            }
            let offer = self.offers.lock().get(&token).and_then(Weak::upgrade);
            match offer.map_or(Ok(None), |offer| offer.lend()) {
                Ok(Some(Loan { description, files, kept })) => {
                    kept.into_iter().for_each(|kept| lent.entry(token).or_default().push(kept));
                    connection.send(description, &files)?;
                }
                Ok(None) => connection.send([GONE; 8], &[])?,
                Err(_) => connection.send([FAILED; 8], &[])?,
            }
        }
    }
}
