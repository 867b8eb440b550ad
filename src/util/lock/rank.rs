//! The order of the runtime's locks, outermost first. A thread takes only locks that stand below all that it holds.
//!
//! Dropping counts too: the last reference to some memory takes [`Heap`], and that to a queue takes [`Queue`].

/// A place in the order.
pub trait Rank {
    const PLACE: u32;
    /// Whether a thread may hold several, in an order that the rank's own comment gives.
    const NESTS: bool;
}

// Windows has no HSA, and so no lock of its ranks.
macro_rules! ranks {
    ($($(#[$about:meta])* $name:ident $(: $nests:literal)?,)*) => {
        #[cfg_attr(windows, allow(dead_code))]
        enum Place { $($name),* }
        pub(super) const NAMES: &[&str] = &[$(stringify!($name)),*];
        $(
            $(#[$about])*
            #[cfg_attr(windows, allow(dead_code))]
            pub enum $name {}
            impl Rank for $name {
                const PLACE: u32 = Place::$name as u32;
                const NESTS: bool = false $(|| $nests)?;
            }
        )*
    };
}

ranks! {
    /// The stream of an HSA queue or of HSA's copies, as work is enqueued.
    Packets,
    /// An HSA executable, or HSA's locks on memory, images, samplers or waiting jobs.
    Hsa,
    /// A hipRTC program or a linker.
    Compilation,
    /// What this process has opened of others', or shares with them.
    Sharing,
    /// The windows on other processes' chunks.
    Connecting,
    /// An instantiated graph.
    Instance,
    /// A device's loaded images.
    Images,
    /// A module's functions or its managed variables.
    Module,
    Captures,
    /// A graph's nodes: a parent's before its child's, and an original's before its new copy's.
    Graph: true,
    /// The reservations and mappings of virtual memory.
    AddressSpace,
    RetiredPools,
    Pool,
    /// A stream's commands. No thread holds two.
    Sequence,
    /// What a device gives to running kernels, and the writing of what they print or do wrong.
    Services,
    /// The heap behind `malloc` in kernels.
    DeviceHeap,
    /// A queue's list of submissions to watch.
    Watch,
    /// A Vulkan device's last cooperative launch.
    Cooperative,
    /// A device's context, as it is opened.
    Context,
    /// The Vulkan device that logical devices share, as it is opened.
    Seat,
    Allocations,
    /// What only holds things, and so may free memory as it changes.
    Holder,
    Heap,
    /// The memory checker's valid ranges.
    Checker,
    /// The start of this process's server, which recording a shared event can cause.
    Server,
    /// What decides whether to start a worker or to submit, and does so.
    Starter,
    /// A Vulkan queue, as it takes a submission.
    Queue,
    /// No other lock is taken under it.
    Leaf,
}
