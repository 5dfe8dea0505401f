"""The hands that a performance is made of."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from signbox.hands import INDEX_BASE, INDEX_TIP, SPOTS, PalmFrame, in_plane, shifted, spot_places
from signbox.simulation.hand_model import Pose, rotation

_POINTER_HEADING_RAD = np.radians(50)


@dataclass(frozen=True, eq=False)
class Contact:
    """In palm lengths, with the open hand's wrist at the origin and the pointer coming from the left."""

    open_hand: np.ndarray
    pointer: np.ndarray
    touch: np.ndarray | None = None  # what the touch network saw, for photographed hands


class Cast(Protocol):
    def shape(self, name: str) -> np.ndarray:
        """In palm lengths, with the wrist at the origin."""

    def contact(self, spot: str) -> Contact: ...


def with_tip_at(pointer: np.ndarray, place: complex) -> np.ndarray:
    return shifted(pointer, place - complex(in_plane(pointer[INDEX_TIP])))


def thumb_left(points: np.ndarray) -> np.ndarray:
    return points * (-1, 1, 1) if PalmFrame.of(points).mirrored else points


def posed_contact(open_hand: np.ndarray, pointer: np.ndarray, spot: str) -> Contact:
    open_hand, pointer = thumb_left(open_hand), thumb_left(pointer) * (-1, 1, -1)  # we see the pointer's back
    heading = np.angle(in_plane(pointer[INDEX_TIP] - pointer[INDEX_BASE]) * 1j)
    pointer = pointer @ rotation(_POINTER_HEADING_RAD - heading)
    return Contact(open_hand, with_tip_at(pointer, spot_places(open_hand)[list(SPOTS).index(spot)]))


class ModelCast:
    """Hands from the articulated model alone."""

    def __init__(self, poses: Mapping[str, Pose]) -> None:
        self._poses = poses

    def shape(self, name: str) -> np.ndarray:
        return self._poses[name].points()

    def contact(self, spot: str) -> Contact:
        return posed_contact(self.shape("5"), self.shape("1"), spot)
