"""A plain stack of convolutions and dense layers, and its training in JAX."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax
from tqdm import tqdm

from signbox.storage import write_atomically
from signbox.validation import naming

Weights = list[tuple[Any, Any]]  # kernel and bias; a kernel is (inputs, outputs) or (3, 3, inputs, outputs)


@dataclass(frozen=True)
class FloatModel:
    """ReLU follows every layer but the last, which gives logits."""

    input_shape: tuple[int, ...]
    strides: tuple[int, ...]  # one for each of the 3x3 convolutions that come first
    weights: Weights

    @classmethod
    def untrained(
        cls,
        input_shape: tuple[int, ...],
        widths: Sequence[int],
        rng: np.random.Generator,
        strides: tuple[int, ...] = (),
    ) -> "FloatModel":
        weights, shape = [], input_shape
        for index, width in enumerate(widths):
            kernel: tuple[int, ...]
            if index < len(strides):
                kernel, side = (3, 3, shape[-1], width), -(-shape[0] // strides[index])
                shape = (side, side, width)
            else:
                kernel, shape = (int(np.prod(shape)), width), (width,)
            deviation = np.sqrt(2 / np.prod(kernel[:-1]))
            weights.append((rng.normal(0, deviation, kernel).astype(np.float32), np.zeros(width, np.float32)))
        return cls(input_shape, strides, weights)

    def logits(self, inputs: np.ndarray) -> np.ndarray:
        return np.asarray(_forward(self.weights, inputs, self.strides))

    def save(self, path: Path) -> None:
        arrays = [array for layer in self.weights for array in layer]
        buffer = io.BytesIO()
        np.savez(buffer, *arrays, input_shape=self.input_shape, strides=np.array(self.strides, int))
        write_atomically(path, buffer.getvalue())

    @classmethod
    def load(cls, path: Path) -> "FloatModel":
        with naming(path), np.load(path) as saved:
            arrays = [saved[name] for name in saved.files if name.startswith("arr_")]
            weights = list(zip(arrays[::2], arrays[1::2], strict=True))
            return cls(tuple(saved["input_shape"].tolist()), tuple(saved["strides"].tolist()), weights)


def _forward(weights: Weights, values: Any, strides: tuple[int, ...]) -> Any:
    for index, (kernel, bias) in enumerate(weights):
        if index < len(strides):
            layout = ("NHWC", "HWIO", "NHWC")
            stride = (strides[index],) * 2
            values = jax.lax.conv_general_dilated(values, kernel, stride, "SAME", dimension_numbers=layout) + bias
        else:
            values = values.reshape(len(values), -1) @ kernel + bias
        if index < len(weights) - 1:
            values = jax.nn.relu(values)
    return values


def fit(
    model: FloatModel,
    batches: Iterator[tuple[np.ndarray, np.ndarray]],
    steps: int,
    learning_rate: float,
    title: str,
) -> FloatModel:
    """Each batch holds inputs and the probabilities that they should give."""
    schedule = optax.cosine_onecycle_schedule(steps, learning_rate, pct_start=0.15)
    optimizer = optax.chain(optax.clip_by_global_norm(2.0), optax.adamw(schedule, weight_decay=0.05))

    def loss(weights: Weights, inputs: Any, targets: Any) -> Any:
        return optax.softmax_cross_entropy(_forward(weights, inputs, model.strides), targets).mean()

    @jax.jit
    def step(weights: Weights, state: Any, inputs: Any, targets: Any) -> tuple[Weights, Any]:
        updates, state = optimizer.update(jax.grad(loss)(weights, inputs, targets), state, weights)
        return optax.apply_updates(weights, updates), state

    weights, state = model.weights, optimizer.init(model.weights)
    for _ in tqdm(range(steps), title, unit="step", leave=False, disable=None):
        weights, state = step(weights, state, *next(batches))
    return FloatModel(model.input_shape, model.strides, jax.tree.map(np.asarray, weights))
