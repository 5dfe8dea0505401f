"""One performance of a sign, as two hands' tracks through time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from signbox.hands import Hands, palm_centre, palm_length
from signbox.signer import SignerLock

LONGEST_TAKE_S = 20
# A hand rests while it is this many palm lengths below the sign's highest point, at either end of it.
_REST_DROP = 3.0
# A second hand that is seen for less than this share of the sign is a glitch, or on its way down.
_MIN_PRESENCE = 0.15


@dataclass(frozen=True, eq=False)
class Take:
    times: np.ndarray  # (frames,)
    points: np.ndarray  # (frames, 2, 21, 3) in frame heights from the frame's top middle; the leading hand first

    @classmethod
    def of(cls, frames: Sequence[Hands]) -> "Take | None":
        """None if no hand is in it. Absent hands are NaN."""
        lock = SignerLock()
        points = np.full((len(frames), 2, 21, 3), np.nan, np.float32)
        last_places = np.full(2, np.nan, complex)
        for slots, seen in zip(points, frames, strict=True):
            width, height = seen.size_px
            hands = [(hand.points_px - (width / 2, 0, 0)) / height for hand in lock(seen)]
            for slot, hand in zip(_slots_for(hands, last_places), hands, strict=True):
                slots[slot], last_places[slot] = hand, palm_centre(hand)
        if np.isnan(points).all():
            return None
        return cls(np.array([seen.t for seen in frames]), points)._without_rest()

    @property
    def present(self) -> np.ndarray:
        return ~np.isnan(self.points[:, :, 0, 0])

    def resampled(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Points at even times with their gaps filled in, and how present each hand is."""
        times = np.linspace(self.times[0], self.times[-1], count)
        points, presence = np.zeros((count, 2, 21, 3), np.float32), np.zeros((count, 2), np.float32)
        for slot, present in enumerate(self.present.T):
            if present.any():
                known = self.points[present, slot]
                position = np.interp(times, self.times[present], np.arange(len(known)))
                before, share = position.astype(int), (position % 1)[:, None, None]
                points[:, slot] = known[before] * (1 - share) + known[np.minimum(before + 1, len(known) - 1)] * share
                presence[:, slot] = np.interp(times, self.times, present)
        return points, presence

    def _without_rest(self) -> "Take":
        places = palm_centre(self.points)
        palm = float(np.nanmedian(palm_length(self.points)))
        heights = np.nan_to_num((np.nanmin(places.imag) - places.imag) / palm, nan=-np.inf)
        hanging = (places - self.points[:, :, 0, 0] - 1j * self.points[:, :, 0, 1]).imag > 0.3 * palm
        active = (heights > -2 * _REST_DROP) & ~((heights < -_REST_DROP) & hanging)
        first, last = np.flatnonzero(active.any(axis=1))[[0, -1]]
        span = slice(first, last + 1)
        points, active, heights = self.points[span].copy(), active[span], heights[span]
        points[~active] = np.nan
        lead = (np.where(active, heights, -2 * _REST_DROP) + 2 * _REST_DROP).sum(axis=0).argmax()
        if active[:, 1 - lead].mean() < _MIN_PRESENCE:
            points[:, 1 - lead] = np.nan
        return Take(self.times[span], points[:, [lead, 1 - lead]])


def _slots_for(hands: list[np.ndarray], last_places: np.ndarray) -> list[int]:
    """Each hand keeps the slot that it was nearest to."""
    if not hands:
        return []
    # A slot that has not been used yet is as far as a hand never jumps in one frame.
    distances = np.abs(palm_centre(np.array(hands))[:, None] - last_places)
    distances = np.nan_to_num(distances, nan=4 * float(palm_length(hands[0])))
    if len(hands) == 1:
        return [int(distances[0].argmin())]
    return [0, 1] if distances.trace() <= distances[::-1].trace() else [1, 0]
