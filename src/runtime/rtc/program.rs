//! A program: its source, and what the latest compilation made of it.

use std::ffi::{CStr, CString};
use std::sync::Arc;

use crate::abi::*;
use crate::compiler::{self, Compiled, Source};
use crate::runtime::code::target;
use crate::runtime::handles::Handles;
use crate::util::lock::{Mutex, rank};

type Result<T> = std::result::Result<T, hiprtcResult>;

static PROGRAMS: Handles<Arc<Mutex<Program, rank::Compilation>>> = Handles::new();

pub struct Program {
    source: Source,
    compiled: Option<Compiled>,
    log: CString,
}

impl Program {
    pub fn create(source: Source) -> u64 {
        PROGRAMS.insert(Arc::new(Mutex::new(Self { source, compiled: None, log: CString::default() })))
    }

    pub fn find(handle: u64) -> Option<Arc<Mutex<Self, rank::Compilation>>> {
        PROGRAMS.get(handle)
    }

    pub fn destroy(handle: u64) -> bool {
        PROGRAMS.remove(handle).is_some()
    }

    pub fn add_expression(&mut self, expression: String) -> Result<()> {
        if self.compiled.is_some() {
            return Err(HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
        }
        self.source.expressions.push(expression);
        Ok(())
    }

    pub fn compile(&mut self, options: &[String]) -> Result<()> {
        let outcome =
            super::toolchain().and_then(|tools| compiler::compile(&tools, &self.source, options, target::processor));
        let log = outcome.as_ref().map_or_else(ToString::to_string, |compiled| compiled.log.clone());
        self.log = CString::new(log.replace('\0', " ")).unwrap_or_default();
        self.compiled = outcome.ok();
        self.compiled.as_ref().map(drop).ok_or(HIPRTC_ERROR_COMPILATION)
    }

    /// As on AMD, a leading `&` makes no difference.
    pub fn symbol(&self, expression: &str) -> Result<&CStr> {
        let compiled = self.compiled.as_ref().ok_or(HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION)?;
        let is_same = |added: &String| added.trim_start_matches('&') == expression.trim_start_matches('&');
        let index = self.source.expressions.iter().position(is_same);
        index.and_then(|index| compiled.symbols[index].as_deref()).ok_or(HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID)
    }

    /// Programs take a size above zero to mean that there is something to show.
    pub fn log(&self) -> Result<&[u8]> {
        Ok(if self.log.is_empty() { &[] } else { self.log.as_bytes_with_nul() })
    }

    pub fn code(&self) -> Result<&[u8]> {
        Ok(self.output(false).unwrap_or_default())
    }

    pub fn bitcode(&self) -> Result<&[u8]> {
        self.output(true).ok_or(HIPRTC_ERROR_INVALID_PROGRAM)
    }

    fn output(&self, is_bitcode: bool) -> Option<&[u8]> {
        self.compiled.as_ref().filter(|compiled| compiled.is_bitcode == is_bitcode).map(|compiled| &compiled.code[..])
    }
}
