"""Taught signs as a pack stores them: each sign's takes, and what the encoder made of them."""

import hashlib
import io
import re
import unicodedata
import zipfile
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, PositiveInt

from signbox.errors import SignboxError
from signbox.words.take import Take

MAX_SIGNS = 2000
MAX_EXAMPLES = 50
_MAX_NAME_LENGTH = 60
_MAX_FRAMES = 64
_MAX_ARRAY_BYTES = 128 * 2**20


def clean_name(name: str) -> str:
    """The same for a name typed here and for a folder named on a Mac."""
    name = " ".join(unicodedata.normalize("NFC", name).replace("◌", "").split())
    if not 0 < len(name) <= _MAX_NAME_LENGTH or re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", name):
        raise ValueError(f"a sign's name must be 1 to {_MAX_NAME_LENGTH} characters of UTF-8 text")
    return name


class TaughtSign(BaseModel):
    name: Annotated[str, AfterValidator(clean_name)]
    kind: Literal["word", "letter"] = "word"
    examples: PositiveInt
    takes: str | None = None  # the file; a shipped pack keeps no landmarks


def pack_arrays(prefix: str, **arrays: np.ndarray) -> tuple[str, bytes]:
    """Named for its content, so that writing it never overwrites what the current pack.json points to."""
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return f"{prefix}-{hashlib.sha256(buffer.getvalue()).hexdigest()[:20]}.npz", buffer.getvalue()


def unpack_arrays(content: bytes, *names: str) -> list[np.ndarray]:
    try:
        with np.load(io.BytesIO(content)) as arrays:
            if sum(member.file_size for member in arrays.zip.infolist()) > _MAX_ARRAY_BYTES:
                raise SignboxError("its arrays are over the size limit")
            return [arrays[name] for name in names]
    except (KeyError, ValueError, TypeError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        raise SignboxError("not a file of taught signs") from error


def pack_takes(takes: Sequence[Take]) -> tuple[str, bytes]:
    steps = [slice(None, None, -(-len(take.times) // _MAX_FRAMES)) for take in takes]
    times = [take.times[step] - take.times[0] for take, step in zip(takes, steps, strict=True)]
    points = np.concatenate([take.points[step] for take, step in zip(takes, steps, strict=True)])
    ends = np.cumsum([len(part) for part in times])
    return pack_arrays(
        "sign", times=np.concatenate(times).astype(np.float32), points=points.astype(np.float32), ends=ends
    )


def unpack_takes(content: bytes) -> list[Take]:
    times, points, ends = unpack_arrays(content, "times", "points", "ends")
    if points.shape != (len(times), 2, 21, 3) or ends.ndim != 1 or not (np.diff(ends, prepend=0) > 0).all():
        raise SignboxError("not a file of taught signs")
    return [Take(*parts) for parts in zip(np.split(times, ends[:-1]), np.split(points, ends[:-1]), strict=True)]
