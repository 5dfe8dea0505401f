"""Where our own models are: inside the package in a wheel, at the root of a checkout."""

from pathlib import Path

_IN_WHEEL = Path(__file__).parent / "models"
SHIPPED = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[2] / "models"
