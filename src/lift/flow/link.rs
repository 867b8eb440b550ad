//! Joins a kernel and its callees into one graph.
//!
//! A direct call gets its own copy of the callee. Past a size bound, and for recursion and calls through pointers,
//! calls share one copy. The high word of a return address numbers the call site, because a call in a function that
//! has several copies has several places to return to.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::routine::{End, Routine};
use super::{ABORT, Code, check_length};
use crate::ir::{Block, Cfg, Emit, Exit, Function, Input, Type, Value, Var};
use crate::isa::Instruction;
use crate::lift::Error;
use crate::lift::dispatch::Context;
use crate::lift::lifter::Lifter;

/// The machine instructions that inlining may bring a kernel to.
const INLINE_LIMIT: usize = 50_000;

/// Some instructions become hundreds of values, so their number alone does not bound the memory.
const MAX_VALUES: usize = 16 << 20;

/// For each instruction.
const USUAL_VALUES: usize = 8;

/// The high word of the first call site's return address. No real address has it.
const FIRST_SITE: u32 = 0xff00_0000;

/// One copy of a routine.
struct Instance {
    entry: u64,
    routine: Rc<Routine>,
    /// The instance that it is inlined into.
    caller: Option<usize>,
    blocks: FxHashMap<u64, Block>,
    /// The call sites that it returns to.
    sites: BTreeSet<usize>,
    /// The instances that return in its stead.
    tail_callees: Vec<usize>,
    /// The blocks that return, still without exits, each with the high word of its return address.
    returns: Vec<(Block, Value)>,
}

/// A choice made at run time. All jumps that make the same one share its blocks, which gives their cycles one entry.
#[derive(PartialEq, Eq, Hash)]
enum Switch {
    Callee,
    Site(Vec<usize>),
}

struct Linker<'a> {
    code: Code<'a>,
    lifter: Lifter<'a>,
    instances: Vec<Instance>,
    shared: FxHashMap<u64, usize>,
    /// Where each call site goes on.
    sites: Vec<Block>,
    /// Each switch's first block, and the variable that brings it its key.
    switches: FxHashMap<Switch, (Block, Var)>,
    pending: VecDeque<(usize, u64)>,
    size: usize,
}

/// Lifts the kernel's code, after the entry block that `lifter` has open.
pub fn link<'a>(code: Code<'a>, lifter: Lifter<'a>) -> Result<Function, Error> {
    let entry = lifter.first_address();
    let (instances, shared, sites, switches, pending) = Default::default();
    let mut linker = Linker { code, lifter, instances, shared, sites, switches, pending, size: 0 };
    let kernel = linker.instantiate(entry, None)?;
    linker.jump(kernel, entry);
    while let Some((instance, address)) = linker.pending.pop_front() {
        linker.lift_block(instance, address)?;
    }
    linker.link_returns();
    let mut function = linker.lifter.function;
    drop_unreachable(&mut function);
    Ok(function)
}

impl Linker<'_> {
    fn instantiate(&mut self, entry: u64, caller: Option<usize>) -> Result<usize, Error> {
        let routine = self.code.routine(entry)?;
        self.size += routine.size();
        check_length(self.size)?;
        self.lifter.function.reserve(USUAL_VALUES * routine.size());
        let (blocks, sites, tail_callees, returns) = Default::default();
        self.instances.push(Instance { entry, routine, caller, blocks, sites, tail_callees, returns });
        Ok(self.instances.len() - 1)
    }

    fn shared_instance(&mut self, entry: u64) -> Result<usize, Error> {
        if !self.shared.contains_key(&entry) {
            let instance = self.instantiate(entry, None)?;
            self.shared.insert(entry, instance);
        }
        Ok(self.shared[&entry])
    }

    fn block(&mut self, instance: usize, address: u64) -> Block {
        *self.instances[instance].blocks.entry(address).or_insert_with(|| {
            self.pending.push_back((instance, address));
            self.lifter.function.add_block()
        })
    }

    fn jump(&mut self, instance: usize, address: u64) {
        let to = self.block(instance, address);
        self.lifter.end_block(Exit::Jump(to));
    }

    /// Leaves for `to` if `condition` holds, and otherwise goes on in a new block.
    fn leave_if(&mut self, condition: Value, to: Block) {
        let rest = self.lifter.function.add_block();
        self.lifter.end_block(Exit::Branch(condition, to, rest));
        self.lifter.block = rest;
    }

    fn lift_block(&mut self, instance: usize, address: u64) -> Result<(), Error> {
        let routine = self.instances[instance].routine.clone();
        let block = &routine.blocks[&address];
        self.lifter.block = self.instances[instance].blocks[&address];
        self.lifter.in_callee = instance != 0;
        for inst in &block.body {
            let ends_division = routine.division_ends.contains(&inst.address);
            let context = Context { ends_division, serves_division: routine.division_modes.contains(&inst.address) };
            self.lifter.instruction(inst, context).map_err(|reason| Error::at(inst, reason))?;
            if self.lifter.function.value_count() > MAX_VALUES {
                return Err(Error::at(inst, "the kernel's translation outgrows hipvk's limit here; split it"));
            }
        }
        if let (Some(_), Some(inst)) = (self.lifter.indexed_operands, block.body.last()) {
            return Err(Error::at(inst, "register indexing must end in the block where it starts"));
        }
        match (block.end, &block.last) {
            (End::Jump(to), _) => self.jump(instance, to),
            (End::Branch { condition, taken, next }, _) => {
                let (test, taken_if) = self.lifter.branch_test(condition);
                let (next, taken) = (self.block(instance, next), self.block(instance, taken));
                let (yes, no) = if taken_if { (taken, next) } else { (next, taken) };
                self.lifter.end_block(Exit::Branch(test, yes, no));
            }
            (End::Subvector { taken, next }, Some(inst)) => {
                let test = self.lifter.subvector_step(inst);
                let exit = Exit::Branch(test, self.block(instance, taken), self.block(instance, next));
                self.lifter.end_block(exit);
            }
            (End::Call { callee, next }, Some(inst)) => self.call(instance, inst, callee, next)?,
            (End::Return, Some(inst)) => {
                let site = self.lifter.read_word(&inst.src[0], 1);
                self.lifter.write_back();
                self.instances[instance].returns.push((self.lifter.block, site));
            }
            (End::Computed, Some(inst)) => {
                let [target, site] = [0, 1].map(|word| self.lifter.read_word(&inst.src[0], word));
                let is_return = self.lifter.above(site, u64::from(FIRST_SITE - 1));
                let returning = self.lifter.function.add_block();
                self.instances[instance].returns.push((returning, site));
                self.leave_if(is_return, returning);
                let callees = self.jump_through_pointer(target)?;
                self.instances[instance].tail_callees = callees;
            }
            (End::Trap(number), _) => self.lifter.trap(number),
            _ => self.lifter.end_wave(),
        }
        Ok(())
    }

    fn call(&mut self, caller: usize, inst: &Instruction, callee: Option<u64>, next: Option<u64>) -> Result<(), Error> {
        let site = self.sites.len();
        let lifter = &mut self.lifter;
        let target = lifter.read_word(&inst.src[0], 0);
        let link = [nest!(lifter, part(image_address(inst.next_address()), 0)), lifter.b32(FIRST_SITE + site as u32)];
        lifter.write_words(&inst.dst, &link);
        let callees = match callee {
            Some(entry) => {
                let mut callers = std::iter::successors(Some(caller), |&instance| self.instances[instance].caller);
                let recursive = callers.any(|instance| self.instances[instance].entry == entry);
                let instance = match !recursive && self.size + self.code.routine(entry)?.size() <= INLINE_LIMIT {
                    true => self.instantiate(entry, Some(caller))?,
                    false => self.shared_instance(entry)?,
                };
                // An inlined function may be called deep within a recursion too.
                if self.instances[instance].caller.is_none() || self.is_in_shared_copy(caller) {
                    self.lifter.check_stack([&*self.instances[instance].routine]);
                }
                self.jump(instance, entry);
                vec![instance]
            }
            None => self.jump_through_pointer(target)?,
        };
        let after = match next {
            Some(next) => self.block(caller, next),
            None => {
                self.lifter.block = self.lifter.function.add_block();
                self.lifter.trap(ABORT);
                self.lifter.block
            }
        };
        self.sites.push(after);
        for callee in callees {
            self.instances[callee].sites.insert(site);
        }
        Ok(())
    }

    fn is_in_shared_copy(&self, instance: usize) -> bool {
        // The kernel is the first instance.
        std::iter::successors(Some(instance), |&inner| self.instances[inner].caller).last() != Some(0)
    }

    /// Goes to the function whose address has this low word, or traps. Gives the instances that it may go to.
    fn jump_through_pointer(&mut self, target: Value) -> Result<Vec<usize>, Error> {
        let entries = self.code.address_taken();
        let callees = entries.iter().map(|&entry| self.shared_instance(entry)).collect::<Result<Vec<_>, _>>()?;
        if let Some(target) = self.enter_switch(Switch::Callee, target) {
            let lifter = &mut self.lifter;
            let offset = nest!(lifter, sub(target, part(input(Input::Image), 0)));
            for (&entry, &instance) in entries.iter().zip(&callees) {
                let matches = self.lifter.eq(offset, entry);
                let (call, other) = (self.lifter.function.add_block(), self.lifter.function.add_block());
                self.lifter.end_block(Exit::Branch(matches, call, other));
                self.lifter.block = call;
                self.lifter.check_stack([&*self.instances[instance].routine]);
                self.jump(instance, entry);
                self.lifter.block = other;
            }
            self.lifter.trap(ABORT);
        }
        Ok(callees)
    }

    /// Ends the present block with a jump to a switch on `key`. If the switch is new, opens it and gives the key there.
    fn enter_switch(&mut self, switch: Switch, key: Value) -> Option<Value> {
        let (is_new, function) = (!self.switches.contains_key(&switch), &mut self.lifter.function);
        let (block, var) =
            *self.switches.entry(switch).or_insert_with(|| (function.add_block(), function.add_var(Type::B32)));
        self.lifter.set(var, key);
        self.lifter.end_block(Exit::Jump(block));
        self.lifter.block = block;
        is_new.then(|| self.lifter.get(var))
    }

    fn link_returns(&mut self) {
        let mut changed: Vec<usize> = (0..self.instances.len()).collect();
        while let Some(instance) = changed.pop() {
            for callee in self.instances[instance].tail_callees.clone() {
                if !self.instances[instance].sites.is_subset(&self.instances[callee].sites) {
                    let mut sites = self.instances[instance].sites.clone();
                    self.instances[callee].sites.append(&mut sites);
                    changed.push(callee);
                }
            }
        }
        for instance in std::mem::take(&mut self.instances) {
            let sites: Vec<usize> = instance.sites.into_iter().collect();
            for (block, site) in instance.returns {
                self.lifter.block = block;
                if sites.len() < 2 {
                    self.return_to(&sites, site);
                } else if let Some(site) = self.enter_switch(Switch::Site(sites.clone()), site) {
                    self.return_to(&sites, site);
                }
            }
        }
    }

    /// Ends the present block with a binary search for `site` among `sites`.
    fn return_to(&mut self, sites: &[usize], site: Value) {
        match *sites {
            [] => self.lifter.trap(ABORT),
            [only] => self.lifter.end_block(Exit::Jump(self.sites[only])),
            _ => {
                let (lower, upper) = sites.split_at(sites.len() / 2);
                let is_lower = self.lifter.below(site, u64::from(FIRST_SITE) + upper[0] as u64);
                let among_lower = self.lifter.function.add_block();
                self.leave_if(is_lower, among_lower);
                self.return_to(upper, site);
                self.lifter.block = among_lower;
                self.return_to(lower, site);
            }
        }
    }
}

/// Removes what follows calls that never return, and numbers the rest in reverse postorder.
fn drop_unreachable(function: &mut Function) {
    let cfg = Cfg::new(function);
    let renamed = |block: Block| Block::new(cfg.rank(block));
    let mut old = std::mem::take(&mut function.blocks);
    for block in &cfg.order {
        let mut data = std::mem::take(&mut old[block.index()]);
        data.exit = data.exit.map_successors(renamed);
        data.preds = data.preds.into_iter().filter(|&pred| cfg.reaches(pred)).map(renamed).collect();
        function.blocks.push(data);
    }
}
