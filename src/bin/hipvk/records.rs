//! A buffer in memory, into which a program and its descendants write for this command.

use std::fs::File;
use std::process::Command;

use hipvk::tools::timeline::Buffer;

use crate::{Result, os};

pub struct Records {
    pub buffer: Buffer,
    /// Its path leads to it while it is open.
    _memory: File,
}

impl Records {
    /// The program finds the buffer by `variable`.
    pub fn offer(program: &mut Command, variable: &str, bytes: u64) -> Result<Self> {
        let (memory, path) = os::memory_file(bytes)?;
        let (buffer, setting) = Buffer::create(&memory, &path).ok_or("there is no room to map a buffer for records")?;
        program.env(variable, setting);
        Ok(Self { buffer, _memory: memory })
    }
}
