//! The kernels and variables that a program registers before `main`, by their host addresses.
//!
//! Registering reads no device code and does not start Vulkan, except for a `__managed__` variable.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::module::ManagedVariable;
use super::{Function, Module, loaded};
use crate::abi::{hipErrorInvalidDeviceFunction, hipErrorInvalidHandle, hipErrorInvalidSymbol};
use crate::runtime::memory::{self, Kind};
use crate::runtime::{Context, Result, device, process};
use crate::util::lock::{RwLock, rank};

#[derive(Clone)]
enum Symbol {
    Function(Arc<Function>),
    Variable(Arc<Module>, Arc<str>),
    /// Its address and size.
    Managed(u64, u64),
}

struct Registry {
    /// Each with its module's id. Several modules can register one template; the first counts while it is loaded.
    symbols: FxHashMap<u64, SmallVec<[(u64, Symbol); 1]>>,
    /// The addresses that each module registered.
    addresses: FxHashMap<u64, Vec<u64>>,
}

static REGISTRY: RwLock<Registry, rank::Holder> = RwLock::new(Registry {
    symbols: FxHashMap::with_hasher(FxBuildHasher),
    addresses: FxHashMap::with_hasher(FxBuildHasher),
});

fn module(handle: u64) -> Result<Arc<Module>> {
    process::check()?;
    Ok(Module::find(handle).ok_or(hipErrorInvalidHandle)?)
}

fn add(module: &Module, address: u64, symbol: Symbol) {
    let mut registry = REGISTRY.write();
    registry.symbols.entry(address).or_default().push((module.id, symbol));
    registry.addresses.entry(module.id).or_default().push(address);
}

fn find(address: u64) -> Option<Symbol> {
    REGISTRY.read().symbols.get(&address)?.first().map(|(_, symbol)| symbol.clone())
}

pub fn add_function(handle: u64, address: u64, name: &str) -> Result<()> {
    let module = module(handle)?;
    let function = Function::new(&module, name);
    function.handle.store(address, Ordering::Relaxed);
    add(&module, address, Symbol::Function(function));
    Ok(())
}

pub fn add_variable(handle: u64, address: u64, name: &str) -> Result<()> {
    module(handle).map(|module| add(&module, address, Symbol::Variable(module.clone(), name.into())))
}

/// Makes a managed variable, which host code reaches through the pointer at `address`, and returns where it is.
/// The program may touch it before any call, so it cannot wait for one.
pub fn add_managed(handle: u64, address: u64, name: &str, initial: &[u8], alignment: u64) -> Result<u64> {
    let (module, size) = (module(handle)?, initial.len() as u64);
    let allocation = memory::allocate(&device::context()?, Kind::ManagedVariable, 0, size + alignment.max(1))?;
    let variable = allocation.address().next_multiple_of(alignment.max(1));
    allocation.start.span.write(variable - allocation.address(), initial);
    [address, variable].into_iter().for_each(|key| add(&module, key, Symbol::Managed(variable, size)));
    module.managed.lock().push(ManagedVariable { name: name.into(), address: variable, allocation });
    Ok(variable)
}

pub fn remove_module(handle: u64) -> Result<()> {
    // A forked child comes here as it exits.
    if process::check().is_err() {
        return Ok(());
    }
    let module = Module::unload(handle).ok_or(hipErrorInvalidHandle)?;
    module.forget_managed();
    let mut registry = REGISTRY.write();
    for address in registry.addresses.remove(&module.id).unwrap_or_default() {
        let Some(symbols) = registry.symbols.get_mut(&address) else { continue };
        symbols.retain(|(owner, _)| *owner != module.id);
        if symbols.is_empty() {
            registry.symbols.remove(&address);
        }
    }
    Ok(())
}

pub fn function(address: u64) -> Result<Arc<Function>> {
    match find(address) {
        Some(Symbol::Function(function)) => Ok(function),
        _ => Err(hipErrorInvalidDeviceFunction.into()),
    }
}

/// A variable's address on a device, and its size.
pub fn variable(context: &Arc<Context>, address: u64) -> Result<(u64, u64)> {
    let found = match find(address) {
        Some(Symbol::Variable(module, name)) => loaded::variable(context, &module, &name)?,
        Some(Symbol::Managed(address, size)) => Some((address, size)),
        _ => None,
    };
    Ok(found.ok_or(hipErrorInvalidSymbol)?)
}

/// Whether the address is the host's stand-in for a `__device__` variable, which holds none of its data.
pub fn is_variable(address: u64) -> bool {
    matches!(find(address), Some(Symbol::Variable(..)))
}
