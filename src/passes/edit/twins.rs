//! Giving values a twin: a new value that stands right after them, and so is there wherever they are.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Cfg, Function, Inst, Op, Value};

pub struct Twins {
    homes: Vec<Block>,
    /// Positions in an order in which definitions precede uses. Leaves have 0.
    ranks: Vec<u32>,
    after: FxHashMap<Option<Value>, Vec<Value>>,
}

impl Twins {
    pub fn new(function: &Function) -> Self {
        let mut ranks = vec![0; function.value_count()];
        let order = Cfg::order_of(function);
        for (rank, value) in (1..).zip(order.iter().flat_map(|&block| &function[block].insts)) {
            ranks[value.index()] = rank;
        }
        Self { homes: function.homes(), ranks, after: FxHashMap::default() }
    }

    pub fn home(&self, value: Value) -> Block {
        self.homes[value.index()]
    }

    /// Whether a twin of one or two placed values comes before every use of them.
    pub fn stand_together(&self, function: &Function, originals: &[Value]) -> bool {
        let &[a, b] = originals else { return true };
        let are_phis = function[a].op == Op::Phi && function[b].op == Op::Phi;
        self.home(a) == self.home(b) && (are_phis || self.ranks[a.index()].abs_diff(self.ranks[b.index()]) == 1)
    }

    /// Adds an instruction after the last of `originals`.
    pub fn add(&mut self, function: &mut Function, originals: &[Value], inst: Inst) -> Value {
        let placed = originals.iter().copied().filter(|&value| !function[value].op.is_leaf());
        let anchor = placed.max_by_key(|value| self.ranks[value.index()]);
        let twin = function.add_inst(inst);
        self.after.entry(anchor).or_default().push(twin);
        twin
    }

    /// Puts the twins in their blocks.
    pub fn finish(mut self, function: &mut Function) {
        let mut has_twins = vec![false; function.value_count()];
        self.after.keys().flatten().for_each(|anchor| has_twins[anchor.index()] = true);
        for block in function.block_ids() {
            let mut insts =
                if block == Block::ENTRY { self.after.remove(&None).unwrap_or_default() } else { Vec::new() };
            insts.reserve(function[block].insts.len());
            for &value in &function[block].insts {
                insts.push(value);
                if has_twins[value.index()] {
                    insts.extend(&self.after[&Some(value)]);
                }
            }
            if function.phis(block).next().is_some() {
                insts.sort_by_key(|&value| function[value].op != Op::Phi);
            }
            function[block].insts = insts;
        }
    }
}
