"""Confirming without touch: both hands up, open, apart and still. No letter looks like that."""

from collections.abc import Sequence

import numpy as np

from signbox.hands import MIDDLE_BASE, WRIST, Hand, finger_reach, gap_between, in_plane, palm_centre, palm_length

HOLD_S = 1.5
_STRAIGHT_REACH = 1.55
_UPRIGHT_RAD = np.radians(35)
# In palm lengths.
_APART, _LEVEL, _STILL = 0.8, 1.0, 0.5


def _is_up_and_open(points: np.ndarray) -> bool:
    lean = np.angle(in_plane(points[MIDDLE_BASE] - points[WRIST]) * 1j)
    return bool(abs(lean) < _UPRIGHT_RAD and finger_reach(points).min() > _STRAIGHT_REACH)


class ConfirmGesture:
    def __init__(self) -> None:
        self.is_shown = False
        self.progress = 0.0
        self._began: tuple[float, np.ndarray] | None = None

    def feed(self, t: float, hands: Sequence[Hand]) -> bool:
        """True once, when the hold is complete."""
        self.is_shown = len(hands) == 2 and all(_is_up_and_open(hand.points_px) for hand in hands)
        if self.is_shown:
            points = np.array([hand.points_px for hand in hands])
            places, size = np.sort(palm_centre(points)), palm_length(points).max()
            self.is_shown = gap_between(*points) > _APART and abs((places[0] - places[1]).imag) < _LEVEL * size
        if not self.is_shown:
            self._began, self.progress = None, 0.0
            return False
        if self.progress >= 1:
            return False
        if self._began is None or np.abs(places - self._began[1]).max() > _STILL * size:
            self._began = (t, places)
        self.progress = min(max(t - self._began[0], 0) / HOLD_S, 1.0)
        return self.progress >= 1
