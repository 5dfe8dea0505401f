"""Makes touches that nobody photographed: one person's pointing hand, pasted over another's open one."""

import cmath
import functools

import cv2
import numpy as np

from signbox.hands import SPOTS
from signbox.tracking.crop import Crop
from signbox_tools.data.palms import (
    CUT_OUTS,
    NO_TOUCH,
    POINTER_PX,
    POINTER_VIEW,
    STORED_PX,
    STORED_VIEW,
    TOUCH_PHOTOS,
    Palm,
    Pointer,
)

# A fingertip this many palm lengths from every spot touches none.
_MISS = 0.4
_IS_THUMB = [name.startswith("thumb") for name in SPOTS]
_IS_TIP = np.array([name.endswith("_tip") for name in SPOTS])


def _pixel(place: complex, view: Crop, side_px: int) -> tuple[int, int]:
    scaled = view.from_frame(np.asarray(place)) * side_px
    return int(scaled.real), int(scaled.imag)


def _coverage(on_black: np.ndarray) -> np.ndarray:
    solid = cv2.morphologyEx((on_black.max(axis=2) > 28).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3)))
    return cv2.erode(solid, np.ones((2, 2)))


def _skin(on_grey: np.ndarray) -> np.ndarray:
    red, _, blue = cv2.split(on_grey.astype(np.float32) + 10)
    warmth = cv2.normalize((red - blue) / np.sqrt(red), np.empty(0), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    solid = cv2.threshold(warmth, 0, 1, cv2.THRESH_OTSU)[1]
    return cv2.morphologyEx(solid, cv2.MORPH_CLOSE, np.ones((2, 2)))


def _layers(rgb: np.ndarray, solid: np.ndarray, forearm: np.ndarray | None = None) -> np.ndarray:
    """The log of its shading, relative to its own skin so that it can take on any; and its coverage."""
    logs = np.log(rgb.astype(np.float32) + 10)
    shading = (logs - np.array(cv2.mean(logs, solid)[:3], np.float32)) * solid[..., None]
    return np.dstack([shading.clip(-0.8, 0.6), solid if forearm is None else solid | forearm]).astype(np.float32)


def _forearm(wrist: complex, elbow: complex, view: Crop, side_px: int) -> np.ndarray:
    ends = _pixel(wrist, view, side_px), _pixel(elbow, view, side_px)
    return cv2.line(np.zeros((side_px, side_px), np.uint8), *ends, 1, int(0.65 * side_px / abs(view.edge)))


def _over(background: np.ndarray, rgb: np.ndarray, coverage: np.ndarray) -> np.ndarray:
    return cv2.blendLinear(rgb.astype(np.float32, copy=False), background, coverage, 1 - coverage)


class Paster:
    def __init__(self, pointers: list[Pointer], scenes: list[np.ndarray], rng: np.random.Generator) -> None:
        self._scenes, self._rng = scenes, rng
        self._pointers = [
            _layers(p.rgb, _coverage(p.rgb), _forearm(p.wrist, 2 * p.wrist, POINTER_VIEW, POINTER_PX)) for p in pointers
        ]
        self._cut_out = functools.cache(self._cut_out_once)

    @staticmethod
    def _cut_out_once(palm: Palm) -> np.ndarray:
        if palm.source != CUT_OUTS:
            return _layers(palm.rgb, _skin(palm.rgb)).astype(np.float16)
        return _layers(palm.rgb, _coverage(palm.rgb), _forearm(1.1j, 3j, STORED_VIEW, STORED_PX)).astype(np.float16)

    def in_scene(self, palm: Palm) -> np.ndarray:
        """As floats. A hand on a plain ground often gets another skin and another background."""
        rng = self._rng
        is_plain = palm.source == "asl-digits" or palm.entry.fields.get("background") == "plain"
        if palm.source != CUT_OUTS and not (is_plain and rng.random() < 0.75):
            return palm.rgb.astype(np.float32)
        scene = self._scenes[rng.integers(len(self._scenes))]
        centre = complex(*rng.uniform(0.2, 0.8, 2) * scene.shape[1::-1])
        edge = cmath.rect(rng.uniform(0.15, 0.8) ** 2 * len(scene), rng.uniform(0, 7))
        background = Crop(centre, edge).cut(scene, STORED_PX, cv2.BORDER_REFLECT).astype(np.float32)
        layers = self._cut_out(palm).astype(np.float32)
        # The Thai photos are lit flatly and the others harshly, so each is pushed toward the other.
        contrast = rng.uniform(0.7, 2) if palm.source == TOUCH_PHOTOS else rng.uniform(0.15, 1)
        skin = rng.uniform(110, 220) * rng.uniform((1, 0.62, 0.5), (1, 0.85, 0.75))
        hand = np.exp(layers[..., :3] * contrast) * skin.astype(np.float32)
        return _over(background * rng.uniform(0.2, 1.2), hand, cv2.blur(layers[..., 3], (2, 2), anchor=(0, 0)))

    def touch(self, palm: Palm) -> tuple[np.ndarray, int]:
        rng = self._rng
        touched = int(rng.integers(NO_TOUCH + 2))
        if touched >= NO_TOUCH or (_IS_THUMB[touched] and not palm.is_open):
            places = rng.normal(-0.4, 1, 30) + 1j * rng.normal(0, 1, 30)
            tip, touched = (
                places[np.argmax(np.abs(places[:, None] - palm.spots).min(axis=1) > _MISS)],
                NO_TOUCH,
            )
        else:
            tip = palm.spots[touched] + complex(*rng.normal(0, [0.04, 0.1]))
            tip -= 0.05j * _IS_TIP[touched]
        # Most people come from below the thumb's side; some from anywhere.
        heading = rng.normal(0.8, 0.35) if rng.random() < 0.6 else rng.uniform(-1.3, 1.8)
        return self._paste(self.in_scene(palm), tip, heading), touched

    def _paste(self, picture: np.ndarray, tip: complex, heading: float) -> np.ndarray:
        rng = self._rng
        layers = self._pointers[rng.integers(len(self._pointers))]
        layers = cv2.flip(layers, 1) if rng.random() < 0.5 else layers
        unit = cmath.rect(rng.uniform(0.75, 1.35), heading)
        centre = POINTER_VIEW.from_frame(np.asarray((STORED_VIEW.centre - tip) / unit)) * POINTER_PX
        edge = STORED_VIEW.edge / unit / POINTER_VIEW.edge * POINTER_PX
        layers = Crop(complex(centre), edge).cut(layers, STORED_PX)
        coverage = cv2.GaussianBlur(layers[..., 3], (3, 3), 0.6)

        shift = np.array([[1, 0, rng.normal(0, 1.5)], [0, 1, rng.normal(0.7, 1.5)]])
        shadow = cv2.warpAffine(cv2.GaussianBlur(coverage, (0, 0), rng.uniform(0.7, 3)), shift, coverage.shape)
        x, y = _pixel(0.35j, STORED_VIEW, STORED_PX)
        skin = picture[y - 6 : y + 6, x - 6 : x + 6].mean(axis=(0, 1)) * rng.normal(rng.normal(1, 0.05), 0.015, 3)
        # The cut-outs show the palm's side, with its creases; a real pointer shows its smooth back.
        shading = cv2.GaussianBlur(layers[..., :3], (0, 0), rng.uniform(0.3, 2.5)) * rng.uniform(0.3, 0.9) ** 2
        rim = (1 - cv2.GaussianBlur(coverage, (0, 0), 1.3)) * rng.uniform(0, 0.35)
        pointer = np.exp(shading - rim[..., None]) * skin.astype(np.float32)
        return _over(picture * (1 - rng.uniform(0.15, 0.65) ** 2 * shadow[..., None]), pointer, coverage)
