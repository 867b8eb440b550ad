//! Ways of changing a function that several passes share.

mod dispatch;
mod insertions;
mod liveness;
mod ordering;
mod rewrite;
mod twins;

pub use dispatch::{demote_values, dispatch};
pub use insertions::{Anchor, Insertions};
pub use liveness::{Liveness, forget};
pub use ordering::{Revision, is_visible_access, revise_order};
pub use rewrite::{Forwarding, rewrite};
pub use twins::Twins;
