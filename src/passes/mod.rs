//! IR to IR, a file for each pass. `translate` holds their order.

#![forbid(unsafe_code)]

mod align_accesses;
mod analysis;
mod bound_waits;
mod cancel_ballots;
mod check_accesses;
mod drop_selects;
mod edit;
mod fold_known;
mod forward_spills;
mod group_guards;
mod hide_narrowing;
mod infer_fences;
mod join_merges;
mod make_reducible;
mod mark_polling;
mod move_to_memory;
mod order_memory;
mod place_words;
mod promote_scratch;
mod promote_variables;
mod reduce_masks;
mod remove_dead_code;
mod rescale_residuals;
mod resolve_flat;
mod share_barrier;
mod simplify;
mod simplify_flow;
mod specialise;

pub use align_accesses::align_accesses;
pub use analysis::{AlignedWords, address_words};
pub use bound_waits::{bound_waits, waits_on_memory};
pub use cancel_ballots::cancel_ballots;
pub use check_accesses::check_accesses;
pub use drop_selects::drop_selects;
pub use fold_known::fold_known;
pub use forward_spills::forward_spills;
pub use group_guards::group_guards;
pub use hide_narrowing::hide_narrowing;
pub use infer_fences::infer_fences;
pub use join_merges::join_merges;
pub use make_reducible::{flatten_flow, make_reducible};
pub use mark_polling::mark_polling;
pub use move_to_memory::{Piece, move_flat, move_scratch, move_shared};
pub use order_memory::order_memory;
pub use place_words::place_words;
pub use promote_scratch::promote_scratch;
pub use promote_variables::promote_variables;
pub use reduce_masks::reduce_masks;
pub use remove_dead_code::remove_dead_code;
pub use rescale_residuals::rescale_residuals;
pub use resolve_flat::{resolve_flat, split_flat};
pub use share_barrier::share_barrier;
pub use simplify::{simplify, simplify_changes};
pub use specialise::{define_launched, specialise};
