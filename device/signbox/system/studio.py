"""Records takes on purpose: to teach a sign, or to build a labelled data set. Only landmarks are kept."""

import csv
import io
import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from signbox.camera.landmark_lines import format_line
from signbox.errors import SignboxError
from signbox.hands import Hands
from signbox.packs.pack import Pack
from signbox.storage import write_atomically
from signbox.validation import naming
from signbox.words.take import Take

GET_READY_S, RECORD_S = 2.0, 3.0
_MAX_TAKES = 20


class Studio:
    def __init__(self) -> None:
        self.takes: list[list[Hands]] = []
        self.phase = "idle"
        self._starts_t = 0.0
        self._frames: list[Hands] = []

    def record(self, now: float) -> None:
        if len(self.takes) >= _MAX_TAKES:
            raise SignboxError(f"save these {_MAX_TAKES} takes first")
        self.phase, self._starts_t, self._frames = "get_ready", now + GET_READY_S, []

    def see(self, seen: Hands | None, now: float) -> None:
        if self.phase not in {"get_ready", "recording"} or now < self._starts_t:
            return
        if now < self._starts_t + RECORD_S:
            self.phase = "recording"
            self._frames += [seen] if seen else []
        elif Take.of(self._frames):
            self.phase = "idle"
            self.takes.append(self._frames)
        else:
            self.phase = "no_hand"


def save_recordings(folder: Path, pack: Pack, sign: str, signer: str, takes: Sequence[Sequence[Hands]]) -> None:
    """As a data set that `signbox-tools train --add` reads. A letter of one handshape is labelled with that shape."""
    if sign not in pack.alphabet.spell | pack.alphabet.numbers and sign not in pack.poses:
        raise SignboxError("a recording's label must be one of the pack's signs or handshapes")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,30}", signer):
        raise SignboxError("the signer's code may have letters, digits, - and _ only; do not use their name")
    strokes = pack.teachable_strokes(sign) or ()
    label = strokes[0] if len(strokes) == 1 else sign
    index = folder / "index.csv"
    with naming(index):
        kept = index.read_bytes().rstrip(b"\r\n") if index.exists() else b"\xef\xbb\xbfpath,label,signer"
    rows = io.StringIO()
    for frames in takes:
        name = f"{signer}/{secrets.token_hex(8)}.jsonl"
        lines = (format_line(Hands(seen.t - frames[0].t, seen.size_px, seen.hands)) for seen in frames)
        write_atomically(folder / name, "".join(f"{line}\n" for line in lines).encode())
        csv.writer(rows).writerow([name, label, signer])
    write_atomically(index, kept + b"\r\n" + rows.getvalue().encode())
