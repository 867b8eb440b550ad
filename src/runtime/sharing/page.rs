//! A page of memory that several processes map, for an HSA signal.

use std::sync::Arc;

use super::handle::{Brief, Contents, Handle, Subject};
use super::server::{self, Loan, Offer};
use super::{link, system_error};
use crate::abi::{hipErrorInvalidValue, hipErrorOutOfMemory};
use crate::runtime::Result;
use crate::runtime::handles::unique_id;
use crate::util::os::{self, Mapping, SharedPages};

pub struct SharedPage {
    id: u64,
    mapping: Mapping,
    pages: SharedPages,
}

impl Offer for SharedPage {
    fn lend(&self) -> Result<Option<Loan>> {
        let files = vec![self.pages.export().map_err(system_error)?];
        Ok(Some(Loan { description: Default::default(), files, kept: None }))
    }
}

impl SharedPage {
    fn map(pages: Option<SharedPages>) -> Result<Arc<Self>> {
        let mapped = pages.and_then(|pages| Some(Self { id: unique_id(), mapping: pages.map(None)?, pages }));
        Ok(Arc::new(mapped.ok_or(hipErrorOutOfMemory)?))
    }

    pub fn new() -> Result<Arc<Self>> {
        Self::map(SharedPages::new(os::page_size()))
    }

    pub fn address(&self) -> u64 {
        self.mapping.address()
    }

    pub fn export(self: &Arc<Self>) -> Result<Brief> {
        let server = server::get()?;
        let contents = Contents { server: server.name, token: server.offer(self.id, self), ..Contents::default() };
        Ok(Handle::new(Subject::Page, contents).into())
    }

    pub fn open(handle: Brief) -> Result<Arc<Self>> {
        let Contents { server, token, .. } = handle.widen(Subject::Page).read(Subject::Page)?;
        let (_, mut files, _) = link::borrow(server, token, hipErrorInvalidValue)?;
        Self::map(SharedPages::import(files.remove(0), os::page_size()))
    }
}
