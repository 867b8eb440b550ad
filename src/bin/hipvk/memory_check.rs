//! `hipvk run --check-memory`: turns the checker on for a program and its descendants, and sums up what they found.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::process::Command;

use hipvk::tools::findings;
use hipvk::tools::timeline::Buffer;

use crate::output::{count, printable};
use crate::{Result, os};

/// Only headlines go in it, and each process has few.
const BUFFER_BYTES: u64 = 16 << 20;

pub struct MemoryCheck {
    buffer: Buffer,
    /// Its path leads to it while it is open.
    _memory: File,
}

impl MemoryCheck {
    pub fn begin(program: &mut Command) -> Result<Self> {
        let (memory, shared) = os::memory_file(BUFFER_BYTES)?;
        let (buffer, setting) =
            Buffer::create(&memory, &shared).ok_or("there is no room to map the checker's buffer")?;
        program.env(findings::VARIABLE, setting);
        Ok(Self { buffer, _memory: memory })
    }

    /// Says whether there was a fault. The headlines come again, because a process's own stderr may have gone elsewhere.
    pub fn finish(self) -> bool {
        let [runs, faults] = [findings::RUNS, findings::FAULTS].map(|tally| self.buffer.tally(tally) as usize);
        let found = if faults == 0 { "no memory fault".into() } else { count(faults, "memory fault") };
        let mut text = format!("hipvk: {found} in {}\n", count(runs, "kernel run"));
        let headlines: BTreeSet<_> = self.buffer.records().collect();
        text.extend(headlines.iter().map(|line| format!("  {}\n", printable(&String::from_utf8_lossy(line)))));
        _ = std::io::stderr().write_all(text.as_bytes());
        faults > 0
    }
}
