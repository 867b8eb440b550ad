//! Kernel nodes, which own a copy of their arguments.

use std::ffi::c_void;
use std::sync::Arc;

use crate::abi::*;
use crate::runtime::code::{self, Arguments, Configuration, Function};
use crate::runtime::schedule::Work;
use crate::runtime::{Context, Result};

#[derive(Clone)]
pub struct Kernel {
    pub(super) context: Arc<Context>,
    pub(super) function: Arc<Function>,
    pub(super) launch: Configuration,
    /// At the offsets that the kernel expects.
    arguments: Arc<[u8]>,
    /// Whether the program gave the arguments as one buffer.
    packed: bool,
    pub attributes: Attributes,
}

/// The window and the priority are hints. They are kept, and change nothing.
#[derive(Clone, Copy, Default)]
pub struct Attributes {
    pub window: hipAccessPolicyWindow,
    pub cooperative: i32,
    pub priority: i32,
}

// SAFETY: the window's pointer is never followed.
unsafe impl Send for Attributes {}
// SAFETY: as for `Send`.
unsafe impl Sync for Attributes {}

/// The arguments as the program sees them. Programs write to this storage and pass it back, again and again, so it is
/// apart from what the node runs with, and stays in place while the node keeps its function.
pub(super) struct ArgumentView {
    function: u64,
    values: Vec<u128>,
    pointers: Vec<usize>,
    /// The list of `HIP_LAUNCH_PARAM_*` keys and values, and then the size that it points to.
    extra: Vec<usize>,
}

impl Kernel {
    /// # Safety
    /// As for [`code::launch`], whenever the node runs.
    pub unsafe fn new(
        context: Arc<Context>,
        function: &Arc<Function>,
        launch: &Configuration,
        arguments: &Arguments,
    ) -> Result<Self> {
        let kernel = function.kernel()?;
        launch.check(kernel)?;
        let packed = matches!(arguments, Arguments::Packed(_));
        // SAFETY: as this function requires.
        let arguments = unsafe { arguments.pack(kernel, launch) }?.into();
        Ok(Self {
            context,
            function: function.clone(),
            launch: *launch,
            arguments,
            packed,
            attributes: Attributes { cooperative: launch.cooperative.into(), ..Default::default() },
        })
    }

    pub(super) fn lower(&self) -> Result<Vec<Work>> {
        let arguments = Arguments::Packed(&self.arguments);
        let launch = self.launch.cooperative(self.attributes.cooperative != 0);
        // SAFETY: the maker of the node vouched for the arguments.
        let commands = unsafe { code::commands(&self.context, &self.function, &launch, &arguments) }?;
        Ok(Work::on(&self.context, commands).collect())
    }

    /// The node's parameters, which point into `view`.
    pub(super) fn parameters(&self, view: &mut Option<ArgumentView>) -> Result<hipKernelNodeParams> {
        let explicit = self.function.kernel()?.arguments.iter().filter(|argument| !argument.kind.is_hidden());
        view.take_if(|view| view.function != self.function.id);
        let view = view.get_or_insert_with(|| ArgumentView {
            function: self.function.id,
            values: vec![0; self.arguments.len().div_ceil(size_of::<u128>())],
            pointers: vec![0; explicit.clone().count()],
            extra: vec![0; 6],
        });
        let values = view.values.as_mut_ptr().cast::<u8>();
        // SAFETY: the view was made for this function, whose arguments always take as many bytes.
        unsafe { values.copy_from_nonoverlapping(self.arguments.as_ptr(), self.arguments.len()) };
        for (pointer, argument) in view.pointers.iter_mut().zip(explicit) {
            *pointer = values as usize + argument.offset as usize;
        }
        let [buffer, size, end] = [HIP_LAUNCH_PARAM_BUFFER_POINTER, HIP_LAUNCH_PARAM_BUFFER_SIZE, HIP_LAUNCH_PARAM_END]
            .map(|key| key as usize);
        let size_address = view.extra.as_mut_ptr().wrapping_add(5) as usize;
        view.extra.copy_from_slice(&[buffer, values as usize, size, size_address, end, self.arguments.len()]);
        let list = |list: &mut Vec<usize>, given: bool| match given && !list.is_empty() {
            true => list.as_mut_ptr().cast(),
            false => std::ptr::null_mut(),
        };
        let [grid, block] = [self.launch.blocks, self.launch.block].map(|[x, y, z]| dim3 { x, y, z });
        Ok(hipKernelNodeParams {
            func: self.function.handle() as *mut c_void,
            gridDim: grid,
            blockDim: block,
            sharedMemBytes: self.launch.dynamic_lds,
            kernelParams: list(&mut view.pointers, !self.packed),
            extra: list(&mut view.extra, self.packed),
        })
    }
}
