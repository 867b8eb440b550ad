//! Gives barriers AMD's meaning, where Vulkan's is not enough.
//!
//! On AMD a barrier counts arrivals, from any place in the code, and a wave that has ended no longer counts. Vulkan
//! wants every invocation at the same barrier. Unless that provably holds, or the driver is known to count as AMD does,
//! all waves meet at one shared site instead: when they reach a barrier, when they yield, and again and again once they
//! have ended. There each posts its state in LDS and reads the others', to learn whether it may go on.

use super::analysis::Liveness;
use super::edit::{carry, demote_values, dispatch};
use super::promote_variables;
use crate::ir::{
    Access, Block, Builder, Cfg, Cond, Emit, Exit, Features, Function, Input, Op, Space, Type, Uniformity, Var,
};

const YIELDED: u32 = 0;
const WAITING: u32 = 1;
const ENDED: u32 = 2;

pub fn share_barrier(function: &mut Function, features: &Features) {
    if !needs_site(function, features) {
        return;
    }
    let stops = split_at_stops(function);
    demote_values(function);
    let liveness = Liveness::new(function);
    let [counter, state, round] = [(); 3].map(|()| function.add_var(Type::B32));
    let mut entry = Builder::new(function, Block::ENTRY);
    let zero = entry.b32(0);
    entry.set(round, zero);

    let ends: Vec<Block> =
        Cfg::new(function).order.into_iter().filter(|&block| function[block].exit == Exit::Return).collect();
    let resumes: Vec<Block> = stops.iter().map(|stop| stop.resume).collect();
    let carried = liveness.at_any(&resumes);
    let resume = dispatch(function, counter, &resumes);
    let site = add_site(function, state, round, resume);
    let arrivals =
        stops.iter().map(|stop| (stop.block, stop.state)).chain(ends.into_iter().map(|block| (block, ENDED)));
    for (index, (block, arriving)) in (0..).zip(arrivals) {
        let mut b = Builder::new(function, block);
        let (index, arriving) = (b.b32(index), b.b32(arriving));
        b.set(counter, index);
        b.set(state, arriving);
        function.set_exit(block, Exit::Jump(site));
    }
    // The site's first predecessor is its own retry.
    carry(function, site, &carried, |edge| match edge.checked_sub(1) {
        Some(arrival) => resumes.get(arrival).map_or(&[], |&resume| liveness.at(resume)),
        None => &carried,
    });
    promote_variables(function);
}

/// The LDS that the shared site takes.
pub(super) fn site_bytes(function: &Function) -> u32 {
    8 * function.waves
}

pub(super) fn needs_site(function: &Function, features: &Features) -> bool {
    function.waves > 1 && !all_waves_meet(function, features)
}

fn all_waves_meet(function: &Function, features: &Features) -> bool {
    let holding = |op: Op| {
        function.block_ids().filter(move |&block| function[block].insts.iter().any(|&value| function[value].op == op))
    };
    if holding(Op::Yield).next().is_some() {
        return false;
    }
    let mut barriers = holding(Op::Barrier).peekable();
    features.barriers_count_arrivals || barriers.peek().is_none() || {
        let uniformity = Uniformity::new(function);
        barriers.all(|block| uniformity.all_waves_run(block))
    }
}

/// A block that ends where a barrier or a yield stood.
struct Stop {
    block: Block,
    resume: Block,
    state: u32,
}

fn split_at_stops(function: &mut Function) -> Vec<Stop> {
    let mut stops = Vec::new();
    for mut block in function.block_ids() {
        for value in std::mem::take(&mut function[block].insts) {
            let state = match function[value].op {
                Op::Barrier => WAITING,
                Op::Yield => YIELDED,
                _ => {
                    function[block].insts.push(value);
                    continue;
                }
            };
            let resume = function.add_block();
            function.move_exit(block, resume);
            function.set_exit(block, Exit::Jump(resume));
            stops.push(Stop { block, resume, state });
            block = resume;
        }
    }
    stops
}

fn add_site(function: &mut Function, state: Var, round: Var, resume: Block) -> Block {
    // Two tables take turns, so that a wave can post its next state while another still reads the last.
    let (waves, tables) = (u64::from(function.waves), u64::from(function.shared_bytes.next_multiple_of(4)));
    function.shared_bytes = tables as u32 + site_bytes(function);
    let access = Access { align: 4, ..Access::new(Space::Shared, 4) };
    let [site, decide, done] = [(); 3].map(|()| function.add_block());

    let mut b = Builder::new(function, site);
    let (mine, last) = (b.get(state), b.get(round));
    let table = b.xor(last, 4 * waves);
    b.set(round, table);
    let slot = |b: &mut Builder, wave| {
        let offset = b.shl(wave, 2);
        let offset = b.add(offset, table);
        b.add(offset, tables)
    };
    let (wave, lane) = (b.input(Input::WaveId), b.input(Input::LaneId));
    let (own, is_first) = (slot(&mut b, wave), b.compare(Cond::Eq, lane, 0));
    b.guarded(is_first, |b| b.emit(Op::Store(access), Type::Void, &[own, mine]));
    b.emit(Op::Barrier, Type::Void, &[]);
    let other = b.binary(Op::MinU, lane, waves - 1);
    let other = slot(&mut b, other);
    let theirs = b.emit(Op::Load(access), Type::B32, &[other]);
    let (alive, yielded) =
        (b.compare(Cond::Ne, theirs, u64::from(ENDED)), b.compare(Cond::Eq, theirs, u64::from(YIELDED)));
    let (any_alive, any_yielded) = (b.any(alive), b.any(yielded));

    // A wave that yielded always goes on, and one at a barrier only when no other is still on its way.
    let (only_yielded, not_ended) = (b.b32(YIELDED), b.b32(WAITING));
    let passing = b.select(any_yielded, only_yielded, not_ended);
    let goes_on = b.compare(Cond::LeU, mine, passing);
    function.set_exit(site, Exit::Branch(any_alive, decide, done));
    function.set_exit(decide, Exit::Branch(goes_on, resume, site));
    site
}
