//! What a device holds of each module: its relocated image, and a program for each variant of each kernel.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::features::with_features;
use super::module::ManagedVariable;
use super::variants::VariantTable;
use super::{Arguments, Configuration, Function, Module, launch};
use crate::abi::{hipErrorInvalidContext, hipErrorNotSupported};
use crate::code_object::KernelKind;
use crate::runtime::memory::{self, Allocation, Completion, Kind, Rows, Shape};
use crate::runtime::schedule::{KernelParts, Program, worker};
use crate::runtime::services::HiddenServices;
use crate::runtime::stream::Stream;
use crate::runtime::{Context, Error, Result};
use crate::translate::launch::IMAGE_ALIGNMENT;
use crate::translate::{self, Variant};
use crate::util::lock::{Mutex, RwLock, rank};
use crate::util::log;
use crate::vulkan::{self, Ability, Placement};

/// Compilers widen the last load from a table past its end.
const IMAGE_PADDING: u64 = 256;

/// The translator's refusal is kept too, so that it costs its time once.
type Translation = Result<Arc<LoadedKernel>>;

#[derive(Default)]
pub struct LoadedCode {
    /// By module. The lock is held while an image loads, because its variables must exist once.
    images: Mutex<FxHashMap<u64, Arc<Allocation>>, rank::Images>,
    /// By function, each with its module.
    kernels: RwLock<FxHashMap<u64, (u64, Translation)>, rank::Holder>,
}

pub struct LoadedKernel {
    name: Arc<str>,
    pub image: Arc<Allocation>,
    pub translated: translate::Kernel,
    hidden: HiddenServices,
    programs: RwLock<VariantTable<Variant, Result<Arc<Program>>>, rank::Holder>,
}

impl LoadedCode {
    pub(super) fn remove(&self, module: u64) {
        let Some(image) = self.images.lock().remove(&module) else { return };
        memory::forget(&image);
        let kernels: Vec<_> = self.kernels.write().extract_if(|_, (owner, _)| *owner == module).collect();
        drop(kernels);
    }

    /// Each module is loaded afresh at its next use.
    pub fn clear(&self) {
        let kernels = std::mem::take(&mut *self.kernels.write());
        drop(kernels);
        self.images.lock().drain().for_each(|(_, image)| _ = memory::forget(&image));
    }
}

/// The address and size of a module's variable on a device, if it has one of that name.
pub fn variable(context: &Arc<Context>, module: &Arc<Module>, name: &str) -> Result<Option<(u64, u64)>> {
    let Some(symbol) = module.object()?.variable(name) else { return Ok(None) };
    Ok(Some((image(context, module)?.address() + symbol.address, symbol.size)))
}

/// Loads the module of a handle onto a device, and gives its code and the address of its image.
#[cfg(unix)]
pub fn place(context: &Arc<Context>, module: u64) -> Result<(Arc<crate::code_object::CodeObject>, u64)> {
    let module = Module::find(module).ok_or(crate::abi::hipErrorInvalidHandle)?;
    Ok((module.object()?.clone(), image(context, &module)?.address()))
}

fn image(context: &Arc<Context>, module: &Arc<Module>) -> Result<Arc<Allocation>> {
    let object = module.object()?;
    let mut images = context.code.images.lock();
    if let Some(image) = images.get(&module.id) {
        return Ok(image.clone());
    }
    let size = object.image_size();
    let span =
        context.engine.heaps.allocate(Placement::Device, size.saturating_add(IMAGE_ALIGNMENT + IMAGE_PADDING))?;
    let start = Arc::new(span).start();
    let image =
        memory::adopt(context, Kind::Image, 0, start.offset(start.address.wrapping_neg() % IMAGE_ALIGNMENT), size);
    initialise(context, module, &image).inspect_err(|_| _ = memory::forget(&image))?;
    images.insert(module.id, image.clone());
    Ok(image)
}

/// Fills an image, points it at its managed variables, and runs its constructors.
fn initialise(context: &Arc<Context>, module: &Arc<Module>, image: &Arc<Allocation>) -> Result<()> {
    let (object, stream) = (module.object()?, Stream::internal(context.clone()));
    let mut bytes = object.image(image.address())?;
    for ManagedVariable { name, address, allocation } in module.managed.lock().iter() {
        let Some(pointer) = object.variable(name).filter(|pointer| pointer.size == 8) else { continue };
        if allocation.address_on(context) != Some(allocation.address()) {
            let cause = format!("the __managed__ variable {name} can be used only on device 0, until that is lost");
            return Err(Error::with_cause(hipErrorInvalidContext, cause));
        }
        bytes[pointer.address as usize..][..8].copy_from_slice(&address.to_le_bytes());
    }
    let span = &image.start.span;
    if span.host().is_some() {
        // A CPU driver has one queue, and a copy would wait for the kernel that is running there.
        span.write(image.address() - span.address(), &bytes);
    } else {
        let [to, from] = [image.address(), bytes.as_ptr() as u64].map(|address| Rows::linear(address, image.size));
        // SAFETY: `bytes` is as long as the image.
        unsafe { memory::copy(&stream, to, from, Shape::linear(image.size), Completion::Blocking) }?;
    }
    run_all(&stream, module, image, KernelKind::Init)
}

/// Runs a module's destructors on a device that has loaded it, once the device's work has ended. They do not run at exit,
/// when parts of the driver's compiler may be gone.
pub(super) fn finalise(context: &Arc<Context>, module: &Arc<Module>) {
    let Some(image) = context.code.images.lock().get(&module.id).cloned() else { return };
    let has_any = module.object().is_ok_and(|object| object.kernel_names_of_kind(KernelKind::Fini).next().is_some());
    if has_any && !vulkan::is_abandoned() && context.synchronize().is_ok() {
        let ran = run_all(&Stream::internal(context.clone()), module, &image, KernelKind::Fini);
        ran.unwrap_or_else(|error| error.cause().into_iter().for_each(log::notice));
    }
}

/// Runs each kernel of a kind with one thread, and waits for it.
fn run_all(stream: &Stream, module: &Arc<Module>, image: &Arc<Allocation>, kind: KernelKind) -> Result<()> {
    for name in module.object()?.kernel_names_of_kind(kind).filter(|_| !module.is_bare) {
        let function = Function::new(module, name);
        let kernel = LoadedKernel::translate(&stream.context, &function, image.clone())??;
        let once = Configuration::new([1; 3], [1; 3], 0);
        // SAFETY: no argument is read.
        stream.enqueue(unsafe {
            launch::dispatches(&stream.context, function.kernel()?, &kernel, &once, &Arguments::Packed(&[]), None)
        }?);
        stream.synchronize()?;
    }
    Ok(())
}

impl LoadedKernel {
    /// Loads the module and translates the kernel, unless that was done before.
    pub fn get(context: &Arc<Context>, function: &Function) -> Result<Arc<Self>> {
        if let Some((_, kernel)) = context.code.kernels.read().get(&function.id) {
            return kernel.clone();
        }
        let kernel = Self::translate(context, function, image(context, &function.module)?)?;
        context.code.kernels.write().entry(function.id).or_insert((function.module.id, kernel)).1.clone()
    }

    /// An outer error may pass, as when there is no memory to probe the driver's matrices.
    fn translate(context: &Context, function: &Function, image: Arc<Allocation>) -> Result<Translation> {
        let name = function.name.clone();
        let _span = tracing::info_span!("translate", kernel = &*name).entered();
        let (object, kernel) = (function.module.object()?, function.kernel()?);
        let cached = |features: &_| translate::Kernel::cached(object, kernel, features);
        let translated = with_features(&context.engine.device.adapter, cached)?;
        Ok(translated.map_err(|error| untranslatable(&name, &error)).map(|translated| {
            let (hidden, programs) = (HiddenServices::new(object, kernel), RwLock::new(VariantTable::new()));
            Arc::new(Self { name, image, translated, hidden, programs })
        }))
    }

    /// The program that serves a launch block: its whole blocks, or its `partial` ones of this size.
    pub fn program(&self, context: &Context, block: &[u32], partial: Option<[u32; 3]>) -> Result<Arc<Program>> {
        let variant = self.translated.variant(block).for_partial(partial);
        if let Some(program) = self.programs.read().get(&variant) {
            return program.clone();
        }
        let _span = tracing::info_span!("compile", kernel = &*self.name, ?variant).entered();
        let program = match self.translated.compile(&variant) {
            // Only the translator's refusal is sure to come again.
            Err(error) => Err(untranslatable(&self.name, &error)),
            Ok(shader) => {
                let fault = shader.can_trap.then(|| context.engine.heaps.allocate(Placement::Upload, 4)).transpose()?;
                fault.as_ref().inspect(|word| word.write(0, &[0u32]));
                let needs = self.hidden.needs(&shader);
                let parts = KernelParts {
                    push_words: shader.push_words,
                    reads_block: shader.reads_block,
                    fault,
                    needs,
                    is_translated: true,
                };
                // SAFETY: the translator writes valid shaders for the features that it was given.
                Ok(unsafe { Program::new(&context.engine, self.name.clone(), shader.spirv, parts) }?)
            }
        };
        let (program, dropped) = self.programs.write().add(variant, program);
        // Commands hold the programs that they run. Where making a pipeline waits for a running kernel, so can this.
        if dropped.is_some() && !context.adapter().has(Ability::ConcurrentCompilation) && !context.engine.is_idle() {
            worker::run(move || drop(dropped));
        }
        program
    }
}

fn untranslatable(name: &str, error: &translate::Error) -> Error {
    Error::with_cause(hipErrorNotSupported, format!("the kernel {name} cannot be translated: {error}"))
}
