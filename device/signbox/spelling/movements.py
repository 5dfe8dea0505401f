"""Watches a fingertip for the path of a moving stroke, such as Z."""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from signbox.hands import FINGERTIPS, in_plane, palm_length
from signbox.spelling.alphabet import Movement
from signbox.spelling.holds import Hold, Place
from signbox.spelling.perception import Glimpse

# In palm lengths: wiggles under the first are no corners, and legs under the second are no legs.
_WIGGLE = 0.17
_SHORTEST_LEG = 0.6
_LEG_TOLERANCE_RAD = np.radians(42)
# A movement that has been recognised is as sure as this long a hold.
_EVIDENCE_S = 0.6
_CHANCE = 0.95
# A touch that is lost for less than this is still the same touch.
_POSE_GAP_S = 0.45
_SHORTEST_CONTACT_S = 0.09


@dataclass(frozen=True)
class _Sample:
    t: float
    tip: complex
    palm: float  # one palm length, in the tip's units
    in_start_pose: bool


class MovementWatcher:
    def __init__(self, name: str, movement: Movement, strokes: list[str]) -> None:
        self._movement = movement
        self._chances = _CHANCE * (np.array(strokes) == name)
        self._starts = [strokes.index(start) for start in movement.starts]
        legs = np.exp(1j * np.radians(movement.legs))
        self._is_pointer = movement.traced_by == "pointer"
        # The palm's frame is mirrored already.
        self._templates = [legs] if self._is_pointer else [legs, -legs.conjugate()]
        self._path: deque[_Sample] = deque()
        self._ended: _Sample | None = None
        self._pose_began_t = self._posed_t = -math.inf

    def _is_in_start_pose(self, glimpse: Glimpse) -> bool:
        return bool(glimpse.chances[self._starts].sum() > 0.4)

    def reset(self) -> None:
        self._path.clear()
        self._ended = None

    def feed(self, glimpse: Glimpse) -> Hold | None:
        sample = self._sample(glimpse)
        if sample is None or not (self._path or sample.in_start_pose):
            self._path.clear()
            return None
        if sample.in_start_pose:
            if glimpse.t - self._posed_t > _POSE_GAP_S:
                self._pose_began_t = glimpse.t
            self._posed_t = glimpse.t
        self._path.append(sample)
        while self._path and (glimpse.t - self._path[0].t > self._movement.within_s or not self._path[0].in_start_pose):
            self._path.popleft()
        # A finger that lingers is making a touch, and one that never stops is on its way to another spot.
        lingered = glimpse.t - self._pose_began_t > self._movement.within_s
        only_passed = self._posed_t - self._pose_began_t < _SHORTEST_CONTACT_S
        if self._is_pointer and (sample.in_start_pose or lingered or only_passed):
            return None
        start = self._find_start() if len(self._path) > len(self._movement.legs) else None
        if start is None:
            return None
        self._path.clear()
        self._ended = sample
        return Hold(start, glimpse.t, _EVIDENCE_S, self._chances, Place.of(glimpse.points_px), is_movement=True)

    def is_following_through(self, glimpse: Glimpse) -> bool:
        """The hand keeps its shape after a movement, and where it comes to rest is no new letter."""
        sample = self._ended and self._sample(glimpse)
        if self._ended and sample:
            reach = 0.6 if self._is_pointer else 3.0
            is_near = abs(sample.tip - self._ended.tip) < reach * sample.palm
            if is_near and (sample.in_start_pose or self._is_pointer):
                return True
        self._ended = None
        return False

    def _sample(self, glimpse: Glimpse) -> _Sample | None:
        posed = self._is_in_start_pose(glimpse)
        if not self._is_pointer:
            tip = FINGERTIPS[0 if self._movement.traced_by == "index" else -1]
            points = glimpse.points_px
            return _Sample(glimpse.t, complex(in_plane(points[tip])), float(palm_length(points)), posed)
        return None if glimpse.pointer_tip is None else _Sample(glimpse.t, glimpse.pointer_tip, 1.0, posed)

    def _find_start(self) -> float | None:
        """When the movement began, if the path ends with it."""
        path = list(self._path)
        tips = np.array([sample.tip for sample in path]) / np.median([sample.palm for sample in path])
        outline = np.column_stack([tips.real, tips.imag]).astype(np.float32)
        # Large writing has large wiggles.
        for wiggle in (_WIGGLE, max(_WIGGLE, 0.2 * float(np.ptp(outline, axis=0).max()))):
            corners = in_plane(cv2.approxPolyDP(outline, wiggle, closed=False)[:, 0])[-len(self._movement.legs) - 1 :]
            if not self._matches(np.diff(corners)):
                continue
            first = int(np.abs(tips - corners[0]).argmin())
            posed = [sample.in_start_pose for sample in path[first:]]
            if any(posed) if self._is_pointer else np.mean(posed) >= 0.7:
                while first and path[first - 1].in_start_pose:
                    first -= 1
                return path[first].t
        return None

    def _matches(self, legs: np.ndarray) -> bool:
        if len(legs) < len(self._movement.legs) or np.abs(legs).min() < _SHORTEST_LEG:
            return False
        # Steps to and fro between letters have Z's directions, but not its descent.
        descent = self._templates[0].imag.sum()
        if legs.imag.sum() * descent < 0.35 * np.abs(legs).mean() * descent**2:
            return False
        return any(np.abs(np.angle(legs / template)).max() < _LEG_TOLERANCE_RAD for template in self._templates)
