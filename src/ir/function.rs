//! A function: its blocks, instructions and variables.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use smallvec::SmallVec;

use super::history::History;
use super::leaves::Leaves;
use super::op::{Input, Op, named};

named! {
    Type { Void = "void", Bool = "bool", B16 = "b16", B32 = "b32", B64 = "b64", B96 = "b96", B128 = "b128", }
}

impl Type {
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Type::Void => 0,
            Type::Bool => 1,
            Type::B16 => 16,
            Type::B32 => 32,
            Type::B64 => 64,
            Type::B96 => 96,
            Type::B128 => 128,
        }
    }

    /// The type that a load of this many bytes gives.
    pub fn of_bytes(bytes: usize) -> Type {
        match bytes {
            ..=4 => Type::B32,
            5..=8 => Type::B64,
            9..=12 => Type::B96,
            _ => Type::B128,
        }
    }

    /// All bits set, up to the 64 that a constant holds.
    #[inline]
    pub fn ones(self) -> u64 {
        u64::MAX.checked_shr(64 - self.bits().min(64)).unwrap_or(0)
    }

    pub fn sign_extend(self, bits: u64) -> i64 {
        let spare = 64 - self.bits().clamp(1, 64);
        (bits << spare) as i64 >> spare
    }
}

macro_rules! index {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                write!(out, concat!($prefix, "{}"), self.0)
            }
        }

        impl FromStr for $name {
            type Err = ();
            fn from_str(text: &str) -> Result<Self, ()> {
                text.strip_prefix($prefix).ok_or(())?.parse().map(Self).map_err(drop)
            }
        }
    };
}

index!(
    /// An instruction, and its result.
    Value,
    "%"
);
index!(Block, "block");
index!(
    /// A mutable cell with a copy in each lane, which stands for a register until it is promoted to SSA values.
    Var,
    "var"
);

impl Block {
    pub const ENTRY: Block = Block(0);
}

pub type Args = SmallVec<[Value; 4]>;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub op: Op,
    pub ty: Type,
    pub args: Args,
    /// A `bool`. Where it is false, a lane touches no memory and its result is unspecified. Only a select, or `and` and
    /// `or` on `bool`, may be relied on to hide such a result.
    pub guard: Option<Value>,
    /// For an access that is to be checked, the address of its instruction in the code object. Otherwise 0.
    pub origin: u32,
}

/// A copy of a fixed size needs no call of `memcpy`.
#[inline]
fn copy_args(args: &[Value]) -> Args {
    match args.len() {
        0 => Args::new(),
        count @ 1..=4 => Args::from_buf_and_len(std::array::from_fn(|at| args[at.min(count - 1)]), count),
        _ => Args::from_slice(args),
    }
}

// The derived form copies the arguments one by one, which the passes notice.
impl Clone for Inst {
    #[inline]
    fn clone(&self) -> Self {
        Self { args: copy_args(&self.args), ..*self }
    }
}

impl Inst {
    #[inline(always)]
    pub fn new(op: Op, ty: Type, args: &[Value]) -> Self {
        Self { op, ty, args: copy_args(args), guard: None, origin: 0 }
    }

    /// The arguments and the guard.
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = Value> + '_ {
        self.args.iter().copied().chain(self.guard)
    }

    /// Visits every operand, and some more than once. A loop over their number would mispredict, and passes do little else.
    #[inline(always)]
    pub fn visit_operands(&self, mut visit: impl FnMut(Value)) {
        let args = self.args.as_slice();
        if (1..=3).contains(&args.len()) {
            visit(args[0]);
            visit(args[args.len() / 2]);
            visit(args[args.len() - 1]);
        } else {
            for &arg in args {
                visit(arg);
            }
        }
        if let Some(guard) = self.guard {
            visit(guard);
        }
    }

    #[inline(always)]
    pub fn has_operand(&self, test: impl Fn(Value) -> bool) -> bool {
        let mut found = false;
        self.visit_operands(
            #[inline(always)]
            |operand| found |= test(operand),
        );
        found
    }

    #[inline]
    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        self.args.iter_mut().for_each(|arg| *arg = map(*arg));
        self.guard = self.guard.map(map);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Exit {
    Jump(Block),
    /// `condition, if true, if false`. The condition is the same in all lanes.
    Branch(Value, Block, Block),
    #[default]
    Return,
}

impl Exit {
    #[inline]
    pub fn successors(self) -> impl DoubleEndedIterator<Item = Block> {
        let pair = match self {
            Exit::Jump(to) => [Some(to), None],
            Exit::Branch(_, yes, no) => [Some(yes), Some(no)],
            Exit::Return => [None, None],
        };
        pair.into_iter().flatten()
    }

    #[inline]
    pub fn condition(self) -> Option<Value> {
        match self {
            Exit::Branch(condition, ..) => Some(condition),
            _ => None,
        }
    }

    #[inline]
    pub fn map_condition(self, map: impl FnOnce(Value) -> Value) -> Exit {
        if let Exit::Branch(condition, yes, no) = self { Exit::Branch(map(condition), yes, no) } else { self }
    }

    pub fn map_successors(self, mut map: impl FnMut(Block) -> Block) -> Exit {
        match self {
            Exit::Jump(to) => Exit::Jump(map(to)),
            Exit::Branch(condition, yes, no) => Exit::Branch(condition, map(yes), map(no)),
            Exit::Return => Exit::Return,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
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
