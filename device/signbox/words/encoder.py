"""The temporal network that turns a take into a point, near to other takes of the same sign."""

import functools
import hashlib

import numpy as np

from signbox.network import Network
from signbox.shipped import SHIPPED
from signbox.words.features import STEPS, word_features
from signbox.words.take import Take

ENCODER_MODEL = SHIPPED / "encoder" / "encoder.tflite"
ENCODER_TERMS = "The word encoder was trained on WLASL, whose authors forbid commercial use."
RESAMPLED = 40
# People differ in how they raise and lower their hands, so the take is seen with its ends cut twice.
_SPANS = [np.rint(np.linspace(cut, 1 - cut, STEPS) * (RESAMPLED - 1)).astype(int) for cut in (0.05, 0.15)]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class Encoder:
    def __init__(self, model: bytes) -> None:
        self.fingerprint = hashlib.sha256(model).hexdigest()[:16]
        self._network = Network(model)

    def __call__(self, take: Take) -> np.ndarray:
        """A unit vector. A take and its mirror image give the same one, so either hand may lead."""
        points, presence = take.resampled(RESAMPLED)
        views = np.stack([points[span] * (side, 1, 1) for span in _SPANS for side in (1, -1)])
        features = word_features(views, np.repeat(presence[_SPANS], 2, axis=0))
        return unit(unit(np.array([self._network(view[:, None])[0] for view in features])).sum(axis=0))


@functools.cache
def shipped_encoder() -> Encoder:
    return Encoder(ENCODER_MODEL.read_bytes())
