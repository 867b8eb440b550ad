//! Holds back each access that leaves valid memory, and logs it. [`crate::ir::check`] has the layouts.
//!
//! Drivers compile memory accesses slowly, so a site does no logging of its own. Each lane keeps its first bad load and
//! its first bad write in values, and logs those when its wave ends.
//!
//! Compilers widen a load where its alignment makes that harmless, so only the bytes that the kernel uses must be valid.

use super::analysis::{hostcall_addresses, used_bits};
use super::edit::rewrite;
use super::promote_variables;
use crate::ir::check::*;
use crate::ir::{
    Access, AtomicOp, Block, Builder, Cond, Emit, Exit, Function, Input, Inst, Op, Space, Type, Value, Var, launch,
};

/// A lane's first fault of one kind.
#[derive(Clone, Copy)]
struct Fault {
    /// The site's number from 1, or 0 for none.
    site: Var,
    address: Var,
}

/// Checks the accesses that have an origin. `hostcall` is the word of the launch block that holds the address of the
/// hostcall buffer, if the kernel has one.
pub fn check_accesses(function: &mut Function, hostcall: Option<u32>, sites: &mut Vec<Site>) {
    let used = used_bits(function);
    let with_host = hostcall.map(|word| hostcall_addresses(function, word)).unwrap_or_default();
    let mut found = vec![None; function.value_count()];
    for value in function.placed().filter(|&value| function[value].origin != 0) {
        let address = function[value].args[0];
        let in_block = function[function.split_offset(address).0].op == Op::Input(Input::LaunchBlock);
        if !in_block && !with_host.contains(&address) {
            found[value.index()] = site(&function[value], used[value.index()]);
        }
    }
    if found.iter().all(Option::is_none) {
        return;
    }

    let faults = [(); 2].map(|()| Fault { site: function.add_var(Type::B32), address: function.add_var(Type::B64) });
    let (log, root) = Builder::at_top(function, |b| begin(b, faults));
    rewrite(function, |b, value| {
        let site = (*found.get(value.index())?)?;
        sites.push(site);
        let inst = b.function[value].clone();
        // The heap grows while a kernel that calls the host runs.
        let coherent = hostcall.is_some() && site.touch != Touch::ScalarLoad;
        let (address, valid) = test(b, &inst, site.bytes.into(), Table { root, coherent });
        Some(b.guarded(None, |b| {
            let guard = inst.guard.unwrap_or_else(|| b.bool(true));
            let (allowed, invalid) = (b.and(guard, valid), b.not(valid));
            let refused = b.and(guard, invalid);
            faults[usize::from(inst.op.has_effect())].note(b, refused, sites.len() as u32, address);
            let result = b.place(Inst { guard: Some(allowed), ..inst.clone() });
            let words: Vec<Value> = (0..inst.ty.bits() as usize / 32).map(|index| b.part(result, index)).collect();
            let words: Vec<Value> = words.into_iter().map(|word| b.select(allowed, word, 0)).collect();
            if words.is_empty() { result } else { b.concat(&words) }
        }))
    });

    let end = function.add_block();
    for block in function.block_ids().filter(|&block| block != end) {
        if function[block].exit == Exit::Return && (block == Block::ENTRY || !function[block].preds.is_empty()) {
            function.set_exit(block, Exit::Jump(end));
        }
    }
    faults.into_iter().for_each(|fault| fault.log(&mut Builder::new(function, end), log));
    promote_variables(function);
}

fn site(inst: &Inst, used: u128) -> Option<Site> {
    inst.op.space().filter(|&space| space != Space::Scratch)?;
    let (touch, bytes) = match inst.op {
        Op::Load(Access { space, bytes, .. }) => {
            let used = used & u128::MAX >> (128 - 8 * u32::from(bytes));
            let touch = if space == Space::Constant { Touch::ScalarLoad } else { Touch::Load };
            (touch, (used.checked_ilog2().unwrap_or(0) / 8 + 1) as u8)
        }
        Op::Store(access) => (Touch::Store, access.bytes),
        Op::Atomic(..) => (Touch::Atomic, (inst.ty.bits() / 8) as u8),
        _ => return None,
    };
    Some(Site { origin: inst.origin, touch, bytes })
}

/// Clears the faults, and gives the addresses of the log and of the table's root.
fn begin(b: &mut Builder, faults: [Fault; 2]) -> (Value, Value) {
    for (var, ty) in faults.into_iter().flat_map(|fault| [(fault.site, Type::B32), (fault.address, Type::B64)]) {
        let zero = b.constant(ty, 0);
        b.set(var, zero);
    }
    let log = b.address_at(launch::CHECK_LOG_ADDRESS);
    // The masks show the alignment, so that no pass tests it.
    let log = b.and(log, !(RECORD_BYTES - 1));
    let root = b.emit(Op::Load(Access::new(Space::Constant, 8)), Type::B64, &[log]);
    (log, b.and(root, !7))
}

/// An access's address in flat form, and whether it is valid.
fn test(b: &mut Builder, inst: &Inst, bytes: u64, table: Table) -> (Value, Value) {
    let address = inst.args[0];
    match inst.op.space() {
        Some(Space::Shared) => {
            let aperture = b.b32(launch::SHARED_APERTURE);
            (b.concat(&[address, aperture]), fits_lds(b, address, bytes))
        }
        // A scalar load has no narrow form, so one byte of its last word is enough.
        Some(Space::Constant) => {
            let address = b.and(address, !3);
            (address, table.allows(b, address, (bytes - 1) / 4 * 4 + 1))
        }
        Some(Space::Flat) => {
            let (low, high) = (b.part(address, 0), b.part(address, 1));
            let (is_shared, fits) =
                (b.compare(Cond::Eq, high, u64::from(launch::SHARED_APERTURE)), fits_lds(b, low, bytes));
            let is_private = b.compare(Cond::Eq, high, u64::from(launch::PRIVATE_APERTURE));
            let has_scratch = b.function.scratch_bytes > 0;
            let has_scratch = b.bool(has_scratch);
            let valid = [b.and(is_shared, fits), b.and(is_private, has_scratch)];
            let in_memory = table.allows(b, address, bytes);
            (address, valid.into_iter().fold(in_memory, |any, valid| b.or(any, valid)))
        }
        _ => (address, table.allows(b, address, bytes)),
    }
}

/// The bound is what the launch asked for, which the variant has rounded up.
fn fits_lds(b: &mut Builder, address: Value, bytes: u64) -> Value {
    if b.function.shared_bytes == 0 {
        return b.bool(false);
    }
    let (size, start) = (b.word(launch::PACKET_LDS_BYTES), b.binary(Op::MinU, address, 1 << 30));
    let end = b.add(start, bytes);
    b.compare(Cond::LeU, end, size)
}

#[derive(Clone, Copy)]
struct Table {
    root: Value,
    coherent: bool,
}

impl Table {
    fn entry(self, b: &mut Builder, array: Value, index: Value, bytes: u8) -> Value {
        let offset = b.shl(index, u64::from(bytes.ilog2()));
        let offset = b.zext(offset, Type::B64);
        let address = b.add(array, offset);
        let access = Access { coherent: self.coherent, ..Access::new(Space::Constant, bytes) };
        b.emit(Op::Load(access), Type::of_bytes(bytes.into()), &[address])
    }

    fn allows(self, b: &mut Builder, address: Value, bytes: u64) -> Value {
        let (low, high) = (b.part(address, 0), b.part(address, 1));
        let index = b.add(high, u64::from(ROOT_BIAS));
        let index = b.binary(Op::MinU, index, u64::from(ROOT_LAST));
        let (leaf, page) = (self.entry(b, self.root, index, 8), b.shr(low, u64::from(PAGE_BYTES.ilog2())));
        let entry = self.entry(b, leaf, page, 4);
        let (first, limit, start) = (b.and(entry, 0xffff), b.shr(entry, 16), b.and(low, PAGE_BYTES - 1));
        let end = b.add(start, bytes);
        let (starts_inside, ends_inside) = (b.compare(Cond::LeU, first, start), b.compare(Cond::LeU, end, limit));
        b.and(starts_inside, ends_inside)
    }
}

impl Fault {
    fn note(self, b: &mut Builder, refused: Value, site: u32, address: Value) {
        let earlier = b.get(self.site);
        let is_clean = b.compare(Cond::Eq, earlier, 0);
        let is_first = b.and(is_clean, refused);
        for (var, new) in [(self.site, b.b32(site)), (self.address, address)] {
            let old = b.get(var);
            let kept = b.select(is_first, new, old);
            b.set(var, kept);
        }
    }

    /// Counts the lane in its site's record. The first to arrive there describes its fault.
    fn log(self, b: &mut Builder, log: Value) {
        let (site, address, launched) = (b.get(self.site), b.get(self.address), b.input(Input::Launched));
        let has_site = b.compare(Cond::Ne, site, 0);
        let has_fault = b.and(has_site, launched);
        let offset = b.shl(site, u64::from(RECORD_BYTES.ilog2()));
        let offset = b.zext(offset, Type::B64);
        let record = b.add(log, offset);
        let args = [b.add(record, RECORD_THREADS), b.b32(1)];
        let before = b.guarded(has_fault, |b| b.emit(Op::Atomic(AtomicOp::Add, Space::Global), Type::B32, &args));
        let none_before = b.compare(Cond::Eq, before, 0);
        let is_first = b.and(has_fault, none_before);

        let mut words = vec![b.part(address, 0), b.part(address, 1), b.item_index()];
        for (axis, group) in [Input::GroupX, Input::GroupY, Input::GroupZ].into_iter().enumerate() {
            let (index, base) = (b.input(group), b.word(launch::GROUP_BASE + axis));
            words.push(b.add(index, base));
        }
        for (at, piece) in (RECORD_FAULT..).step_by(16).zip(words.chunks(4)) {
            let args = [b.add(record, at), b.concat(piece)];
            let store = Op::Store(Access::new(Space::Global, 4 * piece.len() as u8));
            b.guarded(is_first, |b| b.emit(store, Type::Void, &args));
        }
    }
}
