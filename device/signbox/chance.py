"""Turns measurements into numbers from 0 to 1."""

import numpy as np


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def ramp(value: float, zero_at: float, one_at: float) -> float:
    """A soft threshold."""
    return min(max(float(value - zero_at) / (one_at - zero_at), 0.0), 1.0)
