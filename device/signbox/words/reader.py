"""Hands in, words out."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from signbox.hands import Hands, highest_first, palm_centre, palm_length
from signbox.signs import WORD_BREAK, Alternative, Sign
from signbox.words.segmenter import Segmenter
from signbox.words.take import Take
from signbox.words.vocabulary import Match, Vocabulary

UNKNOWN = "unknown"
_UNKNOWN_SHOWN_S = 2.0
# Signs with no rest between them are cut where the hands dip or slow down: at most this often in a stretch.
_MAX_CUTS = 7
_PART_S = (0.5, 4.5)
# Among many parts one may resemble a word by chance, so a part must be this much more like it.
_PART_MARGIN = 0.2
_WORD_COST = 0.3


def _cuts(frames: Sequence[Hands]) -> list[int]:
    """The frames at which one sign is likeliest to end and the next to begin."""
    times = np.array([seen.t for seen in frames])
    places, sizes = np.full(len(frames), np.nan, complex), []
    for index, seen in enumerate(frames):
        if seen.hands:
            highest = highest_first(seen.hands)[0]
            places[index] = palm_centre(highest)
            sizes.append(palm_length(highest))
    places /= np.median(sizes)
    speeds = np.abs(np.diff(places, prepend=places[0])) / np.maximum(np.diff(times, prepend=-math.inf), 1e-3)
    promise = np.nan_to_num(places.imag - np.nanmin(places.imag) + 0.15 * np.minimum(speeds, 10), nan=100)
    cuts = [0, len(frames) - 1]
    for index in np.argsort(-promise, kind="stable"):
        if len(cuts) < _MAX_CUTS + 2 and np.abs(times[cuts] - times[index]).min() >= _PART_S[0]:
            cuts.append(int(index))
    return sorted(cuts)


class WordReader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._segmenter = Segmenter()
        self._last_word: str | None = None
        self._t = self._unknown_t = -math.inf

    def feed(self, seen: Hands) -> list[Sign]:
        self._t = seen.t
        return self._read(self._segmenter.feed(seen))

    def flush(self) -> list[Sign]:
        return self._read(self._segmenter.close())

    def interrupt(self) -> None:
        self._segmenter.close()

    def guess(self) -> list[Sign]:
        """Half a word is no guess at all."""
        return []

    def stroke(self) -> str | None:
        return UNKNOWN if self._t - self._unknown_t < _UNKNOWN_SHOWN_S and not self._segmenter.frames else None

    def _read(self, stretch: list[Hands]) -> list[Sign]:
        if not stretch:
            return []
        words = self._best_parts(stretch)
        # A hand that holds a word's last pose and then drops would say it twice.
        if words and words[0].sign == self._last_word and not self._segmenter.has_rested:
            del words[0]
        elif not words:
            self._unknown_t = self._t
        self._segmenter.has_rested = False
        signs = []
        for word in words:
            signs += [Sign(WORD_BREAK, word.start, word.start, 1.0)] * (self._last_word is not None) + [word]
            self._last_word = word.sign
        return signs

    def _best_parts(self, stretch: list[Hands]) -> list[Sign]:
        cuts = _cuts(stretch)
        best: dict[int, tuple[float, list[Sign]]] = dict.fromkeys(cuts, (0.0, []))
        for start, end in sorted(itertools.combinations(cuts, 2), key=lambda span: span[::-1]):
            score, words = best[start]
            seconds, is_whole = stretch[end].t - stretch[start].t, (start, end) == (cuts[0], cuts[-1])
            take = Take.of(stretch[start : end + 1]) if is_whole or seconds <= _PART_S[1] else None
            if take:
                matches = self.vocabulary.match(take)
                margin = matches[0].likeness - self.vocabulary.threshold
                if margin >= (0 if is_whole else _PART_MARGIN):
                    is_repeat = words and words[-1].sign == matches[0].word  # many signs are one movement, twice
                    score = max(score + (margin + _PART_MARGIN) * seconds - _WORD_COST, 1e-9)
                    words = words if is_repeat else [*words, as_sign(take, matches)]
            best[end] = max(best[end], (score, words), key=lambda option: option[0])
        return best[cuts[-1]][1]


def as_sign(take: Take, matches: list[Match]) -> Sign:
    best, *others = matches
    alternatives = tuple(Alternative(match.word, match.confidence) for match in others)
    return Sign(best.word, float(take.times[0]), float(take.times[-1]), best.confidence, alternatives)
