"""signbox-tools voice"""

import re
from argparse import Namespace
from pathlib import Path

from huggingface_hub import hf_hub_download

from signbox.errors import SignboxError
from signbox.storage import write_atomically


def main(arguments: Namespace) -> None:
    name = arguments.name
    parts = re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", name)
    if not parts:
        raise SignboxError(f"{name}: a Piper voice is named like en_US-ljspeech-medium")
    locale, language, speaker, quality = parts.groups()
    # The model last: the device takes its presence to mean that the voice is whole.
    for file in (f"{name}.onnx.json", f"{name}.onnx"):
        try:
            fetched = hf_hub_download("rhasspy/piper-voices", f"{language}/{locale}/{speaker}/{quality}/{file}")
        except OSError as error:
            raise SignboxError(f"cannot fetch {name} from rhasspy/piper-voices ({type(error).__name__})") from error
        write_atomically(arguments.out / file, Path(fetched).read_bytes())
    print(f"Wrote {arguments.out / name}.onnx. Each voice has terms of its own: see its card at rhasspy/piper-voices.")
