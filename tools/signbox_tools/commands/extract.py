"""signbox-tools extract"""

from argparse import Namespace

from signbox.camera.landmark_lines import format_line
from signbox.storage import write_atomically
from signbox_tools.data.extract import extract
from signbox_tools.data.index import read_index


def main(arguments: Namespace) -> None:
    for folder in arguments.folders:
        entries = read_index(folder)
        clips = extract([entry.path for entry in entries])
        with_hand = sum(any(seen.hands for seen in frames) for frames in clips)
        print(f"{folder}: {len(entries)} recordings, {with_hand} with a hand")
        if arguments.out:
            for entry, frames in zip(entries, clips, strict=True):
                parts = [part for part in entry.path.parts[len(folder.parts) :] if part != ".."]
                target = arguments.out.joinpath(folder.resolve().name, *parts)
                lines = "".join(f"{format_line(seen)}\n" for seen in frames)
                write_atomically(target.with_name(f"{target.name}.jsonl"), lines.encode())
