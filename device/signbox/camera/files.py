"""Opens any FILE that the commands take."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from signbox.camera.frame import Frame
from signbox.camera.landmark_lines import read_landmark_lines
from signbox.camera.photo import read_photo
from signbox.camera.video import read_video
from signbox.errors import SignboxError
from signbox.hands import Hands


@dataclass(frozen=True)
class Recording:
    items: Iterator[Frame | Hands]  # a landmark file gives hands, which need no tracking
    is_still: bool


def open_recording(path: Path) -> Recording:
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise SignboxError("the file is empty")
    except OSError as error:
        raise SignboxError(str(error.strerror).lower()) from error

    items: Iterator[Frame | Hands]
    if path.suffix.lower() == ".jsonl":
        items = read_landmark_lines(path)
    elif photo := read_photo(path):
        items = iter([photo])
    else:
        items = read_video(path)
    opening: list[Frame | Hands] = list(itertools.islice(items, 2))
    if not opening:
        raise SignboxError("the file is empty but for blank lines")
    return Recording(itertools.chain(opening, items), is_still=len(opening) == 1)
