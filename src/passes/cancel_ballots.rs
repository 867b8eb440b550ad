//! Cancels lane tests against ballots, so that masks become a `bool` in each lane.
//!
//! A mask that is tested gets a `bool` twin, through logic, selects and phis. What needs the integer takes a ballot of
//! the twin, so that the logic is not done twice.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::analysis::spread;
use super::edit::{Forwarding, Twins};
use crate::ir::{Args, Cond, Function, Inst, Op, Type, Uniformity, Value};

pub fn cancel_ballots(function: &mut Function) {
    let ballots = function.placed().filter(|&value| matches!(function[value].op, Op::Ballot(_))).collect();
    let from_ballot = spread(function, ballots, |op| carries_masks(op) || op == Op::Concat);
    let uniformity = Uniformity::new(function);
    let values: Vec<Value> =
        function.placed().filter(|&value| matches!(function[value].op, Op::LaneBit | Op::Compare(_))).collect();
    let mut pass = Pass { twins: Twins::new(function), function, found: FxHashMap::default() };
    let mut forwarding = Forwarding::default();
    for value in values {
        let Inst { op, args, .. } = pass.function[value].clone();
        match op {
            Op::LaneBit => forwarding.insert(value, pass.lane_bit(args)),
            Op::Compare(cond @ (Cond::Eq | Cond::Ne))
                if pass.function.as_const(args[1]) == Some(0)
                    && from_ballot[args[0].index()]
                    && uniformity.is_uniform(args[0]) =>
            {
                let Some(words) = mask_words(pass.function, args[0]) else { continue };
                let bit = pass.lane_bit(words);
                let mut test = pass.twins.add(pass.function, &[value], Inst::new(Op::Any, Type::Bool, &[bit]));
                if cond == Cond::Eq {
                    test = pass.twins.add(pass.function, &[value], Inst::new(Op::Not, Type::Bool, &[test]));
                }
                forwarding.insert(value, test);
            }
            _ => {}
        }
    }
    pass.vote_again(&uniformity, &mut forwarding);
    pass.twins.finish(pass.function);
    forwarding.apply(function);
}

fn carries_masks(op: Op) -> bool {
    matches!(op, Op::And | Op::Or | Op::Xor | Op::Not | Op::Select | Op::Phi)
}

/// The words of a value that has one bit for each lane.
fn mask_words(function: &Function, mask: Value) -> Option<Args> {
    match (function.wave_size, function[mask].ty, function[mask].op) {
        (32, Type::B32, _) => Some(Args::from_slice(&[mask])),
        (64, Type::B64, Op::Concat) => Some(function[mask].args.clone()),
        _ => None,
    }
}

struct Pass<'a> {
    function: &'a mut Function,
    twins: Twins,
    found: FxHashMap<Args, Value>,
}

impl Pass<'_> {
    fn lane_bit(&mut self, words: Args) -> Value {
        if let Some(&bit) = self.found.get(&words) {
            return bit;
        }
        let bit = self.derive(&words).unwrap_or_else(|| self.add(&words, Op::LaneBit, &words));
        self.found.insert(words, bit);
        bit
    }

    /// Replaces the masks that are made of ballots alone.
    fn vote_again(&mut self, uniformity: &Uniformity, forwarding: &mut Forwarding) {
        let mut masks: Vec<(Args, Value)> = self.found.drain().collect();
        masks.sort_unstable();
        let tested = masks.iter().filter(|(_, bit)| self.function[*bit].op == Op::LaneBit);
        let mut stays = spread(self.function, tested.flat_map(|(words, _)| words).copied().collect(), carries_masks);
        for (words, bit) in masks {
            let is_logic = |&word: &Value| {
                carries_masks(self.function[word].op) && !stays[word.index()] && uniformity.is_uniform(word)
            };
            if words.iter().all(is_logic) && self.twins.stand_together(self.function, &words) {
                for (index, &word) in (0..).zip(&words) {
                    let ballot = Inst::new(Op::Ballot(index), Type::B32, &[bit]);
                    forwarding.insert(word, self.twins.add(self.function, &words, ballot));
                    stays[word.index()] = true;
                }
            }
        }
    }

    fn add(&mut self, words: &[Value], op: Op, args: &[Value]) -> Value {
        self.twins.add(self.function, words, Inst::new(op, Type::Bool, args))
    }

    /// Works when all words of the mask were made alike.
    fn derive(&mut self, words: &Args) -> Option<Value> {
        let insts: SmallVec<[Inst; 2]> = words.iter().map(|&word| self.function[word].clone()).collect();
        let first = &insts[0];
        let same_first_argument = insts.iter().all(|inst| inst.args.first() == first.args.first());
        if (0..).zip(&insts).all(|(word, inst)| inst.op == Op::Ballot(word)) && same_first_argument {
            return Some(first.args[0]);
        }
        if insts.iter().any(|inst| inst.op != first.op) {
            return None;
        }
        let column = |at: usize| insts.iter().map(|inst| inst.args[at]).collect::<Args>();
        let args: Args = match first.op {
            Op::Undef => return Some(self.function.leaf(Op::Undef, Type::Bool)),
            Op::Const(bits) if bits == 0 || bits == Type::B32.ones() => {
                return Some(self.function.constant(Type::Bool, bits));
            }
            Op::Phi if words.iter().all(|&word| self.twins.home(word) == self.twins.home(words[0])) => {
                let phi = self.add(words, Op::Phi, &[]);
                self.found.insert(words.clone(), phi);
                self.function[phi].args = (0..first.args.len()).map(|at| self.lane_bit(column(at))).collect();
                return Some(phi);
            }
            Op::Select if same_first_argument => {
                Args::from_slice(&[first.args[0], self.lane_bit(column(1)), self.lane_bit(column(2))])
            }
            Op::Not => Args::from_slice(&[self.lane_bit(column(0))]),
            Op::And | Op::Or | Op::Xor => {
                let (mut left, mut right) = (column(0), column(1));
                // The order of a commutative operation's arguments can differ between the words.
                if let ([a, b], [c, d]) = (left.as_mut_slice(), right.as_mut_slice())
                    && self.likeness(*a, *d) + self.likeness(*c, *b) > self.likeness(*a, *b) + self.likeness(*c, *d)
                {
                    std::mem::swap(b, d);
                }
                Args::from_slice(&[self.lane_bit(left), self.lane_bit(right)])
            }
            _ => return None,
        };
        // A cycle through a phi may have made this twin meanwhile.
        Some(self.found.get(words).copied().unwrap_or_else(|| self.add(words, first.op, &args)))
    }

    fn likeness(&self, low: Value, high: Value) -> u8 {
        let same_kind =
            std::mem::discriminant(&self.function[low].op) == std::mem::discriminant(&self.function[high].op);
        u8::from(same_kind) + u8::from(self.twins.home(low) == self.twins.home(high))
    }
}
