//! Which values are the same in all lanes of a wave, or in all waves of a workgroup.

use super::{Block, Cfg, Dominators, Function, Input, Op, Space, Users, Value};

/// The widest set of lanes that is known to agree on a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Group,
    Wave,
    Lane,
}

pub struct Uniformity {
    levels: Vec<Level>,
    /// The blocks that some waves of a workgroup may run without the others.
    divergent: Vec<bool>,
}

impl Uniformity {
    pub fn new(function: &Function) -> Self {
        let post = Dominators::post(function);
        let mut this =
            Self { levels: vec![Level::Group; function.value_count()], divergent: vec![false; function.blocks.len()] };
        function.leaves().into_iter().for_each(|leaf| this.levels[leaf.index()] = this.derive(function, leaf));
        // Most values are seen at once to differ between lanes. Only the others can change, and so count as users.
        let (mut open, mut pending) = (Vec::new(), Vec::new());
        for block in Cfg::order_of(function) {
            for &value in &function[block].insts {
                let level = this.derive(function, value);
                this.levels[value.index()] = level;
                if level < Level::Lane {
                    open.push(value);
                }
            }
            // They alone have come before their operands.
            pending.extend(function.phis(block));
        }
        let users = Users::among(function, open.into_iter());
        pending.reverse();
        let mut parted = vec![false; function.blocks.len()];
        loop {
            while let Some(value) = pending.pop() {
                if this.level(value) == Level::Lane {
                    continue;
                }
                let level = this.derive(function, value);
                if level > this.level(value) {
                    this.levels[value.index()] = level;
                    pending.extend(users.of(value));
                }
            }
            for phi in this.part_waves(function, &post, &mut parted) {
                if this.level(phi) == Level::Group {
                    this.levels[phi.index()] = Level::Wave;
                    pending.extend(users.of(phi));
                }
            }
            if pending.is_empty() {
                return this;
            }
        }
    }

    /// Marks what lies between each branch on which waves differ and the place where they meet again, and gives the
    /// phis there: their values depend on the way that a wave took.
    fn part_waves(&mut self, function: &Function, post: &Dominators, parted: &mut [bool]) -> Vec<Value> {
        let differs = |block: &Block| function[*block].exit.condition().is_some_and(|on| self.level(on) > Level::Group);
        let mut pending: Vec<Block> = function.block_ids().filter(differs).collect();
        let mut phis = Vec::new();
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut parted[block.index()], true) {
                continue;
            }
            let meeting = post.parent(block).filter(|_| function[block].exit.condition().is_some());
            phis.extend(meeting.into_iter().flat_map(|meeting| function.phis(meeting)));
            if function[block].exit.condition().is_none() && post.parent(block).is_some() {
                continue;
            }
            for successor in function[block].exit.successors() {
                let between = std::iter::successors(Some(successor), |&inner| post.parent(inner));
                for inner in between.take_while(|&inner| Some(inner) != meeting) {
                    if !std::mem::replace(&mut self.divergent[inner.index()], true) {
                        phis.extend(function.phis(inner));
                        pending.push(inner);
                    }
                }
            }
        }
        phis
    }

    #[inline]
    fn derive(&self, function: &Function, value: Value) -> Level {
        let inst = &function[value];
        let mut widest = Level::Group;
        inst.visit_operands(|operand| widest = widest.max(self.level(operand)));
        match inst.op {
            Op::Input(Input::WaveId) | Op::Clock(_) => Level::Wave,
            Op::Input(Input::LaneId | Input::Launched | Input::LocalX | Input::LocalY | Input::LocalZ) => Level::Lane,
            Op::Get(_) | Op::Atomic(..) | Op::LaneBit | Op::CountBelow(_) => Level::Lane,
            Op::Arrange(..) | Op::Product(..) => Level::Lane,
            Op::Load(access) | Op::Store(access) if matches!(access.space, Space::Scratch | Space::Flat) => Level::Lane,
            // Memory that others write meanwhile can look different to each lane. A plain load has no such writers.
            Op::Load(access) if access.coherent => Level::Lane,
            Op::Ballot(_) | Op::Any => widest.min(Level::Wave),
            Op::First => self.level(inst.args[0]).min(Level::Wave),
            Op::Shuffle => self.level(inst.args[0]).min(self.level(inst.args[1]).max(Level::Wave)),
            _ => widest,
        }
    }

    /// A value made after the analysis counts as differing between lanes.
    #[inline]
    pub fn level(&self, value: Value) -> Level {
        self.levels.get(value.index()).copied().unwrap_or(Level::Lane)
    }

    #[inline]
    pub fn is_uniform(&self, value: Value) -> bool {
        self.level(value) < Level::Lane
    }

    /// Whether all waves of a workgroup run this block equally often.
    pub fn all_waves_run(&self, block: Block) -> bool {
        !self.divergent[block.index()]
    }
}
