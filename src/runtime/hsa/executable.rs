//! Executables: code objects that are loaded on devices as modules, with their symbols.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::status::*;
use crate::code_object::{self, CodeObject, Kernel};
use crate::runtime::code::{self, Function, Module};
use crate::runtime::handles::Handles;
use crate::runtime::memory::{self, Kind};
use crate::runtime::remembered::Remembered;
use crate::runtime::{Context, Result};
use crate::util::lock::rank::Hsa;
use crate::util::lock::{Mutex, RwLock};

static EXECUTABLES: Handles<Arc<Executable>> = Handles::new();
/// Those of executables, and those of code objects that are not loaded.
static SYMBOLS: Handles<Arc<Symbol>> = Handles::new();
/// By the address of their image, which is their handle too.
static LOADED: RwLock<BTreeMap<u64, Arc<Loaded>>> = RwLock::new(BTreeMap::new());

pub struct Executable {
    pub profile: u32,
    pub rounding: u32,
    state: Mutex<State, Hsa>,
}

#[derive(Default)]
struct State {
    is_frozen: bool,
    symbols: Vec<(u64, Arc<Symbol>)>,
    loaded: Vec<Arc<Loaded>>,
}

/// The bytes of a code object, and where the program had them.
pub struct Source {
    pub bytes: Vec<u8>,
    pub origin: Origin,
    pub uri: String,
}

#[derive(Clone, Copy)]
pub enum Origin {
    Memory(u64),
    File(i32),
}

/// A code object on a device.
pub struct Loaded {
    pub executable: u64,
    pub device: i32,
    pub base: u64,
    pub source: Arc<Source>,
    pub object: Arc<CodeObject>,
    module: u64,
    /// The kernels' names, by the device address of their descriptors.
    kernels: BTreeMap<u64, String>,
    host_copy: Remembered<Vec<u8>>,
}

pub struct Symbol {
    pub name: String,
    /// None for a variable of all devices, and in a code object that is not loaded.
    pub device: Option<i32>,
    pub address: u64,
    pub is_definition: bool,
    pub kind: SymbolKind,
}

pub enum SymbolKind {
    Kernel(Box<Kernel>),
    Variable { size: u64, is_constant: bool },
}

impl Symbol {
    /// The kernels and the variables of a code object that has its image at `base`.
    pub fn all_of(object: &CodeObject, device: Option<i32>, base: u64) -> Result<Vec<Self>> {
        let symbol = |name, address, kind| Self { name, device, address: base + address, is_definition: true, kind };
        let kernels = object.kernel_names().map(|name| {
            let kernel = Box::new(object.kernel(name)?);
            Ok(symbol(format!("{name}.kd"), kernel.descriptor_address, SymbolKind::Kernel(kernel)))
        });
        let variables = object.variables().iter().map(|&code_object::Symbol { ref name, address, size }| {
            let segment = object.segments().iter().rfind(|segment| segment.address <= address);
            let is_constant = segment.is_some_and(|segment| !segment.writable);
            Ok(symbol(name.clone(), address, SymbolKind::Variable { size, is_constant }))
        });
        kernels.chain(variables).collect()
    }

    /// Gives the symbol a handle.
    pub fn publish(self) -> (u64, Arc<Self>) {
        let symbol = Arc::new(self);
        (SYMBOLS.insert(symbol.clone()), symbol)
    }

    pub fn find(handle: u64) -> Option<Arc<Self>> {
        SYMBOLS.get(handle)
    }

    pub fn withdraw(handle: u64) {
        SYMBOLS.remove(handle);
    }
}

impl Loaded {
    /// The one whose image holds a device address.
    pub fn at(address: u64) -> Option<Arc<Self>> {
        let last = LOADED.read().range(..=address).next_back().map(|(_, loaded)| loaded.clone());
        last.filter(|loaded| address - loaded.base < loaded.object.image_size())
    }

    pub fn all() -> Vec<Arc<Self>> {
        LOADED.read().values().cloned().collect()
    }

    /// The image as it was loaded, in the host's memory.
    pub fn host_copy(&self) -> Result<&[u8]> {
        self.host_copy.get_or_make(|| Ok(self.object.image(self.base)?)).map(Vec::as_slice)
    }
}

/// The kernel whose descriptor is at an address of a device.
pub(super) fn kernel_at(context: &Context, address: u64) -> Option<Arc<Function>> {
    let loaded = Loaded::at(address).filter(|loaded| loaded.device == context.ordinal())?;
    // A reset of the device frees the image.
    memory::find(address).filter(|(image, _)| image.kind == Kind::Image && image.address() == loaded.base)?;
    Function::find(Module::find(loaded.module)?.function_handle(loaded.kernels.get(&address)?).ok()?)
}

pub(super) fn destroy_all() {
    Executable::handles().into_iter().for_each(|handle| _ = Executable::destroy(handle));
    SYMBOLS.remove_where(|_| true);
}

impl State {
    fn symbol(&self, name: &str, device: Option<i32>) -> Option<&(u64, Arc<Symbol>)> {
        self.symbols.iter().find(|(_, symbol)| symbol.name == name && symbol.device == device)
    }

    fn require_open(&self) -> Result<()> {
        if self.is_frozen { Err(FROZEN_EXECUTABLE.into()) } else { Ok(()) }
    }
}

impl Executable {
    pub fn create(profile: u32, rounding: u32, is_frozen: bool) -> u64 {
        EXECUTABLES.insert(Arc::new(Self {
            profile,
            rounding,
            state: Mutex::new(State { is_frozen, ..State::default() }),
        }))
    }

    pub fn find(handle: u64) -> Result<Arc<Self>> {
        Ok(EXECUTABLES.get(handle).ok_or(INVALID_EXECUTABLE)?)
    }

    pub fn handles() -> Vec<u64> {
        EXECUTABLES.handles()
    }

    /// Kernels that are running keep what they need.
    pub fn destroy(handle: u64) -> Result<()> {
        let executable = EXECUTABLES.remove(handle).ok_or(INVALID_EXECUTABLE)?;
        let state = std::mem::replace(&mut *executable.state.lock(), State { is_frozen: true, ..State::default() });
        state.symbols.iter().for_each(|(handle, _)| Symbol::withdraw(*handle));
        // After a reset of the device, another load can have the address of one of these.
        LOADED.write().retain(|_, loaded| loaded.executable != handle);
        state.loaded.iter().for_each(|loaded| _ = Module::unload(loaded.module));
        Ok(())
    }

    pub fn is_frozen(&self) -> bool {
        self.state.lock().is_frozen
    }

    pub fn freeze(&self) -> Result<()> {
        let mut state = self.state.lock();
        state.require_open().map(|()| state.is_frozen = true)
    }

    /// Gives an address to a variable that code objects only declare, for one device or for all.
    pub fn define(&self, name: &str, device: Option<i32>, address: u64, is_constant: bool) -> Result<()> {
        let mut state = self.state.lock();
        state.require_open()?;
        if state.symbol(name, device).is_some() {
            return Err(VARIABLE_ALREADY_DEFINED.into());
        }
        let kind = SymbolKind::Variable { size: 0, is_constant };
        state.symbols.push(Symbol { name: name.into(), device, address, is_definition: false, kind }.publish());
        Ok(())
    }

    /// Loads a code object into the executable of a handle, and gives the handle of that load. What the code only
    /// declares must have been defined or loaded before.
    pub fn load(handle: u64, context: &Arc<Context>, source: Arc<Source>) -> Result<u64> {
        let (executable, device) = (Self::find(handle)?, context.ordinal());
        let mut state = executable.state.lock();
        state.require_open()?;
        let mut bytes = source.bytes.clone();
        code_object::define_externals(&mut bytes, |name| {
            state.symbol(name, Some(device)).or(state.symbol(name, None)).map(|(_, symbol)| symbol.address)
        });
        let module = Module::load_bare(&bytes)?;
        let placed = code::place(context, module).and_then(|(object, base)| {
            Symbol::all_of(&object, Some(device), base).map(|symbols| (object, base, symbols))
        });
        let (object, base, symbols) = placed.inspect_err(|_| _ = Module::unload(module))?;
        let kernels = symbols.iter().filter_map(|symbol| match &symbol.kind {
            SymbolKind::Kernel(kernel) => Some((symbol.address, kernel.name.clone())),
            SymbolKind::Variable { .. } => None,
        });
        let (kernels, host_copy) = (kernels.collect(), Remembered::new());
        let loaded = Loaded { executable: handle, device, base, source, object, module, kernels, host_copy };
        let loaded = Arc::new(loaded);
        LOADED.write().insert(base, loaded.clone());
        state.loaded.push(loaded);
        state.symbols.extend(symbols.into_iter().map(Symbol::publish));
        Ok(base)
    }

    pub fn symbol(&self, name: &str, device: Option<i32>) -> Result<u64> {
        Ok(self.state.lock().symbol(name, device).ok_or(INVALID_SYMBOL_NAME)?.0)
    }

    /// The handles of the symbols whose device is wanted.
    pub fn symbols(&self, wanted: &dyn Fn(Option<i32>) -> bool) -> Vec<u64> {
        self.state
            .lock()
            .symbols
            .iter()
            .filter(|(_, symbol)| wanted(symbol.device))
            .map(|(handle, _)| *handle)
            .collect()
    }

    pub fn loaded(&self) -> Vec<u64> {
        self.state.lock().loaded.iter().map(|loaded| loaded.base).collect()
    }
}
