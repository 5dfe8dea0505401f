"""Trains the touch network, on photographed touches and on pasted ones."""

import cmath
import itertools
from collections import deque
from pathlib import Path

import cv2
import numpy as np

from signbox.packs.pack import CARD
from signbox.storage import write_atomically
from signbox.tracking.crop import Crop
from signbox.tracking.touch import INPUT_SHAPE, SIDE_PX, TOUCH_MODEL, touch_input
from signbox_tools.cards import new_card
from signbox_tools.data.index import read_index
from signbox_tools.data.palms import (
    NO_TOUCH,
    SCENES,
    STORED_PX,
    TOUCH_SOURCES,
    Palm,
    load_pointers,
    photo_pixels,
)
from signbox_tools.training.export import Exported, export_classifier
from signbox_tools.training.layers import FloatModel, fit
from signbox_tools.training.pasting import Paster
from signbox_tools.training.recipes import Job

STEPS = 4500
_BATCH = 32
_STRIDES = (2, 2, 1, 2, 1, 2)
_WIDTHS = (16, 32, 32, 48, 48, 64, 96, NO_TOUCH + 1)
_SMOOTHING = 0.02


class TouchExamples:
    def __init__(self, data: Path, palms: list[Palm], rng: np.random.Generator) -> None:
        self._rng = rng
        scenes = [photo_pixels(entry.path) for entry in read_index(data / SCENES)[::3]]
        self._paster = Paster(load_pointers(data), scenes, rng)
        self._touched = [palm for palm in palms if palm.touched != NO_TOUCH]
        self._untouched = [palm for palm in palms if palm.touched == NO_TOUCH]
        self._open = [palm for palm in self._untouched if palm.is_open]
        self._flat = [palm for palm in self._untouched if palm.entry.label in {"4", "B"}]
        self._recent: deque[tuple[np.ndarray, int]] = deque(maxlen=1500)
        self._noise = rng.normal(size=(2 * SIDE_PX, 2 * SIDE_PX, 3)).astype(np.float32)

    def draw_again(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Mostly recent pictures, through a new camera: pasting costs more than learning."""
        self._recent.extend(self._draw_one() for _ in range(count // 3))
        return self._batch([self._recent[i] for i in self._rng.integers(len(self._recent), size=count)])

    def draw(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        return self._batch([self._draw_one() for _ in range(count)])

    def _batch(self, examples: list[tuple[np.ndarray, int]]) -> tuple[np.ndarray, np.ndarray]:
        pictures, labels = zip(*examples, strict=True)
        targets = np.eye(NO_TOUCH + 1, dtype=np.float32)[list(labels)]
        inputs = np.stack([touch_input(self._through_a_camera(picture)) for picture in pictures])
        return inputs, targets * (1 - _SMOOTHING) + _SMOOTHING / (NO_TOUCH + 1)

    def _draw_one(self) -> tuple[np.ndarray, int]:
        kind = self._rng.random()
        if kind < 0.33 and self._touched:
            palm = self._pick(self._touched)
        elif kind < 0.87:
            return self._paster.touch(self._pick(self._open if kind < 0.77 else self._flat))
        else:
            palm = self._pick(self._untouched)
        return self._paster.in_scene(palm), palm.touched

    def _pick(self, palms: list[Palm]) -> Palm:
        return palms[self._rng.integers(len(palms))]

    def _through_a_camera(self, picture: np.ndarray) -> np.ndarray:
        """With the tracker's errors in the crop, and other light, focus and noise."""
        rng = self._rng
        width = int(STORED_PX * rng.uniform(0.87, 1.13))  # a palm that is turned a little
        picture = cv2.resize(picture, (width, STORED_PX))
        centre = complex(*rng.normal((width / 2, STORED_PX / 2), 1.3))
        picture = Crop(centre, cmath.rect(SIDE_PX * rng.normal(1, 0.05), rng.normal(0, 0.07))).cut(picture, SIDE_PX)
        if rng.random() < 0.3:
            picture = cv2.GaussianBlur(picture, (3, 3), rng.uniform(0.3, 0.9))
        colours = np.eye(3) + (1 / 3 - np.eye(3)) * rng.uniform(-0.4, 0.7) + rng.normal(0, 0.04, (3, 3))
        picture = cv2.pow(np.maximum(cv2.transform(picture, colours / 255), 1e-3), np.exp(rng.normal(0, 0.25)))
        light = cv2.resize(rng.normal(1, 0.09, (3, 3)).astype(np.float32), (SIDE_PX, SIDE_PX))[..., None]
        x, y = rng.integers(SIDE_PX, size=2)
        noise = self._noise[y : y + SIDE_PX, x : x + SIDE_PX] * rng.uniform(0, 1.6) ** 2
        return cv2.convertScaleAbs(picture * (light * rng.uniform(150, 260)) + noise)


class TouchBuilder:
    def __init__(self, job: Job, palms: list[Palm]) -> None:
        self._job, self._palms = job, palms

    def _examples(self, seed: int) -> TouchExamples:
        return TouchExamples(self._job.data, self._palms, np.random.default_rng(seed))

    def train(self) -> FloatModel:
        cv2.setNumThreads(1)  # JAX has the other cores
        examples = self._examples(self._job.seed)
        model = FloatModel.untrained(INPUT_SHAPE, _WIDTHS, np.random.default_rng(self._job.seed), _STRIDES)
        batches = (examples.draw_again(_BATCH) for _ in itertools.count())
        return fit(model, batches, self._job.steps or STEPS, 2e-3, "touch")

    def quantize(self, model: FloatModel) -> Exported:
        examples = self._examples(self._job.seed + 1)
        return export_classifier(model, examples.draw(200)[0], examples.draw(1500)[0])

    def write(self, model: FloatModel, folder: Path) -> float:
        exported = self.quantize(model)
        about = (
            "Sees which spot of an open hand a finger touches, for every pack. Trained partly on data whose "
            "authors state no licence. Its only photographed touches are one person's; the rest are simulated, by "
            f"pasting. It is full int8, and agrees with its float original on {exported.agreement:.1%} of validation "
            f"pictures. It was trained with seed {self._job.seed}."
        )
        write_atomically(folder / TOUCH_MODEL.name, exported.model)
        write_atomically(folder / CARD, new_card("The touch network", about, TOUCH_SOURCES))
        return exported.agreement
