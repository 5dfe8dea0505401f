"""Warns of a new sign that the recogniser may take for an old one."""

from collections.abc import Sequence

import numpy as np

from signbox.words.take import Take
from signbox.words.vocabulary import Vocabulary

# Above the threshold by this much, a take would be read as the other word with confidence.
_CLASH_MARGIN = 0.1


def clash(vocabulary: Vocabulary, word: str, takes: Sequence[Take]) -> str | None:
    likeness = np.mean([vocabulary.likeness(vocabulary.embed(take)) for take in takes], axis=0)
    likeness[vocabulary.words.index(word)] = -1
    rival = int(likeness.argmax())
    return vocabulary.words[rival] if likeness[rival] > vocabulary.threshold + _CLASH_MARGIN else None
