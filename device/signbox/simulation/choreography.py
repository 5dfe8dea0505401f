"""Lays out signs as key poses in time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from signbox.hands import FINGERTIPS, INDEX_TIP, SPOTS, in_plane, shifted
from signbox.signs import WORD_BREAK
from signbox.simulation.cast import Cast, Contact, with_tip_at
from signbox.simulation.hand_model import INDEX, Pose, rotation
from signbox.spelling.alphabet import Alphabet, Movement, SpellingMode, Strokes
from signbox.spelling.touch_rules import FOLDS

# Places are in palm lengths from the middle of the picture.
_SPELLING_PLACE = -1.0 + 0.9j
_OPEN_PLACE = 1.3 + 0.9j
_LOWERED = 5.5j
_RAISE_S = 0.5
_PAUSE_S = 1.5
_LEG_S, _LEG_LENGTH = 0.3, 0.9
_FOLDED_RAD = np.radians([70, 75, 30])


@dataclass(frozen=True)
class LetterTiming:
    transit_s: float  # from the letter before
    step: float  # how far the hand moves in that time, in palm lengths
    holds_s: tuple[float, ...]  # of each stroke
    changes_s: tuple[float, ...]  # before each stroke but the first
    drifts: tuple[complex, ...]  # of each stroke from the letter's place


Pace = Callable[[int], LetterTiming]  # from a letter's number of strokes


def unhurried(strokes: int) -> LetterTiming:
    return LetterTiming(0.5, 1.3, (0.45,) * (strokes - 1) + (0.7,), (0.2,) * (strokes - 1), (0j,) * strokes)


@dataclass(frozen=True, eq=False)
class KeyPose:
    t: float
    leading: np.ndarray  # the hand that spells and points
    other: np.ndarray
    touch: np.ndarray | None = None


class Choreography:
    def __init__(self, alphabet: Alphabet, cast: Cast, pace: Pace = unhurried) -> None:
        self._alphabet, self._cast, self._pace = alphabet, cast, pace
        slack = cast.shape("5")
        self._leading_down = shifted(slack @ rotation(1.2), _SPELLING_PLACE + _LOWERED)
        self._other_down = shifted(slack @ rotation(-1.2), _OPEN_PLACE + _LOWERED)
        self.keys = [KeyPose(0.0, self._leading_down, self._other_down)]
        self._place = _SPELLING_PLACE
        self._contact: Contact | None = None

    def spell(self, signs: Iterable[str], mode: SpellingMode = "spell") -> "Choreography":
        for sign in signs:
            if sign == WORD_BREAK:
                self.lower()
            else:
                self.letter(self._alphabet.signs(mode)[sign][0])
        return self

    def lower(self, pause_s: float = _PAUSE_S) -> "Choreography":
        self._go(_RAISE_S, self._leading_down, self._other_down)
        self._stay(pause_s)
        self._contact = None
        return self

    def letter(self, strokes: Strokes) -> "Choreography":
        timing = self._pace(len(strokes))
        # The hand works its way across the picture and back.
        self._place += timing.step if self._place.real <= _SPELLING_PLACE.real else -timing.step
        if self._contact and (strokes[0] not in self._alphabet.movements):
            self._go(0.25, shifted(self.keys[-1].leading, -0.7 + 0.5j), self.keys[-1].other)
        arrivals_s = (timing.transit_s, *timing.changes_s)
        for stroke, arrival_s, hold_s, drift in zip(strokes, arrivals_s, timing.holds_s, timing.drifts, strict=True):
            if movement := self._alphabet.movements.get(stroke):
                self._arrive(movement.starts[0], arrival_s, drift)
                self._trace(movement)
            else:
                self._arrive(stroke, arrival_s, drift)
                self._stay(hold_s)
        return self

    def _arrive(self, stroke: str, seconds: float, drift: complex) -> None:
        if stroke in FOLDS:
            self._fold(FOLDS.index(stroke), max(seconds, 0.25))
        elif stroke in SPOTS:
            seconds = max(seconds, 0.25 if self._contact else _RAISE_S)
            contact = self._contact = self._cast.contact(stroke)
            hands = shifted(contact.pointer, _OPEN_PLACE), shifted(contact.open_hand, _OPEN_PLACE)
            self._go(seconds, *hands, contact.touch)
        else:
            is_far = self._contact or self.keys[-1].leading is self._leading_down
            self._contact = None
            hand = shifted(self._cast.shape(stroke), self._place + drift)
            self._go(max(seconds, _RAISE_S) if is_far else seconds, hand, self._other_down)

    def _fold(self, finger: int, seconds: float) -> None:
        last = self.keys[-1]
        pose = Pose.of(last.other)
        size = np.linalg.norm(last.other[9] - last.other[0]) / np.linalg.norm(pose.points()[9])
        folded = pose.bent(INDEX + finger, _FOLDED_RAD).points() * size + last.other[0]
        self._go(seconds, with_tip_at(last.leading, complex(in_plane(folded[FINGERTIPS[finger]]))), folded)

    def _trace(self, movement: Movement) -> None:
        self._stay(0.05 if movement.traced_by == "pointer" else 0.15)
        for direction in np.exp(1j * np.radians(movement.legs)):
            last = self.keys[-1]
            tip = complex(in_plane(last.leading[INDEX_TIP])) + _LEG_LENGTH * direction
            self._go(_LEG_S, with_tip_at(last.leading, tip), last.other)
        self._stay(0.15)

    def _go(self, seconds: float, leading: np.ndarray, other: np.ndarray, touch: np.ndarray | None = None) -> None:
        self.keys.append(KeyPose(self.keys[-1].t + max(seconds, 1e-3), leading, other, touch))

    def _stay(self, seconds: float) -> None:
        self.keys.append(replace(self.keys[-1], t=self.keys[-1].t + seconds))
