"""Cuts the stream of glimpses into holds: stretches of one stroke in one place."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from signbox.hands import FINGERTIPS, INDEX_TIP, THUMB_TIP, WRIST, in_plane, palm_centre, palm_length
from signbox.spelling.perception import Glimpse

# Speed is measured over this long, which averages out the landmarks' jitter.
_SPEED_WINDOW_S = 0.06
# In palm lengths a second: at this speed a frame counts half. Holds drift at 0.6; steps peak over 3.
_HALF_STEADY_SPEED = 2.2
# Fingers jitter more than the palm does, so their speed counts for less.
_FINGER_SHARE = 0.7
# A hand that has moved this many palm lengths starts a new hold.
_HOLD_RADIUS = 0.3
# In palm lengths: the thumb moves further than this between the nearest shapes, T, N and M.
_SAME_SHAPE = 0.17
# One frame never stands for longer than this: a 5 fps camera's period.
_LONGEST_FRAME_S = 0.2


@dataclass(frozen=True)
class Place:
    wrist: complex
    centre: complex
    palm_px: float

    @classmethod
    def of(cls, points_px: np.ndarray) -> "Place":
        return cls(
            complex(in_plane(points_px[WRIST])),
            complex(palm_centre(points_px)),
            float(palm_length(points_px)),
        )

    def offset_to(self, other: "Place") -> complex:
        """In palm lengths. A hand may turn about its wrist or its middle, so the one that moved less counts."""
        offset = min(other.wrist - self.wrist, other.centre - self.centre, key=abs)
        return 2 * offset / (self.palm_px + other.palm_px)


@dataclass(frozen=True, eq=False)
class Hold:
    start: float
    end: float
    steady_s: float  # its duration, less the time that the hand spent moving
    chances: np.ndarray
    place: Place
    is_movement: bool = False  # it replaces the holds that it spans

    def joined(self, later: "Hold") -> "Hold":
        steady_s = self.steady_s + later.steady_s
        share = later.steady_s / steady_s
        a, b = self.place, later.place
        place = Place(
            a.wrist + (b.wrist - a.wrist) * share,
            a.centre + (b.centre - a.centre) * share,
            a.palm_px + (b.palm_px - a.palm_px) * share,
        )
        return Hold(self.start, later.end, steady_s, self.chances + (later.chances - self.chances) * share, place)


def _outline(glimpse: Glimpse) -> np.ndarray:
    """The fingertips and the pointer's tip, relative to the palm."""
    points = glimpse.points_px
    pointer = points if glimpse.pointer_px is None else glimpse.pointer_px
    tips = np.append(in_plane(points[[THUMB_TIP, *FINGERTIPS]]), in_plane(pointer[INDEX_TIP]))
    return (tips - palm_centre(points)) / palm_length(points) * (1, 1, 1, 1, 1, 1 if pointer is points else 2)


class HoldCutter:
    def __init__(self) -> None:
        self._outline = np.zeros(6, complex)
        self.open_hold: Hold | None = None
        self._recent: deque[Glimpse] = deque()

    def feed(self, glimpse: Glimpse, frame_s: float) -> Hold | None:
        """The hold that this glimpse ends, if any."""
        frame_s = min(max(frame_s, 1e-3), _LONGEST_FRAME_S)
        steady_s = frame_s / (1 + (self._speed(glimpse) / _HALF_STEADY_SPEED) ** 4) + 1e-9
        moment = Hold(glimpse.t, glimpse.t + frame_s, steady_s, glimpse.chances, Place.of(glimpse.points_px))
        outline, held = _outline(glimpse), self.open_hold
        if held and abs(held.place.offset_to(moment.place)) < _HOLD_RADIUS:
            # A classifier in doubt flickers. That is one hold, unless the fingers really moved.
            change = np.abs(outline - self._outline)
            if held.chances.argmax() == moment.chances.argmax() or change.max() < _SAME_SHAPE:
                self.open_hold = held.joined(moment)
                self._outline += (outline - self._outline) * steady_s / self.open_hold.steady_s
                return None
        self.open_hold, self._outline = moment, outline
        return held

    def close(self) -> Hold | None:
        held, self.open_hold = self.open_hold, None
        self._recent.clear()
        return held

    def _speed(self, glimpse: Glimpse) -> float:
        while len(self._recent) > 1 and glimpse.t - self._recent[1].t >= _SPEED_WINDOW_S:
            self._recent.popleft()
        self._recent.append(glimpse)
        before = self._recent[0]
        if glimpse.t <= before.t:
            return _HALF_STEADY_SPEED  # unknown
        change = glimpse.points_px - before.points_px
        moved_px = max(float(abs(palm_centre(change))), _FINGER_SHARE * float(np.abs(in_plane(change)).mean()))
        if glimpse.pointer_px is not None and before.pointer_px is not None:
            slid = in_plane(glimpse.pointer_px[INDEX_TIP] - before.pointer_px[INDEX_TIP])
            # Spots lie closer together than letters do, so the pointer's speed counts for more.
            moved_px = max(moved_px, 1.5 * abs(slid - palm_centre(change)))
        return moved_px / float(palm_length(glimpse.points_px)) / (glimpse.t - before.t)
