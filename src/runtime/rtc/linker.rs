//! A linker: the bitcode that it was given, and the code objects that it made.

use std::sync::Arc;

use crate::abi::*;
use crate::compiler::{self, Packaging};
use crate::runtime::code::target;
use crate::runtime::handles::Handles;
use crate::util::lock::{Mutex, rank};
use crate::util::log;

static LINKERS: Handles<Arc<Mutex<Linker, rank::Compilation>>> = Handles::new();

/// The program's memory, for a C string.
pub struct LogBuffer {
    address: usize,
    size: usize,
}

impl LogBuffer {
    /// # Safety
    /// `address` is valid for writes of `size` bytes for as long as the result lives.
    pub unsafe fn new(address: *mut u8, size: usize) -> Self {
        Self { address: address as usize, size }
    }

    fn set(&self, text: &str) {
        let Some(room) = self.size.checked_sub(1) else { return };
        let bytes = [&text.as_bytes()[..text.len().min(room)], &[0]].concat();
        // SAFETY: the bytes fit, and `new` was promised the memory.
        unsafe { (self.address as *mut u8).copy_from(bytes.as_ptr(), bytes.len()) };
    }
}

pub struct LinkOptions {
    /// For clang.
    pub arguments: Vec<String>,
    pub information: Option<LogBuffer>,
    pub errors: Option<LogBuffer>,
}

pub struct Linker {
    options: LinkOptions,
    modules: Vec<Vec<u8>>,
    /// The program holds a pointer into each.
    results: Vec<Vec<u8>>,
}

impl Linker {
    pub fn create(options: LinkOptions) -> u64 {
        [&options.information, &options.errors].into_iter().flatten().for_each(|buffer| buffer.set(""));
        LINKERS.insert(Arc::new(Mutex::new(Self { options, modules: Vec::new(), results: Vec::new() })))
    }

    pub fn find(handle: u64) -> Option<Arc<Mutex<Self, rank::Compilation>>> {
        LINKERS.get(handle)
    }

    pub fn destroy(handle: u64) -> bool {
        LINKERS.remove(handle).is_some()
    }

    pub fn add(&mut self, input: &[u8], packaging: Packaging) -> Result<(), hiprtcResult> {
        let modules = compiler::unpack(input, packaging, target::processor());
        self.modules.extend(modules.map_err(|error| self.report(&error, HIPRTC_ERROR_PROGRAM_CREATION_FAILURE))?);
        Ok(())
    }

    pub fn complete(&mut self) -> Result<&mut [u8], hiprtcResult> {
        let link = |tools| compiler::link(&tools, &self.modules, &self.options.arguments, target::processor());
        let (code, log) =
            super::toolchain().and_then(link).map_err(|error| self.report(&error, HIPRTC_ERROR_LINKING))?;
        self.options.information.iter().for_each(|buffer| buffer.set(&log));
        self.results.push(code);
        Ok(self.results.last_mut().map_or(&mut [], |code| code))
    }

    /// A linker has no log to ask for, so without a buffer the cause goes to stderr.
    fn report(&self, error: &compiler::Error, result: hiprtcResult) -> hiprtcResult {
        match (&self.options.errors, error) {
            (Some(buffer), _) => buffer.set(&error.to_string()),
            (None, compiler::Error::NoToolchain(_)) => {}
            (None, _) => log::notice(&format!("linking device code: {}", error.to_string().trim_end())),
        }
        result
    }
}
