"""Says, for each sign, what it has been tested on."""

from collections import defaultdict
from collections.abc import Sequence

from signbox.hands import SPOTS
from signbox.packs.pack import Pack
from signbox.spelling.alphabet import Strokes
from signbox_tools.cards import table
from signbox_tools.evaluation.figures import Figure

_SIMULATED = "**Simulated** only: there is no recording of it"
# Its stroke is named O, but the recordings are of the round O, not of this flattened one.
_STAND_INS = {"โ"}


def coverage(pack: Pack, figures: Sequence[Figure]) -> str:
    real = [figure for figure in figures if not figure.simulated]
    in_video = {signed for figure in real if figure.title.startswith("Letter clips") for signed, _ in figure.pairs}
    in_stills = {signed for figure in real if figure.title.startswith("Likeliest") for signed, _ in figure.pairs}

    def evidence(sign: str, strokes: Strokes) -> str:
        if sign in _STAND_INS:
            return _SIMULATED
        if sign in in_video:
            return "Real video of the whole sign"
        if len(strokes) == 1 and strokes[0] in SPOTS:
            return "Real photos of the whole sign (see the touch network's card)"
        if set(strokes) <= in_stills:
            whole = len(strokes) == 1
            return (
                "Real stills of the whole sign" if whole else "Real stills of each stroke, in a **simulated** sequence"
            )
        return _SIMULATED

    groups = defaultdict(list)
    for sign, readings in (pack.alphabet.spell | pack.alphabet.numbers).items():
        groups[evidence(sign, readings[0])].append(pack.alphabet.shown_alone(sign))
    rows = ((kind, " ".join(signs)) for kind, signs in groups.items())
    return f"\n## What each sign was tested on\n\n{table(('Tested on', 'Signs'), rows)}"
