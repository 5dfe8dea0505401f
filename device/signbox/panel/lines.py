"""Breaks text into lines. Thai has no spaces between its words, so the lexicon finds them."""

import unicodedata
from collections.abc import Callable, Iterator

from signbox.spelling.lexicon import Lexicon

_LONGEST_WORD = 12


def clusters_of(text: str) -> list[str]:
    """Each letter with its marks, which a line must never part."""
    clusters: list[str] = []
    for character in text:
        if clusters and (unicodedata.category(character) == "Mn" or character == "ำ"):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters


def _words(text: str, lexicon: Lexicon) -> Iterator[str]:
    clusters = clusters_of(text)
    while clusters:
        if clusters[0].isascii() and clusters[0] != " ":
            count = next(
                (n for n, cluster in enumerate(clusters) if cluster == " " or not cluster.isascii()), len(clusters)
            )
        else:
            count = next((n for n in range(_LONGEST_WORD, 1, -1) if "".join(clusters[:n]) in lexicon), 1)
        yield "".join(clusters[:count])
        del clusters[:count]


def wrap(text: str, lexicon: Lexicon, fits: Callable[[str], bool]) -> list[str]:
    lines = [""]
    for word in _words(text.replace("\n", " "), lexicon):
        for piece in [word] if fits(word) else clusters_of(word):
            if lines[-1] and piece != " " and not fits(lines[-1] + piece):
                lines.append("")
            lines[-1] += piece
    return lines
