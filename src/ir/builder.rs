//! Making instructions.

use super::{Block, Cond, FloatCond, Format, Function, Input, Inst, Op, Type, Value, Var};

/// Lets calls of an emitter's methods nest: `nest!(self, add(mul(a, b), c))` emits the product, then the sum.
macro_rules! nest {
    (@call $emitter:ident $method:ident [$($done:ident)*]) => { $emitter.$method($($done),*) };
    (@call $emitter:ident $method:ident [$($done:ident)*] $inner:ident($($args:tt)*) $(, $($rest:tt)*)?) => {{
        let argument = nest!(@call $emitter $inner [] $($args)*);
        nest!(@call $emitter $method [$($done)* argument] $($($rest)*)?)
    }};
    (@call $emitter:ident $method:ident [$($done:ident)*] $plain:expr $(, $($rest:tt)*)?) => {{
        let argument = $plain;
        nest!(@call $emitter $method [$($done)* argument] $($($rest)*)?)
    }};
    ($emitter:ident, $method:ident($($args:tt)*)) => { nest!(@call $emitter $method [] $($args)*) };
}

/// An argument of [`Emit`]'s methods: a value, or a number that becomes a constant of the type that the place wants.
pub trait Operand: Copy {
    fn value(self, function: &mut Function, ty: Type) -> Value;
}

impl Operand for Value {
    fn value(self, _: &mut Function, _: Type) -> Value {
        self
    }
}

impl Operand for u64 {
    fn value(self, function: &mut Function, ty: Type) -> Value {
        function.constant(ty, self)
    }
}

macro_rules! binary {
    ($($name:ident = $op:ident,)*) => {$(
        fn $name(&mut self, a: Value, b: impl Operand) -> Value {
            self.binary(Op::$op, a, b)
        }
    )*};
}

macro_rules! shifts {
    ($($name:ident = $op:ident,)*) => {$(
        fn $name(&mut self, value: Value, count: impl Operand) -> Value {
            let count = count.value(self.function(), Type::B32);
            self.op(Op::$op, &[value, count])
        }
    )*};
}

/// A place where instructions are added, with shorthands for the common ones.
pub trait Emit: Sized {
    fn function(&mut self) -> &mut Function;

    /// The guard that new instructions get.
    fn guard(&mut self) -> &mut Option<Value>;

    /// Adds an instruction as it is, and gives its value.
    fn place(&mut self, inst: Inst) -> Value;

    #[inline]
    fn emit(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let guard = self.guard().filter(|_| op.takes_guard());
        self.place(Inst { guard, ..Inst::new(op, ty, args) })
    }

    /// Runs `body` with this guard, in place of the present one, on all that it emits.
    #[inline]
    fn guarded<T>(&mut self, guard: impl Into<Option<Value>>, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(self.guard(), guard.into());
        let result = body(self);
        *self.guard() = outer;
        result
    }

    fn ty(&mut self, value: Value) -> Type {
        self.function()[value].ty
    }

    /// An operation whose result has the type of its first argument.
    fn op(&mut self, op: Op, args: &[Value]) -> Value {
        let ty = self.ty(args[0]);
        self.emit(op, ty, args)
    }

    fn binary(&mut self, op: Op, a: Value, b: impl Operand) -> Value {
        let ty = self.ty(a);
        let b = b.value(self.function(), ty);
        self.emit(op, ty, &[a, b])
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.function().constant(ty, bits)
    }

    fn b32(&mut self, bits: u32) -> Value {
        self.constant(Type::B32, bits.into())
    }

    fn bool(&mut self, truth: bool) -> Value {
        self.constant(Type::Bool, truth.into())
    }

    fn input(&mut self, input: Input) -> Value {
        self.function().input(input)
    }

    /// A word of the launch block.
    fn word(&mut self, index: usize) -> Value {
        self.function().leaf(Op::Word(index as u32), Type::B32)
    }

    /// The address in two words of the launch block.
    fn address_at(&mut self, word: usize) -> Value {
        nest!(self, pair(word(word), word(word + 1)))
    }

    /// The work-item's index in its flattened block.
    fn item_index(&mut self) -> Value {
        let (wave, lane) = (self.input(Input::WaveId), self.input(Input::LaneId));
        let wave_size = u64::from(self.function().wave_size);
        nest!(self, or(mul(wave, wave_size), lane))
    }

    binary! { add = Add, sub = Sub, mul = Mul, and = And, or = Or, xor = Xor, fadd = FAdd, fmul = FMul, }
    shifts! { shl = Shl, shr = Shr, sar = Sar, }

    fn not(&mut self, value: Value) -> Value {
        self.op(Op::Not, &[value])
    }

    fn fma(&mut self, a: Value, b: Value, c: Value) -> Value {
        self.op(Op::Fma, &[a, b, c])
    }

    fn compare(&mut self, cond: Cond, a: Value, b: impl Operand) -> Value {
        let ty = self.ty(a);
        let b = b.value(self.function(), ty);
        self.emit(Op::Compare(cond), Type::Bool, &[a, b])
    }

    fn fcompare(&mut self, cond: FloatCond, a: Value, b: Value) -> Value {
        self.emit(Op::FCompare(cond), Type::Bool, &[a, b])
    }

    fn select(&mut self, condition: Value, yes: Value, no: impl Operand) -> Value {
        let ty = self.ty(yes);
        let no = no.value(self.function(), ty);
        self.emit(Op::Select, ty, &[condition, yes, no])
    }

    fn zext(&mut self, value: Value, ty: Type) -> Value {
        self.emit(Op::Zext, ty, &[value])
    }

    fn sext(&mut self, value: Value, ty: Type) -> Value {
        self.emit(Op::Sext, ty, &[value])
    }

    /// One to four words as one value.
    fn concat(&mut self, words: &[Value]) -> Value {
        match words {
            [word] => *word,
            _ => self.emit(Op::Concat, Type::of_bytes(4 * words.len()), words),
        }
    }

    /// One word of a value of one to four words.
    fn part(&mut self, value: Value, index: usize) -> Value {
        match self.ty(value) {
            Type::B32 => value,
            _ => self.emit(Op::Part(index as u8), Type::B32, &[value]),
        }
    }

    fn unary(&mut self, op: Op, value: Value) -> Value {
        self.op(op, &[value])
    }

    /// A constant of the type of `value`.
    fn like(&mut self, value: Value, constant: impl Operand) -> Value {
        let ty = self.ty(value);
        constant.value(self.function(), ty)
    }

    fn width(&mut self, value: Value) -> u64 {
        self.ty(value).bits().into()
    }

    fn narrow(&mut self, value: Value) -> Value {
        self.emit(Op::Narrow, Type::B16, &[value])
    }

    /// A `b16` as a `b32`; any other value as it is.
    fn widened(&mut self, value: Value) -> Value {
        if self.ty(value) == Type::B16 { self.zext(value, Type::B32) } else { value }
    }

    fn extend(&mut self, value: Value, signed: bool) -> Value {
        if signed { self.sext(value, Type::B64) } else { self.zext(value, Type::B64) }
    }

    fn pair(&mut self, low: Value, high: Value) -> Value {
        self.concat(&[low, high])
    }

    fn eq(&mut self, a: Value, b: impl Operand) -> Value {
        self.compare(Cond::Eq, a, b)
    }

    fn ne(&mut self, a: Value, b: impl Operand) -> Value {
        self.compare(Cond::Ne, a, b)
    }

    /// `a < b`, unsigned.
    fn below(&mut self, a: Value, b: impl Operand) -> Value {
        self.compare(Cond::LtU, a, b)
    }

    /// `a > b`, unsigned.
    fn above(&mut self, a: Value, b: impl Operand) -> Value {
        nest!(self, below(like(a, b), a))
    }

    fn is_negative(&mut self, value: Value) -> Value {
        self.compare(Cond::LtS, value, 0)
    }

    /// Whether `value` has any of these bits.
    fn has(&mut self, value: Value, bits: u64) -> Value {
        nest!(self, ne(and(value, bits), 0))
    }

    fn negate(&mut self, value: Value) -> Value {
        nest!(self, sub(like(value, 0), value))
    }

    fn min(&mut self, a: Value, b: impl Operand, signed: bool) -> Value {
        self.binary(if signed { Op::MinS } else { Op::MinU }, a, b)
    }

    fn max(&mut self, a: Value, b: impl Operand, signed: bool) -> Value {
        self.binary(if signed { Op::MaxS } else { Op::MaxU }, a, b)
    }

    /// Limits a signed value.
    fn limit(&mut self, value: Value, low: i64, high: i64) -> Value {
        nest!(self, min(max(value, low as u64, true), high as u64, true))
    }

    /// The number of the highest set bit, or -1.
    fn highest_bit(&mut self, value: Value) -> Value {
        match self.ty(value) {
            Type::B64 => nest!(self, max(highest_bit(part(value, 0)), or(highest_bit(part(value, 1)), 32), true)),
            _ => self.unary(Op::HighestBit, value),
        }
    }

    /// Adds a constant last of all, where the passes look for it.
    fn offset(&mut self, base: Value, offset: i64) -> Value {
        if offset == 0 { base } else { self.add(base, offset as u64) }
    }

    fn format(&mut self, x: Value) -> Format {
        Format::of(self.ty(x))
    }

    fn fneg(&mut self, x: Value) -> Value {
        self.unary(Op::FNeg, x)
    }

    fn fabs(&mut self, x: Value) -> Value {
        self.unary(Op::FAbs, x)
    }

    fn fsub(&mut self, a: Value, b: Value) -> Value {
        nest!(self, fadd(a, fneg(b)))
    }

    /// A float's bits without the sign.
    fn magnitude(&mut self, x: Value) -> Value {
        let sign = self.format(x).sign();
        self.and(x, sign - 1)
    }

    /// A float, with a zero of its sign in place of a denormal.
    fn without_denormal(&mut self, x: Value) -> Value {
        let format = self.format(x);
        nest!(self, select(has(x, format.infinity()), x, and(x, format.sign())))
    }

    fn any(&mut self, condition: Value) -> Value {
        self.emit(Op::Any, Type::Bool, &[condition])
    }

    /// A `b32` that lanes may see differently, as lane 0 has it.
    fn agreed(&mut self, value: Value) -> Value {
        nest!(self, binary(Op::First, value, bool(true)))
    }

    fn get(&mut self, var: Var) -> Value {
        let ty = self.function().vars[var.index()];
        self.emit(Op::Get(var), ty, &[])
    }

    fn set(&mut self, var: Var, value: Value) {
        self.emit(Op::Set(var), Type::Void, &[value]);
    }
}

/// Appends instructions to a block.
pub struct Builder<'a> {
    pub function: &'a mut Function,
    pub block: Block,
    guard: Option<Value>,
}

impl<'a> Builder<'a> {
    #[inline]
    pub fn new(function: &'a mut Function, block: Block) -> Self {
        Self { function, block, guard: None }
    }

    /// Puts what `build` emits at the top of the function.
    pub fn at_top<T>(function: &mut Function, build: impl FnOnce(&mut Builder) -> T) -> T {
        let body = std::mem::take(&mut function[Block::ENTRY].insts);
        let result = build(&mut Builder::new(function, Block::ENTRY));
        function[Block::ENTRY].insts.extend(body);
        result
    }
}

impl Emit for Builder<'_> {
    fn function(&mut self) -> &mut Function {
        self.function
    }

    fn guard(&mut self) -> &mut Option<Value> {
        &mut self.guard
    }

    fn place(&mut self, inst: Inst) -> Value {
        let value = self.function.add_inst(inst);
        self.function[self.block].insts.push(value);
        value
    }
}
