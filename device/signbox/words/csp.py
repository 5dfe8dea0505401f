"""Common Spatial Patterns, as Rodríguez-Moreno et al. (2022) apply them to hand landmarks."""

import numpy as np

from signbox.words.take import Take

# Landmarks move together, so their covariances are nearly singular.
_SHRINKAGE = 1e-6


def signals(take: Take, length: int, axes: int = 3, hands: int = 1) -> np.ndarray:
    """(channels, length): each coordinate of each point, with gaps interpolated, stretched to one length."""
    return take.resampled(length)[0][:, :hands, :, :axes].reshape(length, -1).T.astype(float)


def covariances(trials: np.ndarray) -> np.ndarray:
    """Of each trial, scaled to unit trace."""
    products = trials @ trials.swapaxes(-1, -2)
    return products / np.trace(products, axis1=-2, axis2=-1)[..., None, None]


def filters(first: np.ndarray, second: np.ndarray, q: int, shrinkage: float = _SHRINKAGE) -> np.ndarray:
    """From two classes' mean covariances: the q filters of most variance in each, and least in the other."""
    ridge = shrinkage * np.eye(len(first)) / len(first)
    whitening = np.linalg.inv(np.linalg.cholesky(first + second + 2 * ridge))
    ordered = np.linalg.eigh(whitening @ (first + ridge) @ whitening.T)[1].T @ whitening
    return np.concatenate([ordered[: -q - 1 : -1], ordered[:q]])


def features(spatial_filters: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """The variance, maximum, minimum and interquartile range of each filtered signal."""
    ordered = np.sort(spatial_filters @ trials, axis=-1)
    quarter = (ordered.shape[-1] - 1) // 4
    spread = ordered[..., -1 - quarter] - ordered[..., quarter]
    return np.concatenate([ordered.var(axis=-1), ordered[..., -1], ordered[..., 0], spread], axis=-1)
