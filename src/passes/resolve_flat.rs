//! Turns flat accesses into accesses to global memory, LDS or scratch.

use super::edit::rewrite;
use crate::ir::{Access, Builder, Cond, Emit, Function, Input, Op, Space, Type, Value, launch};

/// Resolves the accesses whose address shows where it points.
pub fn resolve_flat(function: &mut Function) {
    if !has_flat(function) {
        return;
    }
    rewrite(function, |builder, value| {
        let inst = &builder.function[value];
        let space = origin(builder.function, *inst.args.first().filter(|_| inst.op.space() == Some(Space::Flat))?)?;
        Some(reissue(builder, value, space))
    });
}

/// Splits each remaining access into one for every space that the kernel has, guarded by a test of the aperture.
pub fn split_flat(function: &mut Function) {
    if !has_flat(function) {
        return;
    }
    let apertures = [
        (Space::Shared, launch::SHARED_APERTURE, function.shared_bytes),
        (Space::Scratch, launch::PRIVATE_APERTURE, function.scratch_bytes),
    ];
    rewrite(function, |b, value| {
        b.function[value].op.space().filter(|&space| space == Space::Flat)?;
        let inst = b.function[value].clone();
        let mut remaining = inst.guard.unwrap_or_else(|| b.bool(true));
        b.guarded(None, |b| {
            let high = b.part(inst.args[0], 1);
            let mut results = Vec::new();
            for (space, aperture, _) in apertures.into_iter().filter(|&(.., bytes)| bytes > 0) {
                // Compilers send no atomic to scratch.
                if space == Space::Scratch && matches!(inst.op, Op::Atomic(..)) {
                    continue;
                }
                let inside = b.compare(Cond::Eq, high, u64::from(aperture));
                let (guard, outside) = (b.and(remaining, inside), b.not(inside));
                remaining = b.and(remaining, outside);
                results.push((inside, b.guarded(guard, |b| reissue(b, value, space))));
            }
            let global = b.guarded(remaining, |b| reissue(b, value, Space::Global));
            let wanted = results.into_iter().filter(|_| inst.ty != Type::Void);
            Some(wanted.fold(global, |other, (inside, result)| b.select(inside, result, other)))
        })
    });
}

fn has_flat(function: &Function) -> bool {
    function.has(|inst| inst.op.space() == Some(Space::Flat))
}

fn origin(function: &Function, address: Value) -> Option<Space> {
    let of_high = |high: u64| match high as u32 {
        launch::SHARED_APERTURE => Space::Shared,
        launch::PRIVATE_APERTURE => Space::Scratch,
        _ => Space::Global,
    };
    match (function[address].op, function[address].args.as_slice()) {
        (Op::Const(bits), _) => Some(of_high(bits >> 32)).filter(|&space| space != Space::Global),
        (Op::Input(Input::Image | Input::LaunchBlock), _) => Some(Space::Global),
        (Op::Concat, &[_, high]) if is_below_apertures(function, high) => Some(Space::Global),
        (Op::Concat, &[_, high]) => function.as_const(high).map(of_high).filter(|&space| space != Space::Global),
        (Op::Add, &[base, offset]) | (Op::Add, &[offset, base]) if is_offset(function, offset) => {
            origin(function, base)
        }
        _ => None,
    }
}

/// The base of a buffer has 48 bits.
fn is_below_apertures(function: &Function, high: Value) -> bool {
    function.matches(high, Op::And).is_some_and(|[_, mask]| function.as_const(mask).is_some_and(|mask| mask <= 0xffff))
}

/// Whether a 64-bit value is too small to lead from one aperture to another.
fn is_offset(function: &Function, value: Value) -> bool {
    match (function[value].op, function[value].args.as_slice()) {
        (Op::Const(bits), _) => i32::try_from(bits as i64).is_ok(),
        (Op::Zext | Op::Sext, _) => true,
        (Op::Shl, &[index, count]) => {
            matches!(function[index].op, Op::Zext | Op::Sext)
                && function.as_const(count).is_some_and(|count| count < 16)
        }
        _ => false,
    }
}

/// Emits the same access in another space.
fn reissue(builder: &mut Builder, value: Value, space: Space) -> Value {
    let mut inst = builder.function[value].clone();
    if space != Space::Global {
        let (base, offset) = builder.function.split_offset(inst.args[0]);
        inst.args[0] = builder.guarded(None, |builder| {
            let low = builder.part(base, 0);
            builder.add(low, offset)
        });
    }
    let moved = |access: Access| Access { space, coherent: access.coherent && space != Space::Scratch, ..access };
    let op = match inst.op {
        Op::Load(access) => Op::Load(moved(access)),
        Op::Store(access) => Op::Store(moved(access)),
        Op::Atomic(op, _) => Op::Atomic(op, space),
        other => other,
    };
    let new = builder.emit(op, inst.ty, &inst.args);
    builder.function[new].origin = inst.origin;
    new
}
