//! A function: its blocks, instructions and variables.

use std::ops::{Index, IndexMut};

use super::history::History;
use super::leaves::Leaves;
use super::{Block, Exit, Input, Inst, Op, Type, Value, Var};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlockData {
    /// Phis come first.
    pub insts: Vec<Value>,
    /// Change the successors through [`Function::set_exit`], which keeps `preds` in step.
    pub exit: Exit,
    pub preds: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub(super) insts: Vec<Inst>,
    pub(super) leaves: Leaves,
    pub(super) history: History,
    pub blocks: Vec<BlockData>,
    pub vars: Vec<Type>,
    pub tables: Vec<Vec<u32>>,
    pub wave_size: u32,
    /// Whether `b32` float operations flush denormals to zero.
    pub flushes_f32: bool,
    /// The waves in a workgroup, and the sizes of LDS and of a lane's scratch. A launch sets them.
    pub waves: u32,
    pub shared_bytes: u32,
    pub scratch_bytes: u32,
}

impl Function {
    /// A function with an empty entry block.
    pub fn new(wave_size: u32) -> Self {
        Self {
            insts: Vec::new(),
            leaves: Leaves::default(),
            history: History::default(),
            blocks: vec![BlockData::default()],
            vars: Vec::new(),
            tables: Vec::new(),
            wave_size,
            flushes_f32: false,
            waves: 1024 / wave_size,
            shared_bytes: 0,
            scratch_bytes: 0,
        }
    }

    /// One more than the highest value index, for sizing side tables.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = Block> + use<> {
        (0..self.blocks.len()).map(Block::new)
    }

    /// Every instruction that stands in a block.
    #[inline]
    pub fn placed(&self) -> impl Iterator<Item = Value> + '_ {
        self.blocks.iter().flat_map(|block| block.insts.iter().copied())
    }

    /// Every operand of a placed instruction or an exit, with repeats.
    pub fn used(&self) -> impl Iterator<Item = Value> + '_ {
        let conditions = self.blocks.iter().filter_map(|block| block.exit.condition());
        self.placed().flat_map(|value| self[value].operands()).chain(conditions)
    }

    /// Whether a placed instruction passes a test. Passes that seldom apply ask this first.
    #[inline]
    pub fn has(&self, test: impl Fn(&Inst) -> bool) -> bool {
        self.blocks.iter().any(|block| block.insts.iter().any(|&value| test(&self[value])))
    }

    /// Whether an instruction or an exit uses this leaf.
    pub fn uses(&self, op: Op, ty: Type) -> bool {
        self.leaves.find(op, ty).is_some_and(|leaf| {
            self.blocks.iter().any(|block| block.exit.condition() == Some(leaf))
                || self.has(|inst| inst.has_operand(|operand| operand == leaf))
        })
    }

    /// Every leaf that was made, in order. Some may be out of use.
    pub fn leaves(&self) -> Vec<Value> {
        self.leaves.in_order.clone()
    }

    pub fn placed_count(&self) -> usize {
        self.blocks.iter().map(|block| block.insts.len()).sum()
    }

    /// The block of each value. Leaves, and values that stand nowhere, get the entry block.
    pub fn homes(&self) -> Vec<Block> {
        let mut homes = vec![Block::ENTRY; self.insts.len()];
        for block in self.block_ids() {
            self[block].insts.iter().for_each(|value| homes[value.index()] = block);
        }
        homes
    }

    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.insts.len()).map(Value::new)
    }

    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Value> + '_ {
        self[block].insts.iter().copied().take_while(|&value| self[value].op == Op::Phi)
    }

    /// Where `pred` stands among the predecessors of `block`, and so among the arguments of its phis.
    pub fn edge_index(&self, pred: Block, block: Block) -> usize {
        self[block].preds.iter().position(|&other| other == pred).expect("the edge exists")
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default());
        Block::new(self.blocks.len() - 1)
    }

    pub fn add_var(&mut self, ty: Type) -> Var {
        self.vars.push(ty);
        Var::new(self.vars.len() - 1)
    }

    /// Makes room for more values.
    pub fn reserve(&mut self, values: usize) {
        self.insts.reserve(values);
    }

    /// Makes an instruction, for the caller to place.
    #[inline]
    pub fn add_inst(&mut self, inst: Inst) -> Value {
        self.insts.push(inst);
        Value::new(self.insts.len() - 1)
    }

    /// The one value of a leaf operation.
    #[inline]
    pub fn leaf(&mut self, op: Op, ty: Type) -> Value {
        self.leaves.find(op, ty).unwrap_or_else(|| self.add_leaf(op, ty))
    }

    #[cold]
    fn add_leaf(&mut self, op: Op, ty: Type) -> Value {
        let value = self.add_inst(Inst::new(op, ty, &[]));
        self.leaves.insert(op, ty, value);
        value
    }

    #[inline]
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.leaf(Op::Const(bits & ty.ones()), ty)
    }

    pub fn input(&mut self, input: Input) -> Value {
        let ty = match input {
            Input::Launched => Type::Bool,
            Input::LaunchBlock | Input::Image => Type::B64,
            _ => Type::B32,
        };
        self.leaf(Op::Input(input), ty)
    }

    #[inline]
    pub fn as_const(&self, value: Value) -> Option<u64> {
        match self[value].op {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// The arguments of `value`, if it is this operation.
    #[inline(always)]
    pub fn matches<const N: usize>(&self, value: Value, op: Op) -> Option<[Value; N]> {
        let inst = &self[value];
        if inst.op == op { inst.args.as_slice().try_into().ok() } else { None }
    }

    /// Splits a value into a base and the constant that is added to it.
    pub fn split_offset(&self, value: Value) -> (Value, u64) {
        let sum = self.matches(value, Op::Add).and_then(|[base, offset]| Some((base, self.as_const(offset)?)));
        sum.unwrap_or((value, 0))
    }

    /// Replaces a block's exit. An edge that goes takes its phi arguments along; a new edge must lead to no phis.
    pub fn set_exit(&mut self, block: Block, exit: Exit) {
        let exit = match exit {
            Exit::Branch(_, yes, no) if yes == no => Exit::Jump(yes),
            _ => exit,
        };
        let old = std::mem::replace(&mut self[block].exit, exit);
        for gone in old.successors().filter(|&to| exit.successors().all(|kept| kept != to)) {
            let edge = self.edge_index(block, gone);
            self[gone].preds.remove(edge);
            for phi in self.phis(gone).collect::<Vec<_>>() {
                self[phi].args.remove(edge);
            }
        }
        for added in exit.successors().filter(|&to| old.successors().all(|kept| kept != to)) {
            self[added].preds.push(block);
        }
    }

    /// Hands the exit of `from` to `to`, which has none, and leaves `from` with none. Phis keep their arguments.
    pub fn move_exit(&mut self, from: Block, to: Block) {
        let exit = std::mem::take(&mut self[from].exit);
        for successor in exit.successors() {
            let edge = self.edge_index(from, successor);
            self[successor].preds[edge] = to;
        }
        self[to].exit = exit;
    }

    /// Applies `map` to every operand of every placed instruction and exit.
    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        for block in &mut self.blocks {
            for &value in &block.insts {
                let mut changed = false;
                self.insts[value.index()].map_operands(|old| {
                    let new = map(old);
                    changed |= new != old;
                    new
                });
                if changed {
                    self.history.edited.push(value);
                }
            }
            block.exit = block.exit.map_condition(&mut map);
        }
    }

    /// Renumbers the values that are in use, in order, and frees the others. Side tables then stay small.
    pub fn compact(&mut self) {
        let mut kept = vec![false; self.insts.len()];
        for block in &self.blocks {
            block.exit.condition().into_iter().for_each(|condition| kept[condition.index()] = true);
            for &value in &block.insts {
                kept[value.index()] = true;
                self[value].visit_operands(|operand| kept[operand.index()] = true);
            }
        }
        let mut count = 0;
        let mut next = |kept: &bool| {
            count += usize::from(*kept);
            Value::new(count.wrapping_sub(1))
        };
        let numbers: Vec<Value> = kept.iter().map(&mut next).collect();
        let renumber = |value: Value| numbers[value.index()];
        for block in &mut self.blocks {
            for value in &mut block.insts {
                self.insts[value.index()].map_operands(renumber);
                *value = renumber(*value);
            }
            block.exit = block.exit.map_condition(renumber);
        }
        self.leaves.renumber(|value| kept[value.index()].then(|| renumber(value)));
        let mut kept = kept.into_iter();
        self.insts.retain(|_| kept.next() == Some(true));
        self.history = History::default();
    }
}

impl Index<Value> for Function {
    type Output = Inst;
    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.index()]
    }
}

impl IndexMut<Value> for Function {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        self.history.edited.push(value);
        &mut self.insts[value.index()]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;
    #[inline]
    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block.index()]
    }
}

impl IndexMut<Block> for Function {
    #[inline]
    fn index_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block.index()]
    }
}
