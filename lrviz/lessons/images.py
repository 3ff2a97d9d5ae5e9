"""The picture of a plain page, which the lesson file holds as a data URL."""

import io
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from lrviz.core.errors import LrvizError
from lrviz.io.files import PathLike, read_file

if TYPE_CHECKING:
    from PIL import Image

MEGABYTE = 1_000_000
MAX_BYTES, MAX_LESSON_BYTES, MAX_SIDE = 2 * MEGABYTE, 20 * MEGABYTE, 4096
# The editor reads larger pictures, and reduces them to fit a projector.
MAX_SOURCE_BYTES, PROJECTOR = 50 * MEGABYTE, (1920, 1080)
SOURCE_FORMATS = "PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF"
_EMBEDDED = ("PNG", "JPEG"), "It is damaged, or is not PNG or JPEG."
_PREFIX = re.compile(r"data:image/(?:png|jpeg);base64,")


class EmbeddedImage(NamedTuple):
    """A PNG or JPEG file. `kind` is "png" or "jpeg"."""

    content: bytes
    kind: str
    width: int
    height: int

    @property
    def url(self) -> str:
        return f"data:image/{self.kind};base64,{b64encode(self.content).decode()}"

    def check_pixels(self) -> None:
        """Parsing reads only the header, so that a lesson with many pictures opens quickly."""
        with _opened(self.content, *_EMBEDDED) as image:
            image.load()


@contextmanager
def _opened(content: bytes, formats: tuple[str, ...], problem: str) -> Iterator["Image.Image"]:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(content), formats=formats) as image:
            yield image
    except LrvizError:
        raise
    except Image.DecompressionBombError as error:
        raise LrvizError("The picture has too many pixels.") from error
    except Exception as error:  # Pillow raises many kinds for a damaged file.
        raise LrvizError(problem) from error


def image_from_url(url: str) -> EmbeddedImage:
    try:
        content = b64decode("".join(_PREFIX.sub("", url, 1).split()), validate=True)
    except ValueError:
        if url.startswith("data:"):
            raise LrvizError(_EMBEDDED[1]) from None
        raise LrvizError(
            "It must hold the picture itself, as in data:image/png;base64,… "
            "The lesson editor can embed a file."
        ) from None
    if len(content) > MAX_BYTES:
        raise LrvizError(
            f"It has {len(content) / MEGABYTE:.1f} MB, and the limit is {MAX_BYTES // MEGABYTE} MB."
        )
    with _opened(content, *_EMBEDDED) as image:
        picture = EmbeddedImage(content, "png" if image.format == "PNG" else "jpeg", *image.size)
        if max(image.size) > MAX_SIDE:
            raise LrvizError(
                f"It has {image.width:,} × {image.height:,} pixels, "
                f"and the limit is {MAX_SIDE:,} on each side."
            )
    return picture


def image_from_file(path: PathLike) -> EmbeddedImage:
    """Only the pixels are kept, so that a photograph does not give away where it was taken."""
    from PIL import Image, ImageOps

    problem = f"{path} is damaged, or is not a picture in {', '.join(SOURCE_FORMATS)}."
    with _opened(read_file(path, MAX_SOURCE_BYTES), SOURCE_FORMATS, problem) as source:
        kinds = ["jpeg"] if source.format in ("JPEG", "MPO") else ["png", "jpeg"]
        upright = ImageOps.exif_transpose(source)
        if upright.mode.startswith("I;16"):  # Converting would clip it to white.
            upright = upright.convert("I").point(lambda value: value / 257)
        upright = upright.convert("RGBA")
    upright.thumbnail(PROJECTOR)
    # Dark lines on a transparent background would be lost in the dark theme.
    image = Image.new("RGB", upright.size, "white")
    image.paste(upright, mask=upright)
    for kind in kinds:
        image.save(out := io.BytesIO(), kind, quality=88)
        if out.tell() <= MAX_BYTES:
            break
    return EmbeddedImage(out.getvalue(), kind, *image.size)
