"""Takes a picture out of a PowerPoint slide. It runs in the readers' worker process, within its limits."""

import base64
import io
from itertools import islice
from pathlib import Path

from PIL import Image, ImageOps

from studybot.api.viewing.pages import FigurePicture
from studybot.errors import UnreadableFileError
from studybot.readers.office.archive import opened
from studybot.readers.office.figures import pictures_on, slide_parts, slide_size
from studybot.readers.office.package import main_part
from studybot.readers.worker import GoingOn
from studybot.types import Region

_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "WEBP", "BMP")
_LONGEST_SIDE = 1400  # pixels


def draw_figure(_: GoingOn, path: Path, number: int, region: Region) -> FigurePicture:
    with opened(path.read_bytes(), "presentation") as file:
        deck = main_part(file)
        slide = next(islice(slide_parts(deck), number - 1, None), None)
        pictures = pictures_on(slide.xml(), slide, slide_size(deck)) if slide else ()
        if not (found := [picture for picture in pictures if picture.region == region]):
            raise UnreadableFileError("The slide no longer has that picture.", "Index the course again.")
        picture = found[-1]  # which covers any other in its place
        image = Image.open(io.BytesIO(picture.file.content()), formats=_FORMATS).convert("RGBA")
    left, top, right, bottom = (
        share * side for share, side in zip(picture.kept, image.size * 2, strict=True)
    )
    shown = image.crop((left, top, right, bottom))
    if max(shown.size) > _LONGEST_SIDE:
        shown = ImageOps.contain(shown, (_LONGEST_SIDE, _LONGEST_SIDE))
    shown.save(encoded := io.BytesIO(), "WEBP", quality=85, method=2)
    return FigurePicture(picture=base64.b64encode(encoded.getvalue()).decode())
