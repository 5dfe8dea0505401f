"""A signer's own examples of letters, as examples of their handshapes."""

import itertools

import numpy as np

from signbox.spelling.alphabet import Strokes
from signbox.spelling.features import handshape_features

_PER_STROKE = 3


def _spread(features: np.ndarray) -> float:
    return float(features.var(axis=0).sum() * len(features))


def own_shapes(points: np.ndarray, strokes: Strokes) -> list[tuple[str, np.ndarray]]:
    """Cuts one hand's frames into the steadiest runs, one for each stroke, and keeps the heart of each."""
    points = points[np.isfinite(points).all(axis=(1, 2))]
    points = points[:: len(points) // 30 + 1]
    features = handshape_features(points)
    options = itertools.combinations(range(1, len(points)), len(strokes) - 1)
    cuts = min(options, key=lambda cuts: sum(map(_spread, np.split(features, cuts))), default=None)
    if cuts is None:
        return []
    shapes = []
    for stroke, run, seen in zip(strokes, np.split(points, cuts), np.split(features, cuts), strict=True):
        typical = np.argsort(np.abs(seen - np.median(seen, axis=0)).sum(axis=1))[:_PER_STROKE]
        shapes += [(stroke, handshape_features(hand * (side, 1, 1))) for hand in run[typical] for side in (1, -1)]
    return shapes
