//! The order of the passes.

use std::sync::LazyLock;

use super::Error;
use super::variant::Facts;
use crate::ir::check::Checks;
use crate::ir::{Features, Function, launch, verify};
use crate::passes::*;

/// Of LDS, and of a lane's scratch. A workgroup's memory then has 32-bit offsets.
const MAX_MEMORY_BYTES: u32 = 2 << 20;

/// The addresses that the runtime puts in the launch block, each with its low zeros.
const OWN_ADDRESSES: [(u32, u8); 2] = [(launch::PIECES_ADDRESS as u32, 4), (launch::FAULT_ADDRESS as u32, 2)];

/// The passes that only make the code faster.
const OPTIONAL: [&str; 15] = [
    "forward_spills",
    "promote_scratch",
    "cancel_ballots",
    "reduce_masks",
    "drop_selects",
    "drop_skips",
    "resolve_flat",
    "fold_known",
    "keep_arranged",
    "load_arranged",
    "place_arrangements",
    "part_lanes",
    "join_merges",
    "overlap_loads",
    "group_guards",
];

/// Whether `HIPVK_SKIP_PASSES` leaves a pass on. Results must not depend on it, so it finds the pass at fault.
fn is_on(pass: &str) -> bool {
    static SKIPPED: LazyLock<String> = LazyLock::new(|| std::env::var("HIPVK_SKIP_PASSES").unwrap_or_default());
    !(OPTIONAL.contains(&pass) && SKIPPED.split(',').any(|name| [pass, "all"].contains(&name.trim())))
}

/// The passes that are off.
pub fn skipped() -> Vec<&'static str> {
    OPTIONAL.into_iter().filter(|pass| !is_on(pass)).collect()
}

/// Runs passes in order. A debug build verifies after each, so as to name the one at fault.
macro_rules! run {
    ($function:ident: $($pass:ident $(($($argument:expr),*))?),* $(,)?) => {$(
        if is_on(stringify!($pass)) {
            $pass($function $($(, $argument)*)?);
        }
        if cfg!(debug_assertions) {
            check($function, stringify!($pass))?;
        }
    )*};
}

fn check(function: &Function, stage: &str) -> Result<(), Error> {
    verify(function).map_err(|fault| Error(format!("hipvk made bad IR in {stage} ({fault}); please report this")))
}

/// From registers and integer masks to the per-lane program that the compiler began with.
pub fn prepare(function: &mut Function) -> Result<(), Error> {
    check(function, "lifting")?;
    run!(function: promote_variables, simplify, forward_spills, simplify, resolve_flat);
    // Spills hide masks, and a mask can hide the address of a spill.
    if is_on("promote_scratch") && promote_scratch(function) {
        run!(function: simplify, forward_spills, simplify);
    }
    run!(function: cancel_ballots, simplify, reduce_masks, drop_selects, simplify, resolve_flat);
    if is_on("promote_scratch") && promote_scratch(function) {
        run!(function: simplify, cancel_ballots, simplify, reduce_masks, drop_selects, simplify);
    }
    simplify(function);
    function.compact();
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Nested,
    /// One loop over a program counter, for code that would nest too deeply. Lanes that parted there would not meet again.
    Flat,
}

/// Specialises for a launch, and lowers to what the SPIR-V writer takes. Gives the size of a workgroup's [`Piece`],
/// and the accesses that are checked.
pub fn lower(
    function: &mut Function,
    facts: &Facts,
    features: &Features,
    shape: Shape,
) -> Result<(u32, Checks), Error> {
    for (what, bytes) in [("LDS", facts.shared_bytes), ("scratch for each thread", facts.scratch_bytes)] {
        if bytes > MAX_MEMORY_BYTES {
            return Err(Error(format!("it needs {bytes} bytes of {what}, and hipvk's limit is {MAX_MEMORY_BYTES}")));
        }
    }
    // It is as `prepare` simplified it.
    function.settle();
    function.shared_bytes = facts.shared_bytes;
    function.scratch_bytes = facts.scratch_bytes;
    let aligned = &[facts.aligned_words.as_slice(), &OWN_ADDRESSES].concat();
    run!(function:
        specialise(facts.block, &facts.fixed_words),
        simplify,
        fold_known(aligned),
        simplify,
        reduce_masks,
        drop_selects,
        simplify,
        resolve_flat,
        rescale_residuals,
        fold_known(aligned),
        simplify,
        drop_skips,
        keep_arranged,
        simplify,
        load_arranged,
        place_arrangements,
        expand_arrangements,
        simplify,
        mark_polling(facts.hostcall_word, features),
    );
    let mut checks = Checks { sites: Vec::new(), block: facts.block };
    if features.check_memory {
        run!(function: check_accesses(facts.hostcall_word, &mut checks.sites), simplify);
    }
    let piece = Piece::plan(function, features);
    run!(function:
        move_flat(piece),
        split_flat,
        move_shared(piece),
        infer_fences,
        order_memory,
        bound_waits(facts.hostcall_word, features),
        expand_atomics(facts.hostcall_word, features),
        move_scratch(piece),
        align_accesses(aligned, facts.hostcall_word, features),
        simplify,
        share_barrier(features),
        make_reducible,
        define_launched(facts.block.iter().product()),
        soften_floats(features),
        widen_halves(features),
        simplify,
    );
    if shape == Shape::Nested {
        run!(function: part_lanes(features), simplify);
    }
    run!(function: join_merges, hide_narrowing, place_words(features), overlap_loads, group_guards);
    if shape == Shape::Flat {
        run!(function: flatten_flow, remove_dead_code);
    }
    check(function, "lowering").map(|()| (piece.bytes(), checks))
}
