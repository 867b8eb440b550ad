//! Translates kernels before any launch, as a launch would. It loads no module and runs nothing.

use std::sync::Arc;

use super::features::with_features;
use super::{Arguments, Configuration, arguments};
use crate::code_object::{CodeObject, Kernel};
use crate::runtime::device::{self, DEFAULT_STACK_BYTES};
use crate::runtime::properties::MOST_THREADS;
use crate::runtime::{Error, Result};
use crate::translate::{self, Features};
use crate::vulkan::{self, Adapter, AdapterKind, Pipeline};

/// The commonest block, for a kernel that gives no hint of its own.
const USUAL_THREADS: u32 = 256;
/// A multiple of 16, as every size and pointer is taken to be.
const USUAL_BLOCKS: u32 = 16;

pub struct Translator {
    adapter: Option<Arc<Adapter>>,
    /// Whether results go to the disk cache.
    keeps: bool,
    /// The device that compiles each shader as well.
    driver: Option<Arc<vulkan::Device>>,
}

/// The block that a kernel requires, or is bounded to, or else a usual one.
fn likely_block(kernel: &Kernel) -> [u32; 3] {
    let bound = Some(kernel.max_flat_workgroup_size).filter(|&threads| threads < MOST_THREADS);
    kernel.required_workgroup_size.unwrap_or([bound.unwrap_or(USUAL_THREADS), 1, 1])
}

fn text(error: Error) -> String {
    error.cause().map_or_else(|| format!("HIP error {}", error.code()), str::to_owned)
}

impl Translator {
    /// For a GPU with every optional feature. It leaves the cache alone.
    pub fn without_device() -> Self {
        Self { adapter: None, keeps: false, driver: None }
    }

    /// For a HIP device. It leaves the cache alone.
    pub fn checking(ordinal: i32) -> Result<Self> {
        Ok(Self { adapter: Some(device::get(ordinal)?.adapter.clone()), keeps: false, driver: None })
    }

    /// For a HIP device, whose entries it adds to the cache.
    pub fn caching(ordinal: i32) -> Result<Self> {
        let device = device::get(ordinal)?.context()?.engine.device.clone();
        // A CPU driver compiles at the first dispatch, and keeps nothing of a pipeline.
        let driver = (device.adapter.kind != AdapterKind::Cpu).then_some(device);
        Ok(Self { keeps: true, driver, ..Self::checking(ordinal)? })
    }

    pub fn builds_pipelines(&self) -> bool {
        self.driver.is_some()
    }

    /// Translates a kernel for those of the blocks that it can be launched with, or else for its likely one. Gives the
    /// number of variants, or why a launch would fail.
    pub fn translate(&self, object: &CodeObject, name: &str, blocks: &[[u32; 3]]) -> Result<usize, String> {
        let kernel = &object.kernel(name).map_err(|error| error.to_string())?;
        let make = if self.keeps { translate::Kernel::cached } else { translate::Kernel::new };
        let translated = match &self.adapter {
            Some(adapter) => with_features(adapter, |features| make(object, kernel, features)).map_err(text)?,
            None => make(object, kernel, &Features::generic(32)),
        };
        let translated = translated.map_err(|error| error.to_string())?;
        let launch = |block| Configuration::new([USUAL_BLOCKS; 3], block, 0);
        let mut launches: Vec<_> = blocks.iter().copied().map(launch).filter(|it| it.check(kernel).is_ok()).collect();
        if launches.is_empty() {
            launches.push(launch(likely_block(kernel)));
            launches[0].check(kernel).map_err(|_| "it needs a larger block or more LDS than a device has")?;
        }
        let zeros = vec![0; kernel.kernarg_size as usize];
        for launch in &launches {
            // SAFETY: no pointer is passed.
            let block = unsafe { arguments::block(kernel, launch, DEFAULT_STACK_BYTES, &Arguments::Packed(&zeros)) };
            let variant = translated.variant(&block.map_err(text)?);
            let shader = translated.compile(&variant).map_err(|error| error.to_string())?;
            if let Some(device) = &self.driver {
                // SAFETY: the translator writes valid shaders for the features that it was given.
                unsafe { Pipeline::new(device, &shader.spirv) }.map_err(|error| error.to_string())?;
            }
        }
        Ok(launches.len())
    }
}
