"""Point-on-hand signs."""

from collections.abc import Iterator, Sequence

import numpy as np

from signbox.hands import SPOTS, Hands
from signbox.packs.pack import Pack
from signbox.reading import read_recording
from signbox.simulation.cast import with_tip_at
from signbox.spelling.rules import Rules
from signbox.spelling.speller import Speller
from signbox.spelling.touch_rules import PRODUCT_RULES
from signbox_tools.data.clips import ClipSet, load_arrays
from signbox_tools.data.index import Entry, read_index
from signbox_tools.data.palms import TOUCH_PHOTOS
from signbox_tools.evaluation.figures import Figure, accuracy
from signbox_tools.evaluation.left_out import ORDER_BLOCKS, LeftOut, order_block, perceive
from signbox_tools.evaluation.stills import as_still

AUSLAN_FPS = 15
# The keypoint set's points in MediaPipe's order. It has no point 1.
_OPEN_HAND = [0, 1, 1, 2, 3, *range(5, 21)]
_POINTING_INDEX = slice(21, 25)


def touched_spot(pack: Pack, frames: Sequence[Hands], rules: Rules = PRODUCT_RULES) -> str | None:
    """The spot that the text stands for; other text, such as a wrong or a second sign, as it is."""
    speller = Speller(pack, rules=rules)
    text = read_recording(speller, frames, is_still=len(frames) == 1).text
    if text:
        (strokes, *_) = pack.alphabet.spell.get(text, [()])
        return strokes[0] if len(strokes) == 1 and strokes[0] in SPOTS else text
    # The little fingertip is no sign alone, so there the stroke on the screen counts.
    shown = []
    for seen in frames:
        speller.feed(seen)
        shown.append(speller.stroke())
    spots = [stroke for stroke in shown if stroke in SPOTS]
    return "little_tip" if spots and max(spots, key=spots.count) == "little_tip" else None


def cross_validated_photos(left_out: LeftOut) -> list[tuple[Entry, Hands]]:
    entries, photos = read_index(left_out.job.data / TOUCH_PHOTOS), []
    for block in range(ORDER_BLOCKS):
        theirs = [entry for entry in entries if order_block(entry) == block]
        seen = perceive([entry.path for entry in theirs], spotter=left_out.spotter_without(block))
        photos += [(entry, frames[0]) for entry, frames in zip(theirs, seen, strict=True)]
    return photos


def by_background(title: str, pack: Pack, photos: Sequence[tuple[Entry, Hands]], rules: Rules) -> Iterator[Figure]:
    for background in ("plain", "scene"):
        chosen = [(entry, seen) for entry, seen in photos if entry.fields["background"] == background]
        pairs = [(entry.label, touched_spot(pack, [seen], rules)) for entry, seen in chosen]
        yield accuracy(f"{title}, {background} background", pairs)


def thai_photos(left_out: LeftOut) -> Iterator[Figure]:
    pack = left_out.pack_without(TOUCH_PHOTOS)
    figures = list(
        by_background("11 spots, one person, block left out", pack, cross_validated_photos(left_out), PRODUCT_RULES)
    )
    yield from figures
    per_spot = [
        accuracy(spot, [pair for pair in f.pairs if pair[0] == spot]) for f in figures for spot in dict(f.pairs)
    ]
    worst = min(per_spot, key=lambda figure: figure.share)
    yield Figure(f"The worst spot on either background (`{worst.title}`)", "right", worst.count, worst.total)

    entries = read_index(left_out.job.data / TOUCH_PHOTOS)
    seen = perceive([entry.path for entry in entries], spotter=left_out.spotter_without(None))
    photos = [(entry, frames[0]) for entry, frames in zip(entries, seen, strict=True)]
    yield from by_background("11 spots, that person left out altogether", pack, photos, PRODUCT_RULES)


def keypoint_still(pack: Pack, keypoints: np.ndarray) -> Hands:
    """The set marks only the pointer's index finger, so the rest of that hand is the model's."""
    points = np.column_stack([keypoints, np.zeros(len(keypoints))])
    finger = points[_POINTING_INDEX, :2] @ (1, 1j)
    model = pack.poses["1"].points()[:, :2] @ (1, 1j)
    places = model * (finger[-1] - finger[0]) / (model[8] - model[5])
    pointer = with_tip_at(np.column_stack([places.real, places.imag, np.zeros(21)]), finger[-1])
    pointer[5:9] = points[_POINTING_INDEX]
    open_hand = points[_OPEN_HAND]
    open_hand[1] = (open_hand[0] + open_hand[2]) / 2
    return as_still(open_hand, pointer)


def other_people(left_out: LeftOut) -> Iterator[Figure]:
    data, pack = left_out.job.data, left_out.pack_without(TOUCH_PHOTOS)
    marked = load_arrays(data / "thai-point-on-hand-keypoints.npz")
    read = (touched_spot(pack, [keypoint_still(pack, keypoints)]) for keypoints in marked["keypoints"])
    yield accuracy("`thai-point-on-hand-keypoints`", list(zip(marked["label"].tolist(), read, strict=True)))

    auslan = ClipSet.load(data / "auslan-vowels.npz")
    read = (touched_spot(pack, auslan.clip(index, AUSLAN_FPS)) for index in range(len(auslan)))
    yield accuracy("`auslan-vowels` clips", list(zip(auslan.arrays["label"].tolist(), read, strict=True)))

    entries = read_index(data / "bsl-vowels")
    clips = perceive([entry.path for entry in entries])
    for kind in ("clips", "stills"):
        theirs = [(e.label, frames) for e, frames in zip(entries, clips, strict=True) if kind in e.fields["path"]]
        pairs = [(label, touched_spot(pack, frames)) for label, frames in theirs if label != "none"]
        yield accuracy(f"`bsl-vowels` fingertip {kind}", pairs)
    texts = [
        read_recording(Speller(pack), f, len(f) == 1).text
        for e, f in zip(entries, clips, strict=True)
        if e.label == "none"
    ]
    vowels = ["".join(sign for sign in text if not "ก" <= sign <= "ฮ" or sign == "ฤ") for text in texts]
    yield accuracy("`bsl-vowels` other letters that give no vowel", [("", vowel) for vowel in vowels])
