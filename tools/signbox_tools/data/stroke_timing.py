"""A Thai signer's real timing and hand travel, from `thai-stroke-timing`."""

from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np

from signbox.simulation.choreography import LetterTiming, Pace
from signbox_tools.data.index import read_table

_FPS = 29
# The set has no hand size. With this one, the median step between letters is about one palm length.
_PALM_PX = 130


def load_timings(folder: Path) -> dict[int, list[LetterTiming]]:
    """By the letter's number of strokes."""
    timings = defaultdict(list)
    for row in read_table(folder / "strokes.csv", {"file name", "c1_sign1"}):
        track = np.loadtxt(folder / "centroids" / f"{row['file name']}.txt", delimiter=",", skiprows=1) @ (
            1,
            1j,
        )
        letters = [
            [(int(row[f"c{c}_sign{s}"]), int(row[f"c{c}_sign{s}_e"])) for s in (1, 2, 3) if int(row[f"c{c}_sign{s}"])]
            for c in (1, 2)
        ]
        strokes = letters[0] + letters[1]
        edges = [frame for stroke in strokes for frame in stroke]
        if not all(letters) or edges != sorted(edges) or not all(track[a : b + 1].any() for a, b in strokes):
            continue  # a few rows are mistyped, or lack a track
        places = {(a, b): np.mean([p for p in track[a : b + 1] if p]) / _PALM_PX for a, b in strokes}
        last, first = letters[0][-1], letters[1][0]
        for letter in letters:
            timings[len(letter)].append(
                LetterTiming(
                    transit_s=(first[0] - last[1]) / _FPS,
                    step=float(abs(places[first] - places[last])),
                    holds_s=tuple((end - start + 1) / _FPS for start, end in letter),
                    changes_s=tuple((b[0] - a[1]) / _FPS for a, b in pairwise(letter)),
                    drifts=tuple(complex(places[stroke] - places[letter[0]]) for stroke in letter),
                )
            )
    return timings


def real_pace(timings: dict[int, list[LetterTiming]], rng: np.random.Generator) -> Pace:
    return lambda strokes: timings[strokes][rng.integers(len(timings[strokes]))]
