"""Sanalohit and Katanyukul's one-hand networks (their section 3.2), and their test of the two."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import jax
import numpy as np
import optax
from scipy import stats

from signbox_tools.data.handshapes import Shapes

REPEATS = 10
_HIDDEN = (60, 40)
_STEPS, _BATCH = 1500, 64
_IMAGE = np.array([1280, 720, 1280])


@dataclass(frozen=True)
class Comparison:
    absolute: list[float]  # the accuracy of each bootstrap repeat
    relative: list[float]

    @property
    def normality_p(self) -> tuple[float, float]:
        return stats.shapiro(self.absolute).pvalue, stats.shapiro(self.relative).pvalue

    @property
    def difference_p(self) -> float:
        return stats.ttest_ind(self.absolute, self.relative).pvalue


def coordinates(points_px: np.ndarray, relative: bool) -> np.ndarray:
    points = points_px / _IMAGE
    return (points[:, :1] - points[:, 1:] if relative else points).reshape(len(points), -1).astype(np.float32)


def _logits(layers: Any, inputs: Any, statistics_from: slice) -> Any:
    """Batch norm takes its statistics from the given rows, which at test time are the training set's."""
    for kernel, gain, shift in layers[:-1]:
        values = inputs @ kernel
        known = values[statistics_from]
        inputs = jax.nn.relu((values - known.mean(axis=0)) * jax.lax.rsqrt(known.var(axis=0) + 1e-5) * gain + shift)
    kernel, _, bias = layers[-1]
    return inputs @ kernel + bias


@jax.jit
def _train(layers: Any, inputs: Any, targets: Any, batches: Any) -> Any:
    optimizer = optax.adam(3e-3)

    def loss(layers: Any, rows: Any) -> Any:
        return optax.sigmoid_binary_cross_entropy(_logits(layers, inputs[rows], slice(None)), targets[rows]).mean()

    def step(carried: Any, rows: Any) -> Any:
        updates, state = optimizer.update(jax.grad(loss)(carried[0], rows), carried[1])
        return (optax.apply_updates(carried[0], updates), state), None

    return jax.lax.scan(step, (layers, optimizer.init(layers)), batches)[0][0]


def _accuracy(training: Shapes, test: Shapes, relative: bool, rng: np.random.Generator) -> float:
    sample = training[rng.integers(len(training), size=len(training))]
    names = np.unique(training.labels)
    inputs = coordinates(sample.points, relative)
    widths = (inputs.shape[1], *_HIDDEN, len(names))
    layers = [(rng.normal(0, np.sqrt(2 / a), (a, b)), np.ones(b), np.zeros(b)) for a, b in pairwise(widths)]
    targets = (sample.labels[:, None] == names).astype(np.float32)
    layers = _train(layers, inputs, targets, rng.integers(len(sample), size=(_STEPS, _BATCH)))
    logits = _logits(layers, np.concatenate([inputs, coordinates(test.points, relative)]), slice(len(inputs)))
    return float(np.mean(names[np.asarray(logits)[len(inputs) :].argmax(axis=1)] == test.labels))


def compare(training: Shapes, test: Shapes, seed: int = 0) -> Comparison:
    rng = np.random.default_rng(seed)
    return Comparison(
        *([_accuracy(training, test, relative, rng) for _ in range(REPEATS)] for relative in (False, True))
    )


def split_in_time(shapes: Shapes) -> tuple[Shapes, Shapes]:
    """The paper's 58% for training, taken from the start of each pose's burst."""
    is_early = np.zeros(len(shapes), bool)
    for label in np.unique(shapes.labels):
        rows = np.flatnonzero(shapes.labels == label)
        is_early[rows[: round(0.58 * len(rows))]] = True
    return shapes[is_early], shapes[~is_early]
