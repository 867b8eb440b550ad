//! A shader, and the pipeline that is built from it now or on a worker.

use std::sync::Arc;

use super::Engine;
use crate::abi::{hipErrorLaunchFailure, hipErrorOutOfMemory};
use crate::runtime::memory::Span;
use crate::runtime::services::Needs;
use crate::runtime::{Error, Result};
use crate::translate::launch::{TRAP_HOST_SILENT, TRAP_NOT_COOPERATIVE, TRAP_STACK_OVERFLOW};
use crate::translate::texture::MISMATCH_TRAP;
use crate::util::lock::Mutex;
use crate::util::retry::Retried;
use crate::vulkan::{self, Ability, Pipeline};

/// The trap that `abort` and a failed `assert` end in.
const ABORT_TRAP: u32 = 2;

pub struct Program {
    pub(super) name: Arc<str>,
    /// Emptied when the pipeline is built.
    spirv: Mutex<Vec<u32>>,
    pipeline: Retried<Arc<Pipeline>>,
    pub kernel: KernelParts,
}

/// What a translated kernel has and a built-in shader has not.
#[derive(Default)]
pub struct KernelParts {
    /// The words of the launch block that are passed as push constants.
    pub push_words: Vec<u32>,
    pub reads_block: bool,
    /// The zeroed, mapped word in which the kernel reports a trap, if it can trap.
    pub fault: Option<Span>,
    pub needs: Needs,
    pub is_translated: bool,
}

impl Program {
    /// Builds the pipeline at once unless that would wait for a running kernel.
    ///
    /// # Safety
    /// `spirv` is as [`Pipeline::new`] requires.
    pub unsafe fn new(engine: &Engine, name: Arc<str>, spirv: Vec<u32>, kernel: KernelParts) -> Result<Arc<Self>> {
        let program = Self { name, spirv: Mutex::new(spirv), pipeline: Retried::new(), kernel };
        if engine.device.adapter.has(Ability::ConcurrentCompilation) || engine.is_idle() {
            program.build(engine)?;
        }
        Ok(Arc::new(program))
    }

    pub(super) fn is_built(&self) -> bool {
        self.pipeline.get().is_some()
    }

    pub(super) fn build(&self, engine: &Engine) -> Result<&Arc<Pipeline>> {
        let build = || {
            let _span = tracing::info_span!("pipeline", shader = &*self.name).entered();
            let spirv = std::mem::take(&mut *self.spirv.lock());
            // SAFETY: the maker of the program vouched for the code.
            unsafe { Pipeline::new(&engine.device, &spirv) }.map(Arc::new).map_err(|error| {
                *self.spirv.lock() = spirv;
                match error {
                    vulkan::Error::Driver(_) => {
                        let cause = format!("cannot compile {}: {error}; try a newer driver", self.name);
                        Error::with_cause(hipErrorLaunchFailure, cause)
                    }
                    vulkan::Error::OutOfMemory => {
                        Error::with_cause(hipErrorOutOfMemory, format!("no memory to compile {}; free some", self.name))
                    }
                    other => other.into(),
                }
            })
        };
        self.pipeline.get_or_try(build)
    }

    /// Fails if a run of the kernel has trapped.
    pub(super) fn check(&self) -> Result<()> {
        let Some(word) = &self.kernel.fault else { return Ok(()) };
        let cause = match word.read::<u32>(0).checked_sub(1) {
            None => return Ok(()),
            Some(ABORT_TRAP) => "aborted or failed an assertion".into(),
            Some(MISMATCH_TRAP) => "used a texture or surface function on an object of another kind or shape".into(),
            Some(TRAP_HOST_SILENT) => "gave up waiting for this process, which had stopped serving it".into(),
            Some(TRAP_NOT_COOPERATIVE) => "synchronised its grid, which needs hipLaunchCooperativeKernel".into(),
            Some(TRAP_STACK_OVERFLOW) => "ran out of stack, which hipLimitStackSize can enlarge".into(),
            Some(trap) => format!("ran into trap {trap}"),
        };
        let cause = format!("the kernel {} {cause}; hipDeviceReset makes the device usable again", self.name);
        Err(Error::with_cause(hipErrorLaunchFailure, cause))
    }
}
