"""What the Triton kernels should give, in NumPy's doubles."""

# mypy: disable-error-code="import-not-found"
from typing import Any

import numpy as np


def softmax(x: Any) -> Any:
    powers = np.exp(x.astype(np.float64) - x.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def layer_norm(x: Any, gain: Any, bias: Any, epsilon: float) -> Any:
    x = x.astype(np.float64)
    return (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + epsilon) * gain + bias


def matmul(a: Any, b: Any) -> Any:
    return a.astype(np.float64) @ b.astype(np.float64)


def causal_attention(q: Any, k: Any, v: Any, rows: slice = slice(None)) -> Any:
    length, depth = q.shape[-2:]
    scores = matmul(q[:, rows], k.transpose(0, 2, 1)) * depth**-0.5
    return matmul(softmax(np.where(np.tri(length, dtype=bool)[rows], scores, -np.inf)), v)
