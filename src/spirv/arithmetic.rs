//! Operations within a lane.

use smallvec::SmallVec;
use spirv::{Decoration, GLOp, Op as S};

use super::Error;
use super::module::Id;
use super::writer::Writer;
use crate::ir::{Cond, FloatCond, Op, Type, Value};

enum Form {
    Core(S),
    Glsl(GLOp),
}

/// The operations from floats to a float of the same width.
fn float_form(op: Op) -> Option<Form> {
    use Form::*;
    Some(match op {
        Op::FAdd => Core(S::FAdd),
        Op::FMul => Core(S::FMul),
        Op::NativeDiv => Core(S::FDiv),
        Op::Fma => Glsl(GLOp::Fma),
        Op::Floor => Glsl(GLOp::Floor),
        Op::Ceil => Glsl(GLOp::Ceil),
        Op::Truncate => Glsl(GLOp::Trunc),
        Op::RoundEven => Glsl(GLOp::RoundEven),
        Op::NativeSqrt => Glsl(GLOp::Sqrt),
        Op::NativeRsq => Glsl(GLOp::InverseSqrt),
        Op::NativeExp2 => Glsl(GLOp::Exp2),
        Op::NativeMin => Glsl(GLOp::NMin),
        Op::NativeMax => Glsl(GLOp::NMax),
        _ => return None,
    })
}

pub fn takes_float(op: Op) -> bool {
    float_form(op).is_some()
        || matches!(op, Op::FCompare(_) | Op::FloatToFloat | Op::FloatToSigned | Op::FloatToUnsigned)
}

pub fn gives_float(op: Op) -> bool {
    float_form(op).is_some()
        || matches!(op, Op::FNeg | Op::FAbs | Op::FloatToFloat | Op::SignedToFloat | Op::UnsignedToFloat)
}

/// The other operations that are one instruction.
fn plain_form(op: Op, ty: Type) -> Option<Form> {
    use Form::*;
    let logic = |on_bool, on_bits| Core(if ty == Type::Bool { on_bool } else { on_bits });
    Some(match op {
        Op::Select => Core(S::Select),
        Op::And => logic(S::LogicalAnd, S::BitwiseAnd),
        Op::Or => logic(S::LogicalOr, S::BitwiseOr),
        Op::Xor => logic(S::LogicalNotEqual, S::BitwiseXor),
        Op::Not => logic(S::LogicalNot, S::Not),
        Op::Add => Core(S::IAdd),
        Op::Sub => Core(S::ISub),
        Op::Mul => Core(S::IMul),
        Op::DivU => Core(S::UDiv),
        Op::Shl => Core(S::ShiftLeftLogical),
        Op::Shr => Core(S::ShiftRightLogical),
        Op::Sar => Core(S::ShiftRightArithmetic),
        Op::MinU => Glsl(GLOp::UMin),
        Op::MinS => Glsl(GLOp::SMin),
        Op::MaxU => Glsl(GLOp::UMax),
        Op::MaxS => Glsl(GLOp::SMax),
        Op::Popcount => Core(S::BitCount),
        Op::LowestBit => Glsl(GLOp::FindILsb),
        Op::HighestBit => Glsl(GLOp::FindUMsb),
        Op::Reverse => Core(S::BitReverse),
        Op::Compare(Cond::Eq) => Core(S::IEqual),
        Op::Compare(Cond::Ne) => Core(S::INotEqual),
        Op::Compare(Cond::LtU) => Core(S::ULessThan),
        Op::Compare(Cond::LeU) => Core(S::ULessThanEqual),
        Op::Compare(Cond::LtS) => Core(S::SLessThan),
        Op::Compare(Cond::LeS) => Core(S::SLessThanEqual),
        Op::Zext | Op::Narrow => Core(S::UConvert),
        Op::Sext => Core(S::SConvert),
        Op::FNeg => Core(S::FNegate),
        Op::FAbs => Glsl(GLOp::FAbs),
        Op::FCompare(FloatCond::Eq) => Core(S::FOrdEqual),
        Op::FCompare(FloatCond::Ne) => Core(S::FOrdNotEqual),
        Op::FCompare(FloatCond::Lt) => Core(S::FOrdLessThan),
        Op::FCompare(FloatCond::Le) => Core(S::FOrdLessThanEqual),
        Op::FloatToFloat => Core(S::FConvert),
        Op::FloatToSigned => Core(S::ConvertFToS),
        Op::FloatToUnsigned => Core(S::ConvertFToU),
        Op::SignedToFloat => Core(S::ConvertSToF),
        Op::UnsignedToFloat => Core(S::ConvertUToF),
        _ => return None,
    })
}

impl Writer<'_> {
    pub fn arithmetic(&mut self, value: Value, slot: usize) -> Result<Id, Error> {
        let inst = &self.function[value];
        if let Some(operands) = self.difference(value) {
            let (operands, ty) = (operands.map(|operand| self.float(operand, slot)), self.type_of(value));
            let id = self.out.op(S::FSub, ty, &operands);
            self.out.decorate(id, Decoration::NoContraction, &[]);
            return Ok(id);
        }
        let changes_sign = matches!(inst.op, Op::FNeg | Op::FAbs);
        let as_float = takes_float(inst.op) || changes_sign && self.is_float(value);
        let fetch = |&arg: &Value| if as_float { self.float(arg, slot) } else { self.bits(arg, slot) };
        let mut args: SmallVec<[Id; 4]> = inst.args.iter().map(fetch).collect();
        if inst.ty == Type::B64 && matches!(inst.op, Op::And | Op::Or | Op::Xor | Op::Shl | Op::Shr) {
            for (id, &arg) in args.iter_mut().zip(&inst.args).filter(|(_, arg)| self.function.as_const(**arg).is_some())
            {
                *id = self.keep_whole(*id, self.function[arg].ty);
            }
        }
        let from = inst.args.first().map_or(Type::Void, |&arg| self.function[arg].ty);
        let (ty, width) = (self.type_of(value), inst.ty.bits());
        let out = &mut self.out;
        Ok(match inst.op {
            Op::FNeg | Op::FAbs if !as_float => {
                let sign = 1 << (width - 1);
                let (op, mask) = if inst.op == Op::FNeg { (S::BitwiseXor, sign) } else { (S::BitwiseAnd, sign - 1) };
                let mask = out.number(ty, width, mask);
                let mask = if width == 64 { self.keep_whole(mask, Type::B64) } else { mask };
                self.out.op(op, ty, &[args[0], mask])
            }
            Op::Zext if from == Type::Bool => {
                let (one, zero) = (out.number(ty, width, 1), out.number(ty, width, 0));
                out.op(S::Select, ty, &[args[0], one, zero])
            }
            Op::MulHighU | Op::MulHighS => {
                let pair = out.ty(S::TypeStruct, &[ty, ty]);
                let both = out.op(if inst.op == Op::MulHighU { S::UMulExtended } else { S::SMulExtended }, pair, &args);
                out.op(S::CompositeExtract, ty, &[both, 1])
            }
            Op::Carry => {
                let word = out.uint(32);
                let sum = out.op(S::IAdd, word, &args);
                out.test(S::ULessThan, &[sum, args[0]])
            }
            Op::FCompare(FloatCond::Unordered) => {
                let either = [args[0], args[1]].map(|arg| out.test(S::IsNan, &[arg]));
                out.test(S::LogicalOr, &either)
            }
            Op::Concat => self.join(inst.ty, &args),
            Op::Part(index) => self.word_of(from, args[0], index.into()),
            op => {
                let id = match float_form(op).or_else(|| plain_form(op, inst.ty)).ok_or(Error::NotLowered(op))? {
                    Form::Core(op) => out.op(op, ty, &args),
                    Form::Glsl(op) => out.glsl(op, ty, &args),
                };
                if float_form(op).is_some() || op == Op::FloatToFloat {
                    out.decorate(id, Decoration::NoContraction, &[]);
                }
                id
            }
        })
    }

    /// The operands of a sum that is a difference. Where signed zeros are kept, a negation is an instruction of its own.
    fn difference(&self, value: Value) -> Option<[Value; 2]> {
        let [a, b] = self.function.matches(value, Op::FAdd)?;
        [(a, b), (b, a)].into_iter().find_map(|(minuend, negated)| {
            let [subtrahend] = self.function.matches(negated, Op::FNeg)?;
            self.is_at_hand(subtrahend, negated).then_some([minuend, subtrahend])
        })
    }

    /// Hides an operand from a driver that would split a 64-bit operation on it into words, and then fail to join them.
    pub fn keep_whole(&mut self, operand: Id, ty: Type) -> Id {
        let Some(zero) = self.memory.varying_zero.filter(|_| !self.features.word_pairs) else { return operand };
        let number = self.bits_type(ty);
        let zero = if ty == Type::B64 { self.out.op(S::UConvert, number, &[zero]) } else { zero };
        self.out.op(S::IAdd, number, &[operand, zero])
    }

    /// A value of two to four words.
    pub fn join(&mut self, ty: Type, words: &[Id]) -> Id {
        if ty == Type::B64 && !self.features.word_pairs {
            let (wide, count) = (self.out.uint(64), self.out.u32(32));
            let [low, high] = [words[0], words[1]].map(|word| {
                let hidden = self.keep_whole(word, Type::B32);
                self.out.op(S::UConvert, wide, &[hidden])
            });
            // The driver would take an `or` for the cast.
            let high = self.out.op(S::ShiftLeftLogical, wide, &[high, count]);
            return self.out.op(S::BitwiseXor, wide, &[low, high]);
        }
        let (vector, wanted) = (self.out.words(words.len() as u32), self.bits_type(ty));
        let joined = self.out.op(S::CompositeConstruct, vector, words);
        if ty == Type::B64 { self.out.op(S::Bitcast, wanted, &[joined]) } else { joined }
    }

    pub fn word_of(&mut self, ty: Type, whole: Id, index: u32) -> Id {
        let (word, pair) = (self.out.uint(32), self.out.words(2));
        let vector = if ty == Type::B64 { self.out.op(S::Bitcast, pair, &[whole]) } else { whole };
        self.out.op(S::CompositeExtract, word, &[vector, index])
    }
}
