"""The buffers that a kernel gets. conformance/random/launch.h makes them."""

INPUT_WORDS = 1024
# The output starts with the cells of the global atomics. A row for each thread follows.
HEADER_BYTES = 64
ROW_BYTES = 96
# A row starts with memory for the thread's free use. Its private and LDS regions are as large.
OWN_BYTES = 32
# The rest is 8 bytes for each variable, and last a digest of the thread's other state.
VARIABLES = 7


def locate(offset: int, threads: int) -> str:
    """Says in the kernel's terms what a byte of the output is."""
    if offset < HEADER_BYTES:
        return f"out+{offset}"
    row, column = divmod(offset - HEADER_BYTES, ROW_BYTES)
    slot, byte = divmod(column - OWN_BYTES, 8)
    what = f"row+{column}" if slot < 0 else f"result[{slot}]{' high' if byte else ''}"
    return f"block {row // threads} thread {row % threads} {what}"
