#!/usr/bin/env python3
"""tinygrad's HIP back end, against NumPy and its own CPU back end."""

# mypy: disable-error-code="import-not-found"
import numpy as np
from tinygrad import Context, Device, Tensor, nn

from harness import case, main

RANDOM = np.random.default_rng(1)


@case
def softmax_of_a_product() -> None:
    a, b = (RANDOM.standard_normal((12, 12), dtype=np.float32) for _ in range(2))
    assert Device.DEFAULT == "HIP"
    wanted = np.exp(a @ b) / np.exp(a @ b).sum(axis=1, keepdims=True)
    np.testing.assert_allclose((Tensor(a) @ Tensor(b)).softmax().numpy(), wanted, atol=1e-5)


@case
def half_precision_product() -> None:
    """tinygrad chooses WMMA for this."""
    a, b = (RANDOM.integers(-4, 5, (32, 32)).astype(np.float16) for _ in range(2))
    np.testing.assert_array_equal((Tensor(a) @ Tensor(b)).numpy(), a @ b)


@case
def trains_a_convolutional_network() -> None:
    images = RANDOM.standard_normal((8, 1, 8, 8), dtype=np.float32)
    labels = RANDOM.integers(0, 3, 8, dtype=np.int32)
    initial = [0.3 * RANDOM.standard_normal(shape, dtype=np.float32) for shape in [(4, 1, 3, 3), (4, 4, 2, 2), (16, 3)]]

    def losses(device: str) -> list[float]:
        x, y, first, second, last = (Tensor(each.copy(), device=device) for each in (images, labels, *initial))
        optimiser = nn.optim.SGD([first, second, last], lr=0.1, momentum=0.9)
        history = []
        with Context(TRAINING=1):
            for _ in range(6):
                optimiser.zero_grad()
                logits = x.conv2d(first).relu().max_pool2d().conv2d(second).tanh().flatten(1) @ last
                loss = logits.sparse_categorical_crossentropy(y).backward()
                loss.realize(*optimiser.schedule_step())
                history.append(loss.item())
        return history

    on_hip = losses("HIP")
    print(on_hip)
    assert on_hip[-1] < on_hip[0] / 2
    np.testing.assert_allclose(on_hip, losses("CPU"), rtol=1e-4)


if __name__ == "__main__":
    main()
