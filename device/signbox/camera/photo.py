"""Photos, as a viewer would show them."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from signbox.camera.frame import Frame
from signbox.errors import SignboxError

MAX_PIXELS = 100_000_000
_TOO_LARGE = "the photo is over the limit of 100 megapixels"


def read_photo(path: Path) -> Frame | None:
    """The photo, or None if the file is something else, such as a video or an animation."""
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path) as image,
        ):
            # A phone's JPEG may hold a second picture (MPO), such as a depth map: that is no animation.
            if image.format == "MPEG" or (image.format != "MPO" and getattr(image, "is_animated", False)):
                return None
            if image.width * image.height > MAX_PIXELS:
                raise SignboxError(_TOO_LARGE)
            return Frame(0.0, _to_rgb(ImageOps.exif_transpose(image)))
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError as error:
        raise SignboxError(_TOO_LARGE) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise SignboxError(f"the photo is truncated or damaged ({error})") from error


def _to_rgb(image: Image.Image) -> np.ndarray:
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))  # convert() would clip it
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image.convert("RGB"))
