"""signbox packs"""

from argparse import Namespace
from pathlib import Path

from signbox.errors import SignboxError
from signbox.packs.manifest import read_manifest, write_pack
from signbox.packs.pack import find_pack, open_pack, seal, shipped_packs


def main(arguments: Namespace) -> None:
    if arguments.action == "seal":
        seal(Path(arguments.folder))
    elif arguments.action == "copy":
        pack, folder = open_pack(arguments.pack), Path(arguments.folder)
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise SignboxError(f"{folder}: already there, and not an empty folder")
        write_pack(folder, pack.manifest, pack.files)
    else:
        for name in shipped_packs():
            manifest = read_manifest(find_pack(name))
            print(f"{name}: {manifest.title}\n  {manifest.terms}\n  {find_pack(name) / 'card.md'}")
