"""Pictures of open hands and of pointing hands, cut out in their own frames, for the touch network."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from signbox.camera.photo import read_photo
from signbox.errors import SignboxError
from signbox.hands import (
    INDEX_BASE,
    INDEX_TIP,
    SPOTS,
    WRIST,
    Hand,
    PalmFrame,
    finger_reach,
    in_plane,
    palm_length,
    spot_places,
)
from signbox.tracking.crop import Crop
from signbox.tracking.touch import SIDE_PX, VIEW, cut_palm, is_worth_a_look
from signbox_tools.data.extract import extract
from signbox_tools.data.index import Entry, read_index

NO_TOUCH = len(SPOTS)
TOUCH_PHOTOS = "thai-point-on-hand"
CUT_OUTS = "asl-massey"  # on black, so they can be pasted anywhere
SCENES = "asl-lee"
TOUCH_SOURCES = [TOUCH_PHOTOS, CUT_OUTS, SCENES, "asl-digits", "asl-crops", "handedness"]
# Wider than the network's view, to leave room for shaking it.
STORED_VIEW = Crop(VIEW.centre, VIEW.edge * 1.5)
STORED_PX = int(SIDE_PX * 1.5)
# In palm lengths, with the fingertip at 0 and the finger pointing up.
POINTER_VIEW = Crop(1.2j, 3.2)
POINTER_PX = 128


@dataclass(frozen=True, eq=False)
class Palm:
    rgb: np.ndarray  # STORED_VIEW of it
    spots: np.ndarray  # in the palm's frame
    touched: int  # a position in SPOTS, or NO_TOUCH
    is_open: bool  # with its thumb out, so that every spot can be touched
    source: str
    entry: Entry


@dataclass(frozen=True, eq=False)
class Pointer:
    rgb: np.ndarray  # POINTER_VIEW of it, on black
    wrist: complex


def photo_pixels(path: Path) -> np.ndarray:
    photo = read_photo(path)
    if photo is None:
        raise SignboxError(f"{path}: not a photo")
    return photo.rgb


def _photos(folder: Path) -> Iterator[tuple[Entry, tuple[Hand, ...]]]:
    entries = read_index(folder)
    for entry, (seen,) in zip(entries, extract([entry.path for entry in entries]), strict=True):
        yield entry, seen.hands


def _palm(entry: Entry, hand: Hand, touched: int, source: str) -> Palm:
    frame = PalmFrame.of(hand.points_px)
    rgb = photo_pixels(entry.path)
    if source == CUT_OUTS:
        rgb = rgb.copy()
        rgb[[0, -1]] = rgb[:, [0, -1]] = 0  # or the crop would smear the hand out past the picture's edge
    cut = cut_palm(rgb, frame, STORED_VIEW, STORED_PX)
    return Palm(cut, frame(spot_places(hand.points_px)), touched, entry.label == "5", source, entry)


def load_palms(data: Path, sources: list[str]) -> list[Palm]:
    palms = []
    for source in sources:
        for entry, hands in _photos(data / source):
            candidates = [hand for hand in hands if is_worth_a_look(hand.points_px)]
            if candidates:
                hand = max(candidates, key=lambda hand: np.sort(finger_reach(hand.points_px))[:2].sum())
                touched = list(SPOTS).index(entry.label) if entry.label in SPOTS else NO_TOUCH
                palms.append(_palm(entry, hand, touched, source))
    return palms


def load_pointers(data: Path) -> list[Pointer]:
    pointers = []
    for entry, hands in _photos(data / CUT_OUTS):
        if entry.label in {"1", "G", "Z"} and hands:
            places = in_plane(hands[0].points_px)
            direction = places[INDEX_TIP] - places[INDEX_BASE]
            unit = direction / abs(direction) * palm_length(hands[0].points_px) * 1j
            rgb = np.pad(photo_pixels(entry.path), ((0, 1), (0, 1), (0, 0)))
            rgb[0] = rgb[:, 0] = 0
            frame = PalmFrame(places[INDEX_TIP], unit, mirrored=False)
            pointers.append(Pointer(cut_palm(rgb, frame, POINTER_VIEW, POINTER_PX), complex(frame(places[WRIST]))))
    return pointers
