"""The words that a pack knows, and which of them a take is nearest to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from signbox.chance import softmax
from signbox.words.encoder import unit
from signbox.words.take import Take

# How much likeness separates two words whose odds are e to one.
_TEMPERATURE = 0.06
# Unrelated signs are this alike by chance.
_CHANCE_LIKENESS = 0.25
_LEAD_WEIGHT = 1.0


@dataclass(frozen=True)
class Match:
    word: str
    likeness: float  # a cosine; for the best word, plus its lead over the next
    confidence: float


class Vocabulary:
    def __init__(
        self, embed: Callable[[Take], np.ndarray], examples: Mapping[str, np.ndarray], threshold: float
    ) -> None:
        """`examples` holds each word's embedded takes. A take less like a word than `threshold` is unknown."""
        self.embed, self.threshold, self.words = embed, threshold, list(examples)
        self._examples = np.concatenate([*examples.values()], dtype=np.float32)
        counts = [len(vectors) for vectors in examples.values()]
        self._starts = np.cumsum(counts) - counts
        self._prototypes = unit(np.add.reduceat(self._examples, self._starts))

    def likeness(self, vector: np.ndarray) -> np.ndarray:
        """To each word: half to its prototype, and half to its nearest example, because words have variants."""
        vector = vector.astype(np.float32)
        return (self._prototypes @ vector + np.maximum.reduceat(self._examples @ vector, self._starts)) / 2

    def match(self, take: Take, count: int = 4) -> list[Match]:
        """The likeliest first."""
        likeness = self.likeness(self.embed(take))
        # Standing clear of every other word counts too: a new signer is less like all of them.
        runner_up = max(np.sort(likeness)[-2] if len(likeness) > 1 else 0, _CHANCE_LIKENESS)
        likeness[likeness.argmax()] += _LEAD_WEIGHT * max(likeness.max() - runner_up, 0)
        confidence = softmax(np.concatenate([likeness, [self.threshold]]) / _TEMPERATURE)
        return [Match(self.words[i], float(likeness[i]), float(confidence[i])) for i in np.argsort(-likeness)[:count]]
