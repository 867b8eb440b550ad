//! What the runtime gives to running kernels: hostcalls, printf, a heap, a grid barrier and LDS in device memory.
//!
//! Each is made when a kernel first needs it, and a batch holds what it uses through [`Provisions`].

mod buffered;
pub mod format;
pub mod grid;
mod heap;
mod hostcall;
mod messages;
mod output;

use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::Result;
use super::checker::{self, Checked, Log, Table};
use super::code::set_address;
use super::memory::Span;
use super::schedule::{Dispatch, Engine, Input};
use crate::code_object::{CodeObject, Kernel, ValueKind};
use crate::translate::{Shader, argument_word, launch};
use crate::util::lock::{Mutex, rank};
use crate::vulkan::Placement;
use buffered::{Formats, PrintfBuffer};
use heap::DeviceHeap;
use hostcall::{Hostcall, Lease};

/// A grid is split so that a dispatch needs no more device memory than this in place of LDS and scratch.
const MOST_PIECES_BYTES: u32 = 64 << 20;

/// The services that a kernel has hidden arguments for. Each number is the word of the launch block that takes an address.
#[derive(Clone, Default)]
pub struct HiddenServices {
    hostcall: Option<u32>,
    heap: Option<u32>,
    printf: Option<(u32, Arc<Formats>)>,
    /// The kernel's name and code, for the memory checker's reports.
    checked: Option<(String, Arc<CodeObject>)>,
}

impl HiddenServices {
    pub fn new(object: &Arc<CodeObject>, kernel: &Kernel) -> Self {
        let printf = argument_word(kernel, ValueKind::HiddenPrintfBuffer);
        Self {
            hostcall: argument_word(kernel, ValueKind::HiddenHostcallBuffer),
            heap: argument_word(kernel, ValueKind::HiddenHeapV1),
            printf: printf.map(|word| (word, Arc::new(buffered::formats(object)))),
            checked: checker::is_on().then(|| (kernel.name.to_string(), object.clone())),
        }
    }

    /// Compilers list every hidden argument when they cannot see all callees, so the shader may read fewer.
    pub fn needs(&self, shader: &Shader) -> Needs {
        let is_read = |word: &u32| shader.reads_block || shader.push_words.contains(word);
        let hidden = Self {
            hostcall: self.hostcall.filter(is_read),
            heap: self.heap.filter(is_read),
            printf: self.printf.clone().filter(|(word, _)| is_read(word)),
            checked: None,
        };
        let checked =
            self.checked.clone().map(|(kernel, object)| Checked { kernel, object, checks: shader.checks.clone() });
        Needs { hidden, piece_bytes: shader.piece_bytes, checked: checked.map(Arc::new) }
    }
}

/// What a shader needs besides its arguments.
#[derive(Default)]
pub struct Needs {
    hidden: HiddenServices,
    /// The bytes of device memory that each workgroup has in place of LDS and scratch.
    piece_bytes: u32,
    checked: Option<Arc<Checked>>,
}

impl Needs {
    /// Whether [`Provisions::supply`] has anything to put in the launch block.
    pub fn any(&self) -> bool {
        let HiddenServices { hostcall, heap, printf, .. } = &self.hidden;
        hostcall.is_some() || heap.is_some() || printf.is_some() || self.piece_bytes > 0 || self.checked.is_some()
    }

    /// Whether a dispatch takes a large buffer of its own, and so should end its batch.
    pub fn ends_batch(&self) -> bool {
        self.hidden.printf.is_some()
    }

    /// The most workgroups that one dispatch may have.
    pub fn most_groups(&self) -> u64 {
        MOST_PIECES_BYTES.checked_div(self.piece_bytes).map_or(u64::MAX, |groups| groups.max(1).into())
    }
}

fn is_cooperative(block: &[u32]) -> bool {
    block[launch::GRID_SYNC_ADDRESS..][..2] != [0; 2]
}

/// Whether each run of a dispatch needs [`Provisions`].
pub fn is_served(dispatch: &Dispatch) -> bool {
    dispatch.program.kernel.needs.any() || matches!(&dispatch.input, Input::Block(block) if is_cooperative(block))
}

/// The services of one device.
#[derive(Default)]
pub struct Services {
    hostcall: Mutex<Option<Arc<Hostcall>>, rank::Services>,
    heap: Arc<DeviceHeap>,
    /// With its size, by queue, whose dispatches run one after another.
    pieces: Mutex<FxHashMap<usize, (Weak<Span>, u64)>, rank::Services>,
    valid_memory: Mutex<Option<Arc<Table>>, rank::Services>,
}

impl Services {
    /// Frees what kernels have allocated, and forgets calls that they left unfinished. No kernel is running.
    pub fn reset(&self) {
        *self.hostcall.lock() = None;
        self.heap.clear();
    }

    fn hostcall(&self, engine: &Engine) -> Result<Lease> {
        let mut hostcall = self.hostcall.lock();
        match &mut *hostcall {
            Some(hostcall) => Ok(hostcall.lease()),
            none => Ok(none.insert(Arc::new(Hostcall::new(engine, self.heap.clone())?)).lease()),
        }
    }

    fn valid_memory(&self, engine: &Engine) -> Result<Arc<Table>> {
        match &mut *self.valid_memory.lock() {
            Some(table) => Ok(table.clone()),
            none => Ok(none.insert(checker::table(&engine.device)?).clone()),
        }
    }

    fn pieces(&self, engine: &Engine, queue: usize, size: u64) -> Result<Arc<Span>> {
        let mut all = self.pieces.lock();
        if let Some(span) = all.get(&queue).filter(|(_, held)| *held >= size).and_then(|(span, _)| span.upgrade()) {
            return Ok(span);
        }
        let size = size.next_power_of_two();
        let span = Arc::new(engine.heaps.allocate(Placement::Device, size)?);
        all.insert(queue, (Arc::downgrade(&span), size));
        Ok(span)
    }
}

/// What the dispatches of one batch were given. Hostcalls are served for as long as it lives.
#[derive(Default)]
pub struct Provisions {
    hostcall: Option<Lease>,
    pieces: Vec<Arc<Span>>,
    printed: Vec<PrintfBuffer>,
    logs: Vec<Log>,
    /// Whether a dispatch needs all its workgroups to be resident together.
    pub cooperative: bool,
}

impl Provisions {
    /// Puts in a launch block the addresses of what its shader needs on this queue.
    pub fn supply(&mut self, engine: &Engine, queue: usize, dispatch: &Dispatch, block: &mut [u32]) -> Result<()> {
        let needs = &dispatch.program.kernel.needs;
        let (services, settings) = (&engine.services, &engine.settings);
        self.cooperative |= is_cooperative(block);
        if let Some(word) = needs.hidden.hostcall {
            let lease = self.hostcall.take().map_or_else(|| services.hostcall(engine), Ok)?;
            set_address(block, word as usize, self.hostcall.insert(lease).address());
        }
        if let Some(word) = needs.hidden.heap {
            let reserved = settings.heap_bytes.load(Ordering::Relaxed);
            set_address(block, word as usize, services.heap.root(&engine.heaps, reserved)?);
        }
        if let Some((word, formats)) = &needs.hidden.printf {
            let size = settings.printf_bytes.load(Ordering::Relaxed);
            let buffer = PrintfBuffer::new(&engine.heaps, size, formats.clone())?;
            set_address(block, *word as usize, buffer.address());
            self.printed.push(buffer);
        }
        if needs.piece_bytes > 0 {
            let size = dispatch.groups.into_iter().chain([needs.piece_bytes]).map(u64::from).product();
            let span = services.pieces(engine, queue, size)?;
            set_address(block, launch::PIECES_ADDRESS, span.address());
            self.pieces.push(span);
        }
        if let Some(shader) = &needs.checked {
            let log = Log::new(&engine.heaps, services.valid_memory(engine)?, shader.clone(), block)?;
            set_address(block, launch::CHECK_LOG_ADDRESS, log.address());
            self.logs.push(log);
        }
        Ok(())
    }

    /// Writes out what the batch, which has ended, printed, and reports its memory faults.
    pub fn collect(&self) {
        self.printed.iter().for_each(PrintfBuffer::drain);
        if self.hostcall.is_some() || !self.printed.is_empty() {
            output::flush();
        }
        self.logs.iter().for_each(Log::drain);
    }
}
