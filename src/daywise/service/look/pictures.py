"""Uploaded pictures. Only their pixels are kept, drawn afresh, so nothing else in a file reaches a browser."""

from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageOps, ImageStat

from daywise.programme import DaywiseError
from daywise.service.look.messages import NotAPicture, PictureTooHeavy, PictureTooLarge

FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 25
"""An A3 page at 300 dpi has 17. Each takes 4 MB while it is read."""

LOGO_SIZE = (240, 80)
MAX_LOGO_BYTES = 5000
"""The logo is part of the first page, which has a budget."""
LOGO_QUALITIES = (90, 75, 50, 25, 0)
LOGO_MARGIN = 0.12  # of its height, around a logo that has no background of its own
ICON_SIZE = 512
ICON_CONTENT = 320  # Phones cut an icon's corners, or all but a circle.
FLOOR_PLAN_SIZE = (2000, 2000)
FLOOR_PLAN_QUALITY = 80
PALE = 215
"""Of 255. A drawing that is lighter on average was made for a dark background."""
DARK_BACKGROUND = "#1d2138"


class Picture(NamedTuple):
    content: bytes
    width: int
    height: int


def logo_and_icon(upload: bytes) -> tuple[Picture, Picture]:
    """A small WebP for the page's head, and a square PNG for home screens."""
    image = _read(upload, (ICON_SIZE, ICON_SIZE))
    if image.getchannel("A").getextrema() != (255, 255):
        image = image.crop(image.getbbox())
        image = _flattened(image, margin=round(LOGO_MARGIN * image.height))
    image = image.convert("RGB")
    icon = Image.new("RGB", (ICON_SIZE, ICON_SIZE), image.getpixel((0, 0)))
    content = _fitted(image, (ICON_CONTENT, ICON_CONTENT))
    icon.paste(content, ((ICON_SIZE - content.width) // 2, (ICON_SIZE - content.height) // 2))
    small = _fitted(image, LOGO_SIZE)
    for quality in LOGO_QUALITIES:
        logo = _written(small, "WEBP", quality=quality)
        if len(logo.content) <= MAX_LOGO_BYTES:
            break
    return logo, _written(icon, "PNG")


def floor_plan(upload: bytes) -> Picture:
    """As WebP."""
    return _written(_flattened(_read(upload, FLOOR_PLAN_SIZE)), "WEBP", quality=FLOOR_PLAN_QUALITY)


def _read(upload: bytes, max_size: tuple[int, int]) -> Image.Image:
    """Upright, in RGBA, and without the file's metadata."""
    if len(upload) > MAX_MEGABYTES * 1024**2:
        raise DaywiseError(PictureTooHeavy(MAX_MEGABYTES))
    try:
        with Image.open(BytesIO(upload), formats=FORMATS) as opened:
            too_large = opened.width * opened.height > MAX_MEGAPIXELS * 10**6
            image = None if too_large else ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        image = None
    except (OSError, SyntaxError, ValueError):
        raise DaywiseError(NotAPicture()) from None
    if image is None:
        raise DaywiseError(PictureTooLarge(MAX_MEGAPIXELS))
    image.thumbnail(max_size, Image.Resampling.LANCZOS)
    image.info.clear()
    return image


def _flattened(image: Image.Image, margin: int = 0) -> Image.Image:
    """On a background against which it shows, whatever the page's colour scheme."""
    [brightness] = ImageStat.Stat(image.convert("L"), image.getchannel("A")).mean
    size = (image.width + 2 * margin, image.height + 2 * margin)
    flat = Image.new("RGB", size, DARK_BACKGROUND if brightness > PALE else "white")
    flat.paste(image, (margin, margin), image)
    return flat


def _fitted(image: Image.Image, box: tuple[int, int]) -> Image.Image:
    scale = min(box[0] / image.width, box[1] / image.height)
    size = (max(1, round(scale * image.width)), max(1, round(scale * image.height)))
    return image.resize(size, Image.Resampling.LANCZOS)


def _written(image: Image.Image, format: str, **options: int) -> Picture:
    image.save(content := BytesIO(), format, **options)
    return Picture(content.getvalue(), image.width, image.height)
