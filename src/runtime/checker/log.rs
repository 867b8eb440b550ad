//! The log in which one dispatch leaves its faults.

use std::sync::Arc;

use super::Table;
use super::report::{Fault, report};
use crate::code_object::CodeObject;
use crate::runtime::Result;
use crate::runtime::memory::{Heaps, Span};
use crate::translate::check::{Checks, RECORD_BYTES, RECORD_FAULT, RECORD_THREADS};
use crate::translate::launch::PACKET_LDS_BYTES;
use crate::util::findings;
use crate::vulkan::Placement;

/// A shader with checks.
pub struct Checked {
    pub kernel: String,
    pub object: Arc<CodeObject>,
    pub checks: Checks,
}

pub struct Log {
    span: Span,
    table: Arc<Table>,
    shader: Arc<Checked>,
    lds_bytes: u32,
}

impl Log {
    /// For the dispatch with this launch block.
    pub fn new(heaps: &Heaps, table: Arc<Table>, shader: Arc<Checked>, block: &[u32]) -> Result<Self> {
        let mut words = vec![0; (shader.checks.sites.len() + 1) * RECORD_BYTES as usize / 8];
        words[0] = table.address();
        let span = heaps.allocate(Placement::Upload, size_of_val(&*words) as u64)?;
        span.write(0, &words);
        Ok(Self { span, table, shader, lds_bytes: block[PACKET_LDS_BYTES] })
    }

    pub fn address(&self) -> u64 {
        self.span.address()
    }

    /// Reports the faults of a dispatch that has ended.
    pub fn drain(&self) {
        findings::add(findings::RUNS, 1);
        let Checks { sites, block: [width, height, _] } = &self.shader.checks;
        for (record, &site) in (1..).map(|number| number * RECORD_BYTES).zip(sites) {
            let threads: u32 = self.span.read(record + RECORD_THREADS);
            if threads > 0 {
                findings::add(findings::FAULTS, threads.into());
                let [index, x, y, z] = [8, 12, 16, 20].map(|at| self.span.read::<u32>(record + RECORD_FAULT + at));
                let fault = Fault {
                    site,
                    space: self.table.space,
                    address: self.span.read(record + RECORD_FAULT),
                    thread: [index % width, index / width % height, index / width / height],
                    block: [x, y, z],
                    threads,
                    lds_bytes: self.lds_bytes,
                };
                report(&self.shader, &fault);
            }
        }
    }
}
