"""A beam search that explains a run of holds as the letters of one word.

Every hold is one of four things: nothing (a transition, or not signing), more of the stroke before,
the next stroke of the same letter, or the first stroke of a new letter.
"""

import functools
import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from signbox.chance import ramp
from signbox.hands import SPOTS
from signbox.spelling.alphabet import Alphabet, SpellingMode, Strokes
from signbox.spelling.handshapes import NOT_A_STROKE
from signbox.spelling.holds import Hold, Place
from signbox.spelling.lexicon import Lexicon
from signbox.spelling.touch_rules import FOLDS

BEAM_WIDTH = 32
_BEAM_FLOOR = 1e-5
_MIN_CHANCE = 0.003
_CANDIDATES = 5

# A hold this long is as likely a stroke as a transition. A fluent signer's shortest strokes last 0.17 s.
_EVEN_ODDS_S = 0.08
# The chance that a deliberate hold is no stroke, whatever the classifier says of it.
_STRAY = 0.007
# The classifier's "no stroke" counts for more until a word has begun, and again once the hand has left
# the space, in palm lengths, in which it was spelling.
_NONE_OUTSIDE_WORD, _NONE_WITHIN_WORD, _SPELLING_SPACE = 1.5, 0.08, 2.0
# The share of a shape's chance that its look-alikes get.
_LOOK_ALIKE = 0.1
# How much likelier a hold is to go on with the same stroke than to start any one other.
_STAY = 2.0
# Where signers step between letters: the weight of a letter without a step, and of a stroke with one.
_UNSTEPPED_LETTER = 0.09
_STEPPED_STROKE = 0.04
# A touch needs no step from the letter before it, or to the one after.
_NEXT_TOUCH = 0.5
# In palm lengths. Within a letter a Thai signer's hand moves about 0.2; between letters, over 1.
_STEP = (0.42, 0.72)
_BOUNCE = (0.3, 0.45)
# After a gap this long, the same stroke is a new letter, and another stroke no longer belongs to the old one.
_GAP_S = (0.7, 1.1)
# A letter much briefer than its neighbour is a shape that a slow hand passed through.
_PACE_RATIO, _SLOWEST_PACE_S = 0.22, 1.3
# The most that the lexicon can tip a choice by: for leaving every known word, and for ending on none.
_OFF_LEXICON, _UNFINISHED_WORD = 0.3, 0.6

_TWO_HANDED = {*SPOTS, *FOLDS}


class Letter(NamedTuple):
    sign: str
    start: float
    end: float
    steady_s: float
    clear_s: float = 0.0  # the part of that which was clearly some stroke
    resembles: Strokes = ()  # what its first hold looked like, likeliest first


class Path(NamedTuple):
    """One explanation of the holds so far."""

    weight: float = 1.0
    letters: tuple[Letter, ...] = ()
    strokes: Strokes = ()  # of the letter being formed
    forming: Letter = Letter("", 0.0, 0.0, 0.0)
    place: Place | None = None  # of its latest stroke
    strayed: float = 0.0  # how far the hand has been from there since, in palm lengths


Beam = list[Path]


class Decoder:
    def __init__(
        self,
        alphabet: Alphabet,
        lexicon: Lexicon | None,
        strokes: Sequence[str],
        mode: SpellingMode,
        convention: str | None = None,
    ) -> None:
        self._alphabet, self._lexicon, self._strokes = alphabet, lexicon, list(strokes)
        self._readings = alphabet.readings(mode, convention)
        self._beginnings = {reading[: n + 1] for reading in self._readings for n in range(len(reading))}
        self.used_strokes = np.isin(self._strokes, [stroke for reading in self._readings for stroke in reading])
        self._none = self._strokes.index(NOT_A_STROKE)
        self._lexicon_weight = functools.lru_cache(1024)(self._weigh_by_lexicon)
        self._confusion = np.eye(len(strokes))
        for group in alphabet.look_alikes if mode == "spell" else []:
            for seen, meant in itertools.permutations(map(self._strokes.index, group), 2):
                self._confusion[seen, meant] = _LOOK_ALIKE
        self._unstepped = _UNSTEPPED_LETTER if alphabet.steps_between_letters and mode == "spell" else 0.5

    def advance(self, beam: Beam, hold: Hold) -> Beam:
        odds = min(hold.steady_s / _EVEN_ODDS_S, 15) ** 3
        chances = hold.chances @ self._confusion * self.used_strokes
        ranked = np.argsort(-chances)
        candidates = {self._strokes[i]: odds * chances[i] for i in ranked[:_CANDIDATES] if chances[i] > _MIN_CHANCE}
        if odds < 0.02:  # too brief to be anything, but it may show a bounce
            return [self._passed_over(path, hold, 1.0) for path in beam]
        resembles = tuple(self._strokes[i] for i in ranked[: 2 * _CANDIDATES] if chances[i])
        fresh = Letter("", hold.start, hold.end, hold.steady_s, hold.steady_s * self._clarity(hold.chances), resembles)
        merged: dict[tuple[object, ...], Path] = {}
        for path in beam:
            is_spelling = path.place and abs(path.place.offset_to(hold.place)) < _SPELLING_SPACE
            none = hold.chances[self._none] * (_NONE_WITHIN_WORD if is_spelling else _NONE_OUTSIDE_WORD)
            nothing = 1 + odds * (none + _STRAY)
            for option in self._options(path, hold, candidates, nothing, fresh):
                key = (option.strokes, signs_of(option.letters))
                rival = merged.setdefault(key, option)
                if rival is not option:
                    stronger = rival if rival.weight >= option.weight else option
                    merged[key] = stronger._replace(weight=rival.weight + option.weight)
        return normalised(list(merged.values()))

    def finish(self, beam: Beam, is_whole_word: bool) -> Beam:
        """The beam as it would stand if nothing more were signed."""
        finished = []
        for path in beam:
            # A stroke that only begins a letter, such as C, writes nothing.
            dropped = [path._replace(weight=path.weight * (_STRAY if path.strokes else 1), strokes=())]
            for option in list(self._close_letter(path)) or dropped:
                known = (
                    not (is_whole_word and self._lexicon)
                    or self._alphabet.write(signs_of(option.letters)) in self._lexicon
                )
                finished.append(option._replace(weight=option.weight * (1 if known else _UNFINISHED_WORD)))
        return normalised(finished)

    def look_alikes(self, letter: Letter) -> list[str]:
        """Signs that differ from this one in its first stroke, for when the beam has kept no rival."""
        rests = [strokes[1:] for strokes, signs in self._readings.items() if letter.sign in signs][:1]
        spellings = ((first, *rest) for rest in (*rests, ()) for first in letter.resembles)
        return [sign for strokes in spellings for sign in self._readings.get(strokes, {})]

    def _clarity(self, chances: np.ndarray) -> float:
        """Gestures pass near letters, and clasped hands near touches, but seldom squarely."""
        best = int(chances.argmax())
        doubt = 1.5 * chances[self._none] + 0.25 * (self._strokes[best] in _TWO_HANDED)
        return ramp(chances[best] - doubt, 0.15, 0.6)

    def _options(
        self, path: Path, hold: Hold, candidates: dict[str, float], nothing: float, fresh: Letter
    ) -> Iterator[Path]:
        yield self._passed_over(path, hold, nothing)
        if path.place is None or not path.strokes:
            for stroke, odds in candidates.items():
                if (stroke,) in self._beginnings:
                    yield Path(path.weight * odds, path.letters, (stroke,), fresh, hold.place)
            return

        offset = path.place.offset_to(hold.place)
        gap = ramp(hold.start - path.forming.end, *_GAP_S)
        stepped = max(ramp(abs(offset), *_STEP), gap)
        steady_s, clear_s = path.forming.steady_s + fresh.steady_s, path.forming.clear_s + fresh.clear_s
        longer = path.forming._replace(end=hold.end, steady_s=steady_s, clear_s=clear_s)
        closed = list(self._close_letter(path))
        for stroke, odds in candidates.items():
            weight = path.weight * odds
            two_handed = stroke in _TWO_HANDED or path.strokes[-1] in _TWO_HANDED
            if stroke == path.strokes[-1]:
                again = gap if two_handed else max(self._is_repeated(path, offset), gap, hold.is_movement)
                is_settled = hold.steady_s > max(0.1, 0.6 * (hold.end - hold.start))
                kept = Path(0, path.letters, path.strokes, longer, hold.place) if is_settled else None
                kept = kept or self._passed_over(path, hold, 1)._replace(forming=longer)
                yield kept._replace(weight=weight * (_STAY * (1 - again) ** 2 + _STEPPED_STROKE))
                as_new_letter = again**2
            else:
                if (*path.strokes, stroke) in self._beginnings:
                    # The turn that ends J, and a fold, carry the hand along with them.
                    moved = gap if two_handed or stroke.startswith(path.strokes[-1]) else stepped
                    weight_within = weight * _STEPPED_STROKE**moved
                    yield Path(weight_within, path.letters, (*path.strokes, stroke), longer, hold.place)
                as_new_letter = _NEXT_TOUCH if two_handed else self._unstepped ** (1 - stepped)
            if as_new_letter and (stroke,) in self._beginnings:
                for done in closed:
                    yield Path(done.weight * odds * as_new_letter, done.letters, (stroke,), fresh, hold.place)

    @staticmethod
    def _is_repeated(path: Path, offset: complex) -> float:
        """A doubled letter steps sideways or bounces. A hand that only rises or sinks is settling."""
        sideways = ramp(abs(offset.real), *_STEP) * (abs(offset.real) > abs(offset.imag))
        return max(sideways, ramp(path.strayed - abs(offset), *_BOUNCE))

    @staticmethod
    def _passed_over(path: Path, hold: Hold, weight: float) -> Path:
        away = abs(path.place.offset_to(hold.place)) if path.place else 0.0
        return path._replace(weight=path.weight * weight, strayed=max(path.strayed, away))

    def _close_letter(self, path: Path) -> Iterator[Path]:
        for sign, weight in self._readings.get(path.strokes, {}).items():
            letters = (*path.letters, path.forming._replace(sign=sign))
            if path.letters:
                brief, long = sorted((path.letters[-1].steady_s, path.forming.steady_s))
                weight *= min(brief / min(long, _SLOWEST_PACE_S) / _PACE_RATIO, 1) ** 4
            yield Path(path.weight * weight * self._lexicon_weight(signs_of(letters)), letters)

    def _weigh_by_lexicon(self, signs: tuple[str, ...]) -> float:
        """A word pays once, at the sign with which it leaves every known word."""
        lexicon, write = self._lexicon, self._alphabet.write
        leaves = lexicon and not lexicon.has_prefix(write(signs)) and lexicon.has_prefix(write(signs[:-1]))
        return _OFF_LEXICON if leaves else 1.0


def signs_of(letters: tuple[Letter, ...]) -> tuple[str, ...]:
    return tuple(letter.sign for letter in letters)


def normalised(paths: Beam) -> Beam:
    """The strongest, first, with weights that add up to one."""
    kept = heapq.nlargest(BEAM_WIDTH, paths, key=lambda path: path.weight)
    total = sum(path.weight for path in kept)
    return [path._replace(weight=path.weight / total) for path in kept if path.weight > _BEAM_FLOOR * total]


def rivals(finished: Beam, letter: Letter) -> dict[str, float]:
    """How much of the beam reads each sign at this letter's time."""
    support: dict[str, float] = defaultdict(float)
    for path in finished:
        overlaps = {other: min(other.end, letter.end) - max(other.start, letter.start) for other in path.letters}
        nearest = max(overlaps, key=overlaps.__getitem__, default=None)
        if nearest and overlaps[nearest] > 0:
            support[nearest.sign] += float(path.weight)
    return support
