//! Boolean formulas as binary decision diagrams, in which equal formulas are the same node.
//!
//! Later atoms stand nearer the root. That makes it cheap to forget all atoms from some point on, which is what the
//! mask passes do most, and what general libraries do not offer.

use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Formula(u32);

impl Formula {
    pub const FALSE: Formula = Formula(0);
    pub const TRUE: Formula = Formula(1);
}

/// Atoms count from 1; the two constants have 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    atom: u32,
    yes: Formula,
    no: Formula,
}

/// Callers give up on a formula with more nodes, which bounds the cost of each operation.
const MAX_NODES: usize = 96;

pub struct Formulas {
    nodes: Vec<Node>,
    unique: FxHashMap<Node, Formula>,
    choices: FxHashMap<[Formula; 3], Formula>,
    projections: FxHashMap<(Formula, u32), Formula>,
    small: FxHashMap<Formula, bool>,
}

impl Formulas {
    pub fn new() -> Self {
        Self {
            nodes: [Formula::FALSE, Formula::TRUE].map(|same| Node { atom: 0, yes: same, no: same }).to_vec(),
            unique: FxHashMap::default(),
            choices: FxHashMap::default(),
            projections: FxHashMap::default(),
            small: FxHashMap::default(),
        }
    }

    fn node(&self, formula: Formula) -> Node {
        self.nodes[formula.0 as usize]
    }

    fn make(&mut self, node: Node) -> Formula {
        if node.yes == node.no {
            return node.yes;
        }
        *self.unique.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Formula(self.nodes.len() as u32 - 1)
        })
    }

    pub fn atom(&mut self, atom: u32) -> Formula {
        self.make(Node { atom, yes: Formula::TRUE, no: Formula::FALSE })
    }

    pub fn choose(&mut self, condition: Formula, yes: Formula, no: Formula) -> Formula {
        match (condition, yes, no) {
            (Formula::TRUE, ..) => return yes,
            (Formula::FALSE, ..) => return no,
            (_, Formula::TRUE, Formula::FALSE) => return condition,
            _ if yes == no => return yes,
            _ => {}
        }
        let key = [condition, yes, no];
        if let Some(&known) = self.choices.get(&key) {
            return known;
        }
        let atom = key.iter().map(|&formula| self.node(formula).atom).max().unwrap_or(0);
        let [condition, yes, no] = key.map(|formula| match self.node(formula) {
            node if node.atom == atom => (node.yes, node.no),
            _ => (formula, formula),
        });
        let node = Node { atom, yes: self.choose(condition.0, yes.0, no.0), no: self.choose(condition.1, yes.1, no.1) };
        let result = self.make(node);
        self.choices.insert(key, result);
        result
    }

    pub fn and(&mut self, a: Formula, b: Formula) -> Formula {
        self.choose(a, b, Formula::FALSE)
    }

    pub fn or(&mut self, a: Formula, b: Formula) -> Formula {
        if a == b { a } else { self.choose(a, Formula::TRUE, b) }
    }

    pub fn not(&mut self, a: Formula) -> Formula {
        self.choose(a, Formula::FALSE, Formula::TRUE)
    }

    /// `a` and not `b`.
    pub fn without(&mut self, a: Formula, b: Formula) -> Formula {
        self.choose(b, Formula::FALSE, a)
    }

    pub fn implies(&mut self, a: Formula, b: Formula) -> bool {
        self.without(a, b) == Formula::FALSE
    }

    /// A formula that `formula` implies and that has no atom after `last`: the strongest, unless that is large.
    pub fn project(&mut self, formula: Formula, last: u32) -> Formula {
        let node = self.node(formula);
        if node.atom <= last {
            return formula;
        }
        if let Some(&known) = self.projections.get(&(formula, last)) {
            return known;
        }
        let (yes, no) = (self.project(node.yes, last), self.project(node.no, last));
        let either = self.or(yes, no);
        let result = self.bounded(either);
        self.projections.insert((formula, last), result);
        result
    }

    /// A formula that is implied by `formula` with its atoms from `first` on replaced by `values`.
    pub fn substitute(&mut self, formula: Formula, first: u32, values: &[Formula]) -> Formula {
        self.substitute_with(formula, first, values, &mut FxHashMap::default())
    }

    fn substitute_with(
        &mut self,
        formula: Formula,
        first: u32,
        values: &[Formula],
        done: &mut FxHashMap<Formula, Formula>,
    ) -> Formula {
        let node = self.node(formula);
        let Some(index) = node.atom.checked_sub(first) else { return formula };
        if let Some(&known) = done.get(&formula) {
            return known;
        }
        let [yes, no] = [node.yes, node.no].map(|child| self.substitute_with(child, first, values, done));
        let chosen = self.choose(values[index as usize], yes, no);
        let result = self.bounded(chosen);
        done.insert(formula, result);
        result
    }

    /// The formula itself, or true if it is large.
    pub fn bounded(&mut self, formula: Formula) -> Formula {
        if self.is_small(formula) { formula } else { Formula::TRUE }
    }

    pub fn is_small(&mut self, formula: Formula) -> bool {
        if self.node(formula).atom == 0 {
            return true;
        }
        if let Some(&known) = self.small.get(&formula) {
            return known;
        }
        let mut seen = FxHashSet::default();
        let mut pending = vec![formula];
        while let Some(next) = pending.pop().filter(|_| seen.len() <= MAX_NODES) {
            if seen.insert(next) {
                pending.extend([self.node(next).yes, self.node(next).no]);
            }
        }
        self.small.insert(formula, seen.len() <= MAX_NODES);
        seen.len() <= MAX_NODES
    }
}
