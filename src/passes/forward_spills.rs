//! Forwards `v_writelane` to `v_readlane`, through phis too. Compilers spill scalar registers that way.

use rustc_hash::FxHashMap;

use super::analysis::spread;
use super::edit::{Forwarding, Twins};
use crate::ir::{Cond, Function, Input, Inst, Op, Type, Uniformity, Value};

pub fn forward_spills(function: &mut Function) {
    if !function.has(|inst| matches!(inst.op, Op::Shuffle)) {
        return;
    }
    let writes: Vec<Value> = function.placed().filter(|&value| lane_write(function, value).is_some()).collect();
    if writes.is_empty() {
        return;
    }
    let holds_spills = spread(function, writes, |op| op == Op::Phi);
    let reads: Vec<_> = function
        .placed()
        .filter_map(|read| function.matches(read, Op::Shuffle).map(|[register, lane]| (read, register, lane)))
        .filter(|&(_, register, lane)| holds_spills[register.index()] && function.as_const(lane).is_some())
        .collect();

    let mut pass = Pass {
        twins: Twins::new(function),
        uniformity: Uniformity::new(function),
        function,
        found: FxHashMap::default(),
    };
    let mut forwarding = Forwarding::default();
    for (read, register, lane) in reads {
        forwarding.insert(read, pass.lane_of(register, lane));
    }
    pass.twins.finish(pass.function);
    forwarding.apply(function);
}

/// The lane, the value written there, and the register before.
fn lane_write(function: &Function, value: Value) -> Option<[Value; 3]> {
    let [condition, written, before] = function.matches(value, Op::Select)?;
    let [id, lane] = function.matches(condition, Op::Compare(Cond::Eq))?;
    let fits = function[id].op == Op::Input(Input::LaneId) && function.as_const(lane).is_some();
    fits.then_some([lane, written, before])
}

struct Pass<'a> {
    function: &'a mut Function,
    twins: Twins,
    uniformity: Uniformity,
    found: FxHashMap<(Value, Value), Value>,
}

impl Pass<'_> {
    fn lane_of(&mut self, mut register: Value, lane: Value) -> Value {
        while let Some([target, written, before]) = lane_write(self.function, register) {
            register = if target == lane { written } else { before };
        }
        if self.uniformity.is_uniform(register) {
            return register;
        }
        if let Some(&value) = self.found.get(&(register, lane)) {
            return value;
        }
        let is_phi = self.function[register].op == Op::Phi;
        let inst = if is_phi {
            Inst::new(Op::Phi, Type::B32, &[])
        } else {
            Inst::new(Op::Shuffle, Type::B32, &[register, lane])
        };
        let twin = self.twins.add(self.function, &[register], inst);
        self.found.insert((register, lane), twin);
        if is_phi {
            let args = self.function[register].args.clone();
            self.function[twin].args = args.into_iter().map(|arg| self.lane_of(arg, lane)).collect();
        }
        twin
    }
}
