//! Replacing instructions.

use crate::ir::{Block, Builder, Cfg, Emit, Exit, Function, Value};

/// Values that are to stand for others. The rest stand for themselves.
#[derive(Default)]
pub struct Forwarding(Vec<Value>);

impl Forwarding {
    #[inline]
    pub fn insert(&mut self, old: Value, new: Value) {
        if self.0.len() <= old.index() {
            self.0.extend((self.0.len()..2 * old.index() + 1).map(Value::new));
        }
        self.0[old.index()] = new;
    }

    #[inline]
    pub fn moves(&self, value: Value) -> bool {
        self.0.get(value.index()).is_some_and(|&to| to != value)
    }

    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while self.moves(value) {
            value = self.0[value.index()];
        }
        value
    }

    /// Redirects one instruction's operands. Says whether any changed.
    #[inline]
    pub fn redirect(&self, function: &mut Function, value: Value) -> bool {
        let changes = !self.0.is_empty() && function[value].has_operand(|operand| self.moves(operand));
        if changes {
            function[value].map_operands(|operand| self.resolve(operand));
        }
        changes
    }

    pub fn redirect_exit(&self, function: &mut Function, block: Block) {
        if let Exit::Branch(condition, ..) = &mut function[block].exit {
            *condition = self.resolve(*condition);
        }
    }

    /// Redirects every use, and takes the old values out of their blocks. Says whether there were any.
    pub fn apply(&self, function: &mut Function) -> bool {
        for block in function.block_ids().filter(|_| !self.0.is_empty()) {
            let mut insts = std::mem::take(&mut function[block].insts);
            insts.retain(|&value| !self.moves(value));
            insts.iter().for_each(|&value| _ = self.redirect(function, value));
            function[block].insts = insts;
            self.redirect_exit(function, block);
        }
        !self.0.is_empty()
    }
}

/// Offers each instruction, after those that dominate it, to `replace`, with a builder that stands just before it and
/// has its guard. Giving a value removes the instruction and redirects its uses. Says whether any went.
pub fn rewrite(function: &mut Function, mut replace: impl FnMut(&mut Builder, Value) -> Option<Value>) -> bool {
    let mut forwarding = Forwarding::default();
    let mut old = Vec::new();
    for block in Cfg::order_of(function) {
        old.append(&mut function[block].insts);
        for value in old.drain(..) {
            forwarding.redirect(function, value);
            let guard = function[value].guard;
            match Builder::new(function, block).guarded(guard, |builder| replace(builder, value)) {
                Some(new) if new != value => forwarding.insert(value, new),
                _ => function[block].insts.push(value),
            }
        }
    }
    forwarding.apply(function)
}
