//! parking_lot's locks, each with a place in the order that [`rank`] declares.
//!
//! A debug build reports each lock that is taken out of order, whether or not another thread is in its way. In a
//! release build the ranks cost nothing.

pub mod rank;

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::panic::Location;
use std::time::Duration;

use rank::{Leaf, Rank};

use super::log;

// It has no destructor, so locks still work in exit handlers.
thread_local! {
    /// A bit for each rank that the thread holds.
    static HELD: Cell<u64> = const { Cell::new(0) };
}

pub struct Mutex<T, R = Leaf>(parking_lot::Mutex<T>, PhantomData<R>);
pub struct RwLock<T, R = Leaf>(parking_lot::RwLock<T>, PhantomData<R>);
#[derive(Default)]
pub struct Condvar(parking_lot::Condvar);

pub struct Guard<G, R: Rank>(G, Hold<R>);
pub type MutexGuard<'a, T, R = Leaf> = Guard<parking_lot::MutexGuard<'a, T>, R>;

/// Counts a rank as held, unless an outer lock of that rank does.
struct Hold<R: Rank> {
    #[cfg(debug_assertions)]
    is_outermost: bool,
    rank: PhantomData<R>,
}

/// The name of a held rank under which `R` must not be taken.
fn conflict<R: Rank>() -> Option<&'static str> {
    let held = HELD.get();
    (held >> (R::PLACE + u32::from(R::NESTS)) != 0).then(|| rank::NAMES[held.ilog2() as usize])
}

impl<R: Rank> Hold<R> {
    #[cfg_attr(debug_assertions, track_caller)]
    fn new() -> Self {
        if cfg!(debug_assertions)
            && let Some(outer) = conflict::<R>()
        {
            let (inner, at) = (rank::NAMES[R::PLACE as usize], Location::caller());
            log::notice(&format!("lock order broken: {inner} is taken under {outer} at {at}; please report it"));
        }
        Self {
            #[cfg(debug_assertions)]
            is_outermost: HELD.replace(HELD.get() | 1 << R::PLACE) & 1 << R::PLACE == 0,
            rank: PhantomData,
        }
    }

    fn set(&self, _held: bool) {
        #[cfg(debug_assertions)]
        if self.is_outermost {
            HELD.set(HELD.get() & !(1 << R::PLACE) | u64::from(_held) << R::PLACE);
        }
    }
}

impl<R: Rank> Drop for Hold<R> {
    fn drop(&mut self) {
        self.set(false);
    }
}

impl<G, R: Rank> Guard<G, R> {
    /// The order is checked first, so that a deadlock is reported too.
    #[cfg_attr(debug_assertions, track_caller)]
    fn new(lock: impl FnOnce() -> G) -> Self {
        let hold = Hold::new();
        Self(lock(), hold)
    }
}

impl<T, R: Rank> MutexGuard<'_, T, R> {
    /// Lets go of the lock for the time of an action.
    pub fn unlocked<U>(guard: &mut Self, action: impl FnOnce() -> U) -> U {
        guard.1.set(false);
        let outcome = parking_lot::MutexGuard::unlocked(&mut guard.0, action);
        guard.1.set(true);
        outcome
    }
}

impl<G: Deref, R: Rank> Deref for Guard<G, R> {
    type Target = G::Target;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<G: DerefMut, R: Rank> DerefMut for Guard<G, R> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<T, R: Rank> Mutex<T, R> {
    pub const fn new(value: T) -> Self {
        Self(parking_lot::Mutex::new(value), PhantomData)
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn lock(&self) -> MutexGuard<'_, T, R> {
        Guard::new(|| self.0.lock())
    }

    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }

    pub fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }
}

impl<T: Default, R: Rank> Default for Mutex<T, R> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T, R: Rank> RwLock<T, R> {
    pub const fn new(value: T) -> Self {
        Self(parking_lot::RwLock::new(value), PhantomData)
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn read(&self) -> Guard<parking_lot::RwLockReadGuard<'_, T>, R> {
        Guard::new(|| self.0.read())
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub fn write(&self) -> Guard<parking_lot::RwLockWriteGuard<'_, T>, R> {
        Guard::new(|| self.0.write())
    }
}

impl<T: Default, R: Rank> Default for RwLock<T, R> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl Condvar {
    pub const fn new() -> Self {
        Self(parking_lot::Condvar::new())
    }

    pub fn notify_one(&self) {
        self.0.notify_one();
    }

    pub fn notify_all(&self) {
        self.0.notify_all();
    }

    pub fn wait_for<T, R: Rank>(
        &self,
        guard: &mut MutexGuard<T, R>,
        limit: Duration,
    ) -> parking_lot::WaitTimeoutResult {
        self.0.wait_for(&mut guard.0, limit)
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use super::rank::{Graph, Heap, Pool};
    use super::*;

    #[test]
    fn only_later_ranks_may_be_taken() {
        let (pool, heap) = (Mutex::<(), Pool>::default(), RwLock::<(), Heap>::default());
        let (mut outer, inner) = (pool.lock(), heap.read());
        assert_eq!([conflict::<Pool>(), conflict::<Heap>(), conflict::<Leaf>()], [Some("Heap"), Some("Heap"), None]);
        drop(inner);
        assert_eq!([conflict::<Graph>(), conflict::<Heap>()], [Some("Pool"), None]);
        assert_eq!(MutexGuard::unlocked(&mut outer, conflict::<Graph>), None);
        assert_eq!(conflict::<Pool>(), Some("Pool"));
    }

    #[test]
    fn a_rank_that_nests_is_held_until_its_outermost_lock_goes() {
        let [parent, child] = [(); 2].map(Mutex::<(), Graph>::new);
        let outer = parent.lock();
        assert_eq!(conflict::<Graph>(), None);
        drop(child.lock());
        assert_eq!(conflict::<rank::Captures>(), Some("Graph"));
        drop(outer);
        assert_eq!(HELD.get(), 0);
    }
}
