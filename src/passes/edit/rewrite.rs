//! Replacing instructions.

use crate::ir::{Block, Builder, Cfg, Emit, Function, Value};

const GROWTH: usize = 1024;

/// Values that are to stand for others. The rest stand for themselves.
#[derive(Default)]
pub struct Forwarding(Vec<Value>);

impl Forwarding {
    #[inline]
    pub fn insert(&mut self, old: Value, new: Value) {
        if self.0.len() <= old.index() {
            self.0.extend((self.0.len()..old.index() + GROWTH).map(Value::new));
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
        function[block].exit = function[block].exit.map_condition(|condition| self.resolve(condition));
    }

    /// Redirects a block's instructions, and takes the old values out of it.
    pub fn redirect_block(&self, function: &mut Function, block: Block) {
        let mut insts = std::mem::take(&mut function[block].insts);
        insts.retain(|&value| !self.moves(value));
        insts.iter().for_each(|&value| _ = self.redirect(function, value));
        function[block].insts = insts;
    }

    /// Redirects every use, and takes the old values out of their blocks. Says whether there were any.
    pub fn apply(&self, function: &mut Function) -> bool {
        for block in function.block_ids().filter(|_| !self.0.is_empty()) {
            self.redirect_block(function, block);
            self.redirect_exit(function, block);
        }
        !self.0.is_empty()
    }

    /// The rest of [`Self::apply`], after a walk of the blocks in `order` that has redirected each instruction in turn.
    pub fn apply_after_walk(&self, function: &mut Function, order: &[Block]) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let mut walked = vec![false; function.blocks.len()];
        order.iter().for_each(|block| walked[block.index()] = true);
        for block in function.block_ids() {
            if !walked[block.index()] {
                self.redirect_block(function, block);
            }
            for at in 0..function.phis(block).count() {
                self.redirect(function, function[block].insts[at]);
            }
            self.redirect_exit(function, block);
        }
        true
    }
}

/// Offers each instruction, after those that dominate it, to `replace`, with a builder that stands just before it and
/// has its guard. Giving a value removes the instruction and redirects its uses. Says whether any went.
pub fn rewrite(function: &mut Function, mut replace: impl FnMut(&mut Builder, Value) -> Option<Value>) -> bool {
    let mut forwarding = Forwarding::default();
    let (order, mut old) = (Cfg::order_of(function), Vec::new());
    for &block in &order {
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
    forwarding.apply_after_walk(function, &order)
}
