//! Modules and their functions, as they are on every device.

use std::ffi::{CStr, CString};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::image::Image;
use super::loaded;
use crate::abi::*;
use crate::code_object::{self, CodeObject, Kernel, KernelKind, Target};
use crate::runtime::handles::{Handles, unique_id};
use crate::runtime::memory::{self, Allocation};
use crate::runtime::remembered::Remembered;
use crate::runtime::{Error, Result, device};
use crate::util::lock::{Mutex, rank};

static MODULES: Handles<Arc<Module>> = Handles::new();
static FUNCTIONS: Handles<Arc<Function>> = Handles::new();

pub struct Module {
    pub(super) id: u64,
    /// The address of a registered fat binary, which is read when it is first needed.
    registered: Option<u64>,
    object: Remembered<Arc<CodeObject>>,
    /// Whether its constructors and destructors are left for the program to launch, as HSA leaves them.
    pub(super) is_bare: bool,
    /// The handles of the functions that the program has asked for, by name.
    functions: Mutex<FxHashMap<Arc<str>, u64>, rank::Module>,
    pub(super) managed: Mutex<Vec<ManagedVariable>, rank::Module>,
}

pub(super) struct ManagedVariable {
    /// The name of the device's pointer to it.
    pub name: Arc<str>,
    pub address: u64,
    pub allocation: Arc<Allocation>,
}

pub struct Function {
    pub(in crate::runtime) id: u64,
    pub(super) module: Arc<Module>,
    pub(in crate::runtime) name: Arc<str>,
    c_name: OnceLock<CString>,
    /// What the program names it with: its address on the host, or a handle.
    pub(super) handle: AtomicU64,
    /// Boxed, because a library registers thousands of kernels and runs few.
    kernel: Remembered<Box<Kernel>>,
    /// What the program has set, or `u32::MAX`.
    most_dynamic_lds: AtomicU32,
}

impl From<code_object::Error> for Error {
    fn from(error: code_object::Error) -> Self {
        match error {
            code_object::Error::NoSuchKernel(_) => Self::new(hipErrorNotFound),
            code_object::Error::NoArchive(..) => Self::with_cause(hipErrorNoBinaryForGpu, error),
            code_object::Error::OutOfMemory(_) => Self::with_cause(hipErrorOutOfMemory, error),
            code_object::Error::UndefinedSymbol(_) => Self::with_cause(hipErrorSharedObjectSymbolNotFound, error),
            _ => Self::with_cause(hipErrorInvalidImage, error),
        }
    }
}

impl Module {
    fn add(registered: Option<u64>, object: Remembered<Arc<CodeObject>>, is_bare: bool) -> u64 {
        let (functions, managed) = Default::default();
        MODULES.insert(Arc::new(Self { id: unique_id(), registered, object, is_bare, functions, managed }))
    }

    /// Notes a fat binary without reading it, and returns its handle.
    ///
    /// # Safety
    /// The wrapper and its image stay readable and unchanged until the module is unloaded.
    pub unsafe fn register(wrapper: u64) -> u64 {
        Self::add(Some(wrapper), Remembered::new(), false)
    }

    /// Copies the code object out of a bundle or an ELF file, and returns its handle.
    pub fn load(image: &[u8]) -> Result<u64> {
        Self::load_image(&Image::Bytes(image), false)
    }

    fn load_image(image: &Image, is_bare: bool) -> Result<u64> {
        device::all()?;
        let object = Remembered::new();
        object.get_or_make(|| image.object().map(Arc::new))?;
        Ok(Self::add(None, object, is_bare))
    }

    #[cfg(unix)]
    pub(in crate::runtime) fn load_bare(image: &[u8]) -> Result<u64> {
        Self::load_image(&Image::Bytes(image), true)
    }

    /// # Safety
    /// The image at the address is readable.
    pub unsafe fn load_from(address: u64) -> Result<u64> {
        // SAFETY: the image is not used after this call.
        Self::load_image(&unsafe { Image::at(address) }?, false)
    }

    pub fn find(handle: u64) -> Option<Arc<Self>> {
        MODULES.get(handle)
    }

    pub(super) fn all() -> Vec<Arc<Self>> {
        MODULES.values()
    }

    /// Launches that are in flight keep what they need.
    pub fn unload(handle: u64) -> Option<Arc<Self>> {
        let module = MODULES.remove(handle)?;
        module.functions.lock().drain().for_each(|(_, function)| drop(FUNCTIONS.remove(function)));
        for context in device::open_contexts() {
            loaded::finalise(&context, &module);
            context.code.remove(module.id);
        }
        Some(module)
    }

    /// Makes the module's managed variables unknown, so that they go with the module.
    pub(super) fn forget_managed(&self) {
        self.managed.lock().iter().for_each(|variable| _ = memory::forget(&variable.allocation));
    }

    /// The targets of a registered binary. One that cannot be read holds none.
    pub(super) fn targets(&self) -> Vec<Target> {
        // SAFETY: `register` requires the image to last.
        let image = self.registered.and_then(|address| unsafe { Image::at(address) }.ok());
        image.and_then(|image| image.targets().ok()).unwrap_or_default()
    }

    pub(super) fn object(&self) -> Result<&Arc<CodeObject>> {
        // SAFETY: `register` requires the image to last.
        let read = || unsafe { Image::at(self.registered.expect("a loaded module has its object")) }?.object();
        self.object.get_or_make(|| read().map(Arc::new))
    }

    /// The number of kernels that the program can launch.
    pub fn kernel_count(&self) -> Result<u32> {
        Ok(self.object()?.kernel_names_of_kind(KernelKind::Normal).count() as u32)
    }

    /// The handle of a kernel, which is the same each time.
    pub fn function_handle(self: &Arc<Self>, name: &str) -> Result<u64> {
        self.handle_of(name, || Function::new(self, name))
    }

    fn handle_of(&self, name: &str, function: impl FnOnce() -> Arc<Function>) -> Result<u64> {
        let mut functions = self.functions.lock();
        if let Some(&handle) = functions.get(name) {
            return Ok(handle);
        }
        let function = function();
        function.kernel()?;
        let handle = FUNCTIONS.insert(function.clone());
        // A registered function keeps its address as its name.
        _ = function.handle.compare_exchange(0, handle, Ordering::Relaxed, Ordering::Relaxed);
        functions.insert(function.name.clone(), handle);
        Ok(handle)
    }
}

impl Function {
    pub(super) fn new(module: &Arc<Module>, name: &str) -> Arc<Self> {
        let (kernel, most_dynamic_lds) = (Remembered::new(), u32::MAX.into());
        Arc::new(Self {
            handle: AtomicU64::new(0),
            id: unique_id(),
            module: module.clone(),
            name: name.into(),
            c_name: OnceLock::new(),
            kernel,
            most_dynamic_lds,
        })
    }

    pub fn find(handle: u64) -> Option<Arc<Self>> {
        FUNCTIONS.get(handle)
    }

    /// The handle with which the module calls take a registered function.
    pub fn module_handle(self: &Arc<Self>) -> Result<u64> {
        self.module.handle_of(&self.name, || self.clone())
    }

    pub fn c_name(&self) -> &CStr {
        self.c_name.get_or_init(|| CString::new(&*self.name).unwrap_or_default())
    }

    /// What the code object says about the kernel.
    pub fn kernel(&self) -> Result<&Kernel> {
        let read = || match self.module.object()?.kernel(&self.name) {
            Err(error @ code_object::Error::NoSuchKernel(_)) if self.module.registered.is_some() => {
                Err(Error::with_cause(hipErrorInvalidDeviceFunction, error))
            }
            kernel => Ok(Box::new(kernel?)),
        };
        self.kernel.get_or_make(read).map(Box::as_ref)
    }

    /// The dynamic LDS that the kernel may ask for on a device with `device_bytes` of it.
    pub fn most_dynamic_lds(&self, device_bytes: u32) -> Result<u32> {
        Ok(device_bytes.saturating_sub(self.kernel()?.lds_size).min(self.most_dynamic_lds.load(Ordering::Relaxed)))
    }

    pub fn handle(&self) -> u64 {
        self.handle.load(Ordering::Relaxed)
    }

    /// As on AMD's runtime, this changes what is reported, and not what a launch may ask for.
    pub fn set_most_dynamic_lds(&self, bytes: u32) {
        self.most_dynamic_lds.store(bytes, Ordering::Relaxed);
    }
}
