//! Ways of changing a function that several passes share.

mod dispatch;
mod insertions;
mod ordering;
mod rewrite;
mod twins;

pub use dispatch::{carry, demote_values, dispatch, undefined_args};
pub use insertions::{Anchor, Insertions};
pub use ordering::{Revision, is_visible_access, revise_order};
pub use rewrite::{Forwarding, rewrite};
pub use twins::Twins;
