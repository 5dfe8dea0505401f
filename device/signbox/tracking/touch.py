"""Sees where a finger touches an open hand, from the pixels.

Over a palm the landmark network cuts the pointing finger short, or loses the pointing hand altogether.
This small network looks at the open hand alone, in that palm's own frame.
"""

from dataclasses import replace

import cv2
import numpy as np

from signbox.chance import softmax
from signbox.hands import Hands, PalmFrame, finger_reach
from signbox.network import Network
from signbox.shipped import SHIPPED
from signbox.tracking.crop import Crop

TOUCH_MODEL = SHIPPED / "touch" / "touch.tflite"
SIDE_PX = 80
# The square that the network sees, in the palm's frame.
VIEW = Crop(-0.15 - 0.05j, 3.0)
INPUT_SHAPE = (SIDE_PX, SIDE_PX, 4)
_PALM_PIXELS = (slice(44, 58), slice(38, 52))
_LOG = np.log(np.arange(256, dtype=np.float32) + 12)
_OPEN_REACH = 1.4


def is_worth_a_look(points_px: np.ndarray) -> bool:
    return bool((finger_reach(points_px) > _OPEN_REACH).sum() >= 3)


def cut_palm(rgb: np.ndarray, palm: PalmFrame, view: Crop = VIEW, side_px: int = SIDE_PX) -> np.ndarray:
    """Fingers up and thumb to the left, whichever hand it is."""
    centre = -view.centre.conjugate() if palm.mirrored else view.centre
    crop = Crop(palm.origin + centre * palm.unit, view.edge * palm.unit)
    # Cut large, then shrink: the finger's edge is faint, and aliasing would drown it.
    cut = cv2.resize(crop.cut(rgb, 2 * side_px), (side_px, side_px), interpolation=cv2.INTER_AREA)
    return cv2.flip(cut, 1) if palm.mirrored else cut


def touch_input(palm_rgb: np.ndarray) -> np.ndarray:
    """Colours relative to the palm's own, so that skin and light drop out; and fine edges, amplified."""
    logs = cv2.LUT(palm_rgb, _LOG)
    grey = cv2.cvtColor(logs, cv2.COLOR_RGB2GRAY)
    edges = grey - cv2.GaussianBlur(grey, (0, 0), 2)
    relative = 1.5 * (logs - np.array(cv2.mean(logs[_PALM_PIXELS])[:3], np.float32))
    return np.tanh(cv2.merge([relative, 14 * edges]))


class TouchSpotter:
    def __init__(self, model: bytes) -> None:
        self._network = Network(model)

    def __call__(self, rgb: np.ndarray, seen: Hands) -> Hands:
        hands = (
            replace(hand, touch=self._look(rgb, hand.points_px)) if is_worth_a_look(hand.points_px) else hand
            for hand in seen.hands
        )
        return replace(seen, hands=tuple(hands))

    def _look(self, rgb: np.ndarray, points_px: np.ndarray) -> np.ndarray:
        (logits,) = self._network(touch_input(cut_palm(rgb, PalmFrame.of(points_px))))
        return softmax(logits)[:-1]  # the last class is "no touch"
