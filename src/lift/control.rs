//! Waits, barriers, traps, messages, clocks and the hardware registers.

use super::dispatch::Context;
use super::lifter::{Lifter, VCC};
use super::mode::{DENORMALS, ROUNDING};
use super::{Lifted, UNSUPPORTED};
use crate::ir::{Access, Cond, Emit, Exit, Input, Op, Order, Scope, Space, Type, Value, launch};
use crate::isa::{BranchCondition, CachePolicy, Detail, Instruction, Op::*, Wait};

// Hardware registers.
const MODE: u8 = 1;
const HW_ID: u8 = 4;
const SH_MEM_BASES: u8 = 15;
const FLAT_SCR_LO: u8 = 20;
const FLAT_SCR_HI: u8 = 21;
const HW_ID1: u8 = 23;
const SCHED_MODE: u8 = 26;
const SHADER_CYCLES: u8 = 29;
const SHADER_CYCLES_HI: u8 = 30;

/// The operand of gfx12's barrier instructions that names the workgroup's barrier.
const WORKGROUP_BARRIER: u64 = u32::MAX as u64;

/// Above these, gfx9 has switches that index registers and skip vector instructions.
const GFX9_MODE_BITS: u32 = 27;

// Messages.
const INTERRUPT: u64 = 1;
const DEALLOC_VGPRS: u64 = 3;
const GET_REALTIME: u64 = 0x83;

impl Lifter<'_> {
    pub fn control(&mut self, inst: &Instruction, context: Context) -> Option<Lifted> {
        let immediate = inst.src[0].constant();
        match inst.op {
            s_barrier => self.effect(Op::Barrier),
            // A wave may as well arrive when it waits.
            s_barrier_signal if immediate == Some(WORKGROUP_BARRIER) => {}
            s_barrier_wait if immediate == Some(WORKGROUP_BARRIER) => self.effect(Op::Barrier),
            global_inv | global_wb | global_wbinv => match inst.memory()?.cache.scope {
                CachePolicy::DEVICE_SCOPE.. => self.effect(Op::Fence(Order::Both, Scope::Device)),
                1.. if inst.op != global_wb => self.effect(Op::Fence(Order::Acquire, Scope::Group)),
                // Within a workgroup, the release is the wait for stores that follows.
                _ => {}
            },
            s_waitcnt if matches!(inst.detail, Detail::Wait(Wait { vs: Some(0), .. })) => {
                self.effect(Op::Fence(Order::Release, Scope::Device))
            }
            s_waitcnt if self.generation.is_gfx9() && matches!(inst.detail, Detail::Wait(Wait { vm: Some(0), .. })) => {
                self.wait_for_memory()
            }
            s_dcache_wb if self.writes_scalars => self.effect(Op::Fence(Order::Release, Scope::Device)),
            s_wait_idle => self.effect(Op::Fence(Order::Release, Scope::Device)),
            buffer_gl0_inv => self.effect(Op::Fence(Order::Acquire, Scope::Group)),
            buffer_gl1_inv => self.effect(Op::Fence(Order::Both, Scope::Device)),
            s_waitcnt
            | s_waitcnt_depctr
            | s_wait_event
            | s_delay_alu
            | s_singleuse_vdst
            | s_clause
            | s_prefetch
            | s_nop
            | v_nop
            | ds_nop
            | s_sleep
            | s_wakeup
            | s_setprio
            | s_version
            | s_set_inst_prefetch_distance
            | s_icache_inv
            | s_dcache_inv
            | s_dcache_wb
            | s_gl1_inv
            | v_pipeflush
            | v_clrexcp
            | s_incperflevel
            | s_decperflevel
            | s_ttracedata
            | s_ttracedata_imm => {}
            // The host polls, so it needs no interrupt.
            s_sendmsg if immediate == Some(INTERRUPT) => {}
            s_sendmsg if immediate == Some(DEALLOC_VGPRS) && self.generation.is_gfx11_or_later() => {}
            s_sethalt if immediate == Some(0) => {}
            s_memtime => return Some(self.read_clock(inst, Scope::Wave)),
            s_memrealtime => return Some(self.read_clock(inst, Scope::Device)),
            s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64 if immediate == Some(GET_REALTIME) => {
                return Some(self.read_clock(inst, Scope::Device));
            }
            s_getpc_b64 => nest!(self, write(&inst.dst, image_address(inst.next_address()))),
            s_get_waveid_in_workgroup => nest!(self, write(&inst.dst, input(Input::WaveId))),
            s_getreg_b32 | s_setreg_b32 => return Some(self.hardware_register(inst, context)),
            s_round_mode => return Some(nest!(self, change_mode(ROUNDING, read(&inst.src[0]), context))),
            s_denorm_mode => return Some(nest!(self, change_mode(DENORMALS, read(&inst.src[0]), context))),
            _ => return None,
        }
        Some(Ok(()))
    }

    /// gfx9 counts loads and stores together, so only `infer_fences` can tell whether a wait is a release.
    pub fn wait_for_memory(&mut self) {
        self.effect(Op::Fence(Order::Release, Scope::Wave));
    }

    fn effect(&mut self, op: Op) {
        self.emit(op, Type::Void, &[]);
    }

    pub fn image_address(&mut self, address: u64) -> Value {
        nest!(self, add(input(Input::Image), address))
    }

    /// Whether a word is the high half of an address that `image_address` made.
    pub fn is_high_half_of_image_address(&self, word: Value) -> bool {
        let sum =
            self.function.matches(word, Op::Part(1)).and_then(|[address]| self.function.matches(address, Op::Add));
        sum.is_some_and(|[base, _]| self.function[base].op == Op::Input(Input::Image))
    }

    /// The value that a conditional branch tests, and whether the branch is taken when it is true.
    pub fn branch_test(&mut self, condition: BranchCondition) -> (Value, bool) {
        use BranchCondition::*;
        match condition {
            Scc0 | Scc1 => (self.scc(), condition == Scc1),
            Vccz | Vccnz => (nest!(self, any(lane_bit(VCC))), condition == Vccnz),
            Execz | Execnz => (nest!(self, any(exec())), condition == Execnz),
            Debugger => (self.bool(false), true),
        }
    }

    /// Tells the host, and ends the wave.
    pub fn trap(&mut self, number: u32) {
        let address = self.address_at(launch::FAULT_ADDRESS);
        let code = self.b32(number + 1);
        self.emit(Op::Store(Access { coherent: true, ..Access::new(Space::Global, 4) }), Type::Void, &[address, code]);
        self.end_wave();
    }

    /// Goes on in a new block if a condition, which all lanes agree on, holds.
    pub fn trap_unless(&mut self, condition: Value, number: u32) {
        let (fault, rest) = (self.function.add_block(), self.function.add_block());
        self.end_block(Exit::Branch(condition, rest, fault));
        self.block = fault;
        self.trap(number);
        self.block = rest;
    }

    fn clock(&mut self, scope: Scope) -> Lifted<Value> {
        if !self.features.has_clock(scope) {
            return Err("the Vulkan driver has no such shader clock (VK_KHR_shader_clock)");
        }
        let time = self.emit(Op::Clock(scope), Type::B64, &[]);
        // Drivers delete a loop that only watches the clock. A store that they cannot rule out keeps it.
        let (zero, address) = (self.word(launch::ZERO), self.input(Input::Image));
        let never = nest!(self, compare(Cond::LtU, part(time, 0), zero));
        let store = Op::Store(Access { align: 4, ..Access::new(Space::Global, 4) });
        self.guarded(never, |lifter| lifter.emit(store, Type::Void, &[address, zero]));
        Ok(time)
    }

    /// Lanes may see different times, but a scalar register holds one.
    fn uniform_part(&mut self, value: Value, index: usize) -> Value {
        nest!(self, agreed(part(value, index)))
    }

    fn read_clock(&mut self, inst: &Instruction, scope: Scope) -> Lifted {
        let time = self.clock(scope)?;
        let words: Vec<_> = (0..inst.dst.ty.dwords().into()).map(|index| self.uniform_part(time, index)).collect();
        self.write_words(&inst.dst, &words);
        Ok(())
    }

    fn hardware_register(&mut self, inst: &Instruction, context: Context) -> Lifted {
        let Detail::HardwareRegister { id, offset, width } = inst.detail else { return Err(UNSUPPORTED) };
        let (offset, width) = (u32::from(offset), u32::from(width.min(32 - offset)));
        if inst.op == s_setreg_b32 {
            let value = self.read(&inst.src[0]);
            return match id {
                MODE if self.generation.is_gfx9() && offset + width > GFX9_MODE_BITS => {
                    Err("only the floating-point fields of MODE can be written")
                }
                MODE => self.change_mode(u32::MAX >> (32 - width) << offset, value, context),
                // Scratch is the lane's own, wherever the kernel puts it.
                FLAT_SCR_LO | FLAT_SCR_HI => Ok(()),
                SCHED_MODE if self.generation.is_gfx12() => Ok(()),
                _ => Err("this hardware register cannot be written"),
            };
        }
        let whole = match id {
            MODE => self.mode(),
            SH_MEM_BASES if !self.generation.is_gfx12() => {
                self.b32(launch::SHARED_APERTURE | launch::PRIVATE_APERTURE >> 16)
            }
            // On gfx942 the first is the number of the die.
            FLAT_SCR_LO | FLAT_SCR_HI => self.b32(0),
            // Vulkan does not say where a wave runs, so all are on the first compute unit.
            HW_ID | HW_ID1 => nest!(self, and(input(Input::WaveId), 0xf)),
            SHADER_CYCLES | SHADER_CYCLES_HI if self.generation.is_gfx12() => {
                let time = self.clock(Scope::Wave)?;
                self.uniform_part(time, usize::from(id - SHADER_CYCLES))
            }
            SHADER_CYCLES => {
                let time = self.clock(Scope::Wave)?;
                nest!(self, and(uniform_part(time, 0), 0xf_ffff))
            }
            _ => return Err("this hardware register cannot be read"),
        };
        nest!(self, write(&inst.dst, field(whole, offset, width, false)));
        Ok(())
    }
}
