//! Replacing instructions.

use crate::ir::{Builder, Cfg, Emit, Function, Value};

/// Values that are to stand for others.
#[derive(Default)]
pub struct Forwarding(Vec<Option<Value>>);

impl Forwarding {
    pub fn insert(&mut self, old: Value, new: Value) {
        if self.0.len() <= old.index() {
            self.0.resize(old.index() + 1, None);
        }
        self.0[old.index()] = Some(new);
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&Some(next)) = self.0.get(value.index()) {
            value = next;
        }
        value
    }

    /// Redirects every use, and takes the old values out of their blocks. Says whether there were any.
    pub fn apply(&self, function: &mut Function) -> bool {
        if !self.0.is_empty() {
            function.retain(|value, _| self.resolve(value) == value);
            function.map_operands(|value| self.resolve(value));
        }
        !self.0.is_empty()
    }
}

/// Offers each instruction, after those that dominate it, to `replace`, with a builder that stands just before it and
/// has its guard. Giving a value removes the instruction and redirects its uses. Says whether any went.
pub fn rewrite(function: &mut Function, mut replace: impl FnMut(&mut Builder, Value) -> Option<Value>) -> bool {
    let mut forwarding = Forwarding::default();
    for block in Cfg::new(function).order {
        for value in std::mem::take(&mut function[block].insts) {
            function[value].map_operands(|operand| forwarding.resolve(operand));
            let guard = function[value].guard;
            match Builder::new(function, block).guarded(guard, |builder| replace(builder, value)) {
                Some(new) if new != value => forwarding.insert(value, new),
                _ => function[block].insts.push(value),
            }
        }
    }
    forwarding.apply(function)
}
