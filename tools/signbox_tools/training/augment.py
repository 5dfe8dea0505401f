"""Makes new hands from recorded ones, through the articulated model."""

from dataclasses import replace

import numpy as np

from signbox.hands import palm_length
from signbox.simulation.hand_model import LITTLE, RING, Pose, rotation

# These point sideways or down, and people differ most in how far.
TURNED_SHAPES = ["G", "H", "P", "Q", "I_back"]
_JOINT_NOISE = np.radians([[5, 5, 5, 6]] + [[1, 4, 5, 5]] * 4)


def _deepen(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The landmark network reports about half of a hand's true depth, and turning needs all of it."""
    depth = np.ptp(points[..., 2], axis=-1) / palm_length(points * (1, 1, 0))
    deepened = points.copy()
    deepened[..., 2] *= np.clip(rng.uniform(0.4, 0.9, len(points)) / (depth + 1e-6), 1, 2.2)[:, None]
    return deepened


def vary(points: np.ndarray, rng: np.random.Generator, turn: np.ndarray | float = 1.0) -> np.ndarray:
    """Another person's hand, in nearly the same shape, from another camera. `turn` scales the camera's part."""
    count = len(points)
    pose = Pose.of(_deepen(points, rng))
    looseness = rng.uniform(0, 1.5, (count, 1, 1))
    joint_noise = _JOINT_NOISE * looseness
    pose = replace(
        pose,
        flexion=pose.flexion + rng.normal(size=(count, 5, 4)) * joint_noise,
        spread=pose.spread + rng.normal(size=(count, 5, 4)) * joint_noise * 0.4,
        lengths=pose.lengths
        * rng.normal(1, 0.025 + joint_noise / 4, (count, 5, 4))
        * np.where(np.arange(4) > 0, rng.normal(1, 0.07, (count, 1, 1)), 1),
    )
    roll, yaw, pitch = rng.normal(size=(3, count)) * np.radians([[14], [18], [18]]) * turn
    points = pose.points() @ rotation(roll, yaw, pitch)
    mirror, width, depth = rng.choice([-1, 1], count), *np.exp(rng.normal(0, [[0.1], [0.3]], (2, count)))
    points *= np.stack([mirror * width, np.ones(count), depth], axis=-1)[:, None]
    return points + rng.normal(size=points.shape) * looseness * (0.012, 0.012, 0.04)


def hook_little_finger(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """From I to the hooked I, of which there is no recording."""
    angles = rng.normal(np.radians([5, 70, 55]), np.radians([10, 12, 12]), (len(points), 3))
    return Pose.of(points).bent(LITTLE, angles).points()


def flatten(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """From O to the flattened O: straighter fingers, bent at the knuckles, still on the thumb."""
    pose = Pose.of(points)
    flexion = pose.flexion.copy()
    straightened = flexion[:, 1:, 2:] * rng.uniform(0.4, 0.9, (len(points), 1, 1))
    flexion[:, 1:, 2:] -= straightened
    flexion[:, 1:, 1] += straightened @ (0.55, 0.25)
    flat = replace(pose, flexion=flexion).points()
    thumb_shift = (flat - pose.points())[:, [8, 12]].mean(axis=1, keepdims=True)
    flat[:, 1:5] += thumb_shift * np.array([0, 0.2, 0.45, 0.7])[:, None]
    return flat


def close_last_fingers(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """From a D with three fingers on the thumb to a D with only the middle one there."""
    pose = Pose.of(points)
    for finger in (RING, LITTLE):
        pose = pose.bent(finger, rng.normal(np.radians([70, 95, 40]), np.radians(10), (len(points), 3)))
    return pose.points()


def turn_over(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """From I to I with the back of the hand showing."""
    roll, yaw = rng.normal(np.radians([[0], [180]]), np.radians([[40], [25]]), (2, len(points)))
    return Pose.of(points).points() @ rotation(roll, yaw)


def hang(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """An upright shape turned sideways or down, where it means nothing."""
    roll = rng.uniform(np.radians(75), np.radians(285), len(points))
    return Pose.of(points).points() @ rotation(roll, rng.uniform(-np.pi, np.pi, len(points)))


def relax(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """From an open hand to a slack one, lying or hanging at any angle but upright."""
    count = len(points)
    pose = Pose.of(points)
    flexion = pose.flexion.copy()
    slack = rng.uniform(0, 1, (count, 1, 1)) * np.array([0.7, 0.9, 1.05, 1.2])[:, None]
    flexion[:, 1:, 1:] = np.radians([45, 60, 35]) * slack + rng.normal(0, 0.08, (count, 4, 3))
    flexion[:, 0, 1:] -= rng.uniform(0, 0.3, (count, 3))
    spread = pose.spread.copy()
    spread[:, 1:, 1:] *= rng.uniform(0.3, 1, (count, 1, 1))
    return hang(replace(pose, flexion=flexion, spread=spread).points(), rng)
