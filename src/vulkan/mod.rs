//! Compute on Vulkan: adapters, memory, pipelines and queues. The only user of ash; it knows nothing of HIP.

mod ability;
mod adapter;
mod binary_semaphore;
mod buffer;
mod device;
mod external;
mod features;
mod flags;
mod image;
mod instance;
mod matrix;
mod pipeline;
mod pipeline_cache;
mod probe;
mod properties;
mod queue;
mod quirks;
mod recording;
mod semaphore;
pub mod shaders;
mod sparse;
mod table;
mod view;

pub use ability::{Abilities, Ability};
pub use adapter::{Adapter, AdapterKind, LEAST_BUFFER_BYTES};
pub use binary_semaphore::BinarySemaphore;
pub use buffer::{Buffer, Placement};
pub use device::{Device, abandon, is_abandoned};
pub use external::MemoryFile;
pub use image::{Format, Image, ImageLimits, Number, Region};
pub use instance::survey;
pub use pipeline::Pipeline;
pub use probe::probe;
pub use queue::Queue;
pub use recording::Recording;
pub use semaphore::Timeline;
pub use sparse::{Sparse, SparseBuffer, SparseMemory};
pub use view::{AddressMode, Sampling, Subset, View};

use ash::vk;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("out of memory")]
    OutOfMemory,
    #[error("the Vulkan device was lost")]
    Lost,
    #[error("the process is exiting and the Vulkan driver has shut down; do this before main returns")]
    Abandoned,
    /// The driver lacks something; the text says what.
    #[error("{0}")]
    Unsupported(String),
    #[error("the Vulkan driver answered {0:?}")]
    Driver(vk::Result),
}

pub type Result<T> = std::result::Result<T, Error>;

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_OUT_OF_HOST_MEMORY
            | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY
            | vk::Result::ERROR_TOO_MANY_OBJECTS => Self::OutOfMemory,
            vk::Result::ERROR_DEVICE_LOST => Self::Lost,
            other => Self::Driver(other),
        }
    }
}
