"""signbox signs"""

from argparse import Namespace

from signbox.commands.teach import report
from signbox.errors import SignboxError
from signbox.packs.archive import export_signs, import_signs
from signbox.packs.editor import editing
from signbox.packs.lesson import teach
from signbox.packs.manifest import read_manifest
from signbox.packs.pack import open_pack


def _export(arguments: Namespace) -> None:
    pack = open_pack(arguments.pack)
    signs = [
        sign for sign in pack.manifest.signs if sign.takes and (not arguments.names or sign.name in arguments.names)
    ]
    if missing := set(arguments.names) - {sign.name for sign in signs}:
        raise SignboxError(f"the pack has no examples of {', '.join(sorted(missing))}")
    if not signs:
        raise SignboxError("the pack has no taught examples to export")
    if arguments.file.exists():
        raise SignboxError(f"{arguments.file}: already there; choose a new name")
    export_signs(pack, signs, arguments.file)


def main(arguments: Namespace) -> None:
    if arguments.action == "list":
        for sign in open_pack(arguments.pack).manifest.signs:
            print(f"{sign.name}\t{sign.kind}\t{sign.examples}")
    elif arguments.action == "export":
        _export(arguments)
    elif arguments.action == "import":
        report(teach(arguments.folder, import_signs(arguments.file), arguments.base))
    else:
        read_manifest(arguments.folder)  # or a mistyped folder would become a new pack
        with editing(arguments.folder) as editor:
            if arguments.action == "rename":
                editor.rename(arguments.old, arguments.new)
            else:
                for name in arguments.names:
                    editor.remove(name)
