"""The rule engine for point-on-hand signs: who is open, who points, and at which spot."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from signbox.hands import Hand


@dataclass(frozen=True, eq=False)
class Touch:
    open_hand: Hand
    pointer: Hand | None  # None where only the pixels show it
    spots: np.ndarray  # the chance of each of SPOTS; the rest is "no touch"


@dataclass(frozen=True)
class Rules:
    """Each predicate answers from 0 (no) to 1 (yes)."""

    switch: Callable[[Sequence[Hand]], bool]  # whether to look for a touch at all
    is_open: Callable[[Hand], float]
    is_pointing: Callable[[Hand], float]
    # Given how surely the second hand points, the chance of each spot.
    nearest_spot: Callable[[Hand, Hand | None, float], np.ndarray]

    def find_touch(self, hands: Sequence[Hand]) -> Touch | None:
        if not self.switch(hands):
            return None
        roles: Sequence[tuple[Hand, Hand | None]] = list(itertools.permutations(hands, 2))
        touches = []
        for hand, other in roles or [(hand, None) for hand in hands]:
            if openness := self.is_open(hand):
                spots = self.nearest_spot(hand, other, self.is_pointing(other) if other else 0.0)
                touches.append(Touch(hand, other, openness * spots))
        return max((touch for touch in touches if touch.spots.any()), key=lambda t: t.spots.sum(), default=None)
