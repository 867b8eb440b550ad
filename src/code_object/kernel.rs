//! What a code object says about one kernel.

use super::KernelDescriptor;

/// Sizes and the wave size follow the descriptor where it has them, as the hardware does.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Kernel {
    pub name: String,
    pub kind: KernelKind,
    /// In declaration order, with the hidden ones. Each lies within `kernarg_size`.
    pub arguments: Vec<Argument>,
    pub kernarg_size: u32,
    pub kernarg_alignment: u32,
    /// Static LDS bytes per workgroup.
    pub lds_size: u32,
    /// Fixed scratch bytes per lane.
    pub scratch_size: u32,
    /// The stack can outgrow `scratch_size`, through recursion, indirect calls or `alloca`.
    pub uses_dynamic_stack: bool,
    pub max_flat_workgroup_size: u32,
    pub required_workgroup_size: Option<[u32; 3]>,
    /// The grid must be a whole number of workgroups.
    pub uniform_workgroup_size: bool,
    pub wave_size: u32,
    /// A workgroup's numbers along y and z have 16 bits each, as on gfx12.
    pub short_workgroup_ids: bool,
    pub sgpr_count: u32,
    pub vgpr_count: u32,
    pub descriptor: KernelDescriptor,
    /// The image address of the descriptor.
    pub descriptor_address: u64,
    /// The image address of the first instruction.
    pub entry: u64,
    /// Bytes of code from `entry` on, without the functions that it calls.
    pub code_size: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum KernelKind {
    #[default]
    Normal,
    /// Runs once after loading: device constructors.
    Init,
    /// Runs once before unloading.
    Fini,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Argument {
    pub offset: u32,
    pub size: u32,
    pub kind: ValueKind,
}

macro_rules! value_kinds {
    (explicit { $($explicit:ident = $e:literal,)* } hidden { $($hidden:ident = $h:literal,)* }) => {
        /// An argument's `.value_kind`. The runtime supplies the `Hidden` ones.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum ValueKind {
            $($explicit,)*
            $($hidden,)*
        }

        impl ValueKind {
            pub(super) fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($e => Some(Self::$explicit),)*
                    $($h => Some(Self::$hidden),)*
                    _ => None,
                }
            }

            pub fn is_hidden(self) -> bool {
                !matches!(self, $(Self::$explicit)|*)
            }
        }
    };
}

value_kinds! {
    explicit {
        ByValue = "by_value",
        GlobalBuffer = "global_buffer",
        DynamicSharedPointer = "dynamic_shared_pointer",
        Sampler = "sampler",
        Image = "image",
        Pipe = "pipe",
        Queue = "queue",
    }
    hidden {
        HiddenNone = "hidden_none",
        HiddenGlobalOffsetX = "hidden_global_offset_x",
        HiddenGlobalOffsetY = "hidden_global_offset_y",
        HiddenGlobalOffsetZ = "hidden_global_offset_z",
        HiddenBlockCountX = "hidden_block_count_x",
        HiddenBlockCountY = "hidden_block_count_y",
        HiddenBlockCountZ = "hidden_block_count_z",
        HiddenGroupSizeX = "hidden_group_size_x",
        HiddenGroupSizeY = "hidden_group_size_y",
        HiddenGroupSizeZ = "hidden_group_size_z",
        HiddenRemainderX = "hidden_remainder_x",
        HiddenRemainderY = "hidden_remainder_y",
        HiddenRemainderZ = "hidden_remainder_z",
        HiddenGridDims = "hidden_grid_dims",
        HiddenPrintfBuffer = "hidden_printf_buffer",
        HiddenHostcallBuffer = "hidden_hostcall_buffer",
        HiddenDefaultQueue = "hidden_default_queue",
        HiddenCompletionAction = "hidden_completion_action",
        HiddenMultigridSyncArg = "hidden_multigrid_sync_arg",
        HiddenHeapV1 = "hidden_heap_v1",
        HiddenDynamicLdsSize = "hidden_dynamic_lds_size",
        HiddenPrivateBase = "hidden_private_base",
        HiddenSharedBase = "hidden_shared_base",
        HiddenQueuePtr = "hidden_queue_ptr",
    }
}
