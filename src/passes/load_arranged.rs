//! Loads a matrix from LDS straight into the layout that it is moved to.
//!
//! A lane that would ask another for a word that the other has loaded works out the other's address, and loads the
//! word itself. That takes no shuffle, and leaves out the copy that each half of a wave has of a factor.

use rustc_hash::FxHashMap;

use super::analysis::groups;
use super::edit::{Anchor, Forwarding, Insertions};
use super::expand_arrangements::{Moves, lane_has, old_bits};
use crate::ir::matrix::lane_from;
use crate::ir::{Access, Emit, Function, Input, Inst, Op, Space, Type, Uniformity, Value};

/// Enough for the operations that pack bytes into a word.
const MOST_DEPTH: u32 = 8;

pub fn load_arranged(function: &mut Function) {
    let roots: Vec<_> = function.placed().filter(|&value| matches!(function[value].op, Op::Arrange(..))).collect();
    if roots.is_empty() {
        return;
    }
    let uniformity = Uniformity::new(function);
    let mut pass = Pass { uniformity, out: Insertions::new(function), loads: FxHashMap::default() };
    let mut forwarding = Forwarding::default();
    for root in roots {
        let Inst { op: Op::Arrange(permutation, register), args, .. } = pass.out.function[root].clone() else {
            continue;
        };
        let moves = Moves::new(permutation, pass.out.function.wave_size);
        let choices: Vec<_> = moves.lane_from_register.iter().enumerate().map(|(at, &(_, old))| (at, old)).collect();
        let first = old_bits(&moves.register_from_register, register.into());
        let group: Vec<_> = (0..1 << choices.len()).map(|choice| args[first | old_bits(&choices, choice)]).collect();
        let source = Source {
            choosers: moves.lane_from_register.iter().map(|&(new, _)| new).collect(),
            flipped: old_bits(&moves.register_from_lane, register.into()),
            moves: moves.lane_from_lane,
        };
        if let Some(word) = pass.gather(&group, &source, Anchor::After(root), MOST_DEPTH) {
            forwarding.insert(root, word);
        }
    }
    pass.out.finish();
    forwarding.apply(function);
}

/// Which value of a group each lane wants, and from which lane.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Source {
    /// The bits of the lane's number that make up the index in the group.
    choosers: Vec<usize>,
    /// The arguments of [`lane_from`].
    moves: Vec<(usize, usize)>,
    flipped: usize,
}

/// A load, and a word's index in it.
type Loaded = (Value, u8);

struct Pass<'a> {
    uniformity: Uniformity,
    out: Insertions<'a>,
    loads: FxHashMap<(Vec<Loaded>, Source), Value>,
}

impl Pass<'_> {
    /// What the source picks from a group, if all of it is made alike from loads.
    fn gather(&mut self, group: &[Value], source: &Source, user: Anchor, depth: u32) -> Option<Value> {
        if let Some(shared) = groups::common(group).filter(|&value| self.uniformity.is_uniform(value)) {
            return Some(shared);
        }
        let function = &*self.out.function;
        let loaded = |&value: &Value| match function[value].op {
            Op::Load(_) if function[value].ty == Type::B32 => Some((value, 0)),
            Op::Part(index) => Some((function[value].args[0], index)),
            _ => None,
        };
        if let Some(words) = group.iter().map(loaded).collect::<Option<Vec<_>>>() {
            return self.load(&words, source);
        }
        let Inst { op, ty, .. } = function[group[0]];
        let arguments = groups::arguments(function, group).filter(|_| groups::is_lanewise(op) && ty <= Type::B32)?;
        let args = arguments.iter().map(|argument| self.gather(argument, source, user, depth.checked_sub(1)?));
        let args: Vec<_> = args.collect::<Option<_>>()?;
        self.out.anchor = user;
        Some(self.out.emit(op, ty, &args))
    }

    /// One load in place of a group's, where the last of those stands. It is as wide as other registers may share.
    fn load(&mut self, words: &[Loaded], source: &Source) -> Option<Value> {
        let function = &*self.out.function;
        let loads: Vec<_> = words.iter().map(|&(load, _)| load).collect();
        let model = function[loads[0]].clone();
        let Op::Load(access @ Access { space: Space::Shared, coherent: false, bytes: 1 | 2 | 4 | 8 | 16, .. }) =
            model.op
        else {
            return None;
        };
        groups::arguments(function, &loads)?;
        let (block, first, last) = self.out.span(&loads)?;
        if function[block].insts[first..last].iter().any(|&between| function[between].op.has_effect()) {
            return None;
        }
        self.out.anchor = Anchor::After(function[block].insts[last]);

        let index = words[0].1;
        let differences = words.iter().fold(access.bytes.div_ceil(4), |bits, &(_, other)| bits | other ^ index);
        let width = 1 << differences.trailing_zeros();
        let key = (words.iter().map(|&(load, at)| (load, at / width * width)).collect::<Vec<_>>(), source.clone());
        let load = self.loads.get(&key).copied().unwrap_or_else(|| {
            let address = self.address(&key.0, source);
            let bytes = access.bytes.min(4 * width);
            let op = Op::Load(Access { bytes, align: access.align.min(bytes), ..access });
            self.out.place(Inst { origin: model.origin, ..Inst::new(op, Type::of_bytes(bytes.into()), &[address]) })
        });
        self.loads.insert(key, load);
        Some(self.out.part(load, usize::from(index % width)))
    }

    /// The constant part is added last, so that the loads of neighbouring matrices share the rest.
    fn address(&mut self, words: &[Loaded], source: &Source) -> Value {
        let split = |&(load, index): &Loaded| {
            let (base, offset) = self.out.function.split_offset(self.out.function[load].args[0]);
            (base, offset + 4 * u64::from(index))
        };
        let parts: Vec<_> = words.iter().map(split).collect();
        let lane = lane_from(&mut self.out, source.moves.iter().copied(), source.flipped);
        let mut seen = FxHashMap::default();
        let mut choices = Vec::new();
        for &(base, offset) in &parts {
            let base = self.in_lane(base, lane, &mut seen);
            choices.push(self.out.add(base, offset.wrapping_sub(parts[0].1)));
        }
        for &bit in &source.choosers {
            let is_odd = lane_has(&mut self.out, bit);
            choices = choices.chunks(2).map(|pair| self.out.select(is_odd, pair[1], pair[0])).collect();
        }
        self.out.add(choices[0], parts[0].1)
    }

    /// A value as another lane has it. Arithmetic is done again, since a driver takes that out of loops.
    fn in_lane(&mut self, value: Value, lane: Value, seen: &mut FxHashMap<Value, Value>) -> Value {
        if let Some(known) = seen.get(&value).copied().or(self.uniformity.is_uniform(value).then_some(value)) {
            return known;
        }
        let mut inst = self.out.function[value].clone();
        let is_word = |arg: &Value| self.out.function[*arg].ty == Type::B32;
        let new = if inst.op == Op::Input(Input::LaneId) {
            lane
        } else if groups::is_lanewise(inst.op) && inst.guard.is_none() && inst.args.iter().all(is_word) {
            inst.map_operands(|arg| self.in_lane(arg, lane, seen));
            self.out.place(inst)
        } else {
            self.out.op(Op::Shuffle, &[value, lane])
        };
        seen.insert(value, new);
        new
    }
}
