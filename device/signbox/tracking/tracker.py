"""Follows hands through a stream, running the networks only where something has changed."""

import itertools
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import cv2
import numpy as np

from signbox.camera.frame import Frame
from signbox.hands import Hand, Hands, gap_between, palm_centre, palm_length, shifted
from signbox.tracking.crop import Crop, around_hand, whole_frame
from signbox.tracking.finder import MAX_HANDS, HandFinder, is_same_hand, may_be_touching, without_hand
from signbox.tracking.networks import MIN_SCORE, LandmarkFinder
from signbox.tracking.schedule import SearchSchedule
from signbox.tracking.stillness import HandSnapshot

# Change, as HandSnapshot measures it, that calls for the network. A thumb that moves alone gives over 0.5.
_ACTIVE_CHANGE = 0.5
_RESTING_CHANGE = 1.0
# A resting hand that fidgets is looked at no more often than this, unless it really leaves.
_RESTING_PERIOD_S = 0.25
_LEAVING_CHANGE = 2.0
# A hand rests when it is this many palm lengths below the other, and clear of it.
_RESTING_DROP = 1.0
# The last look before a hold may have caught the hand still moving, so one more follows.
_CONFIRM_AFTER_S = 0.1
_REFRESH_S = 0.8
_AVERAGED_LOOKS = 3
# A hand that comes back this soon and this near, in palm lengths, keeps its identity.
_REMEMBER_S = 0.6
_REMEMBER_DISTANCE = 3.0
# A newcomer this much larger than a followed hand is nearer to the camera, and takes its place.
_NEARER_RATIO = 1.3
# One in this many searches that find no hand at all is repeated in greyscale.
_GREY_EVERY = 3


def in_grey(rgb: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


@dataclass(eq=False)
class _Track:
    inferred: Hand
    snapshot: HandSnapshot
    inferred_t: float
    still_looks: int = 0  # how many looks in a row the hand has not changed for
    grey: bool = False  # a coloured glove is a hand only in greyscale; bare skin is clearer in colour
    slid: complex = 0j

    @property
    def hand(self) -> Hand:
        return replace(self.inferred, points_px=shifted(self.inferred.points_px, self.slid))


class Tracker:
    def __init__(self, every_frame: bool = False) -> None:
        """`every_frame` turns all savings off: the reference that they are measured against."""
        self._every_frame = every_frame
        self._networks = [LandmarkFinder() for _ in range(MAX_HANDS)]
        self._finder = HandFinder(self._networks[0])
        self._second_thread = ThreadPoolExecutor(1, "second-hand")
        self.reset()

    def reset(self) -> None:
        self._tracks: list[_Track] = []
        self._lost: list[tuple[float, Hand]] = []
        self._identities = itertools.count()
        self._empty_searches = itertools.count()
        self._schedule = SearchSchedule()
        self._last_t = -math.inf
        self._size_px = (0, 0)

    def close(self) -> None:
        self._second_thread.shutdown()

    def find(self, frame: Frame) -> Hands:
        return Hands(frame.t, frame.size_px, tuple(self._finder.in_still(frame.rgb)))

    def track(self, frame: Frame) -> Hands:
        if frame.t < self._last_t or frame.size_px != self._size_px:
            self.reset()
        self._last_t, self._size_px = frame.t, frame.size_px
        self._lost = [(t, hand) for t, hand in self._lost if frame.t - t < _REMEMBER_S]
        self._follow(frame)
        view = self._schedule.next_view(frame, [self._crop(track) for track in self._tracks])
        if view or self._every_frame:
            self._search(frame, view or whole_frame(frame.rgb))
        return Hands(frame.t, frame.size_px, tuple(track.hand for track in self._tracks))

    @staticmethod
    def _crop(track: _Track) -> Crop:
        return around_hand(track.hand.points_px)

    def _follow(self, frame: Frame) -> None:
        stale = [track for track in self._tracks if self._needs_network(track, frame)]
        if not stale:
            return
        second = [self._second_thread.submit(self._look, self._networks[1], frame, track) for track in stale[1:]]
        hands = [self._look(self._networks[0], frame, stale[0]), *(future.result() for future in second)]
        found = {track: track.hand for track in self._tracks} | dict(zip(stale, hands, strict=True))
        if len(found) == MAX_HANDS:
            self._untangle(frame, found)
        for track, hand in found.items():
            if hand.score < MIN_SCORE:
                self._tracks.remove(track)
                self._lost.append((frame.t, track.hand))
                self._schedule.hurry(frame.t)
            elif track in stale:
                self._tracks[self._tracks.index(track)] = self._renew(track, hand, frame)

    def _look(self, network: LandmarkFinder, frame: Frame, track: _Track) -> Hand:
        # The network errs differently on a mirror image, so looks at a held hand alternate and are averaged.
        crop, mirrored = self._crop(track), track.still_looks % 2 == 1
        hand = network(in_grey(frame.rgb) if track.grey else frame.rgb, crop, mirrored)
        if hand.score < MIN_SCORE:
            track.grey = not track.grey
            hand = network(in_grey(frame.rgb) if track.grey else frame.rgb, crop, mirrored)
        if not track.still_looks or not is_same_hand(hand, track.hand):
            return hand
        share = 1 / min(track.still_looks + 1, _AVERAGED_LOOKS)
        return replace(hand, points_px=track.hand.points_px + (hand.points_px - track.hand.points_px) * share)

    def _untangle(self, frame: Frame, found: dict[_Track, Hand]) -> None:
        """Where both crops have fastened on one hand, hides it from the crop that strayed."""

        def jump(track: _Track) -> float:
            return float(np.abs(found[track].points_px - track.hand.points_px)[:, :2].mean())

        keeper, stray = sorted(found, key=jump)
        if found[keeper].score >= MIN_SCORE and is_same_hand(found[keeper], found[stray]):
            hand = self._networks[0](without_hand(frame.rgb, found[keeper]), self._crop(stray))
            found[stray] = replace(hand, score=0.0) if is_same_hand(found[keeper], hand) else hand

    def _needs_network(self, track: _Track, frame: Frame) -> bool:
        if self._every_frame:
            return True
        age_s = frame.t - track.inferred_t
        slid, change = track.snapshot.compare(frame.rgb)
        if self._is_resting(track):
            stale = change > (_RESTING_CHANGE if age_s >= _RESTING_PERIOD_S else _LEAVING_CHANGE)
        else:
            stale = change > _ACTIVE_CHANGE
        track.slid = slid
        if stale:
            track.still_looks = 0
            return True
        wait_s = _REFRESH_S if track.still_looks or self._is_resting(track) else _CONFIRM_AFTER_S
        track.still_looks += age_s >= wait_s
        return age_s >= wait_s

    def _is_resting(self, track: _Track) -> bool:
        points = track.hand.points_px
        return any(
            (palm_centre(points) - palm_centre(other)).imag > _RESTING_DROP * palm_length(other)
            and gap_between(points, other) > 1
            for other in (other.hand.points_px for other in self._tracks if other is not track)
        )

    @staticmethod
    def _renew(track: _Track, hand: Hand, frame: Frame) -> _Track:
        snapshot = HandSnapshot(frame.rgb, around_hand(hand.points_px))
        return _Track(replace(hand, identity=track.inferred.identity), snapshot, frame.t, track.still_looks, track.grey)

    def _search(self, frame: Frame, view: Crop) -> None:
        known = [track.hand for track in self._tracks]
        if self._expects_partner(known):
            newcomers = self._finder.beside(frame.rgb, known[0])
        else:
            newcomers = self._finder.in_view(frame.rgb, view, known)
        grey = not (known or newcomers) and next(self._empty_searches) % _GREY_EVERY == 0
        if grey:
            newcomers = self._finder.in_view(in_grey(frame.rgb), view)
        for hand in newcomers:
            if len(self._tracks) == MAX_HANDS and not self._make_room(hand):
                continue
            snapshot = HandSnapshot(frame.rgb, around_hand(hand.points_px))
            self._tracks.append(_Track(replace(hand, identity=self._identify(hand)), snapshot, frame.t, grey=grey))

    def _expects_partner(self, known: list[Hand]) -> bool:
        """Every other search beside a lone open or pointing hand is a close look for the hand that it hides."""
        return len(known) == 1 and may_be_touching(known[0]) and self._schedule.take_turn()

    def _make_room(self, newcomer: Hand) -> bool:
        smallest = min(self._tracks, key=lambda track: float(palm_length(track.hand.points_px)))
        if palm_length(newcomer.points_px) < _NEARER_RATIO * palm_length(smallest.hand.points_px):
            return False
        self._tracks.remove(smallest)
        return True

    def _identify(self, hand: Hand) -> int | None:
        def distance(entry: tuple[float, Hand]) -> float:
            offset = palm_centre(entry[1].points_px) - palm_centre(hand.points_px)
            return float(abs(offset) / palm_length(hand.points_px))

        nearest = min(self._lost, key=distance, default=None)
        if nearest is None or distance(nearest) > _REMEMBER_DISTANCE:
            return next(self._identities)
        self._lost.remove(nearest)
        return nearest[1].identity
