"""The paper's benchmark for point-on-hand signs: a convolutional classifier of the whole photo."""

import itertools
from collections.abc import Sequence

import cv2
import numpy as np

from signbox_tools.data.index import Entry
from signbox_tools.data.palms import photo_pixels
from signbox_tools.evaluation.figures import Figure, accuracy
from signbox_tools.training.layers import FloatModel, fit

_SIDE_PX = 64
_STRIDES = (2, 1, 2, 2, 2)
_WIDTHS = (16, 16, 32, 48, 64, 128)
_STEPS, _BATCH = 700, 32


def cnn_accuracy(entries: Sequence[Entry], seed: int = 0) -> Figure:
    """Trained on the paper's training split, and tested on its validation split."""
    rng = np.random.default_rng(seed)
    photos = [cv2.resize(photo_pixels(e.path), (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_AREA) for e in entries]
    inputs = np.array(photos, np.float32) / 64 - 2
    names, labels = np.unique([entry.label for entry in entries], return_inverse=True)
    is_training = np.array([entry.fields["split"] == "training" for entry in entries])
    draws = (rng.choice(np.flatnonzero(is_training), _BATCH) for _ in itertools.count())
    batches = ((inputs[rows], np.eye(len(names), dtype=np.float32)[labels[rows]]) for rows in draws)
    model = FloatModel.untrained(inputs.shape[1:], (*_WIDTHS, len(names)), rng, _STRIDES)
    read = fit(model, batches, _STEPS, 2e-3, "CNN").logits(inputs[~is_training]).argmax(axis=1)
    return accuracy("CNN", list(zip(names[labels[~is_training]].tolist(), names[read].tolist(), strict=True)))
