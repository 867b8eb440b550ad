//! Adding instructions in the middle of blocks.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Emit, Function, Inst, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Anchor {
    /// Before the phis.
    Start(Block),
    AfterPhis(Block),
    /// After an instruction that is not a phi, and that stood in its block from the start.
    After(Value),
    End(Block),
}

/// A builder that notes where its instructions belong, and leaves the blocks alone until [`Self::finish`].
pub struct Insertions<'a> {
    pub function: &'a mut Function,
    pub anchor: Anchor,
    guard: Option<Value>,
    added: FxHashMap<Anchor, Vec<Value>>,
    /// The block of each value that was there from the start, and its position in it.
    places: Vec<(Block, usize)>,
}

impl<'a> Insertions<'a> {
    pub fn new(function: &'a mut Function) -> Self {
        let mut places = vec![(Block::ENTRY, 0); function.value_count()];
        for block in function.block_ids() {
            function[block].insts.iter().enumerate().for_each(|(at, value)| places[value.index()] = (block, at));
        }
        Self { function, anchor: Anchor::End(Block::ENTRY), guard: None, added: FxHashMap::default(), places }
    }

    /// The block that holds all of these, and the positions of the first and the last.
    pub fn span(&self, values: &[Value]) -> Option<(Block, usize, usize)> {
        let (block, _) = self.places[values[0].index()];
        let positions = values.iter().map(|value| self.places[value.index()].1);
        let together = values.iter().all(|value| self.places[value.index()].0 == block);
        together.then_some((block, positions.clone().min()?, positions.max()?))
    }

    pub fn finish(mut self) {
        for block in self.function.block_ids() {
            let mut at = |anchor| self.added.remove(&anchor).unwrap_or_default();
            let phis = self.function.phis(block).count();
            let (phis, rest) = self.function[block].insts.split_at(phis);
            let mut insts = [at(Anchor::Start(block)), phis.to_vec(), at(Anchor::AfterPhis(block))].concat();
            insts.extend(rest.iter().flat_map(|&value| std::iter::once(value).chain(at(Anchor::After(value)))));
            insts.extend(at(Anchor::End(block)));
            self.function[block].insts = insts;
        }
    }
}

impl Emit for Insertions<'_> {
    fn function(&mut self) -> &mut Function {
        self.function
    }

    fn guard(&mut self) -> &mut Option<Value> {
        &mut self.guard
    }

    fn place(&mut self, inst: Inst) -> Value {
        let value = self.function.add_inst(inst);
        self.added.entry(self.anchor).or_default().push(value);
        value
    }
}
