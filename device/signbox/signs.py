"""What recognition hands on."""

from dataclasses import dataclass

WORD_BREAK = " "


@dataclass(frozen=True)
class Alternative:
    sign: str
    confidence: float


@dataclass(frozen=True)
class Sign:
    sign: str
    start: float
    end: float
    confidence: float
    alternatives: tuple[Alternative, ...] = ()
