//! Instructions, the exits of blocks, and the indices by which they name things.

use std::fmt;
use std::str::FromStr;

use smallvec::SmallVec;

use super::{Op, Type};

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
