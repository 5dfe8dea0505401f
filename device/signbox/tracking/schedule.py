"""Decides when the palm detector is worth running."""

import math
from collections.abc import Sequence

from signbox.camera.frame import Frame
from signbox.tracking.crop import Crop
from signbox.tracking.stillness import SceneSnapshot

# The shortest time between searches with none, one and two hands followed.
_PERIODS_S = (0.09, 0.24, 1.0)
# The detector misses blurred hands, so searching goes on for this long after the scene has settled.
_SETTLE_S = 0.3
# Even a still scene is searched this often, in case a hand crept in or was missed.
_HEARTBEAT_S = 2.0
# A hand that was just lost is probably still there: it gets the shortest period for this long.
_HURRY_S = 0.3


class SearchSchedule:
    def __init__(self) -> None:
        self._searched_t = self._moved_t = self._lost_t = -math.inf
        self._scene: SceneSnapshot | None = None
        self._turn = False

    def hurry(self, t: float) -> None:
        self._lost_t = self._moved_t = t

    def take_turn(self) -> bool:
        self._turn = not self._turn
        return self._turn

    def is_due(self, frame: Frame, followed: Sequence[Crop]) -> bool:
        """Answering yes counts as a search."""
        waited_s = frame.t - self._searched_t
        if waited_s < _PERIODS_S[0 if frame.t - self._lost_t < _HURRY_S else len(followed)]:
            return False
        scene = SceneSnapshot(frame.rgb)
        if self._scene is None or scene.differs_from(self._scene, ignoring=followed):
            self._moved_t = frame.t
        if frame.t - self._moved_t > _SETTLE_S and waited_s < _HEARTBEAT_S:
            return False
        self._scene, self._searched_t = scene, frame.t
        return True
