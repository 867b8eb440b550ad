//! Rebuilds 64-bit values from their halves and carries, and reads the launch block at known offsets as words.

use super::Folder;
use crate::ir::{Access, Emit, Function, Input, Inst, Op, Space, Type, Value, launch};

/// How far along a chain of additions a low half is followed.
const MAX_CHAIN: u32 = 64;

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
    let function = &*folder.function;
    match (function[whole].op, function[whole].args.as_slice()) {
        (Op::Undef, _) => Some(folder.b32(0)),
        (Op::Concat, words) => Some(words[usize::from(index)]),
        (Op::Zext | Op::Sext, &[low]) if index == 0 && function[low].ty == Type::B32 => Some(low),
        (Op::Zext, _) if index == 1 => Some(folder.b32(0)),
        _ => None,
    }
}

fn concat(folder: &mut Folder, words: &[Value], ty: Type) -> Option<Value> {
    let function = &*folder.function;
    if let Some([whole]) = function.matches(words[1], Op::Part(1))
        && function[whole].ty == ty
        && is_low_half(function, words[0], whole, MAX_CHAIN)
        && (2..).zip(&words[2..]).all(|(index, &word)| function.matches(word, Op::Part(index)) == Some([whole]))
    {
        return Some(whole);
    }
    match *words {
        [low, high] if function.as_const(high) == Some(0) => Some(folder.zext(low, ty)),
        [low, high] if is_sign_of(function, high, low) => Some(folder.sext(low, ty)),
        _ => None,
    }
}

fn is_sign_of(function: &Function, high: Value, low: Value) -> bool {
    function.matches(high, Op::Sar).is_some_and(|[value, count]| value == low && function.as_const(count) == Some(31))
}

fn is_low_half(function: &Function, low: Value, whole: Value, depth: u32) -> bool {
    if function.matches(low, Op::Part(0)) == Some([whole]) {
        return true;
    }
    match (function[whole].op, function[whole].args.as_slice()) {
        (Op::Const(bits), _) => function.as_const(low) == Some(bits & Type::B32.ones()),
        (Op::Concat | Op::Zext | Op::Sext, args) => args[0] == low,
        (Op::Add, &[a, b]) if depth > 0 => {
            let halves = |low, whole| is_low_half(function, low, whole, depth / 2);
            let is_zero = |whole: Value| function.as_const(whole).is_some_and(|bits| bits as u32 == 0);
            let sum = |[x, y]: [Value; 2]| {
                // The shallow test first: in a chain, one side of each sum is simple.
                [(x, a, y, b), (y, b, x, a), (x, b, y, a), (y, a, x, b)].into_iter().any(|(simple, of, chain, rest)| {
                    is_low_half(function, simple, of, 0) && is_low_half(function, chain, rest, depth - 1)
                }) || depth == MAX_CHAIN && (halves(x, a) && halves(y, b) || halves(x, b) && halves(y, a))
            };
            function.matches(low, Op::Add).is_some_and(sum) || is_zero(b) && halves(low, a)
        }
        _ => false,
    }
}

/// Whether two words look like the halves of one value.
fn belong_together(function: &Function, low: Value, high: Value) -> bool {
    match (function[low].op, function[high].op) {
        (_, Op::Part(1)) => is_low_half(function, low, function[high].args[0], MAX_CHAIN),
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
    let function = &*folder.function;
    let [p, q] = function.matches(highs, Op::Add).unwrap_or([highs, zero]);
    let fit = |p, q| u8::from(belong_together(function, a, p)) + u8::from(belong_together(function, b, q));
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
