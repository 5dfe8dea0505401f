"""One-hand shapes, with each source left out in turn."""

from collections.abc import Iterator

import numpy as np

from signbox.hands import Hand, Hands
from signbox.spelling.alphabet import SpellingMode
from signbox.spelling.speller import Speller
from signbox_tools.data.handshapes import GENERAL_SIGNING
from signbox_tools.evaluation.figures import Figure, accuracy
from signbox_tools.evaluation.left_out import LeftOut


def as_still(*hands: np.ndarray) -> Hands:
    """Whatever the points' unit, it is made large enough to count as pixels."""
    scale = 300 / np.ptp(hands[0][:, :2])
    return Hands(0.0, (1280, 720), tuple(Hand(points * scale) for points in hands if np.isfinite(points).all()))


def handshapes(left_out: LeftOut) -> Iterator[Figure]:
    for source in left_out.job.sources:
        if source in {GENERAL_SIGNING, "asl-spelling"}:  # no letters; measured as clips
            continue
        pack = left_out.pack_without(source)
        mode: SpellingMode = "numbers" if source == "asl-digits" else "spell"
        strokes = {stroke for reading in pack.alphabet.readings(mode) for stroke in reading}
        shapes = left_out.shapes.only(source).named_as(strokes)
        speller = Speller(pack, mode)
        read = [speller.read_still(as_still(points))[1] for points in shapes.points]
        pairs = list(zip(shapes.labels.tolist(), read, strict=True))
        yield accuracy(f"Likeliest handshape, `{source}` left out", pairs)
