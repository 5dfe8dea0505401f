"""Teaches signs to a pack, and says what the teacher should know."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from signbox.packs.editor import editing
from signbox.packs.manifest import Recogniser
from signbox.packs.pack import Pack
from signbox.packs.taught import TaughtSign
from signbox.words.clashes import clash
from signbox.words.take import Take

ADVISED_EXAMPLES = 3


@dataclass(frozen=True)
class Lesson:
    pack: Pack
    signs: list[TaughtSign]
    clashes: dict[str, str]  # a new word, and the word that it may be taken for


def teach(
    folder: Path, examples: Mapping[str, Sequence[Take]], base: str | None = None, recogniser: Recogniser | None = None
) -> Lesson:
    with editing(folder, base, recogniser) as editor:
        taught = [(editor.add(name, takes), takes) for name, takes in examples.items()]
        pack = editor.result()
    words = {sign.name: takes for sign, takes in taught if sign.kind == "word"}
    can_match = pack.manifest.recogniser == "encoder" or sum(sign.kind == "word" for sign in pack.manifest.signs) > 1
    rivals = {word: clash(pack.words.vocabulary, word, takes) for word, takes in words.items() if can_match}
    return Lesson(pack, [sign for sign, _ in taught], {word: rival for word, rival in rivals.items() if rival})
