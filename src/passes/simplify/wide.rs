//! Rebuilds 64-bit values from their halves and carries, and reads the launch block at known offsets as words.
//!
//! The low half of 64-bit arithmetic is always written as 32-bit arithmetic. So it is the very value that the machine code
//! computed, and a pair of halves is recognised by comparing the two.

use super::Folder;
use crate::ir::{Access, Emit, Function, Input, Inst, Op, Space, Type, Value, launch};

#[inline]
pub fn simplify(folder: &mut Folder, inst: &Inst) -> Option<Value> {
    match (inst.op, inst.args.as_slice()) {
        (Op::Part(index), &[whole]) => part(folder, whole, index),
        (Op::Concat, words) => concat(folder, words, inst.ty),
        (Op::Narrow, &[wide]) => {
            let [narrow] = folder.function.matches(wide, Op::Zext)?;
            (folder.ty(narrow) == Type::B16).then_some(narrow)
        }
        (Op::Add, &[a, b]) if inst.ty == Type::B32 => high_sum(folder, a, b).or_else(|| high_sum(folder, b, a)),
        (Op::Load(access), &[address]) => read_launch_block(folder, access, address),
        _ => None,
    }
}

fn part(folder: &mut Folder, whole: Value, index: u8) -> Option<Value> {
    let Inst { op, args, guard, .. } = folder.function[whole].clone();
    match (op, args.as_slice(), index) {
        (Op::Undef, ..) | (Op::Zext, _, 1) => Some(folder.b32(0)),
        (Op::Concat, words, _) => Some(words[usize::from(index)]),
        (Op::Zext | Op::Sext, &[low], 0) if folder.ty(low) == Type::B32 => Some(low),
        (Op::Add | Op::Sub | Op::Mul, &[a, b], 0) if guard.is_none() => {
            let lows = [a, b].map(|whole| folder.low_half(whole));
            Some(folder.op(op, &lows))
        }
        (Op::Shl, &[a, count], 0)
            if guard.is_none() && folder.function.as_const(count).is_some_and(|count| count < 32) =>
        {
            let low = folder.low_half(a);
            Some(folder.shl(low, count))
        }
        _ => None,
    }
}

impl Folder<'_> {
    /// Remembered, because each link of a chain of additions asks for the low half of all before it.
    fn low_half(&mut self, whole: Value) -> Value {
        if let Some(&(low, home)) = self.low_halves.get(&whole)
            && self.cfg.dominators.dominates(home, self.block)
        {
            return low;
        }
        let low = self.guarded(None, |folder| folder.part(whole, 0));
        self.low_halves.insert(whole, (low, self.block));
        low
    }
}

fn concat(folder: &mut Folder, words: &[Value], ty: Type) -> Option<Value> {
    if let Some([whole]) = folder.function.matches(words[1], Op::Part(1))
        && folder.ty(whole) == ty
        && (2..).zip(&words[2..]).all(|(index, &word)| folder.function.matches(word, Op::Part(index)) == Some([whole]))
        && folder.low_half(whole) == words[0]
    {
        return Some(whole);
    }
    match *words {
        [low, high] if folder.function.as_const(high) == Some(0) => Some(folder.zext(low, ty)),
        [low, high] if is_sign_of(folder.function, high, low) => Some(folder.sext(low, ty)),
        _ => None,
    }
}

fn is_sign_of(function: &Function, high: Value, low: Value) -> bool {
    function.matches(high, Op::Sar).is_some_and(|[value, count]| value == low && function.as_const(count) == Some(31))
}

/// Whether two words look like the halves of one value.
fn belong_together(folder: &mut Folder, low: Value, high: Value) -> bool {
    let function = &*folder.function;
    match (function[low].op, function[high].op) {
        (_, Op::Part(1)) => folder.low_half(function[high].args[0]) == low,
        (Op::Const(_), Op::Const(_)) => true,
        (Op::Word(first), Op::Word(second)) => second == first + 1,
        (Op::Part(2), Op::Part(3)) => function[low].args == function[high].args,
        _ => is_sign_of(function, high, low),
    }
}

/// `highs + carry(a, b)` is the high half of a 64-bit sum, however the halves are paired.
fn high_sum(folder: &mut Folder, highs: Value, carry: Value) -> Option<Value> {
    let [carry] = folder.function.matches(carry, Op::Zext)?;
    let [a, b] = folder.function.matches(carry, Op::Carry)?;
    let zero = folder.b32(0);
    let [p, q] = folder.function.matches(highs, Op::Add).unwrap_or([highs, zero]);
    let mut fit = |p, q| u8::from(belong_together(folder, a, p)) + u8::from(belong_together(folder, b, q));
    let (p, q) = if fit(q, p) > fit(p, q) { (q, p) } else { (p, q) };
    let (a, b) = (folder.concat(&[a, p]), folder.concat(&[b, q]));
    let sum = folder.add(a, b);
    Some(folder.part(sum, 1))
}

fn read_launch_block(folder: &mut Folder, access: Access, address: Value) -> Option<Value> {
    let (base, offset) = folder.function.split_offset(address);
    if folder.function[base].op != Op::Input(Input::LaunchBlock) {
        return None;
    }
    let offset = usize::from(u16::try_from(offset).ok()?);
    let (first, skipped) = (offset / 4, if access.space == Space::Constant { 0 } else { offset as u64 % 4 });
    let bytes = u64::from(access.bytes);
    let word = |folder: &mut Folder, index: usize| match index.checked_sub(launch::APERTURES) {
        Some(0) => folder.b32(launch::SHARED_APERTURE),
        Some(1) => folder.b32(launch::PRIVATE_APERTURE),
        _ => folder.word(index),
    };
    let mut words = Vec::new();
    for index in first..first + bytes.div_ceil(4) as usize {
        let low = word(folder, index);
        let mut bits = folder.shr(low, 8 * skipped);
        if skipped + bytes.min(4) > 4 {
            let high = word(folder, index + 1);
            let high = folder.shl(high, 32 - 8 * skipped);
            bits = folder.or(bits, high);
        }
        words.push(folder.and(bits, (1 << (8 * bytes.min(4))) - 1));
    }
    Some(folder.concat(&words))
}
