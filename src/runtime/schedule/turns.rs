//! Which of a device's queues a sequence runs on. It has one only while it has work in flight.
//!
//! Queues are slow to open, so there are few, and a stream that is idle must not keep one from a stream that is not.

use crate::util::lock::Mutex;

/// The queues that a sequence may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The last one, so that the runtime's own commands stand behind none of the program's.
    Runtime,
    /// The others, unless that would leave fewer than two.
    Ordinary,
    /// The runtime's too, if no other is free.
    Urgent,
}

pub(super) struct Turns(Mutex<Vec<Use>>);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    sequences: usize,
    /// Greater for a queue that was taken later, whose work is likely to last longer.
    taken: u64,
}

impl Turns {
    pub fn new(queues: usize) -> Self {
        Self(Mutex::new(vec![Use::default(); queues]))
    }

    /// The queue that a sequence had `before` if that is free, or else the least used.
    pub fn take(&self, reach: Reach, before: usize) -> usize {
        let mut uses = self.0.lock();
        let last = uses.len() - 1;
        let ordinary = if last < 2 { 0..last + 1 } else { 0..last };
        let is_free = |queue: usize| uses[queue].sequences == 0;
        let least_used = ordinary.clone().min_by_key(|&queue| uses[queue]).unwrap_or(last);
        let queue = match reach {
            Reach::Runtime => last,
            _ if ordinary.contains(&before) && is_free(before) => before,
            Reach::Urgent if !is_free(least_used) => last,
            _ => least_used,
        };
        let latest = uses.iter().map(|queue| queue.taken).max().unwrap_or(0);
        uses[queue] = Use { sequences: uses[queue].sequences + 1, taken: latest + 1 };
        queue
    }

    pub fn leave(&self, queue: usize) {
        self.0.lock()[queue].sequences -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::Reach::*;
    use super::*;

    #[test]
    fn busy_streams_share_a_queue_only_if_none_is_free() {
        let turns = Turns::new(4);
        assert_eq!([Urgent, Ordinary, Ordinary, Ordinary, Urgent].map(|reach| turns.take(reach, 0)), [0, 1, 2, 0, 3]);
        turns.leave(2);
        assert_eq!([1, 2].map(|before| turns.take(Ordinary, before)), [2, 1]);
    }

    #[test]
    fn the_runtime_has_a_queue_to_itself_if_two_are_left() {
        let taken = |queues| {
            let turns = Turns::new(queues);
            [Ordinary, Ordinary, Ordinary, Runtime].map(|reach| turns.take(reach, 0))
        };
        assert_eq!([1, 2, 3].map(taken), [[0; 4], [0, 1, 0, 1], [0, 1, 0, 2]]);
    }
}
