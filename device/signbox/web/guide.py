"""The sign guide's drawings, from the hand model."""

import numpy as np

from signbox.hands import in_plane
from signbox.packs.pack import Pack
from signbox.simulation.cast import ModelCast
from signbox.simulation.choreography import Choreography
from signbox.simulation.film import film

_FPS = 15


def drawings(pack: Pack) -> list[dict[str, object]]:
    """For each sign, frames of hands in a square of 100. A sign that does not move has one."""
    result: list[dict[str, object]] = []
    for sign, (strokes, *_) in pack.alphabet.spell.items():
        keys = Choreography(pack.alphabet, ModelCast(pack.poses)).letter(strokes).keys
        frames = [[hand.points_px for hand in seen.hands] for seen in film(keys, _FPS) if seen.t >= keys[1].t]
        if len(strokes) == 1 and strokes[0] not in pack.alphabet.movements:
            frames = frames[:1]
        places = in_plane(np.concatenate([hand for hands in frames for hand in hands]))
        corners = np.array([(pick(places.real), pick(places.imag)) for pick in (np.min, np.max)])
        middle, scale = corners.mean(axis=0), 80 / max(np.ptp(corners, axis=0).max(), 200)
        fitted = [[((hand[:, :2] - middle) * scale + 50).round(1).tolist() for hand in hands] for hands in frames]
        result.append({"sign": sign, "name": pack.alphabet.names.get(sign, ""), "strokes": strokes, "frames": fitted})
    return result
