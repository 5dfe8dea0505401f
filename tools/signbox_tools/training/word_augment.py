"""Makes new performances of recorded word signs."""

import numpy as np

from signbox.hands import MIDDLE_BASE
from signbox.simulation.hand_model import rotation
from signbox.words.features import STEPS


def _retimed(count: int, frames: int, rng: np.random.Generator) -> np.ndarray:
    """Frame numbers with an uneven pace, and more or less of the rise and the fall."""
    start, end = rng.uniform(-0.08, 0.22, (count, 1)), 1 - rng.uniform(-0.08, 0.22, (count, 1))
    pace = rng.gamma(6, 1, (count, STEPS)).cumsum(axis=1)
    pace = (pace - pace[:, :1]) / (pace[:, -1:] - pace[:, :1])
    return np.rint((start + (end - start) * pace).clip(0, 1) * (frames - 1)).astype(int)


def _other_arms(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each hand turned a little, and a larger or smaller movement."""
    count = len(points)
    knuckles = points[:, :, :, [MIDDLE_BASE]]
    angles = rng.normal(size=(3, count, 2)) * np.array([0.14, 0.22, 0.18])[:, None, None]
    turns = (rotation(*angles) * rng.normal(1, 0.08, (count, 1, 1, 1))).astype(np.float32)
    shapes = ((points - knuckles).swapaxes(1, 2).reshape(count, 2, -1, 3) @ turns).reshape(count, 2, STEPS, 21, 3)
    middle = knuckles[:, :, :1].mean(axis=1, keepdims=True)
    reach = np.exp(rng.normal(0, 0.15, (count, 1, 1, 1, 3))).astype(np.float32)
    return shapes.swapaxes(1, 2) + middle + (knuckles - middle) * reach


def _other_camera(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Tilted, mirrored, nearer or further, off centre, and with another aspect ratio."""
    count = len(points)
    scales = np.exp(rng.normal(0, (0.15, 0, 0.15), (count, 3)) + rng.normal(0, 0.13, (count, 1)))
    scales[:, 0] *= rng.choice([-1, 1], count)
    view = (rotation(rng.normal(0, 0.08, count)) * scales[:, None]).astype(np.float32)
    middle = np.array([0, 0.5, 0], np.float32)
    shift = rng.normal(0, (0.09, 0.06, 0), (count, 1, 3)).astype(np.float32)
    return ((points.reshape(count, -1, 3) - middle) @ view + middle + shift).reshape(points.shape)


def vary_takes(points: np.ndarray, presence: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    rows, frames = np.arange(len(points))[:, None], _retimed(len(points), points.shape[1], rng)
    points, presence = _other_camera(_other_arms(points[rows, frames], rng), rng), presence[rows, frames]
    # When both hands work, it is a near thing which of them counts as leading.
    swapped = (rng.random(len(points)) < 0.15) & (presence[:, :, 1].mean(axis=1) > 0.6)
    points[swapped], presence[swapped] = points[swapped, :, ::-1], presence[swapped, :, ::-1]
    return points, presence
