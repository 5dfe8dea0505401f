"""Builds a spelling pack from labelled handshapes."""

from pathlib import Path

import numpy as np

from signbox.errors import SignboxError
from signbox.hands import SPOTS
from signbox.packs.manifest import FORMAT, Manifest, write_pack
from signbox.packs.pack import (
    ALPHABET,
    CARD,
    HANDSHAPE_MODEL,
    HANDSHAPES,
    LEXICON,
    PHRASES,
    HandshapeList,
    Pack,
    parse_alphabet,
)
from signbox.shipped import SHIPPED
from signbox.spelling.features import FEATURE_COUNT, handshape_features
from signbox.spelling.handshapes import NOT_A_STROKE
from signbox.spelling.touch_rules import FOLDS
from signbox.validation import naming
from signbox_tools.cards import new_card
from signbox_tools.data.handshapes import Shapes
from signbox_tools.data.sources import terms_of
from signbox_tools.training.export import export_classifier
from signbox_tools.training.handshapes import STEPS, draw_examples, train_handshapes, with_simulated
from signbox_tools.training.layers import FloatModel
from signbox_tools.training.poses import typical_pose
from signbox_tools.training.recipes import RECIPES, Job

_VALIDATION_SHARE = 0.1


class PackBuilder:
    def __init__(self, job: Job, shapes: Shapes) -> None:
        self._job = job
        with naming(job.alphabet_path):
            self._alphabet_file = job.alphabet_path.read_bytes()
        self._alphabet = parse_alphabet(self._alphabet_file)
        self.names = [*sorted(self._alphabet.held_strokes() - {*SPOTS, *FOLDS}), NOT_A_STROKE]
        self._rng = np.random.default_rng(job.seed)
        real = shapes.found.named_as(set(self.names))
        self._sources = sorted(set(real.sources.tolist()))
        # These check the int8 export, not accuracy, so a random split is right here.
        is_validation = self._rng.random(len(real)) < _VALIDATION_SHARE
        self._validation = real[is_validation & (real.labels != NOT_A_STROKE)]
        self._training = with_simulated(real[~is_validation], self.names, self._rng)
        if missing := set(self.names) - set(self._training.labels):
            raise SignboxError(f"the data has no example of the handshapes {', '.join(sorted(missing))}")

    def train(self) -> FloatModel:
        return train_handshapes(self._training, self.names, self._rng, self._job.steps or STEPS)

    def build(self, model: FloatModel) -> tuple[Pack, float]:
        """The pack, and how often its int8 network agrees with float."""
        if model.input_shape != (FEATURE_COUNT,) or len(model.weights[-1][1]) != len(self.names):
            raise SignboxError("these weights were trained for another alphabet")
        calibration, _ = draw_examples(self._training, self.names, 1000, np.random.default_rng(self._job.seed))
        exported = export_classifier(model, calibration, handshape_features(self._validation.points))
        poses = {name: typical_pose(self._training, name, self.names, model) for name in self.names[:-1]}
        recipe, spellable = RECIPES[self._job.pack_name], set(self._alphabet.spell)
        terms = terms_of(self._sources)
        about = (
            f"{terms} It comes from {recipe.words_credit}.\n\n"
            "No Deaf signer has reviewed this alphabet. The handshape network is full int8, and agrees with its "
            f"float original on {exported.agreement:.1%} of validation hands. Seed: {self._job.seed}."
        )
        files = {
            ALPHABET: self._alphabet_file,
            HANDSHAPE_MODEL: exported.model,
            HANDSHAPES: HandshapeList(names=self.names, poses=poses).model_dump_json().encode() + b"\n",
            LEXICON: "".join(f"{word}\n" for word in recipe.words() if set(word) <= spellable).encode(),
            PHRASES: (SHIPPED / self._job.pack_name / PHRASES).read_bytes(),
            CARD: new_card(recipe.title, about, self._sources),
        }
        manifest = Manifest(
            format=FORMAT, name=self._job.name, language=recipe.language, title=recipe.title, terms=terms
        )
        return Pack(manifest, files), exported.agreement

    def write(self, model: FloatModel, folder: Path) -> float:
        pack, agreement = self.build(model)
        write_pack(folder, pack.manifest, pack.files)
        return agreement
