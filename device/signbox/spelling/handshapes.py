"""The network that names one hand's shape."""

from collections.abc import Sequence

import numpy as np

from signbox.chance import ramp, softmax
from signbox.network import Network
from signbox.spelling.features import handshape_features

NOT_A_STROKE = "none"
# A hand this near to a taught example, as the RMS of their features, starts to count as it, and then fully.
_OWN_DISTANCE = (0.11, 0.05)
_OWN_SHARE = 0.9


class HandshapeClassifier:
    def __init__(self, network: Network, names: Sequence[str], own: Sequence[tuple[str, np.ndarray]] = ()) -> None:
        self.names = list(names)
        self._network = network
        self._own_shapes = [self.names.index(name) for name, _ in own]
        self._own_features = np.array([features for _, features in own])

    def __call__(self, points_px: np.ndarray) -> np.ndarray:
        features = handshape_features(points_px)
        chances = softmax(self._network(features)[0])
        if self._own_shapes:
            distances = np.sqrt(np.square(self._own_features - features).mean(axis=1))
            share = _OWN_SHARE * ramp(distances.min(), *_OWN_DISTANCE)
            chances *= 1 - share
            chances[self._own_shapes[distances.argmin()]] += share
        return chances
