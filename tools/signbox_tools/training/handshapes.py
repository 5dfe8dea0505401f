"""Trains the handshape network."""

from collections.abc import Callable, Iterator

import numpy as np

from signbox.spelling.features import FEATURE_COUNT, handshape_features
from signbox.spelling.handshapes import NOT_A_STROKE
from signbox_tools.data.handshapes import Shapes
from signbox_tools.training import augment
from signbox_tools.training.layers import FloatModel, fit

STEPS = 2500
_BATCH = 256
_HIDDEN = (192, 96)
_SMOOTHING = 0.02
SIMULATED = "simulated"
# How much more often than a letter the network meets a hand that is no letter.
_NOT_A_STROKE_SHARE = 6
# Turned sideways, these become G, H, P or the end of J.
_MEANINGFUL_WHEN_TURNED = [*augment.TURNED_SHAPES, *"12DIKLRUVX", NOT_A_STROKE]

_Derivation = Callable[[np.ndarray, np.random.Generator], np.ndarray]
_DERIVED: list[tuple[str, str, _Derivation]] = [
    ("I", "I_hook", augment.hook_little_finger),
    ("I", "I_back", augment.turn_over),
    ("D", "D", augment.close_last_fingers),
    ("O", "O", augment.flatten),
    ("5", NOT_A_STROKE, augment.relax),
]


def with_simulated(real: Shapes, names: list[str], rng: np.random.Generator) -> Shapes:
    """Adds the shapes that have too few recordings, and hands that mean nothing."""
    real = real[(real.sources != "asl-massey") | (real.labels != "D")]  # its D is often a 1
    upright = real.points[~np.isin(real.labels, _MEANINGFUL_WHEN_TURNED)]
    made = [(augment.hang(upright, rng), NOT_A_STROKE)]
    for base, label, derive in _DERIVED:
        if label in names and base in real.labels:
            made.append((derive(real.points[real.labels == base].repeat(4, axis=0), rng), label))
    points = np.concatenate([points for points, _ in made])
    labels = np.concatenate([[label] * len(points) for points, label in made])
    signers = np.concatenate([[f"{SIMULATED}-{index}"] * len(points) for index, (points, _) in enumerate(made)])
    return Shapes(
        np.concatenate([real.points, points]),
        np.concatenate([real.labels, labels]),
        np.concatenate([real.sources, [SIMULATED] * len(labels)]),
        np.concatenate([real.signers, signers]),
    )


def _sampling_weights(shapes: Shapes) -> np.ndarray:
    """Every shape counts alike, and within a shape a long burst from one person counts little more than a short."""
    _, group, counts = np.unique(np.char.add(shapes.labels, shapes.signers), return_inverse=True, return_counts=True)
    weights = counts[group].clip(max=100) ** 0.3 / counts[group]
    weights[shapes.sources == "asl-digits"] *= 3  # 218 people under one name
    for label in np.unique(shapes.labels):
        share = _NOT_A_STROKE_SHARE if label == NOT_A_STROKE else 1
        weights[shapes.labels == label] *= share / weights[shapes.labels == label].sum()
    return weights / weights.sum()


def draw_examples(
    shapes: Shapes, names: list[str], count: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Features of freshly varied hands, and the probabilities that they should give."""
    drawn = shapes[rng.choice(len(shapes), count, p=_sampling_weights(shapes))]
    turn = np.where(np.isin(drawn.labels, augment.TURNED_SHAPES), 1.3, 1.0)
    points = augment.vary(drawn.points, rng, turn)
    features = np.concatenate([handshape_features(part) for part in np.array_split(points, count // 256 + 1)])
    targets = (drawn.labels[:, None] == np.array(names)).astype(np.float32)
    return features, targets * (1 - _SMOOTHING) + _SMOOTHING / len(names)


def train_handshapes(shapes: Shapes, names: list[str], rng: np.random.Generator, steps: int) -> FloatModel:
    def batches() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        while True:
            features, targets = draw_examples(shapes, names, 100 * _BATCH, rng)
            for _ in range(2):  # varying a hand costs more than learning from it
                for rows in rng.permutation(len(features)).reshape(-1, _BATCH):
                    yield features[rows], targets[rows]

    model = FloatModel.untrained((FEATURE_COUNT,), (*_HIDDEN, len(names)), rng)
    return fit(model, batches(), steps, 4e-3, "handshapes")
