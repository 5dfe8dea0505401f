"""signbox track"""

import contextlib
from argparse import Namespace
from pathlib import Path

from signbox.camera.files import open_recording
from signbox.camera.landmark_lines import format_line
from signbox.errors import SignboxError
from signbox.tracking.eyes import Eyes


def main(arguments: Namespace) -> None:
    with contextlib.closing(Eyes.open(arguments.backend)) as eyes:
        try:
            for seen in eyes.follow(open_recording(Path(arguments.file))):
                print(format_line(seen))
        except SignboxError as error:
            raise SignboxError(f"{arguments.file}: {error}") from error
