"""Turns key poses into the frames that a tracker would report, errors included."""

import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from signbox.hands import WRIST, Hand, Hands, gap_between
from signbox.simulation.choreography import KeyPose

SIZE_PX = (760, 570)
_PALM_PX = 110


@dataclass(frozen=True)
class TrackingErrors:
    jitter: float = 0.0  # the standard deviation of a point, in palm lengths
    contact_jitter: float = 0.0  # the same while the hands touch
    contact_loss: float = 0.0  # the share of frames in which one of two touching hands is missed


FLAWLESS = TrackingErrors()


def film(keys: Sequence[KeyPose], fps: float = 30, errors: TrackingErrors = FLAWLESS, seed: int = 0) -> Iterator[Hands]:
    rng = np.random.default_rng(seed)
    times = [key.t for key in keys]
    for t in np.arange(0, times[-1], 1 / fps).tolist():
        index = min(bisect.bisect_right(times, t), len(keys) - 1)
        before, after = keys[index - 1], keys[index]
        progress = (t - before.t) / (after.t - before.t)
        eased = progress**2 * (3 - 2 * progress)
        leading = before.leading + (after.leading - before.leading) * eased
        other = before.other + (after.other - before.other) * eased

        in_contact = gap_between(leading, other) < 0.3
        posed = [(leading, None), (other, before.touch if before.touch is after.touch else None)]
        if in_contact and rng.random() < errors.contact_loss:
            del posed[rng.integers(2)]
        hands = []
        for points, touch in posed:
            noise = rng.normal(0, errors.contact_jitter if in_contact else errors.jitter, points.shape)
            points_px = (points + noise) * _PALM_PX + (SIZE_PX[0] / 2, SIZE_PX[1] / 2, 0)
            if points_px[WRIST, 1] < SIZE_PX[1]:
                hands.append(Hand(points_px, touch=touch))
        yield Hands(t, SIZE_PX, tuple(hands))
