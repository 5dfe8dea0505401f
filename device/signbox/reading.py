"""Reads a whole recording."""

from collections.abc import Iterable
from dataclasses import dataclass

from signbox.hands import Hands
from signbox.signs import Sign
from signbox.spelling.speller import Speller


@dataclass(frozen=True)
class Reading:
    signs: list[Sign]  # in written order
    best: str | None = None
    has_best: bool = False

    @property
    def text(self) -> str:
        return "".join(sign.sign for sign in self.signs)


def read_spelling(speller: Speller, frames: Iterable[Hands], is_still: bool = False) -> Reading:
    if is_still:
        return Reading(*speller.read_still(next(iter(frames))), has_best=True)
    signs = [sign for seen in frames for sign in speller.feed(seen)] + speller.flush()
    return Reading([signs[position] for position in speller.alphabet.written_order(s.sign for s in signs)])
