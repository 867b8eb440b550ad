//! User objects: resources of the program's, destroyed when no graph, no launch and the program itself need them.
//!
//! As on AMD's runtime, a call on a destroyed object does nothing, and neither does releasing more than is held.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{Arc, Weak};

use super::Graph;
use crate::runtime::handles::Handles;
use crate::util::lock::Mutex;

static OBJECTS: Handles<Weak<UserObject>> = Handles::new();
static PROGRAM: Mutex<References> = Mutex::new(References(BTreeMap::new()));

pub(super) struct UserObject {
    handle: u64,
    destructor: unsafe extern "C" fn(*mut c_void),
    data: usize,
}

/// How many references one holder has to each object, by handle.
#[derive(Clone, Default)]
pub(super) struct References(BTreeMap<u64, (Arc<UserObject>, u64)>);

impl Drop for UserObject {
    fn drop(&mut self) {
        OBJECTS.remove(self.handle);
        // SAFETY: the program gave this function for this data, to be called once on any thread.
        unsafe { (self.destructor)(self.data as *mut c_void) }
    }
}

impl References {
    pub fn objects(&self) -> impl Iterator<Item = Arc<UserObject>> {
        self.0.values().map(|(object, _)| object.clone())
    }

    fn add(&mut self, object: &Arc<UserObject>, count: u32) {
        self.0.entry(object.handle).or_insert_with(|| (object.clone(), 0)).1 += u64::from(count);
    }

    /// The caller has the object, so its destructor does not run here.
    fn remove(&mut self, object: &Arc<UserObject>, count: u32) {
        let Some((_, held)) = self.0.get_mut(&object.handle) else { return };
        *held = held.checked_sub(count.into()).unwrap_or(*held);
        if *held == 0 {
            self.0.remove(&object.handle);
        }
    }
}

fn with(handle: u64, action: impl FnOnce(&Arc<UserObject>)) {
    OBJECTS.get(handle).and_then(|object| object.upgrade()).inspect(action);
}

/// Returns the handle of an object to which the program has `count` references, which is not zero.
///
/// # Safety
/// The destructor can be called with `data` on any thread.
pub unsafe fn create(destructor: unsafe extern "C" fn(*mut c_void), data: usize, count: u32) -> u64 {
    let object = Arc::new_cyclic(|object| UserObject { handle: OBJECTS.insert(object.clone()), destructor, data });
    PROGRAM.lock().add(&object, count);
    object.handle
}

pub fn retain(handle: u64, count: u32) {
    with(handle, |object| PROGRAM.lock().add(object, count));
}

pub fn release(handle: u64, count: u32) {
    with(handle, |object| PROGRAM.lock().remove(object, count));
}

impl Graph {
    /// With `moved`, the references are taken from the program's.
    pub fn retain(&self, handle: u64, count: u32, moved: bool) {
        with(handle, |object| {
            self.body.lock().objects.add(object, count);
            if moved {
                PROGRAM.lock().remove(object, count);
            }
        });
    }

    pub fn release(&self, handle: u64, count: u32) {
        with(handle, |object| self.body.lock().objects.remove(object, count));
    }
}
