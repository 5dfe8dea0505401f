"""Opens a pack: a shipped name, or a folder."""

import functools
import tomllib
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from signbox.errors import SignboxError
from signbox.hands import SPOTS
from signbox.network import Network
from signbox.packs.manifest import (
    MANIFEST,
    Manifest,
    read_files,
    read_manifest,
    read_verified,
    write_manifest,
)
from signbox.shipped import SHIPPED
from signbox.simulation.hand_model import Pose
from signbox.spelling.alphabet import Alphabet
from signbox.spelling.features import FEATURE_COUNT
from signbox.spelling.handshapes import NOT_A_STROKE, HandshapeClassifier
from signbox.spelling.lexicon import Lexicon
from signbox.spelling.touch_rules import FOLDS
from signbox.validation import naming

ALPHABET = "alphabet.toml"
HANDSHAPE_MODEL = "handshapes.tflite"
HANDSHAPES = "handshapes.json"
LEXICON = "lexicon.txt"
CARD = "card.md"
DEFAULT_PACK = "thai"


class PoseAngles(BaseModel):
    flexion_deg: list[list[float]]
    spread_deg: list[list[float]]
    lengths: list[list[float]]
    axes: list[list[float]]

    def pose(self) -> Pose:
        angles = np.radians([self.flexion_deg, self.spread_deg])
        return Pose(angles[0], angles[1], np.array(self.lengths), np.array(self.axes))


class HandshapeList(BaseModel):
    names: list[str]  # of the network's outputs
    poses: dict[str, PoseAngles]


def parse_alphabet(content: bytes) -> Alphabet:
    with naming(ALPHABET):
        return Alphabet.model_validate(tomllib.loads(content.decode("utf-8-sig")))


class Pack:
    def __init__(self, manifest: Manifest, files: dict[str, bytes]) -> None:
        if missing := {ALPHABET, HANDSHAPE_MODEL, HANDSHAPES} - files.keys():
            raise SignboxError(f"the pack lacks {', '.join(sorted(missing))}")
        self.manifest, self.files = manifest, files
        self.alphabet = parse_alphabet(files[ALPHABET])
        with naming(HANDSHAPES):
            shapes = HandshapeList.model_validate_json(files[HANDSHAPES])
            self.poses = {name: angles.pose() for name, angles in shapes.poses.items()}
        with naming(HANDSHAPE_MODEL):
            network = Network(files[HANDSHAPE_MODEL])
        fits = network.input_shape == (FEATURE_COUNT,) and network.output_shapes == [(len(shapes.names),)]
        if not fits or NOT_A_STROKE not in shapes.names:
            raise SignboxError(f"{HANDSHAPE_MODEL} does not fit {HANDSHAPES}")
        self.handshapes = HandshapeClassifier(network, shapes.names)
        known = {*shapes.names, *SPOTS, *FOLDS} - {NOT_A_STROKE}
        if unknown := self.alphabet.held_strokes() - known:
            raise SignboxError(
                f"{ALPHABET}: no stroke is named {', '.join(sorted(unknown))}; there are {' '.join(sorted(known))}"
            )

    @functools.cached_property
    def lexicon(self) -> Lexicon:
        with naming(LEXICON):
            return Lexicon(self.files.get(LEXICON, b"").decode("utf-8-sig").splitlines())


def shipped_packs() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{MANIFEST}"))


def find_pack(name_or_folder: str) -> Path:
    if name_or_folder in shipped_packs():
        return SHIPPED / name_or_folder
    if not Path(name_or_folder).is_dir():
        raise SignboxError(f"{name_or_folder}: neither a folder nor a shipped pack ({', '.join(shipped_packs())})")
    return Path(name_or_folder)


def open_pack(name_or_folder: str) -> Pack:
    folder = find_pack(name_or_folder)
    manifest = read_manifest(folder)
    files = read_verified(folder, manifest)
    with naming(str(folder)):
        return Pack(manifest, files)


def seal(folder: Path) -> None:
    """Accepts deliberate edits: checks that the pack works, then renews its checksums."""
    manifest = read_manifest(folder)
    files = read_files(folder, list(manifest.files))
    with naming(str(folder)):
        _ = Pack(manifest, files).lexicon
    write_manifest(folder, manifest, files)
