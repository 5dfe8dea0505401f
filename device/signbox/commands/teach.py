"""signbox teach"""

import contextlib
import itertools
import sys
from argparse import Namespace
from pathlib import Path

from signbox.camera.files import open_recording
from signbox.errors import SignboxError
from signbox.packs.lesson import ADVISED_EXAMPLES, Lesson, teach
from signbox.packs.taught import MAX_SIGNS
from signbox.tracking.eyes import Eyes
from signbox.validation import naming
from signbox.words.take import LONGEST_TAKE_S, Take

_LITTER = {"thumbs.db", "desktop.ini", "__macosx"}


def _listed(folder: Path) -> list[Path]:
    with naming(folder):
        return sorted(p for p in folder.iterdir() if not p.name.startswith(".") and p.name.lower() not in _LITTER)


def _take(eyes: Eyes, path: Path) -> Take | None:
    with naming(path):
        frames = eyes.follow(open_recording(path))
        first = next(frames)
        kept = [first, *itertools.takewhile(lambda seen: seen.t - first.t <= LONGEST_TAKE_S, frames)]
        if next(frames, None):
            raise SignboxError(f"an example shows one sign, in at most {LONGEST_TAKE_S} seconds")
    take = Take.of(kept)
    if take is None:
        print(f"signbox: {path}: left out, because no hand was found in it", file=sys.stderr)
    return take


def report(lesson: Lesson) -> None:
    for sign in lesson.signs:
        advice = f" ({ADVISED_EXAMPLES} or more read better)" * (sign.examples < ADVISED_EXAMPLES)
        print(f"{sign.name}: {sign.kind}, {sign.examples} example{'s' * (sign.examples > 1)}{advice}")
    for word, rival in lesson.clashes.items():
        print(f"signbox: warning: {word} clashes with {rival}; one may be read as the other", file=sys.stderr)
    print(lesson.pack.manifest.terms)


def main(arguments: Namespace) -> None:
    folders = [path for path in _listed(arguments.examples) if path.is_dir()]
    if not 0 < len(folders) <= MAX_SIGNS:
        raise SignboxError(f"{arguments.examples}: it needs a subfolder of clips for each sign, 1 to {MAX_SIGNS:,}")
    examples = {}
    with contextlib.closing(Eyes.open()) as eyes:
        for folder in folders:
            examples[folder.name] = [take for path in _listed(folder) if (take := _take(eyes, path))]
            if not examples[folder.name]:
                raise SignboxError(f"{folder}: no example shows a hand, so nothing was taught")
    report(teach(arguments.folder, examples, arguments.base, arguments.recogniser))
