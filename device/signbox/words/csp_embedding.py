"""CSP for many words and two hands. It needs no pretraining."""

from collections.abc import Mapping, Sequence

import numpy as np

from signbox.hands import PALM, palm_length
from signbox.words import csp
from signbox.words.encoder import unit
from signbox.words.take import Take

_LENGTH = 25
_Q = 4
# Each of these many words is set against the rest. More would add time, and few new directions.
_MAX_CONTRASTS = 40
# Three examples give a rough covariance.
_SHRINKAGE = 0.3


def _signals(take: Take) -> np.ndarray:
    """Both hands' shapes and travel, in palm lengths, so that neither the signer's place nor size counts."""
    points, presence = take.resampled(_LENGTH)
    points /= np.median(palm_length(points[:, 0]))
    centres = points[:, :, PALM].mean(axis=2, keepdims=True)
    channels = np.concatenate([points - centres, centres - centres[:, :1].mean(axis=0)], axis=2)
    channels *= (presence.max(axis=0) > 0)[:, None, None] * np.array([1, 0.6])[:, None, None]
    return np.stack([(channels * (side, 1, 1)).reshape(_LENGTH, -1).T for side in (1, -1)])


class CspEmbedding:
    def __init__(self, takes: Mapping[str, Sequence[Take]]) -> None:
        chosen = list(takes.values())[:: -(-len(takes) // _MAX_CONTRASTS)]
        trials = [np.concatenate([_signals(take) for take in examples]) for examples in chosen]
        means = np.array([csp.covariances(word).mean(axis=0) for word in trials])
        rests = (means.sum(axis=0) - means) / max(len(means) - 1, 1)
        self._filters = np.concatenate([csp.filters(m, r, _Q, _SHRINKAGE) for m, r in zip(means, rests, strict=True)])
        # A filter's sign is arbitrary, and a mirror image may flip it; both images are always measured.
        features = self._features(np.concatenate(trials))
        self._mean, self._scale = features.mean(axis=0), features.std(axis=0) + 0.1 * features.std()
        self._reach = float(np.percentile(np.linalg.norm((features - self._mean) / self._scale, axis=1), 95))

    def _features(self, trials: np.ndarray) -> np.ndarray:
        features = csp.features(self._filters, trials)
        features[:, : len(self._filters)] **= 0.5  # variances, in the others' unit
        both = features.reshape(-1, 2, features.shape[-1])
        return np.concatenate([both.min(axis=1), both.max(axis=1)], axis=-1)

    def __call__(self, take: Take) -> np.ndarray:
        scores = (self._features(_signals(take))[0] - self._mean) / self._scale
        # A cosine forgets size, so a take far outside everything taught gets an axis of its own.
        return unit(np.append(scores, 3 * max(float(np.linalg.norm(scores)) - self._reach, 0)))
