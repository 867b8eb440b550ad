//! What the processes under `hipvk run --check-memory` tell the command, through a [journal](super::journal).

use std::sync::LazyLock;

use super::journal::Buffer;
use super::log;

/// Turns the checker on. It holds the buffer's stamp, a colon and its path.
pub const VARIABLE: &str = "HIPVK_CHECK_BUFFER";

// The buffer's tallies. Each of its records is the headline of a report.
/// The dispatches that have run with checks.
pub const RUNS: usize = 0;
/// The faults in all of them, reported or not.
pub const FAULTS: usize = 1;

/// None without the checker. A process that cannot reach the command still checks and reports.
static CHANNEL: LazyLock<Option<Option<Buffer>>> = LazyLock::new(|| {
    let buffer = Buffer::join(&std::env::var(VARIABLE).ok()?);
    if buffer.is_none() {
        log::notice(
            "this process's memory faults cannot change the status of `hipvk run`: it has ended, or is out of reach",
        );
    }
    Some(buffer)
});

pub fn is_on() -> bool {
    CHANNEL.is_some()
}

pub fn add(tally: usize, count: u64) {
    CHANNEL.iter().flatten().for_each(|buffer| buffer.add(tally, count));
}

/// Prints a report, whose first line is its headline.
pub fn report(lines: &[String]) {
    log::paragraph(lines);
    CHANNEL.iter().flatten().for_each(|buffer| buffer.append(lines[0].as_bytes()));
}
