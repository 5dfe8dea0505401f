"""A data folder's index.csv."""

import csv
from dataclasses import dataclass
from pathlib import Path

from signbox.errors import SignboxError
from signbox.validation import naming


@dataclass(frozen=True)
class Entry:
    path: Path
    label: str
    signer: str  # the folder's name where the set does not tell its people apart
    fields: dict[str, str]


def read_table(path: Path, columns: set[str]) -> list[dict[str, str]]:
    """The rows under the first line that names all of `columns`, keyed in lower case."""
    with naming(path):
        lines = path.read_text(encoding="utf-8-sig").splitlines(keepends=True)
    for delimiter in ",;\t":
        rows = ([cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter))
        for header in rows:
            names = [name.lower() for name in header]
            if columns <= set(names):
                return [dict(zip(names, row, strict=False)) for row in rows if any(row)]
    raise SignboxError(f"{path}: no header row names the columns {', '.join(sorted(columns))}")


def read_index(folder: Path) -> list[Entry]:
    index = folder / "index.csv"
    entries = []
    for row in read_table(index, {"path", "label"}):
        if not (row.get("path") and row.get("label")):
            raise SignboxError(f"{index}: this row lacks a path or a label: {', '.join(row.values())}")
        path = folder / row["path"].replace("\\", "/")
        entries.append(Entry(path, row["label"], row.get("signer") or folder.name, row))
    if not entries:
        raise SignboxError(f"{index}: it lists no recordings")
    return entries
