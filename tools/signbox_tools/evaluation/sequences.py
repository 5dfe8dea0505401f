"""Spelling that nobody recorded, put together from real hands that the pack has not seen."""

from collections.abc import Iterator, Sequence

import numpy as np

from signbox.hands import WRIST, Hands, PalmFrame, finger_reach, gap_between, in_plane, palm_length
from signbox.packs.pack import Pack
from signbox.reading import read_recording
from signbox.signs import Sign
from signbox.simulation.cast import Contact, ModelCast, posed_contact
from signbox.simulation.choreography import Choreography
from signbox.simulation.film import TrackingErrors, film
from signbox.spelling.speller import Speller
from signbox_tools.data.clips import ClipSet
from signbox_tools.data.handshapes import Shapes
from signbox_tools.data.index import Entry
from signbox_tools.data.stroke_timing import load_timings, real_pace
from signbox_tools.evaluation.figures import Figure, accuracy, error_rate
from signbox_tools.evaluation.left_out import LeftOut
from signbox_tools.evaluation.touches import AUSLAN_FPS, cross_validated_photos
from signbox_tools.training import augment
from signbox_tools.training.lexicons import thai_lists
from signbox_tools.training.poses import same_handed

CONSONANTS = [chr(code) for code in range(ord("ก"), ord("ฮ") + 1) if chr(code) not in "ฃฅฤฦ"]
SEQUENCE_SOURCES = ("thai-poses-kku", "thai-poses-kkcorr", "asl-massey", "asl-poses-cc0+asl-digits")
_ROUNDS = 5
_WORDS, _NAMES = 200, 100
_SURE = 0.9


class RealCast:
    """Draws each stroke from one source's hands. A shape that it lacks is bent from its own, or the model's."""

    def __init__(
        self, pack: Pack, shapes: Shapes, photos: Sequence[tuple[Entry, Hands]], rng: np.random.Generator
    ) -> None:
        self._model, self._rng = ModelCast(pack.poses), rng
        shapes = shapes.found.named_as(set(pack.poses))
        self._shapes = {name: same_handed(shapes.points[shapes.labels == name]) for name in set(shapes.labels)}
        for name, derive in (("I_hook", augment.hook_little_finger), ("I_back", augment.turn_over)):
            if name not in self._shapes:
                self._shapes[name] = derive(self._shapes["I"], rng)
        self._photos = photos

    def shape(self, name: str) -> np.ndarray:
        if name in self._shapes:
            return self._rng.choice(self._shapes[name])
        return same_handed(augment.vary(self._model.shape(name)[None], self._rng, turn=0.5))[0]

    def contact(self, spot: str) -> Contact:
        photos = [seen for entry, seen in self._photos if entry.label == spot and len(seen.hands) == 2]
        if not photos:
            return posed_contact(self.shape("5"), self.shape("1"), spot)
        hands = photos[self._rng.integers(len(photos))].hands
        pointer, open_hand = sorted(hands, key=lambda hand: np.sort(finger_reach(hand.points_px))[:2].sum())
        side = (-1 if PalmFrame.of(open_hand.points_px).mirrored else 1, 1, 1)
        origin, size = open_hand.points_px[WRIST], palm_length(open_hand.points_px)
        return Contact(*((h.points_px - origin) / size * side for h in (open_hand, pointer)), open_hand.touch)  # type: ignore[call-arg]


def measure_errors(contact_clips: Sequence[Sequence[Hands]]) -> TrackingErrors:
    """Jitter and lost hands, from real clips of two hands that touch."""
    jitters, lost, frames = [], 0, 0
    for clip in contact_clips:
        touching = [
            i for i, s in enumerate(clip) if len(s.hands) == 2 and gap_between(*(h.points_px for h in s.hands)) < 0.3
        ]
        if not touching:
            continue
        span = clip[touching[0] : touching[-1] + 1]
        lost, frames = lost + sum(len(seen.hands) < 2 for seen in span), frames + len(span)
        points = np.array([[hand.points_px for hand in seen.hands] for seen in span if len(seen.hands) == 2])
        # The second difference cancels steady movement, and has six times the variance of white noise.
        wobble = np.abs(np.diff(in_plane(points), 2, axis=0)) / palm_length(points).mean()
        jitters += np.sqrt((wobble**2).mean(axis=(1, 2)) / 12).tolist()
    jitter = float(np.median(jitters))
    return TrackingErrors(jitter, jitter, lost / frames)


class Stage:
    def __init__(self, left_out: LeftOut, source: str, photos: Sequence[tuple[Entry, Hands]] = ()) -> None:
        data = left_out.job.data
        self.rng = np.random.default_rng(left_out.job.seed)
        self.pack = left_out.pack_without(source)
        self._cast = RealCast(self.pack, left_out.shapes.only(source), photos, self.rng)
        self._pace = real_pace(load_timings(data / "thai-stroke-timing"), self.rng)
        auslan = ClipSet.load(data / "auslan-vowels.npz")
        self._errors = measure_errors([auslan.clip(index, AUSLAN_FPS) for index in range(len(auslan))])

    def read(self, text: str) -> list[Sign]:
        keys = Choreography(self.pack.alphabet, self._cast, self._pace).spell(text).lower(0.1).keys
        frames = film(keys, errors=self._errors, seed=int(self.rng.integers(2**31)))
        return read_recording(Speller(self.pack), frames).signs


def _text(signs: list[Sign]) -> str:
    return "".join(sign.sign for sign in signs)


def consonants(left_out: LeftOut) -> Iterator[Figure]:
    for source in SEQUENCE_SOURCES:
        stage = Stage(left_out, source)
        texts = ["".join(part) for _ in range(_ROUNDS) for part in stage.rng.permutation(CONSONANTS).reshape(-1, 6)]
        pairs = [(text, _text(stage.read(text))) for text in texts]
        yield error_rate(f"42 consonants in sequences, hands of `{source}` left out", pairs, simulated=True)


def _covering(candidates: list[str], count: int, signs: set[str]) -> list[str]:
    """The first `count`, changed so that each sign that any of them has appears twice."""
    chosen: list[str] = []
    for sign in sorted(signs):
        wanted = max(2 - sum(sign in word for word in chosen), 0)
        chosen += [word for word in candidates if sign in word and word not in chosen][:wanted]
    return list(dict.fromkeys(chosen + candidates))[:count]


def words_and_names(left_out: LeftOut) -> Iterator[Figure]:
    photos = cross_validated_photos(left_out)
    counts, given, _ = thai_lists()
    for source in SEQUENCE_SOURCES:
        stage = Stage(left_out, source, photos)
        pack, signs = stage.pack, set(stage.pack.alphabet.spell)
        known = [w for w in counts if w in pack.lexicon and 2 <= len(w) <= 8 and pack.alphabet.write(w) == w]
        words = _covering(stage.rng.permutation(known).tolist(), _WORDS, signs)
        # Thai names are commonly two elements joined, so halves of real ones make new ones.
        short = [name for name in given if len(name) <= 4 and name in pack.lexicon]
        coined = ["".join(stage.rng.choice(short, 2)) for _ in range(3 * _NAMES)]
        names = [name for name in coined if name not in pack.lexicon][:_NAMES]
        assert set("".join(words)) == signs, "the words must cover the alphabet"

        read = {text: stage.read(text) for text in words + names}
        pairs = [(text, _text(read[text])) for text in words + names]
        yield error_rate(f"{_WORDS} words and {_NAMES} unknown names, hands of `{source}` left out", pairs, True)
        aligned = [pair for text in read if len(read[text]) == len(text) for pair in zip(text, read[text], strict=True)]
        for title, is_sure in ((f"at least {_SURE}", True), (f"under {_SURE}", False)):
            chosen = [(signed, sign) for signed, sign in aligned if (sign.confidence >= _SURE) == is_sure]
            mean = np.mean([sign.confidence for _, sign in chosen])
            figure = accuracy("", [(signed, sign.sign) for signed, sign in chosen])
            yield Figure(
                f"Its letters with confidence {title} (mean {mean:.2f})",
                "right",
                figure.count,
                figure.total,
                True,
            )
