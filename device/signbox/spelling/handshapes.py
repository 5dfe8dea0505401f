"""The network that names one hand's shape."""

from collections.abc import Sequence

import numpy as np

from signbox.chance import softmax
from signbox.network import Network
from signbox.spelling.features import handshape_features

NOT_A_STROKE = "none"


class HandshapeClassifier:
    def __init__(self, network: Network, names: Sequence[str]) -> None:
        self.names = list(names)
        self._network = network

    def __call__(self, points_px: np.ndarray) -> np.ndarray:
        return softmax(self._network(handshape_features(points_px))[0])
