//! Ends a wave that waits for what can no longer come, so that it does not hang the device.
//!
//! On AMD a trap stops every wave of the kernel; here it ends only its own, and others may be waiting for that one. A
//! wave may also wait for a host that has stopped serving its calls. So every so many turns a waiting loop looks at the
//! fault word and at the host's heartbeat.

use rustc_hash::FxHashSet;

use super::promote_variables;
use crate::ir::{
    Access, AtomicOp, Block, Builder, Cfg, Cond, Emit, Exit, Features, Function, Loops, Op, Scope, Space, Type, Value,
    Var, launch,
};

const TURNS_PER_LOOK: u64 = 1024;
/// A tick of the device's clock is 67 ms if that counts nanoseconds. With no clock, a tick is a number of turns.
const CLOCK_TICK_SHIFT: u64 = 26;
const TURNS_TICK_SHIFT: u64 = 22;
/// The ticks with no heartbeat after which a wave gives up. Only those that it sees count, so a pause is one tick.
const PATIENCE: u64 = 256;

/// Whether a wave may wait for another workgroup, or for the host.
pub fn waits_on_memory(function: &Function) -> bool {
    !waiting_loops(function, &Loops::new(function, &Cfg::new(function))).is_empty()
}

/// The headers of the loops that watch device memory. The test is on what a loop holds and not on where values flow,
/// because unoptimised code passes every value through scratch.
fn waiting_loops(function: &Function, loops: &Loops) -> Vec<Block> {
    let mut used = vec![false; function.value_count()];
    function.used().for_each(|value| used[value.index()] = true);
    let (mut watching, mut updating) = (Vec::new(), FxHashSet::default());
    for block in function.block_ids() {
        let Some(header) = loops.around(block).next() else { continue };
        for &value in &function[block].insts {
            let inst = &function[value];
            match inst.op {
                op if !matches!(op.space(), Some(Space::Global | Space::Flat)) => {}
                // A loop that compares with what it last saw needs no other wave to finish.
                Op::Atomic(AtomicOp::CompareSwap, _) if function.as_const(inst.args[2]).is_none() => {
                    updating.insert(header);
                }
                Op::Load(Access { coherent: true, .. }) => watching.push(header),
                Op::Atomic(..) if used[value.index()] => watching.push(header),
                _ => {}
            }
        }
    }
    watching.retain(|header| !updating.contains(header));
    watching.sort_unstable_by_key(|header| header.index());
    watching.dedup();
    watching
}

/// `hostcall` is the word of the launch block that holds the address of the hostcall buffer, if the kernel has one.
pub fn bound_waits(function: &mut Function, hostcall: Option<u32>, features: &Features) {
    let can_trap = function.uses(Op::Word(launch::FAULT_ADDRESS as u32), Type::B32);
    if !can_trap && hostcall.is_none() {
        return;
    }
    let loops = Loops::new(function, &Cfg::new(function));
    let headers = waiting_loops(function, &loops);
    if headers.is_empty() {
        return;
    }
    let states: Vec<[Var; 4]> = headers.iter().map(|_| [(); 4].map(|()| function.add_var(Type::B32))).collect();
    for (&header, state) in headers.iter().zip(&states) {
        for entry in function[header].preds.clone().into_iter().filter(|&pred| !loops.contains(header, pred)) {
            let mut b = Builder::new(function, entry);
            let zero = b.b32(0);
            state.iter().for_each(|&var| b.set(var, zero));
        }
    }
    for (header, state) in headers.into_iter().zip(states) {
        add_look(function, header, state, hostcall, features);
    }
    if hostcall.is_some() {
        end_late_waves(function);
    }
    promote_variables(function);
}

/// Ends the waves that start after a trap. Those that gave up have kept their packets, so none may be left.
fn end_late_waves(function: &mut Function) {
    let [end, body] = [(); 2].map(|()| function.add_block());
    function[body].insts = std::mem::take(&mut function[Block::ENTRY].insts);
    function.move_exit(Block::ENTRY, body);
    let mut b = Builder::new(function, Block::ENTRY);
    let address = b.address_at(launch::FAULT_ADDRESS);
    let fault = watch(&mut b, address);
    let has_trapped = b.compare(Cond::Ne, fault, 0);
    function.set_exit(Block::ENTRY, Exit::Branch(has_trapped, end, body));
}

fn add_look(function: &mut Function, header: Block, state: [Var; 4], hostcall: Option<u32>, features: &Features) {
    let [turns, last_beat, last_tick, silence] = state;
    let [look, end, body] = [(); 3].map(|()| function.add_block());
    let phis = function.phis(header).count();
    function[body].insts = function[header].insts.split_off(phis);
    function.move_exit(header, body);

    let mut b = Builder::new(function, header);
    let turn = b.get(turns);
    let turn = b.add(turn, 1);
    b.set(turns, turn);
    let phase = b.and(turn, TURNS_PER_LOOK - 1);
    let is_due = b.compare(Cond::Eq, phase, 0);

    b.block = look;
    let fault_address = b.address_at(launch::FAULT_ADDRESS);
    let fault = watch(&mut b, fault_address);
    let mut gives_up = b.compare(Cond::Ne, fault, 0);
    if let Some(word) = hostcall {
        let buffer = b.address_at(word as usize);
        let heartbeat = b.add(buffer, launch::HEARTBEAT_OFFSET);
        let (beat, tick) = (watch(&mut b, heartbeat), tick(&mut b, turn, features));
        let [has_beaten, has_ticked] = [(last_beat, beat), (last_tick, tick)].map(|(last, now)| {
            let before = b.get(last);
            b.set(last, now);
            b.compare(Cond::Ne, before, now)
        });
        let (ticks, more, zero) = (b.get(silence), b.zext(has_ticked, Type::B32), b.b32(0));
        let ticks = b.add(ticks, more);
        let ticks = b.select(has_beaten, zero, ticks);
        b.set(silence, ticks);
        let is_silent = b.compare(Cond::Eq, ticks, PATIENCE);
        gives_up = b.or(gives_up, is_silent);

        b.block = end;
        let code = b.b32(launch::TRAP_HOST_SILENT + 1);
        b.guarded(is_silent, |b| b.emit(Op::Store(WORD), Type::Void, &[fault_address, code]));
    }
    function.set_exit(header, Exit::Branch(is_due, look, body));
    function.set_exit(look, Exit::Branch(gives_up, end, body));
}

const WORD: Access = Access { space: Space::Global, bytes: 4, align: 4, coherent: true };

fn watch(b: &mut Builder, address: Value) -> Value {
    let value = b.emit(Op::Load(WORD), Type::B32, &[address]);
    b.agreed(value)
}

fn tick(b: &mut Builder, turn: Value, features: &Features) -> Value {
    if !features.device_clock {
        return b.shr(turn, TURNS_TICK_SHIFT);
    }
    let time = b.emit(Op::Clock(Scope::Device), Type::B64, &[]);
    let low = b.part(time, 0);
    let tick = b.shr(low, CLOCK_TICK_SHIFT);
    b.agreed(tick)
}
