//! What kernels have printed and the C library has not yet taken. A slow reader must not hold the device up.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::runtime::schedule::worker;
use crate::util::lock::{Mutex, rank};
use crate::util::os_stdio::{self, StandardStream};

/// Beyond this many bytes, kernels wait for the reader after all.
const MOST_PENDING: usize = 256 << 20;

/// Runs of text, in the order of their printing.
static PENDING: Mutex<Vec<(StandardStream, Vec<u8>)>> = Mutex::new(Vec::new());
/// Held from taking text to having written it.
static WRITING: Mutex<(), rank::Services> = Mutex::new(());
static FLUSH_IS_DUE: AtomicBool = AtomicBool::new(false);

pub fn add(stream: StandardStream, text: Vec<u8>) {
    let mut pending = PENDING.lock();
    match pending.last_mut() {
        Some((last, run)) if *last == stream => run.extend(text),
        _ => pending.push((stream, text)),
    }
}

fn pending_bytes() -> usize {
    PENDING.lock().iter().map(|(_, run)| run.len()).sum()
}

pub fn is_full() -> bool {
    pending_bytes() > MOST_PENDING
}

/// Returns when all that was added before the call is written.
pub fn flush() {
    let _writing = WRITING.lock();
    FLUSH_IS_DUE.store(false, Ordering::SeqCst);
    let runs = std::mem::take(&mut *PENDING.lock());
    runs.iter().for_each(|(stream, run)| os_stdio::write(*stream, run));
}

/// Has a worker write what is pending.
pub fn flush_soon() {
    if pending_bytes() > 0 && !FLUSH_IS_DUE.swap(true, Ordering::SeqCst) {
        worker::run_unawaited(flush);
    }
}
