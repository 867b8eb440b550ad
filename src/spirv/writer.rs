//! The writer's state: where each IR value is, and in which SPIR-V type.
//!
//! A value is an unsigned integer, unless a float operation made it; a use that wants the other kind casts it. Values
//! that leave a loop go through variables, which the driver turns back into SSA form.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::Op as S;

use super::Error;
use super::arithmetic::{gives_float, takes_float};
use super::flow::Open;
use super::image::Descriptors;
use super::matrix::Product;
use super::memory::Memory;
use super::module::{Id, Module};
use super::phis::Phis;
use crate::ir::{Block, Features, Function, Loops, Op, Type, Uniformity, Users, Value};

pub struct Writer<'a> {
    pub function: &'a Function,
    pub features: &'a Features,
    pub out: Module,
    pub memory: Memory,
    pub descriptors: Descriptors,
    pub phis: Phis,
    pub product: Option<Product>,
    /// The lanes that each invocation holds.
    pub slots: usize,
    /// The block that is being written.
    pub block: Block,
    pub scopes: Vec<Open>,
    /// The variable that holds the target of a jump out of several scopes.
    pub jump: Id,
    /// In [pinned](super::nesting) code, a word that is not zero, though the driver cannot know it.
    pub pin: Option<Id>,
    /// One for a uniform value, else one for each slot.
    pub ids: Vec<SmallVec<[Id; 4]>>,
    pub use_counts: Vec<u32>,
    /// The lane number of each slot.
    pub lanes: Vec<Id>,
    /// Whether this invocation is not idle, if some are.
    pub holds_lanes: Option<Id>,
    /// The variables that hold the latest reading of the subgroup's clock and of the device's.
    pub clocks: [Option<Id>; 2],
    uniformity: Uniformity,
    loops: &'a Loops,
    floats: Vec<bool>,
    /// The innermost loop of each value that is used outside it.
    leaves: Vec<Option<Block>>,
    saved: FxHashMap<(Value, usize), Id>,
}

impl<'a> Writer<'a> {
    pub fn new(function: &'a Function, features: &'a Features, loops: &'a Loops) -> Self {
        let count = function.value_count();
        let homes = function.homes();
        let (mut use_counts, mut leaves) = (vec![0; count], vec![None; count]);
        let mut floats: Vec<bool> = function.values().map(|value| gives_float(function[value].op)).collect();
        let mut note = |value: Value, place: Block, as_float: bool| {
            use_counts[value.index()] += 1;
            let home = loops.around(homes[value.index()]).next();
            if home.is_some_and(|header| !loops.contains(header, place)) {
                leaves[value.index()] = home;
            }
            // A driver may flush a denormal or quieten a NaN as it negates, which only float arithmetic cannot see.
            if matches!(function[value].op, Op::FNeg | Op::FAbs) && !as_float {
                floats[value.index()] = false;
            }
        };
        let mut block_ids: Vec<Block> = function.block_ids().collect();
        block_ids.retain(|&block| block == Block::ENTRY || !function[block].preds.is_empty());
        for block in block_ids {
            for inst in function[block].insts.iter().map(|&value| &function[value]) {
                for (at, operand) in inst.operands().enumerate() {
                    let place = if inst.op == Op::Phi { function[block].preds[at] } else { block };
                    note(operand, place, takes_float(inst.op));
                }
            }
            function[block].exit.condition().into_iter().for_each(|condition| note(condition, block, false));
        }
        // -|x| is two operations, and the inner one is float if the outer one is.
        let is_abs = |value: Value| matches!(function[value].op, Op::FAbs);
        let users = Users::among(function, function.placed().filter(|&user| function[user].has_operand(is_abs)));
        for value in function.placed().filter(|&value| is_abs(value)) {
            let float_use =
                |user: Value| takes_float(function[user].op) || function[user].op == Op::FNeg && floats[user.index()];
            floats[value.index()] = users.of(value).all(float_use);
        }
        Self {
            function,
            features,
            out: Module::default(),
            descriptors: Descriptors::default(),
            product: None,
            memory: Memory::new(function),
            slots: (function.wave_size / features.subgroup_size).max(1) as usize,
            block: Block::ENTRY,
            scopes: Vec::new(),
            jump: 0,
            pin: None,
            ids: vec![SmallVec::new(); count],
            use_counts,
            lanes: Vec::new(),
            holds_lanes: None,
            clocks: [None; 2],
            uniformity: Uniformity::new(function),
            loops,
            floats,
            leaves,
            saved: FxHashMap::default(),
            phis: Phis::new(function),
        }
    }

    pub fn slots_of(&self, value: Value) -> Range<usize> {
        0..if self.is_uniform(value) { 1 } else { self.slots }
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        self.uniformity.is_uniform(value)
    }

    pub fn is_float(&self, value: Value) -> bool {
        self.floats[value.index()]
    }

    pub fn bits_type(&mut self, ty: Type) -> Id {
        match ty {
            Type::Void | Type::Bool => self.out.bool(),
            Type::B16 | Type::B32 | Type::B64 => self.out.uint(ty.bits()),
            Type::B96 | Type::B128 => self.out.words(ty.bits() / 32),
        }
    }

    pub fn type_of(&mut self, value: Value) -> Id {
        let ty = self.function[value].ty;
        if self.is_float(value) { self.out.float(ty.bits()) } else { self.bits_type(ty) }
    }

    /// A value as an integer or `bool`.
    pub fn bits(&mut self, value: Value, slot: usize) -> Id {
        self.cast(value, slot, false)
    }

    pub fn float(&mut self, value: Value, slot: usize) -> Id {
        self.cast(value, slot, true)
    }

    fn cast(&mut self, value: Value, slot: usize, to_float: bool) -> Id {
        let (op, ty) = (self.function[value].op, self.function[value].ty);
        let wanted = if to_float { self.out.float(ty.bits()) } else { self.bits_type(ty) };
        let id = match (op, ty) {
            (Op::Undef, _) | (Op::Const(0), Type::Bool) => return self.out.constant(S::ConstantNull, wanted, &[]),
            (Op::Const(_), Type::Bool) => return self.out.constant(S::ConstantTrue, wanted, &[]),
            (Op::Const(bits), _) => return self.out.number(wanted, ty.bits(), bits),
            _ => self.fetch(value, slot.min(self.slots_of(value).end - 1)),
        };
        if self.is_float(value) == to_float { id } else { self.out.op(S::Bitcast, wanted, &[id]) }
    }

    fn fetch(&mut self, value: Value, slot: usize) -> Id {
        if self.leaves[value.index()].is_some_and(|header| !self.loops.contains(header, self.block)) {
            let ty = self.type_of(value);
            return self.out.op(S::Load, ty, &[self.saved[&(value, slot)]]);
        }
        self.ids[value.index()][slot]
    }

    /// Whether an argument of `user` can be read wherever `user` can, though no use of it there was counted.
    pub fn is_at_hand(&self, argument: Value, user: Value) -> bool {
        let shares_guard = self.function[argument].guard.is_none() || self.function[user].guard.is_none();
        self.leaves[user.index()].is_none() && shares_guard
    }

    /// Keeps a value that is used after its loop, where its definition may not dominate in the nested form.
    pub fn save(&mut self, value: Value) {
        if self.leaves[value.index()].is_some() {
            for slot in self.slots_of(value) {
                let ty = self.type_of(value);
                let variable = self.out.local(ty);
                self.saved.insert((value, slot), variable);
                self.out.act(S::Store, &[variable, self.ids[value.index()][slot]]);
            }
        }
    }

    pub fn instruction(&mut self, value: Value, slot: usize) -> Result<(), Error> {
        let is_own_access = self.function[value].op.space().is_some() && !self.is_uniform(value);
        let Some(holds_lanes) = self.holds_lanes.filter(|_| is_own_access) else { return self.write(value, slot) };
        let (result, ways) = self.when(holds_lanes, |this| this.write(value, slot));
        result.map(|()| self.carry_out(value, slot, ways))
    }

    fn write(&mut self, value: Value, slot: usize) -> Result<(), Error> {
        let inst = &self.function[value];
        let id = match inst.op {
            Op::Phi => self.take_phi(value, slot),
            Op::Load(access) => self.load(access, inst, slot)?,
            Op::Store(access) => return self.store(access, inst, slot),
            Op::Atomic(op, space) => self.atomic(op, space, inst, slot)?,
            Op::Image(op, view) => match self.image(op, view, inst, slot) {
                Some(texel) => texel,
                None => return Ok(()),
            },
            Op::Fence(..) | Op::Barrier | Op::Lockstep(_) => {
                self.synchronise(inst.op);
                return Ok(());
            }
            Op::Product(factor, register) => self.product(factor, register, inst, slot)?,
            Op::Table(table) => self.table_entry(table, inst, slot),
            Op::Clock(scope) => self.clock(scope)?,
            Op::Ballot(_) | Op::LaneBit | Op::CountBelow(_) | Op::Any | Op::Shuffle | Op::First => {
                self.across_lanes(inst, slot)
            }
            _ => self.arithmetic(value, slot)?,
        };
        self.ids[value.index()].push(id);
        Ok(())
    }
}
