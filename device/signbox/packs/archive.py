"""Taught signs in one file, to carry to another device."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from signbox.errors import SignboxError
from signbox.packs.manifest import MAX_PACK_BYTES
from signbox.packs.pack import Pack
from signbox.packs.taught import MAX_SIGNS, TaughtSign, unpack_takes
from signbox.storage import write_atomically
from signbox.validation import naming
from signbox.words.take import Take

_INDEX = "signs.json"


class _Index(BaseModel):
    format: Literal[1]
    signs: Annotated[list[TaughtSign], Field(max_length=MAX_SIGNS)]


def export_signs(pack: Pack, signs: Sequence[TaughtSign], path: Path) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_INDEX, _Index(format=1, signs=list(signs)).model_dump_json(indent=2))
        for name in {sign.takes for sign in signs if sign.takes}:
            archive.writestr(name, pack.files[name])
    write_atomically(path, buffer.getvalue())


def import_signs(path: Path) -> dict[str, list[Take]]:
    """Nothing is unpacked to disk, so no name in the archive can reach a path."""
    with naming(path):
        try:
            with zipfile.ZipFile(path) as archive:
                index = archive.getinfo(_INDEX)
                if index.file_size > 2**20 or sum(member.file_size for member in archive.infolist()) > MAX_PACK_BYTES:
                    raise SignboxError("it unpacks to more than the limit of 256 MB")
                signs = _Index.model_validate_json(archive.read(index)).signs
                return {sign.name: unpack_takes(archive.read(str(sign.takes))) for sign in signs}
        except (zipfile.BadZipFile, KeyError, zlib.error, EOFError) as error:
            raise SignboxError("damaged, or not made by `signbox signs export`") from error
