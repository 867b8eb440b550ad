//! The table that gives each leaf of a function one value.

use rustc_hash::FxHashMap;

use super::{Inst, Op, Type, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Leaves {
    by_key: FxHashMap<(u64, u16), Value>,
    pub in_order: Vec<Value>,
}

/// Two numbers are much faster to hash and to compare than an operation is.
#[inline(always)]
fn key(op: Op, ty: Type) -> (u64, u16) {
    let (kind, field) = match op {
        Op::Const(bits) => (0, bits),
        Op::Undef => (1, 0),
        Op::Input(input) => (2, input as u64),
        Op::Word(index) => (3, index.into()),
        _ => unreachable!("{op} is no leaf"),
    };
    (field, kind << 8 | ty as u16)
}

impl Leaves {
    pub fn among(insts: &[Inst]) -> Self {
        let mut leaves = Self::default();
        for (index, inst) in insts.iter().enumerate().filter(|(_, inst)| inst.op.is_leaf()) {
            leaves.insert(inst.op, inst.ty, Value::new(index));
        }
        leaves
    }

    #[inline(always)]
    pub fn find(&self, op: Op, ty: Type) -> Option<Value> {
        self.by_key.get(&key(op, ty)).copied()
    }

    pub fn insert(&mut self, op: Op, ty: Type, value: Value) {
        self.by_key.insert(key(op, ty), value);
        self.in_order.push(value);
    }

    /// Drops those that get no number.
    pub fn renumber(&mut self, number: impl Fn(Value) -> Option<Value>) {
        let keep = |value: &mut Value| number(*value).map(|new| *value = new).is_some();
        self.by_key.retain(|_, value| keep(value));
        self.in_order.retain_mut(keep);
    }
}
