"""Builds the example pack of words. It keeps one averaged embedding for each, and nobody's landmarks."""

from pathlib import Path

import numpy as np

from signbox.packs.manifest import FORMAT, Manifest, write_pack
from signbox.packs.pack import CARD, DEFAULT_PACK
from signbox.packs.taught import TaughtSign
from signbox.packs.words import pack_vectors
from signbox.words.encoder import ENCODER_TERMS, shipped_encoder, unit
from signbox_tools.cards import new_card
from signbox_tools.data.words import THAI_WORDS, WLASL, load_videos, takes_by_word


def write_example_words(data: Path, folder: Path) -> None:
    encoder, takes = shipped_encoder(), takes_by_word(load_videos(data / THAI_WORDS))
    means = {word: unit(np.mean([encoder(take) for take in theirs], axis=0))[None] for word, theirs in takes.items()}
    vectors, content = pack_vectors(means, encoder)
    manifest = Manifest(
        format=FORMAT,
        name=THAI_WORDS,
        language="th",
        title=f"{len(takes)} Thai words, as an example",
        terms=f"{ENCODER_TERMS} The words' recordings state no licence.",
        base=DEFAULT_PACK,
        signs=[TaughtSign(name=word, examples=len(theirs)) for word, theirs in takes.items()],
        vectors=vectors,
    )
    about = f"{manifest.terms} The signers in the recordings are model-labelled from their clothing."
    for stale in folder.glob("vectors-*.npz"):
        stale.unlink()
    write_pack(folder, manifest, {vectors: content, CARD: new_card(manifest.title, about, [THAI_WORDS, WLASL])})
    print(f"Wrote {folder}.")
