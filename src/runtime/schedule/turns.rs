//! Which of a device's queues each sequence gets.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::Role;

#[derive(Default)]
pub(super) struct Turns {
    /// The number of ordinary streams that were given a queue.
    streams: AtomicUsize,
    has_urgent: AtomicBool,
}

impl Turns {
    /// The null stream and the runtime have a queue each, if there are enough. Other streams take turns at the rest.
    /// From the first urgent stream on, the last queue goes to urgent ones alone.
    pub fn choose(&self, queues: usize, role: Role, urgent: bool) -> usize {
        let reserved = 2.min(queues - 1);
        match role {
            Role::Null => 0,
            Role::Internal => 1.min(queues - 1),
            _ if urgent => {
                self.has_urgent.store(true, Ordering::Relaxed);
                queues - 1
            }
            _ => {
                let shared = queues - reserved - usize::from(self.has_urgent.load(Ordering::Relaxed));
                reserved + self.streams.fetch_add(1, Ordering::Relaxed) % shared.max(1)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_streams_keep_off_the_queue_of_urgent_ones() {
        let chosen = |queues, urgent: [u8; 6]| {
            let turns = Turns::default();
            urgent.map(|urgent| turns.choose(queues, Role::Blocking, urgent == 1))
        };
        assert_eq!(chosen(6, [0; 6]), [2, 3, 4, 5, 2, 3]);
        assert_eq!(chosen(6, [0, 1, 0, 0, 0, 1]), [2, 5, 3, 4, 2, 5]);
        assert_eq!(chosen(1, [0, 1, 0, 0, 0, 1]), [0; 6]);
    }
}
