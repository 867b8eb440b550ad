"""The abilities that HIPVK_DISABLE can hide, by what hipvk then does. docs/drivers.md describes them."""

from __future__ import annotations

from collections.abc import Sequence

# Every case must still pass.
WITH_FALLBACK = """
    vulkan_1_3 subgroup_size_control maintenance4 memory_model subgroup_vote whole_subgroups large_push_constants
    large_shared_memory int8 int16 storage8 storage16 explicit_shared_layout maximal_reconvergence uniform_control_flow
    float16 float64 fused_f16 fused_f32 fused_f64 buffer_int64_atomics shared_int64_atomics float32_atomic_add
    exact_division accurate_exp2 ordered_zeros f64_rounding subgroups_progress masked_loads barriers_count_arrivals
    deep_nesting unaligned_global_memory fast_global_memory fast_transfers timestamps memory_budget
    concurrent_compilation host_queries cooperative_matrix bf16_matrix whole_numbers word_pairs low_addresses
    rounded_division accurate_sqrt saturating_conversion barriers_order_memory fast_plain_matrices polled_events
""".split()  # noqa: SIM905
# A case may be refused, with one of these statuses and a line that says why.
REFUSALS = ("hipErrorNotSupported", "HSA_STATUS_ERROR_NOT_SUPPORTED")
WITH_REFUSAL = """
    clock device_clock host_import placed_mapping external_memory external_semaphores images format_features2
    border_colors sparse_buffers
""".split()  # noqa: SIM905
ALL = ",".join(WITH_FALLBACK)


def lists(wishes: Sequence[str]) -> list[str]:
    """The values of HIPVK_DISABLE that `--without` asks for."""
    named = {"all": [ALL], "each": WITH_FALLBACK + WITH_REFUSAL}
    return list(dict.fromkeys(hidden for wish in wishes for hidden in named.get(wish, [wish])))


def is_refusal(hidden: str, output: str) -> bool:
    may_refuse = any(name in WITH_REFUSAL for name in hidden.split(","))
    return may_refuse and any(status in output for status in REFUSALS) and "hipvk: " in output
