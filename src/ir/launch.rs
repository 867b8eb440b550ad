//! The launch block: the 32-bit words that the runtime hands to one dispatch of a translated kernel.
//!
//! A shader names the words that it wants as push constants. Only one that cannot get them all that way reads the
//! block from memory. The constants here are word indices; a 64-bit value takes two words, low half first.

/// The block's own device address, aligned to 64 bytes. Needed only by a shader that reads the block from memory.
pub const SELF_ADDRESS: usize = 0;
/// The device address at which address 0 of the code object is loaded, aligned to [`IMAGE_ALIGNMENT`].
pub const IMAGE_BASE: usize = 2;
/// The device address of a word that the host can read. A kernel that traps stores its trap number, plus 1, there.
pub const FAULT_ADDRESS: usize = 4;
/// For a shader whose LDS or scratch is in device memory: the address, aligned to 16, of a piece for each workgroup of this dispatch.
pub const PIECES_ADDRESS: usize = 6;
/// [`SHARED_APERTURE`], then [`PRIVATE_APERTURE`]. Code object v4 reads them from its queue, which is placed to match.
pub const APERTURES: usize = 8;
/// The x, y and z index of this dispatch's first workgroup. It is not zero when a grid is split.
pub const GROUP_BASE: usize = 10;
/// How many workgroups this dispatch has in x and in y. Needed only with [`PIECES_ADDRESS`].
pub const GROUP_COUNT: usize = 13;
/// Always 0, which the driver cannot know.
pub const ZERO: usize = 15;
/// The 64-byte HSA kernel dispatch packet, for the whole grid.
pub const PACKET: usize = 16;
/// The packet's workgroup size: x and y in this word, z in the low half of the next.
pub const PACKET_BLOCK: usize = PACKET + 1;
/// The packet's grid size in work-items: x, y and z. Along each, the last workgroup can be a partial one.
pub const PACKET_GRID: usize = PACKET + 3;
/// The packet's private segment size in bytes: the fixed part, plus the stack of a kernel that has a dynamic one.
pub const PACKET_SCRATCH_BYTES: usize = PACKET + 6;
/// The packet's group segment size: static and dynamic LDS together, in bytes.
pub const PACKET_LDS_BYTES: usize = PACKET + 7;
/// In place of the packet's kernel object: the address of [`LOCKS_BYTES`] of zeros that all kernels of the device share.
/// Needed only on a driver with no 64-bit atomics.
pub const LOCKS_ADDRESS: usize = PACKET + 8;
pub const LOCKS_BYTES: u64 = 1 << 16;
/// In the packet's reserved field: the address of a cooperative launch's barrier state, or 0 for any other launch.
pub const GRID_SYNC_ADDRESS: usize = PACKET + 12;
/// In place of the packet's completion signal: the address of the log of a shader with [checks](super::check).
pub const CHECK_LOG_ADDRESS: usize = PACKET + 14;
/// The kernel argument segment, with its hidden arguments filled in.
pub const ARGUMENTS: usize = 32;
/// Zeroed words that follow the arguments, because compilers widen the last load past their end.
pub const PADDING: usize = 16;

/// The byte of the barrier state at which AMD's device library expects the number of workgroups.
pub const GRID_SYNC_GROUPS: u64 = 40;
/// After the library's part of that state, a word for each resource of `ds_gws_barrier`.
pub const GRID_SYNC_GWS: u64 = 128;
pub const GWS_RESOURCES: u64 = 64;
pub const GRID_SYNC_BYTES: u64 = GRID_SYNC_GWS + 4 * GWS_RESOURCES;

/// The byte of the hostcall buffer at which a word keeps changing while the host serves it.
pub const HEARTBEAT_OFFSET: u64 = 128;

// The translator's own traps. Those of `s_trap` are below 256.
pub const TRAP_HOST_SILENT: u32 = 256;
pub const TRAP_NOT_COOPERATIVE: u32 = 257;
pub const TRAP_STACK_OVERFLOW: u32 = 258;

pub const IMAGE_ALIGNMENT: u64 = 4096;

/// The high half of a flat address in LDS. No driver's device addresses come near it.
pub const SHARED_APERTURE: u32 = 0x1000_0000;
/// The high half of a flat address in scratch.
pub const PRIVATE_APERTURE: u32 = 0x2000_0000;
