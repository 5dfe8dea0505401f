"""Sanalohit and Katanyukul (2021): their figure, our rerun and the product, side by side."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from signbox.hands import Hand, Hands, in_plane, palm_centre, palm_length
from signbox.spelling.paper_rules import PAPER_RULES
from signbox.spelling.touch_rules import PRODUCT_RULES
from signbox.tracking.finder import HandFinder
from signbox.tracking.networks import LandmarkFinder
from signbox_tools.data.extract import extract
from signbox_tools.data.index import Entry, read_index
from signbox_tools.data.palms import TOUCH_PHOTOS, photo_pixels
from signbox_tools.evaluation.figures import Figure, accuracy
from signbox_tools.evaluation.left_out import LeftOut
from signbox_tools.evaluation.stills import likeliest_handshapes
from signbox_tools.evaluation.touches import by_background, cross_validated_photos, touched_spot
from signbox_tools.report import Table
from signbox_tools.reproduction.thai_cnn import cnn_accuracy
from signbox_tools.reproduction.thai_mlp import Comparison, compare, split_in_time
from signbox_tools.training.recipes import Job

_HEADER = ("", "The paper", "Our rerun", "signbox")
_UNREPORTED = "only in a plot"
_PAPER_SPOTS = {"wrist": "80.77%", "thumb_base": "86.86%", "thumb_tip": "87.85%"}
_PAPER_CNN = {"plain": "77.78%", "scene": "69.19%"}
_PAPER_HANDEDNESS = {
    "fore_right_fore_left": "93.33%",
    "back_right_back_left": "86.67%",
    "fore_right_back_left": "70.00%",
    "back_right_fore_left": "10.00%",
}
# The marked points of `two-hand-overlap`, and how near, in palm lengths, they must be found on average.
_MARKED = [0, 2, 4, 5, 9, 13, 17, 8, 12, 16, 20]
_NEAR = 0.3


def _as_stock(entries: Sequence[Entry]) -> list[Hands]:
    finder = HandFinder(LandmarkFinder())
    photos = (photo_pixels(entry.path) for entry in tqdm(entries, "tracking as stock", leave=False, disable=None))
    return [Hands(0.0, (rgb.shape[1], rgb.shape[0]), tuple(finder.as_stock(rgb))) for rgb in photos]


def _one_hand(left_out: LeftOut) -> Table:
    def cells(result: Comparison) -> list[str]:
        means = [f"{np.mean(runs):.1%} ± {np.std(runs):.1%}" for runs in (result.absolute, result.relative)]
        return [*means, " and ".join(f"{p:.2g}" for p in result.normality_p), f"{result.difference_p:.2g}"]

    thai = left_out.shapes.only("thai-poses-kku")
    same_person = cells(compare(*split_in_time(thai)))
    others = left_out.shapes.without("thai-poses-kku").found.named_as(set(thai.labels.tolist()))
    # The other sets have no common frame, so each hand is put where, and as large as, one of this signer's.
    models = thai.points[np.random.default_rng(0).integers(len(thai), size=len(others))]
    unit = (others.points - others.points[:, :1]) / palm_length(others.points)[:, None, None]
    others.points[:] = unit * palm_length(models)[:, None, None] + models[:, :1]
    unseen = cells(compare(others, thai))
    product = likeliest_handshapes(left_out, "thai-poses-kku").value
    rows = zip(
        ("Absolute coordinates", "Relative coordinates", "Shapiro-Wilk p", "t-test p"),
        ("82.12%", "84.57%", "both over 0.05", "0.0057"),
        same_person,
        unseen,
        (product, product, "", ""),
        strict=True,
    )
    note = (
        "The paper has 30 poses and 4,319 photos. We have its author's landmarks of 25 poses, 1,633 hands of one "
        "person. The first rerun splits that person's bursts in time; the second trains on the other data sets, "
        "as signbox does, which also has five more shapes to confuse. Means are over 10 bootstrap repeats."
    )
    return Table(
        "One hand", note, ("", "The paper", "Rerun, same person", "Rerun, person left out", "signbox"), list(rows)
    )


def _spots(left_out: LeftOut) -> list[Table]:
    pack, entries = left_out.pack_without(TOUCH_PHOTOS), read_index(left_out.job.data / TOUCH_PHOTOS)
    product = list(by_background("", pack, cross_validated_photos(left_out), PRODUCT_RULES))
    plain = [entry for entry in entries if entry.fields["background"] == "plain"]
    read = (touched_spot(pack, [seen], PAPER_RULES) for seen in _as_stock(plain))
    rules = accuracy("", list(zip((entry.label for entry in plain), read, strict=True)))

    def of_spot(figure: Figure, spot: str) -> str:
        return accuracy("", [pair for pair in figure.pairs if pair[0] == spot]).value

    per_spot = [
        (s, _PAPER_SPOTS.get(s, _UNREPORTED), of_spot(rules, s), of_spot(product[0], s))
        for s in sorted(dict(rules.pairs))
    ]
    cnn = [
        (
            background,
            paper,
            cnn_accuracy([e for e in entries if e.fields["background"] == background]).value,
            ours.value,
        )
        for (background, paper), ours in zip(_PAPER_CNN.items(), product, strict=True)
    ]
    rules_note = (
        "The paper ran its rules on 1,488 photos at 720 px, which are not public. We run them on its 1,254 training "
        "photos at 220 px, plain background, tracked as stock MediaPipe would. signbox is cross-validated in time."
    )
    cnn_note = (
        "The paper's VGG was tested on 396 photos that we lack. Ours is a five-layer network at 64 px, tested on "
        "the paper's validation split, whose photos lie between the training photos in time."
    )
    return [
        Table(
            "Point-on-hand: rules", rules_note, _HEADER, [("All", "23.66%", rules.value, product[0].value), *per_spot]
        ),
        Table("Point-on-hand: CNN classifier", cnn_note, _HEADER, cnn),
    ]


def _by_group(
    folder: Path, is_right: Callable[[Entry, Sequence[Hand]], bool], paper: dict[str, str]
) -> list[list[str]]:
    entries = read_index(folder)
    trackers = _as_stock(entries), [frames[0] for frames in extract([entry.path for entry in entries])]
    rows = []
    for group in dict.fromkeys(entry.label for entry in entries):
        scores = (
            [is_right(e, s.hands) for e, s in zip(entries, seen, strict=True) if e.label == group] for seen in trackers
        )
        rows.append([group, paper.get(group, _UNREPORTED), *(f"{np.mean(score):.0%}" for score in scores)])
    return rows


def _overlap(data: Path) -> Table:
    marks = json.loads((data / "two-hand-overlap" / "keypoints.json").read_bytes())

    def all_found(entry: Entry, hands: Sequence[Hand]) -> bool:
        marked = in_plane(np.array([hand for hand in marks[entry.fields["path"]] if hand]))
        errors = [
            [np.abs(in_plane(h.points_px[_MARKED]) - m).mean() / palm_length(h.points_px) for h in hands]
            for m in marked
        ]
        return len(hands) >= len(marked) and all(min(row) < _NEAR for row in errors)

    note = (
        "The paper's 150 photos at half size. A photo counts if every hand is found, with its 11 marked points within "
        f"{_NEAR} palm lengths on average. The paper used the 2021 networks."
    )
    return Table("Overlap", note, _HEADER, _by_group(data / "two-hand-overlap", all_found, {}))


def _handedness(data: Path) -> Table:
    def sides_right(entry: Entry, hands: Sequence[Hand]) -> bool:
        across = sorted(hands, key=lambda hand: palm_centre(hand.points_px).real)
        return [hand.side for hand in across] == entry.label.split("_")[1::2]

    note = "The paper's 240 photos. signbox never relies on a hand's side; this is only the network's guess."
    return Table("Handedness", note, _HEADER, _by_group(data / "handedness", sides_right, _PAPER_HANDEDNESS))


def thai_tables(data: Path) -> list[Table]:
    left_out = LeftOut(Job("thai", data))
    return [_one_hand(left_out), *_spots(left_out), _overlap(data), _handedness(data)]
