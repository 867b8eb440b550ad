//! A row of an opcode table, and the shorthand that the tables are written in.

use crate::isa::{AtomicOp, Condition, Element, Generation, ImageKind, Op, Part, Product, Tile, Type};

/// An opcode for each generation, in the order of [`Generation::ALL`].
pub type Opcodes = [u16; Generation::ALL.len()];

/// The generation lacks the operation.
pub const __: u16 = u16::MAX;

/// One mnemonic.
#[derive(Debug, PartialEq)]
pub struct Row {
    pub opcodes: Opcodes,
    name: &'static str,
    /// The spelling before gfx11.
    older_name: &'static str,
    /// The spelling of gfx12.
    newer_name: &'static str,
    pub op: Op,
    pub dst: Type,
    pub src: [Type; 3],
    pub form: Form,
    /// A VOP1 or VOP2 operation that has no VOP3 encoding.
    pub short_only: bool,
}

/// How a mnemonic departs from the usual operand layout of its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// The last source is the destination.
    Accumulate,
    /// `src[1]` is the literal.
    LiteralFactor,
    /// `src[2]` is the literal.
    LiteralAddend,
    /// There is a second result, a lane mask.
    CarryOut,
    /// The only result is a lane mask.
    Compare,
    /// A vector operation that writes a scalar register.
    ScalarResult,
    /// `op_sel` holds two flags.
    Permlane,
    /// `op_sel_hi` makes a source 16 bits wide, and `neg_hi` is `abs`.
    MixedPrecision,
    /// `neg_lo` makes a source signed.
    MixedSign,
    /// A move whose source, destination or both are accumulation registers.
    AccumulatorMove {
        from: bool,
        to: bool,
    },
    /// A 16-bit VOP3 operation from before `op_sel`.
    ZeroesHighHalf,
    /// SDWA, or on gfx12 `op_sel`, selects a part of the source, and does nothing else.
    SourceSelectOnly,
    /// `op_sel` names the byte of the destination.
    ByteResult,
    /// The last source is a field with a bit for each operand that M0 indexes.
    IndexMode,
    /// The last source is the 16-bit immediate, extended as its type says; one before it is the register.
    Immediate,
    /// The immediate counts from the next instruction.
    Branch,
    Wait,
    WaitFor(Counter),
    /// The immediate has the count of stores, from this bit on.
    StoreCount(u32),
    HardwareRegister,
    HardwareRegisterLiteral,
    // The source is an immediate. These differ in how it is written.
    Decimal,
    Hex,
    Optional,
    Message,
    Dependencies,
    Delay,
    /// A scalar access through a buffer descriptor.
    Descriptor,
    /// The two offsets count 64 elements each.
    Stride64,
    /// There is no flat or scratch form.
    GlobalOnly,
}

/// A counter of outstanding operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    Vm,
    Vs,
    Lgkm,
    Exp,
}

impl Row {
    pub fn name(&self, generation: Generation) -> &'static str {
        match generation {
            Generation::Gfx12 => self.newer_name,
            Generation::Gfx11 | Generation::Gfx11_5 => self.name,
            _ => self.older_name,
        }
    }

    pub fn source_count(&self) -> usize {
        self.src.iter().take_while(|&&ty| ty != Type::None).count()
    }

    pub const fn was(self, older_name: &'static str) -> Self {
        Self { older_name, ..self }
    }

    pub const fn now(self, newer_name: &'static str) -> Self {
        Self { newer_name, ..self }
    }

    pub const fn form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    pub const fn short_only(self) -> Self {
        Self { short_only: true, ..self }
    }
}

pub const fn row(opcodes: Opcodes, name: &'static str, op: Op, dst: Type, sources: &[Type]) -> Row {
    let mut src = [Type::None; 3];
    src.split_at_mut(sources.len()).0.copy_from_slice(sources);
    Row { opcodes, name, older_name: name, newer_name: name, op, dst, src, form: Form::Plain, short_only: false }
}

/// A row whose operand types follow from the parameters of its operation.
pub const fn family(opcodes: Opcodes, name: &'static str, op: Op) -> Row {
    const fn data(bytes: u8) -> Type {
        Type::untyped(bytes.div_ceil(4))
    }
    const fn texel(components: u8, part: Part) -> Type {
        data(components * if matches!(part, Part::Whole) { 4 } else { 2 })
    }
    if let Op::v_mfma(product) = op {
        let (factor, sums) = (data(product.run() * (product.factors[0].bits() / 8)), data(product.sum_bytes()));
        return row(opcodes, name, op, sums, &[factor, factor, sums]);
    }
    if let Op::v_wmma(_) = op {
        // The wave size decides their widths.
        return row(opcodes, name, op, Type::B32, &[Type::B32; 3]);
    }
    let none = Type::None;
    let (dst, first, second, form) = match op {
        Op::v_cmp { ty, .. } => (none, ty, ty, Form::Compare),
        Op::v_cmp_class { ty, .. } => (none, ty, Type::U32, Form::Compare),
        Op::load { bytes, .. } => (data(bytes), none, none, Form::Plain),
        Op::store { bytes, .. } => (none, data(bytes), none, Form::Plain),
        Op::load_pair { bytes } => (data(2 * bytes), none, none, Form::Plain),
        Op::store_pair { bytes } => (none, data(bytes), data(bytes), Form::Plain),
        Op::swap_pair { bytes } => (data(2 * bytes), data(bytes), data(bytes), Form::Plain),
        Op::load_format { components, part } => (texel(components, part), none, none, Form::Plain),
        Op::store_format { components, part } => (none, texel(components, part), none, Form::Plain),
        Op::atomic { op, ty, returns } => {
            let two_sources = matches!(op, AtomicOp::CompareSwap | AtomicOp::MaskOr | AtomicOp::Wrap);
            (if returns { ty } else { none }, ty, if two_sources { ty } else { none }, Form::Plain)
        }
        // The instruction's own fields size its operands.
        Op::image { .. } => (none, none, none, Form::Plain),
        _ => panic!("the row must state its operand types"),
    };
    row(opcodes, name, op, dst, &[first, second]).form(form)
}

pub const fn scalar_compare(condition: Condition, ty: Type) -> Op {
    Op::s_cmp { condition, ty }
}

pub const fn compare(condition: Condition, ty: Type) -> Op {
    Op::v_cmp { condition, ty, writes_exec: false }
}

pub const fn compare_x(condition: Condition, ty: Type) -> Op {
    Op::v_cmp { condition, ty, writes_exec: true }
}

pub const fn class(ty: Type, writes_exec: bool) -> Op {
    Op::v_cmp_class { ty, writes_exec }
}

pub const fn read(bytes: u8, part: Part) -> Op {
    Op::load { bytes, signed: false, part }
}

pub const fn read_signed(bytes: u8, part: Part) -> Op {
    Op::load { bytes, signed: true, part }
}

pub const fn write(bytes: u8, part: Part) -> Op {
    Op::store { bytes, part }
}

pub const fn read_format(components: u8, part: Part) -> Op {
    Op::load_format { components, part }
}

pub const fn write_format(components: u8, part: Part) -> Op {
    Op::store_format { components, part }
}

/// An atomic. Outside the data share, the instruction's `glc` bit makes it return.
pub const fn update(op: AtomicOp, ty: Type) -> Op {
    Op::atomic { op, ty, returns: false }
}

pub const fn fetch_update(op: AtomicOp, ty: Type) -> Op {
    Op::atomic { op, ty, returns: true }
}

pub const fn image(kind: ImageKind, flags: u16) -> Op {
    Op::image { kind, flags }
}

pub const fn product(size: u8, depth: u8, blocks: u8, factors: [Element; 2]) -> Op {
    Op::v_mfma(Product { size, depth, blocks, factors })
}

pub const fn dense(depth: u8, factors: [Element; 2], sums: Type) -> Op {
    Op::v_wmma(Tile { depth, factors, sums, sparse: false })
}

pub const fn sparse(depth: u8, factors: [Element; 2], sums: Type) -> Op {
    Op::v_wmma(Tile { depth, factors, sums, sparse: true })
}
