"""The passes that HIPVK_SKIP_PASSES can skip. docs/architecture.md describes them."""

from __future__ import annotations

from collections.abc import Sequence

from .console import ToolError

OPTIONAL = """
    forward_spills promote_scratch cancel_ballots reduce_masks drop_selects drop_skips resolve_flat fold_known
    keep_arranged load_arranged place_arrangements part_lanes join_merges overlap_loads group_guards
""".split()  # noqa: SIM905


def lists(wishes: Sequence[str]) -> list[str]:
    """The values of HIPVK_SKIP_PASSES that `--skip-passes` asks for."""
    values = list(dict.fromkeys(value for wish in wishes for value in (OPTIONAL if wish == "each" else [wish])))
    # hipvk ignores such a name, and the run would prove nothing.
    if unknown := [name for value in values for name in value.split(",") if name not in (*OPTIONAL, "all")]:
        raise ToolError(f"no optional pass is named {unknown[0]!r}; there are {', '.join(OPTIONAL)}")
    return values
