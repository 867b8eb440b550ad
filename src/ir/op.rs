//! The operations, their names and what they mean.

use std::fmt;
use std::mem::discriminant;
use std::str::FromStr;

use super::Var;
use super::matrix::{Factor, Permutation};

/// An enum whose variants have names in the text form.
macro_rules! named {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(match self { $(Self::$variant => $text,)* })
            }
        }

        impl FromStr for $name {
            type Err = ();
            fn from_str(text: &str) -> Result<Self, ()> {
                match text { $($text => Ok(Self::$variant),)* _ => Err(()) }
            }
        }
    };
}
pub(super) use named;

named! {
    /// What a wave knows when it starts.
    Input {
        LaneId = "lane",
        /// The wave's index in its workgroup.
        WaveId = "wave",
        /// True in the lanes that hold a work-item. Every wave has one.
        Launched = "launched",
        LocalX = "local_x",
        LocalY = "local_y",
        LocalZ = "local_z",
        /// The workgroup's index in this dispatch, without [`super::launch::GROUP_BASE`].
        GroupX = "group_x",
        GroupY = "group_y",
        GroupZ = "group_z",
        /// The 64-bit address of the launch block.
        LaunchBlock = "launch_block",
        /// The 64-bit address of the loaded code object.
        Image = "image",
    }
}

named! {
    Cond { Eq = "eq", Ne = "ne", LtU = "lt_u", LeU = "le_u", LtS = "lt_s", LeS = "le_s", }
}

named! {
    /// All but `Unordered` are false when an operand is NaN.
    FloatCond { Eq = "eq", Ne = "ne", Lt = "lt", Le = "le", Unordered = "unordered", }
}

named! {
    Space {
        /// Device memory, by a 64-bit address.
        Global = "global",
        /// Device memory as scalar loads see it: the two low address bits are ignored.
        Constant = "constant",
        /// LDS, by a 32-bit address.
        Shared = "shared",
        /// The lane's own bytes, by a 32-bit address.
        Scratch = "scratch",
        /// A 64-bit address whose high half chooses between `Shared`, `Scratch` and `Global`.
        Flat = "flat",
    }
}

named! {
    AtomicOp {
        Swap = "swap",
        /// Takes the new value, then the value to compare with.
        CompareSwap = "compare_swap",
        Add = "add",
        Sub = "sub",
        MinS = "min_s",
        MinU = "min_u",
        MaxS = "max_s",
        MaxU = "max_u",
        And = "and",
        Or = "or",
        Xor = "xor",
        /// `old >= x ? 0 : old + 1`.
        Increment = "increment",
        /// `old == 0 || old > x ? x : old - 1`.
        Decrement = "decrement",
        /// `old >= x ? old - x : 0`.
        SubClamp = "sub_clamp",
        /// Takes a mask, then bits: `old & !mask | bits`.
        Insert = "insert",
        FAdd = "fadd",
        FMin = "fmin",
        FMax = "fmax",
    }
}

named! {
    Scope { Wave = "wave", Group = "group", Device = "device", }
}

named! {
    Order { Acquire = "acquire", Release = "release", Both = "both", }
}

named! {
    /// What is done with an image. Coordinates are x, y, and z or the layer.
    ImageOp {
        /// `coordinates, level`, as floats. Those that are not layers are normalized.
        Sample = "sample",
        /// `coordinates`, then three derivatives for each of two directions.
        Gradient = "gradient",
        /// `coordinates`: one channel of the four texels around them.
        GatherX = "gather_x",
        GatherY = "gather_y",
        GatherZ = "gather_z",
        GatherW = "gather_w",
        /// `index`, which must be in range, of a [`View::Buffer`].
        Fetch = "fetch",
        /// `coordinates`, as integers that must be in range, of a storage image.
        Read = "read",
        /// `coordinates, texel`, likewise.
        Write = "write",
    }
}

impl ImageOp {
    pub fn is_storage(self) -> bool {
        matches!(self, Self::Read | Self::Write)
    }
}

named! {
    View { Buffer = "buffer", Layers = "layers", Volume = "volume", }
}

/// How a load or store touches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub space: Space,
    /// 1, 2, 4, 8, 12 or 16. Narrow loads are zero-extended to `b32`, and narrow stores take a `b32`.
    pub bytes: u8,
    /// What the address is known to be a multiple of.
    pub align: u8,
    /// The access must reach memory that all workgroups share, each time it runs.
    pub coherent: bool,
}

impl Access {
    pub fn new(space: Space, bytes: u8) -> Self {
        Self { space, bytes, align: 1, coherent: false }
    }
}

impl fmt::Display for Access {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:align{}{}", self.space, self.bytes, self.align, if self.coherent { ":coherent" } else { "" })
    }
}

impl FromStr for Access {
    type Err = ();
    fn from_str(text: &str) -> Result<Self, ()> {
        let (text, coherent) = text.strip_suffix(":coherent").map_or((text, false), |rest| (rest, true));
        let (space, rest) = text.split_once(':').ok_or(())?;
        let (bytes, align) = rest.split_once(":align").ok_or(())?;
        Ok(Self {
            space: space.parse()?,
            bytes: bytes.parse().map_err(drop)?,
            align: align.parse().map_err(drop)?,
            coherent,
        })
    }
}

/// Declares `Op`. In the text form, an operation's fields follow its name, each after a dot.
macro_rules! ops {
    ($($(#[$doc:meta])* $variant:ident $(($($field:ident: $ty:ty),*))? = $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, Eq, Hash)]
        #[expect(clippy::derived_hash_with_manual_eq, reason = "it means what the derived one does")]
        pub enum Op { $($(#[$doc])* $variant $(($($ty),*))?,)* }

        // The derived form is too large to be inlined, and passes compare operations all the time.
        impl PartialEq for Op {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                discriminant(self) == discriminant(other) && (!other.has_fields() || self.has_fields_of(other))
            }
        }

        impl Op {
            #[inline(always)]
            fn has_fields(self) -> bool {
                match self {
                    $(Self::$variant { .. } => !<[&str]>::is_empty(&[$($(stringify!($field)),*)?]),)*
                }
            }

            fn has_fields_of(&self, other: &Self) -> bool {
                match *self {
                    $(Self::$variant $(($($field),*))? => {
                        let own = ($($($field,)*)?);
                        matches!(*other, Self::$variant $(($($field),*))? if own.eq(&($($($field,)*)?)))
                    })*
                }
            }
        }

        impl fmt::Display for Op {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                match self {
                    $(Self::$variant $(($($field),*))? => {
                        out.write_str($text)?;
                        $($(write!(out, ".{}", $field)?;)*)?
                    })*
                }
                Ok(())
            }
        }

        impl FromStr for Op {
            type Err = ();
            fn from_str(text: &str) -> Result<Self, ()> {
                let mut parts = text.split('.');
                let op = match parts.next().ok_or(())? {
                    $($text => Self::$variant $(($(parts.next().ok_or(())?.parse::<$ty>().map_err(drop)?),*))?,)*
                    _ => return Err(()),
                };
                parts.next().map_or(Ok(op), |_| Err(()))
            }
        }
    };
}

ops! {
    Const(bits: u64) = "const",
    /// A register that nothing has written. A select or phi may take its other value in its place; elsewhere it is 0.
    Undef = "undef",
    Input(input: Input) = "input",
    /// A word of the launch block.
    Word(index: u32) = "word",

    /// One argument for each predecessor, in their order.
    Phi = "phi",
    Get(var: Var) = "get",
    Set(var: Var) = "set",

    /// `condition, if true, if false`.
    Select = "select",
    /// Bitwise operations, on `bool` too.
    And = "and",
    Or = "or",
    Xor = "xor",
    Not = "not",
    Add = "add",
    Sub = "sub",
    Mul = "mul",
    /// The high half of a 32-bit product.
    MulHighU = "mul_high_u",
    MulHighS = "mul_high_s",
    /// The divisor must not be zero.
    DivU = "div_u",
    /// Shifts take a `b32` count, which must be less than the width.
    Shl = "shl",
    Shr = "shr",
    Sar = "sar",
    MinU = "min_u",
    MinS = "min_s",
    MaxU = "max_u",
    MaxS = "max_s",
    /// Bit counts, searches and reversal are on `b32`. A search of 0 gives -1.
    Popcount = "popcount",
    LowestBit = "lowest_bit",
    HighestBit = "highest_bit",
    Reverse = "reverse",
    /// Whether the unsigned sum of two `b32` overflows.
    Carry = "carry",
    Compare(cond: Cond) = "compare",
    /// Widens a `bool` or an integer.
    Zext = "zext",
    Sext = "sext",
    /// `b32` to `b16`.
    Narrow = "narrow",
    /// Two to four `b32`, lowest first.
    Concat = "concat",
    /// One `b32` of a wider value.
    Part(index: u8) = "part",

    /// IEEE arithmetic, rounded to nearest even, never contracted.
    FAdd = "fadd",
    FMul = "fmul",
    Fma = "fma",
    /// These two change the sign bit alone.
    FNeg = "fneg",
    FAbs = "fabs",
    Floor = "floor",
    Ceil = "ceil",
    Truncate = "truncate",
    RoundEven = "round_even",
    FCompare(cond: FloatCond) = "fcompare",
    FloatToFloat = "float_to_float",
    /// Toward zero, to `b32`. For NaN and out of range, the result is only what [`super::Features`] promises.
    FloatToSigned = "float_to_signed",
    FloatToUnsigned = "float_to_unsigned",
    SignedToFloat = "signed_to_float",
    UnsignedToFloat = "unsigned_to_float",
    /// The driver's own operations, only as exact as Vulkan and [`super::Features`] promise. `NMin` and `NMax` return
    /// the operand that is not NaN.
    NativeDiv = "native_div",
    NativeSqrt = "native_sqrt",
    NativeRsq = "native_rsq",
    NativeExp2 = "native_exp2",
    NativeMin = "native_min",
    NativeMax = "native_max",
    /// The `b32` at an index, which must be in range, of one of [`super::Function::tables`].
    Table(table: u32) = "table",

    /// 32 bits of the mask of lanes in which a `bool` is true: word 0, or word 1 of a wave64.
    Ballot(word: u8) = "ballot",
    /// This lane's bit of a mask, given as one `b32` for every 32 lanes.
    LaneBit = "lane_bit",
    /// How many bits of this word of a mask belong to lower lanes.
    CountBelow(word: u8) = "count_below",
    /// Whether a `bool` is true in any lane.
    Any = "any",
    /// `value, lane`: a `b32` as another lane has it. The lane number must be in range.
    Shuffle = "shuffle",
    /// `value, bool`: a `b32` as the first lane in which the `bool` is true has it, or else as lane 0 has.
    First = "first",
    /// `registers`: one of the registers that their words are in after a move between lanes and registers.
    Arrange(permutation: Permutation, register: u8) = "arrange",
    /// The registers of A, B and C: a register of `A * B + C`. All are in the [device's layout](super::matrix::Layout::native).
    Product(factor: Factor, register: u8) = "product",

    /// `address`.
    Load(access: Access) = "load",
    /// `address, value`.
    Store(access: Access) = "store",
    /// `address, operands`: a naturally aligned, relaxed update of a `b32` or `b64`. Gives the old value.
    Atomic(op: AtomicOp, space: Space) = "atomic",
    /// `slot, whether the texels are integers, operands`: an access to an image of [`super::texture`]. A texel is a `b128`.
    Image(op: ImageOp, view: View) = "image",
    Fence(order: Order, scope: Scope) = "fence",
    /// Waits for every wave of the workgroup that has not ended, and orders their memory accesses.
    Barrier = "barrier",
    /// Keeps the lanes of the wave in step: their earlier accesses to this space come before their later ones.
    Lockstep(space: Space) = "lockstep",
    /// Lets the other waves of the workgroup run.
    Yield = "yield",
    /// A 64-bit counter: the core's cycles at wave scope, real time at device scope.
    Clock(scope: Scope) = "clock",
}

impl Op {
    /// Whether the value is the same throughout the function, and so stands in no block.
    #[inline]
    pub fn is_leaf(self) -> bool {
        matches!(self, Op::Const(_) | Op::Undef | Op::Input(_) | Op::Word(_))
    }

    /// Whether the instruction must run even if nothing uses its result.
    #[inline(always)]
    pub fn has_effect(self) -> bool {
        use Op::*;
        matches!(
            self,
            Set(_) | Store(_) | Image(ImageOp::Write, _) | Atomic(..) | Fence(..) | Barrier | Lockstep(_) | Yield
        )
    }

    /// Whether the result depends on the arguments alone.
    #[inline(always)]
    pub fn is_pure(self) -> bool {
        !self.has_effect() && !matches!(self, Op::Phi | Op::Get(_) | Op::Load(_) | Op::Image(..) | Op::Clock(_))
    }

    /// Whether a lane's result depends on other lanes' arguments.
    #[inline]
    pub fn crosses_lanes(self) -> bool {
        matches!(self, Op::Ballot(_) | Op::Any | Op::Shuffle | Op::First | Op::Arrange(..) | Op::Product(..))
    }

    /// Whether the instruction may have a guard.
    #[inline]
    pub fn takes_guard(self) -> bool {
        self.space().is_some() || self.is_pure() && !self.is_leaf() && !self.crosses_lanes()
    }

    #[inline]
    pub fn is_commutative(self) -> bool {
        use Op::*;
        matches!(self, And | Or | Xor | Add | Mul | MulHighU | MulHighS | MinU | MinS | MaxU | MaxS | Carry)
            || matches!(self, Compare(Cond::Eq | Cond::Ne))
    }

    /// The space that a load, store or atomic touches. Surfaces count as global memory, and textures as constant.
    #[inline]
    pub fn space(self) -> Option<Space> {
        match self {
            Op::Load(access) | Op::Store(access) => Some(access.space),
            Op::Atomic(_, space) => Some(space),
            Op::Image(op, _) => Some(if op.is_storage() { Space::Global } else { Space::Constant }),
            _ => None,
        }
    }
}
