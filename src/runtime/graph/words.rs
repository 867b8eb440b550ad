//! Batches of writes to words and waits for them, in a stream or as a node.

use std::sync::Arc;

use super::{Operation, capture};
use crate::runtime::memory::WordOperation;
use crate::runtime::schedule::{Command, Work};
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Result};
use crate::util::lock::Mutex;

#[derive(Clone)]
pub struct Words {
    pub context: Arc<Context>,
    /// They run in order.
    pub operations: Arc<[WordOperation]>,
    /// Room for them as the program sees them. It may write there, so nothing is ever read back.
    pub view: Arc<Mutex<Box<[[u64; 6]]>>>,
}

impl Words {
    pub fn new(context: Arc<Context>, operations: &[WordOperation]) -> Result<Self> {
        operations.iter().try_for_each(WordOperation::check)?;
        let view = Arc::new(Mutex::new(vec![[0; 6]; operations.len()].into()));
        Ok(Self { context, operations: operations.into(), view })
    }

    /// Enqueues or captures all of the operations, or none.
    pub fn enqueue(stream: &Stream, operations: &[WordOperation]) -> Result<()> {
        let words = Self::new(stream.context.clone(), operations)?;
        if capture::is_capturing(stream) {
            return capture::add(stream, Operation::Words(words));
        }
        words.commands().map(|commands| _ = stream.enqueue(commands))
    }

    fn commands(&self) -> Result<Vec<Command>> {
        let each = self.operations.iter().map(|operation| operation.commands(&self.context));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    pub(super) fn lower(&self) -> Result<Vec<Work>> {
        Ok(Work::on(&self.context, self.commands()?).collect())
    }
}
