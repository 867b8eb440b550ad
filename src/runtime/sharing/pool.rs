//! Memory pools whose allocations other processes import.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::handle::{Contents, Handle, Subject};
use super::{memory, server, system_error};
use crate::abi::*;
use crate::runtime::memory::pool::{self, Pool};
use crate::runtime::{Error, Result, device};
use crate::util::lock::{Mutex, rank};
use crate::util::os_socket;

/// The server and the pool that each shared pool stands for, by its handle here. The server is zero for our own.
static SHARED: Mutex<BTreeMap<u64, (u64, u64)>, rank::Sharing> = Mutex::new(BTreeMap::new());

fn register(pool: &Pool, origin: (u64, u64)) {
    let mut shared = SHARED.lock();
    shared.retain(|handle, _| Pool::find(*handle).is_ok());
    shared.insert(pool.handle, origin);
}

fn origin(pool: &Pool) -> Result<(u64, u64)> {
    let (server, handle) = SHARED.lock().get(&pool.handle).copied().ok_or(hipErrorInvalidValue)?;
    Ok((if server == 0 { server::get()?.name } else { server }, handle))
}

/// Lets a new pool be exported.
pub fn allow(pool: &Pool) {
    register(pool, (0, pool.handle));
}

/// A new file descriptor, which the program closes.
pub fn export(pool: &Pool) -> Result<i32> {
    let (server, pool) = origin(pool)?;
    let handle = Handle::new(Subject::Pool, Contents { server, pool, ..Contents::default() });
    Ok(os_socket::wrap(handle.0, &[]).map_err(system_error)?.give_away())
}

/// A pool on the thread's device that stands for the exported one. The file stays the program's.
pub fn import(file: i32) -> Result<Arc<Pool>> {
    let ordinal = device::current()?.ordinal();
    let (words, _) = os_socket::unwrap(file).map_err(|_| hipErrorInvalidValue)?;
    let contents = Handle(words).read(Subject::Pool)?;
    let pool = Pool::create(ordinal, 0);
    register(&pool, (contents.server, contents.pool));
    Ok(pool)
}

pub fn export_pointer(address: u64) -> Result<Handle> {
    let (allocation, contents) = memory::offer(address)?;
    let pool = pool::of(&allocation).ok_or(hipErrorInvalidValue)?.handle;
    Ok(Handle::new(Subject::PoolMemory, Contents { pool, ..contents }))
}

pub fn import_pointer(pool: &Pool, handle: Handle) -> Result<u64> {
    let contents = handle.read(Subject::PoolMemory)?;
    if origin(pool) != Ok((contents.server, contents.pool)) {
        return Err(Error::with_cause(
            hipErrorInvalidValue,
            "the pointer is from another pool; import that pool first",
        ));
    }
    Ok(memory::import(&device::get(pool.device)?.context()?, contents)?.address() + contents.index)
}
