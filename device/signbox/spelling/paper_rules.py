"""The rules of Sanalohit and Katanyukul (2021), section 3, as printed: the baseline."""

import numpy as np

from signbox.hands import (
    FINGERTIPS,
    INDEX_TIP,
    KNUCKLES,
    SPOTS,
    THUMB_BASE,
    THUMB_TIP,
    WRIST,
    Hand,
    in_plane,
    spot_places,
)
from signbox.spelling.rules import Rules

_IN_PAPER = np.array([name != "little_tip" for name in SPOTS])


def _fingers(hand: Hand) -> np.ndarray:
    return in_plane(hand.points_px[FINGERTIPS] - hand.points_px[KNUCKLES])


def _is_open(hand: Hand) -> float:
    x = hand.points_px[:, 0]
    tips_above_knuckles = (_fingers(hand).imag < 0).all()  # the paper's y axis points up; ours points down
    return float(tips_above_knuckles and (x[THUMB_TIP] - x[THUMB_BASE]) * (x[WRIST] - x[THUMB_BASE]) < 0)


def _is_pointing(hand: Hand) -> float:
    index, *others = _fingers(hand)
    return float(all((index * other.conjugate()).real < 0 for other in others))


def _nearest_spot(open_hand: Hand, pointer: Hand | None, pointing: float) -> np.ndarray:
    assert pointer, "the switch lets only two hands through"
    distances = np.abs(spot_places(open_hand.points_px) - in_plane(pointer.points_px[INDEX_TIP]))
    nearest = np.where(_IN_PAPER, distances, np.inf).argmin()
    is_near = distances[nearest] < np.abs(_fingers(open_hand)).mean() / 3
    return np.eye(len(SPOTS))[nearest] * pointing * is_near


PAPER_RULES = Rules(lambda hands: len(hands) == 2, _is_open, _is_pointing, _nearest_spot)
