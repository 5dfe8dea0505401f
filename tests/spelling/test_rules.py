import numpy as np
import pytest

from signbox.hands import SPOTS, Hand, shifted
from signbox.simulation.cast import ModelCast
from signbox.simulation.hand_model import Pose, rotation
from signbox.spelling.paper_rules import PAPER_RULES
from signbox.spelling.touch_rules import PRODUCT_RULES

STATIC = [spot for spot in SPOTS if spot != "little_tip"]


def found(rules, thai, spot, roll=0.0, away=0j):
    contact = ModelCast(thai.poses).contact(spot)
    touch = rules.find_touch(
        [Hand(100 * p @ rotation(roll)) for p in (shifted(contact.pointer, away), contact.open_hand)]
    )
    return list(SPOTS)[touch.spots.argmax()] if touch and touch.spots.max() > 0.5 else None


@pytest.mark.parametrize("rules", [PAPER_RULES, PRODUCT_RULES])
def test_both_rule_sets_find_each_spot_of_an_upright_hand(rules, thai):
    assert [found(rules, thai, spot) for spot in STATIC] == STATIC
    assert found(rules, thai, "thumb_tip", away=-1.5) is None


def test_only_the_products_rules_survive_a_hand_that_points_down(thai):
    assert [found(PRODUCT_RULES, thai, spot, np.pi) for spot in STATIC] == STATIC
    assert {found(PAPER_RULES, thai, spot, np.pi) for spot in STATIC} == {None}


def test_the_hand_model_gives_back_the_points_that_it_was_fitted_to(thai):
    points = np.array([Pose.of(pose.points()).points() for pose in thai.poses.values()]) @ rotation(1, 0.5, 2)
    assert Pose.of(points * 70 + 5).points() == pytest.approx(points)
