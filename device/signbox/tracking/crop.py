"""The turned squares of a frame that the networks look at, placed as MediaPipe's graph places them."""

import cmath
from dataclasses import dataclass

import cv2
import numpy as np

from signbox.hands import INDEX_BASE, MIDDLE_BASE, RING_BASE, WRIST, in_plane

# Fingertips are left out: they move too fast to steer by.
_STEADY_POINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]


@dataclass(frozen=True)
class Crop:
    centre: complex
    edge: complex  # the top edge, from left to right: its length is the size and its angle the turn

    def cut(self, image: np.ndarray, side_px: int, border: int = cv2.BORDER_REPLICATE) -> np.ndarray:
        step, corner = self.edge / side_px, self.centre - self.edge * (0.5 + 0.5j)
        matrix = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, matrix, (side_px, side_px), flags=flags, borderMode=border)

    def to_frame(self, places: np.ndarray) -> np.ndarray:
        """From complex places within the crop, 0 to 1 on each axis."""
        return self.centre + (places - (0.5 + 0.5j)) * self.edge

    def from_frame(self, places_px: np.ndarray) -> np.ndarray:
        return (places_px - self.centre) / self.edge + (0.5 + 0.5j)


def whole_frame(rgb: np.ndarray, zoom: float = 1.0) -> Crop:
    height, width = rgb.shape[:2]
    return Crop(complex(width, height) / 2, max(width, height) / zoom)


def upright_turn(wrist: complex, knuckle: complex) -> complex:
    """The unit top edge of a crop in which this hand points up."""
    return cmath.rect(1, cmath.phase(knuckle - wrist)) * 1j


def around_hand(points_px: np.ndarray) -> Crop:
    places = in_plane(points_px)
    knuckle = (places[INDEX_BASE] + places[RING_BASE]) / 4 + places[MIDDLE_BASE] / 2
    turn = upright_turn(places[WRIST], knuckle)
    upright = places[_STEADY_POINTS] / turn
    low, high = (
        complex(upright.real.min(), upright.imag.min()),
        complex(upright.real.max(), upright.imag.max()),
    )
    box = high - low
    return Crop(((low + high) / 2 - 0.1j * box.imag) * turn, 2 * max(box.real, box.imag, 1.0) * turn)
