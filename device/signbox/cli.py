"""The `signbox` command line."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from signbox.errors import SignboxError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="signbox", description="Reads fingerspelling from a camera, offline.")
    commands = parser.add_subparsers(dest="command", required=True)

    run = commands.add_parser("run", help="read a camera and serve the page")
    run.add_argument("--source", default="picamera", help="picamera (the default), usb:N, a FILE, or demo")
    run.add_argument("--port", type=int, default=8080)

    read = commands.add_parser("read", help="turn photos, videos and landmark files into text")
    read.add_argument("--json", action="store_true", help="a JSON line for each file, with times and confidences")
    read.add_argument("--mode", choices=["spell", "numbers"], default="spell")
    read.add_argument("files", nargs="+", metavar="FILE")

    track = commands.add_parser("track", help="print a file's hands as landmark lines")
    track.add_argument("file", metavar="FILE")

    packs = commands.add_parser("packs", help="list, copy and seal packs").add_subparsers(dest="action")
    copy = packs.add_parser("copy", help="copy a pack to a new folder, to edit it")
    copy.add_argument("pack", metavar="PACK")
    copy.add_argument("folder", metavar="PACK_DIR")
    packs.add_parser("seal", help="check an edited pack and renew its checksums").add_argument(
        "folder", metavar="PACK_DIR"
    )

    for command in (run, read):
        command.add_argument("--pack", default="thai", help="a shipped pack's name, or a folder (default: thai)")
        command.add_argument("--convention", help="another way of signing that the pack lists, such as `older`")
    for command in (run, read, track):
        command.add_argument("--backend", choices=["litert", "mediapipe"], default="litert")
    return parser


def dispatch(parser: argparse.ArgumentParser, package: str, argv: Sequence[str] | None) -> int:
    """Runs the chosen command's `main`, and turns a user's fault into one line."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    arguments = parser.parse_args(argv)
    try:
        return importlib.import_module(f"{package}.commands.{arguments.command}").main(arguments) or 0
    except SignboxError as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return 141


def main(argv: Sequence[str] | None = None) -> int:
    return dispatch(_parser(), "signbox", argv)
