//! Events that several processes record and wait for.
//!
//! Their state is on a *board*: memory that one process makes for many of its events, and that the others map. A record
//! takes a ticket, and holds the ticket's slot until its stream gets there. So records can end in any order, and what
//! has ended stays known when its process has gone.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::handle::{Contents, Handle, Subject};
use super::server::{self, Loan, Offer};
use super::{NAP, link, system_error, when_reached};
use crate::abi::*;
use crate::runtime::handles::unique_id;
use crate::runtime::schedule::Command;
use crate::runtime::{Error, Result};
use crate::util::lock::{Mutex, rank};
use crate::util::os::{Mapping, SharedPages};
use crate::util::os_shared;

const EVENTS: usize = 1 << 16;
const SLOTS: usize = 1 << 16;
/// In a slot beside the ticket, for good: the record's device failed before it got there.
const FAILED: u64 = 1 << 63;

/// The board that new events go on, and how many it has had. A place is never used twice.
static NEWEST: Mutex<Option<(Arc<Board>, usize)>, rank::Sharing> = Mutex::new(None);
/// The boards of other processes, by server and token.
static OPENED: Mutex<BTreeMap<(u64, u64), Weak<Board>>> = Mutex::new(BTreeMap::new());

#[repr(C)]
struct Layout {
    last_ticket: AtomicU64,
    /// The ticket of each event's latest record, or zero.
    latest: [AtomicU64; EVENTS],
    slots: [Slot; SLOTS],
}

#[repr(C)]
struct Slot {
    /// Zero while the slot is free.
    ticket: AtomicU64,
    /// The server of the process that holds the ticket.
    recorder: AtomicU64,
    /// Waiting threads sleep on this.
    changes: AtomicU32,
}

struct Board {
    mapping: Mapping,
    /// Only the process that made the board keeps its file.
    pages: Option<SharedPages>,
    server: u64,
    token: AtomicU64,
    /// The recorder that was last seen alive, and when.
    seen: Mutex<(u64, Instant)>,
}

pub struct SharedEvent {
    board: Arc<Board>,
    index: usize,
}

/// One record of an event.
struct Record {
    board: Arc<Board>,
    ticket: u64,
}

/// A record that this process must end. It fails if its command is dropped and has not run.
struct Promise(Record);

impl Board {
    fn map(pages: Option<SharedPages>, server: u64) -> Result<Self> {
        let mapping = pages.as_ref().and_then(|pages| pages.map(None)).ok_or(hipErrorOutOfMemory)?;
        Ok(Self { mapping, pages, server, token: AtomicU64::new(0), seen: Mutex::new((0, Instant::now())) })
    }

    fn layout(&self) -> &Layout {
        // SAFETY: the mapping is aligned, has the layout's size and lives with the board. Any bits make atomic numbers.
        unsafe { &*(self.mapping.address() as *const Layout) }
    }

    /// Asking takes a connection, so a program that polls must not ask each time.
    fn has_ended(&self, recorder: u64) -> bool {
        let (last, when) = *self.seen.lock();
        if last == recorder && when.elapsed() < NAP {
            return false;
        }
        let ended = server::has_ended(recorder);
        if !ended {
            *self.seen.lock() = (recorder, Instant::now());
        }
        ended
    }
}

impl Offer for Board {
    fn lend(&self) -> Result<Option<Loan>> {
        let file = self.pages.as_ref().map(SharedPages::export).transpose().map_err(system_error)?;
        Ok(file.map(|file| Loan { description: Default::default(), files: vec![file], kept: None }))
    }
}

impl Record {
    fn slot(&self) -> &Slot {
        &self.board.layout().slots[self.ticket as usize % SLOTS]
    }

    fn is_pending(&self) -> bool {
        self.ticket != 0 && self.slot().ticket.load(SeqCst) & !FAILED == self.ticket
    }

    /// Says whether the record is reached, after sleeping for up to `limit` if it is not.
    fn wait(&self, limit: Duration) -> Result<bool> {
        let slot = self.slot();
        let changes = slot.changes.load(SeqCst);
        if !limit.is_zero() && self.is_pending() && slot.ticket.load(SeqCst) & FAILED == 0 {
            os_shared::sleep_on(&slot.changes, changes, limit);
        }
        if !self.is_pending() {
            return Ok(true);
        }
        let hopeless = slot.ticket.load(SeqCst) & FAILED != 0 || self.board.has_ended(slot.recorder.load(SeqCst));
        match self.is_pending() {
            true if hopeless => Err(Error::with_cause(
                hipErrorLaunchFailure,
                "the process that recorded an interprocess event ended, or its device failed, before the event was reached",
            )),
            pending => Ok(!pending),
        }
    }
}

impl Promise {
    fn end(&self, reached: bool) {
        let (slot, ticket) = (self.0.slot(), self.0.ticket);
        if slot.ticket.compare_exchange(ticket, if reached { 0 } else { ticket | FAILED }, SeqCst, SeqCst).is_ok() {
            slot.changes.fetch_add(1, SeqCst);
            os_shared::wake(&slot.changes);
        }
    }
}

impl Drop for Promise {
    fn drop(&mut self) {
        self.end(false);
    }
}

impl SharedEvent {
    pub fn new() -> Result<Self> {
        let mut newest = NEWEST.lock();
        let (board, index) = match newest.take().filter(|(_, count)| *count < EVENTS) {
            Some(newest) => newest,
            None => {
                let server = server::get()?;
                let board = Arc::new(Board::map(SharedPages::new(size_of::<Layout>() as u64), server.name)?);
                board.token.store(server.offer(unique_id(), &board), SeqCst);
                (board, 0)
            }
        };
        *newest = Some((board.clone(), index + 1));
        Ok(Self { board, index })
    }

    pub fn open(handle: Handle) -> Result<Self> {
        let Contents { server, token, index, .. } = handle.read(Subject::Event)?;
        server::forbid_own(server)?;
        let index = Some(index as usize).filter(|index| *index < EVENTS).ok_or(hipErrorInvalidValue)?;
        // Even for a board that is open already, so that a stale handle always fails.
        let (_, mut files, _) = link::borrow(server, token, hipErrorInvalidValue)?;
        let mut opened = OPENED.lock();
        opened.retain(|_, board| board.strong_count() > 0);
        let board = match opened.get(&(server, token)).and_then(Weak::upgrade) {
            Some(board) => board,
            None => {
                let board = Board::map(SharedPages::import(files.remove(0), size_of::<Layout>() as u64), server)?;
                Arc::new(Board { pages: None, token: token.into(), ..board })
            }
        };
        opened.insert((server, token), Arc::downgrade(&board));
        Ok(Self { board, index })
    }

    pub fn handle(&self) -> Handle {
        let (server, token) = (self.board.server, self.board.token.load(SeqCst));
        Handle::new(Subject::Event, Contents { server, token, index: self.index as u64, pool: 0 })
    }

    fn latest(&self) -> Record {
        Record { board: self.board.clone(), ticket: self.board.layout().latest[self.index].load(SeqCst) }
    }

    /// Starts a record, and gives the command that ends it.
    pub(in crate::runtime) fn record(&self) -> Result<Command> {
        let (recorder, layout) = (server::get()?.name, self.board.layout());
        let next = |_| Record { board: self.board.clone(), ticket: layout.last_ticket.fetch_add(1, SeqCst) + 1 };
        let take = |record: &Record| record.slot().ticket.compare_exchange(0, record.ticket, SeqCst, SeqCst).is_ok();
        let record = (0..SLOTS).map(next).find(take).ok_or_else(|| {
            Error::with_cause(hipErrorOutOfMemory, "too many records of interprocess events are pending; wait for some")
        })?;
        record.slot().recorder.store(recorder, SeqCst);
        layout.latest[self.index].store(record.ticket, SeqCst);
        let promise = Promise(record);
        Ok(when_reached(move || {
            promise.end(true);
            Ok(())
        }))
    }

    /// The command that waits for the latest record, unless that is reached.
    pub(in crate::runtime) fn wait(&self) -> Option<Command> {
        let record = self.latest();
        record.is_pending().then(|| Command::hold_until(move || record.wait(NAP)))
    }

    pub fn is_reached(&self) -> Result<bool> {
        self.latest().wait(Duration::ZERO)
    }

    pub fn synchronize(&self) -> Result<()> {
        let record = self.latest();
        while !record.wait(NAP)? {}
        Ok(())
    }
}
