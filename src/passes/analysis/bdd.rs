//! Boolean formulas as binary decision diagrams, in which equal formulas are the same node.
//!
//! Later atoms stand nearer the root. That makes it cheap to forget all atoms from some point on, which is what the
//! mask passes do most, and what general libraries do not offer.

use rustc_hash::FxHashMap;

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
const MAX_NODES: u8 = 96;
/// In place of a size that is known to be more.
const LARGE: u8 = u8::MAX;

pub struct Formulas {
    nodes: Vec<Node>,
    unique: FxHashMap<Node, Formula>,
    choices: FxHashMap<[Formula; 3], Formula>,
    projections: FxHashMap<(Formula, u32), Formula>,
    /// For each formula, a bound on its nodes that is made exact when that matters.
    sizes: Vec<u8>,
    /// For each node, the last formula whose count has reached it.
    counted: Vec<Formula>,
}

impl Formulas {
    pub fn new() -> Self {
        Self {
            nodes: [Formula::FALSE, Formula::TRUE].map(|same| Node { atom: 0, yes: same, no: same }).to_vec(),
            unique: FxHashMap::default(),
            choices: FxHashMap::default(),
            projections: FxHashMap::default(),
            sizes: vec![1; 2],
            counted: Vec::new(),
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
            let (yes, no) = (self.sizes[node.yes.0 as usize], self.sizes[node.no.0 as usize]);
            self.sizes.push(if yes.max(no) == LARGE { LARGE } else { (1 + yes + no).min(MAX_NODES + 1) });
            self.nodes.push(node);
            Formula(self.nodes.len() as u32 - 1)
        })
    }

    pub fn atom(&mut self, atom: u32) -> Formula {
        self.make(Node { atom, yes: Formula::TRUE, no: Formula::FALSE })
    }

    #[inline]
    pub fn choose(&mut self, condition: Formula, yes: Formula, no: Formula) -> Formula {
        let yes_there = if yes == condition { Formula::TRUE } else { yes };
        let no_there = if no == condition { Formula::FALSE } else { no };
        match (condition, yes_there, no_there) {
            (Formula::TRUE, ..) => yes,
            (Formula::FALSE, ..) => no,
            (_, Formula::TRUE, Formula::FALSE) => condition,
            _ if yes_there == no_there => yes_there,
            _ => self.split(condition, yes_there, no_there),
        }
    }

    fn split(&mut self, condition: Formula, yes: Formula, no: Formula) -> Formula {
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

    #[inline]
    pub fn and(&mut self, a: Formula, b: Formula) -> Formula {
        self.choose(a, b, Formula::FALSE)
    }

    #[inline]
    pub fn or(&mut self, a: Formula, b: Formula) -> Formula {
        self.choose(a, Formula::TRUE, b)
    }

    #[inline]
    pub fn not(&mut self, a: Formula) -> Formula {
        self.choose(a, Formula::FALSE, Formula::TRUE)
    }

    /// `a` and not `b`.
    #[inline]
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

    /// A formula that is implied by `formula` with its atoms from `first` on replaced by their `value`.
    pub fn substitute(&mut self, formula: Formula, first: u32, value: impl Fn(u32) -> Formula) -> Formula {
        self.substitute_with(formula, first, &value, &mut FxHashMap::default())
    }

    fn substitute_with(
        &mut self,
        formula: Formula,
        first: u32,
        value: &impl Fn(u32) -> Formula,
        done: &mut FxHashMap<Formula, Formula>,
    ) -> Formula {
        let node = self.node(formula);
        if node.atom < first {
            return formula;
        }
        if let Some(&known) = done.get(&formula) {
            return known;
        }
        let [yes, no] = [node.yes, node.no].map(|child| self.substitute_with(child, first, value, done));
        let chosen = self.choose(value(node.atom), yes, no);
        let result = self.bounded(chosen);
        done.insert(formula, result);
        result
    }

    /// The formula itself, or true if it is large.
    #[inline]
    pub fn bounded(&mut self, formula: Formula) -> Formula {
        if self.is_small(formula) { formula } else { Formula::TRUE }
    }

    #[inline]
    pub fn is_small(&mut self, formula: Formula) -> bool {
        if self.sizes[formula.0 as usize] == MAX_NODES + 1 {
            self.counted.resize(self.nodes.len(), Formula::FALSE);
            let mut count = 0;
            self.count(formula, formula, &mut count);
            self.sizes[formula.0 as usize] = if count > MAX_NODES { LARGE } else { count };
        }
        self.sizes[formula.0 as usize] <= MAX_NODES
    }

    fn count(&mut self, root: Formula, next: Formula, count: &mut u8) {
        if *count <= MAX_NODES && std::mem::replace(&mut self.counted[next.0 as usize], root) != root {
            *count += 1;
            self.count(root, self.node(next).yes, count);
            self.count(root, self.node(next).no, count);
        }
    }

    /// The latest atom that a formula names, or 0.
    #[inline]
    pub fn last_atom(&self, formula: Formula) -> u32 {
        self.node(formula).atom
    }
}
