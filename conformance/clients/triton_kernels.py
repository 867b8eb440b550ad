"""The Triton kernels that are both tested and timed."""

# mypy: disable-error-code="import-not-found", allow-untyped-decorators
import triton
import triton.language as tl


@triton.jit
def add_kernel(x: tl.tensor, y: tl.tensor, out: tl.tensor, count: tl.tensor, BLOCK: tl.constexpr) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < count
    tl.store(out + at, tl.load(x + at, inside) + tl.load(y + at, inside), inside)


@triton.jit
def softmax_kernel(x: tl.tensor, out: tl.tensor, width: tl.tensor, BLOCK: tl.constexpr) -> None:
    inside = tl.arange(0, BLOCK) < width
    at = tl.program_id(0) * width + tl.arange(0, BLOCK)
    row = tl.load(x + at, inside, other=-float("inf"))
    powers = tl.exp(row - tl.max(row))
    tl.store(out + at, powers / tl.sum(powers), inside)


@triton.jit
def norm_kernel(
    x: tl.tensor,
    gain: tl.tensor,
    bias: tl.tensor,
    out: tl.tensor,
    width: tl.tensor,
    epsilon: tl.tensor,
    BLOCK: tl.constexpr,
) -> None:
    column = tl.arange(0, BLOCK)
    inside, at = column < width, tl.program_id(0) * width + column
    row = tl.load(x + at, inside, other=0).to(tl.float32)
    centred = tl.where(inside, row - tl.sum(row) / width, 0)
    scaled = centred * tl.rsqrt(tl.sum(centred * centred) / width + epsilon)
    tl.store(out + at, scaled * tl.load(gain + column, inside) + tl.load(bias + column, inside), inside)


@triton.jit
def matmul_kernel(
    a: tl.tensor,
    b: tl.tensor,
    out: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    k: tl.tensor,
    BLOCK: tl.constexpr,
    STEP: tl.constexpr,
) -> None:
    row = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)[:, None]
    column = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[None, :]
    total = tl.zeros((BLOCK, BLOCK), tl.float32)
    for start in range(0, k, STEP):
        inner = start + tl.arange(0, STEP)
        left = tl.load(a + row * k + inner[None, :], (row < m) & (inner[None, :] < k), other=0)
        right = tl.load(b + inner[:, None] * n + column, (inner[:, None] < k) & (column < n), other=0)
        total = tl.dot(left, right, total)
    tl.store(out + row * n + column, total, (row < m) & (column < n))


@triton.jit
def attention_kernel(
    q: tl.tensor, k: tl.tensor, v: tl.tensor, out: tl.tensor, length: tl.tensor, D: tl.constexpr, BLOCK: tl.constexpr
) -> None:
    """Causal attention for a block of queries, with a running softmax over the blocks of keys."""
    head = tl.program_id(1) * length * D + tl.arange(0, D)[None, :]
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    queries = tl.load(q + head + rows[:, None] * D)
    largest = tl.full((BLOCK,), -float("inf"), tl.float32)
    weight, total = tl.zeros((BLOCK,), tl.float32), tl.zeros((BLOCK, D), tl.float32)
    for start in range(0, (tl.program_id(0) + 1) * BLOCK, BLOCK):
        keys = start + tl.arange(0, BLOCK)
        scores = tl.dot(queries, tl.trans(tl.load(k + head + keys[:, None] * D))) * D**-0.5
        scores = tl.where(keys[None, :] <= rows[:, None], scores, -float("inf"))
        raised = tl.maximum(largest, tl.max(scores, 1))
        powers, shrink = tl.exp(scores - raised[:, None]), tl.exp(largest - raised)
        total = tl.dot(powers.to(tl.float16), tl.load(v + head + keys[:, None] * D), total * shrink[:, None])
        largest, weight = raised, weight * shrink + tl.sum(powers, 1)
    tl.store(out + head + rows[:, None] * D, total / weight[:, None])
