"""Clip .npz files: landmarks that others extracted, without their images."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from signbox.errors import SignboxError
from signbox.hands import Hand, Hands

_ABSENT = -32768


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    try:
        with np.load(path) as arrays:
            return dict(arrays)
    except (OSError, ValueError, EOFError) as error:
        raise SignboxError(f"{path}: missing, or not a NumPy archive") from error


@dataclass(frozen=True)
class ClipSet:
    arrays: dict[str, np.ndarray]

    @classmethod
    def load(cls, path: Path) -> "ClipSet":
        return cls(load_arrays(path))

    def __len__(self) -> int:
        return len(self.arrays["label"])

    def clip(self, index: int, fps: float, size_px: tuple[int, int] = (640, 480)) -> list[Hands]:
        """The files keep neither the frame rate nor the size, so the caller supplies both."""
        start, end = self.arrays["start"][index : index + 2]
        scale = np.array([size_px[0], size_px[1], size_px[0]]) / 1000
        return [
            Hands(number / fps, size_px, tuple(Hand(hand * scale) for hand in slots if hand[0, 0] != _ABSENT))
            for number, slots in enumerate(self.arrays["points"][start:end])
        ]

    def all_hands(self) -> np.ndarray:
        """In units of the image's width and height."""
        hands = self.arrays["points"].reshape(-1, 21, 3)
        return hands[hands[:, 0, 0] != _ABSENT] / 1000
