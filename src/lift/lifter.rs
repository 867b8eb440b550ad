//! The function under construction, and the wave's registers within the present block.

use rustc_hash::FxHashMap;

use super::lanes::Permuted;
use crate::code_object::{DenormalMode, Kernel};
use crate::ir::{Block, Emit, Exit, Features, Function, Inst, Op, Retry, Type, Value, Var};
use crate::isa::{Generation, Location, Special};

/// A register's number. The scalar ones are numbered much as instructions encode them.
pub type Register = usize;

const FLAT_SCRATCH: Register = 102;
const XNACK_MASK: Register = 104;
pub const VCC: Register = 106;
pub const FIRST_TTMP: Register = 108;
pub const M0: Register = 124;
pub const SCC: Register = 125;
pub const EXEC: Register = 126;
pub const FIRST_VGPR: Register = 128;
pub const FIRST_AGPR: Register = FIRST_VGPR + 256;
const REGISTERS: usize = FIRST_AGPR + 256;

/// The first register at a location that can be written.
pub fn register(location: Location) -> Option<Register> {
    Some(match location {
        Location::Sgpr(index) => index.into(),
        Location::Vgpr(index) => FIRST_VGPR + usize::from(index),
        Location::Agpr(index) => FIRST_AGPR + usize::from(index),
        Location::Special(Special::FlatScratch(half)) => FLAT_SCRATCH + usize::from(half),
        Location::Special(Special::XnackMask(half)) => XNACK_MASK + usize::from(half),
        Location::Special(Special::VccLo) => VCC,
        Location::Special(Special::VccHi) => VCC + 1,
        Location::Special(Special::Ttmp(index)) => FIRST_TTMP + usize::from(index),
        Location::Special(Special::M0) => M0,
        Location::Special(Special::ExecLo) => EXEC,
        Location::Special(Special::ExecHi) => EXEC + 1,
        _ => return None,
    })
}

#[derive(Clone, Copy, Default)]
struct Cached {
    value: Option<Value>,
    written: bool,
}

/// A step from a register to one of its elements.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    /// The offset, the width, and whether it is signed.
    Field(u8, u8, bool),
    Narrow,
    Single,
}

pub struct Lifter<'a> {
    pub kernel: &'a Kernel,
    pub generation: Generation,
    pub features: &'a Features,
    pub function: Function,
    pub block: Block,
    guard: Option<Value>,
    vars: [Option<Var>; REGISTERS],
    cache: [Cached; REGISTERS],
    /// The registers that have a value in `cache`.
    cached: Vec<Register>,
    exec: Option<Value>,
    /// What the present block has made of registers' elements.
    elements: FxHashMap<(Value, Step), Value>,
    /// Set while an instruction with DPP is lifted.
    pub permuted: Option<Permuted>,
    /// MODE, in a kernel whose mode is not the shader's throughout.
    pub mode: Option<Var>,
    /// The kernel has scalar stores or atomics, so what its scalar loads read is not constant.
    pub writes_scalars: bool,
    /// The present block belongs to a called function.
    pub in_callee: bool,
    /// A load into half of a register zeroes the other half, as it does with SRAM ECC.
    pub loads_whole_registers: bool,
    /// After gfx9's `s_set_gpr_idx_on`, a bit for each operand that M0 indexes: the sources, then the destination.
    pub indexed_operands: Option<u64>,
}

impl Emit for Lifter<'_> {
    fn function(&mut self) -> &mut Function {
        &mut self.function
    }

    fn guard(&mut self) -> &mut Option<Value> {
        &mut self.guard
    }

    #[inline(always)]
    fn place(&mut self, inst: Inst) -> Value {
        let value = self.function.add_inst(inst);
        self.function[self.block].insts.push(value);
        value
    }
}

impl Retry for Lifter<'_> {
    fn block(&mut self) -> &mut Block {
        &mut self.block
    }
}

impl<'a> Lifter<'a> {
    pub fn new(kernel: &'a Kernel, generation: Generation, features: &'a Features) -> Self {
        let mut function = Function::new(kernel.wave_size);
        function.flushes_f32 = kernel.descriptor.float_mode_32.denormals == DenormalMode::FlushBoth;
        Self {
            kernel,
            generation,
            features,
            function,
            block: Block::ENTRY,
            guard: None,
            vars: [None; REGISTERS],
            cache: [Cached::default(); REGISTERS],
            cached: Vec::new(),
            exec: None,
            elements: FxHashMap::default(),
            permuted: None,
            mode: None,
            writes_scalars: false,
            in_callee: false,
            loads_whole_registers: false,
            indexed_operands: None,
        }
    }

    pub fn wave_size(&self) -> u64 {
        self.function.wave_size.into()
    }

    /// The registers in a lane mask.
    pub fn mask_words(&self) -> usize {
        self.function.wave_size as usize / 32
    }

    fn var(&mut self, register: Register) -> Var {
        let ty = if register == SCC { Type::Bool } else { Type::B32 };
        *self.vars[register].get_or_insert_with(|| self.function.add_var(ty))
    }

    /// A register as all lanes have it.
    pub fn whole(&mut self, register: Register) -> Value {
        if let Some(value) = self.cache[register].value {
            return value;
        }
        let value = nest!(self, get(var(register)));
        self.cache[register].value = Some(value);
        self.cached.push(register);
        value
    }

    /// Writes a register in all lanes.
    pub fn set_whole(&mut self, register: Register, value: Value) {
        if self.cache[register].value.is_none() {
            self.cached.push(register);
        }
        self.cache[register] = Cached { value: Some(value), written: true };
        if (EXEC..EXEC + self.mask_words()).contains(&register) {
            self.exec = None;
        }
    }

    /// A register as the active lanes and the others have it.
    fn sides(&mut self, register: Register) -> (Value, Value) {
        let value = self.whole(register);
        match self.function.matches(value, Op::Select) {
            Some([condition, new, old]) if register >= FIRST_VGPR && self.is_exec(condition) => (new, old),
            _ => (value, value),
        }
    }

    /// A register, right in the active lanes only.
    pub fn active(&mut self, register: Register) -> Value {
        self.sides(register).0
    }

    /// Writes a scalar register, or the active lanes of a vector one.
    pub fn set_active(&mut self, register: Register, mut value: Value) {
        if register >= FIRST_VGPR {
            let exec = self.exec();
            let (current, old) = self.sides(register);
            if let Some(permuted) = self.permuted {
                value = self.select(permuted.writes, value, current);
            }
            value = self.select(exec, value, old);
        }
        self.set_whole(register, value);
    }

    /// This lane's bit of the mask that starts at a register.
    pub fn lane_bit(&mut self, first: Register) -> Value {
        let words: Vec<_> = (0..self.mask_words()).map(|word| self.whole(first + word)).collect();
        self.emit(Op::LaneBit, Type::Bool, &words)
    }

    pub fn exec(&mut self) -> Value {
        let exec = self.exec.unwrap_or_else(|| self.lane_bit(EXEC));
        *self.exec.insert(exec)
    }

    pub fn is_exec(&self, value: Value) -> bool {
        self.exec == Some(value)
    }

    pub fn scc(&mut self) -> Value {
        self.whole(SCC)
    }

    pub fn set_scc(&mut self, truth: Value) {
        self.set_whole(SCC, truth);
    }

    /// What `make` emits for a step from a value, once in a block. Products of matrices take each element many times,
    /// and the passes would merge the copies at a higher cost.
    pub fn once(&mut self, from: Value, step: Step, make: impl FnOnce(&mut Self) -> Value) -> Value {
        if let Some(&made) = self.elements.get(&(from, step)) {
            return made;
        }
        let made = make(self);
        if self.guard.is_none() {
            self.elements.insert((from, step), made);
        }
        made
    }

    /// Ends the present block, with the written registers back in their variables.
    pub fn end_block(&mut self, exit: Exit) {
        self.write_back();
        self.function.set_exit(self.block, exit);
    }

    pub fn write_back(&mut self) {
        self.cached.sort_unstable_by(|a, b| b.cmp(a));
        while let Some(register) = self.cached.pop() {
            if let Cached { value: Some(value), written: true } = std::mem::take(&mut self.cache[register]) {
                nest!(self, set(var(register), value));
            }
        }
        self.exec = None;
        // Clearing takes as long as the table is large.
        if !self.elements.is_empty() {
            self.elements = FxHashMap::default();
        }
    }

    /// Ends the wave.
    pub fn end_wave(&mut self) {
        self.cached.drain(..).for_each(|register| self.cache[register] = Cached::default());
        self.end_block(Exit::Return);
    }
}
