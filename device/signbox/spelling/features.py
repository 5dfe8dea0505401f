"""What the handshape network sees of a hand: the same wherever it is and however large."""

import numpy as np

from signbox.hands import PALM, palm_length

_FIRST, _SECOND = np.triu_indices(21, k=1)
FEATURE_COUNT = 63 + len(_FIRST)
# Depth's scale differs twofold between MediaPipe's releases, so every hand is given the same: this
# standard deviation, in palm lengths.
_DEPTH_SPREAD = 0.08
# One range for every feature, so that int8 steps are equally fine for all.
_LIMIT = 1.5


def handshape_features(points: np.ndarray) -> np.ndarray:
    points = (points - points[..., PALM, :].mean(axis=-2, keepdims=True)).astype(np.float32)
    points /= palm_length(points * np.array([1, 1, 0.4], np.float32))[..., None, None]
    points[..., 2] *= _DEPTH_SPREAD / (points[..., 2].std(axis=-1, keepdims=True) + 0.02)
    offsets = points[..., _FIRST, :] - points[..., _SECOND, :]
    distances = np.sqrt(np.einsum("...i,...i->...", offsets, offsets))
    features = np.concatenate([points.reshape(*points.shape[:-2], 63), 1.5 * distances - 1.25], axis=-1)
    return np.clip(features, -_LIMIT, _LIMIT)
