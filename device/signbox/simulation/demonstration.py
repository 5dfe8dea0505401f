"""Simulated hands that spell a few words, for trying signbox without a camera."""

from collections.abc import Iterator

from signbox.hands import Hands
from signbox.packs.pack import Pack
from signbox.simulation.cast import ModelCast
from signbox.simulation.choreography import Choreography
from signbox.simulation.film import TrackingErrors, film

_JITTER = TrackingErrors(jitter=0.004, contact_jitter=0.004)


def demonstration(pack: Pack) -> Iterator[Hands]:
    text = pack.alphabet.demonstration or "".join(list(pack.alphabet.spell)[:5])
    choreography = Choreography(pack.alphabet, ModelCast(pack.poses)).spell(text).lower(4.0)
    return film(choreography.keys, errors=_JITTER)
