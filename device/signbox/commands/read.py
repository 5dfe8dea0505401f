"""signbox read"""

import contextlib
import json
import sys
from argparse import Namespace
from pathlib import Path

from signbox.camera.files import open_recording
from signbox.errors import SignboxError
from signbox.packs.pack import open_pack
from signbox.reading import Reading, read_recording, recogniser_for
from signbox.signs import WORD_BREAK
from signbox.tracking.eyes import Eyes


def _as_json(reading: Reading) -> dict[str, object]:
    signs = [
        {
            "sign": sign.sign,
            "start": round(sign.start, 3),
            "end": round(sign.end, 3),
            "confidence": round(sign.confidence, 3),
            "alternatives": [{"sign": a.sign, "confidence": round(a.confidence, 4)} for a in sign.alternatives],
        }
        for sign in reading.signs
        if sign.sign != WORD_BREAK
    ]
    return {"text": reading.text, "signs": signs} | ({"best": reading.best} if reading.has_best else {})


def main(arguments: Namespace) -> int:
    pack = open_pack(arguments.pack)
    status = 0
    with contextlib.closing(Eyes.open(arguments.backend)) as eyes:
        for name in arguments.files:
            recogniser = recogniser_for(pack, arguments.mode, arguments.convention)
            try:
                recording = open_recording(Path(name))
                reading = read_recording(recogniser, eyes.follow(recording), recording.is_still)
            except SignboxError as error:
                status = 1
                if arguments.json:
                    print(json.dumps({"file": name, "error": str(error)}, ensure_ascii=False))
                else:
                    print(f"signbox: {name}: {error}", file=sys.stderr)
                continue
            if arguments.json:
                print(json.dumps({"file": name} | _as_json(reading), ensure_ascii=False))
            else:
                print(f"{name}\t{reading.text}" if len(arguments.files) > 1 else reading.text)
    return status
