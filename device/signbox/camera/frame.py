"""One picture from any source."""

from dataclasses import dataclass

import numpy as np

CAMERA_SIZE_PX = (640, 480)
CAMERA_FPS = 30


@dataclass(frozen=True, eq=False)
class Frame:
    t: float
    rgb: np.ndarray  # (height, width, 3) uint8, upright, not mirrored

    @property
    def size_px(self) -> tuple[int, int]:
        return self.rgb.shape[1], self.rgb.shape[0]
