//! Each `bool` as a formula over atoms: the comparisons, phis and other values that logic starts from.
//!
//! Atoms are numbered in reverse postorder. A formula that holds at some place names only atoms that dominate the
//! place, and means their latest values.

use rustc_hash::FxHashMap;

use super::Vote;
use super::bdd::{Formula, Formulas};
use crate::ir::{Block, Cfg, Function, Op, Type, Value};

pub struct Masks {
    pub formulas: Formulas,
    of: Vec<Formula>,
    /// The last atom that exists once each value does.
    last_atom: Vec<u32>,
    /// The first atom of each block. Its `bool` phis have one each, in order.
    first_atom: Vec<u32>,
    /// The last of those that belong to phis.
    last_phi_atom: Vec<u32>,
    /// The value behind each atom, from the first on.
    atoms: Vec<Value>,
    /// Most phis of a block ask about the same few formulas.
    crossed: FxHashMap<(Formula, Block, usize), Formula>,
}

impl Masks {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let count = function.value_count();
        let mut this = Self {
            formulas: Formulas::new(),
            of: vec![Formula::FALSE; count],
            last_atom: vec![0; count],
            first_atom: vec![0; function.blocks.len()],
            last_phi_atom: vec![0; function.blocks.len()],
            atoms: Vec::new(),
            crossed: FxHashMap::default(),
        };
        for value in function.leaves().into_iter().filter(|&value| function[value].ty == Type::Bool) {
            this.of[value.index()] = match function[value].op {
                Op::Const(1) => Formula::TRUE,
                Op::Input(_) => this.fresh(value),
                _ => Formula::FALSE,
            };
        }
        let mut last_of_block = vec![0; function.blocks.len()];
        for &block in &cfg.order {
            this.first_atom[block.index()] = this.atom_count() + 1;
            let in_cycle = function[block].preds.iter().any(|&pred| cfg.goes_back(pred, block));
            let outer = cfg.dominators.parent(block).map_or(0, |parent| last_of_block[parent.index()]);
            for phi in bool_phis(function, block) {
                let atom = this.fresh(phi);
                this.of[phi.index()] = if in_cycle { atom } else { this.merge(function, phi, atom, outer) };
            }
            this.last_phi_atom[block.index()] = this.atom_count();
            for &value in &function[block].insts {
                if function[value].ty == Type::Bool && function[value].op != Op::Phi {
                    this.of[value.index()] = this.logic(function, value).unwrap_or_else(|| this.fresh(value));
                }
                this.last_atom[value.index()] = this.atom_count();
            }
            last_of_block[block.index()] = this.atom_count();
        }
        this
    }

    fn atom_count(&self) -> u32 {
        self.atoms.len() as u32
    }

    fn fresh(&mut self, value: Value) -> Formula {
        self.atoms.push(value);
        self.formulas.atom(self.atom_count())
    }

    fn logic(&mut self, function: &Function, value: Value) -> Option<Formula> {
        let inst = &function[value];
        if !matches!(inst.op, Op::And | Op::Or | Op::Xor | Op::Not) || inst.guard.is_some() {
            return None;
        }
        let (a, b) = (self.of(inst.args[0]), self.of(*inst.args.last()?));
        let formula = match inst.op {
            Op::And => self.formulas.and(a, b),
            Op::Or => self.formulas.or(a, b),
            Op::Not => self.formulas.not(a),
            _ => {
                let inverse = self.formulas.not(b);
                self.formulas.choose(a, inverse, b)
            }
        };
        self.formulas.is_small(formula).then_some(formula)
    }

    /// A phi lies between what all its arguments include and what any of them may.
    fn merge(&mut self, function: &Function, phi: Value, atom: Formula, outer: u32) -> Formula {
        let (mut maybe, mut maybe_not) = (Formula::FALSE, Formula::FALSE);
        for &arg in &function[phi].args {
            let formula = self.of(arg);
            let inverse = self.formulas.not(formula);
            for (bound, formula) in [(&mut maybe, formula), (&mut maybe_not, inverse)] {
                let projected = self.formulas.project(formula, outer);
                let either = self.formulas.or(*bound, projected);
                *bound = self.formulas.bounded(either);
            }
        }
        let surely = self.formulas.not(maybe_not);
        let formula = self.formulas.choose(atom, maybe, surely);
        if self.formulas.is_small(formula) { formula } else { atom }
    }

    #[inline]
    pub fn of(&self, value: Value) -> Formula {
        self.of[value.index()]
    }

    #[inline]
    pub fn last_atom(&self, value: Value) -> u32 {
        self.last_atom[value.index()]
    }

    /// What the branch from `from` to `to` says of every lane.
    pub fn on_edge(&mut self, function: &Function, from: Block, to: Block) -> Formula {
        match Vote::at(function, from) {
            Some(vote) if vote.none == to => self.formulas.not(self.of(vote.lanes)),
            _ => Formula::TRUE,
        }
    }

    /// For each block, what the branches that it can only be reached by say of every lane.
    pub fn in_blocks(&mut self, function: &Function, cfg: &Cfg) -> Vec<Formula> {
        let mut holds = vec![Formula::TRUE; function.blocks.len()];
        for &block in &cfg.order {
            let Some(parent) = cfg.dominators.parent(block) else { continue };
            let own =
                if function[block].preds == [parent] { self.on_edge(function, parent, block) } else { Formula::TRUE };
            let both = self.formulas.and(holds[parent.index()], own);
            holds[block.index()] = if self.formulas.is_small(both) { both } else { own };
        }
        holds
    }

    /// What a formula from within a loop says of the atoms that exist at the top of its header. It may come out weaker.
    pub fn at_top(&mut self, formula: Formula, header: Block) -> Formula {
        self.formulas.project(formula, self.last_phi_atom[header.index()])
    }

    /// Restates a formula from the top of `block` for the end of one of its predecessors. It may come out weaker.
    pub fn across_edge(&mut self, function: &Function, formula: Formula, block: Block, edge: usize) -> Formula {
        let first = self.first_atom[block.index()];
        if self.formulas.last_atom(formula) < first {
            return formula;
        }
        *self.crossed.entry((formula, block, edge)).or_insert_with(|| {
            let incoming = |atom: u32| self.of[function[self.atoms[atom as usize - 1]].args[edge].index()];
            self.formulas.substitute(formula, first, incoming)
        })
    }
}

pub fn bool_phis(function: &Function, block: Block) -> impl Iterator<Item = Value> + '_ {
    function.phis(block).filter(|&phi| function[phi].ty == Type::Bool)
}
