//! Writes the nested control flow, and the blocks in it.
//!
//! SPIR-V can leave only the innermost loop. A jump that goes further notes its target in a variable, and each scope
//! on the way tests it.

use smallvec::SmallVec;
use spirv::{LoopControl, Op as S};

use super::Error;
use super::module::Id;
use super::structure::{Node, Target};
use super::writer::Writer;
use crate::ir::{Block, Op, Order, Scope, Type, Value};

/// A scope that is being written.
pub struct Open {
    header: Option<Block>,
    after: Target,
    merge: Id,
    repeat: Id,
    /// The targets of the jumps that pass through its end.
    passing: Vec<Target>,
}

impl Open {
    /// The label that reaches a target from inside, if one does.
    fn label_of(&self, target: Target) -> Option<Id> {
        if self.header.map(Target::Repeat) == Some(target) {
            return Some(self.repeat);
        }
        (self.after == target).then_some(self.merge)
    }
}

/// What the variable holds during a jump to a target. At other times it holds 0.
fn code(target: Target) -> u32 {
    match target {
        Target::Return => u32::MAX,
        Target::Block(block) => 2 * block.index() as u32 + 1,
        Target::Repeat(block) => 2 * block.index() as u32 + 2,
    }
}

impl Writer<'_> {
    pub fn body(&mut self, nodes: &[Node]) -> Result<(), Error> {
        for node in nodes {
            match *node {
                Node::Code(block) => self.block(block)?,
                Node::Edge(from, to) => self.edge(from, to),
                Node::If(block, condition, ref yes, ref no) => {
                    self.block = block;
                    // An idle invocation knows only the values that are proven uniform.
                    let is_known = self.holds_lanes.is_none() || self.is_uniform(condition);
                    let own = self.bits(condition, 0);
                    let condition = if is_known { own } else { self.any(own) };
                    let [yes_label, no_label, merge] = [(); 3].map(|()| self.out.id());
                    self.out.act(S::SelectionMerge, &[merge, 0]);
                    self.out.close(S::BranchConditional, &[condition, yes_label, no_label]);
                    for (label, arm) in [(yes_label, yes), (no_label, no)] {
                        self.out.open(label);
                        self.arm(arm)?;
                        self.out.close(S::Branch, &[merge]);
                    }
                    self.out.open(merge);
                }
                Node::Scope { header, after, ref body } => {
                    let passing = self.scope(header, after, body)?;
                    self.pass_on(passing);
                }
                Node::Chain(ref links) => self.chain(links)?,
                Node::Goto(target) => self.goto(target),
            }
        }
        Ok(())
    }

    fn arm(&mut self, nodes: &[Node]) -> Result<(), Error> {
        let jump_length = match nodes {
            [.., Node::Edge(..), Node::Goto(_)] => 2,
            [.., Node::Goto(_)] => 1,
            _ => return self.body(nodes),
        };
        let (work, jump) = nodes.split_at(nodes.len() - jump_length);
        self.body(work)?;
        self.pinned(|this| this.body(jump))
    }

    /// Writes a jump that ends the arm of an `if`.
    fn pinned<T>(&mut self, jump: impl FnOnce(&mut Self) -> T) -> T {
        let Some(pin) = self.pin else { return jump(self) };
        // Each jump has a condition of its own, since the driver knows that one held in the code that only it leads to.
        let odd = 2 * self.out.id() + 1;
        let (product, zero) = (self.out.word_op(S::IMul, pin, odd), self.out.u32(0));
        let always = self.out.test(S::INotEqual, &[product, zero]);
        let (result, _) = self.when(always, jump);
        // This is never reached. It keeps the driver from joining the two conditions.
        self.synchronise(Op::Fence(Order::Both, Scope::Group));
        result
    }

    /// Runs what `then` writes where a condition holds. Gives the labels of the two ways out: skipped, and taken.
    pub fn when<T>(&mut self, condition: Id, then: impl FnOnce(&mut Self) -> T) -> (T, [Option<Id>; 2]) {
        let (inside, merge) = (self.out.id(), self.out.id());
        self.out.act(S::SelectionMerge, &[merge, 0]);
        let skipped = self.out.close(S::BranchConditional, &[condition, inside, merge]);
        self.out.open(inside);
        let result = then(self);
        let taken = self.out.close(S::Branch, &[merge]);
        self.out.open(merge);
        (result, [skipped, taken])
    }

    /// Makes a value usable after the [`Self::when`] that it was made in.
    pub fn carry_out(&mut self, value: Value, slot: usize, ways: [Option<Id>; 2]) {
        if let ([Some(skipped), Some(taken)], true) = (ways, self.function[value].ty != Type::Void) {
            let ty = self.type_of(value);
            let (nothing, made) = (self.out.constant(S::Undef, ty, &[]), self.ids[value.index()][slot]);
            self.ids[value.index()][slot] = self.out.op(S::Phi, ty, &[nothing, skipped, made, taken]);
        }
    }

    /// Gives the targets of the jumps that pass through its end.
    fn scope(&mut self, header: Option<Block>, after: Target, body: &[Node]) -> Result<Vec<Target>, Error> {
        let [top, start, repeat, merge] = [(); 4].map(|()| self.out.id());
        self.out.close(S::Branch, &[top]);
        self.out.open(top);
        let control = if self.pin.is_some() { LoopControl::DONT_UNROLL } else { LoopControl::NONE };
        self.out.act(S::LoopMerge, &[merge, repeat, control.bits()]);
        self.out.close(S::Branch, &[start]);
        self.out.open(start);
        self.scopes.push(Open { header, after, merge, repeat, passing: Vec::new() });
        self.body(body)?;
        let passing = self.scopes.pop().map(|open| open.passing).unwrap_or_default();
        self.out.close(S::Branch, &[if header.is_some() { repeat } else { merge }]);
        self.out.open(repeat);
        self.out.close(S::Branch, &[top]);
        self.out.open(merge);
        Ok(passing)
    }

    fn chain(&mut self, links: &[(Vec<Node>, Block)]) -> Result<(), Error> {
        let (word, zero) = (self.out.uint(32), self.out.u32(0));
        let (mut passing, mut entry) = (Vec::new(), None);
        for &(ref body, block) in links {
            let after = Target::Block(block);
            let passes = match entry.replace(after) {
                None => self.scope(None, after, body),
                Some(entry) => {
                    let (pending, code) = (self.out.op(S::Load, word, &[self.jump]), self.out.u32(code(entry)));
                    let ways_in = [zero, code].map(|way| self.out.test(S::IEqual, &[pending, way]));
                    let is_reached = self.out.test(S::LogicalOr, &ways_in);
                    let link = |this: &mut Self| {
                        this.out.act(S::Store, &[this.jump, zero]);
                        this.scope(None, after, body)
                    };
                    self.when(is_reached, link).0
                }
            };
            for target in passes? {
                passing.extend((!passing.contains(&target)).then_some(target));
            }
            passing.retain(|&target| target != after);
        }
        if let Some(last) = entry {
            let (pending, code) = (self.out.op(S::Load, word, &[self.jump]), self.out.u32(code(last)));
            let has_arrived = self.out.test(S::IEqual, &[pending, code]);
            let pending = self.out.op(S::Select, word, &[has_arrived, zero, pending]);
            self.out.act(S::Store, &[self.jump, pending]);
        }
        self.pass_on(passing);
        Ok(())
    }

    fn goto(&mut self, target: Target) {
        let Some(open) = self.scopes.last_mut().filter(|_| target != Target::Return || self.pin.is_some()) else {
            self.out.close(S::Return, &[]);
            return;
        };
        let label = open.label_of(target).unwrap_or_else(|| {
            open.passing.extend((!open.passing.contains(&target)).then_some(target));
            let code = self.out.u32(code(target));
            self.out.act(S::Store, &[self.jump, code]);
            open.merge
        });
        self.out.close(S::Branch, &[label]);
    }

    /// Takes the jumps that have just left a scope one scope further.
    fn pass_on(&mut self, targets: Vec<Target>) {
        if targets.is_empty() {
            return;
        }
        let (word, zero) = (self.out.uint(32), self.out.u32(0));
        let pending = self.out.op(S::Load, word, &[self.jump]);
        let Some(open) = self.scopes.last_mut() else { return };
        let (arriving, further): (Vec<_>, Vec<_>) = targets.into_iter().partition(|&to| open.label_of(to).is_some());
        for &target in &further {
            open.passing.extend((!open.passing.contains(&target)).then_some(target));
        }
        let merge = open.merge;
        for target in arriving {
            let code = self.out.u32(code(target));
            let is_this = self.out.test(S::IEqual, &[pending, code]);
            self.when(is_this, |this| {
                this.pinned(|this| {
                    this.out.act(S::Store, &[this.jump, zero]);
                    this.goto(target);
                });
            });
        }
        if !further.is_empty() {
            let is_jumping = self.out.test(S::INotEqual, &[pending, zero]);
            self.when(is_jumping, |this| this.pinned(|this| this.out.close(S::Branch, &[merge])));
        }
    }

    fn block(&mut self, block: Block) -> Result<(), Error> {
        self.block = block;
        let function = self.function;
        let same_guard = |&a: &Value, &b: &Value| function[a].guard.is_some() && function[a].guard == function[b].guard;
        for run in function[block].insts.chunk_by(same_guard) {
            match function[run[0]].guard {
                Some(guard) => self.guarded(guard, run)?,
                None => self.slots_of(run[0]).try_for_each(|slot| self.instruction(run[0], slot))?,
            }
            run.iter().for_each(|&value| self.save(value));
        }
        Ok(())
    }

    fn guarded(&mut self, guard: Value, run: &[Value]) -> Result<(), Error> {
        let function = self.function;
        let mut uses = rustc_hash::FxHashMap::<Value, u32>::default();
        for operand in run[1..].iter().flat_map(|&value| &function[value].args) {
            *uses.entry(*operand).or_default() += 1;
        }
        for slot in 0..self.slots {
            let present: SmallVec<[Value; 8]> =
                run.iter().copied().filter(|&value| self.slots_of(value).contains(&slot)).collect();
            if present.is_empty() {
                break;
            }
            let condition = self.bits(guard, slot);
            let (result, ways) =
                self.when(condition, |this| present.iter().try_for_each(|&value| this.instruction(value, slot)));
            result?;
            for value in present {
                // A uniform value is made in the first slot's `if`, and the other slots use it too.
                let inside = uses.get(&value).copied().unwrap_or(0);
                let outlives = inside < self.use_counts[value.index()] || self.slots_of(value).len() < self.slots;
                if outlives {
                    self.carry_out(value, slot, ways);
                }
            }
        }
        Ok(())
    }
}
